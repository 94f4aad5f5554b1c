//! Growing rooms onto each other.

use glam::IVec2;

use crate::{
    draft::Draft,
    error::StepError,
    grid::{Bits, SIDES, Tile, TileRect},
    rng::Rng,
    steps::{
        common::{Shape, size_range, tunnel},
        contract::{Contract, RoomsAfter},
    },
};

/// Starts with one room and attaches others of mixed shapes to its walls, and to theirs, until the
/// map is full.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
#[cfg_attr(feature = "reflect", derive(bevy_reflect::Reflect))]
pub struct Accretion {
    /// The shortest side of the rectangle around a room's floor.
    pub min_size: u32,
    /// The longest side, up to 256.
    pub max_size: u32,
    /// The share of rooms, from 0 to 1, that stand at the end of a short hallway.
    pub hallways: f32,
}

impl Default for Accretion {
    fn default() -> Self {
        Self {
            min_size: 4,
            max_size: 13,
            hallways: 0.3,
        }
    }
}

/// How many rooms are tried at one place, each smaller than the last.
const TRIES: i32 = 4;

impl Accretion {
    pub(crate) fn contract(&self) -> Contract {
        Contract::DIGS
            .replacing()
            .connecting()
            .with_rooms(RoomsAfter::Added)
    }

    pub(crate) fn run(&self, draft: &mut Draft, rng: &mut Rng) -> Result<(), StepError> {
        let (min, max) = size_range(self.min_size, self.max_size, 1)?;
        StepError::require("hallways", self.hallways, 0.0..=1.0)?;
        draft.require_size(self.min_size + 2)?;
        draft.clear()?;
        let interior = draft.interior();
        let mut growth = Growth {
            min,
            // On a small map, leave space for a second room.
            max: (interior.size() / 2).clamp(IVec2::splat(min), IVec2::splat(max)),
            crowded: Bits::empty(draft),
            sites: Vec::new(),
            draft,
        };
        // Growth can die out, on a narrow map above all, so each part gets a chance to start anew.
        let mut seeds = 0;
        for patch in interior.patches(max + 2) {
            let shape = growth.shape(0, rng);
            let corner = rng.position(patch).min(interior.max - shape.size);
            if !growth.is_clear(
                TileRect::new(corner, shape.size)
                    .grow(2)
                    .intersect(interior),
            ) {
                continue;
            }
            growth.place(&shape, corner, rng);
            seeds += 1;
            while let Some((door, heading)) = rng.take(&mut growth.sites) {
                let hallway = if rng.chance(self.hallways) {
                    rng.between(2, 6)
                } else {
                    0
                };
                growth.attach(door, heading, hallway, rng);
            }
        }
        if seeds == 1 {
            Ok(())
        } else {
            tunnel(draft, rng)
        }
    }
}

struct Growth<'a> {
    draft: &'a mut Draft,
    min: i32,
    max: IVec2,
    /// Floor and the walls around it.
    crowded: Bits,
    /// Places for a door, each with the way out of its room.
    sites: Vec<(IVec2, IVec2)>,
}

impl Growth<'_> {
    fn shape(&self, attempt: i32, rng: &mut Rng) -> Shape {
        let top = self.max - (self.max - self.min) * attempt / TRIES;
        let low = (top / 2).max(IVec2::splat(self.min));
        let size = IVec2::new(rng.between(low.x, top.x), rng.between(low.y, top.y));
        Shape::any(size, rng)
    }

    fn is_clear(&self, rect: TileRect) -> bool {
        rect.is_within(self.draft.interior())
            && !self.draft.spans(rect).any(|row| self.crowded.any_in(row))
    }

    fn dig(&mut self, rect: TileRect) {
        self.draft.fill(rect, Tile::Floor);
        let rows = self.draft.spans(rect.grow(1));
        rows.for_each(|row| self.crowded.insert_span(row));
    }

    fn place(&mut self, shape: &Shape, corner: IVec2, rng: &mut Rng) {
        shape.rows(corner).for_each(|row| self.dig(row));
        self.draft.layout.rooms.push(shape.room(corner));
        self.draft.end_frame();
        for side in [SIDES, SIDES].into_iter().flatten() {
            let door = corner + shape.tile_facing(side, rng) + side;
            self.sites.push((door, side));
        }
    }

    fn attach(&mut self, door: IVec2, heading: IVec2, hallway: i32, rng: &mut Rng) {
        let tile = |steps: i32| TileRect::tile(door + heading * steps);
        let beside_floor = |side| self.draft.is_walkable(door + side);
        if !self.is_clear(tile(1).union(tile(hallway + 1)))
            || beside_floor(heading.perp())
            || beside_floor(-heading.perp())
        {
            return;
        }
        for attempt in 0..TRIES {
            let shape = self.shape(attempt, rng);
            let corner = tile(hallway + 1).min - shape.tile_facing(-heading, rng);
            if shape.rows(corner).all(|row| self.is_clear(row)) {
                self.dig(tile(0).union(tile(hallway)));
                return self.place(&shape, corner, rng);
            }
        }
    }
}
