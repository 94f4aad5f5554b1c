//! Where tiles lie.

use bevy::{math::Affine2, prelude::*};
use dungeon_gen::{TileRect, art::Sheet};

/// Depths under the root, so that a game's sprites at z = 0 are on top.
pub(crate) mod depth {
    #[cfg(feature = "render")]
    pub const OVERVIEW: f32 = -0.3;
    #[cfg(feature = "render")]
    pub const TILES: f32 = -0.2;
    /// Between pictures that lie on the same tile.
    #[cfg(feature = "render")]
    pub const STEP: f32 = 0.001;
    pub const FEATURES: f32 = -0.1;
    /// What rises above its own tile, so that figures pass behind it.
    #[cfg(feature = "render")]
    pub const OVERHANG: f32 = 100.0;
}

/// On a root: the width and height of a tile in the world, before the root's own scale.
///
/// The default is 16x16, and a `DungeonTileset` sets it to the size of its cells. Set it yourself
/// on a server, to agree with the clients' art.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq, Eq)]
#[reflect(Component, Default)]
pub struct DungeonTileSize(pub UVec2);

impl Default for DungeonTileSize {
    fn default() -> Self {
        Self(UVec2::splat(Sheet::TILE_SIZE))
    }
}

/// Lays a map out in its root's space. A root has one while it has a level.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
pub(crate) struct Grid {
    pub bounds: TileRect,
    pub tile_size: Vec2,
    /// In an endless world: the tile whose corner lies on the root. Other maps are centred.
    pub pivot: Option<IVec2>,
}

impl Grid {
    pub fn with_tile_size(self, size: DungeonTileSize) -> Self {
        Self {
            tile_size: size.0.max(UVec2::ONE).as_vec2(),
            ..self
        }
    }

    /// The corner of a tile as a *point in tiles*, which count from the corner of the bounds.
    pub fn corner(self, pos: IVec2) -> Vec2 {
        pos.saturating_sub(self.bounds.min).as_vec2()
    }

    /// The tile with a point in tiles on it, on the map or off it.
    pub fn tile(self, point: Vec2) -> IVec2 {
        point.floor().as_ivec2().saturating_add(self.bounds.min)
    }

    /// From points in tiles.
    pub fn local_from_tiles(self) -> Affine2 {
        let pivot = self
            .pivot
            .map_or(self.bounds.size().as_vec2() / 2.0, |pivot| {
                self.corner(pivot)
            });
        Affine2::from_scale_angle_translation(self.tile_size, 0.0, -pivot * self.tile_size)
    }

    /// As a 2D camera sees it, looking along z.
    pub fn world_from_tiles(self, root: &GlobalTransform) -> Affine2 {
        let root = root.affine();
        let flat = Affine2::from_cols(root.x_axis.xy(), root.y_axis.xy(), root.translation.xy());
        flat * self.local_from_tiles()
    }

    /// On the map or off it.
    pub fn tile_under(self, root: &GlobalTransform, point: Vec2) -> Option<IVec2> {
        let at = self
            .world_from_tiles(root)
            .inverse()
            .transform_point2(point);
        at.is_finite().then(|| self.tile(at))
    }

    pub fn local_rect(self, area: TileRect) -> Rect {
        let corner = |pos: IVec2| self.local_from_tiles().transform_point2(self.corner(pos));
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

/// A solid rectangle in the world, from [`Level::wall_rects`](crate::Level::wall_rects).
#[derive(Reflect, Clone, Copy, Debug, PartialEq)]
pub struct WallRect {
    /// Its middle.
    pub center: Vec2,
    /// Its width and height before rotation.
    pub size: Vec2,
    /// Its rotation about the middle.
    pub rotation: Rot2,
}

impl WallRect {
    pub(crate) fn new(local: Rect, root: &GlobalTransform) -> Self {
        let (across, up) = (root.affine().x_axis.xy(), root.affine().y_axis.xy());
        Self {
            center: root.transform_point(local.center().extend(0.0)).xy(),
            size: local.size() * Vec2::new(across.length(), up.length()),
            rotation: Rot2::radians(across.to_angle()),
        }
    }
}
