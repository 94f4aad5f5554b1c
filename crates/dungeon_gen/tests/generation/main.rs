//! Generated maps, checked through the public API by code that shares nothing with the generators.

mod checker;
mod ends;
mod presets;
mod random_recipes;
mod replays;
mod statistics;
mod steps;
