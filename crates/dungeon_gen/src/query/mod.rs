//! What a game asks of a map: paths, distances, sight, rays, regions, autotile masks and wall shapes.
//!
//! Each query is a method of [`Layout`](crate::Layout), and so of every map, draft and replay.
//!
//! ```
//! use dungeon_gen::Recipe;
//!
//! let map = Recipe::maze().generate(7)?;
//! let path = map.shortest_path(map.start(), map.goal()).unwrap();
//! let distances = map.distances([map.goal()])?;
//! assert_eq!(distances.get(map.start()), Some(path.len() as u32 - 1));
//! assert!(map.field_of_view(map.start(), 8)?.contains(path[1]));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! For every turn or frame, keep a [`Pathfinder`], [`DistanceField`] or [`FieldOfView`]. They reuse
//! their memory, and take the game's own rule as a closure of position and tile.

mod chambers;
mod costs;
mod distance;
mod jumps;
mod masks;
mod motion;
mod moves;
mod outlines;
mod path;
mod rectangles;
mod regions;
mod route;
mod sight;
#[cfg(test)]
mod tests;

use glam::IVec2;

pub use costs::{CostField, CostFinder};
pub use distance::DistanceField;
pub use motion::{Hit, Slide};
pub use moves::Moves;
pub use path::Pathfinder;
pub use regions::{Region, RegionKind, Regions};
pub use sight::FieldOfView;

use crate::grid::Tile;

/// Why a query cannot start from a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum QueryError {
    /// The position is outside the map.
    #[error("{0} is off the map")]
    OffMap(IVec2),
    /// The position is in a wall, or on a tile that the caller's rule excludes.
    #[error("nothing can stand at {0}")]
    Blocked(IVec2),
}

/// The usual rule for walking: floor and doors, but no locked, secret or barred ones.
#[inline]
pub fn passable(_: IVec2, tile: Tile) -> bool {
    !tile.blocks_movement()
}

/// The usual rule for sight: walls and shut doors block it. [`Layout::opacity`](crate::Layout::opacity)
/// adds terrain.
#[inline]
pub fn opaque(_: IVec2, tile: Tile) -> bool {
    tile.blocks_sight()
}

/// The usual rule for bodies: all that [blocks movement](Tile::blocks_movement).
#[inline]
pub fn solid(_: IVec2, tile: Tile) -> bool {
    tile.blocks_movement()
}

/// The usual rule for what flies: as [`solid`], but it crosses water, and so pits and lava.
#[inline]
pub fn solid_in_flight(_: IVec2, tile: Tile) -> bool {
    tile.blocks_movement() && tile != Tile::Water
}
