//! The plugin on a real `App`, with no window. One binary, because each would link Bevy.

mod edits;
mod features;
mod fog;
mod game;
mod levels;
mod places;
mod recipe_files;
mod replay;
mod streaming;
mod tilesets;
