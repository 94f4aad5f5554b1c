use dungeon_gen::{
    Recipe,
    art::Theme,
    picture::{self, ContactSheet, Detail, Style},
};

use crate::Folder;

const MAZE: &str = "make maze --size 21x11 --seed 2";

fn maze() -> Recipe {
    Recipe::maze().with_size(21, 11)
}

#[test]
fn pictures_are_the_librarys_in_the_style_asked_for() {
    let folder = Folder::new();
    let (map, replay) = maze().record(2, 0).unwrap();
    let style = Style {
        theme: Theme::Garden,
        detail: Detail::Blocks,
        route: true,
    };
    let (mut png, mut gif, mut all) = (Vec::new(), Vec::new(), Vec::new());
    picture::write_png(&mut png, &map, 2, style).unwrap();
    picture::write_gif(&mut gif, &replay, 2, style).unwrap();
    let mut sheet = ContactSheet::new(3, map.size(), style).unwrap();
    for seed in 2..5 {
        sheet.add(&maze().generate(seed).unwrap(), seed, 0).unwrap();
    }
    sheet.write(&mut all).unwrap();
    for (flags, expected) in [
        ("-o a.PNG", png),
        ("--format gif -o a.PNG", gif),
        ("--count 3 -o a.PNG", all),
    ] {
        folder.ok(&format!("{MAZE} --theme garden --blocks --route {flags}"));
        assert!(folder.read("a.PNG") == expected, "{flags}");
    }
}

#[test]
fn tiles_can_be_asked_for_where_blocks_are_the_default() {
    let folder = Folder::new();
    let width = |flag| {
        folder.ok(&format!(
            "make maze --seed 1 --size 301x301 {flag} -o a.png"
        ));
        image::image_dimensions(folder.path("a.png")).unwrap().0
    };
    assert_eq!((width(""), width("--tiles")), (301 * 8, 301 * 16));
}

#[test]
fn each_floor_gets_a_tmx_file_that_finds_its_tileset() {
    let folder = Folder::new();
    folder.ok(&format!(
        "{MAZE} --floors 2 -o \"é & {{seed}}-{{floor}}.tmx\""
    ));
    assert_eq!(folder.names().len(), 4);
    let map = tiled::Loader::new().load_tmx_map(folder.path("é & 2-1.tmx"));
    let map = map.unwrap();
    assert_eq!((map.width, map.height), (21, 11));
    let tileset = map.tilesets()[0].image.as_ref().unwrap();
    let picture = image::open(&tileset.source).unwrap();
    assert_eq!(picture.width() as i32, tileset.width);
}

#[test]
fn a_failed_run_keeps_the_old_file_and_leaves_no_other() {
    let folder = Folder::new();
    folder.write("old", "precious");
    // A recipe that fails, but only after many maps have been written.
    let file = crate::check::SELDOM_WORKS;
    folder.write("a.ron", file);
    let recipe = Recipe::from_ron(file).unwrap();
    let fails = |seed: &u64| recipe.generate(*seed).is_err();
    let last = (1..999)
        .find(|seed| fails(seed) && !fails(&(seed - 1)))
        .unwrap();
    let line = format!("make a.ron --seed {} --count 2 -o old", last - 1);
    folder.fails(&line, 1, &format!("(seed {last})"));

    folder.write("a.ron", "(steps: [maze, spawns(tag: \"\\u{1}\")])");
    folder.fails("make a.ron --seed 1 --format tmx -o old", 1, "control");
    folder.fails(&format!("{MAZE} -o nowhere/a.txt"), 1, "nowhere/a.txt");
    assert_eq!(folder.read("old"), b"precious");
    assert_eq!(folder.names(), ["a.ron", "old"]);
}

#[test]
fn names_that_collide_are_refused_before_any_is_written() {
    let folder = Folder::new();
    let make = "make maze --size 9x9 --seed 0 --count 12 --floors 12 -o";
    folder.fails(&format!("{make} a{{seed}}{{floor}}.txt"), 2, "between");
    folder.fails(&format!("{make} a{{floor}}1{{seed}}.txt"), 2, "between");
    folder.fails(&format!("{make} a{{seed}}.txt"), 2, "put {floor}");
    assert!(folder.names().is_empty());
    folder.ok("make maze --seed 0 --count 3 --floors 3 -o b{seed}{floor}.txt");
    folder.ok(&format!("{make} a{{seed}}-{{floor}}.txt"));
    assert_eq!(folder.names().len(), 9 + 144);
}

#[cfg(unix)]
mod unix {
    use std::{
        fs::{self, File, Permissions},
        io::{BufRead, BufReader},
        os::unix::fs::{PermissionsExt, symlink},
        process::Stdio,
    };

    use super::*;

    #[test]
    fn a_killed_run_leaves_nothing_behind() {
        let folder = Folder::new();
        let mut command = folder.command("make maze --count 4000000000 -o a.txt");
        let mut child = command.stderr(Stdio::piped()).spawn().unwrap();
        // The seed is told once the file is open and the first map is made.
        let mut told = BufReader::new(child.stderr.take().unwrap()).lines();
        let told = told.next();
        child.kill().unwrap();
        child.wait().unwrap();
        assert!(told.unwrap().unwrap().starts_with("seed: "));
        assert!(folder.names().is_empty());
    }

    #[test]
    fn ctrl_c_leaves_no_hidden_file() {
        for _ in 0..3 {
            let folder = Folder::new();
            // Few enough to finish where the signal is ignored, as in a background job.
            let mut command =
                folder.command("make maze --seed 0 --size 9x9 --count 2000 -o {seed}.png");
            let mut child = command.spawn().unwrap();
            while folder.names().len() < 3 {
                assert!(child.try_wait().unwrap().is_none());
            }
            let mut kill = std::process::Command::new("sh");
            kill.args(["-c", &format!("kill -INT {}", child.id())]);
            assert!(kill.status().unwrap().success());
            assert!(matches!(child.wait().unwrap().code(), Some(0 | 130)));
            for name in folder.names() {
                assert!(image::open(folder.path(&name)).is_ok(), "{name}");
            }
        }
    }

    #[test]
    fn links_and_permissions_stay() {
        let folder = Folder::new();
        let permissions = |name| fs::metadata(folder.path(name)).unwrap().permissions();
        folder.write("plain", "");
        folder.write("old", "");
        fs::set_permissions(folder.path("old"), Permissions::from_mode(0o640)).unwrap();
        for (link, target) in [("to-old", "old"), ("to-new", "new")] {
            symlink(target, folder.path(link)).unwrap();
            folder.ok(&format!("{MAZE} -o {link}"));
            assert!(folder.path(link).is_symlink());
            assert_eq!(folder.read(target), folder.ok(MAZE).as_bytes());
        }
        assert_eq!(permissions("old").mode() & 0o777, 0o640);
        assert_eq!(permissions("new"), permissions("plain"));
        symlink("loop", folder.path("loop")).unwrap();
        folder.fails(&format!("{MAZE} -o loop"), 1, "cannot write loop");
    }

    #[test]
    fn dev_stdout_is_written_to_and_not_replaced() {
        let folder = Folder::new();
        let (line, map) = (format!("{MAZE} -o /dev/stdout"), folder.ok(MAZE));
        assert_eq!(folder.ok(&line), map);
        folder.write("log", "before\n");
        let log = File::options().append(true).open(folder.path("log"));
        let status = folder.command(&line).stdout(log.unwrap()).status();
        assert!(status.unwrap().success());
        assert_eq!(folder.read("log"), format!("before\n{map}").as_bytes());
    }
}
