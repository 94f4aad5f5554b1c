//! The roguelite, in a real window with real input.

use std::path::Path;

use bevy::prelude::*;
use bevy_dungeon_gen::prelude::*;
use serde_json::Value;

use crate::harness::{Example, keep};

/// The saved map, and the hero's tile and coins.
fn saved(file: &Path) -> Option<(Map, IVec2, u64)> {
    let [run, stats]: [Value; 2] = serde_json::from_slice(&std::fs::read(file).ok()?).unwrap();
    let map = serde_json::from_value(run["floors"][0]["map"].clone()).unwrap();
    Some((
        map,
        serde_json::from_value(run["arrival"].clone()).unwrap(),
        stats["coins"].as_u64()?,
    ))
}

fn save_until(
    game: &mut Example,
    file: &Path,
    what: &str,
    wanted: impl Fn(&Map, IVec2, u64) -> bool,
) {
    game.wait(what, |game| {
        game.press("F5");
        saved(file).filter(|(map, tile, coins)| wanted(map, *tile, *coins))
    });
}

#[test]
#[ignore = "needs a display"]
fn a_fight_bars_the_doors_until_it_is_won_and_the_save_goes_on_from_there() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("run.json");
    let launch = || {
        let game = Example::launch("roguelite", &[file.to_str().unwrap()]);
        game.on_window("windowsize", &["720", "480"]);
        game
    };
    // A run whose first fight lies straight ahead.
    let ways = [
        (IVec2::X, "d"),
        (IVec2::NEG_X, "a"),
        (IVec2::Y, "w"),
        (IVec2::NEG_Y, "s"),
    ];
    let (seed, key) = (0..)
        .find_map(|seed| {
            let map = Recipe::arena().generate(seed).unwrap();
            let way = ways.iter().find(|way| {
                let line = (0..)
                    .map(|n| map.start() + way.0 * n)
                    .take_while(|&pos| map.is_walkable(pos));
                line.filter(|&pos| {
                    map.room_at(pos)
                        .is_some_and(|room| map.rooms()[room].matches("combat"))
                })
                .count()
                    > 2
            });
            Some((seed, way?.1))
        })
        .unwrap();
    let is_barred = |map: &Map| map.tiles().any(|(_, tile)| tile == Tile::Barred);

    let mut game = launch();
    for next in 0..=seed {
        save_until(&mut game, &file, "the next run", |map, tile, _| {
            map.seed() == next && tile == map.start()
        });
        if next < seed {
            game.press("r");
        }
    }
    game.xdotool(&["keydown", key]);
    save_until(&mut game, &file, "bars", |map, _, _| is_barred(map));
    game.xdotool(&["keyup", key, "keydown", "space"]);
    keep("roguelite", &game.screenshot());
    save_until(&mut game, &file, "a cleared room", |map, _, coins| {
        !is_barred(map) && coins >= 2
    });
    game.xdotool(&["keyup", "space"]);
    drop(game);

    let (left, place, _) = saved(&file).unwrap();
    let (mut game, kept) = (launch(), std::fs::read(&file).unwrap());
    game.wait("the saved run", |game| {
        std::fs::write(&file, &kept).unwrap();
        game.press("F9");
        game.screenshot();
        std::fs::remove_file(&file).unwrap();
        game.press("F5");
        game.screenshot();
        saved(&file).filter(|(map, tile, coins)| *map == left && *tile == place && *coins >= 2)
    });
}
