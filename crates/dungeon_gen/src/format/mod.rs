//! Maps and recipes as files.
//!
//! | Format | Write | Read | Feature |
//! |---|---|---|---|
//! | Recipe as RON | `Recipe::to_ron` | `Recipe::from_ron` | `serde` |

mod error;
#[cfg(feature = "serde")]
mod recipe;
#[cfg(feature = "serde")]
mod version;

pub use error::{FormatError, Place, Problem};

/// The longest recipe file, in bytes.
pub const MAX_RECIPE_BYTES: usize = 1 << 20;
