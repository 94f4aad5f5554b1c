//! A JSON map is refused, or can be used and written again.
#![no_main]

use dungeon_gen::Map;

libfuzzer_sys::fuzz_target!(|json: &str| {
    let Ok(map) = Map::from_json(json) else {
        return;
    };
    assert_eq!(map.to_string().lines().count(), map.size().y as usize);
    assert!(map.route().is_some() || map.edits().count() > 0);
    std::hint::black_box(map.regions());
    assert_eq!(Map::from_json(&map.to_json().unwrap()), Ok(map));
});
