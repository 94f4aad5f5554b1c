//! A recipe is refused at a place, or is written as a file that reads the same.
#![no_main]

use dungeon_gen::Recipe;

libfuzzer_sys::fuzz_target!(|text: &str| match Recipe::from_ron(text) {
    Ok(recipe) => {
        // Compared as text, because NaN equals nothing.
        let again = Recipe::from_ron(&recipe.to_ron().unwrap()).unwrap();
        assert_eq!(format!("{again:?}"), format!("{recipe:?}"));
    }
    Err(error) => assert!(error.place.is_some() || error.to_string().starts_with("vault ")),
});
