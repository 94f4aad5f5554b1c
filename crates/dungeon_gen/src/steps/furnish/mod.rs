//! Steps that put things on the map.

mod cuts;
mod doors;
mod ends;
mod gatehouse;
mod locks;
mod spawns;
mod vault;
mod vaults;

pub use doors::Doors;
pub use ends::{End, Ends};
pub use locks::Locks;
pub use spawns::{Place, Spawns};
pub use vault::Vault;
pub use vaults::Vaults;
