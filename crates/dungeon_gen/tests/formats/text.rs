use dungeon_gen::{
    Flaw, IVec2, Map, Recipe, Tile, UVec2,
    format::{FormatError, Problem},
};

const SAMPLE: &str = include_str!("samples/map.txt");

fn error(text: &str) -> FormatError {
    text.parse::<Map>().unwrap_err()
}

#[test]
fn the_kept_sample_opens_with_its_top_row_first() {
    let map: Map = SAMPLE.parse().unwrap();
    assert_eq!(map.size(), UVec2::new(11, 7));
    assert_eq!((map.start(), map.goal()), ([1, 5].into(), [9, 1].into()));
    assert_eq!(map.locks()[0].key, IVec2::new(2, 4));
    assert_eq!(map.locks()[0].gate, [[4, 3].into(), [4, 4].into()]);
    assert_eq!(map.locks()[1].gate, [[7, 2].into()]);
    let tiles = [[7, 5], [2, 2], [6, 1]].map(|pos| map.get(pos.into()).unwrap());
    assert_eq!(tiles, [Tile::Water, Tile::Door, Tile::OpenDoor]);
    assert_eq!(map.to_string(), SAMPLE.trim_end());
}

#[test]
fn how_a_map_was_saved_makes_no_difference() {
    for text in crate::resaved(SAMPLE) {
        assert_eq!(text.parse::<Map>(), SAMPLE.parse(), "{text:?}");
    }
}

#[test]
fn every_preset_comes_back_from_text() {
    for name in Recipe::PRESETS {
        let recipe = Recipe::preset(name).unwrap().with_size(67, 29);
        let map = recipe.generate(1).unwrap();
        let read: Map = map.to_string().parse().unwrap();
        let bare = |(pos, tile)| {
            (
                pos,
                if tile == Tile::Solid {
                    Tile::Floor
                } else {
                    tile
                },
            )
        };
        assert!(read.tiles().eq(map.tiles().map(bare)), "{name}");
        assert_eq!(read.ends(), map.ends(), "{name}");
    }
}

#[test]
fn a_used_key_is_left_out_and_later_letters_move_up() {
    let mut map: Map = "SaAbBG".parse().unwrap();
    map.set_tile(IVec2::new(2, 0), Tile::OpenDoor).unwrap();
    assert_eq!(map.to_string(), "S./bBG");
    assert_eq!("S./bBG".parse::<Map>().unwrap().to_string(), "S./aAG");
}

#[test]
fn mistakes_get_a_place_and_advice_for_a_typed_map() {
    for (text, expected) in [
        ("\n\n  S.\n  G%", "line 4, column 4: '%' is not a tile"),
        ("S.\nG█", "line 2, column 2: '█' is not a tile"),
        ("Sé\nG..", "line 1, column 2: 'é' is not a tile"),
        ("S G", "line 1, column 3: this tile cannot be reached"),
        ("S=G", "line 1, column 2: '=' is not a tile"),
        ("My map\nSG", "line 1, column 1: 'M' is not a tile"),
        (
            "SG\n\nSG",
            "line 2, column 1: a blank line ends the drawing",
        ),
        ("SGS", "line 1, column 3: this is a second start"),
        ("SaaAG", "line 1, column 3: this is a second key `a`"),
        ("..G", "the map has no start; mark a tile with `S`"),
        ("S..", "the map has no goal; mark a tile with `G`"),
        (" \n", "a drawing needs 1 to 65536 rows"),
        (
            "\nS#\n #G",
            "line 3, column 3: this tile touches the rest only diagonally",
        ),
        ("SG~.", "line 1, column 4: this tile cannot be reached"),
        ("SCG", "line 1, column 2: the door `C` has no key; add `c`"),
        ("ScG", "line 1, column 2: the key `c` has no door; add `C`"),
        ("SAaG", "line 1, column 3: the key `a` lies behind a door"),
    ] {
        let message = error(text).to_string();
        assert!(message.starts_with(expected), "{text:?}: {message}");
    }
    let Problem::Flawed { flaw, .. } = error("S#\n#G").problem else {
        panic!("an unreachable goal is a flaw");
    };
    assert_eq!(flaw, Flaw::Unreachable(IVec2::new(1, 0)));
}

#[test]
fn maps_past_the_limits_are_refused() {
    let wide = error(&format!("SG{}", ".".repeat(65_535)));
    assert!(wide.to_string().contains("has 65537 columns"));
    let tall = error(&format!("S\nG\n{}", ".\n".repeat(70_000)));
    assert_eq!(tall.place.unwrap().line, 65_537);
}

proptest::proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn a_damaged_map_is_refused_at_a_real_place_or_read_exactly(text in crate::damaged(SAMPLE)) {
        match text.parse::<Map>() {
            Ok(map) => assert_eq!(map.to_string().parse(), Ok(map)),
            Err(FormatError { place: Some(place), .. }) => {
                assert!(place.column <= text.lines().nth(place.line - 1).unwrap().len() + 1);
            }
            Err(_) => assert!(!text.contains('S') || !text.contains('G')),
        }
    }
}

#[test]
fn the_files_of_editors_are_named() {
    for (file, editor) in [
        (
            "<?xml version=\"1.0\"?>\n<map version=\"1.10\">\n</map>",
            "a Tiled map (TMX)",
        ),
        (
            "{\"__header__\": {\"fileType\": \"LDtk Project JSON\"}}",
            "an LDtk project",
        ),
        (
            "{\"height\": 3, \"tiledversion\": \"1.10\"}",
            "a Tiled map,",
        ),
    ] {
        for error in [
            error(file),
            Map::from_json(file).unwrap_err(),
            Recipe::from_ron(file).unwrap_err(),
        ] {
            assert!(
                error.to_string().starts_with(&format!("this is {editor}")),
                "{error}"
            );
        }
    }
}
