//! Scattering rectangular rooms.

use glam::IVec2;

use super::packing::Packing;
use crate::{
    draft::Draft,
    error::StepError,
    grid::{Bits, Junctions, TileRect},
    rng::{Rng, scale},
    steps::{
        common::size_range,
        contract::{Contract, RoomsAfter},
    },
};

/// Scatters rectangular rooms that keep clear of each other. Join them with
/// [`Corridors`](crate::steps::Corridors) or [`Connect`](crate::steps::Connect).
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
#[cfg_attr(feature = "reflect", derive(bevy_reflect::Reflect))]
pub struct Rooms {
    /// The shortest side of a room's floor.
    pub min_size: u32,
    /// The longest side, up to 256.
    pub max_size: u32,
    /// How full the map gets, from 0 to 1. Up to 0.4 it is the share of the map to cover, as far as
    /// rooms fit three tiles apart, which is about 0.3. Beyond that they grow and close up, until at
    /// 1 they are wall to wall.
    pub coverage: f32,
    /// Gives rooms odd sides and puts them on the grid of a [`Maze`](crate::steps::Maze).
    pub aligned: bool,
    /// The least and the most rooms, spread over the map. It takes the place of `coverage`.
    #[cfg_attr(feature = "serde", serde(skip_serializing_if = "Option::is_none"))]
    pub count: Option<(u32, u32)>,
}

impl Default for Rooms {
    fn default() -> Self {
        Self {
            min_size: 4,
            max_size: 11,
            coverage: 0.4,
            aligned: false,
            count: None,
        }
    }
}

/// The rock between two rooms: enough for two walls and a corridor.
pub(crate) const GAP: i32 = 3;
/// The coverage at which scattering alone has done all it can.
const SCATTERED: f32 = 0.4;

impl Rooms {
    pub(crate) fn contract(&self) -> Contract {
        Contract::DIGS.with_rooms(RoomsAfter::Added)
    }

    pub(crate) fn run(&self, draft: &mut Draft, rng: &mut Rng) -> Result<(), StepError> {
        let (mut min, max) = size_range(self.min_size, self.max_size, 1)?;
        StepError::require("coverage", self.coverage, 0.0..=1.0)?;
        let mut ground = draft.interior();
        if self.aligned {
            min |= 1;
            if min > max {
                let advice = format!("aligned rooms have odd sides; use {min} or more");
                return Err(StepError::new("max_size", advice));
            }
            let junctions = Junctions::of(draft.size());
            ground = TileRect::new(junctions.tile(IVec2::ZERO), 2 * junctions.bounds().max - 1);
        }
        draft.require_size(min as u32 + 2)?;
        // On a small map, leave space for a second room.
        let largest = ((ground.size() - GAP) / 2).clamp(IVec2::splat(min), IVec2::splat(max));
        let mut too_near = draft.room_cells().or(&draft.reserved);
        if !too_near.is_empty() {
            let map = Bits::all(draft);
            too_near = (0..GAP).fold(too_near, |set, _| set.dilated().and(&map));
        }

        let mut scatter = Scatter {
            ground,
            min,
            largest,
            aligned: self.aligned,
            too_near,
        };
        if let Some(count) = self.count {
            if self.coverage != SCATTERED {
                return Err(StepError::new(
                    "coverage",
                    "give a `count` or a `coverage`, not both",
                ));
            }
            return scatter.count_out(count, draft, rng);
        }
        let earlier_rooms = draft.rooms.len();
        // Filling patch by patch spreads the rooms evenly.
        for patch in ground.patches(2 * (max + GAP)) {
            let area = patch.size().element_product();
            let mut wanted = (area as f32 * self.coverage).ceil() as i32;
            let tries = self.tries(area);
            for attempt in 0..tries {
                if wanted <= 0 {
                    break;
                }
                wanted -= scatter.try_room(patch, (attempt, tries), draft, rng);
            }
        }
        if self.coverage > SCATTERED {
            let packing = Packing {
                ground,
                min,
                max: largest,
                step: 1 + i32::from(self.aligned),
            };
            packing.pack(
                draft,
                earlier_rooms,
                (self.coverage - SCATTERED) / (1.0 - SCATTERED),
                rng,
            );
        }
        Ok(())
    }

    fn tries(&self, area: i32) -> i32 {
        20 + 100 * area
            / ((self.min_size | u32::from(self.aligned)) as i32 + self.max_size as i32 + GAP).pow(2)
    }

    /// Scatters rooms on the part of an endless plane that begins at `corner`. The patches take turns, and each
    /// try has the `luck` of its patch and number, so drafts that overlap nearly agree.
    pub(crate) fn run_with(
        &self,
        draft: &mut Draft,
        corner: IVec2,
        luck: impl Fn(IVec2, i32) -> u64,
    ) {
        let (ground, side) = (draft.interior(), 2 * (self.max_size as i32 + GAP));
        let (largest, tries) = (IVec2::splat(self.max_size as i32), self.tries(side * side));
        let mut scatter = Scatter {
            ground,
            min: self.min_size as i32,
            largest,
            aligned: false,
            too_near: Bits::empty(draft),
        };
        let wanted = ((side * side) as f32 * self.coverage).ceil() as i32;
        let patches = ground.moved(corner).squares(side).positions();
        let mut patches: Vec<_> = patches
            .map(|patch| {
                (
                    patch,
                    TileRect::new(patch * side - corner, IVec2::splat(side)),
                    wanted,
                )
            })
            .collect();
        for attempt in 0..tries {
            for (patch, area, wanted) in patches.iter_mut().filter(|it| it.2 > 0) {
                let bits = luck(*patch, attempt);
                let center = area.min
                    + IVec2::from(
                        [bits & 0xffff_ffff, bits >> 32]
                            .map(|bits| scale(bits, side as u64) as i32),
                    );
                // Most tries end here, before a stream is set up for them.
                if ground.contains(center) && !scatter.too_near.contains(draft.cell(center)) {
                    *wanted -= scatter.try_room(
                        TileRect::tile(center),
                        (attempt, tries),
                        draft,
                        &mut Rng::new(bits),
                    );
                }
            }
        }
    }
}

struct Scatter {
    ground: TileRect,
    min: i32,
    largest: IVec2,
    aligned: bool,
    too_near: Bits,
}

impl Scatter {
    /// Gives the area of the room that it has dug in `patch`, or 0.
    #[inline]
    fn try_room(
        &mut self,
        patch: TileRect,
        (attempt, tries): (i32, i32),
        draft: &mut Draft,
        rng: &mut Rng,
    ) -> i32 {
        let Self {
            ground,
            min,
            largest,
            ..
        } = *self;
        let center = rng.position(patch);
        if self.too_near.contains(draft.cell(center)) {
            return 0;
        }
        // Large rooms go first, while there is space for them.
        let limit = largest - (largest - min) * attempt / tries;
        let mut size = IVec2::new(rng.between(min, limit.x), rng.between(min, limit.y));
        size = size.min(2 * IVec2::new(size.y, size.x));
        let mut offset = center - size / 2 - ground.min;
        if self.aligned {
            size = (size - 1) | 1;
            offset &= !1;
        }
        let room = TileRect::new(
            ground.min + offset.clamp(IVec2::ZERO, ground.size() - size),
            size,
        );
        if draft.spans(room).any(|row| self.too_near.any_in(row)) {
            return 0;
        }
        let around = draft.spans(room.grow(GAP).intersect(draft.bounds()));
        around.for_each(|row| self.too_near.insert_span(row));
        draft.add_room(room);
        size.element_product()
    }

    /// Each patch gets a room in turn, until there are enough or none has space.
    fn count_out(
        &mut self,
        (least, most): (u32, u32),
        draft: &mut Draft,
        rng: &mut Rng,
    ) -> Result<(), StepError> {
        const TRIES: i32 = 24;
        let area = self.ground.size().element_product() as u32;
        StepError::require("count", most, least.max(1)..=area.max(least))?;
        let (earlier, wanted) = (
            draft.rooms.len(),
            least as usize + rng.below((most - least) as usize + 1),
        );
        let side = ((area / most).isqrt() as i32).max(self.min + GAP);
        let (mut round, mut next_round) = (Vec::new(), Vec::from_iter(self.ground.patches(side)));
        // On a crowded map, large rooms would leave no space for the last.
        self.largest = self
            .largest
            .min(IVec2::splat((side * 9 / 10 - GAP).max(self.min)));
        while draft.rooms.len() - earlier < wanted {
            if round.is_empty() {
                std::mem::swap(&mut round, &mut next_round);
            }
            let Some(patch) = rng.take(&mut round) else {
                break;
            };
            if (0..TRIES).any(|attempt| self.try_room(patch, (attempt, TRIES), draft, rng) > 0) {
                next_round.push(patch);
            }
        }
        let placed = draft.rooms.len() - earlier;
        if placed < least as usize {
            let advice = format!(
                "only {placed} of {least} rooms fit; ask for fewer, lower `min_size` or use a larger size"
            );
            return Err(draft.bad_luck(StepError::new("count", advice)));
        }
        draft
            .promises
            .kept(format!("at least {least} rooms"), move |draft| {
                draft
                    .rooms
                    .iter()
                    .filter(|room| room.vault.is_none())
                    .count()
                    >= least as usize
            });
        Ok(())
    }
}
