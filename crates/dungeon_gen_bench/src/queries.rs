//! Paths, distance fields and sight beside their peers, and every query's time per tile.
//!
//! All contenders get the same maps and positions, and four-way moves. The peers read the map from
//! flat arrays with tiles as plain numbers, which is the fastest form that their APIs take. They
//! reuse memory where they can. Answers are compared before anything is timed.

use std::hint::black_box;

use bracket_pathfinding::prelude::{
    Algorithm2D, BaseMap, DijkstraMap, Point, SmallVec, a_star_search, field_of_view_set,
};
use dungeon_gen::{
    IVec2, Map, Recipe, Rng, Tile,
    query::{DistanceField, FieldOfView, Moves, Pathfinder, opaque, passable},
    steps::Locks,
};
use pathfinding::prelude::{astar, bfs, bfs_bidirectional, dijkstra_all, fringe};

use crate::{
    scaling,
    timing::{Job, SIZES, figure, heading, job, medians},
};

pub const COLUMNS: [&str; 7] = [
    "Query",
    "Map",
    "Ours, µs",
    "Fastest peer",
    "Its µs",
    "Ratio",
    "Ratio, one-off",
];

const RADIUS: u32 = 12;

/// A map with a solid rim, as the peers read it.
struct Grid {
    width: u32,
    open: Vec<bool>,
    opaque: Vec<bool>,
}

impl Grid {
    fn new(map: &Map) -> Self {
        Self {
            width: map.size().x,
            open: map.tiles().map(|(pos, tile)| passable(pos, tile)).collect(),
            opaque: map.tiles().map(|(pos, tile)| opaque(pos, tile)).collect(),
        }
    }

    fn cell(&self, pos: IVec2) -> u32 {
        pos.y as u32 * self.width + pos.x as u32
    }

    fn exits(&self, cell: u32) -> impl Iterator<Item = u32> + use<'_> {
        let sides = [cell - 1, cell + 1, cell - self.width, cell + self.width];
        sides.into_iter().filter(|&side| self.open[side as usize])
    }

    fn steps(&self, cell: u32) -> impl Iterator<Item = (u32, u32)> + use<'_> {
        self.exits(cell).map(|side| (side, 1))
    }

    fn apart(&self, a: u32, b: u32) -> u32 {
        (a % self.width).abs_diff(b % self.width) + (a / self.width).abs_diff(b / self.width)
    }
}

impl BaseMap for Grid {
    fn is_opaque(&self, cell: usize) -> bool {
        self.opaque[cell]
    }

    fn get_available_exits(&self, cell: usize) -> SmallVec<[(usize, f32); 10]> {
        // Pushing is faster here than collecting.
        let mut exits = SmallVec::new();
        self.exits(cell as u32)
            .for_each(|side| exits.push((side as usize, 1.0)));
        exits
    }

    fn get_pathing_distance(&self, a: usize, b: usize) -> f32 {
        self.apart(a as u32, b as u32) as f32
    }
}

impl Algorithm2D for Grid {
    fn dimensions(&self) -> Point {
        Point::new(self.width, self.open.len() as u32 / self.width)
    }
}

pub fn run() {
    heading(&COLUMNS);
    for compare in [paths, distances, sight] {
        for preset in ["cave", "rooms", "labyrinth"] {
            for (width, height) in SIZES {
                let map = generate(preset, width, height);
                let name = format!("`{preset}` {width}x{height}");
                compare(&name, &map, &Grid::new(&map));
            }
        }
    }
}

fn generate(preset: &str, width: u32, height: u32) -> Map {
    let recipe = Recipe::preset(preset)
        .expect("a preset")
        .with_size(width, height);
    recipe.generate(1).expect("a valid recipe")
}

/// Random floor tiles. Small maps get many, so that the processor cannot learn the branches.
pub fn spots(map: &Map, count: u32) -> Vec<IVec2> {
    let mut rng = Rng::new(1);
    let anywhere = std::iter::repeat_with(|| rng.position(map.bounds()));
    let floor = anywhere.filter(|&pos| map.get(pos) == Some(Tile::Floor));
    floor.take(count as usize).collect()
}

pub fn over<'a, T: Copy, R>(inputs: &'a [T], mut query: impl FnMut(T) -> R + 'a) -> Job<'a> {
    job(move |_| inputs.iter().for_each(|&input| _ = black_box(query(input))))
}

/// The first two times are ours, with kept and with fresh memory; the rest are those of `peers`.
pub fn report(query: &str, map: &str, calls: usize, times: &[f64], peers: &[&str]) {
    let named = times[2..].iter().zip(peers);
    let (&best, peer) = named.min_by(|a, b| a.0.total_cmp(b.0)).expect("a peer");
    let [ours, theirs] = [times[0], best].map(|ms| figure(ms * 1e3 / calls as f64));
    let [kept, fresh] = [times[0], times[1]].map(|time| best / time);
    println!("| {query} | {map} | {ours} | {peer} | {theirs} | {kept:.1}x | {fresh:.1}x |");
}

fn paths(name: &str, map: &Map, grid: &Grid) {
    let spots = spots(map, 2 * 16_384 / map.size().x);
    let pairs = spots.as_chunks::<2>().0;
    let cells: Vec<_> = pairs
        .iter()
        .map(|pair| pair.map(|pos| grid.cell(pos)))
        .collect();
    let (exits, steps) = (
        |&cell: &u32| grid.exits(cell),
        |&cell: &u32| grid.steps(cell),
    );
    let by_astar = |[a, b]: [u32; 2]| astar(&a, steps, |&c| grid.apart(c, b), |&c| c == b);
    let by_fringe = |[a, b]: [u32; 2]| fringe(&a, steps, |&c| grid.apart(c, b), |&c| c == b);
    let by_bracket = |[a, b]: [u32; 2]| a_star_search(a, b, grid);
    for (&[from, to], &pair) in pairs.iter().zip(&cells) {
        let expected = by_fringe(pair).map(|(path, _)| path.len());
        assert_eq!(map.shortest_path(from, to).map(|path| path.len()), expected);
    }

    let mut finder = Pathfinder::default();
    let times = medians([
        over(pairs, |[a, b]| {
            finder.path(map, a, b, passable).map(<[_]>::len)
        }),
        over(pairs, |[a, b]| map.shortest_path(a, b)),
        over(&cells, by_astar),
        over(&cells, by_fringe),
        over(&cells, |[a, b]| bfs(&a, exits, |&cell| cell == b)),
        over(&cells, |[a, b]| bfs_bidirectional(&a, &b, exits, exits)),
        over(&cells, by_bracket),
    ]);
    let mut peers = vec!["`astar`", "`fringe`", "`bfs`", "`bfs_bidirectional`"];
    // It gives up after 65,536 tiles. Its paths count even though they are not the shortest.
    if cells.iter().all(|&pair| by_bracket(pair).success) {
        peers.push("bracket");
    }
    report("path", name, pairs.len(), &times, &peers);
}

fn distances(name: &str, map: &Map, grid: &Grid) {
    let (spots, size) = (spots(map, 2048 / map.size().x), map.size());
    let mut theirs = DijkstraMap::new_empty(size.x, size.y, f32::MAX);
    let mut by_bracket = |source: IVec2| {
        DijkstraMap::clear(&mut theirs);
        DijkstraMap::build(&mut theirs, &[grid.cell(source) as usize], grid);
        theirs.map[grid.cell(map.goal()) as usize] as u32
    };
    let one_off = |source| map.distances([source]).expect("floor").get(map.goal());
    assert_eq!(one_off(map.start()), Some(by_bracket(map.start())));

    let mut field = DistanceField::default();
    let times = medians([
        over(&spots, |pos| field.compute(map, [pos], passable)),
        over(&spots, one_off),
        over(&spots, by_bracket),
        over(&spots, |pos| {
            dijkstra_all(&grid.cell(pos), |&cell| grid.steps(cell))
        }),
    ]);
    report(
        "distance field",
        name,
        spots.len(),
        &times,
        &["bracket", "`dijkstra_all`"],
    );
}

fn sight(name: &str, map: &Map, grid: &Grid) {
    let spots = spots(map, 1024);
    let mut seen = Vec::new();
    // It has no radius, so what is out of range blocks. It lists some tiles twice; we never do.
    let mut by_shadowcasting = |origin: IVec2| {
        let pos = |(x, y): (isize, isize)| IVec2::new(x as i32, y as i32);
        let far = |at| pos(at).distance_squared(origin) as u32 > RADIUS * (RADIUS + 1);
        seen.clear();
        symmetric_shadowcasting::compute_fov(
            (origin.x as isize, origin.y as isize),
            &mut |at| far(at) || grid.opaque[grid.cell(pos(at)) as usize],
            &mut |at| seen.extend((!far(at)).then_some(at)),
        );
        seen.len()
    };
    let one_off = |pos| map.field_of_view(pos, RADIUS).expect("floor").tiles().len();
    assert!(
        spots
            .iter()
            .all(|&pos| one_off(pos) <= by_shadowcasting(pos))
    );

    let mut view = FieldOfView::default();
    let times = medians([
        over(&spots, |pos| view.compute(map, pos, RADIUS, opaque)),
        over(&spots, one_off),
        over(&spots, |pos| {
            field_of_view_set(Point::new(pos.x, pos.y), RADIUS as i32, grid)
        }),
        over(&spots, by_shadowcasting),
    ]);
    report(
        "field of view",
        name,
        spots.len(),
        &times,
        &["bracket", "symmetric-shadowcasting"],
    );
}

/// Every query over a whole map, at the sizes of the scaling table.
pub fn run_scaling() {
    fn row<R>(name: &str, recipe: &Recipe, query: impl Fn(&Map) -> R + Copy) {
        scaling::row(name, |width, height| {
            let map = recipe.clone().with_size(width, height).generate(1);
            let map = map.expect("a valid recipe");
            job(move |_| query(&map))
        });
    }
    let wall = |_, tile| tile == Tile::Wall;
    scaling::columns("Query, ns per tile");
    let cave = &Recipe::cave();
    row("path from start to goal, eight-way", cave, |map| {
        let mut finder = Pathfinder::new(Moves::Eight);
        finder
            .path(map, map.start(), map.goal(), passable)
            .map(<[_]>::len)
    });
    row("distance field", cave, |map| map.distances([map.start()]));
    scaling::row("distance field, memory kept", |width, height| {
        let (map, mut field) = (generate("cave", width, height), DistanceField::default());
        job(move |_| field.compute(&map, [map.start()], passable))
    });
    row("field of view, nothing blocking", cave, |map| {
        let mut view = FieldOfView::default();
        view.compute(map, map.start(), u32::MAX, |_, _| false)
            .map(|()| view)
    });
    row("blob masks", cave, |map| {
        let masks = map.tiles().map(|(pos, _)| map.blob_mask(pos, wall));
        masks.flatten().map(u64::from).sum::<u64>()
    });
    row(
        "route through 6 locks",
        &Recipe::rooms().with_step(Locks { count: 6 }),
        |map| map.route(),
    );
    for preset in ["cave", "rooms", "labyrinth"] {
        let recipe = &Recipe::preset(preset).expect("a preset");
        row(&format!("regions, `{preset}`"), recipe, |map| map.regions());
        row(&format!("wall rectangles, `{preset}`"), recipe, |map| {
            map.wall_rectangles()
        });
    }
}
