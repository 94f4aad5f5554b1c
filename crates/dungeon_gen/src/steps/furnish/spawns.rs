//! Places for the game's monsters and loot.

use glam::IVec2;

use crate::{
    MAX_SIDE,
    draft::{Draft, check_tag},
    error::StepError,
    grid::{Bits, TileRect},
    level::{Room, Spawn},
    rng::Rng,
    search::Flood,
    steps::{
        common::Amount,
        contract::{Contract, EndsUse, Turn},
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
    /// Floor with only one way on. Where no corridor ends, rooms with one way in serve.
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
        let is_unbound =
            self.place == Place::Anywhere && self.spacing <= 1 && !self.measures_distance();
        let is_sure = is_unbound || matches!(self.amount, Amount::Count(_));
        let contract = Contract::FURNISHES
            .using_ends(ends)
            .in_turn(Turn::People)
            .spawning(is_sure.then_some(self.amount));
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
        let (allowed, ground) = self.ground(draft);
        let mut cells: Vec<u32> = if self.measures_distance() {
            let farthest = self.max_distance.unwrap_or(u32::MAX);
            // No walk is longer than the map has tiles.
            let longest = farthest.min(draft.size().element_product());
            StepError::require("min_distance", self.min_distance, 0..=longest)?;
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
        let (step, points) = (
            self.clone(),
            draft.spawns.len() - placed..draft.spawns.len(),
        );
        let what = format!(
            "its `{:.64}` points in their places and at their distances",
            self.tag
        );
        draft.promises.kept(what, move |draft| {
            step.holds(draft, ground, &draft.spawns[points.clone()])
        });
        self.amount.met_by(
            draft,
            placed,
            "or relax `place`, `spacing` or the distances",
        )
    }

    /// The free floor of this step's place, and what kind of ground that is.
    fn ground(&self, draft: &Draft) -> (Bits, Ground) {
        let kinds: &[Ground] = match self.place {
            Place::Anywhere => &[|draft| Bits::walkable(draft)],
            Place::Rooms => &[Draft::room_cells],
            Place::Corridors => &[|draft| Bits::walkable(draft).without(&draft.room_cells())],
            Place::DeadEnds => &[
                |draft| Bits::walkable(draft).dead_ends(),
                dead_end_rooms,
                wide_dead_ends,
            ],
        };
        let free = draft.free_floor();
        let mut found = kinds.iter().map(|&kind| (kind(draft).and(&free), kind));
        found
            .find(|(cells, _)| !cells.is_empty())
            .unwrap_or((Bits::empty(draft), kinds[0]))
    }

    fn holds(&self, draft: &Draft, ground: Ground, points: &[Spawn]) -> bool {
        let mut allowed = ground(draft);
        if self.measures_distance() {
            let mut flood = Flood::default();
            flood.sweep(draft, [draft.end_cells().0]);
            let farthest = self.max_distance.unwrap_or(u32::MAX);
            allowed = allowed.and(&flood.set_between(
                draft,
                self.min_distance as usize,
                farthest as usize,
            ));
        }
        points
            .iter()
            .all(|point| allowed.contains(draft.cell(point.pos)))
    }
}

type Ground = fn(&Draft) -> Bits;

fn dead_end_rooms(draft: &Draft) -> Bits {
    let has_one_way_in = |room: &&Room| {
        // The tiles of a wide opening come in row order, each just after or above another.
        let openings: Vec<_> = draft.openings(room).collect();
        let is_first = |pos: &&IVec2| {
            !IVec2::AXES
                .iter()
                .any(|&axis| openings.contains(&(**pos - axis)))
        };
        openings.iter().filter(is_first).count() == 1
    };
    let tiles = draft
        .rooms
        .iter()
        .filter(has_one_way_in)
        .flat_map(Room::positions);
    Bits::of(draft, tiles.map(|pos| draft.cell(pos)))
}

/// The last square of each corridor that `widen` has left just wide enough.
fn wide_dead_ends(draft: &Draft) -> Bits {
    let width = draft.tunnel_width as usize;
    Bits::walkable(draft)
        .square_corners(width)
        .dead_ends()
        .squares(width)
}
