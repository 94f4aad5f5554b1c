//! Paths and fields with costs beside their peers, on the same terms as the other queries.

use bracket_pathfinding::prelude::{BaseMap, DijkstraMap, SmallVec, a_star_search};
use dungeon_gen::{
    IVec2, Map, Recipe,
    query::{CostField, CostFinder, Moves, Pathfinder, passable},
    steps::Patches,
};
use grid_pathfinding::PathingGrid;
use grid_util::{grid::ValueGrid, point::Point};
use pathfinding::prelude::{astar, dijkstra_all, fringe};

use crate::{
    queries::{COLUMNS, over, report, spots},
    timing::{SIZES, heading, medians},
};

const STRAIGHT: u32 = 128;
const DIAGONAL: u32 = 181;

/// What each tile of a map with a solid rim costs; 0 blocks.
struct Grid {
    width: u32,
    costs: Vec<u8>,
}

impl Grid {
    fn cell(&self, pos: IVec2) -> u32 {
        pos.y as u32 * self.width + pos.x as u32
    }

    /// Eight ways, cutting no corner. A field runs `BACKWARDS`, and pays for the tile that it leaves.
    #[inline]
    fn steps<const BACKWARDS: bool>(&self, cell: u32) -> SmallVec<[(u32, u32); 8]> {
        let (cost, mut steps) = (
            |cell: u32| u32::from(self.costs[cell as usize]),
            SmallVec::new(),
        );
        let mut add = |to, length| {
            if cost(to) > 0 {
                steps.push((to, length * cost(if BACKWARDS { cell } else { to })))
            }
        };
        let (across, along) = ([cell - 1, cell + 1], [cell - self.width, cell + self.width]);
        across
            .into_iter()
            .chain(along)
            .for_each(|to| add(to, STRAIGHT));
        for a in across.into_iter().filter(|&a| cost(a) > 0) {
            along
                .into_iter()
                .filter(|&b| cost(b) > 0)
                .for_each(|b| add(a + b - cell, DIAGONAL));
        }
        steps
    }

    fn apart(&self, a: u32, b: u32) -> u32 {
        let (x, y) = (
            (a % self.width).abs_diff(b % self.width),
            (a / self.width).abs_diff(b / self.width),
        );
        STRAIGHT * x.max(y) + (DIAGONAL - STRAIGHT) * x.min(y)
    }

    /// `pathfinding` starts from one node, so one more leads to all `sources`.
    fn field(&self, sources: &[(u32, u32)], probe: u32) -> u32 {
        let steps = |&cell: &u32| {
            if cell == u32::MAX {
                sources.into()
            } else {
                self.steps::<true>(cell)
            }
        };
        dijkstra_all(&u32::MAX, steps)[&probe].1
    }
}

impl BaseMap for Grid {
    fn get_available_exits(&self, cell: usize) -> SmallVec<[(usize, f32); 10]> {
        let mut exits = SmallVec::new();
        self.steps::<false>(cell as u32)
            .iter()
            .for_each(|&(to, cost)| exits.push((to as usize, cost as f32)));
        exits
    }

    fn get_pathing_distance(&self, a: usize, b: usize) -> f32 {
        self.apart(a as u32, b as u32) as f32
    }
}

pub fn run() {
    heading(&COLUMNS);
    for compare in [paths, fields, flight, plain_paths] {
        for preset in ["cave", "rooms"] {
            for (width, height) in SIZES {
                let recipe = Recipe::preset(preset)
                    .expect("a preset")
                    .with_size(width, height);
                let muddy = recipe
                    .with_step(Patches::new("mud"))
                    .with_step(Patches::new("rubble"));
                let map = muddy.generate(1).expect("a valid recipe");
                let costs = map
                    .tiles()
                    .map(|(pos, tile)| map.costs()(pos, tile))
                    .collect();
                compare(
                    &format!("`{preset}` {width}x{height}"),
                    &map,
                    &Grid { width, costs },
                );
            }
        }
    }
}

fn finder() -> CostFinder {
    CostFinder::new(Moves::Eight).with_true_diagonals()
}

fn field() -> CostField {
    CostField::new(Moves::Eight).with_true_diagonals()
}

fn units(cost: f32) -> u32 {
    (cost * STRAIGHT as f32).round() as u32
}

fn paths(name: &str, map: &Map, grid: &Grid) {
    let spots = spots(map, 16_384 / map.size().x);
    let pairs = spots.as_chunks::<2>().0;
    let cells: Vec<_> = pairs
        .iter()
        .map(|pair| pair.map(|pos| grid.cell(pos)))
        .collect();
    let steps = |&cell: &u32| grid.steps::<false>(cell);
    let by_astar = |[a, b]: [u32; 2]| astar(&a, steps, |&c| grid.apart(c, b), |&c| c == b);
    let by_bracket = |[a, b]: [u32; 2]| a_star_search(a, b, grid);
    let ours = |finder: &mut CostFinder, [a, b]: [IVec2; 2]| {
        finder.path(map, a, b, map.costs()).map(|it| units(it.1))
    };
    let mut kept = finder();
    for (&pair, &cells) in pairs.iter().zip(&cells) {
        assert_eq!(ours(&mut kept, pair), by_astar(cells).map(|it| it.1));
    }
    let times = medians([
        over(pairs, |pair| ours(&mut kept, pair)),
        over(pairs, |pair| ours(&mut finder(), pair)),
        over(&cells, by_astar),
        over(&cells, |[a, b]| {
            fringe(&a, steps, |&c| grid.apart(c, b), |&c| c == b)
        }),
        over(&cells, by_bracket),
    ]);
    let peers = 2 + usize::from(cells.iter().all(|&pair| by_bracket(pair).success));
    report(
        "path with costs",
        name,
        pairs.len(),
        &times,
        &["`astar`", "`fringe`", "bracket"][..peers],
    );
}

fn fields(name: &str, map: &Map, grid: &Grid) {
    let (spots, size) = (spots(map, 3 * 1024 / map.size().x), map.size());
    let groups = spots.as_chunks::<3>().0;
    let ours = |field: &mut CostField, group: [IVec2; 3]| {
        field
            .compute(map, group.into_iter().zip([0.0, 5.0, 20.0]), map.costs())
            .expect("floor");
        field.get(map.goal()).map(units)
    };
    let by_dijkstra = |group: [IVec2; 3]| {
        grid.field(
            &Vec::from_iter(
                group
                    .map(|pos| grid.cell(pos))
                    .into_iter()
                    .zip([0.0, 5.0, 20.0].map(units)),
            ),
            grid.cell(map.goal()),
        )
    };
    // Its sources have no weights.
    let mut theirs = DijkstraMap::new_empty(size.x, size.y, f32::MAX);
    let by_bracket = |group: [IVec2; 3]| {
        DijkstraMap::clear(&mut theirs);
        DijkstraMap::build(&mut theirs, &group.map(|pos| grid.cell(pos) as usize), grid);
    };
    let mut kept = field();
    assert_eq!(ours(&mut kept, groups[0]), Some(by_dijkstra(groups[0])));
    let times = medians([
        over(groups, |group| ours(&mut kept, group)),
        over(groups, |group| ours(&mut field(), group)),
        over(groups, by_dijkstra),
        over(groups, by_bracket),
    ]);
    report(
        "field, 3 sources",
        name,
        groups.len(),
        &times,
        &["`dijkstra_all`", "bracket"],
    );
}

fn flight(name: &str, map: &Map, grid: &Grid) {
    let (mut danger, mut kept) = (field(), field());
    danger
        .compute(map, [(map.start(), 0.0)], map.costs())
        .expect("floor");
    let lures = map
        .bounds()
        .positions()
        .filter_map(|pos| Some((grid.cell(pos), (1 << 28) - units(danger.get(pos)?) * 6 / 5)));
    let lures: Vec<_> = lures.collect();
    let by_dijkstra = |()| grid.field(&lures, grid.cell(map.start()));
    kept.flee(map, &danger, map.costs());
    assert_eq!(
        kept.get(map.start()).map(|value| units(-value)),
        Some((1 << 28) - by_dijkstra(()))
    );
    let times = medians([
        over(&[()], |()| kept.flee(map, &danger, map.costs())),
        over(&[()], |()| field().flee(map, &danger, map.costs())),
        over(&[()], by_dijkstra),
    ]);
    report("flee field", name, 1, &times, &["`dijkstra_all`"]);
}

/// With no costs, which is all that jump point search can do.
fn plain_paths(name: &str, map: &Map, _: &Grid) {
    let spots = spots(map, 16_384 / map.size().x);
    let pairs = spots.as_chunks::<2>().0;
    let mut grid = PathingGrid::new(map.size().x as usize, map.size().y as usize, false);
    map.tiles()
        .for_each(|(pos, tile)| grid.set(pos.x, pos.y, tile.blocks_movement()));
    grid.generate_components();
    let theirs = |[a, b]: [IVec2; 2]| {
        grid.get_path_single_goal(Point::new(a.x, a.y), Point::new(b.x, b.y), false)
            .expect("a path")
    };
    let fresh = || Pathfinder::new(Moves::Eight).with_true_diagonals();
    let length = |path: &[IVec2]| {
        path.windows(2)
            .map(|it| (it[0] - it[1]).as_vec2().length())
            .sum::<f32>()
    };
    let mut kept = fresh();
    for &[a, b] in pairs {
        // It cuts corners, so its paths can be shorter.
        let least = length(&Vec::from_iter(
            theirs([a, b]).iter().map(|it| IVec2::new(it.x, it.y)),
        ));
        let ours = length(kept.path(map, a, b, passable).expect("a path"));
        assert!((0.99 * least..=1.42 * least).contains(&ours));
    }
    let times = medians([
        over(pairs, |[a, b]| {
            kept.path(map, a, b, passable).map(<[_]>::len)
        }),
        over(pairs, |[a, b]| {
            fresh().path(map, a, b, passable).map(<[_]>::len)
        }),
        over(pairs, theirs),
    ]);
    report(
        "eight-way path",
        name,
        pairs.len(),
        &times,
        &["grid_pathfinding"],
    );
}
