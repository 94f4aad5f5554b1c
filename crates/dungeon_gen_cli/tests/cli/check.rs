use dungeon_gen::Recipe;

use crate::Folder;

/// About one layout in 300 has so many dead ends.
pub const SELDOM_WORKS: &str = "(size: (9, 9), steps: [
    maze(method: backtrack), spawns(place: dead_ends, amount: count(4))
])";

/// The numbers in the row of the report that is called `name`.
fn row(report: &str, name: &str) -> Vec<usize> {
    let line = report
        .lines()
        .find_map(|line| line.trim().strip_prefix(name));
    let words = line
        .unwrap_or_else(|| panic!("{report}"))
        .split_whitespace();
    words.filter_map(|word| word.parse().ok()).collect()
}

#[test]
fn the_spreads_are_those_of_the_maps() {
    let folder = Folder::new();
    let file = r#"(size: (40, 30), steps: [rooms, corridors, spawns(tag: "orc")])"#;
    folder.write("a.ron", file);
    let report = folder.ok("check a.ron --count 67 --floors 3");
    assert!(report.contains("201 maps made, 0 failed"), "{report}");
    let recipe = Recipe::from_ron(file).unwrap();
    let maps = (0..201).map(|n| recipe.generate_floor(n / 3, n as u32 % 3).unwrap());
    let figures: Vec<_> = maps
        .map(|map| {
            [
                map.route().unwrap().len() - 1,
                map.rooms().len(),
                map.spawns().len(),
            ]
        })
        .collect();
    for (name, which) in [("route", 0), ("rooms", 1), ("spawn points", 2), ("orc", 2)] {
        let mut all: Vec<_> = figures.iter().map(|figures| figures[which]).collect();
        all.sort();
        assert_eq!(
            row(&report, name),
            [0, 10, 100, 190, 200].map(|n| all[n]),
            "{report}"
        );
    }
}

#[test]
fn failures_are_counted_with_their_cause_and_seeds() {
    let folder = Folder::new();
    folder.write("a.ron", SELDOM_WORKS);
    let recipe = Recipe::from_ron(SELDOM_WORKS).unwrap();
    let failed: Vec<_> = (0..200)
        .filter(|&seed| recipe.generate(seed).is_err())
        .collect();
    assert!((1..200).contains(&failed.len()), "{}", failed.len());
    let run = folder.run("check a.ron --count 200").assert().code(1);
    let report = String::from_utf8_lossy(&run.get_output().stdout);
    for expected in [
        format!("{} failed", failed.len()),
        format!("seeds {}, {}", failed[0], failed[1]),
        "step `spawns`, `amount`".into(),
    ] {
        assert!(report.contains(&expected), "{expected}: {report}");
    }
}
