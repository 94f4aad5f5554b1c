//! The edges of the walls as polygons.

use glam::IVec2;

use crate::{
    grid::{Bits, Tile, TileRect},
    level::Layout,
};

impl Layout {
    /// Closed polygons around the tiles of `area` that are not `solid`, for shadows and navigation meshes.
    ///
    /// Each lists its corners once, with open ground on the left: the outer edge of a cave runs
    /// anticlockwise, and that of a pillar clockwise. Tile (x, y) has the corners (x, y) to (x + 1, y + 1).
    /// Ground that touches only at a corner is not joined.
    pub fn outlines(&self, area: TileRect, solid: impl Fn(IVec2, Tile) -> bool) -> Vec<Vec<IVec2>> {
        let area = area.intersect(self.bounds());
        let is_open = |pos: IVec2| area.contains(pos) && !solid(pos, self[self.cell(pos)]);
        // The tiles whose bottom edge is in a polygon.
        let (mut done, mut polygons) = (Bits::empty(self), Vec::new());
        for first in area.positions() {
            if !is_open(first) || is_open(first - IVec2::Y) || done.contains(self.cell(first)) {
                continue;
            }
            let (mut pos, mut ahead, mut corners) = (first, IVec2::X, Vec::new());
            while {
                if ahead == IVec2::X {
                    done.insert(self.cell(pos));
                }
                let right = -ahead.perp();
                let corner = pos + (ahead + right).max(IVec2::ZERO);
                if !is_open(pos + ahead) {
                    ahead = -right;
                    corners.push(corner);
                } else if is_open(pos + ahead + right) {
                    (pos, ahead) = (pos + ahead + right, right);
                    corners.push(corner);
                } else {
                    pos += ahead;
                }
                (pos, ahead) != (first, IVec2::X)
            } {}
            polygons.push(corners);
        }
        polygons
    }
}
