//! Rivers from one side of the map to the other.

use glam::IVec2;

use super::spread;
use crate::{
    draft::{Draft, Kind},
    error::StepError,
    grid::{Tile, TileRect},
    rng::Rng,
    steps::{common::is_at_door, contract::Contract},
};

/// Lets rivers wind across the map, through rock and floor. Wherever one would cut a way, it gets a
/// bridge. It spares the walls of a plan, and after `widen` it takes no floor.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
#[cfg_attr(feature = "reflect", derive(bevy_reflect::Reflect))]
pub struct Rivers {
    /// The name of a terrain that blocks walking; `None` for water.
    pub kind: Option<String>,
    /// The terrain of the bridges.
    pub bridge: String,
    /// How many, up to 64.
    pub count: u32,
    /// From 1 to 16.
    pub width: u32,
}

impl Default for Rivers {
    fn default() -> Self {
        Self {
            kind: None,
            bridge: "bridge".into(),
            count: 1,
            width: 3,
        }
    }
}

impl Rivers {
    pub(crate) fn contract(&self) -> Contract {
        Contract::blocking(false)
    }

    pub(crate) fn run(&self, draft: &mut Draft, rng: &mut Rng) -> Result<(), StepError> {
        StepError::require("count", self.count, 0..=64)?;
        StepError::require("width", self.width, 1..=16)?;
        draft.require_size(self.width + 2)?;
        let (kind, bridge) = (
            draft.liquid(self.kind.as_deref())?,
            draft.kind("bridge", &self.bridge)?,
        );
        if bridge.tile != Tile::Floor {
            return Err(StepError::new(
                "bridge",
                format!("`{}` blocks walking; use a kind that does not", self.bridge),
            ));
        }
        let floodable = draft.floodable();
        for _ in 0..self.count {
            let course = self.course(draft.interior(), rng);
            let cells = |slice: &TileRect| {
                draft
                    .spans(*slice)
                    .flatten()
                    .filter(|&cell| floodable.contains(cell))
                    .collect()
            };
            let slices: Vec<Vec<usize>> = course.iter().map(cells).collect();
            for &cell in slices.iter().flatten() {
                if matches!(draft[cell], Tile::Wall | Tile::Water) && !is_at_door(draft, cell) {
                    draft.lay(cell, kind);
                }
            }
            flood_floor(draft, &slices, kind, bridge);
        }
        Ok(())
    }

    /// Its tiles in each row or column, from one end to the other.
    fn course(&self, land: TileRect, rng: &mut Rng) -> Vec<TileRect> {
        let (size, width) = (land.size(), self.width as i32);
        let along = usize::from(rng.below(size.element_sum() as usize) >= size.y as usize);
        let (ahead, across, slack) = (
            IVec2::AXES[along],
            IVec2::AXES[1 - along],
            size[1 - along] - width,
        );
        // In eighths of a tile.
        let (mut offset, mut drift) = (rng.between(2 * slack, 6 * slack), 0);
        let slice = |step: i32| {
            let last = offset / 8;
            drift = (drift + rng.between(-3, 3)).clamp(-8, 8);
            offset = (offset + drift).clamp(0, 8 * slack);
            drift = if offset % (8 * slack).max(1) == 0 {
                -drift
            } else {
                drift
            };
            // A narrow river overlaps its last slice, so that it stays in one piece.
            let first = if width == 1 { last } else { offset / 8 };
            let at = |offset| {
                TileRect::new(
                    land.min + ahead * step + across * offset,
                    ahead + across * width,
                )
            };
            at(first).union(at(offset / 8))
        };
        (0..size[along]).map(slice).collect()
    }
}

/// Each stretch of floor is flooded from both its ends, so what has to stay is a straight way across the middle.
fn flood_floor(draft: &mut Draft, slices: &[Vec<usize>], kind: Kind, bridge: Kind) {
    let is_dry = |slice: &Vec<usize>| slice.iter().any(|&cell| draft[cell] == Tile::Floor);
    let mut cells = Vec::new();
    for stretch in slices.chunk_by(|a, b| is_dry(a) == is_dry(b)) {
        let (first, second) = stretch.split_at(stretch.len() / 2);
        cells.extend(
            first
                .iter()
                .chain(second.iter().rev())
                .flatten()
                .filter(|&&cell| draft[cell] == Tile::Floor),
        );
    }
    if draft.brief.width == 1 {
        spread(draft, kind, &mut cells);
    }
    spread(draft, bridge, &mut cells);
}
