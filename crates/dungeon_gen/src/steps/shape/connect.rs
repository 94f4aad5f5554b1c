//! Making one region of many.

use crate::{
    draft::Draft,
    error::StepError,
    rng::Rng,
    steps::{
        common::{ConnectMethod, join},
        contract::Contract,
    },
};

/// Joins all walkable tiles into one region.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
#[cfg_attr(feature = "reflect", derive(bevy_reflect::Reflect))]
pub struct Connect {
    /// How regions are joined.
    pub method: ConnectMethod,
    /// Regions of fewer tiles are filled with wall instead, unless they hold something or are all
    /// that there is.
    pub min_region: u32,
}

impl Connect {
    /// Joins every region, however small, by `method`.
    pub fn by(method: ConnectMethod) -> Self {
        Self {
            method,
            min_region: 0,
        }
    }

    pub(crate) fn contract(&self) -> Contract {
        Contract::DIGS.connecting().at_any_scale()
    }

    pub(crate) fn run(&self, draft: &mut Draft, rng: &mut Rng) -> Result<(), StepError> {
        join(draft, self.method, self.min_region, rng)
    }
}
