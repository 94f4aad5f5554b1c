//! Start, goal and the stairs between floors.

use std::collections::HashSet;

use dungeon_gen::{
    Error, IVec2, Map, Recipe, Rng,
    steps::{Amount, End, Ends, Locks, Vaults, Widen},
};

use crate::checker::{assert_valid, distance, open_tiles, reach, scattered_presets, valid, walk};

/// Searches from every tile, except those that the triangle inequality has settled.
fn has_farthest_pair(map: &Map) -> bool {
    let route = distance(map, map.start(), map.goal());
    let mut settled = HashSet::new();
    open_tiles(map).all(|pos| {
        settled.contains(&pos) || {
            let near = walk(map, pos, |_| true);
            let longest = near[near.len() - 1].1;
            let near = near.into_iter();
            settled.extend(
                near.take_while(|(_, steps)| steps + longest <= route)
                    .map(|(pos, _)| pos),
            );
            longest <= route
        }
    })
}

#[test]
fn ends_are_a_farthest_pair_by_brute_force() {
    for (name, preset) in scattered_presets() {
        let recipe = preset.with_size(30, 22).with_ends(Ends::FARTHEST);
        for seed in 0..25 {
            let map = valid(&recipe, seed);
            let longest = open_tiles(&map).map(|pos| reach(&map, pos)).max();
            assert_eq!(
                Some(distance(&map, map.start(), map.goal())),
                longest,
                "{name} {seed}"
            );
        }
    }
}

#[test]
fn ends_are_a_farthest_pair_on_99_in_100_maps_up_to_128x128() {
    for (name, preset) in scattered_presets() {
        let exact = (0..100).filter(|seed| {
            let (width, height) = if seed % 10 == 0 { (128, 128) } else { (64, 40) };
            let recipe = preset
                .clone()
                .with_size(width, height)
                .with_ends(Ends::FARTHEST);
            has_farthest_pair(&recipe.generate(*seed).unwrap())
        });
        assert!(exact.count() >= 99, "{name}");
    }
}

#[test]
fn a_pinned_end_stays_put_and_the_other_is_farthest_from_it() {
    let mut rng = Rng::new(2);
    for (name, preset) in scattered_presets() {
        let preset = preset.with_size(31, 24);
        let corners = [(0, 0), (30, 23), (0, 23), (30, 0)].map(IVec2::from);
        let anywhere = [(); 30].map(|()| IVec2::new(rng.between(0, 30), rng.between(0, 23)));
        for (pos, seed) in corners.into_iter().chain(anywhere).zip(0..) {
            let (pinned, free) = (End::At(pos), End::Farthest);
            let map = valid(
                &preset.clone().with_ends(Ends {
                    start: pinned.clone(),
                    goal: free.clone(),
                }),
                seed,
            );
            assert_eq!(map.start(), pos);
            assert_eq!(
                distance(&map, pos, map.goal()),
                reach(&map, pos),
                "{name} {seed}"
            );
            let map = valid(
                &preset.clone().with_ends(Ends {
                    start: free.clone(),
                    goal: pinned.clone(),
                }),
                seed,
            );
            assert_eq!(map.goal(), pos);
        }
    }
}

#[test]
fn a_pin_off_the_map_or_on_the_other_is_refused() {
    for (start, goal) in [((1, 1), (80, 3)), ((1, 1), (i32::MIN, 3)), ((5, 5), (5, 5))] {
        let (start, goal) = (End::At(start.into()), End::At(goal.into()));
        let result = Recipe::cave().with_ends(Ends { start, goal }).generate(0);
        assert!(matches!(result, Err(Error::Step { cause, .. }) if cause.parameter == "goal"));
    }
}

#[test]
fn each_floor_starts_at_the_goal_above() {
    for (name, preset) in scattered_presets() {
        let preset = preset.with_ends(Ends::FARTHEST);
        let vaults = Vaults {
            amount: Amount::Count(12),
            ..Vaults::default()
        };
        let locked = preset
            .clone()
            .with_step(vaults)
            .with_step(Locks { count: 2 });
        let widened = preset.clone().with_step(Widen::default());
        for recipe in [
            preset.clone().with_size(16, 16),
            preset.with_size(19, 70),
            locked,
            widened,
        ] {
            for seed in 0..4 {
                assert_eq!(recipe.generate_floor(seed, 0), recipe.generate(seed));
                for floor in [1, 2, 3, u32::MAX] {
                    let [above, below] =
                        [floor - 1, floor].map(|k| recipe.generate_floor(seed, k).unwrap());
                    assert_valid(&below, &recipe);
                    assert_eq!(below.start(), above.goal(), "{name} {seed} {floor}");
                    assert!(above.tiles().ne(below.tiles()));
                }
            }
        }
    }
}

#[test]
fn a_pinned_end_stays_on_every_floor() {
    let pin = IVec2::new(40, 25);
    for floor in [1, 2, u32::MAX] {
        let maze = Recipe::maze().generate_floor(5, floor).unwrap();
        assert_eq!(
            (maze.start().x, maze.goal().x, crate::checker::cycles(&maze)),
            (0, 79, 0)
        );
        for (start, goal) in [(End::At(pin), End::Farthest), (End::Farthest, End::At(pin))] {
            let map = Recipe::cave()
                .with_ends(Ends {
                    start: start.clone(),
                    goal: goal.clone(),
                })
                .generate_floor(5, floor)
                .unwrap();
            assert_eq!(
                [map.start(), map.goal()].map(|end| end == pin),
                [start, goal].map(|end| end != End::Farthest)
            );
            assert_eq!(distance(&map, map.start(), map.goal()), reach(&map, pin));
        }
    }
}
