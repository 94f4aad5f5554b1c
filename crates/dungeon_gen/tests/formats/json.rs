use dungeon_gen::{Edit, IVec2, Map, Recipe, Tile};
use serde_json::{Value, json};

const SAMPLE: &str = include_str!("samples/map-v1.json");

#[test]
fn the_kept_sample_opens_whole() {
    let map = Map::from_json(SAMPLE).unwrap();
    assert_eq!((map.seed(), map.floor()), (u64::MAX, 2));
    let shown = "#########\n#S.#a##.#\n#../.A#.#\n#..#~#.G#\n#########";
    assert_eq!(map.to_string(), shown);
    assert_eq!(map.spawns()[0].tag, "<goblin & 鬼>");
    let shrine = &map.rooms()[1];
    assert_eq!(shrine.vault.as_deref(), Some("shrine \"α\""));
    assert!(shrine.contains(IVec2::new(7, 3)) && !shrine.contains(IVec2::new(6, 3)));
    // This edit cuts off the goal, which a saved game may do.
    let wall = Edit {
        pos: IVec2::new(6, 2),
        was: Tile::Floor,
        now: Tile::Wall,
    };
    assert_eq!(map.edits().last(), Some(wall));
    assert_eq!(map.to_json().unwrap(), SAMPLE.trim_end());
}

#[test]
fn the_kept_sample_of_version_2_opens_whole() {
    let sample = include_str!("samples/map-v2.json");
    let map = Map::from_json(sample).unwrap();
    assert!(map.tiles().any(|(_, tile)| tile == Tile::Secret) && !map.terrains().is_empty());
    assert_eq!(map.to_json().unwrap(), sample.trim_end());
}

#[test]
fn how_the_file_was_saved_makes_no_difference() {
    let sorted = serde_json::from_str::<Value>(SAMPLE).unwrap().to_string();
    for file in crate::resaved(SAMPLE).into_iter().chain([sorted]) {
        assert_eq!(Map::from_json(&file), Map::from_json(SAMPLE), "{file:?}");
    }
}

#[test]
fn every_preset_comes_back_with_its_edits_also_inside_a_games_own_file() {
    for name in Recipe::PRESETS {
        let recipe = Recipe::preset(name).unwrap().with_size(67, 29);
        let mut map = recipe.generate_floor((1 << 53) + 1, 3).unwrap();
        map.set_tile(map.start(), Tile::Wall).unwrap();
        map.set_tile(IVec2::ZERO, Tile::OpenDoor).unwrap();
        assert_eq!(Map::from_json(&map.to_json().unwrap()).unwrap(), map);
        let save = (7, map);
        let file = ron::to_string(&save).unwrap();
        assert_eq!(ron::from_str::<(i32, Map)>(&file).unwrap(), save);
    }
}

#[test]
fn a_file_that_lies_is_refused_with_the_cause() {
    for (field, value, expected) in [
        ("/version", json!(3), "format version 3"),
        ("/seed", json!(-7), "`seed` must be a whole number"),
        ("/seed", json!("-1"), "`seed` must be a number"),
        ("/size", json!([60000, 60000]), "cannot be 60000x60000"),
        ("/size", json!([8192, 8192]), "says 8192 rows"),
        ("/size", json!([8192, 5]), "`tiles[0]` has 9"),
        ("/tiles", json!(vec![""; 70_000]), "at most 65536 rows"),
        ("/tiles/1", json!("#..#%#..#"), "no tile at [4, 1]"),
        ("/tiles/2", json!("#..#.=..#"), "[7, 1] cannot be reached"),
        ("/start", json!([i32::MIN, i32::MAX]), "off the map"),
        ("/goal", json!([0, 0]), "not on floor"),
        ("/locks", json!([]), "has no key"),
        ("/locks/0/key", json!([6, 1]), "locked away"),
        ("/rooms/0/size", json!([99, 99]), "does not fit"),
        ("/rooms/1/shape", json!("11"), "its own shape"),
        ("/rooms/1/shape", json!("11110x"), "its own shape"),
        ("/spawns/0/pos", json!([1, 3]), "share the tile"),
        ("/edits/0/pos", json!([9, 0]), "off the map"),
        ("/edits/0/tile", json!("="), "has no key"),
        ("/edits/0/tile", json!("ģ"), "`edits` has no tile"),
    ] {
        let mut file: Value = serde_json::from_str(SAMPLE).unwrap();
        *file.pointer_mut(field).unwrap() = value;
        let message = Map::from_json(&file.to_string()).unwrap_err().to_string();
        assert!(message.contains(expected), "{field}: {message}");
        assert!(serde_json::from_value::<Map>(file).is_err());
    }
}

#[test]
fn a_misspelt_field_gets_its_line_and_the_valid_names() {
    let error = Map::from_json(&SAMPLE.replace("\"floor\"", "\"flor\"")).unwrap_err();
    let message = error.to_string();
    assert!(message.starts_with("line 4, column 8: unknown field `flor`"));
    assert!(message.ends_with("`spawns`, `edits`"), "{message}");
}

#[test]
fn deep_nesting_is_refused_at_its_start() {
    for opening in ["{\"rooms\":[[", "{\"tiles\":", "{\"other\":"] {
        let error = Map::from_json(&opening.repeat(200_000)).unwrap_err();
        assert!(error.place.unwrap().column < 30, "{error}");
    }
}

proptest::proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn a_damaged_file_is_refused_or_read_exactly(file in crate::damaged(SAMPLE)) {
        if let Ok(map) = Map::from_json(&file) {
            assert_eq!(Map::from_json(&map.to_json().unwrap()), Ok(map));
        }
    }
}

#[test]
fn a_seed_may_be_a_number_and_a_list_is_read() {
    let maps = [7, u64::MAX].map(|seed| dungeon_gen::Recipe::maze().generate(seed).unwrap());
    let json = maps.each_ref().map(|map| {
        map.to_json()
            .unwrap()
            .replace(&format!("\"{}\"", map.seed()), &map.seed().to_string())
    });
    assert_eq!(
        Map::list_from_json(&format!("[{}]", json.join(","))).unwrap(),
        maps
    );
    assert_eq!(Map::list_from_json(&json[0]).unwrap(), maps[..1]);
}
