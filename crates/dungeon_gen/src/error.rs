//! Why there is no map.

use std::{fmt::Display, ops::RangeInclusive};

use glam::{IVec2, UVec2};

use crate::{MAX_LOCKS, MAX_SIDE, MAX_STEPS, MAX_TERRAINS, MAX_TILES, PRESETS};

/// Why a recipe gave no map.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The size is zero or past the limits.
    #[error(
        "a map cannot be {}x{}: each side must be 1 to {MAX_SIDE}, with at most {MAX_TILES} tiles \
         (8192x8192) in all", .0.x, .0.y
    )]
    Size(UVec2),
    /// The recipe has no steps, or more than [`MAX_STEPS`].
    #[error("a recipe needs 1 to {MAX_STEPS} steps, and this one has {0}")]
    StepCount(usize),
    /// A kind of terrain is wrongly declared. The text says what would work.
    #[error("`terrain`: {0}")]
    Terrain(String),
    /// There is no preset of this name.
    #[error("there is no preset `{}`; use one of {}", .0, PRESETS.join(", "))]
    UnknownPreset(String),
    /// The recipe has no step of this name to stop after.
    #[error("the recipe has no step `{name}`; its steps are {}", .steps.join(", "))]
    UnknownStep {
        /// The name that was asked for.
        name: String,
        /// The names that would work.
        steps: Vec<String>,
    },
    /// A step could not do what was asked.
    #[error("{}step `{step}`, {cause}", repeat_prefix(*.earlier))]
    Step {
        /// The step's name.
        step: String,
        /// How many steps of the same name come before it.
        earlier: usize,
        /// The parameter at fault and what would work.
        cause: StepError,
    },
    /// Every step ran, but the result is no valid map; or an edit was refused.
    #[error(transparent)]
    Invalid(#[from] Flaw),
}

fn repeat_prefix(earlier: usize) -> String {
    match earlier {
        0 => String::new(),
        _ => format!("occurrence {} of ", earlier + 1),
    }
}

/// Why one step gave up.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{parameter}`: {advice}")]
pub struct StepError {
    /// The setting to change: one of the step's own, or the recipe's `size` or `steps`.
    pub parameter: &'static str,
    /// What is wrong with it and what would work.
    pub advice: String,
}

impl StepError {
    /// Blames `parameter`, with advice on what would work.
    pub fn new(parameter: &'static str, advice: impl Into<String>) -> Self {
        let advice = advice.into();
        Self { parameter, advice }
    }

    pub(crate) fn unknown_label<'a>(
        parameter: &'static str,
        label: &str,
        known: impl Iterator<Item = &'a str>,
    ) -> Self {
        let known: Vec<_> = known.take(20).collect();
        let advice = match known[..] {
            [] => "give it earlier, with `plan`, `tag_rooms` or `vaults`".to_owned(),
            _ => format!("so far there are {}", known.join(", ")),
        };
        Self::new(
            parameter,
            format!("no room has the name or tag `{label:.64}`; {advice}"),
        )
    }

    /// Refuses a value outside `range`, which NaN always is.
    pub(crate) fn require<T: PartialOrd + Display>(
        parameter: &'static str,
        value: T,
        range: RangeInclusive<T>,
    ) -> Result<(), Self> {
        if range.contains(&value) {
            return Ok(());
        }
        let (low, high) = range.into_inner();
        let advice = format!("{value} is out of range; use {low} to {high}");
        Err(Self::new(parameter, advice))
    }
}

/// What keeps a layout from being a [`Map`](crate::Map).
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Flaw {
    /// Start and goal are missing.
    #[error("the map has no start and goal")]
    NoEnds,
    /// A position lies outside the map.
    #[error("{0} is off the map")]
    OffMap(IVec2),
    /// The start, the goal, a key or a spawn point has no ground to stand on.
    #[error("the start, goal, key or spawn point at {0} is not on floor")]
    NotOnFloor(IVec2),
    /// Two things share a tile.
    #[error("two of start, goal, keys, gates and spawn points share the tile {0}")]
    Overlap(IVec2),
    /// A room is empty, reaches off the map or has a shape of the wrong length.
    #[error("the room at {0} does not fit the map or its own shape")]
    BadRoom(IVec2),
    /// A walkable tile is cut off from the start.
    #[error("the tile {0} cannot be reached from the start; end the recipe with a `connect` step")]
    Unreachable(IVec2),
    /// There are more than [`MAX_LOCKS`] locks.
    #[error("a map has at most {MAX_LOCKS} locks")]
    TooManyLocks,
    /// There are more than [`MAX_TERRAINS`] kinds of terrain.
    #[error("a map has at most {MAX_TERRAINS} kinds of terrain")]
    TooManyTerrains,
    /// A locked door belongs to no lock.
    #[error("the locked door at {0} has no key")]
    NoKey(IVec2),
    /// A lock has no gate, or a tile of its gate is not locked.
    #[error("the key at {0} has no locked door, or a part of its gate is not locked")]
    NoGate(IVec2),
    /// A key lies behind its own door, or behind doors whose keys do.
    #[error("the key at {0} is locked away behind doors that cannot be opened first")]
    KeyLockedAway(IVec2),
    /// A later step opened a way around a lock.
    #[error(
        "the goal can be reached without the key at {0}; move `locks` after the steps that dig"
    )]
    LockNotNeeded(IVec2),
}
