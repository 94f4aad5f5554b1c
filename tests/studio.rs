//! The studio's model, without a window. `tests/window/studio.rs` and `web/studio.test.js` work the
//! studio itself.

#[allow(dead_code, reason = "the panels use the rest")]
#[path = "../examples/studio/model/mod.rs"]
mod model;

use std::sync::Arc;

use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD};
use bevy::{
    prelude::*,
    reflect::{ReflectMut, enums::Enum, structs::Struct},
};
use bevy_dungeon_gen::prelude::{
    dungeon_gen::{Error, Step, Symbol, report::Figures},
    steps::*,
    *,
};
use model::{
    choices,
    drawing::{Fault, Ink, Sketch, Subject},
    graph,
    history::History,
    names::{self, Names},
    recent,
    saving::{Notice, Outcome, file_name},
    trials::Job,
    walker::{Stride, Walker},
    words,
    work::{Places, Work},
};

fn work(recipe: Recipe) -> Work {
    Work {
        recipe,
        ..default()
    }
}

fn vault_step(drawing: &str) -> Step {
    Vaults::new([Vault::new("cell", drawing).with_marker('$', "gold")]).into()
}

fn plan_of(recipe: &mut Recipe) -> &mut Plan {
    match &mut recipe.steps[0] {
        Step::Plan(plan) => plan,
        other => panic!("{other:?} is no plan"),
    }
}

mod keeping {
    use super::*;

    #[test]
    fn an_address_holds_all_of_any_work() {
        let every_step = Recipe {
            steps: Step::built_in(),
            ..Recipe::cave()
        }
        .with_terrain(Terrain::new("bog"));
        let misdrawn = Recipe::cave().with_step(vault_step("  #é\n\n###"));
        let stock = choices::presets()
            .chain(choices::blank_designs())
            .map(|it| it.1);
        for recipe in stock.chain([every_step, misdrawn, Recipe::new(1, 1)]) {
            let work = Work {
                name: "a&b #1? ü\n".into(),
                recipe,
                seed: u64::MAX,
                floor: 3,
                theme: Theme::Forge,
                places: [("hall".into(), [-4, 9])].into(),
            };
            let link = format!("https://example.org/studio/{}", work.to_address());
            assert!(link.len() < 3000 && !link.contains([' ', '\n']), "{link}");
            assert_eq!(Work::default().with_address(&link), Ok(Some(work)));
        }
    }

    #[test]
    fn an_address_may_name_a_preset_and_a_seed_in_words() {
        let read = |address| Work::default().with_address(address);
        let work = read("/?seed=red+dragon&utm=x&preset=catacombs")
            .unwrap()
            .unwrap();
        assert_eq!(work.recipe, Recipe::catacombs());
        assert_eq!(work.seed, dungeon_gen::seed_from_text("red dragon"));
        assert_eq!(read("/studio/?utm=x"), Ok(None));
        assert!(read("?preset=cove").unwrap_err().contains("cave"));
        assert!(read("?floor=-1").unwrap_err().contains("no floor"));
    }

    #[test]
    fn a_cut_changed_or_huge_recipe_in_an_address_is_refused() {
        let address = work(Recipe::keep()).to_address();
        let start = address.find("#recipe=").unwrap() + 8;
        let is_refused = |address: &str| Work::default().with_address(address).is_err();
        for at in (start..address.len() - 2).step_by(7) {
            assert!(is_refused(&address[..at]), "cut at {at}");
        }
        let middle = (start + address.len()) / 2;
        assert!(is_refused(&format!(
            "{}AAAA{}",
            &address[..middle],
            &address[middle + 4..]
        )));

        let padded = |spaces: usize| {
            let json = format!("[{{}},{}{{}}]", " ".repeat(spaces));
            let packed = miniz_oxide::deflate::compress_to_vec_zlib(json.as_bytes(), 1);
            format!("#recipe={}", URL_SAFE_NO_PAD.encode(packed))
        };
        assert!(!is_refused(&padded(100)) && is_refused(&padded(9 << 20)));
    }

    #[test]
    fn a_recipe_saved_with_a_faulty_drawing_opens_again() {
        let recipe = Recipe::cave().with_step(vault_step(" ##\n#$#\n###"));
        let text = recipe.to_ron().unwrap();
        assert!(Recipe::from_ron(&text).is_err());
        let opened = Work::default().with_file("cell.ron", &text).unwrap();
        assert_eq!(opened.recipe, recipe);
    }

    #[test]
    fn what_is_no_recipe_is_explained() {
        let refusal = |text| Work::default().with_pasted(text).unwrap_err();
        assert!(refusal("(steps: [mase])").contains("there is no step `mase`"));
        assert!(refusal("(steps: [noise(wall: NaN)])").contains("NaN"));
        assert!(refusal("https://example.org/").contains("not one of the studio's"));
    }

    #[test]
    fn a_pasted_link_names_no_folder() {
        let pasted = Work::default().with_pasted("https://example.org/?name=../../keep");
        assert_eq!(pasted.unwrap().name, "keep");
    }

    #[test]
    fn recent_work_outlasts_edits_of_other_work_and_a_look_at_each_preset() {
        let own = |count| work(Recipe::rooms().with_step(Locks { count })).to_address();
        let mut list = recent::with_entry("damaged\n", &own(1), None);
        list = recent::with_entry(&list, &own(2), None);
        list = recent::with_entry(&list, &own(3), Some(&own(2)));
        for (_, preset) in choices::presets().chain(choices::presets()) {
            list = recent::with_entry(&list, &work(preset).to_address(), None);
        }
        let kept: Vec<_> = recent::entries(&list).map(|it| it.0).skip(1).collect();
        assert_eq!(kept, [own(3), own(1)]);
    }

    #[test]
    fn a_dot_in_a_name_stays() {
        for (name, extension, file) in [
            ("crypt v1.2", "ron", "crypt v1.2.ron"),
            ("crypt v1.2.ron", "json", "crypt v1.2.json"),
            ("keep.recipe.RON", "ron", "keep.recipe.RON"),
            ("a.b/c", "ron", "a.b/c.ron"),
            (" ", "ron", "recipe.ron"),
        ] {
            assert_eq!(file_name(name, extension), file);
        }
    }

    #[test]
    fn only_a_recipe_that_gives_a_level_is_called_saved_or_has_a_map() {
        let made = Outcome::Made(Arc::new(Recipe::maze().generate(1).unwrap()));
        assert_eq!(
            made.on_saved_recipe("a.ron"),
            Some(Notice::Done("Saved a.ron".into()))
        );
        assert!(matches!(made.map_file(), Some(Ok(_))));
        let warning = Outcome::Failed.on_saved_recipe("a.ron");
        assert!(matches!(warning, Some(Notice::Warning(text)) if text.contains("gives no level")));
        assert!(matches!(Outcome::Failed.map_file(), Some(Err(_))));
        assert_eq!(
            (
                Outcome::Pending.on_saved_recipe("a.ron"),
                Outcome::Pending.map_file()
            ),
            (None, None)
        );
    }

    #[test]
    fn undo_takes_back_each_change_and_a_whole_drag() {
        let at = |seed, floor| Work {
            seed,
            floor,
            ..default()
        };
        let mut history = History::new(at(1, 0));
        let frames = [
            (2, 0, None),
            (2, 1, Some(7)),
            (2, 2, Some(7)),
            (2, 2, None),
            (2, 3, Some(7)),
            (3, 3, None),
        ];
        for (seed, floor, gesture) in frames {
            history.note(&at(seed, floor), gesture);
        }
        let undone = [(); 4].map(|()| history.undo());
        assert_eq!(undone, [at(2, 3), at(2, 2), at(2, 0), at(1, 0)]);
        assert!(!history.can_undo());
        assert_eq!(history.redo(), at(2, 0));
        history.note(&at(9, 0), None);
        assert!(!history.can_redo());
    }
}

mod choosing {
    use super::*;

    fn parameters(step: &mut Step) -> Option<&mut dyn Struct> {
        match step.field_at_mut(0)?.reflect_mut() {
            ReflectMut::Struct(parameters) => Some(parameters),
            _ => None,
        }
    }

    /// `step` with each kind of amount, and with each optional number switched on.
    fn choices_of(mut step: Step) -> Vec<Step> {
        let original = step.clone();
        let Some(owner) = parameters(&mut step) else {
            return Vec::new();
        };
        let mut steps = Vec::new();
        for field in owner.get_represented_struct_info().unwrap().iter() {
            let mut set = |value: &dyn PartialReflect| {
                let mut step = original.clone();
                parameters(&mut step)
                    .unwrap()
                    .field_mut(field.name())
                    .unwrap()
                    .apply(value);
                steps.push(step);
            };
            if field.is::<Amount>() {
                choices::amounts(owner).iter().for_each(|it| set(&it.1));
            } else if field.is::<Option<u32>>() {
                set(&Some(choices::first_number(owner, field.name())));
            } else if field.is::<Option<(u32, u32)>>() {
                set(&Some(choices::FIRST_RANGE));
            }
        }
        steps
    }

    #[test]
    fn a_new_count_or_limit_gives_a_level_with_something_in_it() {
        let far = Spawns {
            min_distance: 30,
            ..default()
        };
        let steps: Vec<_> = Step::built_in()
            .into_iter()
            .chain([far.into()])
            .flat_map(choices_of)
            .collect();
        assert!(steps.len() > 20);
        for step in steps {
            let mut recipe = Recipe::rooms();
            match step {
                Step::Rooms(_) => recipe.steps[0] = step.clone(),
                Step::Plan(_) | Step::Quest(_) => recipe.steps = vec![step.clone()],
                _ => recipe.steps.push(step.clone()),
            }
            let map = recipe
                .generate(1)
                .unwrap_or_else(|error| panic!("{step:?}: {error}"));
            assert!(
                !matches!(step, Step::Spawns(_)) || !map.spawns().is_empty(),
                "{step:?}"
            );
            assert!(!format!("{step:?}").contains("Count(0)"));
        }
    }

    #[test]
    fn blank_designs_and_new_terrain_give_levels() {
        for (name, recipe) in choices::blank_designs() {
            assert!(recipe.generate(1).is_ok(), "{name}");
        }
        for kind in Names::of(&Recipe::accretion()).terrains {
            let mut recipe = Recipe::accretion();
            choices::add_terrain(&mut recipe, kind.clone());
            names::rename_terrain(&mut recipe.steps, &kind.name, "own");
            recipe.terrain[0].name = "own".into();
            let map = recipe.generate(1).unwrap();
            assert!(
                map.bounds()
                    .positions()
                    .any(|pos| map.terrain_at(pos).is_some_and(|it| it.name == "own"))
            );
            choices::remove_terrain(&mut recipe, 0);
            assert_eq!(recipe, Recipe::accretion());
        }
    }

    #[test]
    fn a_step_that_begins_a_map_replaces_the_one_that_does() {
        let mut steps = Recipe::cave().steps;
        assert_eq!(choices::add_step(&mut steps, Bsp::default().into()), 0);
        assert_eq!(choices::add_step(&mut steps, Step::Rim), 3);
        let names: Vec<_> = steps.iter().map(Step::name).collect();
        assert_eq!(names, ["bsp", "smooth", "connect", "rim"]);
    }

    #[test]
    fn labels_are_words() {
        assert_eq!(
            words::words(ConnectMethod::BreakWalls.variant_name()),
            "Break walls"
        );
        assert_eq!(words::label("max_distance"), "Max distance");
        assert_eq!(words::when_unset("max_distance"), "No limit");
        assert_eq!(
            words::plain("Tagged [`Spawn`](crate::Spawn) points"),
            "Tagged Spawn points"
        );
    }

    #[test]
    fn each_new_vault_has_a_name_of_its_own() {
        let mut recipe = Recipe::cave();
        for _ in 0..3 {
            let vault = names::new_vault(&Names::of(&recipe));
            recipe = recipe.with_step(Vaults::new([vault]));
        }
        assert_eq!(Names::of(&recipe).rooms, ["shrine", "shrine 2", "shrine 3"]);
    }
}

mod painting {
    use super::*;

    #[test]
    fn a_marker_keeps_its_tag_while_it_is_deleted_and_retyped() {
        let mut step = vault_step("#+#\n#$#\n###");
        let mut sketch = Sketch::of(&mut step, 0).unwrap();
        for text in ["#+#\n##\n###", "#+#\n#x#\n###", "#+#\n#$#\n###"] {
            *sketch.text = text.into();
            sketch.follow_typing();
            assert_eq!(sketch.markers.contains_key(&'x'), text.contains('x'));
        }
        assert_eq!(sketch.ink('$'), Ink::Marker("gold".into()));
    }

    #[test]
    fn a_marker_may_take_the_letter_of_an_end() {
        let mut step = vault_step("#+#\n#S#\n###");
        let sketch = Sketch::of(&mut step, 0).unwrap();
        sketch.markers.insert('S', "statue".into());
        assert_eq!(['S', 'G'].map(|it| sketch.is_single(it)), [false, true]);
    }

    #[test]
    fn what_is_painted_is_in_the_level() {
        let mut step = vault_step("\n    #+#\n    #$#\n    ###\n");
        let mut sketch = Sketch::of(&mut step, 0).unwrap();
        let mut grid = sketch.grid().unwrap().resized(ivec2(8, 6), Subject::Vault);
        let lava = sketch.glyph_for(&Ink::Symbol(Symbol::Terrain("lava".into())));
        let lich = sketch.glyph_for(&Ink::Marker("lich".into()));
        grid.rectangle(ivec2(6, 4), ivec2(4, 2), '#', false);
        grid.flood(ivec2(5, 3), lava);
        grid.line(ivec2(1, 3), ivec2(2, 4), lich);
        grid.line(ivec2(7, 5), ivec2(99, 5), ' ');
        sketch.set_grid(&grid);
        assert_eq!(
            *sketch.text,
            "#+######\n#$.....#\n#...####\n#i..#l##\n#ii.####\n#######_"
        );

        let map = Recipe::cave().with_step(step).generate(1).unwrap();
        assert_eq!(
            Figures::of(&map).tags,
            [("gold".into(), 1), ("lich".into(), 3)].into()
        );
        assert_eq!(map.terrains()[0].name, "lava");
    }

    #[test]
    fn an_error_is_found_in_its_own_drawing() {
        let text = "\n  #+####\n  #.#$.#\n  ######";
        let vaults = [
            Vault::new("cell", "#+#"),
            Vault::new("cell", text).with_marker('$', "gold"),
        ];
        let mut step = Vaults::new(vaults).into();
        assert_eq!(Fault::find(&step, 0, &[], None), None);
        let fault = Fault::find(&step, 1, &[], None).unwrap();
        assert!(fault.advice.starts_with("this tile cannot be reached"));
        assert_eq!(&text[fault.bytes_in(text).unwrap()], "$");
        let grid = Sketch::of(&mut step, 1).unwrap().grid().unwrap();
        assert_eq!(grid.cell_at(fault.place.unwrap()), ivec2(3, 1));

        let step = Step::from(Imitate::new("...\n..?\n..."));
        let Err(Error::Step { cause, .. }) =
            Recipe::new(20, 20).with_step(step.clone()).generate(1)
        else {
            panic!("a style has no secret doors");
        };
        assert_eq!(
            Fault::find(&step, 0, &[], Some(&cause.advice))
                .unwrap()
                .place,
            Some((2, 3))
        );
    }

    #[test]
    fn any_text_is_a_grid_unless_it_is_huge() {
        let size = |text: &str| Some(Sketch::of(&mut vault_step(text), 0)?.grid()?.size);
        assert_eq!(size(""), Some(IVec2::ONE));
        assert_eq!(size("\u{3000}é#\r\n\r\n\t#"), Some(ivec2(2, 3)));
        assert_eq!(size(&"#".repeat(100_000)), None);
    }
}

mod planning {
    use super::*;

    #[test]
    fn renaming_any_room_of_a_preset_keeps_its_level() {
        let mut recipe = Recipe::arena();
        let route = recipe.generate(1).unwrap().route();
        for place in 0..plan_of(&mut recipe).rooms.len() {
            let room = &mut plan_of(&mut recipe).rooms[place];
            let (new, old) = (format!("{}!", room.name), room.name.clone());
            room.name = new.clone();
            names::follow_renaming(&mut recipe.steps, &old, &new);
        }
        assert_eq!(recipe.generate(1).unwrap().route(), route);
    }

    #[test]
    fn rooms_come_and_go_with_their_links() {
        let [(_, mut recipe), ..] = choices::blank_designs();
        let names = Names::of(&recipe);
        let plan = plan_of(&mut recipe);
        let room = graph::add_room(plan, Some("hall"), &names);
        assert_eq!(
            [
                graph::link(plan, &room, "gate"),
                graph::link(plan, "gate", &room)
            ],
            [3, 3]
        );
        plan.links[1].way = Way::locked(&room);
        assert_eq!(recipe.generate(1).unwrap().rooms().len(), 4);

        graph::remove_node(plan_of(&mut recipe), &room);
        let map = recipe.generate(1).unwrap();
        assert_eq!((map.rooms().len(), map.locks().len()), (3, 1));
    }

    #[test]
    fn nodes_lie_apart_and_stay_where_they_are_put() {
        let mut recipe = Recipe::arena();
        let mut places = Places::new();
        for _ in 0..4 {
            let names = Names::of(&recipe);
            let plan = plan_of(&mut recipe);
            graph::add_room(plan, Some("shop"), &names);
            let before = std::mem::take(&mut places);
            places = graph::arranged(plan, &before);
            assert!(before.iter().all(|(name, at)| places[name] == *at));
            assert!(places.contains_key("combat"));
            for (a, b) in places
                .iter()
                .flat_map(|a| places.iter().map(move |b| (a, b)))
            {
                let gap = (IVec2::from(*a.1) - IVec2::from(*b.1)).abs();
                assert!(a == b || gap.x > 104 || gap.y > 40, "{a:?} covers {b:?}");
            }
        }
    }
}

#[test]
fn trials_are_the_recipes_own_maps_and_errors() {
    let recipe = Recipe::rooms()
        .with_size(700, 30)
        .with_step(Locks { count: 1 });
    let job = Job {
        recipe: recipe.clone(),
        first_seed: u64::MAX,
        seeds: 2,
        floors: 1..=2,
        theme: Some(default()),
    };
    let levels: Vec<_> = job.trials().map(|it| (it.seed, it.floor)).collect();
    assert_eq!(levels, [(u64::MAX, 1), (u64::MAX, 2), (0, 1), (0, 2)]);
    for trial in job.trials() {
        let map = recipe.generate_floor(trial.seed, trial.floor).unwrap();
        assert_eq!(trial.outcome, Ok(Figures::of(&map)));
        assert_eq!(trial.thumbnail.unwrap().size, [234, 10]);
    }
    let job = Job {
        recipe: Recipe::new(9, 9),
        ..job
    };
    assert!(
        job.trials()
            .all(|it| it.outcome.is_err() && it.thumbnail.is_none())
    );
}

#[test]
fn a_walker_needs_the_keys_and_can_finish_with_them() {
    let map = Recipe::keep().generate(1).unwrap();
    let mut walker = Walker::new(&map);
    assert!(
        map.route()
            .unwrap()
            .iter()
            .any(|&pos| map.lock_at(pos).is_some())
    );
    for pair in map.route().unwrap().windows(2) {
        let direction = pair[1] - pair[0];
        if let Some(lock) = map.lock_at(pair[1]) {
            let mut keyless = Walker {
                keys: Vec::new(),
                ..walker
            };
            assert_eq!(keyless.step(&map, direction), Stride::NeedsKey(lock));
        }
        assert!(matches!(walker.step(&map, direction), Stride::Taken(_)));
    }
    assert_eq!(walker.pos, map.goal());

    let (secret, _) = map.tiles().find(|it| it.1 == Tile::Secret).unwrap();
    walker.pos = secret - IVec2::X;
    assert_eq!(walker.step(&map, IVec2::X), Stride::FoundSecret);
}
