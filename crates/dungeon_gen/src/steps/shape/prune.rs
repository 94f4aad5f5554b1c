//! Filling in dead ends.

use crate::{
    draft::Draft,
    error::StepError,
    grid::{Bits, Tile},
    rng::Rng,
    steps::{
        common::Search,
        contract::{Contract, Turn},
    },
};

/// Fills dead-end corridors back to where they branch off. Rooms stay, as do the ways to start,
/// goal and anything else that has been placed. On a map with none of those, the longest walk stays.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
#[cfg_attr(feature = "reflect", derive(bevy_reflect::Reflect))]
pub struct Prune {
    /// The share of dead ends to fill, from 0 to 1.
    pub share: f32,
}

impl Default for Prune {
    fn default() -> Self {
        Self { share: 1.0 }
    }
}

impl Prune {
    pub(crate) fn contract(&self) -> Contract {
        Contract::DIGS
            .keeping_connected()
            .at_any_scale()
            .in_turn(Turn::Trim)
    }

    pub(crate) fn run(&self, draft: &mut Draft, rng: &mut Rng) -> Result<(), StepError> {
        StepError::require("share", self.share, 0.0..=1.0)?;
        let mut kept = draft.room_cells().or(&draft.reserved);
        if kept.is_empty()
            && let Ok(longest) = Search::on(draft).farthest_pair(rng)
        {
            kept.insert(longest.0);
            kept.insert(longest.1);
        }
        if !draft.spawns.is_empty() {
            kept = kept.or(&Bits::matching(draft, |tile| tile == Tile::Solid).touching());
        }
        for cell in Bits::walkable(draft).dead_ends().iter() {
            if rng.chance(self.share) {
                draft.fill_dead_end(cell, &kept);
                draft.end_frame();
            }
        }
        Ok(())
    }
}
