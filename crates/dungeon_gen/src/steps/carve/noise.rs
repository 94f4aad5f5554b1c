//! Random wall and floor, as a start for caves.

use glam::IVec2;

use crate::{
    draft::Draft,
    error::StepError,
    grid::TileRect,
    rng::Rng,
    steps::contract::{Contract, NoFloor},
};

/// Fills the map with random wall and floor for [`Smooth`](crate::steps::Smooth) to work on. A 4x4 clearing in every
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
    pub(crate) fn contract(&self) -> Contract {
        let no_floor = (*self != Self::default()).then_some(NoFloor {
            parameter: "wall",
            value: self.wall,
            instead: "less wall",
        });
        Contract::DIGS.replacing().blamed_for(no_floor)
    }

    pub(crate) fn run(&self, draft: &mut Draft, rng: &mut Rng) -> Result<(), StepError> {
        StepError::require("wall", self.wall, 0.0..=1.0)?;
        draft.require_size(6)?;
        draft.clear()?;
        let mut floor = draft.editable();
        floor
            .words
            .iter_mut()
            .for_each(|word| *word &= self.floor_bits(|| rng.bits()));
        let interior = draft.interior();
        for patch in interior.patches((interior.size().min_element() / 2).clamp(7, 16)) {
            let corners = TileRect::new(patch.min, patch.size() - 3);
            let clearing = TileRect::new(rng.position(corners), IVec2::splat(4));
            draft.spans(clearing).for_each(|row| floor.insert_span(row));
        }
        draft.rewrite(|layout| floor.unpack(&mut layout.grid));
        Ok(())
    }

    /// 64 tiles, set for floor. Each binary digit of the probability, lowest first, folds in one word of coin
    /// tosses.
    #[inline]
    pub(crate) fn floor_bits(&self, mut toss: impl FnMut() -> u64) -> u64 {
        let odds = ((1.0 - self.wall) * 256.0).round() as u32;
        let fold = |bits: u64, digit| {
            if odds >> digit & 1 == 1 {
                bits | toss()
            } else {
                bits & toss()
            }
        };
        if odds < 256 {
            (odds.trailing_zeros()..8).fold(0, fold)
        } else {
            u64::MAX
        }
    }
}
