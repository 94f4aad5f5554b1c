//! Maps and recipes as files.
//!
//! | Format | Write | Read | Feature |
//! |---|---|---|---|
//! | Map as text | `map.to_string()` | `text.parse::<Map>()` | |
//! | Map as JSON | `Map::to_json` | `Map::from_json` | `serde` |
//! | Recipe as RON | `Recipe::to_ron` | `Recipe::from_ron` | `serde` |
//!
//! With `serde`, maps and recipes are also `Serialize` and `Deserialize`, for a game's own files.
//!
//! In text, `#` is wall, `.` floor, `~` water, `+` a door, `/` an open door, `?` a secret
//! door, `S` the start, `G` the goal, `a` to `f` are keys and `A` to `F` their locked doors. The top row comes first.
//!
//! ```
//! use dungeon_gen::{IVec2, Map};
//!
//! let map: Map = "
//!     ~~~~~~~~
//!     ~S..A.G~
//!     ~#a###~~
//!     ~~~~~~~~
//! "
//! .parse()?;
//! assert_eq!(map.locks()[0].key, IVec2::new(2, 1));
//! println!("{map}");
//! # Ok::<(), dungeon_gen::format::FormatError>(())
//! ```

mod editors;
mod error;
mod glyphs;
#[cfg(feature = "serde")]
mod json;
#[cfg(feature = "serde")]
mod recipe;
mod text;
#[cfg(feature = "serde")]
mod version;

use error::foreign;
pub use error::{FormatError, Place, Problem};

/// The longest map file, in bytes.
pub const MAX_MAP_BYTES: usize = 256 << 20;
/// The longest recipe file, in bytes.
pub const MAX_RECIPE_BYTES: usize = 1 << 20;
