//! The lattice of a maze, which rooms and stairs can keep to.

use glam::{IVec2, UVec2};

use super::TileRect;

/// The tiles that a maze always opens: every second one, counted from the top left.
#[derive(Clone, Copy)]
pub(crate) struct Junctions {
    count: IVec2,
    first: IVec2,
}

impl Junctions {
    pub fn of(size: UVec2) -> Self {
        let size = size.as_ivec2();
        Self {
            count: (size - 1) / 2,
            first: IVec2::new(1, 2 - size.y % 2),
        }
    }

    /// All junctions, in coordinates of their own.
    pub fn bounds(self) -> TileRect {
        TileRect::new(IVec2::ZERO, self.count)
    }

    pub fn tile(self, junction: IVec2) -> IVec2 {
        self.first + 2 * junction
    }
}
