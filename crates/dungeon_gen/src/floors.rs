//! Where the stairs between floors lie.

use glam::{IVec2, UVec2};

use crate::{Rng, steps::Junctions};

/// The goal of `floor`, which is also the start of the floor below.
///
/// Below the top floor, whose goal is `first`, stairs depend on the seed alone, so that no floor
/// needs the one above. They alternate between the two outer quarters of the map's longer side,
/// which makes every floor a crossing.
pub(crate) fn stairs(size: UVec2, seed: u64, first: IVec2, floor: u32) -> IVec2 {
    if floor == 0 {
        return first;
    }
    // On a junction, stairs keep a maze perfect.
    let junctions = Junctions::of(size);
    let axis = usize::from(size.y > size.x);
    let first_is_low = first[axis] < size[axis] as i32 / 2;
    let mut area = junctions.bounds();
    let quarter = (area.max[axis] / 4).max(1);
    if first_is_low == floor.is_multiple_of(2) {
        area.max[axis] = quarter;
    } else {
        area.min[axis] = area.max[axis] - quarter;
    }
    let junction = Rng::stream(seed, "stairs", floor.into()).position(area);
    junctions
        .tile(junction)
        .clamp(IVec2::ZERO, size.as_ivec2() - 1)
}
