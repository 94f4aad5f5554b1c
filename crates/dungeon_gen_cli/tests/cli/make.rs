use std::{io::Read, process::Stdio};

use dungeon_gen::{
    Map, Recipe, seed_from_text,
    steps::{Amount, Ends, Locks, Spawns},
};

use crate::Folder;

fn text(recipe: &Recipe, seed: u64) -> String {
    format!("{}\n", recipe.generate(seed).unwrap())
}

#[test]
fn every_preset_gives_the_librarys_map_by_name_and_as_a_file() {
    let folder = Folder::new();
    assert!(folder.ok("presets").lines().eq(Recipe::PRESETS));
    for name in Recipe::PRESETS {
        let expected = text(&Recipe::preset(name).unwrap().with_size(41, 22), 0);
        folder.write("mine.ron", folder.ok(&format!("presets {name}")));
        for source in [name, "mine.ron"] {
            let line = format!("make {source} --size 41x22 --seed 0");
            assert_eq!(folder.ok(&line), expected);
        }
    }
}

#[test]
fn flags_change_the_recipe_as_a_file_would() {
    let folder = Folder::new();
    for (flags, steps) in [
        (
            "labyrinth --rule 56 --no-rim",
            "automaton(rule: 56), connect(method: break_walls)",
        ),
        (
            "maze --method uniform --ends farthest",
            "maze(method: uniform)",
        ),
        (
            "rooms --locks 2 --ends edges",
            "rooms, corridors, doors, ends(start: edge, goal: edge), locks(count: 2)",
        ),
    ] {
        let expected = folder.ok(&format!("make {flags} --seed 5"));
        let mut piped = folder.run("make - --seed 5");
        let piped = piped.write_stdin(format!("(steps: [{steps}])"));
        piped.assert().success().stdout(expected);
    }
}

#[test]
fn locks_go_before_spawn_points_or_replace_the_recipes_own() {
    let folder = Folder::new();
    let everywhere = Spawns::new("rat", Amount::Density(1.0));
    let with_locks = |count| {
        let recipe = Recipe::maze().with_ends(Ends::FARTHEST);
        (recipe.with_step(Locks { count })).with_step(everywhere.clone())
    };
    let mut without = with_locks(1);
    without.steps.remove(2);
    for recipe in [without, with_locks(1)] {
        folder.write("a.ron", recipe.to_ron().unwrap());
        let json = folder.ok("make a.ron --locks 3 --seed 1 --format json");
        assert_eq!(Map::from_json(&json).ok(), with_locks(3).generate(1).ok());
    }
}

#[test]
fn a_seed_is_words_or_random_and_then_told() {
    let folder = Folder::new();
    let expected = text(&Recipe::cave(), seed_from_text("red dragon"));
    assert_eq!(folder.ok("make cave --seed \"Red Dragon\""), expected);

    let run = folder.run("make cave --count 2").output().unwrap();
    let told = String::from_utf8(run.stderr).unwrap();
    let seed = told.strip_prefix("seed: ").unwrap();
    let again = folder.ok(&format!("make cave --count 2 --seed {seed}"));
    assert_eq!(again.as_bytes(), run.stdout);
}

#[test]
fn a_series_comes_in_order_and_wraps_after_the_last_seed() {
    let (folder, first) = (Folder::new(), u64::MAX - 100);
    let recipe = Recipe::maze().with_size(15, 9);
    let maps: Vec<_> = ((0..3000).map(|n| text(&recipe, first.wrapping_add(n)))).collect();
    let line = format!("make maze --size 15x9 --count 3000 --seed {first}");
    assert_eq!(folder.ok(&line), maps.join("\n"));
}

#[test]
fn floors_of_each_seed_make_a_json_list() {
    let json = Folder::new().ok("make bsp --seed 4 --count 2 --floors 3 --format json");
    let maps: Vec<Map> = serde_json::from_str(&json).unwrap();
    let floors = |seed| (0..3).map(move |floor| Recipe::bsp().generate_floor(seed, floor).unwrap());
    assert!(maps.into_iter().eq((4..6).flat_map(floors)));
}

#[test]
fn stop_after_gives_the_draft() {
    let draft = Recipe::labyrinth().generate_until(1, "automaton").unwrap();
    let printed = Folder::new().ok("make labyrinth --seed 1 --stop-after automaton");
    assert_eq!(printed, format!("{draft}\n"));
    assert!(!printed.contains('S'));
}

#[test]
fn a_closed_pipe_ends_an_endless_run_quietly() {
    let folder = Folder::new();
    let mut command = folder.command("make maze --seed 1 --count 4000000000");
    let command = command.stdout(Stdio::piped()).stderr(Stdio::piped());
    let (mut child, mut start) = (command.spawn().unwrap(), [0; 80]);
    child.stdout.take().unwrap().read_exact(&mut start).unwrap();
    assert_eq!(start, [b'#'; 80]);
    let end = child.wait_with_output().unwrap();
    assert_eq!((end.status.code(), end.stderr), (Some(0), Vec::new()));
}

#[cfg(target_os = "linux")]
#[test]
fn a_long_run_shows_its_progress_on_a_terminal() {
    use std::io::{BufRead, BufReader};

    // `script` lends it a terminal, and `timeout` ends the wait if no bar comes.
    let line = r#"exec timeout 60 "$MAKER" make maze --seed 1 --count 4000000000 -o /dev/null"#;
    let mut script = std::process::Command::new("script")
        .args(["--quiet", "--command", line, "/dev/null"])
        .envs([
            ("MAKER", env!("CARGO_BIN_EXE_dungeon-gen")),
            ("TERM", "xterm"),
            ("SHELL", "/bin/sh"),
        ])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let shown = BufReader::new(script.stdout.take().unwrap()).split(b' ');
    let has_bar = shown
        .map(Result::unwrap)
        .any(|word| word.ends_with(b"/4,000,000,000"));
    script.kill().unwrap();
    script.wait().unwrap();
    assert!(has_bar);
}

#[test]
fn arguments_that_do_not_fit_are_refused() {
    let folder = Folder::new();
    for (line, words) in [
        ("make labirinth", "Did you mean `labyrinth`?"),
        ("presets CAVES", "Did you mean `cave`?"),
        ("make xyz", "labyrinth, maze, cave"),
        ("make cave --rule 24", "--rule does not apply"),
        ("make maze --no-rim", "--no-rim does not apply"),
        ("make labyrinth --method dig", "--method does not apply"),
        ("make maze --theme forge", "--theme does not apply"),
        ("make maze --route -o a.json", "--route does not apply"),
        ("make maze --blocks -o a.tmx", "--blocks does not apply"),
        ("make cave --stop-after noise --route -o a.png", "no start"),
        ("make maze --stop-after rim", "its steps are maze, ends"),
        ("make maze --stop-after maze -o a.json", "finished maps"),
        ("make maze --stop-after maze --floors 2", "cannot be used"),
        ("make labyrinth --rule 1024", "0..=1023"),
        ("make maze --locks 7", "0..=6"),
        ("make maze --count 0", "--count"),
        ("make maze --seed \"\"", "a number or some words"),
        ("make maze --size 80", "such as 80x50"),
        ("make maze --size 0x9", "cannot be 0x9"),
        ("make maze --size 99999x99999 --count 2", "8192x8192"),
        ("make maze -o a.jpg", "no format .jpg"),
        ("make maze --format tmx", "name a file"),
        ("make maze --count 2 -o a.gif", "holds one map"),
        ("make maze --count 2 -o {floor}.gif", "put {seed} in"),
    ] {
        folder.fails(line, 2, words);
    }
    assert!(folder.names().is_empty());
}

#[test]
fn a_recipe_that_fails_names_its_place_or_its_seed() {
    let folder = Folder::new();
    folder.write("a.ron", "(steps: [\n  mace])");
    folder.fails("make a.ron", 1, "a.ron: line 2, column 3: there is no step");
    folder.fails("make missing.ron", 1, "missing.ron");
    folder.fails("make labyrinth --rule 1023 --seed 8", 1, "(seed 8)");
}

#[test]
fn an_endless_window_is_the_librarys() {
    let folder = Folder::new();
    let area = dungeon_gen::TileRect::new([-70, -1_000_000_000].into(), [90, 30].into());
    let window = Recipe::rooms().endless(7).unwrap().window(area).unwrap();
    let line = "make rooms --endless --at -70,-1000000000 --size 90x30 --seed 7";
    assert_eq!(folder.ok(line), format!("{window}\n"));
    folder.ok(&format!("{line} -o far.png"));
    folder.ok(&format!("{line} -o far.tmx"));
    folder.fails(&format!("{line} -o far.json"), 2, "text, PNG or TMX");
    folder.fails(&format!("{line} --locks 1"), 1, "needs the whole map");
    folder.fails("make cave --at 1,2", 2, "--endless");
    folder.fails("make cave --endless --at 2000000000,0", 1, "off the map");
}
