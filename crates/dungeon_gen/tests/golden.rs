//! Stored seeds are user data: each recipe here must give the same maps for ever, everywhere.
//!
//! A line of `golden.txt` changes only if its map broke a promise, and CHANGELOG.md names the kind.
//! `scripts/check-seeds` also runs this without vector instructions, with rand's `unbiased` feature and on wasm32.

use dungeon_gen::{
    IVec2, Map, Recipe, Tile, TileRect, seed_from_text,
    steps::{Amount, Ends, Locks, Maze, MazeMethod, Spawns, Step, Vaults},
};

/// Lines of: preset and further steps joined by `+`, width, height, seed, floor, hash. `@X` after
/// the steps means the window of the endless world at (X, -X).
const CATALOGUE: &str = include_str!("golden.txt");

fn recipe(names: &str) -> Recipe {
    let mut names = names.split('+');
    let preset = Recipe::preset(names.next().unwrap()).unwrap();
    names.fold(preset, |mut recipe, name| {
        let mut dug_by = |method| recipe.steps[0] = Maze { method }.into();
        match name {
            "uniform" => dug_by(MazeMethod::Uniform),
            "backtrack" => dug_by(MazeMethod::Backtrack),
            "no_rim" => recipe.steps.retain(|step| *step != Step::Rim),
            "farthest" => return recipe.with_ends(Ends::FARTHEST),
            "edges" => return recipe.with_ends(Ends::EDGES),
            "locks" => return recipe.with_step(Locks { count: 4 }),
            "vaults" => {
                return recipe.with_step(Vaults {
                    amount: Amount::Count(3),
                    ..Vaults::default()
                });
            }
            "many_vaults" => {
                return recipe.with_step(Vaults {
                    amount: Amount::Density(0.001),
                    ..Vaults::default()
                });
            }
            "spaced" => {
                return recipe.with_step(Spawns {
                    spacing: 4,
                    min_distance: 9,
                    ..Spawns::default()
                });
            }
            _ => {
                let mut steps = Step::built_in().into_iter();
                recipe
                    .steps
                    .push(steps.find(|step| step.name() == name).unwrap());
            }
        }
        recipe
    })
}

/// FNV-1a over everything in the map, in a form that no Rust release or platform changes.
fn hash(map: &Map) -> u64 {
    let mut hash = 0xcbf2_9ce4_8422_2325_u64;
    let mut eat =
        |number: i32| hash = (hash ^ u64::from(number as u32)).wrapping_mul(0x0100_0000_01b3);
    let kinds = [
        Tile::Wall,
        Tile::Floor,
        Tile::Water,
        Tile::Door,
        Tile::Locked,
        Tile::Secret,
        Tile::Solid,
    ];
    for (_, tile) in map.tiles() {
        eat(kinds.iter().position(|&kind| kind == tile).unwrap() as i32);
    }
    for pos in map.bounds().positions() {
        map.terrain_at(pos)
            .iter()
            .flat_map(|kind| kind.name.bytes())
            .for_each(|byte| eat(pos.element_sum() ^ i32::from(byte)));
    }
    let rooms = map.rooms().iter().flat_map(|room| room.positions());
    let locks = map
        .locks()
        .iter()
        .flat_map(|lock| lock.gate.iter().chain([&lock.key]).copied());
    let spawns = map.spawns().iter().map(|spawn| spawn.pos);
    for IVec2 { x, y } in [map.start(), map.goal()]
        .into_iter()
        .chain(rooms)
        .chain(locks)
        .chain(spawns)
    {
        eat(x);
        eat(y);
    }
    hash
}

/// The line as it comes out today.
fn regenerate(line: &str) -> String {
    let fields: Vec<&str> = line.split(' ').collect();
    let [width, height, floor] = [1, 2, 4].map(|field| fields[field].parse().unwrap());
    let (seed, (names, corner)) = (seed_from_text(fields[3]), fields[0].split_once('@').unzip());
    let recipe = recipe(names.unwrap_or(fields[0])).with_size(width, height);
    let map = match corner.map(|it| it.parse::<i32>().unwrap()) {
        Some(x) => recipe
            .endless_floor(seed, floor)
            .unwrap()
            .window(TileRect::new(IVec2::new(x, -x), recipe.size.as_ivec2())),
        None => recipe.generate_floor(seed, floor),
    };
    let map = map.unwrap();
    format!("{} {:016x}", fields[..5].join(" "), hash(&map))
}

#[test]
fn every_catalogued_map_is_unchanged() {
    for preset in Recipe::PRESETS {
        assert!(
            CATALOGUE.contains(&format!("{preset} 80 50 ")),
            "add {preset}"
        );
    }
    let changed = CATALOGUE
        .lines()
        .map(|line| (line, regenerate(line)))
        .filter(|(old, new)| old != new);
    let changed: Vec<_> = changed.map(|(_, new)| new).collect();
    assert!(changed.is_empty(), "these differ:\n{}", changed.join("\n"));
}

#[cfg(not(target_family = "wasm"))]
#[test]
fn maps_made_at_the_same_time_are_the_same() {
    std::thread::scope(|scope| {
        for first in 0..4 {
            let lines = CATALOGUE.lines().skip(first).step_by(4);
            scope.spawn(|| lines.for_each(|line| assert_eq!(regenerate(line), line)));
        }
    });
}
