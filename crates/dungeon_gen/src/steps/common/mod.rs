//! What several steps share, so that none needs another.

mod amount;
mod blocking;
pub(super) mod doorways;
mod farthest;
mod filter;
mod joining;
mod keys;
mod marked;
mod outlines;
mod refusals;
mod stamp;
mod strolls;
mod vault;
mod width;

pub use amount::Amount;
pub(super) use blocking::{
    can_block, is_at_door, is_last_way_to_solid, leaves_gap, promise_access,
};
pub(super) use farthest::{Search, behind_secrets};
pub(super) use filter::{Filter, only_opening};
pub use joining::ConnectMethod;
pub(super) use joining::{join, tunnel};
pub(super) use keys::{KEY_DISTANCE, away_from};
#[cfg(feature = "serde")]
pub(super) use marked::by_glyph;
pub(super) use marked::read_marked;
pub(super) use outlines::Shape;
pub(super) use refusals::{not_connected, size_range};
pub(super) use stamp::{Orientation, Stamp};
pub(crate) use strolls::{is_stroll, lengthen_walk};
pub use vault::Vault;
pub(super) use width::{keep_width, out_of_reach};
