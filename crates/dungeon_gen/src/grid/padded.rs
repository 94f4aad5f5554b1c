//! Tiles in one array, padded with wall so that each has eight neighbours in it.
//!
//! A place in the array is a *cell*. One padding column serves both sides:
//!
//! ```text
//! w w w w w   cell = (y + 1) * stride + x + 1
//! w . . .     stride = width + 1, or a little more on wide maps
//! w . . .
//! w w w w
//! ```

use std::{
    ops::{Index, IndexMut, Range},
    slice::SliceIndex,
};

use glam::{IVec2, UVec2};

use super::{Tile, TileRect};

/// Which cell each position of a map has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Numbering {
    /// The bottom-left tile, which is (0, 0) but in a window of an endless world.
    pub origin: IVec2,
    pub size: UVec2,
    stride: u32,
}

impl Numbering {
    fn new(size: UVec2) -> Self {
        // A search's frontier runs diagonally. With a stride near a power of two, all of it would
        // compete for the same few cache lines.
        let stride = if size.x < 1000 {
            size.x + 1
        } else {
            (size.x + 65).next_multiple_of(128) - 64
        };
        Self {
            origin: IVec2::ZERO,
            size,
            stride,
        }
    }

    /// The cell of a position on the map or one step off it.
    #[inline]
    pub fn cell(self, pos: IVec2) -> usize {
        let pos = pos - self.origin;
        (pos.y + 1) as usize * self.stride as usize + (pos.x + 1) as usize
    }

    /// The cell of a position, if that is on the map.
    #[inline]
    pub fn checked_cell(self, pos: IVec2) -> Option<usize> {
        let inside = pos
            .wrapping_sub(self.origin)
            .as_uvec2()
            .cmplt(self.size)
            .all();
        inside.then(|| self.cell(pos))
    }

    /// What `step` adds to a cell.
    #[inline]
    pub fn offset(self, step: IVec2) -> isize {
        step.y as isize * self.stride as isize + step.x as isize
    }
}

/// The tiles of a layout, indexed by cell. It has no public method, and no public name.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Grid {
    numbering: Numbering,
    tiles: Vec<Tile>,
}

impl Grid {
    /// All wall.
    pub(crate) fn solid(size: UVec2) -> Self {
        let numbering = Numbering::new(size);
        let tiles = vec![Tile::Wall; (size.y as usize + 2) * numbering.stride as usize + 1];
        Self { numbering, tiles }
    }

    #[inline]
    pub(crate) fn numbering(&self) -> Numbering {
        self.numbering
    }

    /// Gives its tiles other positions.
    pub(crate) fn move_to(&mut self, origin: IVec2) {
        self.numbering.origin = origin;
    }

    /// The tile at `pos`, with wall all round the map.
    #[inline]
    pub(crate) fn at(&self, pos: IVec2) -> Tile {
        self.numbering
            .checked_cell(pos)
            .map_or(Tile::Wall, |cell| self[cell])
    }

    /// How long a table with an entry for each cell must be.
    #[inline]
    pub(crate) fn cell_count(&self) -> usize {
        self.tiles.len()
    }

    /// The cell of a position on the map or one step off it.
    #[inline]
    pub(crate) fn cell(&self, pos: IVec2) -> usize {
        self.numbering.cell(pos)
    }

    #[inline]
    pub(crate) fn pos(&self, cell: usize) -> IVec2 {
        let (cell, stride) = (cell as u32, self.numbering.stride);
        UVec2::new(cell % stride, cell / stride).as_ivec2() - 1 + self.numbering.origin
    }

    /// The cell that `step` leads to from `cell`.
    #[inline]
    pub(crate) fn step(&self, cell: usize, step: IVec2) -> usize {
        cell.wrapping_add_signed(self.numbering.offset(step))
    }

    /// The cells of row `y`, counted from the lowest.
    #[inline]
    pub(crate) fn row(&self, y: i32) -> Range<usize> {
        let first = self.cell(self.numbering.origin + IVec2::new(0, y));
        first..first + self.numbering.size.x as usize
    }

    /// The cells of each row of `rect`, which must lie on the map.
    pub(crate) fn spans(&self, rect: TileRect) -> impl Iterator<Item = Range<usize>> + use<> {
        let (stride, size) = (self.numbering.stride as usize, rect.size().as_usizevec2());
        let rows = if rect.is_empty() { 0 } else { size.y };
        let first = if rows == 0 { 0 } else { self.cell(rect.min) };
        (0..rows).map(move |y| first + y * stride..first + y * stride + size.x)
    }

    /// The cells next to `cell`, in the order of [`SIDES`](super::SIDES).
    #[inline]
    pub(crate) fn sides(&self, cell: usize) -> [usize; 4] {
        let stride = self.numbering.stride as usize;
        [cell - 1, cell + 1, cell - stride, cell + stride]
    }

    /// The cells diagonally next to `cell`: the lower two and then the upper two, left first.
    #[inline]
    pub(crate) fn corners(&self, cell: usize) -> [usize; 4] {
        let [_, _, below, above] = self.sides(cell);
        [below - 1, below + 1, above - 1, above + 1]
    }

    /// How many of the four tiles next to `cell` are walkable.
    #[inline]
    pub(crate) fn exits(&self, cell: usize) -> usize {
        let walkable = |side: usize| usize::from(self[side].is_walkable());
        self.sides(cell).map(walkable).iter().sum()
    }

    /// Whether the members of a set that are next to `cell` need it to reach each other, going by
    /// its 3x3 block alone. If not, the set stays connected without it.
    #[inline]
    pub(crate) fn is_bridge(&self, cell: usize, is_member: impl Fn(usize) -> bool) -> bool {
        let [left, right, below, above] = self.sides(cell).map(&is_member);
        let [low_left, low_right, high_left, high_right] = self.corners(cell).map(&is_member);
        // Going round, a group of members ends where the corner or the next side is missing.
        let ends_a_group = [
            left & !(low_left & below),
            below & !(low_right & right),
            right & !(high_right & above),
            above & !(high_left & left),
        ];
        ends_a_group.into_iter().filter(|&ends| ends).count() > 1
    }
}

impl<I: SliceIndex<[Tile]>> Index<I> for Grid {
    type Output = I::Output;

    #[inline]
    fn index(&self, cells: I) -> &I::Output {
        &self.tiles[cells]
    }
}

impl<I: SliceIndex<[Tile]>> IndexMut<I> for Grid {
    #[inline]
    fn index_mut(&mut self, cells: I) -> &mut I::Output {
        &mut self.tiles[cells]
    }
}
