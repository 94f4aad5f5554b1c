//! Rectangles of tiles.

use glam::IVec2;

/// A rectangle of tiles.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "reflect", derive(bevy_reflect::Reflect))]
pub struct TileRect {
    /// The bottom-left tile.
    pub min: IVec2,
    /// One past the top-right tile in both directions.
    pub max: IVec2,
}

impl TileRect {
    /// The rectangle of `size` tiles whose bottom-left tile is `min`.
    pub fn new(min: IVec2, size: IVec2) -> Self {
        let max = min.saturating_add(size);
        Self { min, max }
    }

    /// The rectangle of the one tile at `pos`. [Grow](Self::grow) it for the square around a tile.
    pub fn tile(pos: IVec2) -> Self {
        Self::new(pos, IVec2::ONE)
    }

    /// Width and height; zero where `max` is not past `min`.
    pub fn size(self) -> IVec2 {
        self.max.saturating_sub(self.min).max(IVec2::ZERO)
    }

    /// Whether it holds no tile.
    pub fn is_empty(self) -> bool {
        self.max.cmple(self.min).any()
    }

    /// The middle tile, or the one above and right of the middle.
    pub fn center(self) -> IVec2 {
        self.min + self.size() / 2
    }

    /// Whether `pos` is one of its tiles.
    #[inline]
    pub fn contains(self, pos: IVec2) -> bool {
        pos.cmpge(self.min).all() && pos.cmplt(self.max).all()
    }

    /// Whether it reaches past no side of `area`.
    #[inline]
    pub(crate) fn is_within(self, area: Self) -> bool {
        self.intersect(area) == self
    }

    /// Grown by `by` tiles on every side, or shrunk if that is negative.
    pub fn grow(self, by: i32) -> Self {
        Self {
            min: self.min.saturating_sub(IVec2::splat(by)),
            max: self.max.saturating_add(IVec2::splat(by)),
        }
    }

    pub(crate) fn moved(self, by: IVec2) -> Self {
        Self {
            min: self.min + by,
            max: self.max + by,
        }
    }

    /// The tiles that are in both rectangles, which may be none.
    pub fn intersect(self, other: Self) -> Self {
        Self {
            min: self.min.max(other.min),
            max: self.max.min(other.max),
        }
    }

    /// The smallest rectangle that holds both.
    pub fn union(self, other: Self) -> Self {
        Self {
            min: self.min.min(other.min),
            max: self.max.max(other.max),
        }
    }

    /// The squares of an endless grid that it touches, by their column and row.
    pub(crate) fn squares(self, side: i32) -> Self {
        let side = IVec2::splat(side);
        Self {
            min: self.min.div_euclid(side),
            max: (self.max - 1).div_euclid(side) + 1,
        }
    }

    /// Cuts it into nearly equal parts with sides of `side` or more, where it is that large.
    pub(crate) fn patches(self, side: i32) -> impl Iterator<Item = Self> {
        let count = (self.size() / side).max(IVec2::ONE);
        let corner = move |patch: IVec2| self.min + patch * self.size() / count;
        let patches = Self::new(IVec2::ZERO, count).positions();
        patches.map(move |patch| Self {
            min: corner(patch),
            max: corner(patch + 1),
        })
    }

    /// Its tiles, row by row from the bottom left.
    pub fn positions(self) -> impl Iterator<Item = IVec2> + Clone {
        (self.min.y..self.max.y)
            .flat_map(move |y| (self.min.x..self.max.x).map(move |x| IVec2::new(x, y)))
    }
}
