//! What each preset promises, at every kind of size.

use dungeon_gen::{
    Error, IVec2, MAX_SIDE, Recipe, Rng, Tile, TileRect,
    steps::{Automaton, Ends, Maze, MazeMethod},
};

use crate::checker::{
    assert_valid, cycles, is_open, open_tiles, presets, scattered_presets, valid,
};

pub const METHODS: [MazeMethod; 3] = [MazeMethod::Dig, MazeMethod::Uniform, MazeMethod::Backtrack];

pub fn maze(method: MazeMethod, width: u32, height: u32) -> Recipe {
    Recipe::new(width, height)
        .with_step(Maze { method })
        .with_step(Ends::EDGES)
}

#[test]
fn every_preset_is_valid_from_16x16_up_and_keeps_its_rim() {
    let mut rng = Rng::new(1);
    for (name, preset) in presets() {
        for seed in 0..400 {
            let longest = if seed % 8 == 0 { 120 } else { 20 };
            let [width, height] = [(); 2].map(|()| rng.between(16, longest) as u32);
            let map = valid(&preset.clone().with_size(width, height), seed);
            let on_rim = open_tiles(&map).filter(|&pos| !map.bounds().grow(-1).contains(pos));
            assert_eq!(
                on_rim.count(),
                if name == "maze" { 2 } else { 0 },
                "{name} {seed}"
            );
        }
    }
}

#[test]
fn every_preset_fills_its_area_at_any_aspect_ratio() {
    for (name, preset) in scattered_presets() {
        for (width, height) in [(16, 1500), (1500, 16), (17, 803), (300, 200), (40, 25)] {
            for seed in 0..3 {
                let map = valid(&preset.clone().with_size(width, height), seed);
                let share = open_tiles(&map).count() as f32 / (width * height) as f32;
                assert!(share > 0.2, "{name} {width}x{height} {seed}: {share}");
                for corner in map
                    .bounds()
                    .positions()
                    .filter(|pos| pos % 32 == IVec2::ZERO)
                {
                    let part = TileRect::new(corner - 16, IVec2::splat(48));
                    let is_used = part.positions().any(|pos| is_open(&map, pos));
                    assert!(
                        is_used,
                        "{name} {width}x{height} {seed} is solid at {corner}"
                    );
                }
            }
        }
    }
}

#[test]
fn tiny_sizes_give_a_map_or_say_what_would_work() {
    for (name, preset) in presets() {
        for size in TileRect::new(IVec2::ZERO, IVec2::splat(16)).positions() {
            let recipe = preset.clone().with_size(size.x as u32, size.y as u32);
            match recipe.generate(0) {
                Ok(map) => assert_valid(&map, &recipe),
                Err(Error::Size(_)) => assert_eq!(size.min_element(), 0),
                Err(Error::Step { cause, .. }) => assert!(cause.advice.contains("use "), "{cause}"),
                Err(error) => panic!("{name} at {size}: {error}"),
            }
        }
    }
}

#[test]
fn sizes_past_the_limit_are_refused_and_the_longest_side_works() {
    for (width, height) in [(8193, 8192), (MAX_SIDE + 1, 3), (u32::MAX, u32::MAX)] {
        let result = Recipe::cave().with_size(width, height).generate(0);
        assert_eq!(result, Err(Error::Size((width, height).into())));
    }
    for (_, preset) in presets() {
        valid(&preset.clone().with_size(MAX_SIDE, 16), 0);
        valid(&preset.with_size(16, MAX_SIDE), u64::MAX);
    }
    valid(&maze(MazeMethod::Uniform, 5, MAX_SIDE), 0);
}

#[test]
fn every_rule_gives_a_map_or_is_blamed() {
    let mut maps = 0;
    for rule in 0..1024 {
        let mut recipe = Recipe::labyrinth().with_size(33, 21);
        recipe.steps[0] = Automaton { rule, sweeps: 30 }.into();
        match recipe.generate(0) {
            Ok(map) => (assert_valid(&map, &recipe), maps += 1).1,
            Err(Error::Step { step, cause, .. }) => {
                assert_eq!((step.as_str(), cause.parameter), ("automaton", "rule"));
                assert!(cause.advice.contains("no floor"), "{cause}");
            }
            Err(error) => panic!("rule {rule}: {error}"),
        }
    }
    assert!((900..1024).contains(&maps), "{maps}");
}

#[test]
fn mazes_are_perfect_at_odd_and_even_sizes() {
    for method in METHODS {
        let sizes = TileRect::new(IVec2::splat(3), IVec2::splat(12)).positions();
        for size in sizes.chain([IVec2::new(301, 7), IVec2::new(6, 400), IVec2::new(80, 50)]) {
            let map = valid(&maze(method, size.x as u32, size.y as u32), 5);
            assert_eq!(cycles(&map), 0);
            assert_eq!(map.start(), IVec2::new(0, size.y - 2));
            assert_eq!(map.goal(), IVec2::new(size.x - 1, 2 - size.y % 2));
            for (pos, tile) in map.tiles() {
                let from_top = IVec2::new(pos.x, size.y - 1 - pos.y);
                if from_top % 2 == IVec2::ONE && from_top.cmplt(size - 1).all() {
                    assert_eq!(tile, Tile::Floor, "junction {pos} of {size}");
                } else if from_top.y >= (size.y - 1) / 2 * 2 {
                    assert_eq!(tile, Tile::Wall, "bottom {pos} of {size}");
                }
            }
        }
    }
}

#[test]
fn room_presets_have_loops_and_accretion_has_lakes_and_mixed_shapes() {
    for recipe in [
        Recipe::rooms(),
        Recipe::bsp(),
        Recipe::catacombs(),
        Recipe::accretion(),
    ] {
        for seed in 0..20 {
            let map = valid(&recipe, seed);
            let is_block = |&pos: &IVec2| {
                TileRect::new(pos, IVec2::splat(2))
                    .positions()
                    .all(|p| is_open(&map, p))
            };
            let islands = cycles(&map) - open_tiles(&map).filter(is_block).count();
            assert!(islands > 0, "seed {seed} of {recipe:?}");
        }
    }
    let map = valid(&Recipe::accretion(), 0);
    assert!(map.tiles().any(|(_, tile)| tile == Tile::Water));
    let plain = map
        .rooms()
        .iter()
        .filter(|room| room.shape.is_empty())
        .count();
    assert!(plain > 0 && plain < map.rooms().len());
}

#[test]
fn the_planned_presets_work_in_strips_and_on_large_maps() {
    for preset in [Recipe::keep(), Recipe::arena()] {
        for (seed, (width, height)) in (0..24).zip(
            [(16, 1500), (1500, 16), (17, 203), (400, 300)]
                .into_iter()
                .cycle(),
        ) {
            valid(&preset.clone().with_size(width, height), seed);
        }
        assert!((0..2000).all(|seed| preset.clone().with_size(16, 16).generate(seed).is_ok()));
    }
}

#[test]
fn a_recipe_that_digs_nothing_is_told_so_and_not_to_grow() {
    for step in dungeon_gen::Step::built_in() {
        let name = step.name().to_owned();
        if let Err(error) = Recipe::new(80, 50).with_step(step).generate(1) {
            let error = error.to_string();
            assert!(
                error.starts_with(&format!("step `{name}`")) && !error.contains("16x16"),
                "{error}"
            );
        }
    }
}
