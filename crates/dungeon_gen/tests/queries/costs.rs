//! Paths and fields with costs.

use std::{collections::HashMap, iter::successors};

use dungeon_gen::{
    IVec2, Map, Recipe, Rng, Tile, TileRect,
    query::{CostField, CostFinder, Moves, Pathfinder, QueryError, passable},
};
use pathfinding::prelude::dijkstra_all;

use crate::{is_blocked, maps, spot};

/// The moves, and the length of a diagonal in thousandths.
const RULES: [(Moves, u32); 3] = [(Moves::Four, 0), (Moves::Eight, 1000), (Moves::Eight, 1414)];

/// In thousandths. `None` if it is no legal step.
fn step(map: &Map, diagonal: u32, from: IVec2, to: IVec2) -> Option<u32> {
    let is_free = [to, to.with_x(from.x), to.with_y(from.y)]
        .iter()
        .all(|&pos| !is_blocked(map, pos));
    let length = [0, 1000, diagonal][from.manhattan_distance(to) as usize];
    (is_free && length > 0).then(|| length * map.terrain_at(to).map_or(1, |kind| kind.cost.into()))
}

/// The cost from each tile to `goal`.
fn costs_to(map: &Map, diagonal: u32, goal: IVec2) -> HashMap<IVec2, f32> {
    let before = |&to: &IVec2| {
        let around = TileRect::tile(to)
            .grow(1)
            .positions()
            .filter(|&from| !is_blocked(map, from));
        around.filter_map(move |from| Some((from, step(map, diagonal, from, to)?)))
    };
    let all = dijkstra_all(&goal, before)
        .into_iter()
        .map(|(pos, (_, cost))| (pos, cost as f32 / 1000.0));
    all.chain([(goal, 0.0)]).collect()
}

fn cost_of(map: &Map, diagonal: u32, path: &[IVec2]) -> f32 {
    path.windows(2)
        .map(|pair| step(map, diagonal, pair[0], pair[1]).unwrap())
        .sum::<u32>() as f32
        / 1000.0
}

#[track_caller]
fn assert_near(a: Option<f32>, b: Option<f32>) {
    assert!(
        a == b || a.zip(b).is_some_and(|(a, b)| (a - b).abs() < 0.05),
        "{a:?} is not {b:?}"
    );
}

#[test]
fn paths_are_legal_and_as_cheap_as_dijkstras() {
    for (moves, diagonal) in RULES {
        let plain = CostFinder::new(moves);
        let mut finder = if diagonal > 1000 {
            plain.with_true_diagonals()
        } else {
            plain
        };
        let mut limited = finder.clone().with_limit(20.5);
        for (map, mut rng) in maps() {
            let goal = spot(&map, &mut rng);
            let wanted = costs_to(&map, diagonal, goal);
            for _ in 0..30 {
                let from = rng.position(map.bounds().grow(1));
                let (found, wanted) = (
                    finder.path(&map, from, goal, map.costs()),
                    wanted.get(&from).copied(),
                );
                assert_near(found.map(|it| it.1), wanted);
                assert_near(found.map(|it| cost_of(&map, diagonal, it.0)), wanted);
                assert!(
                    found.is_none_or(|(path, _)| path[0] == from && path.last() == Some(&goal))
                );
                assert_near(
                    limited.path(&map, from, goal, map.costs()).map(|it| it.1),
                    wanted.filter(|&it| it <= 20.5),
                );
            }
        }
    }
}

#[test]
fn a_field_has_the_best_of_its_weighted_sources_and_leads_there() {
    for (moves, diagonal) in RULES {
        let plain = CostField::new(moves);
        let mut field = if diagonal > 1000 {
            plain.with_true_diagonals()
        } else {
            plain
        };
        for (map, mut rng) in maps() {
            let sources = [-12.0, 0.0, 7.5, 900.0].map(|value| (spot(&map, &mut rng), value));
            field.compute(&map, sources, map.costs()).unwrap();
            let each = sources.map(|(pos, value)| (costs_to(&map, diagonal, pos), value));
            for pos in map.bounds().grow(1).positions() {
                let wanted = each
                    .iter()
                    .filter_map(|(costs, value)| Some(costs.get(&pos)? + value))
                    .reduce(f32::min);
                assert_near(field.get(pos), wanted);
                let path: Vec<_> = successors(Some(pos), |&pos| field.downhill(pos)).collect();
                let ends = sources.iter().filter(|it| Some(&it.0) == path.last());
                assert_near(
                    ends.map(|it| it.1 + cost_of(&map, diagonal, &path))
                        .reduce(f32::min),
                    wanted,
                );
            }
        }
    }
}

#[test]
fn a_field_keeps_to_its_limit_and_refuses_a_source_in_a_wall() {
    let map: Map = "S....#\n.....G".parse().unwrap();
    let mut field = CostField::new(Moves::Four).with_limit(2.0);
    field
        .compute(&map, [(map.start(), 5.0)], map.costs())
        .unwrap();
    assert_eq!(
        [2, 3].map(|x| field.get(IVec2::new(x, 1))),
        [Some(7.0), None]
    );
    let wall = IVec2::new(5, 1);
    assert_eq!(
        field.compute(&map, [(wall, 0.0)], map.costs()),
        Err(QueryError::Blocked(wall))
    );
    assert_eq!(field.get(map.start()), None);
}

#[test]
fn fleeing_turns_away_from_a_corner() {
    // Away from the start lies the corner on the left. The long way out begins with a step towards it.
    let map: Map = "\
        #....S########################\n\
        ####.#########################\n\
        ####.........................G"
        .parse()
        .unwrap();
    let (mut danger, mut escape) = (CostField::new(Moves::Four), CostField::new(Moves::Four));
    danger
        .compute(&map, [(map.start(), 0.0)], map.costs())
        .unwrap();
    escape.flee(&map, &danger, map.costs());
    assert_eq!(
        successors(Some(IVec2::new(3, 2)), |&pos| escape.downhill(pos)).last(),
        Some(map.goal())
    );
}

#[test]
fn a_flee_field_is_the_best_of_all_places_to_run_to() {
    let (mut danger, mut escape) = (
        CostField::new(Moves::Eight).with_true_diagonals(),
        CostField::new(Moves::Eight).with_true_diagonals(),
    );
    let mut wanted = escape.clone();
    for (map, mut rng) in maps() {
        danger
            .compute(&map, [(spot(&map, &mut rng), 0.0)], map.costs())
            .unwrap();
        escape.flee(&map, &danger, map.costs());
        let places = map
            .bounds()
            .positions()
            .filter_map(|pos| Some((pos, -1.2 * danger.get(pos)?)));
        wanted.compute(&map, places, map.costs()).unwrap();
        map.bounds()
            .positions()
            .for_each(|pos| assert_near(escape.get(pos), wanted.get(pos)));
    }
}

#[test]
fn jumps_find_paths_as_short_as_dijkstras() {
    let mut finder = Pathfinder::new(Moves::Eight).with_true_diagonals();
    let mut limited = finder.clone().with_limit(30);
    for seed in 0..60 {
        // From a wide plain with an open rim to a field of rubble.
        let (mut map, mut rng) = (
            Recipe::cave().with_size(90, 60).generate(seed).unwrap(),
            Rng::new(seed),
        );
        for pos in map.bounds().positions().filter(|_| seed % 6 > 0) {
            let is_wall = rng.chance((seed * seed) as f32 / 9000.0);
            map.set_tile(pos, if is_wall { Tile::Wall } else { Tile::Floor })
                .unwrap();
        }
        let goal = spot(&map, &mut rng);
        let wanted = costs_to(&map, 1414, goal);
        let rule = |pos, tile| {
            assert_eq!(map.get(pos), Some(tile));
            passable(pos, tile)
        };
        for from in (0..40).map(|_| rng.position(map.bounds())).chain([goal]) {
            let (path, wanted) = (
                finder.path(&map, from, goal, rule),
                wanted.get(&from).copied(),
            );
            assert_near(path.map(|path| cost_of(&map, 1414, path)), wanted);
            assert!(path.is_none_or(|path| path[0] == from && path.last() == Some(&goal)));
            assert_eq!(
                limited.path(&map, from, goal, rule).is_some(),
                wanted.is_some_and(|it| it <= 30.0)
            );
        }
    }
}
