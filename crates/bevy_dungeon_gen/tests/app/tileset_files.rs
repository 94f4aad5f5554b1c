//! Tilesets from RON and from Tiled.

use std::{fs, path::Path};

use bevy::{
    asset::RenderAssetUsages,
    prelude::*,
    render::render_resource::{Extent3d, TextureDimension, TextureFormat},
};
use bevy_dungeon_gen::prelude::*;

use crate::game::Game;

/// Saves a sheet of 4x5 cells of 4x4 pixels, whose red is their number.
fn sheet(path: &Path) {
    let data = (0..16 * 20)
        .flat_map(|n: u32| [(n / 64 * 4 + n % 16 / 4) as u8, 0, 0, 255])
        .collect();
    let size = Extent3d {
        width: 16,
        height: 20,
        depth_or_array_layers: 1,
    };
    let image = Image::new(
        size,
        TextureDimension::D2,
        data,
        TextureFormat::Rgba8UnormSrgb,
        RenderAssetUsages::all(),
    );
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    image.try_into_dynamic().unwrap().save(path).unwrap();
}

fn game(folder: &Path, name: &str, text: &str) -> Game {
    sheet(&folder.join("art/images/sheet.png"));
    fs::write(folder.join("art").join(name), text).unwrap();
    let mut game = Game::with_files(folder, true);
    let file = game.world().load_asset(format!("art/{name}"));
    game.set((
        DungeonTilesetFile(file),
        DungeonMap::new("S....\n.#.+.\n....G".parse().unwrap()),
    ));
    game
}

/// The cells that a tile's first pixel shows in turn.
fn shown(game: &mut Game, x: i32, y: i32) -> Vec<u8> {
    let layers = game.layers().remove(&IVec2::new(x, y)).unwrap_or_default();
    let firsts = layers
        .iter()
        .map(|layer| Vec::from_iter(game.frames(layer).iter().map(|frame| frame[0])));
    firsts
        .rev()
        .find(|frames| frames[0][3] > 0)
        .iter()
        .flatten()
        .map(|pixel| pixel[0])
        .collect()
}

#[track_caller]
fn wait_for(game: &mut Game, x: i32, y: i32, cells: &[u8]) {
    let is_shown = (0..500).any(|_| {
        game.idle();
        shown(game, x, y) == cells
    });
    assert!(is_shown, "{:?} {:?}", shown(game, x, y), game.log().failed);
}

const RON: &str = r#"(
    sheet: "images/sheet.png",
    tile_size: (4, 4),
    art: [
        (shows: floor, cells: weighted([((1, 4), 1)])),
        (shows: wall, cells: godot_16(0, 0)),
        (shows: door, passage: north_south, cells: cell(2, 4), frames: (count: 2, step: (1, 0), millis: 90)),
        (shows: figure(key(0)), cells: cell(0, 0), sheet: "images/sheet.png", cell_size: (8, 10)),
    ],
)"#;

#[test]
fn a_level_waits_for_its_file_which_reloads_and_outlasts_a_mistake() {
    let folder = tempfile::tempdir().unwrap();
    let mut game = game(
        folder.path(),
        "a.tileset.ron",
        &format!("\u{feff}{}", RON.replace('\n', "\r\n")),
    );
    assert_eq!(game.next_level().start, Vec2::new(-8.0, 4.0));
    wait_for(&mut game, 1, 1, &[12]);
    assert_eq!(
        [shown(&mut game, 0, 0), shown(&mut game, 3, 1)],
        [vec![17], vec![18, 19]]
    );

    let path = folder.path().join("art/a.tileset.ron");
    fs::write(&path, RON.replace("(1, 4)", "(0, 4)")).unwrap();
    wait_for(&mut game, 0, 0, &[16]);
    fs::write(&path, RON.replace("godot_16", "godot_17")).unwrap();
    let message = game.next_failure().to_string();
    assert!(
        message.contains("6:") && message.contains("godot_47"),
        "{message}"
    );
    assert_eq!(shown(&mut game, 0, 0), [16]);
}

#[test]
fn a_broken_file_says_why_and_the_theme_stands_in() {
    for (old, new, cause) in [
        ("art:", "version: 2, art:", "version 2"),
        ("images/", "lost/", "lost/sheet.png"),
        (
            "door, passage: north_south",
            "door, width: 2",
            "needs a passage",
        ),
    ] {
        let folder = tempfile::tempdir().unwrap();
        let mut game = game(folder.path(), "a.tileset.ron", &RON.replace(old, new));
        game.run_until(|game| !game.log().failed.is_empty() && !game.log().ready.is_empty());
        assert!(
            game.log().failed[0].to_string().contains(cause),
            "{:?}",
            game.log().failed
        );
        game.idle();
        game.assert_map_drawn();
    }
}

#[cfg(feature = "tiled-tilesets")]
#[test]
fn tileds_wang_sets_load_as_they_are() {
    // Cell n has the second colour at the places of n's bits, clockwise from the top.
    for (kind, first, cells) in [
        ("corner", 1, [((1, 1), 2), ((2, 1), 6), ((3, 0), 8)]),
        ("edge", 0, [((1, 1), 2), ((2, 1), 10), ((0, 0), 0)]),
    ] {
        let tile = |n: usize| {
            let color = |place: usize| {
                if place % 2 == first {
                    1 + (n >> (place / 2) & 1)
                } else {
                    0
                }
                .to_string()
            };
            format!(
                r#"<wangtile tileid="{n}" wangid="{}"/>"#,
                (0..8).map(color).collect::<Vec<_>>().join(",")
            )
        };
        let text = format!(
            r##"<tileset name="a" tilewidth="4" tileheight="4" tilecount="20" columns="4">
            <image source="images/sheet.png" width="16" height="20"/>
            <tile id="18" type="Door"><animation><frame tileid="18" duration="200"/><frame tileid="19" duration="100"/></animation></tile>
            <tile id="17" probability="0.001"/>
            <wangsets><wangset name="Set" type="{kind}" tile="-1">
            <wangcolor name="Sand" color="#ff0000" tile="-1" probability="1"/>
            <wangcolor name="Brick" color="#00ff00" tile="-1" probability="1"/>
            {}<wangtile tileid="17" wangid="{}"/></wangset></wangsets></tileset>"##,
            (0..16).map(tile).collect::<String>(),
            ["1,0,1,0,1,0,1,0", "0,1,0,1,0,1,0,1"][first]
        );
        let folder = tempfile::tempdir().unwrap();
        let mut game = game(folder.path(), "plain.tsx", &text);
        wait_for(&mut game, 3, 1, &[18, 18, 19]);
        let all = game
            .layers()
            .into_values()
            .flatten()
            .flat_map(|layer| game.frames(&layer))
            .flatten();
        assert_eq!(
            all.filter(|pixel| pixel[0] == 17).count(),
            0,
            "the rare floor is common"
        );
        game.edit(2, 1, Tile::Wall);
        game.idle();
        cells.into_iter().for_each(|((x, y), cell)| {
            assert_eq!(shown(&mut game, x, y), [cell], "{kind} at {x} {y}")
        });
    }
}
