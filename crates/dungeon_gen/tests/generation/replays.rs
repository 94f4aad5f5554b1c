//! Recording and playing back.

use dungeon_gen::{
    Highlight, IVec2, Layout, Playback, Recipe, Tile,
    steps::{Lakes, Locks, Spawns, Vaults, Widen},
};

use crate::{
    checker::{distance, open_tiles, presets, walk},
    presets::{METHODS, maze},
};

fn lit(playback: &Playback, kind: Highlight) -> Vec<IVec2> {
    let all = playback.highlights().into_iter();
    all.filter(|&(_, found)| found == kind)
        .map(|(pos, _)| pos)
        .collect()
}

#[test]
fn a_frame_can_be_approached_a_little_at_a_time_and_from_anywhere() {
    let (_, replay) = Recipe::keep().record(1, 0).unwrap();
    let (mut slow, mut rng) = (replay.play(), dungeon_gen::Rng::new(1));
    for _ in 0..40 {
        // Setting off for one frame must not spoil the way to another.
        slow.approach(rng.below(replay.frame_count()), 50, |_| {});
        let frame = rng.below(replay.frame_count() + 5);
        let mut copy: Vec<_> = slow.tiles().collect();
        let mut told = std::collections::HashSet::new();
        loop {
            let (before, mut count) = (slow.frame(), 0);
            if slow.approach(frame, 50, |pos| count += usize::from(told.insert(pos))) {
                break;
            }
            assert!(count <= 50 && slow.frame() == before);
        }
        let mut quick = replay.play();
        quick.seek(frame, |_| {});
        assert_eq!((slow.frame(), &*slow), (quick.frame(), &*quick));
        copy.retain(|&(pos, tile)| slow.get(pos) != Some(tile) && !told.contains(&pos));
        assert_eq!(copy, []);
    }
}

#[test]
fn a_replay_runs_from_rock_to_the_same_map_and_back() {
    for (name, preset) in presets() {
        let furnished = preset
            .clone()
            .with_step(Widen::default())
            .with_step(Vaults::default());
        let furnished = furnished
            .with_step(Locks::default())
            .with_step(Spawns::default());
        for (recipe, floor) in [(preset, 0), (furnished, 1)] {
            let (map, replay) = recipe.record(3, floor).unwrap();
            assert_eq!(Ok(&map), recipe.generate_floor(3, floor).as_ref(), "{name}");
            let frames = replay
                .stages()
                .iter()
                .flat_map(|stage| stage.frames.clone());
            assert!(frames.eq(0..replay.frame_count()));

            let mut playback = replay.play();
            let rock = Layout::clone(&playback);
            assert_eq!(open_tiles(&rock).count(), 0);
            for frame in (0..replay.frame_count()).step_by(7).chain([usize::MAX]) {
                let (before, mut changed) = (Layout::clone(&playback), Vec::new());
                playback.seek(frame, |pos| changed.push(pos));
                changed.sort_by_key(|pos| (pos.y, pos.x));
                for (pos, _) in before
                    .tiles()
                    .filter(|&(pos, tile)| playback.get(pos) != Some(tile))
                {
                    assert!(
                        changed
                            .binary_search_by_key(&(pos.y, pos.x), |p| (p.y, p.x))
                            .is_ok()
                    );
                }
                assert!(
                    playback
                        .highlights()
                        .iter()
                        .all(|&(pos, _)| map.get(pos).is_some())
                );
            }
            assert!(*playback == *map, "{name}");
            playback.seek(0, |_| {});
            assert!(*playback == rock, "{name}");
        }
    }
}

#[test]
fn lava_is_never_shown_as_water() {
    let lakes = Lakes {
        kind: Some("lava".into()),
        ..Lakes::default()
    };
    for recipe in [Recipe::arena(), Recipe::cave().with_step(lakes)] {
        let mut flooded = 0;
        for (map, replay) in (0..6).map(|seed| recipe.record(seed, 0).unwrap()) {
            let mut playback = replay.play();
            for frame in 0..replay.frame_count() {
                playback.seek(frame, |_| {});
                for (pos, _) in playback.tiles().filter(|it| it.1 == Tile::Water) {
                    assert_eq!(playback.terrain_at(pos), map.terrain_at(pos), "{frame}");
                    flooded += usize::from(map.terrain_at(pos).is_some());
                }
            }
        }
        assert!(flooded > 0);
    }
}

#[test]
fn each_stage_ends_on_the_draft_that_stopping_there_gives() {
    let recipe = Recipe::catacombs();
    let replay = recipe.record(1, 0).unwrap().1;
    let mut playback = replay.play();
    for stage in replay.stages() {
        playback.seek(stage.frames.end - 1, |_| {});
        assert_eq!(playback.stage().name, stage.name);
        assert!(*playback == recipe.generate_until(1, &stage.name).unwrap());
    }
    let error = recipe
        .generate_until(1, "automaton")
        .unwrap_err()
        .to_string();
    assert!(
        error.contains("rooms, maze, connect, loops, prune, doors, ends"),
        "{error}"
    );
}

#[test]
fn a_maze_is_dug_tile_by_tile() {
    for method in METHODS {
        let replay = maze(method, 21, 15).record(0, 0).unwrap().1;
        let mut playback = replay.play();
        for frame in replay.stages()[0].frames.clone() {
            playback.seek(frame, |_| {});
            assert_eq!(open_tiles(&playback).count(), frame);
        }
        assert_eq!(playback.frame(), 2 * 10 * 7 - 1);
    }
}

/// Follows the replay with the definition of the labyrinth in hand.
#[test]
fn the_labyrinth_joins_or_fills_the_smallest_region_and_shows_each_search() {
    let (mut opened, mut filled) = (0, 0);
    for (rule, seed) in [(24, 0), (24, 1), (976, 2), (248, 3), (480, 4)] {
        let mut recipe = Recipe::labyrinth().with_size(40, 30);
        recipe.steps[0] = dungeon_gen::steps::Automaton { rule, sweeps: 30 }.into();
        let replay = recipe.record(seed, 0).unwrap().1;
        let (mut playback, mut searches) = (replay.play(), 0);
        for frame in 0..replay.frame_count() {
            playback.seek(frame, |_| {});
            if let [from] = lit(&playback, Highlight::SearchFrom)[..] {
                let steps = distance(&playback, from, lit(&playback, Highlight::SearchTo)[0]);
                assert_eq!(steps, walk(&playback, from, |_| true).last().unwrap().1);
                assert_eq!(lit(&playback, Highlight::Route).len() as u32, steps + 1);
                searches += 1;
            }
            let chosen = lit(&playback, Highlight::Chosen);
            if chosen.is_empty() {
                continue;
            }
            let size_at = |pos| walk(&playback, pos, |_| true).len();
            assert_eq!(
                open_tiles(&playback)
                    .step_by(5)
                    .map(size_at)
                    .min()
                    .min(Some(chosen.len())),
                Some(chosen.len())
            );
            assert_eq!(size_at(chosen[0]), chosen.len());
            let parts = |wall: &IVec2| {
                let sides = crate::checker::SIDES.map(|side| wall + side);
                let other = |side: &IVec2| playback.is_walkable(*side) && !chosen.contains(side);
                !playback.is_walkable(*wall)
                    && sides.iter().any(other)
                    && sides.iter().any(|s| chosen.contains(s))
            };
            let thin: Vec<_> = playback
                .bounds()
                .grow(-1)
                .positions()
                .filter(parts)
                .collect();
            playback.seek(frame + 1, |_| {});
            if thin.is_empty() {
                assert_eq!(lit(&playback, Highlight::Filled).len(), chosen.len());
                assert!(
                    chosen
                        .iter()
                        .all(|&pos| playback.get(pos) == Some(Tile::Wall))
                );
                filled += 1;
            } else {
                assert!(thin.contains(&lit(&playback, Highlight::Opened)[0]));
                playback.seek(frame + 2, |_| {});
                assert!(lit(&playback, Highlight::Merged).len() > 2 * chosen.len());
                opened += 1;
            }
        }
        assert!(searches >= 2);
    }
    assert!(opened > 50 && filled > 3, "{opened} {filled}");
}
