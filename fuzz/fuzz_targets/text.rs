//! A typed map is refused, or is read as what it shows.
#![no_main]

use dungeon_gen::Map;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Ok(map) = text.parse::<Map>() else { return };
    let written = map.to_string();
    // Letters may be renumbered, and nothing else may change.
    let shape = |text: &str| {
        let tiles = text.chars().filter(char::is_ascii_graphic);
        let tiles = tiles.map(|tile| match tile {
            'a'..='f' => 'a',
            'A'..='F' => 'A',
            _ => tile,
        });
        tiles.collect::<String>()
    };
    assert_eq!(shape(&written), shape(text));
    assert_eq!(written.parse(), Ok(map));
});
