//! Water that never cuts the way.

use glam::IVec2;

use crate::{
    draft::{Draft, Kind},
    error::StepError,
    grid::{Tile, TileRect},
    rng::Rng,
    steps::{
        common::{Amount, Shape, is_at_door, is_last_way_to_solid, size_range},
        contract::Contract,
    },
};

/// Floods ragged ovals of floor and wall. A tile whose loss would cut a way stays dry, which
/// leaves shores and causeways. At least half the floor is kept, and all walls of a plan.
#[derive(Clone, Debug, PartialEq)]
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
    /// The name of a [`Terrain`](crate::Terrain) that blocks walking, such as `lava`; `None` for water.
    #[cfg_attr(feature = "serde", serde(skip_serializing_if = "Option::is_none"))]
    pub kind: Option<String>,
}

impl Default for Lakes {
    fn default() -> Self {
        Self {
            amount: Amount::Density(0.002),
            min_size: 6,
            max_size: 13,
            kind: None,
        }
    }
}

/// Sweeps out and back over a lake. Later ones take the stubs of causeway that lead nowhere.
const PASSES: usize = 6;

impl Lakes {
    pub(crate) fn contract(&self) -> Contract {
        match self.kind {
            Some(_) => Contract::blocking(false),
            None => Contract::DIGS.keeping_connected().at_any_scale(),
        }
    }

    pub(crate) fn run(&self, draft: &mut Draft, rng: &mut Rng) -> Result<(), StepError> {
        let (min, max) = size_range(self.min_size, self.max_size, 1)?;
        let target = self.amount.target(draft, rng)?;
        let mut centers: Vec<u32> = draft
            .in_focus(draft.free_floor())
            .iter()
            .map(|cell| cell as u32)
            .collect();
        let mut spare_floor = centers.len().saturating_sub(1) / 2;
        let (editable, mut tried) = (draft.floodable(), draft.reserved.clone());
        let kind = draft.liquid(self.kind.as_deref())?;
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
                    !(may_flood && flood(draft, cell, kind, &mut spare_floor))
                });
                cells.reverse();
            }
            lakes += usize::from(cells.len() < dry);
            draft.end_frame();
        }
        self.amount.met_by(draft, lakes, "or lower `max_size`")
    }
}

/// Whether anything in the 3x3 block of `cell` is not walkable.
fn is_shore(draft: &Draft, cell: usize) -> bool {
    let row = draft.numbering().offset(IVec2::Y) as usize;
    let is_open = |middle: usize| {
        draft[middle - 1..=middle + 1]
            .iter()
            .fold(true, |all, tile| all & tile.is_walkable())
    };
    !(is_open(cell - row) & is_open(cell) & is_open(cell + row))
}

/// Turns `cell` to water if that does no harm, and says whether it did.
fn flood(draft: &mut Draft, cell: usize, kind: Kind, spare_floor: &mut usize) -> bool {
    let is_walkable = |cell: usize| draft[cell].is_walkable();
    match draft[cell] {
        _ if is_at_door(draft, cell) => return false,
        Tile::Wall => {}
        // A lake in a widened map must not pinch the ways, so it takes only wall.
        Tile::Floor if *spare_floor > 0 && draft.tunnel_width == 1 => {
            if draft.is_bridge(cell, is_walkable) || is_last_way_to_solid(draft, cell) {
                return false;
            }
            *spare_floor -= 1;
        }
        _ => return false,
    }
    draft.lay(cell, kind);
    true
}
