//! The smoothing that turns noise into caverns.

use glam::IVec2;

use crate::{
    draft::Draft,
    error::StepError,
    grid::{Bits, add},
    rng::Rng,
    steps::contract::{Contract, RoomsAfter},
};

/// Makes every tile like the majority of its 3x3 block, all at once. Rooms, doors and water do not
/// survive it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
#[cfg_attr(feature = "reflect", derive(bevy_reflect::Reflect))]
pub struct Smooth {
    /// How many times, up to 64.
    pub passes: u32,
}

impl Default for Smooth {
    fn default() -> Self {
        Self { passes: 4 }
    }
}

impl Smooth {
    pub(crate) fn contract(&self) -> Contract {
        Contract::DIGS.with_rooms(RoomsAfter::Erased)
    }

    pub(crate) fn run(&self, draft: &mut Draft, _: &mut Rng) -> Result<(), StepError> {
        StepError::require("passes", self.passes, 0..=64)?;
        let editable = draft.editable();
        let kept: Vec<_> = draft.reserved.iter().map(|i| (i, draft[i])).collect();
        let mut floor = Bits::walkable(draft);
        let kept_floor = floor.clone().and(&draft.reserved);
        for pass in 1..=self.passes {
            floor = majority(&floor).and(&editable).or(&kept_floor);
            if pass == self.passes || draft.recorder.is_some() {
                draft.rewrite(|layout| {
                    floor.unpack(&mut layout.grid);
                    kept.iter().for_each(|&(i, tile)| layout.grid[i] = tile);
                    layout.rooms.retain(|room| room.vault.is_some());
                });
            }
        }
        Ok(())
    }
}

/// The cells with five or more members in their 3x3 block.
fn majority(set: &Bits) -> Bits {
    // The sum of each cell and its neighbours along `axis` either way, as two sets of digits.
    let sum = |set: &Bits, axis: IVec2| {
        let (mut ones, mut twos) = (set.neighbours(-axis), set.neighbours(axis));
        for ((ones, twos), &own) in ones.words.iter_mut().zip(&mut twos.words).zip(&set.words) {
            (*ones, *twos) = add(*ones, *twos, own);
        }
        (ones, twos)
    };
    let (ones, twos) = sum(set, IVec2::X);
    let (mut result, carries) = sum(&ones, IVec2::Y);
    let (twos, fours) = sum(&twos, IVec2::Y);
    let higher = carries.words.iter().zip(&twos.words).zip(&fours.words);
    for (one, ((carry, two), four)) in result.words.iter_mut().zip(higher) {
        *one = four & (*one | carry | two) | *one & carry & two;
    }
    result
}
