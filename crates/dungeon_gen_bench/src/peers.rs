//! Our generators beside the published ones.

use amaze::generators::{MazeGenerator2D, RecursiveBacktracker4, Wilson4};
use dungeon_gen::{
    Recipe, Rng,
    steps::{End, Ends, Maze, MazeMethod},
};
use mapgen::{
    AreaStartingPosition, BspInterior, CellularAutomata, CullUnreachable, DistantExit,
    DrunkardsWalk, MapBuilder, NearestCorridors, NoiseGenerator, SimpleRooms, XStart, YStart,
};
use rand::{
    SeedableRng,
    rngs::{SmallRng, StdRng},
};
use terrain_forge::{Algorithm, Grid, algorithms};

use crate::timing::{Job, SIZES, figure, heading, job, medians};

pub fn run() {
    heading(&[
        "Job",
        "Size",
        "Ours, ms",
        "Fastest peer",
        "Peer, ms",
        "Ratio",
    ]);
    for (n, (width, height)) in SIZES.into_iter().enumerate() {
        let (w, h) = (width as usize, height as usize);
        let row = |name: &str, ours: f64, peers: &[(&str, f64)]| {
            let fastest = peers.iter().min_by(|a, b| a.1.total_cmp(&b.1));
            let (peer, time) = fastest.expect("every row has a peer");
            let [ratio, ours, time] = [time / ours, ours, *time].map(figure);
            println!("| {name} | {w}x{h} | {ours} | {peer} | {time} | {ratio}x |");
        };
        let finished = |recipe: Recipe| -> Job {
            let recipe = recipe.with_size(width, height);
            job(move |seed| recipe.generate(seed).expect("presets are valid"))
        };
        let until = |recipe: Recipe, step: &'static str| -> Job {
            let recipe = recipe.with_size(width, height);
            job(move |seed| {
                recipe
                    .generate_until(seed, step)
                    .expect("presets are valid")
            })
        };
        let maze = |method| {
            finished(
                Recipe::new(0, 0)
                    .with_step(Maze { method })
                    .with_step(Ends::EDGES),
            )
        };

        let [labyrinth, cave, peer] = medians([
            finished(Recipe::labyrinth()),
            finished(Recipe::cave()),
            job(|seed| {
                let mut builder = MapBuilder::new(w, h);
                builder.with(NoiseGenerator::uniform());
                finish_mapgen(builder.with(CellularAutomata::new()), seed)
            }),
        ]);
        row("`labyrinth`", labyrinth, &[("mapgen", peer)]);
        row("`cave`", cave, &[("mapgen", peer)]);

        let [ours, peer] = medians([
            until(Recipe::labyrinth(), "automaton"),
            job(|seed| byte_automaton(w, h, seed)),
        ]);
        row("automaton alone", ours, &[("byte loop", peer)]);

        let [ours, peer] = medians([
            until(Recipe::cave(), "smooth"),
            forge(algorithms::CellularAutomata::default(), w, h),
        ]);
        row(
            "noise and smoothing alone",
            ours,
            &[("terrain-forge", peer)],
        );

        let [ours, peer] = medians([
            finished(Recipe::bsp()),
            job(|seed| finish_mapgen(MapBuilder::new(w, h).with(BspInterior::new()), seed)),
        ]);
        row("`bsp`", ours, &[("mapgen", peer)]);

        // mapgen's rooms stop at 30 whatever the size, so only the small map is the same job.
        if n == 0 {
            let start = End::At(Recipe::DEFAULT_SIZE.as_ivec2() / 2);
            let from_middle = Ends {
                start,
                ..Ends::FARTHEST
            };
            let [rooms, one_search, peer_rooms, drunkard, peer_drunkard] = medians([
                finished(Recipe::rooms()),
                finished(Recipe::rooms().with_ends(from_middle)),
                job(|seed| {
                    let mut builder = MapBuilder::new(w, h);
                    builder.with(SimpleRooms::new());
                    finish_mapgen(builder.with(NearestCorridors::new()), seed)
                }),
                finished(Recipe::drunkard()),
                job(|seed| {
                    finish_mapgen(
                        MapBuilder::new(w, h).with(DrunkardsWalk::open_halls()),
                        seed,
                    )
                }),
            ]);
            row("`rooms`", rooms, &[("mapgen", peer_rooms)]);
            row(
                "`rooms`, start in the middle",
                one_search,
                &[("mapgen", peer_rooms)],
            );
            row("`drunkard`", drunkard, &[("mapgen", peer_drunkard)]);
        }

        // amaze counts junctions, and irrgarten takes odd sizes only.
        let (across, up) = ((w - 1) / 2, (h - 1) / 2);
        let [ours, amaze, forged, irrgarten] = medians([
            maze(MazeMethod::Backtrack),
            job(|seed| RecursiveBacktracker4::new_from_seed(seed).generate(across, up)),
            forge(algorithms::Maze::default(), w, h),
            job(|seed| {
                let maze = irrgarten::Maze::new(2 * across + 1, 2 * up + 1).expect("odd sizes");
                maze.generate(&mut SmallRng::seed_from_u64(seed))
            }),
        ]);
        let peers = [
            ("amaze", amaze),
            ("terrain-forge", forged),
            ("irrgarten", irrgarten),
        ];
        row("`maze`, backtrack", ours, &peers);

        // The peer's time grows with the square of the area, which is too long at 1024x1024.
        if width < 1024 {
            let [ours, peer] = medians([
                maze(MazeMethod::Uniform),
                job(|seed| Wilson4::new_from_seed(seed).generate(across, up)),
            ]);
            row("`maze`, uniform", ours, &[("amaze", peer)]);
        }
    }
}

fn forge(algorithm: impl Algorithm + 'static, width: usize, height: usize) -> Job<'static> {
    job(move |seed| {
        let mut grid = Grid::new(width, height);
        algorithm.generate(&mut grid, seed);
        grid
    })
}

fn finish_mapgen(builder: &mut MapBuilder, seed: u64) -> mapgen::MapBuffer {
    builder
        .with(AreaStartingPosition::new(XStart::CENTER, YStart::CENTER))
        .with(CullUnreachable::new())
        .with(DistantExit::new())
        .build_with_rng(&mut StdRng::seed_from_u64(seed))
}

/// The labyrinth's automaton as one would first write it, with our random numbers.
fn byte_automaton(width: usize, height: usize, seed: u64) -> Vec<u8> {
    let mut rng = Rng::new(seed);
    let mut walls: Vec<u8> = (0..width * height).map(|_| rng.bits() as u8 & 1).collect();
    let around = |at: usize, count: usize| {
        let before = if at == 0 { count - 1 } else { at - 1 };
        [before, at, if at + 1 == count { 0 } else { at + 1 }]
    };
    for _ in 0..30 * width * height {
        let (x, y) = (rng.below(width), rng.below(height));
        let mut count = 0;
        for row in around(y, height) {
            for column in around(x, width) {
                count += walls[row * width + column];
            }
        }
        walls[y * width + x] = (24u16 >> count) as u8 & 1;
    }
    walls
}
