//! Scattering rectangular rooms.

use glam::IVec2;

use super::packing::Packing;
use crate::{
    draft::Draft,
    error::StepError,
    grid::{Bits, Junctions, TileRect},
    rng::Rng,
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
}

impl Default for Rooms {
    fn default() -> Self {
        Self {
            min_size: 4,
            max_size: 11,
            coverage: 0.4,
            aligned: false,
        }
    }
}

/// The rock between two rooms: enough for two walls and a corridor.
const GAP: i32 = 3;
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
        if too_near.first_from(0).is_some() {
            let map = Bits::rect(draft, draft.bounds());
            too_near = (0..GAP).fold(too_near, |set, _| set.dilated().and(&map));
        }

        let earlier_rooms = draft.rooms.len();
        // Filling patch by patch spreads the rooms evenly.
        for patch in ground.patches(2 * (max + GAP)) {
            let area = patch.size().element_product();
            let mut wanted = (area as f32 * self.coverage).ceil() as i32;
            let tries = 20 + 100 * area / (min + max + GAP).pow(2);
            for attempt in 0..tries {
                if wanted <= 0 {
                    break;
                }
                let center = rng.position(patch);
                if too_near.contains(draft.cell(center)) {
                    continue;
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
                let offset = offset.clamp(IVec2::ZERO, ground.size() - size);
                let room = TileRect::new(ground.min + offset, size);
                if !draft.spans(room).any(|row| too_near.any_in(row)) {
                    let around = draft.spans(room.grow(GAP).intersect(draft.bounds()));
                    around.for_each(|row| too_near.insert_span(row));
                    draft.add_room(room);
                    wanted -= size.element_product();
                }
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
}
