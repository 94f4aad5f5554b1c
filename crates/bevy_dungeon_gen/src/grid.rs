//! Where tiles lie.

use bevy::{math::Affine2, prelude::*};
use dungeon_gen::TileRect;

/// The side of a *sector*: the square of tiles by which large maps are drawn and populated.
pub(crate) const SECTOR: i32 = 32;

/// Depths under the root, so that a game's sprites at z = 0 are on top.
pub(crate) mod depth {
    pub const OVERVIEW: f32 = -0.3;
    pub const TILES: f32 = -0.2;
    pub const FEATURES: f32 = -0.1;
}

/// Lays a map out in its root's space, centred. A root has one while it has a level.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
pub(crate) struct Grid {
    pub size: UVec2,
    pub tile_size: Vec2,
}

impl Grid {
    pub fn bounds(self) -> TileRect {
        TileRect::new(IVec2::ZERO, self.size.as_ivec2())
    }

    /// From a space in which tile (x, y) spans x..x + 1 and y..y + 1.
    pub fn local_from_tiles(self) -> Affine2 {
        let corner = -0.5 * self.size.as_vec2() * self.tile_size;
        Affine2::from_scale_angle_translation(self.tile_size, 0.0, corner)
    }

    /// As a 2D camera sees it, looking along z.
    pub fn world_from_tiles(self, root: &GlobalTransform) -> Affine2 {
        let root = root.affine();
        let flat = Affine2::from_cols(root.x_axis.xy(), root.y_axis.xy(), root.translation.xy());
        flat * self.local_from_tiles()
    }

    pub fn world_to_tile(self, root: &GlobalTransform, point: Vec2) -> Option<IVec2> {
        let at = self
            .world_from_tiles(root)
            .inverse()
            .transform_point2(point);
        let pos = at.floor().as_ivec2();
        (at.is_finite() && self.bounds().contains(pos)).then_some(pos)
    }

    pub fn local_rect(self, area: TileRect) -> Rect {
        let corner = |pos: IVec2| self.local_from_tiles().transform_point2(pos.as_vec2());
        Rect::from_corners(corner(area.min), corner(area.max))
    }

    /// The components that put a child of `root` in the middle of `area`, right from this frame.
    pub fn place(
        self,
        root: &GlobalTransform,
        area: TileRect,
        z: f32,
    ) -> (Transform, GlobalTransform) {
        let transform = Transform::from_translation(self.local_rect(area).center().extend(z));
        (transform, *root * transform)
    }
}

pub(crate) fn tile_count(area: TileRect) -> u64 {
    area.size().as_u64vec2().element_product()
}

pub(crate) fn sector_of(pos: IVec2) -> IVec2 {
    pos.div_euclid(IVec2::splat(SECTOR))
}

pub(crate) fn sector_area(sector: IVec2) -> TileRect {
    TileRect::new(sector * SECTOR, IVec2::splat(SECTOR))
}

/// The sectors that `area` touches.
pub(crate) fn sectors_in(area: TileRect) -> TileRect {
    if area.is_empty() {
        return TileRect::default();
    }
    TileRect {
        min: sector_of(area.min),
        max: sector_of(area.max - 1) + 1,
    }
}
