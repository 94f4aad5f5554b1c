//! Steps that put things on the map.

mod cuts;
mod doors;
mod ends;
mod furniture;
mod gatehouse;
mod locks;
mod lodging;
mod spawns;
mod tag_rooms;
mod vaults;

pub use doors::Doors;
pub(super) use doors::mind_doors;
pub use ends::{End, Ends};
pub use furniture::{Fit, Furniture};
pub use locks::Locks;
pub use spawns::{Odds, Place, Spawns};
pub use tag_rooms::{Pick, Seal, TagRooms};
pub use vaults::Vaults;
