//! The squares that large maps are handled in.

use bevy::{platform::collections::HashSet, prelude::*};
use dungeon_gen::TileRect;

/// The side of a *sector*: the square of tiles by which large maps are drawn and populated.
pub(crate) const SECTOR: i32 = 32;

pub(crate) fn tile_count(area: TileRect) -> u64 {
    area.size().as_u64vec2().element_product()
}

pub(crate) fn sector_of(pos: IVec2) -> IVec2 {
    pos.div_euclid(IVec2::splat(SECTOR))
}

pub(crate) fn sector_area(sector: IVec2) -> TileRect {
    TileRect::new(sector * SECTOR, IVec2::splat(SECTOR))
}

/// The sectors that `area` touches.
pub(crate) fn sectors_in(area: TileRect) -> TileRect {
    if area.is_empty() {
        return TileRect::default();
    }
    TileRect {
        min: sector_of(area.min),
        max: sector_of(area.max - 1) + 1,
    }
}

#[derive(Default, Deref)]
pub(crate) struct SectorSet(HashSet<IVec2>);

impl SectorSet {
    /// Takes out the sectors that are not `wanted`, and returns them.
    pub fn keep(&mut self, wanted: impl Fn(IVec2) -> bool) -> Vec<IVec2> {
        self.0.extract_if(|&sector| !wanted(sector)).collect()
    }

    /// Adds the sectors that `areas` touch, and returns those that are new.
    pub fn cover(&mut self, areas: impl IntoIterator<Item = TileRect>) -> Vec<IVec2> {
        let sectors = areas
            .into_iter()
            .flat_map(|area| sectors_in(area).positions());
        sectors.filter(|&sector| self.0.insert(sector)).collect()
    }
}
