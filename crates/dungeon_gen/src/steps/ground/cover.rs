//! Terrain over whole rooms.

use super::spread;
use crate::{
    draft::Draft,
    error::StepError,
    grid::Bits,
    rng::Rng,
    steps::{common::Filter, contract::Contract},
};

/// Covers rooms with [`Terrain`](crate::Terrain), such as a carpet. A kind that blocks walking leaves
/// whatever the ways need.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
#[cfg_attr(feature = "reflect", derive(bevy_reflect::Reflect))]
pub struct Cover {
    /// The terrain's name.
    pub kind: String,
    /// The tiles left bare along the walls, up to 64.
    pub margin: u32,
    /// If any are given, only rooms with one of these names or tags.
    #[cfg_attr(feature = "serde", serde(skip_serializing_if = "Vec::is_empty"))]
    pub only: Vec<String>,
    /// No room with one of these.
    #[cfg_attr(feature = "serde", serde(skip_serializing_if = "Vec::is_empty"))]
    pub avoid: Vec<String>,
}

impl Default for Cover {
    fn default() -> Self {
        Self::new("carpet")
    }
}

impl Cover {
    /// In all rooms, a tile from their walls.
    pub fn new(kind: impl Into<String>) -> Self {
        Self {
            kind: kind.into(),
            margin: 1,
            only: Vec::new(),
            avoid: Vec::new(),
        }
    }

    pub(crate) fn contract(&self) -> Contract {
        Contract::blocking(self.only.len() + self.avoid.len() > 0).using_rooms()
    }

    pub(crate) fn run(&self, draft: &mut Draft, _: &mut Rng) -> Result<(), StepError> {
        StepError::require("margin", self.margin, 0..=64)?;
        let (filter, kind) = (
            Filter::new(&self.only, &self.avoid, draft)?,
            draft.kind("kind", &self.kind)?,
        );
        let rooms = draft.cells_of(|room| filter.allows(room) && draft.owns(room));
        let outside = Bits::all(draft).without(&rooms);
        let edge = (0..self.margin).fold(outside, |edge, _| edge.dilated());
        let mut cells = rooms.without(&edge).iter().collect();
        spread(draft, kind, &mut cells);
        Ok(())
    }
}
