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

/// Lays a map out in its root's space, centred. A root has one while it has a level.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
pub(crate) struct Grid {
    pub size: UVec2,
    pub tile_size: Vec2,
}

impl Grid {
    pub fn new(size: UVec2, tile_size: DungeonTileSize) -> Self {
        let tile_size = tile_size.0.max(UVec2::ONE).as_vec2();
        Self { size, tile_size }
    }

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
