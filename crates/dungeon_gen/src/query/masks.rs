//! Which neighbours of a tile are like it, for picking a cell of an autotile sheet.

use glam::{IVec2, ivec2};

use crate::{grid::Tile, level::Layout};

/// Clockwise from north, which is the order of the bits.
const COMPASS: [IVec2; 8] = [
    ivec2(0, 1),
    ivec2(1, 1),
    ivec2(1, 0),
    ivec2(1, -1),
    ivec2(0, -1),
    ivec2(-1, -1),
    ivec2(-1, 0),
    ivec2(-1, 1),
];

impl Layout {
    /// The neighbours of `pos` that are the `same`, as N=1 NE=2 E=4 SE=8 S=16 SW=32 W=64 NW=128.
    /// A corner counts only with both its edges, which leaves 47 masks.
    ///
    /// `same` sees neighbours off the map as [`Tile::Wall`]. `None` if `pos` is off the map.
    #[inline]
    pub fn blob_mask(&self, pos: IVec2, same: impl Fn(IVec2, Tile) -> bool) -> Option<u8> {
        const EDGES: u8 = 0b0101_0101;
        let mask = self.mask(pos, COMPASS, same)?;
        Some(mask & (EDGES | mask.rotate_left(1) & mask.rotate_right(1)))
    }

    /// As [`Layout::blob_mask`], for 16-tile sheets: N=1 E=2 S=4 W=8.
    #[inline]
    pub fn edge_mask(&self, pos: IVec2, same: impl Fn(IVec2, Tile) -> bool) -> Option<u8> {
        self.mask(pos, [COMPASS[0], COMPASS[2], COMPASS[4], COMPASS[6]], same)
    }

    #[inline]
    fn mask<const N: usize>(
        &self,
        pos: IVec2,
        offsets: [IVec2; N],
        same: impl Fn(IVec2, Tile) -> bool,
    ) -> Option<u8> {
        self.get(pos)?;
        let mut mask = 0;
        for (bit, &offset) in offsets.iter().enumerate() {
            let neighbour = pos + offset;
            mask |= u8::from(same(neighbour, self[self.cell(neighbour)])) << bit;
        }
        Some(mask)
    }
}
