//! Where a square body can go.

use glam::IVec2;

use super::Flood;
use crate::grid::{Bits, Grid, TileRect};

/// The tiles that a body of `width` can cover by moving within `open`, once it covers `from`.
pub(crate) fn body_reach(grid: &Grid, open: &Bits, width: i32, from: IVec2) -> Bits {
    // A body's place is that of its bottom-left tile.
    let places = open.square_corners(width as usize);
    let (mut best, mut tried, mut flood) = (Bits::empty(grid), Bits::empty(grid), Flood::default());
    for corner in TileRect::new(from - width + 1, IVec2::splat(width)).positions() {
        let first = grid.numbering().checked_cell(corner);
        if let Some(first) = first.filter(|&it| places.contains(it) && !tried.contains(it)) {
            flood.sweep_within(grid, &places, [first]);
            let reached = flood.reached_set(grid);
            tried = tried.or(&reached);
            if reached.count() > best.count() {
                best = reached;
            }
        }
    }
    best.squares(width as usize)
}
