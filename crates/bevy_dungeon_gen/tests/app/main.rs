//! The plugin on a real `App`, with no window. One binary, because each would link Bevy.

mod bodies;
mod camera;
mod edits;
mod endless;
mod features;
mod floors;
mod fog;
mod game;
mod levels;
mod minimaps;
mod model;
mod places;
mod recipe_files;
mod replay;
mod rooms;
mod roots;
mod saves;
mod slots;
mod stepping;
mod streaming;
mod terrain;
mod tileset_files;
mod tilesets;
