//! Water that never cuts the way.

use glam::IVec2;

use super::{Amount, shapes::Shape, size_range};
use crate::{Draft, Rng, StepError, Tile, TileRect};

/// Floods ragged ovals of floor and wall. A tile whose loss would cut a way stays dry, which
/// leaves shores and causeways. At least half the floor is kept.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
#[cfg_attr(feature = "reflect", derive(bevy_reflect::Reflect))]
pub struct Lakes {
    /// How many.
    pub amount: Amount,
    /// The shortest side of the oval.
    pub min_size: u32,
    /// The longest side, up to 256.
    pub max_size: u32,
}

impl Default for Lakes {
    fn default() -> Self {
        Self {
            amount: Amount::Density(0.002),
            min_size: 6,
            max_size: 13,
        }
    }
}

/// Sweeps out and back over a lake. Later ones take the stubs of causeway that lead nowhere.
const PASSES: usize = 6;

impl Lakes {
    pub(super) fn run(&self, draft: &mut Draft, rng: &mut Rng) -> Result<(), StepError> {
        let (min, max) = size_range(self.min_size, self.max_size, 1)?;
        let target = self.amount.target(draft)?;
        let mut centers: Vec<u32> = draft.free_floor().iter().map(|cell| cell as u32).collect();
        let mut spare_floor = centers.len().saturating_sub(1) / 2;
        let (editable, mut tried) = (draft.editable(), draft.reserved.clone());
        let (mut lakes, mut cells) = (0, Vec::new());
        while lakes < target
            && let Some(center) = rng.take(&mut centers)
        {
            if tried.contains(center as usize) {
                continue;
            }
            let center = draft.pos(center as usize);
            let size = IVec2::new(rng.between(min, max), rng.between(min, max));
            let corner = center - size / 2;
            // Lakes keep a lake's breadth apart, or they would run together.
            let around = TileRect::new(corner, size)
                .grow(min)
                .intersect(draft.bounds());
            draft.spans(around).for_each(|row| tried.insert_span(row));

            let shape = Shape::blob(size, rng);
            let rows = shape.rows(corner).map(|row| row.intersect(draft.bounds()));
            cells.clear();
            cells.extend(rows.flat_map(|row| draft.spans(row)).flatten());
            cells.retain(|&cell| editable.contains(cell));
            cells.sort_by_cached_key(|&cell| draft.pos(cell).distance_squared(center));
            let dry = cells.len();
            // Water that began anywhere but at a shore would have to leave a ring of floor around
            // it. Only a lake with no shore begins in the middle.
            let mut from_shore = cells.iter().any(|&cell| is_shore(draft, cell));
            for _ in 0..PASSES {
                cells.retain(|&cell| {
                    let may_flood = !from_shore || is_shore(draft, cell);
                    from_shore = true;
                    !(may_flood && flood(draft, cell, &mut spare_floor))
                });
                cells.reverse();
            }
            lakes += usize::from(cells.len() < dry);
            draft.end_frame();
        }
        draft.drop_buried_rooms();
        self.amount.met_by(lakes, "or lower `max_size`")
    }
}

/// Whether anything in the 3x3 block of `cell` is not walkable.
fn is_shore(draft: &Draft, cell: usize) -> bool {
    let rows = [cell - draft.stride(), cell, cell + draft.stride()];
    rows.iter().any(|&middle| {
        !draft.cells[middle - 1..=middle + 1]
            .iter()
            .all(|tile| tile.is_walkable())
    })
}

/// Turns `cell` to water if that does no harm, and says whether it did.
fn flood(draft: &mut Draft, cell: usize, spare_floor: &mut usize) -> bool {
    let by_door = draft
        .sides(cell)
        .iter()
        .any(|&side| draft.cells[side].is_door());
    let is_walkable = |cell: usize| draft.cells[cell].is_walkable();
    match draft.cells[cell] {
        _ if by_door => return false,
        Tile::Wall => {}
        // A lake in a widened map must not pinch the ways, so it takes only wall.
        Tile::Floor if *spare_floor > 0 && draft.tunnel_width == 1 => {
            if is_bridge(cell, draft.stride(), is_walkable) {
                return false;
            }
            *spare_floor -= 1;
        }
        _ => return false,
    }
    draft.put(cell, Tile::Water);
    true
}

/// Whether the members of a set that are next to `cell` need it to reach each other, going by its
/// 3x3 block alone. If not, the set stays connected without it.
pub(super) fn is_bridge(cell: usize, stride: usize, is_member: impl Fn(usize) -> bool) -> bool {
    let (below, above) = (cell - stride, cell + stride);
    let sides = [cell - 1, below, cell + 1, above].map(&is_member);
    // Each corner lies between the side of the same place and the next.
    let corners = [below - 1, below + 1, above + 1, above - 1].map(&is_member);
    let ends_a_group = |&n: &usize| sides[n] && !(corners[n] && sides[(n + 1) % 4]);
    (0..4).filter(ends_a_group).count() > 1
}
