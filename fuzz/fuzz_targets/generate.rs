//! Whatever recipe can be read gives an error, or a map that passes the checks for a loaded one.
#![no_main]

use dungeon_gen::{Map, Recipe, UVec2, seed_from_text};
use libfuzzer_sys::{Corpus, fuzz_crossover, fuzz_target};

fuzz_target!(|text: &str| -> Corpus {
    let Ok(mut recipe) = Recipe::from_ron(text) else {
        return Corpus::Reject;
    };
    recipe.size = recipe.size.min(UVec2::splat(48));
    let seed = seed_from_text(text);
    if let Ok(map) = recipe.generate_floor(seed, u32::from(seed.is_multiple_of(5))) {
        assert_eq!(Map::from_json(&map.to_json().unwrap()), Ok(map));
    }
    Corpus::Keep
});

// Steps stand one to a line, so splicing lines gives new recipes where splicing bytes gives none.
fuzz_crossover!(|ours: &[u8], theirs: &[u8], out: &mut [u8], seed: u32| {
    let lines = |text| <[u8]>::split_inclusive(text, |&byte| byte == b'\n').collect::<Vec<_>>();
    let (mut ours, theirs) = (lines(ours), lines(theirs));
    let [at, dropped, from, _] = seed.to_le_bytes().map(usize::from);
    let at = at % ours.len().max(1);
    let added = theirs.get(from % theirs.len().max(1)).copied();
    ours.splice(at..ours.len().min(at + dropped % 2), added);
    out.iter_mut()
        .zip(ours.concat())
        .map(|(to, byte)| *to = byte)
        .count()
});
