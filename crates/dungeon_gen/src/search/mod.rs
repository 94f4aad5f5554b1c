//! Searches over the cells of a grid, as steps and checks need them.

mod body;
mod components;
mod flood;
mod union_find;

pub(crate) use body::body_reach;
pub(crate) use components::Components;
pub(crate) use flood::{Flood, Nearby};
pub(crate) use union_find::UnionFind;
