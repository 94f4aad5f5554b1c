//! Maps and recipes as files. Every later version must still open the files in `samples/`: add
//! to them, and never change them.

#[cfg(all(feature = "tiled", feature = "tiled-rooms", feature = "ldtk-rooms"))]
mod editors;
#[cfg(feature = "serde")]
mod json;
#[cfg(feature = "serde")]
mod recipes;
mod text;

/// `file` as other editors and people save it.
fn resaved(file: &str) -> [String; 6] {
    [
        file.replace('\n', "\r\n"),
        format!("\u{feff}{file}"),
        file.replace('\n', " \t\n"),
        file.replace('\n', "\n    "),
        file.trim_end().to_owned(),
        format!("\u{feff}\n \n{file}\n\n").replace('\n', " \r\n"),
    ]
}

/// `file` with a few characters swapped for others of its own, dropped or repeated.
fn damaged(file: &'static str) -> impl proptest::strategy::Strategy<Value = String> {
    use proptest::{collection::vec, prelude::*, sample::Index};

    vec(any::<(Index, Index, u8)>(), 1..4).prop_map(|changes| {
        let mut chars: Vec<char> = file.chars().collect();
        for (at, from, copies) in changes {
            let (at, other) = (at.index(chars.len()), *from.get(&chars));
            chars.splice(at..=at, vec![other; usize::from(copies % 3)]);
        }
        chars.into_iter().collect()
    })
}

fn seeded() -> proptest::test_runner::Config {
    proptest::test_runner::Config {
        cases: 3000,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    }
}
