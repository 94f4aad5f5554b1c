//! Binary space partition: a building cut into wings by halls, and wings into rooms by walls.

use glam::IVec2;

use crate::{
    draft::Draft,
    error::StepError,
    grid::{Bits, Tile, TileRect},
    rng::Rng,
    steps::{
        common::size_range,
        contract::{Contract, RoomsAfter},
    },
};

/// Splits the map in two again and again until the parts are rooms. The first splits are halls,
/// the rest are walls with a way through.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
#[cfg_attr(feature = "reflect", derive(bevy_reflect::Reflect))]
pub struct Bsp {
    /// The shortest side of a room's floor, 2 or more.
    pub min_size: u32,
    /// The longest side: at least twice `min_size`, so that anything longer can be split.
    pub max_size: u32,
    /// The chance, from 0 to 1, of a further way through for each room's length of wall.
    pub loops: f32,
}

impl Default for Bsp {
    fn default() -> Self {
        Self {
            min_size: 4,
            max_size: 11,
            loops: 0.35,
        }
    }
}

const HALL_WIDTH: i32 = 2;

impl Bsp {
    pub(crate) fn contract(&self) -> Contract {
        Contract::DIGS
            .replacing()
            .connecting()
            .with_rooms(RoomsAfter::Added)
    }

    pub(crate) fn run(&self, draft: &mut Draft, rng: &mut Rng) -> Result<(), StepError> {
        let (min, max) = size_range(self.min_size, self.max_size, 2)?;
        if max < 2 * min {
            let advice = format!(
                "a side of {} could not be split; use {} or more",
                max + 1,
                2 * min
            );
            return Err(StepError::new("max_size", advice));
        }
        StepError::require("loops", self.loops, 0.0..=1.0)?;
        draft.require_size(self.min_size + 2)?;
        draft.clear()?;

        let mut halls = Bits::empty(draft);
        // Each with the axis that crosses it.
        let mut walls: Vec<(TileRect, usize)> = Vec::new();
        let mut parts = vec![draft.interior()];
        while let Some(part) = parts.pop() {
            let size = part.size();
            let axis = usize::from(size.y > size.x);
            let length = size[axis];
            if length <= max {
                draft.add_room(part);
                continue;
            }
            let slice = |from: i32, to: i32| {
                let mut slice = part;
                (slice.min[axis], slice.max[axis]) = (part.min[axis] + from, part.min[axis] + to);
                slice
            };
            let has_hall = length > 3 * max + HALL_WIDTH;
            let (margin, thickness) = if has_hall {
                (length / 3, HALL_WIDTH + 2)
            } else {
                (min, 1)
            };
            let cut = rng.between(margin, length - margin - thickness);
            let end = cut + thickness;
            parts.extend([slice(end, length), slice(0, cut)]);
            walls.push((slice(cut, cut + 1), axis));
            if has_hall {
                walls.push((slice(end - 1, end), axis));
                let hall = slice(cut + 1, end - 1);
                dig_hall(draft, &mut halls, hall, 1 - axis);
            }
        }

        let mut spots = Vec::new();
        for (wall, axis) in walls {
            let through = IVec2::AXES[axis];
            let stretches = wall.patches(max);
            let certain = rng.below((wall.size().max_element() / max).max(1) as usize);
            for (n, stretch) in stretches.enumerate() {
                if n != certain && !rng.chance(self.loops) {
                    continue;
                }
                let is_open = |pos| draft.is_walkable(pos);
                let beside_gap =
                    |pos| is_open(pos + through.perp()) || is_open(pos - through.perp());
                let joins = |&pos: &IVec2| is_open(pos + through) && is_open(pos - through);
                spots.clear();
                spots.extend(
                    stretch
                        .positions()
                        .filter(joins)
                        .filter(|&pos| !beside_gap(pos)),
                );
                // With no spot, a gap is there already.
                if let Some(spot) = rng.take(&mut spots) {
                    draft.set(spot, Tile::Floor);
                    draft.end_frame();
                }
            }
        }
        Ok(())
    }
}

/// Digs a hall that runs along `axis`, on through the wall into any hall that it ends at.
fn dig_hall(draft: &mut Draft, halls: &mut Bits, mut hall: TileRect, axis: usize) {
    let step = IVec2::AXES[axis];
    let is_hall = |pos| draft.is_walkable(pos) && halls.contains(draft.cell(pos));
    if is_hall(hall.min - 2 * step) {
        hall.min -= step;
    }
    if is_hall(hall.max - 1 + 2 * step) {
        hall.max += step;
    }
    draft.spans(hall).for_each(|row| halls.insert_span(row));
    draft.fill(hall, Tile::Floor);
    draft.end_frame();
}
