//! Random walkers that dig as they go.

use crate::{
    draft::Draft,
    error::StepError,
    grid::{SIDES, Tile},
    rng::Rng,
    steps::contract::Contract,
};

/// Lets a walker stagger about in each part of the map and dig wherever it treads. Follow it with
/// [`Connect`](crate::steps::Connect).
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
#[cfg_attr(feature = "reflect", derive(bevy_reflect::Reflect))]
pub struct Drunkard {
    /// The share of the map to dig, from 0 to 0.8.
    pub floor: f32,
}

impl Default for Drunkard {
    fn default() -> Self {
        Self { floor: 0.42 }
    }
}

/// The side of a walker's home. One walker alone would dig a blob and leave the corners solid.
const HOME: i32 = 10;

impl Drunkard {
    pub(crate) fn contract(&self) -> Contract {
        Contract::DIGS
    }

    pub(crate) fn run(&self, draft: &mut Draft, rng: &mut Rng) -> Result<(), StepError> {
        StepError::require("floor", self.floor, 0.0..=0.8)?;
        draft.require_size(3)?;
        let interior = draft.interior();
        let side = (interior.size().min_element() / 2).clamp(HOME / 2, HOME);
        for home in interior.patches(side) {
            let area = home.size().element_product();
            let range = home.grow(side / 3).intersect(interior);
            let mut to_dig = (area as f32 * self.floor).ceil() as i32;
            let (mut pos, mut heading) = (rng.position(home), SIDES[0]);
            // A walker whose ground has been dug already gives up in the end.
            for _ in 0..8 * area {
                if to_dig == 0 {
                    break;
                }
                let cell = draft.cell(pos);
                if draft[cell] == Tile::Wall && !draft.reserved.contains(cell) {
                    draft.put(cell, Tile::Floor);
                    to_dig -= 1;
                }
                // Keeping on one time in four draws the diggings out into passages.
                let bits = rng.bits() as usize;
                if bits & 12 != 0 {
                    heading = SIDES[bits & 3];
                }
                pos = (pos + heading).clamp(range.min, range.max - 1);
            }
            draft.end_frame();
        }
        Ok(())
    }
}
