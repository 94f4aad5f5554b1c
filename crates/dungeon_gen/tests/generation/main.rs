//! Generated maps, checked through the public API by code that shares nothing with the generators.

mod cases;
mod checker;
mod contracts;
mod corridors;
mod custom;
mod drawings;
mod endless;
mod ends;
mod floors;
mod game_recipes;
mod graphs;
mod imitation;
mod plans;
mod presets;
mod promises;
mod random_recipes;
mod replays;
mod roles;
mod statistics;
mod steps;
mod terrain;
