//! `imitate` beside the `wfc` crate, with the same drawings and squares of 3, turned and flipped.
//!
//! Ours makes a whole level: joined, checked, with start and goal. Theirs makes one try, whether or not that fails,
//! with its patterns found beforehand. It takes every drawing for a wallpaper, so ours is told to as well.

use std::num::NonZeroU32;

use dungeon_gen::{Recipe, Step, steps::Imitate};
use grid_2d::Grid;
use rand::{SeedableRng, rngs::SmallRng};
use wfc::{RunOwn, Size, orientation, overlapping::OverlappingPatterns, retry::NumTimes};

use crate::timing::{figure, heading, job, medians};

macro_rules! drawings {
    ($($name:literal),*) => { [$(($name, include_str!(concat!("../../dungeon_gen/tests/generation/drawings/", $name, ".txt")))),*] };
}

pub fn run() {
    heading(&[
        "Drawing",
        "Size",
        "Ours, ms",
        "`wfc`, ms",
        "Ratio",
        "Ours at 2048x2048, ns per tile",
    ]);
    let Step::Imitate(ruins) = Recipe::ruins().steps.remove(0) else {
        unreachable!("it has one step")
    };
    let others = drawings!("caves", "maze", "offices", "islands", "pillars")
        .map(|(name, drawing)| (name, Imitate::new(drawing)));
    // Drawings that nobody chose: small maps of other generators.
    let generated = ["labyrinth", "rooms", "catacombs", "drunkard"].map(|name| {
        let map = Recipe::preset(name)
            .expect("a preset")
            .with_size(27, 21)
            .generate(1)
            .expect("a map");
        (name, Imitate::new(map.to_string().replace(['S', 'G'], ".")))
    });
    for (name, step) in [("ruins", ruins)]
        .into_iter()
        .chain(others)
        .chain(generated)
    {
        let rows: Vec<_> = step.drawing.lines().map(str::as_bytes).collect();
        let grid = Grid::new_fn(Size::new(rows[0].len() as u32, rows.len() as u32), |at| {
            rows[at.y as usize][at.x as usize]
        });
        let stats =
            OverlappingPatterns::new(grid, NonZeroU32::new(3).expect("not 0"), &orientation::ALL)
                .global_stats();
        let ours = |width, height| {
            let recipe = Recipe::new(width, height).with_step(Imitate {
                wrap: true,
                ..step.clone()
            });
            job(move |seed| recipe.generate(seed).expect("a map"))
        };
        let [huge] = medians([ours(2048, 2048)]);
        for (width, height) in [(80, 50), (256, 256)] {
            let theirs = job(|seed| {
                let mut rng = SmallRng::seed_from_u64(seed);
                RunOwn::new(Size::new(width, height), &stats, &mut rng)
                    .collapse_retrying(NumTimes(0), &mut rng)
                    .is_ok()
            });
            let [ours, theirs] = medians([ours(width, height), theirs]);
            println!(
                "| {name} | {width}x{height} | {} | {} | {:.0}x | {} |",
                figure(ours),
                figure(theirs),
                theirs / ours,
                figure(huge * 1e6 / 2048.0 / 2048.0)
            );
        }
    }
}
