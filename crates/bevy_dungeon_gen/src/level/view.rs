//! A map as it lies in the world.

use std::ops::Deref;

use bevy::{math::Affine2, prelude::*};
use dungeon_gen::{
    Layout, Map, Terrain, Tile, TileRect,
    query::{CostField, Hit, Slide},
};

use super::{DungeonMap, map::Entry};
use crate::space::{Grid, WallRect};

/// One root's [`Map`], which it dereferences to, and its place in the world.
#[derive(Clone, Copy, Debug)]
pub struct Level<'a> {
    root: Entity,
    map: &'a Map,
    entry: Entry,
    pub(crate) grid: Grid,
    pub(crate) transform: &'a GlobalTransform,
}

/// What a system that only reads asks of a root to make a [`Level`].
pub(crate) type LevelData = (
    Entity,
    &'static DungeonMap,
    &'static Grid,
    &'static GlobalTransform,
);

impl<'a> Level<'a> {
    /// `None` for the rest of the frame in which a game has inserted a map.
    pub(crate) fn open(
        (root, map, grid, transform): (Entity, &'a DungeonMap, &Grid, &'a GlobalTransform),
    ) -> Option<Self> {
        Some(Self {
            root,
            map,
            entry: map.entry()?,
            grid: *grid,
            transform,
        })
    }

    /// The entity that holds the level.
    pub fn root(&self) -> Entity {
        self.root
    }

    /// The map, for as long as the [`Dungeons`](crate::Dungeons) is borrowed.
    pub fn map(&self) -> &'a Map {
        self.map
    }

    /// Which floor of the run it is. For a typed map, that is the floor that it stands in for.
    pub fn floor(&self) -> u32 {
        self.entry.floor
    }

    /// The tile on which the player came in.
    pub fn arrival(&self) -> IVec2 {
        self.entry.arrival
    }

    /// Whether the level was remembered or loaded, and not made afresh.
    pub fn is_revisit(&self) -> bool {
        self.entry.is_revisit
    }

    /// The size of a tile, before the root's own scale.
    pub fn tile_size(&self) -> Vec2 {
        self.grid.tile_size
    }

    /// The middle of a tile, in the world.
    pub fn tile_to_world(&self, pos: IVec2) -> Vec2 {
        self.world_from_tiles()
            .transform_point2(self.grid.corner(pos) + 0.5)
    }

    /// The tile under a point of the world, or `None` off the map.
    pub fn world_to_tile(&self, point: Vec2) -> Option<IVec2> {
        self.grid
            .tile_under(self.transform, point)
            .filter(|&pos| self.bounds().contains(pos))
    }

    /// The place in [`Layout::rooms`] of the room under a point of the world.
    pub fn room_under(&self, point: Vec2) -> Option<usize> {
        self.room_at(self.world_to_tile(point)?)
    }

    /// The terrain under a point of the world.
    pub fn terrain_under(&self, point: Vec2) -> Option<&'a Terrain> {
        self.map.terrain_at(self.world_to_tile(point)?)
    }

    /// Whether someone can stand at a point of the world: it is on the map, and not in a wall, in
    /// water, in something solid or in a door that is locked, secret or barred.
    pub fn can_walk_at(&self, point: Vec2) -> bool {
        let tile = self.world_to_tile(point).and_then(|pos| self.get(pos));
        tile.is_some_and(|tile| !tile.blocks_movement())
    }

    /// [`Layout::cast_ray`], with the ends, the point and the normal in the world.
    pub fn cast_ray(
        &self,
        from: Vec2,
        to: Vec2,
        solid: impl Fn(IVec2, Tile) -> bool,
    ) -> Option<Hit> {
        let hit = self
            .map
            .cast_ray(self.in_tiles(from), self.in_tiles(to), solid)?;
        let world = self.world_from_tiles();
        Some(Hit {
            point: world.transform_point2(hit.point),
            normal: (world.matrix2.inverse().transpose() * hit.normal).normalize_or_zero(),
            ..hit
        })
    }

    /// [`Layout::line_of_sight`], between points of the world.
    pub fn line_of_sight(&self, a: Vec2, b: Vec2) -> bool {
        self.map.line_of_sight(self.in_tiles(a), self.in_tiles(b))
    }

    /// [`Layout::slide`], with `center` and `motion` in the world. The box turns and scales with the root, so
    /// its `size` is in tiles. A [`DungeonBody`](crate::DungeonBody) does this in every frame.
    pub fn slide(
        &self,
        center: Vec2,
        size: Vec2,
        motion: Vec2,
        solid: impl Fn(IVec2, Tile) -> bool,
    ) -> Slide {
        let (world, from) = (self.world_from_tiles(), self.in_tiles(center));
        let slide = self
            .map
            .slide(from, size, world.inverse().transform_vector2(motion), solid);
        // As an offset, so that rounding does not move a box that stands still.
        let moved = world.transform_vector2(slide.center - from);
        Slide {
            center: if moved.is_finite() {
                center + moved
            } else {
                center
            },
            ..slide
        }
    }

    /// The direction in the world that leads from `point` down `field`; zero where it is best to stay.
    pub fn heading(&self, field: &CostField, point: Vec2) -> Vec2 {
        let next = self
            .world_to_tile(point)
            .and_then(|pos| field.downhill(pos));
        next.map_or(Vec2::ZERO, |next| {
            (self.tile_to_world(next) - point).normalize_or_zero()
        })
    }

    /// [`Layout::outlines`], in the world. Open ground is on their left also if the root is mirrored.
    pub fn outlines(&self, area: TileRect, solid: impl Fn(IVec2, Tile) -> bool) -> Vec<Vec<Vec2>> {
        let world = self.world_from_tiles();
        let placed = |mut corners: Vec<IVec2>| {
            if world.matrix2.determinant() < 0.0 {
                corners.reverse();
            }
            corners
                .iter()
                .map(|&corner| world.transform_point2(self.grid.corner(corner)))
                .collect()
        };
        self.map
            .outlines(area, solid)
            .into_iter()
            .map(placed)
            .collect()
    }

    fn world_from_tiles(&self) -> Affine2 {
        self.grid.world_from_tiles(self.transform)
    }

    /// A point of the world, in tiles from the corner of the map.
    pub(crate) fn in_tiles(&self, point: Vec2) -> Vec2 {
        self.world_from_tiles().inverse().transform_point2(point)
    }

    /// Few rectangles, in the world, that cover every tile of `area` that
    /// [blocks movement](Tile::blocks_movement). Pass `level.bounds()` for the whole map.
    pub fn wall_rects(&self, area: TileRect) -> Vec<WallRect> {
        let rects = solid_rects(self, area).map(|rect| self.grid.local_rect(rect));
        rects
            .map(|rect| WallRect::new(rect, self.transform))
            .collect()
    }
}

impl Deref for Level<'_> {
    type Target = Map;

    fn deref(&self) -> &Map {
        self.map
    }
}

pub(crate) fn solid_rects(
    layout: &Layout,
    area: TileRect,
) -> impl Iterator<Item = TileRect> + use<> {
    layout
        .rectangles(area, |_, tile| tile.blocks_movement())
        .into_iter()
}
