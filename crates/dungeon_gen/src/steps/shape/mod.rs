//! Steps that change the floor that is there.

mod connect;
pub(super) mod diagonals;
mod lakes;
mod loops;
mod prune;
pub(super) mod rim;
mod smooth;
mod widen;

pub use connect::Connect;
pub use lakes::Lakes;
pub use loops::Loops;
pub use prune::Prune;
pub use smooth::Smooth;
pub use widen::Widen;
