//! A size and a list of steps, for one floor or many.

mod designs;
mod floors;
pub(crate) mod order;
mod presets;
mod runner;

pub use floors::{Floors, Stairs};
use glam::UVec2;
use runner::Runner;

use crate::{
    draft::Replay,
    error::Error,
    level::{Layout, Map, Terrain},
    steps::{Ends, Step},
};

/// How to make a map: plain data that can be edited, stored and used with any seed.
///
/// Start from a preset such as [`Recipe::labyrinth`], or from [`Recipe::new`].
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "reflect", derive(bevy_reflect::Reflect))]
pub struct Recipe {
    /// Width and height in tiles, the rim included.
    pub size: UVec2,
    /// What is done to the solid rock, in order. Without an [`Ends`] step, start and goal go to a
    /// farthest pair just before the first step that needs them, or last of all.
    pub steps: Vec<Step>,
    /// The kinds of terrain that steps and drawings may name, besides or instead of the
    /// [built-in](Terrain::BUILT_IN) ones.
    pub terrain: Vec<Terrain>,
}

impl Default for Recipe {
    /// The labyrinth.
    fn default() -> Self {
        Self::labyrinth()
    }
}

impl Recipe {
    /// The size of the presets.
    pub const DEFAULT_SIZE: UVec2 = UVec2::new(80, 50);

    /// A recipe with no steps yet.
    pub fn new(width: u32, height: u32) -> Self {
        Self {
            size: UVec2::new(width, height),
            steps: Vec::new(),
            terrain: Vec::new(),
        }
    }

    /// Sets the size in tiles.
    #[must_use]
    pub fn with_size(mut self, width: u32, height: u32) -> Self {
        self.size = UVec2::new(width, height);
        self
    }

    /// Adds a built-in step, or one of [your own](crate::CustomStep), at the end.
    #[must_use]
    pub fn with_step(mut self, step: impl Into<Step>) -> Self {
        self.steps.push(step.into());
        self
    }

    /// Finds what is wrong whatever the size and the seed.
    pub(crate) fn check(&self) -> Result<(), Error> {
        Runner::new(&self.clone().with_size(64, 64)).map(drop)
    }

    /// Declares a kind of terrain.
    #[must_use]
    pub fn with_terrain(mut self, terrain: Terrain) -> Self {
        self.terrain.push(terrain);
        self
    }

    /// Says where start and goal go, in place of what the recipe said before.
    #[must_use]
    pub fn with_ends(mut self, ends: Ends) -> Self {
        let place = order::place_for(&ends, &self.steps);
        self.steps.retain(|step| !matches!(step, Step::Ends(_)));
        self.steps.insert(place, ends.into());
        self
    }

    /// Where start and goal go, unless a custom step places them.
    fn ends(&self) -> Option<Ends> {
        match self.steps.iter().find(|step| runner::places_ends(step)) {
            Some(Step::Ends(ends)) => Some(ends.clone()),
            Some(_) => None,
            None => Some(match self.steps.first() {
                Some(Step::Drawing(drawing)) => Ends::at(drawing.ends(&self.terrain)),
                _ => Ends::FARTHEST,
            }),
        }
    }

    /// Makes the map of `seed`: the first of its layouts that keeps every step's promise.
    ///
    /// # Errors
    ///
    /// If the size or a parameter is out of range, or none of the seed's
    /// [layouts](crate::MAX_LAYOUTS) is a valid [`Map`].
    pub fn generate(&self, seed: u64) -> Result<Map, Error> {
        Ok(Map::checked(
            Runner::new(self)?.finish(seed)?.layout,
            seed,
            0,
        ))
    }

    /// Makes one floor of the dungeon of `seed`. Floor 0 is the map of [`Recipe::generate`], and
    /// every other starts where the floor above has its goal, unless the recipe pins an end. Any
    /// floor takes about as long as three maps, however deep it is. [`Floors`] gives floors recipes of their own.
    ///
    /// # Errors
    ///
    /// As [`Recipe::generate`].
    pub fn generate_floor(&self, seed: u64, floor: u32) -> Result<Map, Error> {
        Floors::new(self.clone()).generate(seed, floor)
    }

    /// Makes the same map as [`Recipe::generate_floor`], with a replay of how it was made.
    ///
    /// # Errors
    ///
    /// As [`Recipe::generate`].
    pub fn record(&self, seed: u64, floor: u32) -> Result<(Map, Replay), Error> {
        Floors::new(self.clone()).record_between(seed, floor, Stairs::default())
    }

    /// The draft as the first step called `step` leaves it on the seed's first layout, unchecked.
    ///
    /// # Errors
    ///
    /// If there is no such step, or a step up to it fails.
    pub fn generate_until(&self, seed: u64, step: &str) -> Result<Layout, Error> {
        let mut layout = Runner::new(self)?.stop_after(seed, step)?.layout;
        layout.list_solids();
        Ok(layout)
    }

    /// As [`Recipe::generate_until`], with a replay of the steps that ran.
    ///
    /// # Errors
    ///
    /// As [`Recipe::generate_until`].
    pub fn record_until(&self, seed: u64, step: &str) -> Result<(Layout, Replay), Error> {
        Ok(Runner::new(self)?
            .recording(true)
            .stop_after(seed, step)?
            .into_recorded())
    }
}
