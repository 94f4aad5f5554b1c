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
//! | `reflect` | Bevy's `Reflect` on recipes and map data |

pub mod art;
mod bits;
mod check;
mod draft;
mod error;
mod features;
mod flood;
mod floors;
pub mod format;
mod layout;
mod map;
#[cfg(feature = "image")]
pub mod picture;
mod presets;
pub mod query;
mod recipe;
mod rect;
mod replay;
mod rng;
mod sets;
pub mod steps;
mod tile;
mod typed;

pub use draft::Draft;
pub use error::{Error, Flaw, StepError};
pub use features::{Door, Lock, Passage, Room, Spawn};
pub use glam::{IVec2, UVec2};
pub use layout::Layout;
pub use map::{Edit, Map};
pub use recipe::Recipe;
pub use rect::TileRect;
pub use replay::{Highlight, Playback, Replay, Stage};
pub use rng::{Rng, seed_from_text};
pub use steps::{CustomStep, Step};
pub use tile::Tile;

/// The longest side of a map.
pub const MAX_SIDE: u32 = 65_536;
/// The most tiles in a map: 8192x8192.
pub const MAX_TILES: u64 = 8192 * 8192;
/// The most steps in a recipe.
pub const MAX_STEPS: usize = 64;
/// The most locks in a map, one for each of the letters `a` to `f`.
pub const MAX_LOCKS: usize = 6;
