//! Noise, and the smoothing that turns it into caverns.

use glam::IVec2;

use crate::{
    Draft, Rng, StepError, TileRect,
    bits::{Bits, add},
};

/// Fills the map with random wall and floor for [`Smooth`] to work on. A 4x4 clearing in every
/// 16x16 tiles, or less on a small map, makes sure that smoothing leaves no part of the map solid.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
#[cfg_attr(feature = "reflect", derive(bevy_reflect::Reflect))]
pub struct Noise {
    /// The share of wall, from 0 to 1.
    pub wall: f32,
}

impl Default for Noise {
    fn default() -> Self {
        Self { wall: 0.5 }
    }
}

impl Noise {
    pub(super) fn run(&self, draft: &mut Draft, rng: &mut Rng) -> Result<(), StepError> {
        StepError::require("wall", self.wall, 0.0..=1.0)?;
        draft.require_size(6)?;
        draft.clear()?;
        let mut floor = draft.editable();
        // Each binary digit of the probability, lowest first, folds in one word of coin tosses.
        let odds = ((1.0 - self.wall) * 256.0).round() as u32;
        if odds < 256 {
            for word in &mut floor.words {
                *word &= (odds.trailing_zeros()..8).fold(0, |bits, digit| {
                    if odds >> digit & 1 == 1 {
                        bits | rng.bits()
                    } else {
                        bits & rng.bits()
                    }
                });
            }
        }
        let interior = draft.interior();
        for patch in interior.patches((interior.size().min_element() / 2).clamp(7, 16)) {
            let corners = TileRect::new(patch.min, patch.size() - 3);
            let clearing = TileRect::new(rng.position(corners), IVec2::splat(4));
            draft.spans(clearing).for_each(|row| floor.insert_span(row));
        }
        draft.rewrite(|layout| floor.unpack(&mut layout.cells));
        Ok(())
    }
}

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
    pub(super) fn run(&self, draft: &mut Draft, _: &mut Rng) -> Result<(), StepError> {
        StepError::require("passes", self.passes, 0..=64)?;
        let editable = draft.editable();
        let kept: Vec<_> = draft.reserved.iter().map(|i| (i, draft.cells[i])).collect();
        let mut floor = Bits::walkable(draft);
        let kept_floor = floor.clone().and(&draft.reserved);
        for pass in 1..=self.passes {
            floor = majority(&floor, draft.stride())
                .and(&editable)
                .or(&kept_floor);
            if pass == self.passes || draft.recorder.is_some() {
                draft.rewrite(|layout| {
                    floor.unpack(&mut layout.cells);
                    kept.iter().for_each(|&(i, tile)| layout.cells[i] = tile);
                    layout.rooms.retain(|room| room.vault.is_some());
                });
            }
        }
        Ok(())
    }
}

/// The cells with five or more members in their 3x3 block.
fn majority(set: &Bits, stride: usize) -> Bits {
    // The sum of each cell and its neighbours at `offset` either way, as two sets of digits.
    let sum = |set: &Bits, offset: isize| {
        let (mut ones, mut twos) = (set.neighbours(-offset), set.neighbours(offset));
        for ((ones, twos), &own) in ones.words.iter_mut().zip(&mut twos.words).zip(&set.words) {
            (*ones, *twos) = add(*ones, *twos, own);
        }
        (ones, twos)
    };
    let (ones, twos) = sum(set, 1);
    let (mut result, carries) = sum(&ones, stride as isize);
    let (twos, fours) = sum(&twos, stride as isize);
    let higher = carries.words.iter().zip(&twos.words).zip(&fours.words);
    for (one, ((carry, two), four)) in result.words.iter_mut().zip(higher) {
        *one = four & (*one | carry | two) | *one & carry & two;
    }
    result
}
