//! Tiles, rectangles, and the storage and bit sets that all work on a map goes through.

mod bits;
mod junctions;
mod padded;
mod rect;
mod tile;

use glam::IVec2;

pub(crate) use bits::{Bits, add};
pub(crate) use junctions::Junctions;
pub(crate) use padded::{Grid, Numbering};
pub use rect::TileRect;
pub use tile::Tile;

/// The four steps that walking is made of.
pub(crate) const SIDES: [IVec2; 4] = [IVec2::NEG_X, IVec2::X, IVec2::NEG_Y, IVec2::Y];

/// Sorts positions row by row, from the bottom left.
#[inline]
pub(crate) fn row_order(pos: IVec2) -> (i32, i32) {
    (pos.y, pos.x)
}
