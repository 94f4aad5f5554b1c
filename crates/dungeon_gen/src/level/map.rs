//! The finished level.

use std::{collections::BTreeMap, ops::Deref};

use glam::IVec2;

use crate::{
    error::{Error, Flaw},
    grid::{Tile, row_order},
    level::{Layout, Terrain, check},
};

/// A finished level: all its walkable tiles are connected by four-way moves, start and goal are
/// two of them, and every key can be fetched. Only [`Map::set_tile`] can undo that. A [window](crate::Endless::window)
/// is connected only through the rest of its world, and has that world's start for both ends.
///
/// Tiles, rooms and queries come from the [`Layout`] that it dereferences to.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "reflect", derive(bevy_reflect::Reflect), reflect(opaque))]
pub struct Map {
    layout: Layout,
    seed: u64,
    floor: u32,
    /// What each edited tile was at first, by its cell.
    originals: BTreeMap<usize, Tile>,
}

/// A tile that differs from what was generated.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Edit {
    /// Where.
    pub pos: IVec2,
    /// The generated tile.
    pub was: Tile,
    /// The present tile.
    pub now: Tile,
}

impl Map {
    /// Checks everything that a map promises. For layouts that come from outside.
    pub(crate) fn check(layout: &mut Layout) -> Result<(), Flaw> {
        for lock in &mut layout.locks {
            lock.gate.sort_by_cached_key(|&door| row_order(door));
        }
        check::features(layout)?;
        check::connected(layout)?;
        check::keys_can_be_fetched(layout)?;
        check::note_optional_locks(layout);
        Ok(())
    }

    /// Wraps a layout that has passed the checks.
    pub(crate) fn checked(mut layout: Layout, seed: u64, floor: u32) -> Self {
        layout.rooms.shrink_to_fit();
        layout.spawns.shrink_to_fit();
        layout.list_solids();
        Self {
            layout,
            seed,
            floor,
            originals: BTreeMap::new(),
        }
    }

    fn start_and_goal(&self) -> (IVec2, IVec2) {
        self.layout.ends.expect("a checked layout has its ends")
    }

    /// Where the player begins.
    pub fn start(&self) -> IVec2 {
        self.start_and_goal().0
    }

    /// Where the player is headed.
    pub fn goal(&self) -> IVec2 {
        self.start_and_goal().1
    }

    /// The seed that it was made from; 0 for a typed map.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// How far down it is; the top floor is 0.
    pub fn floor(&self) -> u32 {
        self.floor
    }

    /// Digs, builds or opens a door, and returns the tile that was there. Nothing stops an edit
    /// from blocking the way. Terrain goes with its base tile.
    ///
    /// # Errors
    ///
    /// If `pos` is off the map, or the tile is [`Tile::Locked`] and `pos` is in no lock's gate.
    pub fn set_tile(&mut self, pos: IVec2, tile: Tile) -> Result<Tile, Error> {
        let old = self.get(pos).ok_or(Flaw::OffMap(pos))?;
        if tile == Tile::Locked && self.lock_at(pos).is_none() {
            return Err(Flaw::NoKey(pos).into());
        }
        let index = self.cell(pos);
        self.layout.grid[index] = tile;
        // Otherwise lava that was drained would come back with the next water.
        if matches!(tile, Tile::Wall | Tile::Floor | Tile::Water) && self.terrain_at(pos).is_none()
        {
            self.layout.mark_terrain(index, 0);
        }
        if *self.originals.entry(index).or_insert(old) == tile {
            self.originals.remove(&index);
        }
        Ok(old)
    }

    /// Lays `terrain` at `pos`, with its [base tile](Terrain::tile), or leaves the tile bare. Returns the tile
    /// that was there.
    ///
    /// # Errors
    ///
    /// If `pos` is off the map, or the map has [too many](crate::MAX_TERRAINS) kinds.
    pub fn set_terrain(&mut self, pos: IVec2, terrain: Option<&Terrain>) -> Result<Tile, Error> {
        let old = self.get(pos).ok_or(Flaw::OffMap(pos))?;
        let number = terrain.map_or(Ok(0), |kind| self.layout.enter_terrain(kind))?;
        self.layout.mark_terrain(self.cell(pos), number);
        let tile = terrain
            .map(Terrain::tile)
            .filter(|&tile| (old, tile) != (Tile::Solid, Tile::Floor));
        self.set_tile(pos, tile.unwrap_or(old))
    }

    /// The tile that was generated at `pos`, which is on the map.
    pub(super) fn original(&self, pos: IVec2) -> Tile {
        let cell = self.cell(pos);
        self.originals.get(&cell).copied().unwrap_or(self[cell])
    }

    /// The tiles that [`Map::set_tile`] has changed, in row order.
    pub fn edits(&self) -> impl Iterator<Item = Edit> {
        self.originals.iter().map(|(&index, &was)| Edit {
            pos: self.pos(index),
            was,
            now: self[index],
        })
    }
}

impl Deref for Map {
    type Target = Layout;

    fn deref(&self) -> &Layout {
        &self.layout
    }
}
