//! Steps that make floor out of rock.

mod accretion;
mod automaton;
mod bsp;
mod corridors;
mod drawing;
mod drunkard;
mod maze;
mod noise;
mod packing;
mod rooms;

pub use accretion::Accretion;
pub use automaton::Automaton;
pub use bsp::Bsp;
pub use corridors::Corridors;
pub use drawing::Drawing;
pub use drunkard::Drunkard;
pub(crate) use maze::Digger;
pub use maze::{Maze, MazeMethod};
pub use noise::Noise;
pub(crate) use rooms::GAP as ROOM_GAP;
pub use rooms::Rooms;
