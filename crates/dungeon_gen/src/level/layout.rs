//! The tiles and features that drafts, maps and replays share.

use std::{borrow::Cow, ops::Deref};

use glam::{IVec2, UVec2};

use crate::{
    MAX_SIDE, MAX_TILES,
    error::Error,
    grid::{Grid, Tile, TileRect, row_order},
    level::{Door, Lock, Passage, Room, Spawn, TerrainLayer},
};

/// A grid of tiles with the rooms, locks and spawn points on it. (0, 0) is the bottom-left tile
/// and y points up. A window of an [`Endless`](crate::Endless) world keeps that world's positions.
///
/// A [`Map`](crate::Map), a [`Draft`](crate::Draft) and a [`Playback`](crate::Playback) all
/// dereference to one, so every query works on each of them.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Layout {
    pub(crate) grid: Grid,
    pub(crate) ends: Option<(IVec2, IVec2)>,
    pub(crate) rooms: Vec<Room>,
    pub(crate) locks: Vec<Lock>,
    pub(crate) spawns: Vec<Spawn>,
    pub(crate) terrain: Option<Box<TerrainLayer>>,
    /// The cell and the place in `spawns` of each solid one, in order. It is filled when the steps are over.
    pub(crate) solids: Vec<(u32, u32)>,
}

impl Layout {
    /// All wall.
    pub(crate) fn new(size: UVec2) -> Result<Self, Error> {
        Self::check_size(size)?;
        Ok(Self::solid(size))
    }

    /// As [`Layout::new`], for a size that has been checked.
    pub(crate) fn solid(size: UVec2) -> Self {
        Self {
            grid: Grid::solid(size),
            ends: None,
            rooms: Vec::new(),
            locks: Vec::new(),
            spawns: Vec::new(),
            terrain: None,
            solids: Vec::new(),
        }
    }

    pub(crate) fn check_size(size: UVec2) -> Result<(), Error> {
        let tiles = size.as_u64vec2().element_product();
        if tiles == 0 || tiles > MAX_TILES || size.max_element() > MAX_SIDE {
            return Err(Error::Size(size));
        }
        Ok(())
    }

    /// Moves its tiles, rooms and spawn points.
    pub(crate) fn move_to(&mut self, origin: IVec2) {
        let by = origin - self.bounds().min;
        self.grid.move_to(origin);
        self.rooms
            .iter_mut()
            .for_each(|room| room.bounds = room.bounds.moved(by));
        self.spawns.iter_mut().for_each(|spawn| spawn.pos += by);
    }

    /// For files and pictures: a window with its bottom-left tile at (0, 0), and no ends.
    pub(crate) fn at_zero(&self) -> Cow<'_, Self> {
        if !self.is_window() {
            return Cow::Borrowed(self);
        }
        let mut layout = Self {
            ends: None,
            ..self.clone()
        };
        layout.move_to(IVec2::ZERO);
        Cow::Owned(layout)
    }

    /// Whether it is a part of an [`Endless`](crate::Endless) world.
    pub fn is_window(&self) -> bool {
        self.ends.is_some_and(|(start, goal)| start == goal)
    }

    /// Width and height in tiles.
    #[inline]
    pub fn size(&self) -> UVec2 {
        self.numbering().size
    }

    /// The rectangle of all tiles.
    #[inline]
    pub fn bounds(&self) -> TileRect {
        let min = self.numbering().origin;
        TileRect {
            min,
            max: min + self.size().as_ivec2(),
        }
    }

    /// The tile at `pos`, or `None` off the map.
    #[inline]
    pub fn get(&self, pos: IVec2) -> Option<Tile> {
        Some(self[self.numbering().checked_cell(pos)?])
    }

    /// Whether `pos` is on the map and [walkable](Tile::is_walkable).
    #[inline]
    pub fn is_walkable(&self, pos: IVec2) -> bool {
        self.get(pos).is_some_and(Tile::is_walkable)
    }

    /// The rows from the bottom up.
    pub fn rows(&self) -> impl DoubleEndedIterator<Item = &[Tile]> + ExactSizeIterator {
        (0..self.size().y as i32).map(|y| &self[self.row(y)])
    }

    /// Every tile with its position, row by row from the bottom left.
    pub fn tiles(&self) -> impl Iterator<Item = (IVec2, Tile)> {
        let min = self.bounds().min;
        self.rows().zip(min.y..).flat_map(move |(row, y)| {
            row.iter()
                .zip(min.x..)
                .map(move |(&tile, x)| (IVec2::new(x, y), tile))
        })
    }

    /// Start and goal, once they have been placed.
    pub fn ends(&self) -> Option<(IVec2, IVec2)> {
        self.ends
    }

    /// The rooms and vaults. Caves and mazes have none.
    pub fn rooms(&self) -> &[Room] {
        &self.rooms
    }

    /// The locks, in the order in which a generated level opens them.
    pub fn locks(&self) -> &[Lock] {
        &self.locks
    }

    /// The place in [`Layout::locks`] of the lock whose gate includes `pos`.
    pub fn lock_at(&self, pos: IVec2) -> Option<usize> {
        // Gates are kept in row order for this.
        self.locks.iter().position(|lock| {
            let found = lock
                .gate
                .binary_search_by_key(&row_order(pos), |&door| row_order(door));
            found.is_ok()
        })
    }

    /// The spawn points.
    pub fn spawns(&self) -> &[Spawn] {
        &self.spawns
    }

    /// The door at `pos`, if there is one.
    pub fn door(&self, pos: IVec2) -> Option<Door> {
        if !self.get(pos)?.is_door() {
            return None;
        }
        // Doors side by side are one wide door, so they count as its frame.
        let openness = |side: IVec2| match self.get(pos + side) {
            Some(Tile::Floor) => 2,
            Some(tile) if tile.is_door() => 1,
            _ => 0,
        };
        let along = |axis: IVec2| openness(axis) + openness(-axis);
        let passage = if along(IVec2::X) > along(IVec2::Y) {
            Passage::EastWest
        } else {
            Passage::NorthSouth
        };
        Some(Door { pos, passage })
    }

    /// Every door but the secret ones. This scans the map.
    pub fn doors(&self) -> impl Iterator<Item = Door> {
        let cells = self[..].iter().enumerate();
        cells
            .filter(|(_, tile)| tile.is_door())
            .filter_map(|(cell, _)| self.door(self.pos(cell)))
    }
}

// Inside the crate, a layout, a draft and a map can all be indexed by cell.
#[doc(hidden)]
impl Deref for Layout {
    type Target = Grid;

    #[inline]
    fn deref(&self) -> &Grid {
        &self.grid
    }
}

impl std::fmt::Debug for Layout {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Layout")
            .field("size", &self.size())
            .field("ends", &self.ends)
            .finish_non_exhaustive()
    }
}
