//! The `dungeon-gen` command on one thread, writing text, beside the library. Build it first, in the same profile.

use std::process::{Command, Stdio};

use amaze::generators::RecursiveBacktracker4;
use dungeon_gen::{
    Recipe,
    steps::{Ends, Maze, MazeMethod},
};

use crate::timing::{Job, SIZES, figure, heading, job, medians};

/// One run makes maps of about this many tiles in all.
const TILES: u32 = 1 << 23;

pub fn run() {
    let file = std::env::temp_dir().join(format!("dungeon_gen_bench_{}.ron", std::process::id()));
    let command = |recipe: &Recipe, count: u32| -> Job {
        std::fs::write(&file, recipe.to_ron().expect("built-in steps")).expect("a file");
        let this = std::env::current_exe().expect("a path");
        let mut command = Command::new(this.with_file_name("dungeon-gen"));
        command
            .arg("make")
            .arg(&file)
            .args(["--seed=1".to_owned(), format!("--count={count}")]);
        command
            .env("RAYON_NUM_THREADS", "1")
            .stdout(Stdio::null())
            .stderr(Stdio::null());
        job(move |_| {
            assert!(
                command
                    .status()
                    .expect("dungeon_gen_cli is built")
                    .success()
            )
        })
    };

    heading(&["Backtracking maze", "Command, ms", "amaze, ms", "Ratio"]);
    for (width, height) in SIZES {
        let method = MazeMethod::Backtrack;
        let recipe = Recipe::new(width, height)
            .with_step(Maze { method })
            .with_step(Ends::EDGES);
        let (count, [across, up]) = (
            TILES / (width * height),
            [width, height].map(|side| (side as usize - 1) / 2),
        );
        let amaze = job(|seed| RecursiveBacktracker4::new_from_seed(seed).generate(across, up));
        let [all, peer] = medians([command(&recipe, count), amaze]);
        let ours = all / f64::from(count);
        let [ratio, ours, peer] = [peer / ours, ours, peer].map(figure);
        println!("| {width}x{height} | {ours} | {peer} | {ratio}x |");
    }

    heading(&["Preset", "Size", "Library, ms", "Command, ms", "Ratio"]);
    for name in Recipe::PRESETS {
        for (width, height) in [(97, 61), (911, 703)] {
            let recipe = Recipe::preset(name)
                .expect("a preset")
                .with_size(width, height);
            let count = TILES / 4 / (width * height);
            let library = job(|_| (1..=count).all(|seed| recipe.generate(seed.into()).is_ok()));
            let [library, ours] =
                medians([library, command(&recipe, count)]).map(|all| all / f64::from(count));
            let [ratio, library, ours] = [ours / library, library, ours].map(figure);
            println!("| `{name}` | {width}x{height} | {library} | {ours} | {ratio}x |");
        }
    }
    std::fs::remove_file(&file).expect("it was written");
}
