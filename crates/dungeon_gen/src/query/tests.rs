//! Every query against brute force or a published crate, on random grids.

use std::collections::{BTreeSet, HashMap, HashSet};

use glam::{IVec2, ivec2, uvec2};
use pathfinding::prelude::{bfs, dijkstra_all};
use proptest::{prelude::*, test_runner::RngSeed};

use super::{moves::StepTable, *};
use crate::{
    grid::TileRect,
    level::{Layout, Lock, Room},
};

fn put(layout: &mut Layout, pos: IVec2, tile: Tile) {
    let cell = layout.cell(pos);
    layout.grid[cell] = tile;
}

/// The layout drawn by `rows`, top row first, with ends and up to two locks.
fn drawn(rows: &[&str]) -> Layout {
    let mut layout = Layout::solid(uvec2(rows[0].len() as u32, rows.len() as u32));
    let mut marks = HashMap::new();
    for (row, y) in rows.iter().rev().zip(0..) {
        for (glyph, x) in row.chars().zip(0..) {
            let gate = matches!(glyph, 'A' | 'B').then_some(Tile::Locked);
            let tile = Tile::from_glyph(glyph).or(gate).unwrap_or(Tile::Floor);
            put(&mut layout, ivec2(x, y), tile);
            marks.insert(glyph, ivec2(x, y));
        }
    }
    layout.ends = marks.get(&'S').copied().zip(marks.get(&'G').copied());
    for (key, gate) in [('a', 'A'), ('b', 'B')] {
        if let Some(&key) = marks.get(&key) {
            let gate = vec![marks[&gate]];
            layout.locks.push(Lock {
                key,
                gate,
                optional: false,
            });
        }
    }
    layout
}

fn all_floor(side: u32) -> Layout {
    let mut layout = Layout::solid(uvec2(side, side));
    for span in layout.spans(layout.bounds()) {
        layout.grid[span].fill(Tile::Floor);
    }
    layout
}

/// Grids with no rim, from empty to nearly solid.
fn layouts() -> impl Strategy<Value = Layout> {
    (1..28u32, 1..28u32, 0..50u8).prop_flat_map(|(width, height, walls)| {
        prop::collection::vec(0..100u8, (width * height) as usize).prop_map(move |rolls| {
            let mut layout = Layout::solid(uvec2(width, height));
            for (pos, roll) in layout.bounds().positions().zip(rolls) {
                let tile = match roll {
                    _ if roll < walls => Tile::Wall,
                    98 => Tile::Water,
                    99 => Tile::Door,
                    _ => Tile::Floor,
                };
                put(&mut layout, pos, tile);
            }
            layout
        })
    })
}

/// Numbers that [`spot`] turns into positions.
fn spots() -> impl Strategy<Value = Vec<usize>> {
    prop::collection::vec(0..10_000usize, 8)
}

/// A position on the map, or now and then just off it.
fn spot(layout: &Layout, n: usize) -> IVec2 {
    let area = layout.bounds().grow(i32::from(n.is_multiple_of(13)));
    area.positions().cycle().nth(n).unwrap()
}

fn any_moves() -> impl Strategy<Value = Moves> {
    prop::sample::select(&[Moves::Four, Moves::Eight][..])
}

/// A rule that depends on position, lets some walls through and must stay on the map.
fn odd_rule(layout: &Layout) -> impl Fn(IVec2, Tile) -> bool + Copy {
    move |pos, tile| {
        assert_eq!(layout.get(pos), Some(tile));
        tile.is_walkable() != ((pos.x * 7 + pos.y * 3) % 11 == 0)
    }
}

fn legal_moves(layout: &Layout, moves: Moves, pos: IVec2) -> Vec<IVec2> {
    let open = |pos| layout.get(pos).is_some_and(|t| odd_rule(layout)(pos, t));
    let legal = |&to: &IVec2| {
        let allowed = moves == Moves::Eight || to.x == pos.x || to.y == pos.y;
        let touched = [to, ivec2(to.x, pos.y), ivec2(pos.x, to.y)];
        to != pos && allowed && touched.into_iter().all(open)
    };
    let around = TileRect::tile(pos).grow(1).positions();
    around.filter(legal).collect()
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 200,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn paths_are_legal_and_as_short_as_the_pathfinding_crates(
        maps in [layouts(), layouts()],
        moves in any_moves(),
        limit in 0..60u32,
        spots in spots(),
    ) {
        let mut finder = Pathfinder::new(moves).with_limit(limit);
        for (pair, layout) in spots.windows(2).zip(maps.iter().cycle()) {
            let (from, to) = (spot(layout, pair[0]), spot(layout, pair[1]));
            let rule = odd_rule(layout);
            let expected = layout.get(from).filter(|&tile| rule(from, tile))
                .and_then(|_| bfs(&from, |&pos| legal_moves(layout, moves, pos), |&pos| pos == to))
                .filter(|path| path.len() as u32 <= limit + 1);
            let path = finder.path(layout, from, to, rule);
            assert_eq!(path.map(<[_]>::len), expected.map(|path| path.len()));
            if let Some(path) = path {
                assert_eq!((path[0], path[path.len() - 1]), (from, to));
                for step in path.windows(2) {
                    assert!(legal_moves(layout, moves, step[0]).contains(&step[1]));
                }
            }
        }
    }

    #[test]
    fn distances_match_the_pathfinding_crates(
        maps in [layouts(), layouts()],
        moves in any_moves(),
        limit in 0..40u32,
        spots in spots(),
    ) {
        let mut field = DistanceField::new(moves).with_limit(limit);
        for (pair, layout) in spots.windows(2).zip(maps.iter().cycle()) {
            let sources = [pair[0], pair[1], pair[0]].map(|n| spot(layout, n));
            let rule = odd_rule(layout);
            let valid = sources.iter().all(|&pos| layout.get(pos).is_some_and(|t| rule(pos, t)));
            assert_eq!(field.compute(layout, sources, rule).is_ok(), valid);

            // `None` stands one free step before every source.
            let costs = dijkstra_all(&None, |&pos| match pos {
                Some(pos) => legal_moves(layout, moves, pos).iter().map(|&p| (Some(p), 1)).collect(),
                None if valid => sources.map(|source| (Some(source), 0)).to_vec(),
                None => Vec::new(),
            });
            let expected = |pos| costs.get(&Some(pos)).map(|c| c.1).filter(|&c| c <= limit);
            let around = layout.bounds().grow(2).positions();
            for pos in around.clone() {
                assert_eq!(field.get(pos), expected(pos));
                let next = field.downhill(pos);
                assert_eq!(next.and_then(expected), expected(pos).and_then(|c| c.checked_sub(1)));
                assert!(next.is_none_or(|next| legal_moves(layout, moves, pos).contains(&next)));
            }
            assert_eq!(field.reached().len(), around.filter_map(expected).count());
            assert!(field.reached().is_sorted_by_key(|pos| expected(pos).unwrap()));
        }
    }

    #[test]
    fn sight_matches_the_symmetric_shadowcasting_crate_but_for_corners(
        layout in layouts(),
        radii in prop::collection::vec(0..30u32, 8),
        spots in spots(),
    ) {
        let mut view = FieldOfView::default();
        let smoke = |pos: IVec2, tile: Tile| {
            assert_eq!(layout.get(pos), Some(tile));
            tile.blocks_sight() || (pos.x + pos.y * 5) % 31 == 0
        };
        for (n, radius) in spots.into_iter().zip(radii) {
            let origin = spot(&layout, n);
            let valid = layout.get(origin).is_some_and(|tile| tile != Tile::Wall);
            assert_eq!(view.compute(&layout, origin, radius, smoke).is_ok(), valid);

            let mut expected = HashSet::new();
            let ours = |(x, y): (isize, isize)| ivec2(x as i32, y as i32);
            let in_range = |pos: IVec2| (pos - origin).as_vec2().length().round() <= radius as f32;
            if valid {
                symmetric_shadowcasting::compute_fov(
                    (origin.x as isize, origin.y as isize),
                    &mut |at| layout.get(ours(at)).is_none_or(|tile| smoke(ours(at), tile)),
                    &mut |at| _ = expected.insert(ours(at)),
                );
            }
            expected.retain(|&pos| layout.get(pos).is_some() && in_range(pos));
            // The crate lets light through between two blockers that touch at a corner.
            let blocks = |pos| pos != origin && layout.get(pos).is_some_and(|tile| smoke(pos, tile));
            let corners = layout.bounds().positions().flat_map(|a| [(a, a + 1), (a, a + ivec2(-1, 1))]);
            let corners: Vec<_> = corners.filter(|&(a, b)| blocks(a) && blocks(b)).collect();
            let parts = |(a, b): (IVec2, IVec2), (c, d): (IVec2, IVec2)| (b - a).perp_dot(c - a) * (b - a).perp_dot(d - a) < 0;
            let is_behind_one = |pos| corners.iter().any(|&it| parts(it, (origin, pos)) && parts((origin, pos), it));
            expected.retain(|&pos| if blocks(pos) && !corners.is_empty() { view.contains(pos) } else { !is_behind_one(pos) });
            assert_eq!(view.tiles().len(), expected.len());
            assert!(view.tiles().iter().all(|pos| expected.contains(pos)));
            for pos in layout.bounds().grow(2).positions() {
                assert_eq!(view.contains(pos), expected.contains(&pos));
            }
        }
    }

    #[test]
    fn eight_way_paths_have_the_fewest_diagonals(layout in layouts(), spots in spots()) {
        const STEP: u32 = 10_000;
        let (mut finder, mut field) = (Pathfinder::new(Moves::Eight), DistanceField::new(Moves::Eight));
        let cost = |a: IVec2, b: IVec2| STEP + a.manhattan_distance(b) - 1;
        let length = |path: &[IVec2]| path.windows(2).map(|step| cost(step[0], step[1])).sum::<u32>();
        for to in spots.iter().map(|&n| spot(&layout, n)) {
            if field.compute(&layout, [to], odd_rule(&layout)).is_err() {
                continue;
            }
            let best = dijkstra_all(&to, |&pos| {
                legal_moves(&layout, Moves::Eight, pos).into_iter().map(move |next| (next, cost(pos, next)))
            });
            for (&from, &(_, least)) in &best {
                let downhill: Vec<_> = std::iter::successors(Some(from), |&pos| field.downhill(pos)).collect();
                assert_eq!(length(&downhill), least);
                assert_eq!(finder.path(&layout, from, to, odd_rule(&layout)).map(length), Some(least));
            }
        }
    }

    #[test]
    fn sight_is_symmetric(layout in layouts(), radius in 0..20u32, n in 0..10_000usize) {
        let clear = layout.tiles().filter(|(_, tile)| !tile.blocks_sight());
        let clear: Vec<_> = clear.map(|(pos, _)| pos).collect();
        prop_assume!(!clear.is_empty());
        let origin = clear[n % clear.len()];
        let view = layout.field_of_view(origin, radius).unwrap();
        for pos in clear {
            let back = layout.field_of_view(pos, radius).unwrap();
            assert_eq!(view.contains(pos), back.contains(origin));
        }
    }

    #[test]
    fn rectangles_cover_each_solid_tile_once(layout in layouts(), spots in spots()) {
        let rule = odd_rule(&layout);
        let (a, b) = (spot(&layout, spots[0]), spot(&layout, spots[1]));
        let part = TileRect { min: a.min(b), max: a.max(b) };
        for area in [layout.bounds().grow(i32::MAX), part, TileRect { min: a, max: b }] {
            let rectangles = layout.rectangles(area, rule);
            assert!(rectangles.iter().all(|rectangle| !rectangle.is_empty()));
            let mut covered: Vec<_> = rectangles.iter().flat_map(|r| r.positions()).collect();
            covered.sort_by_key(|pos| (pos.y, pos.x));
            let solid = layout.tiles().filter(|&(pos, tile)| area.contains(pos) && rule(pos, tile));
            assert_eq!(covered, solid.map(|(pos, _)| pos).collect::<Vec<_>>());
        }
    }

    #[test]
    fn regions_partition_the_ground(mut layout in layouts(), spots in spots()) {
        for &n in &spots[..spots[0] % 4] {
            let bounds = TileRect::new(spot(&layout, n), ivec2(5, 4)).intersect(layout.bounds());
            layout.rooms.push(Room::new(bounds));
        }
        let regions = layout.regions();
        for pos in layout.bounds().grow(1).positions() {
            assert_eq!(regions.at(pos).is_some(), layout.is_walkable(pos));
        }
        let sides = |pos: IVec2| IVec2::AXES.into_iter().flat_map(move |by| [pos + by, pos - by]);
        for (number, region) in regions.iter().enumerate() {
            let inside = |pos: &IVec2| regions.at(*pos) == Some(number);
            let tiles: Vec<_> = layout.bounds().positions().filter(inside).collect();
            assert_eq!(regions.positions(number).collect::<Vec<_>>(), tiles);
            assert_eq!(region.area as usize, tiles.len());
            assert!(tiles.contains(&region.center));
            let squares = tiles.iter().map(|&pos| TileRect::tile(pos));
            assert_eq!(squares.reduce(TileRect::union), Some(region.bounds));

            let beside = tiles.iter().flat_map(|&pos| sides(pos)).filter(|pos| !inside(pos));
            let touched: BTreeSet<_> = beside.filter_map(|pos| regions.at(pos)).collect();
            assert_eq!(region.neighbours, Vec::from_iter(touched));

            let room = match region.kind {
                RegionKind::Room(room) => Some(room),
                _ => None,
            };
            for &pos in &tiles {
                assert_eq!(layout.rooms.iter().rposition(|room| room.contains(pos)), room);
            }
            let joined = pathfinding::prelude::bfs_reach(tiles[0], |&pos| sides(pos).filter(inside));
            assert!(room.is_some() || joined.count() == tiles.len());
        }
    }
}

#[test]
fn masks_number_the_neighbours_clockwise_from_north() {
    let wall = |_, tile| tile == Tile::Wall;
    let layout = drawn(&["###", ".##", "##."]);
    // NW and SW lack their west edge.
    assert_eq!(layout.blob_mask(ivec2(1, 1), wall), Some(1 + 2 + 4 + 16));
    assert_eq!(layout.edge_mask(ivec2(1, 1), wall), Some(1 + 2 + 4));
    // Off the map is wall.
    assert_eq!(
        layout.blob_mask(ivec2(0, 2), wall),
        Some(1 + 2 + 4 + 64 + 128)
    );
    assert_eq!(layout.edge_mask(ivec2(0, 0), wall), Some(2 + 4 + 8));
    assert_eq!(layout.edge_mask(ivec2(1, 1), |pos, _| pos.x < 1), Some(8));
}

#[test]
fn an_eight_way_path_across_a_room_stays_by_the_line() {
    let (room, from, to) = (all_floor(14), ivec2(1, 6), ivec2(12, 5));
    let mut finder = Pathfinder::new(Moves::Eight);
    let path = finder.path(&room, from, to, passable).unwrap();
    assert!(path.len() == 12 && path.iter().all(|pos| (5..=6).contains(&pos.y)));
}

#[test]
fn sight_stops_where_two_walls_touch_at_a_corner() {
    let layout = drawn(&["S.#.", "..#.", ".#G.", ".##.", "...."]);
    let (start, goal) = layout.ends.unwrap();
    for (from, to) in [(start, goal), (goal, start)] {
        assert!(!layout.field_of_view(from, 9).unwrap().contains(to));
    }
}

#[test]
fn there_are_47_blob_masks() {
    let layout = all_floor(3);
    let mask =
        |bits: u32| layout.blob_mask(IVec2::ONE, |pos, _| bits >> (pos.y * 3 + pos.x) & 1 == 1);
    assert_eq!((0..512).map(mask).collect::<HashSet<_>>().len(), 47);
}

#[test]
fn a_room_has_four_walls() {
    let layout = drawn(&["######", "##..##", "##..##", "######", "######"]);
    assert_eq!(layout.wall_rectangles().len(), 4);
}

#[test]
fn bad_positions_are_refused() {
    let layout = drawn(&["#.."]);
    let (wall, floor) = (ivec2(0, 0), ivec2(1, 0));
    let off_map = [IVec2::MIN, IVec2::MAX, ivec2(3, 0), ivec2(1, -1)];
    let errors = off_map.map(|pos| (pos, QueryError::OffMap(pos)));
    for (pos, error) in errors
        .into_iter()
        .chain([(wall, QueryError::Blocked(wall))])
    {
        assert_eq!(
            layout
                .shortest_path(floor, pos)
                .or(layout.shortest_path(pos, floor)),
            None
        );
        assert_eq!(layout.distances([floor, pos]).unwrap_err(), error);
        assert_eq!(layout.distances([floor]).unwrap().downhill(pos), None);
        assert_eq!(layout.field_of_view(pos, 3).unwrap_err(), error);
        assert_eq!(layout.regions().at(pos), None);
        assert_eq!(layout.blob_mask(pos, opaque).is_some(), pos == wall);
    }
}

#[test]
fn sight_needs_no_stack_on_the_longest_map() {
    let layout = drawn(&[&".".repeat(crate::MAX_SIDE as usize)]);
    let view = layout.field_of_view(IVec2::ZERO, u32::MAX).unwrap();
    assert_eq!(view.tiles().len(), crate::MAX_SIDE as usize);
}

#[test]
fn the_route_fetches_the_keys_that_it_needs() {
    let mut layout = drawn(&["a.S.A.B.G", "#####b###"]);
    let xs = |layout: &Layout| Some(Vec::from_iter(layout.route()?.iter().map(|pos| pos.x)));
    assert_eq!(
        xs(&layout).unwrap(),
        [2, 1, 0, 1, 2, 3, 4, 5, 5, 5, 6, 7, 8]
    );
    put(&mut layout, ivec2(4, 1), Tile::OpenDoor);
    assert_eq!(xs(&layout).unwrap(), [2, 3, 4, 5, 5, 5, 6, 7, 8]);
    put(&mut layout, ivec2(7, 1), Tile::Water);
    assert_eq!(xs(&layout), None);
}

#[test]
fn caves_split_where_they_narrow() {
    let regions = drawn(&[
        ".......###.......#####...",
        ".......###.......#####...",
        ".........................",
        ".................#####...",
        "..................####...",
        ".......###.......#####...",
        ".......###.......#####...",
    ])
    .regions();
    let [left, middle, nook, tunnel, right] =
        [(3, 3), (13, 3), (17, 2), (19, 4), (23, 3)].map(|pos| regions.at(pos.into()).unwrap());
    assert_eq!((regions.len(), nook), (4, middle));
    for (number, region) in regions.iter().enumerate() {
        assert_eq!(region.kind == RegionKind::Corridor, number == tunnel);
    }
    assert_eq!(regions[left].neighbours, [middle]);
    assert_eq!(regions[tunnel].neighbours, [middle, right]);
}

#[test]
fn repeated_queries_allocate_nothing() {
    let mut layout = all_floor(64);
    for pos in layout
        .bounds()
        .positions()
        .filter(|p| p.x % 3 == 2 && p.y % 4 == 1)
    {
        put(&mut layout, pos, Tile::Wall);
    }
    let mut finder = Pathfinder::new(Moves::Eight);
    let (mut field, mut view) = (DistanceField::default(), FieldOfView::default());
    let mut turns = || {
        for player in (1..60)
            .map(|n| ivec2(n, n))
            .filter(|&pos| layout.is_walkable(pos))
        {
            finder.path(&layout, IVec2::ZERO, player, passable).unwrap();
            field.compute(&layout, [player], passable).unwrap();
            view.compute(&layout, player, 12, opaque).unwrap();
        }
    };
    assert!(allocation_counter::measure(&mut turns).count_total > 0);
    assert_eq!(allocation_counter::measure(&mut turns).count_total, 0);
}

#[test]
fn short_queries_look_only_at_what_is_near() {
    let (layout, here) = (all_floor(1024), ivec2(500, 500));
    let near = |pos: IVec2| assert!((pos - here).abs().max_element() <= 11);
    let fenced = here + ivec2(3, 3);
    let rule = |pos: IVec2, _| {
        near(pos);
        (pos - fenced).abs().max_element() != 1
    };
    let mut finder = Pathfinder::default();
    assert!(finder.path(&layout, here, here - 5, rule).is_some());
    assert!(
        finder
            .with_limit(10)
            .path(&layout, here, fenced, rule)
            .is_none()
    );
    let mut field = DistanceField::default().with_limit(10);
    field.compute(&layout, [here], rule).unwrap();
    let mut view = FieldOfView::default();
    let look = || view.compute(&layout, here, 10, |p, t| !rule(p, t)).unwrap();
    assert!(allocation_counter::measure(look).bytes_max < 10_000);
}

#[test]
fn the_step_table_starts_over_before_it_overflows() {
    let layout = all_floor(2);
    let mut table = StepTable::default();
    table.begin(&layout);
    table.top = u32::MAX / 2 + 1;
    table.marks.fill(table.top);
    table.begin(&layout);
    assert_eq!((table.base, table.get(IVec2::ZERO)), (1, None));
}
