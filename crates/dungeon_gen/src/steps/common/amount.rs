//! Counts and densities.

use crate::{draft::Draft, error::StepError, grid::Bits};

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
}

impl Amount {
    pub(crate) fn target(self, draft: &Draft) -> Result<usize, StepError> {
        match self {
            Self::Count(count) => Ok(count as usize),
            Self::Density(density) => {
                StepError::require("amount", density, 0.0..=1.0)?;
                let walkable = Bits::walkable(draft).count() as f64;
                Ok((walkable * f64::from(density)).round() as usize)
            }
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
            Self::Count(count) if placed < count as usize => Err(draft.bad_luck(StepError::new(
                "amount",
                format!("only {placed} of {count} fit; ask for fewer or for a density, {relax}"),
            ))),
            _ => Ok(()),
        }
    }
}
