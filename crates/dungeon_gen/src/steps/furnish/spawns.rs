//! Places for the game's monsters and loot.

use crate::{
    MAX_SIDE,
    draft::Draft,
    error::StepError,
    grid::{Bits, TileRect},
    rng::Rng,
    search::Flood,
    steps::{
        common::{Amount, check_tag},
        contract::{Contract, EndsUse},
    },
};

/// Scatters tagged [`Spawn`](crate::Spawn) points over free floor outside the vaults.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
#[cfg_attr(feature = "reflect", derive(bevy_reflect::Reflect))]
pub struct Spawns {
    /// What the game should put there.
    pub tag: String,
    /// How many.
    pub amount: Amount,
    /// Which tiles may be used.
    pub place: Place,
    /// Any two of this step's points are at least this many tiles apart, across or up.
    pub spacing: u32,
    /// The fewest steps from the start.
    pub min_distance: u32,
    /// The most steps from the start.
    pub max_distance: Option<u32>,
}

/// The tiles that [`Spawns`] may use.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
#[cfg_attr(feature = "reflect", derive(bevy_reflect::Reflect))]
pub enum Place {
    /// Any floor.
    #[default]
    Anywhere,
    /// Floor in a room.
    Rooms,
    /// Floor in no room.
    Corridors,
    /// Floor with only one way on.
    DeadEnds,
}

impl Default for Spawns {
    fn default() -> Self {
        Self::new("monster", Amount::Density(0.01))
    }
}

impl Spawns {
    /// Points anywhere, with no further rule.
    pub fn new(tag: impl Into<String>, amount: Amount) -> Self {
        Self {
            tag: tag.into(),
            amount,
            place: Place::Anywhere,
            spacing: 1,
            min_distance: 0,
            max_distance: None,
        }
    }

    pub(crate) fn contract(&self) -> Contract {
        let ends = if self.measures_distance() {
            EndsUse::Needs
        } else {
            EndsUse::Follows
        };
        let contract = Contract::FURNISHES.using_ends(ends);
        if self.place != Place::Rooms {
            return contract;
        }
        let advice = "this map has no rooms; use `anywhere`, or a recipe that makes rooms";
        contract.needing_rooms_or("place", advice)
    }

    fn measures_distance(&self) -> bool {
        self.min_distance > 0 || self.max_distance.is_some()
    }

    pub(crate) fn run(&self, draft: &mut Draft, rng: &mut Rng) -> Result<(), StepError> {
        check_tag("tag", &self.tag)?;
        let target = self.amount.target(draft)?;
        let free = draft.free_floor();
        let allowed = match self.place {
            Place::Anywhere => free,
            Place::Rooms => free.and(&draft.room_cells()),
            Place::Corridors => free.without(&draft.room_cells()),
            Place::DeadEnds => free.and(&Bits::dead_ends(draft)),
        };
        let mut cells: Vec<u32> = if self.measures_distance() {
            let farthest = self.max_distance.unwrap_or(u32::MAX);
            StepError::require("min_distance", self.min_distance, 0..=farthest)?;
            let mut flood = Flood::default();
            flood.sweep(draft, [draft.end_cells().0]);
            let in_range = flood.between(self.min_distance as usize, farthest as usize);
            in_range
                .iter()
                .copied()
                .filter(|&cell| allowed.contains(cell as usize))
                .collect()
        } else {
            allowed.iter().map(|cell| cell as u32).collect()
        };

        let reach = self.spacing.clamp(1, MAX_SIDE) as i32 - 1;
        let (mut too_near, mut placed) = (Bits::empty(draft), 0);
        while placed < target
            && let Some(cell) = rng.take(&mut cells)
        {
            if !too_near.contains(cell as usize) {
                let pos = draft.pos(cell as usize);
                draft.add_spawn(pos, &self.tag)?;
                let around = TileRect::tile(pos).grow(reach);
                let rows = draft.spans(around.intersect(draft.bounds()));
                rows.for_each(|row| too_near.insert_span(row));
                placed += 1;
            }
        }
        self.amount
            .met_by(placed, "or relax `place`, `spacing` or the distances")
    }
}
