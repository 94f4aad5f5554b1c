//! Walling up a cut across open ground, but for a door.
//!
//! ```text
//! ..X.....      ..##....
//! ...X....      ...##...
//! ....X...  ->  ....A...    each piece of the cut gets one door, and
//! .....X..      ....##..    floor that is then out of reach is filled
//! ```

use glam::IVec2;

use crate::{
    draft::Draft,
    grid::{Bits, Grid, SIDES, Tile, TileRect},
    search::Flood,
    steps::common::{doorways::Frame, out_of_reach},
};

/// How many tiles of a piece, from its middle outwards, are tried for the door.
const SITES: usize = 16;

/// Whether the gate tile `cell` is part of a door in a wall that is no longer than it has to be.
pub(super) fn is_framed(draft: &Draft, cell: usize, in_gate: impl Fn(usize) -> bool) -> bool {
    let is_part = |pos| draft.is_walkable(pos) && in_gate(draft.cell(pos));
    Frame::around(draft, draft.pos(cell), draft.tunnel_width.max(3), is_part).is_some()
}

/// Narrows each of the cuts to doors, and returns those. `None` if that would cut off something that
/// has been placed, or much of the floor.
pub(super) fn build(draft: &mut Draft, cuts: Vec<Vec<usize>>) -> Option<Vec<Vec<usize>>> {
    let floor = Bits::walkable(draft).count();
    let mut spared = Bits::of(draft, cuts.iter().flatten().copied());
    let mut gates = Vec::new();
    for cut in cuts {
        let in_cut = |cell| cut.binary_search(&cell).is_ok();
        let (mut gate, loose): (Vec<_>, Vec<_>) = cut
            .iter()
            .partition(|&&cell| is_framed(draft, cell, in_cut));
        if !loose.is_empty() {
            let mut site = Site::new(draft, &cut, &loose, &mut spared);
            for piece in pieces(site.draft, &loose) {
                gate.extend(site.narrow(&piece));
            }
        }
        gates.push(gate);
    }
    let lost = out_of_reach(draft);
    if !lost.clone().and(&draft.reserved).is_empty() || lost.count() > 24 + floor / 16 {
        return None;
    }
    lost.iter().for_each(|cell| draft.put(cell, Tile::Wall));
    for gate in &mut gates {
        gate.retain(|&cell| draft[cell].is_walkable());
        gate.sort_unstable();
    }
    let mut flood = Flood::default();
    flood.sweep(draft, [draft.end_cells().0]);
    (flood.missed().is_none() && gates.iter().all(|gate| !gate.is_empty())).then_some(gates)
}

/// The groups of `cells` that touch, if only at a corner.
fn pieces(grid: &Grid, cells: &[usize]) -> Vec<Vec<usize>> {
    let mut left = Bits::of(grid, cells.iter().copied());
    let mut pieces = Vec::new();
    for &first in cells {
        let (mut piece, mut next) = (Vec::new(), vec![first]);
        while let Some(cell) = next.pop() {
            if left.contains(cell) {
                left.remove(cell);
                piece.push(cell);
                next.extend(grid.sides(cell).into_iter().chain(grid.corners(cell)));
            }
        }
        pieces.extend((!piece.is_empty()).then_some(piece));
    }
    pieces
}

/// The two sides of one cut.
struct Site<'a> {
    draft: &'a mut Draft,
    /// The start's side.
    near: Bits,
    /// The tiles of the cut that are on neither side yet.
    loose: Bits,
    /// Other gates, and the doors built so far with the ground before and behind them.
    spared: &'a mut Bits,
}

/// A door with a square of floor on either side, and the wall that keeps the two sides apart.
struct Plan {
    door: Vec<usize>,
    squares: [Vec<usize>; 2],
    walls: Vec<usize>,
    /// How many tiles change sides or are built on.
    cost: usize,
}

impl<'a> Site<'a> {
    fn new(draft: &'a mut Draft, cut: &[usize], loose: &[usize], spared: &'a mut Bits) -> Self {
        let mut flood = Flood::default();
        flood.reset(draft, Tile::is_walkable);
        cut.iter().for_each(|&cell| flood.set_open(cell, false));
        flood.spread(draft, [draft.end_cells().0]);
        loose.iter().for_each(|&cell| spared.remove(cell));
        Self {
            near: flood.reached_set(draft),
            loose: Bits::of(draft, loose.iter().copied()),
            draft,
            spared,
        }
    }

    /// Walls up `piece`, and returns the door in it if there is room for one.
    fn narrow(&mut self, piece: &[usize]) -> Vec<usize> {
        let mut sites: Vec<_> = piece.iter().map(|&cell| self.draft.pos(cell)).collect();
        let middle = sites
            .iter()
            .map(|pos| pos.as_i64vec2())
            .reduce(|a, b| a + b)
            .unwrap_or_default();
        let middle = (middle / piece.len() as i64).as_ivec2();
        sites.sort_by_cached_key(|pos| pos.manhattan_distance(middle));
        let reach = 1 + self.draft.tunnel_width / 2;
        let corners = sites
            .iter()
            .take(SITES)
            .flat_map(|&pos| TileRect::tile(pos).grow(reach).positions());
        let plans = corners.flat_map(|corner| SIDES.map(|onward| (corner, onward)));
        let best = plans
            .filter_map(|(corner, onward)| self.plan(corner, onward))
            .min_by_key(|plan| plan.cost);

        let (door, mut walls) = best.map_or_else(
            Default::default,
            |Plan {
                 door,
                 squares,
                 walls,
                 ..
             }| {
                for &cell in squares.iter().flatten().chain(&door) {
                    self.loose.remove(cell);
                    self.near.remove(cell);
                    self.spared.insert(cell);
                }
                squares[0]
                    .iter()
                    .for_each(|&cell| _ = self.near.insert(cell));
                (door, walls)
            },
        );
        walls.extend(piece.iter().filter(|&&cell| self.loose.contains(cell)));
        walls
            .iter()
            .for_each(|&cell| self.draft.put(cell, Tile::Wall));
        self.close_corners(walls);
        door
    }

    /// A door with its bottom-left tile at `corner`, through which one walks `onward`.
    fn plan(&self, corner: IVec2, onward: IVec2) -> Option<Plan> {
        let (draft, width) = (&*self.draft, self.draft.tunnel_width);
        let along = IVec2::ONE - onward.abs();
        let row = |ahead: i32| (0..width).map(move |n| corner + along * n + onward * ahead);
        let usable = |pos| {
            let cell = draft.is_walkable(pos).then(|| draft.cell(pos));
            cell.filter(|&cell| !self.spared.contains(cell) && !draft.sealed.contains(cell))
        };
        let door = row(0).map(|pos| usable(pos).filter(|&cell| !draft.reserved.contains(cell)));
        let door: Vec<_> = door.collect::<Option<_>>()?;
        let square = |sign: i32| {
            (1..=width)
                .flat_map(|n| row(sign * n))
                .map(usable)
                .collect::<Option<Vec<_>>>()
        };
        let squares = [square(-1)?, square(1)?];

        let jambs = [corner - along, corner + along * width].map(|pos| draft.cell(pos));
        let mut walls: Vec<_> = jambs
            .into_iter()
            .filter(|&cell| draft[cell] != Tile::Wall)
            .collect();
        let mut cost = 0;
        for (square, is_near) in squares.iter().zip([true, false]) {
            let is_placed = |cell: usize| draft[cell].is_walkable() && !self.loose.contains(cell);
            let is_stranger = |cell: usize| is_placed(cell) && self.near.contains(cell) != is_near;
            let around = square.iter().flat_map(|&cell| draft.sides(cell));
            let around = around.filter(|cell| !square.contains(cell) && !door.contains(cell));
            if around
                .clone()
                .filter(|&cell| is_placed(cell) && !is_stranger(cell))
                .count()
                < width as usize
            {
                return None;
            }
            walls.extend(around.filter(|&cell| is_stranger(cell)));
            cost += 2 * square.iter().filter(|&&cell| is_stranger(cell)).count();
        }
        cost += walls
            .iter()
            .filter(|&&cell| !self.loose.contains(cell))
            .count();
        walls
            .iter()
            .all(|&cell| self.may_build(cell))
            .then_some(Plan {
                door,
                squares,
                walls,
                cost,
            })
    }

    fn may_build(&self, cell: usize) -> bool {
        !self.draft.reserved.contains(cell) && !self.spared.contains(cell)
    }

    /// Thickens new walls where they touch others only at a corner, which would look like a gap.
    fn close_corners(&mut self, mut walls: Vec<usize>) {
        while let Some(wall) = walls.pop() {
            for (across, up) in [(-1, -1), (1, -1), (-1, 1), (1, 1)] {
                let [corner, a, b] =
                    [(across, up), (across, 0), (0, up)].map(|by| self.draft.step(wall, by.into()));
                if [corner, a, b].map(|cell| self.draft[cell].is_walkable()) == [false, true, true]
                    && let Some(cell) = [a, b].into_iter().find(|&cell| self.may_build(cell))
                {
                    self.draft.put(cell, Tile::Wall);
                    walls.push(cell);
                }
            }
        }
    }
}
