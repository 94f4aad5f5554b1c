//! Generated maps, checked through the public API by code that shares nothing with the generators.

mod cases;
mod checker;
mod contracts;
mod custom;
mod drawings;
mod ends;
mod floors;
mod game_recipes;
mod presets;
mod promises;
mod random_recipes;
mod replays;
mod statistics;
mod steps;
