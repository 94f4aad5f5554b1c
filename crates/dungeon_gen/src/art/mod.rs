//! The built-in 16-pixel tileset, as plain pixels for any engine.
//!
//! Each [`Theme`] has one [`Sheet`]. [`terrain_index`] says which of its tiles shows a place of a
//! map. On top of that go its [`decor_indices`], and then any [`Figure`] (stairs, a key, a monster).
//!
//! ```
//! use dungeon_gen::{Recipe, art::{self, Figure, Sheet, Theme}};
//!
//! let map = Recipe::maze().generate(7)?;
//! let pixels = Theme::Garden.sheet().rgba();
//! assert_eq!(pixels.len() as u32, 4 * Sheet::SIZE * Sheet::SIZE);
//!
//! let ground = art::terrain_index(&map, map.start(), map.seed());
//! let stairs = Figure::Start.index();
//! # Ok::<(), dungeon_gen::Error>(())
//! ```

pub(crate) mod colors;
mod decor;
mod figure;
mod outline;
mod paint;
mod piece;
pub(crate) mod sheet;
pub(crate) mod source;
mod terrain;
#[cfg(test)]
mod tests;
mod theme;

pub use colors::LOCK_COLORS;
#[cfg(feature = "image")]
pub(crate) use decor::decor_ink;
pub use decor::{FURNISHINGS, decor_indices, has_decor};
pub use figure::Figure;
#[cfg(feature = "tiled")]
pub(crate) use piece::terrain_classes;
pub use sheet::Sheet;
pub use terrain::terrain_index;
pub use theme::{Theme, UnknownTheme};
