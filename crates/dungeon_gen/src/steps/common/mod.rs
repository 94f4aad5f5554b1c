//! What several steps share, so that none needs another.

mod amount;
pub(super) mod doorways;
mod farthest;
mod joining;
mod marked;
mod outlines;
mod refusals;
mod strolls;
mod width;

pub use amount::Amount;
pub(super) use farthest::Search;
pub use joining::ConnectMethod;
pub(super) use joining::{join, tunnel};
#[cfg(feature = "serde")]
pub(super) use marked::by_glyph;
pub(super) use marked::read_marked;
pub(super) use outlines::Shape;
pub(super) use refusals::{not_connected, size_range};
pub(crate) use strolls::{is_stroll, lengthen_walk};
pub(super) use width::{keep_width, out_of_reach};
