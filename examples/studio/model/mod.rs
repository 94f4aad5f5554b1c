//! What the studio knows and does, apart from how it looks. Nothing here needs egui or a window, so
//! `tests/studio.rs` tests it in a plain `cargo test`.

pub mod choices;
pub mod drawing;
pub mod graph;
pub mod history;
pub mod names;
pub mod recent;
pub mod saving;
pub mod trials;
pub mod walker;
pub mod words;
pub mod work;
