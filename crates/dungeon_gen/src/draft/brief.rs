//! What a step may know of the rest of its recipe.

use std::{collections::BTreeSet, sync::Arc};

use crate::{
    error::StepError,
    grid::{Bits, TileRect},
    level::Terrain,
};

/// What will be asked of the finished map.
#[derive(Clone, Debug)]
pub(crate) struct Brief {
    pub floor: u32,
    /// Of the body that must get everywhere.
    pub width: i32,
    /// The names or tags of the rooms that will hold start and goal.
    pub ends: [Option<String>; 2],
    pub terrains: Arc<[Terrain]>,
}

impl Default for Brief {
    fn default() -> Self {
        Self {
            floor: 0,
            width: 1,
            ends: [None, None],
            terrains: Arc::default(),
        }
    }
}

/// The part of an endless world that a draft is to furnish. What is begun there may reach into the rest.
#[derive(Clone, Debug)]
pub(crate) struct Focus {
    pub area: TileRect,
    /// Those of `area`, but that a room counts as a whole where its middle is.
    pub cells: Bits,
}

/// What a plan has built.
#[derive(Clone, Debug)]
pub(crate) struct Planned {
    /// Its rooms and corridors, with their walls.
    pub tiles: Bits,
    /// The room that it was played through from.
    pub entrance: usize,
}

/// The names and tags that rooms may have by now, on this seed or another.
#[derive(Debug, Default)]
pub(crate) struct Labels {
    known: BTreeSet<String>,
    /// After a custom step, there is no telling.
    pub may_be_any: bool,
}

impl Labels {
    pub fn declare<'a>(&mut self, labels: impl IntoIterator<Item = &'a str>) {
        self.known.extend(labels.into_iter().map(String::from));
    }

    pub fn adopt(&mut self, other: Self) {
        self.known.extend(other.known);
        self.may_be_any |= other.may_be_any;
    }

    pub fn require(&self, parameter: &'static str, label: &str) -> Result<(), StepError> {
        if self.may_be_any || self.known.contains(label) {
            return Ok(());
        }
        Err(StepError::unknown_label(
            parameter,
            label,
            self.known.iter().map(String::as_str),
        ))
    }
}
