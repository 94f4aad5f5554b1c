//! The recipes that come with the crate.

use crate::{
    Error, Recipe, Step,
    steps::{Automaton, Connect, ConnectMethod, Ends, Maze, Noise, Smooth},
};

impl Recipe {
    /// The names that [`Recipe::preset`] takes.
    pub const PRESETS: [&'static str; 3] = ["labyrinth", "maze", "cave"];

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
            _ => return Err(Error::UnknownPreset(name.to_owned())),
        })
    }

    fn blank() -> Self {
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
}
