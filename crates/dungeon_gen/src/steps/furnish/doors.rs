//! Hanging doors in the openings of rooms.

use glam::IVec2;

use crate::{
    draft::Draft,
    error::StepError,
    grid::{Bits, Tile},
    level::{Door, Passage},
    rng::Rng,
    steps::{common::doorways, contract::Contract},
};

/// Puts doors in the openings of rooms that have a wall on either side.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
#[cfg_attr(feature = "reflect", derive(bevy_reflect::Reflect))]
pub struct Doors {
    /// The share of those openings that get one, from 0 to 1.
    pub share: f32,
}

impl Default for Doors {
    fn default() -> Self {
        Self { share: 1.0 }
    }
}

impl Doors {
    pub(crate) fn contract(&self) -> Contract {
        Contract::FURNISHES.at_any_scale()
    }

    pub(crate) fn run(&self, draft: &mut Draft, rng: &mut Rng) -> Result<(), StepError> {
        StepError::require("share", self.share, 0.0..=1.0)?;
        let rooms = draft.room_cells().and(&Bits::walkable(draft));
        let outside = draft.free_floor().without(&rooms);
        let axes = [
            (IVec2::X, Passage::EastWest),
            (IVec2::Y, Passage::NorthSouth),
        ];
        for (axis, passage) in axes {
            for cell in rooms.beside(axis).and(&outside).iter() {
                let pos = draft.pos(cell);
                if draft[cell] == Tile::Floor && rng.chance(self.share) {
                    doorways::hang(draft, Door { pos, passage });
                }
            }
        }
        Ok(())
    }
}
