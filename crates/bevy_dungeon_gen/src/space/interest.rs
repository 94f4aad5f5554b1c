//! Which parts of a large map are worth entities.

use bevy::{ecs::system::SystemParam, prelude::*};
use dungeon_gen::TileRect;

use super::{Grid, InDungeon, tile_count};

/// How much of a large map becomes entities. All limits are in tiles. The map itself is always
/// whole, so game logic works anywhere on it.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq, Eq)]
#[reflect(Component, Default)]
#[require(CameraViews, Attention)]
pub struct DungeonStreaming {
    /// A map up to this large is one tilemap with an entity for every tile. A larger one has
    /// 32x32 tilemaps where cameras look. The default is 128x128.
    pub all_tiles_up_to: u32,
    /// The most tiles of a larger map that are drawn with art. A camera that would need more shows a flat colour
    /// for each tile instead. The default is 256x256.
    pub max_tiles_in_view: u32,
    /// A map up to this large has all its doors, rooms, spawn points and wall sectors from the
    /// start. On a larger one they are spawned when a camera, a [`DungeonViewer`](crate::DungeonViewer) or a
    /// [`StreamAround`] comes near, and sleep when all have left; rooms and spawn points still come at
    /// once and stay if there are at most 1,024 of them. The default is 256x256.
    pub all_features_up_to: u32,
}

impl DungeonStreaming {
    /// Whether a map has all its features from the start.
    pub(crate) fn has_all_features(&self, grid: Grid) -> bool {
        grid.pivot.is_none() && tile_count(grid.bounds) <= self.all_features_up_to.into()
    }
}

impl Default for DungeonStreaming {
    fn default() -> Self {
        Self {
            all_tiles_up_to: 128 * 128,
            max_tiles_in_view: 256 * 256,
            all_features_up_to: 256 * 256,
        }
    }
}

/// Makes a large map spawn its doors, rooms, spawn points and wall sectors around this entity, as
/// it does around cameras. For players on a server, and for bodies that move off screen.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq, Eq)]
#[reflect(Component)]
#[require(Transform)]
pub struct StreamAround {
    /// How far, in tiles.
    pub radius: u16,
}

/// What the cameras see of a root's map.
#[derive(Component, Default)]
#[cfg_attr(not(feature = "render"), expect(dead_code))]
pub(crate) struct CameraViews {
    /// Whether the map is too large to be one tilemap.
    pub is_streamed: bool,
    /// The views that are small enough for art.
    pub near: Vec<TileRect>,
    /// The sectors in those that are small enough for tile entities.
    pub sectors: Vec<IVec2>,
    /// The rest of those.
    pub wide: Vec<TileRect>,
    /// Those that the closest view is heading for, and the way that it last went along each axis.
    pub soon: Vec<IVec2>,
    pub heading: IVec2,
    /// A rectangle around the other views.
    pub far: Option<TileRect>,
    /// Each camera with what it would see of a map without edges.
    pub all: Vec<(Entity, TileRect)>,
}

/// The viewers, anchors and cameras of a root, in that order, each with the tiles that it needs. Those may be
/// off the map.
#[derive(Component, Default)]
pub(crate) struct Attention(pub Vec<(Entity, TileRect)>);

/// Finds the tiles that entities stand on, with or without a `TransformPlugin`.
#[derive(SystemParam)]
pub(crate) struct Locator<'w, 's> {
    transforms: TransformHelper<'w, 's>,
    owners: Query<'w, 's, &'static InDungeon>,
}

impl Locator<'_, '_> {
    /// `None` if `entity` is off the map of `root`, or belongs to another root.
    pub fn tile_under(&self, entity: Entity, root: Entity, grid: Grid) -> Option<IVec2> {
        self.place_of(entity, root, grid)
            .filter(|&pos| grid.bounds.contains(pos))
    }

    /// As [`Locator::tile_under`], also off the map.
    pub fn place_of(&self, entity: Entity, root: Entity, grid: Grid) -> Option<IVec2> {
        if self.owners.get(entity).is_ok_and(|owner| owner.0 != root) {
            return None;
        }
        grid.tile_under(
            &self.transforms.compute_global_transform(root).ok()?,
            self.point(entity)?,
        )
    }

    /// Where `entity` is in the world.
    pub fn point(&self, entity: Entity) -> Option<Vec2> {
        Some(
            self.transforms
                .compute_global_transform(entity)
                .ok()?
                .translation()
                .xy(),
        )
    }
}
