//! What several steps share, so that none needs another.

mod amount;
pub(super) mod doorways;
mod farthest;
mod joining;
mod outlines;
mod refusals;

pub use amount::Amount;
pub(super) use farthest::Search;
pub use joining::ConnectMethod;
pub(super) use joining::{join, tunnel};
pub(super) use outlines::Shape;
pub(super) use refusals::{check_tag, not_connected, size_range};
