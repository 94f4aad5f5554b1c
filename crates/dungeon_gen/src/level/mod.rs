//! A level as data: its layout, what stands on it, and the checks that make it a map.

pub(crate) mod check;
mod features;
mod layout;
mod map;
mod rooms;
mod terrain;

pub use features::{Door, Lock, Passage, Room, Spawn};
pub use layout::Layout;
pub use map::{Edit, Map};
pub use terrain::Terrain;
pub(crate) use terrain::TerrainLayer;
