//! What paths and distance fields share: the legal moves, and a table of steps taken.

use glam::{IVec2, ivec2, uvec2};

use super::QueryError;
use crate::{
    MAX_SIDE,
    grid::{Numbering, SIDES, Tile},
    level::Layout,
};

/// A step of cost 1, and a true diagonal one.
pub(super) const UNIT: u32 = 128;
pub(super) const DIAGONAL: u32 = 181;

/// Each diagonal, with the two places in [`SIDES`] that it passes between.
pub(super) const CORNERS: [(IVec2, usize, usize); 4] = [
    (ivec2(-1, -1), 0, 2),
    (ivec2(1, -1), 1, 2),
    (ivec2(-1, 1), 0, 3),
    (ivec2(1, 1), 1, 3),
];

/// The moves that a walker has. Each counts as one step.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "reflect", derive(bevy_reflect::Reflect))]
pub enum Moves {
    /// Left, right, down and up.
    #[default]
    Four,
    /// Diagonals too, but only where both tiles beside the diagonal are passable: no corner is
    /// cut, so the same tiles can be reached as with four moves. Of the shortest paths, one with
    /// the fewest diagonals is taken.
    Eight,
}

impl Moves {
    /// The steps that `offset` takes with nothing in the way.
    #[inline]
    pub(super) fn length(self, offset: IVec2) -> u32 {
        let offset = offset.abs().as_uvec2();
        match self {
            Self::Four => offset.element_sum(),
            Self::Eight => offset.max_element(),
        }
    }

    /// Whether `step` shortens `offset`.
    #[inline]
    pub(super) fn nears(self, offset: IVec2, step: IVec2) -> bool {
        match self {
            Self::Four => offset.dot(step) > 0,
            Self::Eight => self.length(offset - step) < self.length(offset),
        }
    }

    /// Tells `visit` of each neighbour of `pos`: the step to it, its cell, and whether that step
    /// is legal. Illegal ones are included so that `visit` can do without a branch.
    #[inline(always)]
    pub(super) fn each(
        self,
        layout: &Layout,
        pos: IVec2,
        passable: &impl Fn(IVec2, Tile) -> bool,
        mut visit: impl FnMut(IVec2, usize, bool),
    ) {
        let (here, size) = (layout.cell(pos), layout.size());
        let inside = pos - layout.bounds().min;
        let cell = |by: IVec2| layout.step(here, by);
        let on_map = [
            inside.x > 0,
            inside.x as u32 + 1 < size.x,
            inside.y > 0,
            inside.y as u32 + 1 < size.y,
        ];
        let mut open = [false; 4];
        for (n, &side) in SIDES.iter().enumerate() {
            open[n] = on_map[n] && passable(pos + side, layout[cell(side)]);
            visit(side, cell(side), open[n]);
        }
        if self == Self::Eight {
            for &(corner, a, b) in &CORNERS {
                let to = pos + corner;
                let free = on_map[a] && on_map[b] && passable(to, layout[cell(corner)]);
                visit(corner, cell(corner), free & open[a] & open[b]);
            }
        }
    }
}

/// The cell of `pos`, if a walker can stand there.
pub(super) fn standing(
    layout: &Layout,
    pos: IVec2,
    passable: &impl Fn(IVec2, Tile) -> bool,
) -> Result<usize, QueryError> {
    let tile = layout.get(pos).ok_or(QueryError::OffMap(pos))?;
    let cell = passable(pos, tile).then(|| layout.cell(pos));
    cell.ok_or(QueryError::Blocked(pos))
}

/// Room in `list` from `first` on for all neighbours of a tile, since searches write each one down
/// before they know whether to keep it.
#[inline]
pub(super) fn slots(list: &mut Vec<u32>, first: usize) -> &mut [u32; 8] {
    if list.len() < first + 8 {
        list.resize(first + 1024, 0);
    }
    list[first..].first_chunk_mut().expect("room was made")
}

/// A position on the map in one word, to which a packed step can be added.
#[inline]
pub(super) fn pack(pos: IVec2) -> u32 {
    const { assert!(MAX_SIDE <= 1 << 16) };
    (pos.y << 16).wrapping_add(pos.x) as u32
}

/// The position of that word on a map that begins at `origin`.
#[inline]
pub(super) fn unpack(packed: u32, origin: IVec2) -> IVec2 {
    let packed = packed.wrapping_sub(pack(origin));
    origin + uvec2(packed & 0xffff, packed >> 16).as_ivec2()
}

/// How many steps a search took to each tile that it reached.
///
/// Each search writes `base + steps`, with a `base` above all that earlier ones wrote. So nothing
/// needs clearing in between, and a short search on a huge map stays short.
#[derive(Clone, Debug, Default)]
pub(super) struct StepTable {
    pub marks: Vec<u32>,
    pub base: u32,
    /// No mark is higher. A search raises it when it ends.
    pub top: u32,
    /// With eight moves: the fewest diagonals on a shortest way down from each cell.
    diagonals: Vec<u32>,
    numbering: Numbering,
}

impl StepTable {
    /// Forgets the last search.
    pub fn begin(&mut self, layout: &Layout) {
        if self.marks.len() < layout.cell_count() {
            // Zeroed memory costs nothing until a search gets to it.
            self.marks = vec![0; layout.cell_count()];
        } else if self.top > u32::MAX / 2 {
            self.marks.fill(0);
            self.top = 0;
        }
        self.top += 1;
        self.base = self.top;
        self.numbering = layout.numbering();
    }

    #[inline]
    pub fn get(&self, pos: IVec2) -> Option<u32> {
        self.marks[self.numbering.checked_cell(pos)?].checked_sub(self.base)
    }

    pub fn unpack(&self, packed: u32) -> IVec2 {
        unpack(packed, self.numbering.origin)
    }

    pub fn cell(&self, pos: IVec2) -> usize {
        self.numbering.cell(pos)
    }

    /// The legal moves from `pos` to tiles one step nearer to where the search began, straight ones
    /// first.
    #[inline]
    pub fn downhill(&self, pos: IVec2, moves: Moves) -> impl Iterator<Item = IVec2> {
        let nearer = self.get(pos).and_then(|steps| steps.checked_sub(1));
        let sides = SIDES.map(|side| self.get(pos.wrapping_add(side)));
        let straight = (0..4)
            .filter(move |&n| nearer.is_some() && sides[n] == nearer)
            .map(|n| SIDES[n]);
        // The search reached every passable tile beside a diagonal that it took.
        let corners = if moves == Moves::Eight && nearer.is_some() {
            &CORNERS[..]
        } else {
            &[]
        };
        let diagonal = corners.iter().filter(move |&&(corner, a, b)| {
            sides[a].is_some() && sides[b].is_some() && self.get(pos + corner) == nearer
        });
        straight
            .chain(diagonal.map(|&(corner, ..)| corner))
            .map(move |step| pos + step)
    }

    /// Of the moves downhill, the one that leaves the fewest diagonals in all, and that number.
    #[inline]
    fn straightest(&self, pos: IVec2) -> Option<(u32, IVec2)> {
        let diagonals = |next: IVec2| {
            self.diagonals[self.numbering.cell(next)] + pos.manhattan_distance(next) - 1
        };
        let ways = self
            .downhill(pos, Moves::Eight)
            .map(|next| (diagonals(next), next));
        ways.min_by_key(|&(diagonals, _)| diagonals)
    }

    /// Works out the diagonals of `tiles`, each of which comes after all that are downhill of it.
    pub fn count_diagonals(&mut self, tiles: impl Iterator<Item = IVec2>) {
        if self.diagonals.len() < self.marks.len() {
            self.diagonals = vec![0; self.marks.len()];
        }
        for pos in tiles {
            self.diagonals[self.numbering.cell(pos)] =
                self.straightest(pos).map_or(0, |(count, _)| count);
        }
    }

    /// Lists the tiles on all shortest ways down from `from`, and counts their diagonals.
    pub fn count_diagonals_from(&mut self, from: IVec2, list: &mut Vec<IVec2>) {
        self.count_diagonals(std::iter::empty());
        list.clear();
        list.push(from);
        let mut next = 0;
        while let Some(&pos) = list.get(next) {
            next += 1;
            let mut found = [pos; 8];
            let count = found
                .iter_mut()
                .zip(self.downhill(pos, Moves::Eight))
                .map(|(slot, to)| *slot = to)
                .count();
            // No count is this high, so it marks a tile as listed.
            let is_new = |to: &&IVec2| {
                std::mem::replace(&mut self.diagonals[self.numbering.cell(**to)], u32::MAX)
                    != u32::MAX
            };
            list.extend(found[..count].iter().filter(is_new));
        }
        self.count_diagonals(list.iter().rev().copied());
    }

    /// The next tile on the straightest of the shortest ways down from `pos`. For eight moves, the
    /// diagonals must have been counted.
    #[inline]
    pub fn next(&self, pos: IVec2, moves: Moves) -> Option<IVec2> {
        match moves {
            Moves::Four => self.downhill(pos, moves).next(),
            Moves::Eight => self.straightest(pos).map(|(_, next)| next),
        }
    }
}
