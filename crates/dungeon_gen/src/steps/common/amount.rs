//! Counts and densities.

use crate::{draft::Draft, error::StepError, grid::Bits, rng::Rng};

/// How many of something a step places.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
#[cfg_attr(feature = "reflect", derive(bevy_reflect::Reflect))]
pub enum Amount {
    /// Exactly this many, or an error if they do not fit.
    Count(u32),
    /// This many for each walkable tile, from 0 to 1, or as many of those as fit.
    Density(f32),
    /// Any number from the first to the second, or an error if not even the first fit.
    Between(u32, u32),
}

impl Amount {
    pub(crate) fn target(self, draft: &Draft, rng: &mut Rng) -> Result<usize, StepError> {
        self.target_on(draft, || draft.in_focus(Bits::walkable(draft)).count(), rng)
    }

    pub(crate) fn target_on(
        self,
        draft: &Draft,
        tiles: impl FnOnce() -> usize,
        rng: &mut Rng,
    ) -> Result<usize, StepError> {
        match self {
            Self::Count(count) => Ok(count as usize),
            Self::Density(density) => {
                StepError::require("amount", density, 0.0..=1.0)?;
                let due = tiles() as f64 * f64::from(density);
                // In an endless world, fractions add up from part to part.
                Ok(match draft.focus {
                    Some(_) => due as usize + usize::from(rng.chance(due.fract() as f32)),
                    None => due.round() as usize,
                })
            }
            Self::Between(least, most) => {
                StepError::require("amount", most, least..=u32::MAX)?;
                Ok(least as usize + rng.below(((most - least) as usize).saturating_add(1)))
            }
        }
    }

    /// How many there are sure to be.
    pub(crate) fn least(self) -> u32 {
        match self {
            Self::Count(least) | Self::Between(least, _) => least,
            Self::Density(_) => 0,
        }
    }

    /// Refuses a count that was not met. `relax` names what else would make room.
    pub(crate) fn met_by(
        self,
        draft: &mut Draft,
        placed: usize,
        relax: &str,
    ) -> Result<(), StepError> {
        match self {
            Self::Count(count) | Self::Between(count, _)
                if placed < count as usize && draft.focus.is_none() =>
            {
                Err(draft.bad_luck(StepError::new(
                    "amount",
                    format!(
                        "only {placed} of {count} fit; ask for fewer or for a density, {relax}"
                    ),
                )))
            }
            _ => Ok(()),
        }
    }
}
