//! Makes `cargo test` compile the Rust blocks of the manual.

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
mod readme {}

#[cfg(doctest)]
#[doc = include_str!("recipes.md")]
mod recipes {}

#[cfg(doctest)]
#[doc = include_str!("terrain.md")]
mod terrain {}

#[cfg(doctest)]
#[doc = include_str!("endless.md")]
mod endless {}

#[cfg(doctest)]
#[doc = include_str!("queries.md")]
mod queries {}

#[cfg(doctest)]
#[doc = include_str!("runs.md")]
mod runs {}
