use dungeon_gen::{
    CustomStep, Draft, Pockets, Recipe, Rng, Step, StepError, StepRegistry, Symbol,
    format::{MAX_RECIPE_BYTES, Problem},
    steps::{Amount, Corridors, Doors, End, Ends, Locks, Place, Rooms, Spawns, Vault, Vaults},
};

const SAMPLE: &str = include_str!("samples/recipe-v1.ron");

fn every_step() -> Recipe {
    let steps = Step::built_in().into_iter();
    steps.fold(Recipe::new(31, 17), Recipe::with_step)
}

fn complaint(file: &str) -> String {
    Recipe::from_ron(file).unwrap_err().to_string()
}

#[test]
fn presets_and_all_steps_come_back_from_ron_and_from_serde() {
    let presets = Recipe::PRESETS.map(|name| Recipe::preset(name).unwrap());
    for recipe in presets.into_iter().chain([every_step()]) {
        assert_eq!(Recipe::from_ron(&recipe.to_ron().unwrap()).unwrap(), recipe);
        let json = serde_json::to_string(&recipe).unwrap();
        assert_eq!(serde_json::from_str::<Recipe>(&json).unwrap(), recipe);
        let plain_ron = ron::to_string(&recipe).unwrap();
        assert_eq!(ron::from_str::<Recipe>(&plain_ron).unwrap(), recipe);
    }
}

#[test]
fn the_kept_sample_opens_however_it_was_saved() {
    let crypt = Vault::new("crypt", "#######\n#$.~.$#\n#.....#\n###+###").with_marker('$', "gold");
    let expected = Recipe::new(61, 41)
        .with_step(Rooms {
            max_size: 8,
            ..Rooms::default()
        })
        .with_step(Corridors::default())
        .with_step(Vaults {
            amount: Amount::Count(2),
            ..Vaults::new([crypt])
        })
        .with_step(Doors::default())
        .with_step(Ends {
            start: End::At([1, 1].into()),
            goal: End::Farthest,
        })
        .with_step(Locks { count: 2 })
        .with_step(Spawns {
            place: Place::Rooms,
            max_distance: Some(90),
            ..Spawns::new("goblin", Amount::Density(0.02))
        });
    for file in crate::resaved(SAMPLE) {
        assert_eq!(Recipe::from_ron(&file).unwrap(), expected, "{file}");
    }
}

#[test]
fn all_of_version_1_opens_and_is_written_as_it_was() {
    let (_, file) = include_str!("samples/steps-v1.ron")
        .split_once('\n')
        .unwrap();
    assert_eq!(Recipe::from_ron(file).unwrap().to_ron().unwrap(), file);
}

#[test]
fn tags_and_markers_stay_text() {
    for tag in ["\"), rim, (\"", "a\\b\"#", "two\r\nlines", "鬼\0"] {
        let vault = Vault::new(tag, "\"\\#\n'+#")
            .with_marker('\'', tag)
            .with_marker('"', tag)
            .with_marker('\\', tag);
        let recipe = Recipe::cave()
            .with_step(Vaults::new([vault]))
            .with_step(Spawns::new(tag, Amount::Count(1)));
        assert_eq!(Recipe::from_ron(&recipe.to_ron().unwrap()), Ok(recipe));
    }
}

#[test]
fn what_is_left_out_has_its_default() {
    assert_eq!(Recipe::from_ron("()").unwrap(), Recipe::default());
    let recipe = every_step();
    let names: Vec<_> = recipe.steps.iter().map(Step::name).collect();
    let file = format!("Recipe(size: (31, 17), steps: [{}])", names.join(", "));
    assert_eq!(Recipe::from_ron(&file).unwrap(), recipe);
}

#[test]
fn mistakes_get_a_place_and_what_would_work() {
    for (file, expected) in [
        (
            "(steps: [\n  maze,\n  conect(),\n])",
            "line 3, column 3: there is no step `conect`; use one of automaton, maze, ",
        ),
        (
            "(steps: [\n  automaton(rul: 3)])",
            "line 2, column 13: there is no field `rul`; use one of rule, sweeps",
        ),
        (
            "(steps: [maze(method: Dig)])",
            "line 1, column 23: there is no choice `Dig`; use one of dig, uniform, backtrack",
        ),
        (
            "(steps: [maze(method: \"dig\")])",
            "line 1, column 23: write this name without quotes",
        ),
        (
            "(sise: (3, 3))",
            "line 1, column 2: there is no field `sise`; use one of version, size, terrain, steps",
        ),
        (
            "(steps: [rim()])",
            "line 1, column 13: this takes no parameters",
        ),
        ("(steps: [maze rim])", "line 1, column 15: expected comma"),
        ("(size: 80x50)", "line 1, column 8: expected a pair"),
        (
            "(steps: [automaton(rule: 99999)])",
            "line 1, column 26: the number is out of range",
        ),
        (
            "(version: 2, novelty: 1)",
            "line 1, column 11: the file has format version 2",
        ),
        (
            "(steps: [maze, locks(2)])",
            "line 1, column 22: name the parameter, as in `locks(count: 2)`",
        ),
        (
            "(steps: [spawns(amount: 5)])",
            "line 1, column 25: write `amount: count(5)`",
        ),
        (
            "(steps: [spawns(amount: 0.02)])",
            "line 1, column 25: write `amount: density(0.02)`",
        ),
        (
            "(steps: [ends(start: (1, 1))])",
            "line 1, column 22: write `start: at(1, 1)`",
        ),
        (
            "(steps: [rooms(max_size: 5.0)])",
            "line 1, column 27: `max_size` takes a whole number",
        ),
        (
            "(steps: [maze(method: 2)])",
            "line 1, column 23: `method` takes a name",
        ),
        ("steps: [maze]", "line 1, column 1: a recipe looks like"),
        ("", "line 1, column 1: a recipe looks like"),
    ] {
        let message = complaint(file);
        assert!(message.starts_with(expected), "{file}: {message}");
    }
}

#[test]
fn a_misdrawn_vault_gets_its_place_in_the_file() {
    for (row, expected) in [
        (
            "#..%..#",
            "line 15, column 28: vault `crypt`: '%' is not a tile",
        ),
        (
            "##....#",
            "line 14, column 26: vault `crypt`: this tile touches the rest only diagonally",
        ),
    ] {
        let file = SAMPLE.replace("#.....#", row).replace("#$.~", "#$#~");
        for file in [file.replace('\n', "\r\n"), file] {
            assert!(
                complaint(&file).starts_with(expected),
                "{}",
                complaint(&file)
            );
        }
    }
    for (drawing, expected) in [
        ("#%+", "line 1, column 48: vault `é`: '%' is not a tile"),
        ("###", "line 1, column 46: vault `é`: it has no entrance"),
        ("#+\\n#%", "vault `é`, line 2, column 2: '%' is not a tile"),
    ] {
        let file = format!("(steps: [vaults(vaults: [(name: \"é\", drawing:\"{drawing}\")])])");
        assert!(
            complaint(&file).starts_with(expected),
            "{}",
            complaint(&file)
        );
    }
}

#[test]
fn files_past_the_limits_are_refused() {
    assert!(complaint("(size: (60000, 60000))").contains("cannot be 60000x60000"));
    let many_steps = format!("(steps: [{}])", "rim,".repeat(65));
    assert!(complaint(&many_steps).contains("1 to 64 steps"));
    for opening in ["(", "[", "(steps: ["] {
        let nested = format!("(steps: [{}", opening.repeat(100_000));
        assert!(complaint(&nested).starts_with("line 1, column 10: "));
    }
    let long = Recipe::from_ron(&format!("(){}", " ".repeat(MAX_RECIPE_BYTES)));
    assert_eq!(long.unwrap_err().problem, Problem::TooLong(1 << 20));
}

#[test]
fn a_custom_step_is_named_when_it_cannot_be_written() {
    struct Moat;
    impl CustomStep for Moat {
        fn name(&self) -> &str {
            "moat"
        }

        fn run(&self, _: &mut Draft, _: &mut Rng) -> Result<(), StepError> {
            Ok(())
        }
    }
    let recipe = Recipe::cave().with_step(Moat);
    let problem = recipe.to_ron().unwrap_err().problem;
    assert_eq!(problem, Problem::CustomStep("moat".into()));
    let embedded = serde_json::to_string(&recipe).unwrap_err();
    assert_eq!(embedded.to_string(), problem.to_string());
}

proptest::proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn a_damaged_recipe_is_refused_at_a_place_or_read_exactly(file in crate::damaged(SAMPLE)) {
        match Recipe::from_ron(&file) {
            Ok(recipe) => assert_eq!(Recipe::from_ron(&recipe.to_ron().unwrap()), Ok(recipe)),
            Err(error) => assert!(error.to_string().contains("line "), "{error}"),
        }
    }
}

#[test]
fn markers_and_legends_survive_toml_and_may_be_written_as_strings() {
    let vault = Vault::default()
        .with_symbol('x', Symbol::Outside)
        .with_pockets(Pockets::Fill);
    for recipe in [every_step(), Recipe::cave().with_step(Vaults::new([vault]))] {
        assert_eq!(
            toml::from_str::<Recipe>(&toml::to_string(&recipe).unwrap()).unwrap(),
            recipe
        );
        assert_eq!(Recipe::from_ron(&recipe.to_ron().unwrap()), Ok(recipe));
    }
    assert_eq!(
        Recipe::from_ron(&SAMPLE.replace("'$'", "\"$\"")),
        Recipe::from_ron(SAMPLE)
    );
    assert!(complaint(&SAMPLE.replace("'$'", "\"$$\"")).contains("expected one character"));
}

#[test]
fn a_registered_step_is_read_with_its_parameters() {
    #[derive(Default, serde::Deserialize)]
    #[serde(default, deny_unknown_fields)]
    struct Named {
        name: Option<String>,
    }
    impl CustomStep for Named {
        fn name(&self) -> &str {
            self.name.as_deref().unwrap_or("plain")
        }

        fn run(&self, _: &mut Draft, _: &mut Rng) -> Result<(), StepError> {
            Ok(())
        }
    }
    let mut registry = StepRegistry::default();
    registry.register::<Named>("moat");
    let read = |steps: &str| Recipe::from_ron_with(&format!("(steps: [{steps}])"), &registry);
    let steps = read("maze, moat, moat(name: \"deep\"), rim, moat()")
        .unwrap()
        .steps;
    assert!(
        steps
            .iter()
            .map(Step::name)
            .eq(["maze", "plain", "deep", "rim", "plain"])
    );
    for (steps, advice) in [("mote", "diagonals, moat"), ("moat(depth: 3)", "`depth`")] {
        let error = read(steps).unwrap_err().to_string();
        assert!(
            error.starts_with("line 1, column ") && error.contains(advice),
            "{error}"
        );
    }
    assert!(complaint("(steps: [moat])").contains("there is no step `moat`"));
}
