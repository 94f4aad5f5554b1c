//! Steps that put things on the map.

mod cuts;
mod doors;
mod drawing;
mod ends;
mod locks;
mod spawns;
mod vaults;

pub use doors::Doors;
pub use drawing::Vault;
pub use ends::{End, Ends};
pub use locks::Locks;
pub use spawns::{Place, Spawns};
pub use vaults::Vaults;
