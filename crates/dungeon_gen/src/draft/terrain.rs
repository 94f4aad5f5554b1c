//! Laying terrain on a draft.

use glam::IVec2;

use super::Draft;
use crate::{
    error::StepError,
    grid::{Bits, Tile},
    level::{Layout, Terrain},
};

/// A kind of terrain that is ready to be laid.
#[derive(Clone, Copy)]
pub(crate) struct Kind {
    number: u8,
    pub tile: Tile,
    /// Whether it may lie under the ends and keys.
    pub is_harmless: bool,
}

impl Kind {
    /// A tile with no terrain.
    pub fn bare(tile: Tile) -> Self {
        Self {
            number: 0,
            tile,
            is_harmless: false,
        }
    }
}

impl Draft {
    /// Lays the terrain called `name` at `pos`, with its [base tile](Terrain::tile). Positions off the map
    /// are ignored.
    ///
    /// # Errors
    ///
    /// If the recipe declares no such kind, and none is built in.
    pub fn set_terrain(&mut self, pos: IVec2, name: &str) -> Result<(), StepError> {
        let kind = self.kind("name", name)?;
        self.numbering()
            .checked_cell(pos)
            .into_iter()
            .for_each(|cell| self.lay(cell, kind));
        Ok(())
    }

    pub(crate) fn kind(&mut self, parameter: &'static str, name: &str) -> Result<Kind, StepError> {
        let terrain = Terrain::find(name, &self.brief.terrains)
            .map_err(|advice| StepError::new(parameter, advice))?;
        self.enter(&terrain)
    }

    /// What a lake or river is made of: the `kind` named, or plain water.
    pub(crate) fn liquid(&mut self, name: Option<&str>) -> Result<Kind, StepError> {
        let Some(name) = name else {
            return Ok(Kind::bare(Tile::Water));
        };
        Some(self.kind("kind", name)?)
            .filter(|kind| kind.tile != Tile::Floor)
            .ok_or_else(|| {
                StepError::new(
                    "kind",
                    format!("`{name}` can be walked on; use `patches` for it"),
                )
            })
    }

    pub(crate) fn enter(&mut self, terrain: &Terrain) -> Result<Kind, StepError> {
        let number = self
            .layout
            .enter_terrain(terrain)
            .map_err(|flaw| StepError::new("kind", flaw.to_string()))?;
        Ok(Kind {
            number,
            tile: terrain.tile(),
            is_harmless: terrain.is_harmless(),
        })
    }

    #[inline]
    pub(crate) fn lay(&mut self, cell: usize, kind: Kind) {
        if self[cell] != kind.tile && (self[cell], kind.tile) != (Tile::Solid, Tile::Floor) {
            self.put(cell, kind.tile);
        }
        self.layout.mark_terrain(cell, kind.number);
    }

    /// As [`Draft::lay`], whatever stands there.
    #[inline]
    pub(crate) fn replace(&mut self, cell: usize, kind: Kind) {
        if self[cell] != kind.tile {
            self.put(cell, kind.tile);
        }
        self.layout.mark_terrain(cell, kind.number);
    }

    /// Makes `cell` like `pos` of `source`.
    pub(crate) fn copy_tile(
        &mut self,
        cell: usize,
        source: &Layout,
        pos: IVec2,
    ) -> Result<(), StepError> {
        self.put(cell, source.at(pos));
        let number = source
            .terrain_at(pos)
            .map_or(Ok(0), |terrain| Ok(self.enter(terrain)?.number))?;
        self.layout.mark_terrain(cell, number);
        Ok(())
    }

    /// The floor outside vaults, whatever stands on it.
    pub(crate) fn floor_to_cover(&self) -> Bits {
        Bits::matching(self, |tile| tile == Tile::Floor || tile == Tile::Solid)
            .without(&self.sealed)
    }

    /// The cells that water may take.
    pub(crate) fn floodable(&self) -> Bits {
        match &self.planned {
            Some(plan) => self
                .editable()
                .without(&plan.tiles.clone().without(&Bits::walkable(self))),
            None => self.editable(),
        }
    }

    /// Takes terrain that slows or hides from under an end.
    pub(super) fn clear_hazard(&mut self, pos: IVec2) {
        if self.terrain_at(pos).is_some_and(|kind| !kind.is_harmless()) {
            self.layout.mark_terrain(self.cell(pos), 0);
        }
    }
}
