//! PNG, GIF and TMX files, read back by other programs.

use std::{fs, io, path::Path, process::Command};

use dungeon_gen::{
    Highlight, IVec2, Map, Recipe, Replay, Tile, UVec2,
    art::{Figure, Sheet, Theme, terrain_index},
    picture::{self, ContactSheet, Detail, PictureError, Style},
    steps::{Amount, Locks, Spawns},
};
use image::{RgbImage, RgbaImage, imageops};

const ODD_TEXT: &str = "<b a=\"1\">&amp; 'ゴブリン'\n</b>";
const BLOCKS: Style = Style {
    theme: Theme::Castle,
    detail: Detail::Blocks,
    route: false,
};
const TILESET: Style = Style {
    detail: Detail::Tileset,
    ..BLOCKS
};

/// A map with everything on it.
fn furnished(tag: &str) -> Map {
    let recipe = Recipe::accretion()
        .with_size(45, 31)
        .with_step(Locks { count: 2 });
    recipe
        .with_step(Spawns::new(tag, Amount::Count(3)))
        .generate(3)
        .unwrap()
}

fn decode(png: &[u8]) -> RgbImage {
    image::load_from_memory(png).unwrap().into_rgb8()
}

fn png(map: &Map, style: Style) -> RgbImage {
    let mut file = Vec::new();
    picture::write_png(&mut file, map, map.seed(), style).unwrap();
    decode(&file)
}

/// The colour in the middle of a tile.
fn color_at(image: &RgbImage, map: &Map, pos: IVec2) -> [u8; 3] {
    let side = image.width() / map.size().x;
    let row = map.size().y - 1 - pos.y as u32;
    image[(pos.x as u32 * side + side / 2, row * side + side / 2)].0
}

fn holds(image: &RgbImage, color: [u8; 3]) -> bool {
    image.pixels().any(|pixel| pixel.0 == color)
}

/// What a viewer shows after each frame.
fn gif(replay: &Replay, seed: u64) -> Vec<RgbImage> {
    let mut file = Vec::new();
    picture::write_gif(&mut file, replay, seed, Style::default()).unwrap();
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let decoder = options.read_info(&*file).unwrap();
    let mut screen = RgbImage::new(decoder.width().into(), decoder.height().into());
    let show = |frame: gif::Frame| {
        let first = usize::from(frame.top) * usize::from(frame.width);
        for (old, new) in screen.pixels_mut().skip(first).zip(frame.buffer.chunks(4)) {
            if new[3] > 0 {
                old.0.copy_from_slice(&new[..3]);
            }
        }
        screen.clone()
    };
    decoder.into_iter().map(Result::unwrap).map(show).collect()
}

fn export(folder: &Path, map: &Map, style: Style) -> tiled::Map {
    let (tmx, image) = (folder.join("map.tmx"), "R&D <'地図'> \".png");
    picture::write_tileset(fs::File::create(folder.join(image)).unwrap(), style.theme).unwrap();
    picture::write_tmx(
        fs::File::create(&tmx).unwrap(),
        map,
        map.seed(),
        style,
        image,
    )
    .unwrap();
    tiled::Loader::new().load_tmx_map(tmx).unwrap()
}

#[test]
fn a_png_is_the_terrain_with_the_figures_on_top() {
    let map = furnished("bat");
    let sheet =
        RgbaImage::from_raw(Sheet::SIZE, Sheet::SIZE, Theme::Castle.sheet().rgba()).unwrap();
    let mut expected = RgbaImage::new(45 * 16, 31 * 16);
    let mut stamp = |pos: IVec2, index: u8| {
        let cell = imageops::crop_imm(
            &sheet,
            u32::from(index % 16) * 16,
            u32::from(index / 16) * 16,
            16,
            16,
        );
        imageops::overlay(
            &mut expected,
            &*cell,
            i64::from(pos.x) * 16,
            i64::from(30 - pos.y) * 16,
        );
    };
    map.tiles()
        .for_each(|(pos, _)| stamp(pos, terrain_index(&map, pos, map.seed())));
    map.spawns()
        .iter()
        .for_each(|spawn| stamp(spawn.pos, Figure::Bat.index()));
    (0..2).for_each(|lock| stamp(map.locks()[lock].key, Figure::Key(lock).index()));
    stamp(map.start(), Figure::Start.index());
    stamp(map.goal(), Figure::Goal.index());
    assert!(png(&map, Style::default()) == image::DynamicImage::from(expected).into_rgb8());
}

#[test]
fn a_huge_map_gets_one_block_a_tile() {
    let map = Recipe::maze().with_size(301, 259).generate(1).unwrap();
    let image = png(&map, Style::default());
    assert_eq!(image.dimensions(), (301 * 8, 259 * 8));
    for (pos, tile) in map.tiles() {
        let is_end = pos == map.start() || pos == map.goal();
        assert_eq!(
            color_at(&image, &map, pos) != Theme::Castle.color(tile),
            is_end,
            "{pos}"
        );
    }
}

#[test]
fn the_route_covers_the_way_and_nothing_else() {
    let map = Recipe::maze().with_size(31, 21).generate(2).unwrap();
    let way = map.shortest_path(map.start(), map.goal()).unwrap();
    for style in [BLOCKS, TILESET] {
        let (plain, routed) = (
            png(&map, style),
            png(
                &map,
                Style {
                    route: true,
                    ..style
                },
            ),
        );
        for (pos, _) in map.tiles() {
            let drawn = color_at(&plain, &map, pos) != color_at(&routed, &map, pos);
            assert_eq!(drawn, way[1..way.len() - 1].contains(&pos), "{pos}");
        }
    }
}

#[test]
fn the_tileset_is_refused_where_it_cannot_fit() {
    let (map, replay) = Recipe::maze().with_size(1025, 1024).record(0, 0).unwrap();
    let results = [
        picture::write_png(io::sink(), &map, 0, TILESET),
        picture::write_gif(io::sink(), &replay, 0, TILESET),
        ContactSheet::new(2, map.size(), TILESET).map(drop),
    ];
    assert!(
        results
            .iter()
            .all(|result| matches!(result, Err(PictureError::TooLarge(_))))
    );
}

#[test]
fn a_full_disk_is_an_error() {
    let (map, replay) = Recipe::maze().with_size(9, 9).record(0, 0).unwrap();
    type Writer<'a> = &'a dyn Fn(&mut dyn io::Write) -> Result<(), PictureError>;
    let writers: [Writer; 3] = [
        &|out| picture::write_png(out, &map, 0, TILESET),
        &|out| picture::write_gif(out, &replay, 0, TILESET),
        &|out| picture::write_tmx(out, &map, 0, TILESET, "tiles.png"),
    ];
    for write in writers {
        let mut whole = Vec::new();
        write(&mut whole).unwrap();
        for room in [0, whole.len() / 2, whole.len() - 1] {
            assert!(matches!(
                write(&mut &mut whole[..room]),
                Err(PictureError::Io(_))
            ));
        }
    }
}

#[test]
fn a_contact_sheet_holds_every_map() {
    let maps = [1, 2, 3, 4, 5].map(|seed| Recipe::maze().with_size(15, 11).generate(seed).unwrap());
    let mut sheet = ContactSheet::new(5, UVec2::new(15, 11), BLOCKS).unwrap();
    maps.iter()
        .for_each(|map| sheet.add(map, map.seed(), 0).unwrap());
    assert!(matches!(
        sheet.add(&maps[0], 0, 0),
        Err(PictureError::NoRoom)
    ));
    let mut file = Vec::new();
    sheet.write(&mut file).unwrap();

    let sheet = decode(&file);
    for alone in maps.map(|map| png(&map, BLOCKS)) {
        let is_at = |left: u32, top: u32| {
            let mut pixels = alone.enumerate_pixels();
            pixels.all(|(x, y, pixel)| sheet.get_pixel_checked(left + x, top + y) == Some(pixel))
        };
        assert_eq!(
            sheet
                .enumerate_pixels()
                .filter(|&(x, y, _)| is_at(x, y))
                .count(),
            1
        );
    }
    for count in [0, ContactSheet::MAX_MAPS + 1] {
        assert!(matches!(
            ContactSheet::new(count, UVec2::ONE, BLOCKS),
            Err(PictureError::MapCount(_))
        ));
    }
}

#[test]
fn a_gif_shows_every_stage_and_highlight_and_ends_at_the_map() {
    let (map, replay) = Recipe::labyrinth().with_size(24, 16).record(4, 0).unwrap();
    let frames = gif(&replay, 4);
    for highlight in [
        Highlight::Chosen,
        Highlight::Opened,
        Highlight::Merged,
        Highlight::Route,
    ] {
        assert!(
            frames.iter().any(|frame| holds(frame, highlight.color())),
            "{highlight:?}"
        );
    }
    let still = png(&map, Style::default());
    assert!(frames.last().unwrap().starts_with(&still));
    let mut captions: Vec<_> = frames
        .iter()
        .map(|frame| &frame.as_raw()[still.len()..])
        .collect();
    captions.dedup();
    assert_eq!(captions.len(), replay.stages().len());
}

#[test]
fn a_gif_stays_small_on_any_map() {
    for (width, height) in [(301, 301), (5, 65_536), (65_536, 5)] {
        let (_, replay) = Recipe::maze()
            .with_size(width, height)
            .record(0, 0)
            .unwrap();
        let mut file = Vec::new();
        picture::write_gif(&mut file, &replay, 0, Style::default()).unwrap();
        let decoder = gif::Decoder::new(&*file).unwrap();
        assert!(usize::from(decoder.width()) * usize::from(decoder.height()) < 2_200_000);
        assert!((100..=200).contains(&decoder.into_iter().map(Result::unwrap).count()));
    }
}

#[test]
fn tiled_reads_back_terrain_markers_and_odd_text() {
    let (map, folder) = (furnished(ODD_TEXT), tempfile::tempdir().unwrap());
    let tmx = export(
        folder.path(),
        &map,
        Style {
            route: true,
            ..TILESET
        },
    );
    let image = image::open(&tmx.tilesets()[0].image.as_ref().unwrap().source).unwrap();
    assert!(
        image
            .into_rgba8()
            .into_raw()
            .starts_with(&Theme::Castle.sheet().rgba())
    );

    let terrain = tmx.get_layer(0).unwrap().as_tile_layer().unwrap();
    for (pos, _) in map.tiles() {
        let id = terrain.get_tile(pos.x, 30 - pos.y).unwrap().id();
        assert_eq!(id, u32::from(terrain_index(&map, pos, map.seed())));
    }

    let layers = tmx.layers().filter_map(|layer| layer.as_object_layer());
    let objects: Vec<_> = layers.flat_map(|layer| layer.objects()).collect();
    let find = |kind: &str, name: &str| {
        let found = objects
            .iter()
            .filter(|object| object.user_type == kind && object.name == name);
        // Tiled places a tile object by its bottom edge, and a rectangle by its top edge.
        let top_row = |object: &tiled::Object| if object.tile_data().is_some() { 31 } else { 30 };
        Vec::from_iter(
            found.map(|object| {
                IVec2::new(object.x as i32 / 16, top_row(object) - object.y as i32 / 16)
            }),
        )
    };
    assert_eq!(find("start", "start"), [map.start()]);
    assert_eq!(find("goal", "goal"), [map.goal()]);
    assert_eq!(find("key", "b"), [map.locks()[1].key]);
    assert_eq!(find("lock", "b"), map.locks()[1].gate);
    assert_eq!(
        find("spawn", ODD_TEXT),
        Vec::from_iter(map.spawns().iter().map(|spawn| spawn.pos))
    );
    let doors = map.tiles().filter(|&(_, tile)| tile == Tile::Door);
    assert_eq!(find("door", ""), Vec::from_iter(doors.map(|(pos, _)| pos)));
    assert_eq!(
        (find("room", "").len(), find("route", "").len()),
        (map.rooms().len(), 1)
    );
}

#[test]
fn godot_makes_no_solid_body_of_a_room_a_door_or_the_route() {
    let folder = tempfile::tempdir().unwrap();
    let style = Style {
        route: true,
        ..Style::default()
    };
    let tmx = export(folder.path(), &furnished("orc"), style);
    let layers = tmx.layers().filter_map(|layer| layer.as_object_layer());
    let shapes: Vec<_> = layers
        .flat_map(|layer| layer.objects())
        .filter(|object| object.get_tile().is_none())
        .collect();
    let area = tiled::PropertyValue::StringValue("area".into());
    assert!(
        shapes.len() > 5
            && shapes
                .iter()
                .all(|it| it.properties["godot_node_type"] == area)
    );
}

#[test]
fn text_that_xml_cannot_hold_is_refused_before_writing() {
    let mut file = Vec::new();
    let result = picture::write_tmx(&mut file, &furnished("bat"), 0, TILESET, "bell\u{7}.png");
    assert!(matches!(result, Err(PictureError::ControlCharacter(_))) && file.is_empty());
}

#[test]
#[ignore = "needs tmxrasterizer, from Tiled"]
fn tmxrasterizer_draws_the_same_pixels_as_the_png() {
    let (map, folder) = (furnished(ODD_TEXT), tempfile::tempdir().unwrap());
    let unnamed = Recipe::bsp()
        .with_step(dungeon_gen::steps::Rivers::default())
        .with_step(dungeon_gen::steps::Patches::new("lava"))
        .with_step(
            dungeon_gen::steps::Furniture::new("x", dungeon_gen::steps::Fit::Wall)
                .with_solid('x', "crate"),
        );
    for (theme, map) in Theme::ALL
        .into_iter()
        .zip([map, unnamed.generate(1).unwrap()].iter().cycle())
    {
        let style = Style { theme, ..TILESET };
        export(folder.path(), map, style);
        let mut command = Command::new("tmxrasterizer");
        command
            .args(["--no-smoothing", "map.tmx", "drawn.png"])
            .current_dir(&folder);
        assert!(
            command
                .env("QT_QPA_PLATFORM", "offscreen")
                .status()
                .unwrap()
                .success()
        );
        let drawn = decode(&fs::read(folder.path().join("drawn.png")).unwrap());
        assert!(drawn == png(map, style), "{theme}");
    }
}
