//! Themes and users' sheets.

use std::collections::{HashMap, HashSet};

use bevy::{prelude::*, render::render_resource::TextureFormat};
use bevy_dungeon_gen::{dungeon_gen::art::Sheet, prelude::*};
use bevy_ecs_tilemap::prelude::*;

use crate::game::{Game, maze};

fn game(dungeon: impl Bundle) -> Game {
    let folder = tempfile::tempdir().unwrap();
    let mut game = Game::with_assets(folder.path());
    game.set(dungeon);
    game.next_level();
    game
}

/// Cells of 6x4 pixels whose red is their column and whose green is their row; gaps are white.
fn sheet(game: &mut Game, columns: u32, rows: u32, margin: u32, spacing: u32) -> DungeonTileset {
    let (tile, pitch) = (UVec2::new(6, 4), UVec2::new(6, 4) + spacing);
    let size = UVec2::new(columns, rows) * pitch - spacing + 2 * margin;
    let mut image = Image::new_target_texture(size.x, size.y, TextureFormat::Rgba8UnormSrgb, None);
    image.clear(&[255; 4]);
    for at in TileRect::new(IVec2::ZERO, (size - 2 * margin).as_ivec2()).positions() {
        let (at, cell) = (at.as_uvec2(), at.as_uvec2() / pitch);
        if (at % pitch).cmplt(tile).all() {
            let color = Color::srgb_u8(cell.x as u8, cell.y as u8, 0);
            image
                .set_color_at(at.x + margin, at.y + margin, color)
                .unwrap();
        }
    }
    DungeonTileset::new(game.world().add_asset(image), tile.into()).with_gaps(margin, spacing)
}

fn texture(game: &mut Game) -> Image {
    let handle = game.all::<TilemapTexture>()[0].0.image_handles()[0].clone();
    game.world()
        .resource::<Assets<Image>>()
        .get(&handle)
        .unwrap()
        .clone()
}

/// The sheet's cell that each tile shows, read back from the texture; `None` for other pixels.
fn cells(game: &mut Game, tileset: DungeonTileset) -> HashMap<IVec2, Option<[u8; 2]>> {
    game.set(tileset);
    game.idle();
    assert!(game.log().failed.is_empty(), "{:?}", game.log().failed);
    let data = texture(game).data.unwrap();
    let layers = data.as_chunks::<4>().0.as_chunks::<24>().0;
    let cell = |index: u32| match layers[index as usize] {
        all @ [[column, row, 0, 255], ..] if all == [all[0]; 24] => Some([column, row]),
        _ => None,
    };
    game.drawn()
        .into_iter()
        .map(|(pos, (index, _))| (pos, cell(index)))
        .collect()
}

#[test]
fn a_plain_pair_needs_no_settings_and_borrows_the_rest() {
    let mut game = game(DungeonMap::new("S#~\n.+G".parse().unwrap()));
    let tileset = sheet(&mut game, 2, 1, 3, 2);
    let cells = cells(&mut game, tileset);
    let row = |y| [0, 1, 2].map(|x| cells[&IVec2::new(x, y)]);
    assert_eq!(row(1), [Some([1, 0]), Some([0, 0]), None]);
    assert_eq!(row(0), [Some([1, 0]), None, Some([1, 0])]);
    // The world follows the size of the tiles.
    assert_eq!(game.all::<DungeonStart>()[0].1, Vec2::new(-6.0, 2.0));
    assert_eq!(game.on_tile(2, 0).translation.xy(), Vec2::new(6.0, -2.0));
}

#[test]
fn a_secret_door_joins_its_wall_in_any_tileset() {
    let secret: Map = "S.#..\n..?.#\n.G###".parse().unwrap();
    let mut walled = secret.clone();
    walled.set_tile(IVec2::new(2, 1), Tile::Wall).unwrap();
    let [secret, walled] = [secret, walled].map(|map| {
        let mut game = game(DungeonMap::new(map));
        let tileset = sheet(&mut game, 12, 4, 0, 0).with(Tile::Wall, TileArt::godot_47([0, 0]));
        cells(&mut game, tileset)
    });
    assert_eq!(secret, walled);
}

#[test]
fn each_order_puts_known_shapes_in_their_cells() {
    let map = "\
        S.........\n\
        .#.##.###.\n\
        ......###.\n\
        ......###.\n\
        .........G";
    let mut game = game(DungeonMap::new(map.parse().unwrap()));
    let tileset = sheet(&mut game, 17, 6, 0, 0);
    // A pillar, the west end of a bar, and the top-left corner and the middle of a block.
    let places = [(1, 3), (3, 3), (6, 3), (7, 2)];
    for (art, wanted) in [
        (
            TileArt::godot_47([2, 1]),
            [[2, 4], [3, 4], [10, 1], [11, 3]],
        ),
        (
            TileArt::game_maker_47([0, 0], 8),
            [[7, 5], [4, 5], [3, 4], [1, 0]],
        ),
        (TileArt::godot_16([0, 0]), [[0, 3], [1, 3], [1, 0], [2, 1]]),
        (
            TileArt::binary_16([1, 0], 16),
            [[1, 0], [3, 0], [7, 0], [16, 0]],
        ),
    ] {
        let cells = cells(&mut game, tileset.clone().with(Tile::Wall, art));
        assert_eq!(places.map(|pos| cells[&pos.into()].unwrap()), wanted);
    }
}

#[test]
fn variants_come_in_proportion_and_stay_put() {
    let mut game = game(maze(101, 101));
    let floors = TileArt::weighted([([1, 0], 3), ([2, 0], 1), ([3, 0], 0)]);
    let tileset = sheet(&mut game, 4, 1, 0, 0).with(Tile::Floor, floors);
    let first = cells(&mut game, tileset.clone());
    let [common, rare, never] = [1, 2, 3].map(|column| {
        first
            .values()
            .filter(|it| **it == Some([column, 0]))
            .count()
    });
    assert!(
        (2.7..3.3).contains(&(common as f32 / rare as f32)),
        "{common} to {rare}"
    );
    assert_eq!(never, 0);

    game.set(maze(101, 101));
    game.next_level();
    assert_eq!(cells(&mut game, tileset), first);
}

#[test]
fn a_sheet_that_does_not_fit_names_the_cause_and_the_theme_stands_in() {
    let mut game = game(maze(21, 11));
    let good = sheet(&mut game, 20, 20, 0, 0);
    let image = game.world().add_asset(Image::new_target_texture(
        100,
        48,
        TextureFormat::Rgba8UnormSrgb,
        None,
    ));
    let hollow = game.world().add_asset(Image::default_uninit());
    let missing = game.world().load_asset("nowhere.png");
    let walls = |art| good.clone().with(Tile::Wall, art);
    let all_cells = (0..400).map(|n| ([n % 20, n / 20], 1));
    for (tileset, cause) in [
        (DungeonTileset::new(missing, [16, 16]), "nowhere.png"),
        (
            DungeonTileset::new(image.clone(), [24, 24]),
            "100x48 pixels is not a whole number of 24x24",
        ),
        (DungeonTileset::new(image, [0, 24]), "cannot be 0x24"),
        (DungeonTileset::new(hollow, [1, 1]), "cannot be read"),
        (
            good.clone().with_gaps(u32::MAX, u32::MAX),
            "not a whole number",
        ),
        (
            good.clone().with_figure(Figure::Goal, [0, u32::MAX]),
            "no cell",
        ),
        (
            walls(TileArt::godot_47([9, 0])),
            "no cell [20, 0]: it has 20 columns",
        ),
        (
            walls(TileArt::edge_table([0, 0], 4, (0..15).map(Some))),
            "for mask 15",
        ),
        (
            walls(TileArt::blob_table([0, 0], 0, [Some(2)])),
            "mask 2, which no tile can have",
        ),
        (walls(TileArt::weighted([])), "for mask 0"),
        (walls(TileArt::weighted(all_cells)), "more than"),
    ] {
        game.set(tileset);
        let message = game.next_failure().to_string();
        assert!(message.contains(cause), "{message}");
        game.app.update();
        game.assert_map_drawn();
    }
    game.idle();
    assert_eq!(game.log().failed.len(), 11);
}

#[test]
fn a_changed_sheet_is_taken_up() {
    let mut game = game(maze(21, 11));
    let image = game.world().add_asset(Image::new_target_texture(
        12,
        4,
        TextureFormat::Rgba8UnormSrgb,
        None,
    ));
    let tileset = DungeonTileset::new(image.clone(), [6, 4]);
    assert!(
        cells(&mut game, tileset.clone())
            .values()
            .all(Option::is_none)
    );
    game.world()
        .resource_mut::<Assets<Image>>()
        .get_mut(&image)
        .unwrap()
        .clear(&[7, 7, 0, 255]);
    assert!(
        cells(&mut game, tileset)
            .values()
            .all(|cell| *cell == Some([7, 7]))
    );
}

#[test]
fn switching_theme_swaps_the_texture_and_keeps_the_level() {
    let mut game = game(maze(21, 11));
    let mut textures = HashSet::new();
    for theme in Theme::ALL {
        game.set(DungeonTheme(theme));
        game.app.update();
        let texture = texture(&mut game);
        assert_eq!(texture.texture_descriptor.array_layer_count(), Sheet::TILES);
        assert!(textures.insert(texture.data));
    }
    game.assert_map_drawn();
    assert_eq!(game.log().ready.len(), 1);
}
