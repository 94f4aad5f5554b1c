//! The founding generators against figures measured on the programs that first described them.

use std::collections::HashMap;

use dungeon_gen::{
    IVec2, Layout, Recipe, Step,
    steps::{Automaton, MazeMethod},
};

use crate::{
    checker::{distance, exits, is_open, open_tiles, valid},
    presets::maze,
};

/// A mean and the standard deviation between maps.
type Figure = (f64, f64);

/// Rule, maps measured, then at 64x64: the share of wall, and of tiles that equal the one to the
/// right, the one below and the one below right.
#[rustfmt::skip]
const AUTOMATON: [(u16, u32, [Figure; 4]); 16] = [
    (0, 16, [(0.0000, 0.0000), (1.0000, 0.0000), (1.0000, 0.0000), (1.0000, 0.0000)]),
    (7, 16, [(0.3493, 0.0022), (0.4974, 0.0178), (0.5024, 0.0173), (0.3041, 0.0046)]),
    (15, 16, [(0.4691, 0.0039), (0.4966, 0.0721), (0.4940, 0.0707), (0.0799, 0.0106)]),
    (24, 400, [(0.4908, 0.0033), (0.4838, 0.0534), (0.4828, 0.0531), (0.2004, 0.0126)]),
    (28, 16, [(0.4999, 0.0012), (0.4719, 0.0835), (0.5132, 0.0848), (0.0638, 0.0054)]),
    (56, 16, [(0.5302, 0.0028), (0.4893, 0.0598), (0.5015, 0.0599), (0.0804, 0.0078)]),
    (60, 16, [(0.5307, 0.0026), (0.4805, 0.0659), (0.5105, 0.0666), (0.0813, 0.0074)]),
    (120, 16, [(0.6505, 0.0026), (0.5024, 0.0179), (0.4970, 0.0179), (0.3037, 0.0055)]),
    (248, 16, [(0.7544, 0.0019), (0.5253, 0.0036), (0.5253, 0.0037), (0.5098, 0.0037)]),
    (341, 16, [(0.5011, 0.0065), (0.4991, 0.0076), (0.5009, 0.0066), (0.5015, 0.0103)]),
    (480, 16, [(0.3172, 0.0512), (0.8548, 0.0201), (0.8569, 0.0188), (0.8362, 0.0187)]),
    (682, 16, [(0.5027, 0.0080), (0.5010, 0.0092), (0.5026, 0.0091), (0.5037, 0.0070)]),
    (976, 16, [(0.5073, 0.0396), (0.9165, 0.0072), (0.9158, 0.0061), (0.8806, 0.0124)]),
    (992, 16, [(0.5095, 0.0370), (0.8925, 0.0078), (0.8937, 0.0072), (0.8575, 0.0094)]),
    (1008, 16, [(1.0000, 0.0000), (1.0000, 0.0000), (1.0000, 0.0000), (1.0000, 0.0000)]),
    (1023, 16, [(1.0000, 0.0000), (1.0000, 0.0000), (1.0000, 0.0000), (1.0000, 0.0000)]),
];

fn automaton_figures(layout: &Layout) -> [f64; 4] {
    let size = layout.size().as_ivec2();
    let share = |test: &dyn Fn(IVec2) -> bool| {
        let passed = layout.bounds().positions().filter(|&pos| test(pos)).count();
        passed as f64 / f64::from(size.element_product())
    };
    let same = |by: IVec2| share(&|pos| layout.get(pos) == layout.get((pos + by).rem_euclid(size)));
    let wall = share(&|pos| !is_open(layout, pos));
    [
        wall,
        same(IVec2::X),
        same(IVec2::NEG_Y),
        same(IVec2::new(1, -1)),
    ]
}

fn summary(samples: impl Iterator<Item = f64> + Clone) -> Figure {
    let count = samples.clone().count() as f64;
    let mean = samples.clone().sum::<f64>() / count;
    let variance = samples.map(|x| (x - mean).powi(2)).sum::<f64>() / count;
    (mean, variance.sqrt())
}

/// The two means must be within four standard errors of each other.
#[track_caller]
fn assert_matches(what: &str, ours: &[f64], (mean, deviation): Figure, their_maps: u32) {
    let (our_mean, our_deviation) = summary(ours.iter().copied());
    let variance =
        our_deviation.powi(2) / ours.len() as f64 + deviation.powi(2) / f64::from(their_maps);
    let allowed = 4.0 * variance.sqrt() + 0.0001;
    assert!(
        (our_mean - mean).abs() <= allowed,
        "{what}: {our_mean} is not {mean} ± {allowed}"
    );
}

fn sample(rule: u16, width: u32, height: u32, maps: u64) -> [Vec<f64>; 4] {
    let recipe = Recipe::new(width, height).with_step(Automaton { rule, sweeps: 30 });
    let draft = |seed| recipe.generate_until(seed, "automaton").unwrap();
    let figures: Vec<_> = (0..maps)
        .map(|seed| automaton_figures(&draft(seed)))
        .collect();
    std::array::from_fn(|n| figures.iter().map(|figure| figure[n]).collect())
}

#[test]
fn the_automaton_matches_for_every_measured_rule() {
    for (rule, maps, figures) in AUTOMATON {
        for (n, ours) in sample(rule, 64, 64, 200).iter().enumerate() {
            assert_matches(&format!("rule {rule}, figure {n}"), ours, figures[n], maps);
            if rule == 24 {
                let spread = summary(ours.iter().copied()).1 / figures[n].1;
                assert!(
                    (0.8..1.25).contains(&spread),
                    "figure {n} varies {spread}x as much"
                );
            }
        }
    }
}

#[test]
fn the_automaton_matches_at_any_size_with_no_favoured_direction() {
    let (_, their_maps, figures) = AUTOMATON[3];
    for (width, height, maps) in [
        (83, 49, 300),
        (47, 613, 40),
        (613, 47, 40),
        (161, 179, 60),
        (521, 509, 12),
    ] {
        let ours = sample(24, width, height, maps);
        for n in 0..4 {
            assert_matches(
                &format!("{width}x{height}, figure {n}"),
                &ours[n],
                figures[n],
                their_maps,
            );
        }
        let bias: Vec<_> = ours[1]
            .iter()
            .zip(&ours[2])
            .map(|(right, below)| right - below)
            .collect();
        assert_matches(&format!("{width}x{height}, bias"), &bias, (0.0, 0.0), 1);
    }
}

#[test]
fn finished_labyrinths_match() {
    let maps = |width, height| {
        let mut recipe = Recipe::labyrinth().with_size(width, height);
        recipe.steps.retain(|step| *step != Step::Rim);
        Vec::from_iter((0..400).map(|seed| valid(&recipe, seed)))
    };
    let routes = |maps: &[dungeon_gen::Map]| {
        Vec::from_iter(
            maps.iter()
                .map(|map| f64::from(distance(map, map.start(), map.goal()))),
        )
    };
    let wide = maps(80, 50);
    let floor = Vec::from_iter(
        wide.iter()
            .map(|map| open_tiles(map).count() as f64 / 4000.0),
    );
    assert_matches("floor", &floor, (0.5404, 0.0036), 100);
    assert_matches("route at 80x50", &routes(&wide), (368.0, 60.0), 100);
    assert_matches("route at 48x48", &routes(&maps(48, 48)), (250.0, 40.0), 200);
}

/// The shares of junctions with one to four openings.
fn junction_shares(method: MazeMethod, width: u32, height: u32, mazes: u64) -> [f64; 4] {
    let mut counts = [0.0; 4];
    for seed in 0..mazes {
        let layout = maze(method, width, height)
            .generate_until(seed, "maze")
            .unwrap();
        for pos in open_tiles(&layout).filter(|pos| pos % 2 == IVec2::ONE) {
            counts[exits(&layout, pos) - 1] += 1.0;
        }
    }
    counts.map(|count| count / counts.iter().sum::<f64>())
}

#[test]
fn each_maze_method_has_its_texture() {
    let uniform = junction_shares(MazeMethod::Uniform, 41, 41, 300);
    // The original favours some trees a little, as its digger jumps on reaching the edge.
    for (ours, theirs) in uniform.into_iter().zip([0.301, 0.441, 0.221, 0.038]) {
        assert!((ours - theirs).abs() < 0.02, "{uniform:?}");
    }
    let dead_ends = |method| junction_shares(method, 41, 41, 20)[0];
    let [dig, backtrack] = [MazeMethod::Dig, MazeMethod::Backtrack].map(dead_ends);
    assert!(backtrack < dig && dig < 0.2, "{backtrack} {dig}");
}

#[test]
fn all_uniform_mazes_are_equally_likely() {
    // A 3x3 grid has 192 spanning trees, and 191 degrees of freedom put 99.99% below 272.
    let (recipe, mut counts) = (maze(MazeMethod::Uniform, 7, 7), HashMap::new());
    for seed in 0..192 * 100 {
        *counts
            .entry(recipe.generate_until(seed, "maze").unwrap())
            .or_insert(0.0) += 1.0;
    }
    assert_eq!(counts.len(), 192);
    let chi_square: f64 = counts
        .values()
        .map(|n: &f64| (n - 100.0).powi(2) / 100.0)
        .sum();
    assert!(chi_square < 272.0, "{chi_square}");
}

#[test]
fn uniform_mazes_stay_uniform_on_long_strips() {
    // In a uniform tree of a long ladder, a rung is open with the resistance across it: 1 / sqrt 3.
    let map = valid(&maze(MazeMethod::Uniform, 60_001, 5), 1);
    let rungs = (0..30_000).filter(|n| is_open(&map, IVec2::new(2 * n + 1, 2)));
    let share = rungs.count() as f64 / 30_000.0;
    assert!((share - 3f64.sqrt().recip()).abs() < 0.01, "{share}");
}
