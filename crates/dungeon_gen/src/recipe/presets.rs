//! The recipes that come with the crate.

use crate::{
    PRESETS,
    error::Error,
    recipe::Recipe,
    steps::{
        Accretion, Amount, Automaton, Bsp, Connect, ConnectMethod, Corridors, Doors, Drunkard,
        Ends, Lakes, Loops, Maze, MazeMethod, Noise, Prune, Rooms, Smooth, Step,
    },
};

impl Recipe {
    /// The names that [`Recipe::preset`] takes.
    pub const PRESETS: [&'static str; PRESETS.len()] = PRESETS;

    /// The preset called `name`.
    ///
    /// # Errors
    ///
    /// If `name` is not one of [`Recipe::PRESETS`].
    pub fn preset(name: &str) -> Result<Self, Error> {
        Ok(match name {
            "labyrinth" => Self::labyrinth(),
            "maze" => Self::maze(),
            "cave" => Self::cave(),
            "rooms" => Self::rooms(),
            "bsp" => Self::bsp(),
            "catacombs" => Self::catacombs(),
            "drunkard" => Self::drunkard(),
            "accretion" => Self::accretion(),
            "keep" => Self::keep(),
            "arena" => Self::arena(),
            "ruins" => Self::ruins(),
            _ => return Err(Error::UnknownPreset(name.to_owned())),
        })
    }

    pub(super) fn blank() -> Self {
        Self::new(Self::DEFAULT_SIZE.x, Self::DEFAULT_SIZE.y)
    }

    /// Winding one-tile corridors with a few loops, grown by a cellular automaton.
    pub fn labyrinth() -> Self {
        Self::blank()
            .with_step(Automaton::default())
            .with_step(Step::Rim)
            .with_step(Connect::by(ConnectMethod::BreakWalls))
    }

    /// A perfect maze from an entrance at the top left to an exit at the bottom right.
    pub fn maze() -> Self {
        Self::blank()
            .with_step(Maze::default())
            .with_step(Ends::EDGES)
    }

    /// Smooth caverns joined by winding tunnels.
    pub fn cave() -> Self {
        Self::blank()
            .with_step(Noise::default())
            .with_step(Smooth::default())
            .with_step(Connect {
                method: ConnectMethod::Winding,
                min_region: 10,
            })
    }

    /// Scattered rooms, corridors with some loops, and doors.
    pub fn rooms() -> Self {
        Self::blank()
            .with_step(Rooms::default())
            .with_step(Corridors::default())
            .with_step(Doors::default())
    }

    /// The inside of a building: rooms wall to wall, along halls.
    pub fn bsp() -> Self {
        Self::blank()
            .with_step(Bsp::default())
            .with_step(Doors::default())
    }

    /// Rooms with twisting passages between them and no dead ends.
    pub fn catacombs() -> Self {
        Self::blank()
            .with_step(Rooms {
                min_size: 3,
                max_size: 9,
                coverage: 0.3,
                aligned: true,
                count: None,
            })
            .with_step(Maze {
                method: MazeMethod::Backtrack,
            })
            .with_step(Connect::by(ConnectMethod::BreakWalls))
            .with_step(Loops {
                amount: Amount::Density(0.006),
                min_detour: 30,
                max_length: 1,
            })
            .with_step(Prune::default())
            .with_step(Doors::default())
    }

    /// Rough diggings left by random walkers.
    pub fn drunkard() -> Self {
        Self::blank()
            .with_step(Drunkard::default())
            .with_step(Connect::by(ConnectMethod::Winding))
    }

    /// Rooms of mixed shapes grown onto each other, with loops and lakes.
    pub fn accretion() -> Self {
        Self::blank()
            .with_step(Accretion::default())
            .with_step(Loops::default())
            .with_step(Lakes::default())
            .with_step(Doors::new(0.7))
    }
}
