//! Generated maps, checked through the public API by code that shares nothing with the generators.

mod checker;
mod contracts;
mod ends;
mod floors;
mod presets;
mod random_recipes;
mod replays;
mod statistics;
mod steps;
