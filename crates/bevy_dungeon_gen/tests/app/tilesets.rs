//! Themes and users' sheets.

use std::collections::{HashMap, HashSet};

use bevy::{prelude::*, render::render_resource::TextureFormat};
use bevy_dungeon_gen::{dungeon_gen::art::Sheet, prelude::*};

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

/// The sheet's cell that a picture is all of.
fn cell(pixels: &[[u8; 4]]) -> Option<[u8; 2]> {
    match *pixels {
        [first @ [column, row, 0, 255], ..] if pixels == [first; 24] => Some([column, row]),
        _ => None,
    }
}

fn wear(game: &mut Game, tileset: DungeonTileset) {
    game.set(tileset);
    game.idle();
    assert!(game.log().failed.is_empty(), "{:?}", game.log().failed);
}

/// The sheet's cell that each tile has on top, read back from the texture; `None` for other pixels.
fn cells(game: &mut Game, tileset: DungeonTileset) -> HashMap<IVec2, Option<[u8; 2]>> {
    wear(game, tileset);
    let layers = game.layers().into_iter();
    layers
        .map(|(pos, layers)| (pos, cell(&game.frames(layers.last().unwrap())[0])))
        .collect()
}

/// The cell that a pixel of the level is from, with y up, and whether it is in front of figures.
fn pixels(
    game: &mut Game,
    tileset: DungeonTileset,
) -> impl Fn(i32, i32) -> Option<([u8; 2], bool)> + use<> {
    wear(game, tileset);
    let layers = game.layers().into_iter();
    let tiles: HashMap<_, Vec<_>> = layers
        .map(|(pos, layers)| {
            (
                pos,
                layers
                    .iter()
                    .map(|it| (game.frames(it).remove(0), it.z))
                    .collect(),
            )
        })
        .collect();
    move |x, y| {
        let place = ((3 - y.rem_euclid(4)) * 6 + x.rem_euclid(6)) as usize;
        let mut layers = tiles
            .get(&IVec2::new(x.div_euclid(6), y.div_euclid(4)))?
            .iter();
        let (picture, z) = layers.rfind(|it| it.0[place][3] > 0)?;
        Some(([picture[place][0], picture[place][1]], *z > 50.0))
    }
}

fn typed(map: &str) -> Game {
    game(DungeonMap::new(map.parse().unwrap()))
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
    let all_cells = (0..300).map(|n| ([n % 20, n / 20], 1));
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
        (
            walls(TileArt::weighted(all_cells).with_frames(64, [0, 0], 9)),
            "more than",
        ),
        (
            walls(TileArt::from([0, 0]).with_frames(u32::MAX, [1, 0], 0)),
            "1 to 64 frames",
        ),
        (
            walls(TileArt::from([0, 0]).with_span([u32::MAX, 2])),
            "up to 8 tiles",
        ),
        (
            good.clone()
                .with_door(Tile::Wall, Passage::EastWest, 1, [0, 0]),
            "that of a door",
        ),
        (
            good.clone().with_terrain("mud", TileArt::weighted([])),
            "for `mud` has no cell",
        ),
        (
            good.clone().with(Tile::Door, TileArt::dual_grid([0, 0])),
            "cannot go by corners",
        ),
    ] {
        game.set(tileset);
        let message = game.next_failure().to_string();
        assert!(message.contains(cause), "{message}");
        game.app.update();
        game.assert_map_drawn();
    }
    game.idle();
    assert_eq!(game.log().failed.len(), 16);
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
        let handle = game.layers()[&IVec2::ZERO][0].texture.clone();
        let texture = game
            .world()
            .resource::<Assets<Image>>()
            .get(&handle)
            .unwrap()
            .clone();
        assert_eq!(texture.texture_descriptor.array_layer_count(), Sheet::TILES);
        assert!(textures.insert(texture.data));
    }
    game.assert_map_drawn();
    assert_eq!(game.log().ready.len(), 1);
}

#[test]
fn floor_lies_under_what_is_transparent_and_other_sheets_serve_too() {
    let mut game = typed("S#.\n.+G");
    let mut image = Image::new_target_texture(6, 4, TextureFormat::Rgba8UnormSrgb, None);
    image.set_color_at(2, 0, Color::srgb_u8(9, 9, 0)).unwrap();
    let art = TileArt::from([0, 0]).with_sheet(game.world().add_asset(image), [6, 4]);
    let tileset = sheet(&mut game, 2, 1, 0, 0)
        .with(Tile::Wall, art.clone())
        .with(Tile::Door, art);
    let at = pixels(&mut game, tileset);
    for y in [3, 7] {
        assert_eq!(
            [at(7, y), at(8, y)],
            [Some(([1, 0], false)), Some(([9, 9], false))]
        );
    }
}

#[test]
fn tall_walls_rise_in_front_of_figures_and_fall_with_an_edit() {
    let mut game = typed("S.#\n.#.\n..G");
    let tileset =
        sheet(&mut game, 12, 9, 0, 0).with(Tile::Wall, TileArt::godot_47([0, 1]).with_span([1, 2]));
    let at = pixels(&mut game, tileset.clone());
    // The pillar is in the fourth row of pictures, and the corner reaches off the map.
    assert_eq!(
        [0, 4, 8].map(|y| at(6, y).unwrap()),
        [([1, 0], false), ([0, 8], false), ([0, 7], true)]
    );
    assert!(at(12, 12).is_some_and(|it| it.1) && at(6, 12).is_none());
    game.edit(1, 1, Tile::Floor);
    assert_eq!(pixels(&mut game, tileset)(6, 8), Some(([1, 0], false)));
}

#[test]
fn doors_have_art_for_each_way_and_width() {
    let mut game = typed("S.....#.\n#++#+##.\n......+G");
    let tileset = sheet(&mut game, 6, 4, 0, 0)
        .with(Tile::Door, [5, 0])
        .with_door(
            Tile::Door,
            Passage::NorthSouth,
            2,
            TileArt::from([0, 1]).with_span([2, 1]),
        )
        .with_door(
            Tile::Door,
            Passage::NorthSouth,
            1,
            TileArt::from([2, 2]).with_span([2, 2]),
        );
    let at = pixels(&mut game, tileset.clone());
    assert_eq!(
        [at(6, 4), at(12, 4), at(36, 0)].map(|it| it.unwrap().0),
        [[0, 1], [1, 1], [5, 0]]
    );
    // A large door stands in the middle of its tile, over the walls beside it.
    assert_eq!(
        [20, 21, 27, 32, 33].map(|x| at(x, 4).unwrap().0),
        [[0, 0], [2, 3], [3, 3], [3, 3], [0, 0]]
    );
    assert_eq!(at(27, 8), Some(([3, 2], true)));
    game.edit(1, 1, Tile::Wall);
    assert_eq!(pixels(&mut game, tileset)(12, 4).unwrap().0, [2, 3]);
}

#[test]
fn a_dual_grid_puts_a_cell_on_each_corner() {
    let mut game = game(Dungeon::new(Recipe::cave().with_size(30, 20)));
    let tileset = sheet(&mut game, 5, 4, 0, 0)
        .with(Tile::Floor, [4, 0])
        .with(Tile::Wall, TileArt::dual_grid([0, 0]));
    let (at, map) = (pixels(&mut game, tileset), game.map());
    // The sheet as it looks, two characters to a cell each way.
    let drawn = [
        "...##...", "#..#####", "#..#####", ".######.", ".######.", ".....##.", ".....##.",
        "...##...",
    ];
    for pixel in TileRect::new(IVec2::ZERO, IVec2::new(180, 80)).positions() {
        let corner = (pixel + IVec2::new(3, 2)) / IVec2::new(6, 4);
        let around = [(-1, 0), (0, 0), (-1, -1), (0, -1)]
            .map(|it| !map.is_walkable(corner + IVec2::from(it)));
        let [x, y] = at(pixel.x, pixel.y).unwrap().0.map(|n| 2 * usize::from(n));
        let shown = [(x, y), (x + 1, y), (x, y + 1), (x + 1, y + 1)]
            .map(|(x, y)| drawn[y].as_bytes().get(x) == Some(&b'#'));
        assert_eq!(shown, around, "at {pixel}");
    }
}

#[test]
fn rpg_makers_quarters_make_edges_and_corners() {
    let mut game = typed("S.....\n.~~~..\n.~~~~.\n.~~~~G\n......");
    let tileset = sheet(&mut game, 4, 3, 0, 0).with(Tile::Water, TileArt::rpg_maker([2, 0]));
    let at = pixels(&mut game, tileset);
    let quarters = |x: i32, y: i32| {
        [(0, 3), (5, 3), (0, 0), (5, 0)].map(|it| at(6 * x + it.0, 4 * y + it.1).unwrap().0)
    };
    assert_eq!(quarters(1, 3), [[2, 1]; 4]);
    assert_eq!(quarters(4, 1), [[3, 2]; 4]);
    // The middle of the square is where its four cells meet.
    assert_eq!(quarters(2, 2), [[3, 2], [2, 2], [3, 1], [2, 1]]);
    assert_eq!(quarters(3, 2), [[3, 2], [3, 0], [3, 1], [2, 1]]);
}

#[test]
fn a_pack_may_have_more_cells_than_one_texture_holds() {
    let mut game = game(maze(121, 121));
    let floors = TileArt::weighted((30..900).map(|n| ([n % 30, n / 30], 1)));
    let tileset = sheet(&mut game, 30, 30, 0, 0).with(Tile::Floor, floors);
    let (cells, map) = (cells(&mut game, tileset), game.map());
    assert!(
        map.tiles()
            .all(|(pos, tile)| (tile == Tile::Wall) == (cells[&pos].unwrap() == [0, 0]))
    );
    assert!(cells.values().collect::<HashSet<_>>().len() > 860);
}

#[test]
fn terrain_and_furniture_take_own_art_with_frames_or_else_the_themes() {
    let mut game = game(Dungeon::new(Recipe::arena()));
    let tileset = sheet(&mut game, 12, 4, 0, 0)
        .with_terrain(
            "carpet",
            TileArt::godot_16([0, 0]).with_frames(3, [4, 0], 100),
        )
        .with_solid("counter", [11, 3]);
    let (cells, map, layers) = (cells(&mut game, tileset), game.map(), game.layers());
    let of = |name| {
        map.bounds()
            .positions()
            .filter(|&pos| map.terrain_at(pos).is_some_and(|it| it.name == name))
            .min_by_key(|pos| (pos.y, pos.x))
            .unwrap()
    };
    let frames = game.frames(layers[&of("carpet")].last().unwrap());
    let first = cell(&frames[0]).unwrap();
    assert_eq!(
        Vec::from_iter(frames.iter().map(|it| cell(it).unwrap())),
        [0, 4, 8].map(|n| [first[0] + n, first[1]])
    );
    let place = |tag| map.spawns().iter().find(|it| it.tag == tag).unwrap().pos;
    assert_eq!(cells[&place("counter")], Some([11, 3]));
    for pos in [of("mud"), place("barrel")] {
        assert_eq!(
            (cell(&game.frames(&layers[&pos][0])[0]), cells[&pos]),
            (Some([1, 0]), None)
        );
    }
}
