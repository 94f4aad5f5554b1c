//! Seeded dungeon maps that can always be finished. No engine, no window.
//!
//! A [`Recipe`] is a size and a list of [steps]. With a seed it gives a [`Map`], or an [`Error`]
//! that says what would work. The same recipe and seed give the same map on every platform.
//!
//! ```
//! use dungeon_gen::Recipe;
//!
//! let map = Recipe::labyrinth().with_size(80, 50).generate(7)?;
//! assert!(map.is_walkable(map.start()) && map.is_walkable(map.goal()));
//! # Ok::<(), dungeon_gen::Error>(())
//! ```
//!
//! Presets are ordinary recipes, so steps can be added to them, [your own](CustomStep) too:
//!
//! ```
//! use dungeon_gen::{Recipe, steps::{Amount, Locks, Spawns}};
//!
//! let recipe = Recipe::rooms()
//!     .with_step(Locks { count: 2 })
//!     .with_step(Spawns::new("goblin", Amount::Count(10)));
//! let map = recipe.generate(1)?;
//! assert_eq!((map.locks().len(), map.spawns().len()), (2, 10));
//! # Ok::<(), dungeon_gen::Error>(())
//! ```
//!
//! Positions are [`IVec2`]s with (0, 0) at the bottom left and y up.
//!
//! # Features
//!
//! | Feature | Adds |
//! |---|---|
//! | `serde` | Maps as JSON and recipes as RON |
//! | `image` | PNG pictures and GIF replays |
//! | `tiled` | Export for the Tiled editor |
//! | `tiled-rooms`, `ldtk-rooms` | Vaults and templates from Tiled maps and LDtk projects |
//! | `reflect` | Bevy's `Reflect` on recipes and map data |

// Each module imports only those above it in the table in docs/architecture.md.
pub mod art;
mod draft;
mod drawing;
mod endless;
mod error;
pub mod format;
mod grid;
mod level;
#[cfg(feature = "image")]
pub mod picture;
pub mod query;
mod recipe;
pub mod report;
mod rng;
mod search;
pub mod steps;

pub use draft::{Draft, Highlight, Playback, Replay, Stage};
pub use drawing::{Legend, Pockets, Symbol};
pub use endless::Endless;
pub use error::{Error, Flaw, StepError};
pub use glam::{IVec2, UVec2, Vec2};
pub use grid::{Tile, TileRect};
pub use level::{Door, Edit, Layout, Lock, Map, Passage, Room, Spawn, Terrain};
pub use recipe::{Floors, Recipe, Stairs};
pub use rng::{Rng, seed_from_text};
#[cfg(feature = "serde")]
pub use steps::StepRegistry;
pub use steps::{Contract, CustomStep, Step};

/// The longest side of a map.
pub const MAX_SIDE: u32 = 65_536;
/// The most tiles in a map: 8192x8192.
pub const MAX_TILES: u64 = 8192 * 8192;
/// The most steps in a recipe.
pub const MAX_STEPS: usize = 64;
/// The most spawn points in a map.
pub const MAX_SPAWNS: usize = 1 << 21;
/// The most layouts that are tried for a seed. Maps past 512x512 get fewer: 2<sup>25</sup> / tiles,
/// and at least 8.
pub const MAX_LAYOUTS: u32 = 128;
/// The most locks in a map, one for each of the letters `a` to `f`.
pub const MAX_LOCKS: usize = 6;
/// The most kinds of [`Terrain`] in a map, one for each letter.
pub const MAX_TERRAINS: usize = 52;
/// The most rooms in a [plan](steps::Plan).
pub const MAX_PLAN_ROOMS: usize = 2048;

const PRESETS: [&str; 11] = [
    "labyrinth",
    "maze",
    "cave",
    "rooms",
    "bsp",
    "catacombs",
    "drunkard",
    "accretion",
    "keep",
    "arena",
    "ruins",
];
