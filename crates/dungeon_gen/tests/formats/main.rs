//! Maps and recipes as files.

#[cfg(feature = "serde")]
mod recipes;
