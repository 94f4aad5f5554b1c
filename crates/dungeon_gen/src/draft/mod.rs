//! The grid that steps work on.

mod replay;
mod zoom;

use std::ops::Deref;

use glam::{IVec2, UVec2};
pub use replay::{Highlight, Playback, Replay, Stage};
pub(crate) use replay::{Mark, Recorder};
pub(crate) use zoom::Zoom;

use crate::{
    error::StepError,
    grid::{Bits, Tile, TileRect},
    level::{Layout, Room, Spawn},
};

/// A map under construction. It starts as solid wall and may be in any state.
///
/// Read it through the [`Layout`] that it dereferences to.
#[derive(Debug)]
pub struct Draft {
    /// Steps change tiles only through the methods below, so that replays see every change.
    pub(crate) layout: Layout,
    /// Set while the layout is a small version that `widen` has yet to magnify.
    pub(crate) zoom: Option<Zoom>,
    /// Tiles that hold something: ends, keys, gates, spawn points and vaults.
    pub(crate) reserved: Bits,
    /// Whether the walkable tiles are known to be one region, which saves checking for it. Any
    /// change of a tile clears it.
    connected: bool,
    /// How wide new tunnels are dug, so that they keep what `widen` promised.
    pub(crate) tunnel_width: i32,
    pub(crate) recorder: Option<Recorder>,
}

impl Draft {
    pub(crate) fn new(size: UVec2, zoom: Option<Zoom>, recorder: Option<Recorder>) -> Self {
        let layout = Layout::solid(zoom.map_or(size, Zoom::small_size));
        Self {
            reserved: Bits::empty(&layout),
            layout,
            zoom,
            connected: false,
            tunnel_width: 1,
            recorder,
        }
    }

    /// The layout and the replay of a draft that was given a recorder.
    pub(crate) fn into_recorded(self) -> (Layout, Replay) {
        let recorder = self.recorder.expect("the draft was given one");
        let replay = recorder.finish(self.layout.size());
        (self.layout, replay)
    }

    /// Changes one tile. Positions off the map are ignored.
    pub fn set(&mut self, pos: IVec2, tile: Tile) {
        self.fill(TileRect::tile(pos), tile);
    }

    /// Changes every tile of `rect` that is on the map.
    pub fn fill(&mut self, rect: TileRect, tile: Tile) {
        self.connected = false;
        for span in self.spans(rect.intersect(self.bounds())) {
            if self.recorder.is_some() {
                span.for_each(|cell| self.put(cell, tile));
            } else {
                self.layout.grid[span].fill(tile);
            }
        }
    }

    /// Digs out the part of `bounds` that is on the map and lists it as a room, which the
    /// `corridors`, `doors` and `spawns` steps then use.
    pub fn add_room(&mut self, bounds: TileRect) {
        let bounds = bounds.intersect(self.bounds());
        if !bounds.is_empty() {
            self.fill(bounds, Tile::Floor);
            self.layout.rooms.push(Room::new(bounds));
            self.end_frame();
        }
    }

    /// Adds a spawn point.
    ///
    /// # Errors
    ///
    /// Unless `pos` [is free](Draft::is_free).
    pub fn add_spawn(&mut self, pos: IVec2, tag: impl Into<String>) -> Result<(), StepError> {
        if !self.is_free(pos) {
            let advice = format!("{pos} is not free floor; test it with `Draft::is_free` first");
            return Err(StepError::new("pos", advice));
        }
        let tag = tag.into();
        self.reserved.insert(self.layout.cell(pos));
        self.layout.spawns.push(Spawn { pos, tag });
        Ok(())
    }

    /// Whether `pos` is floor that holds no start, goal, key or spawn point and is in no vault.
    pub fn is_free(&self, pos: IVec2) -> bool {
        self.get(pos) == Some(Tile::Floor) && !self.reserved.contains(self.cell(pos))
    }

    /// Shows the changes made so far as one frame of the replay, if one is being recorded. The end
    /// of a step always does.
    #[inline]
    pub fn end_frame(&mut self) {
        self.show(Mark::None);
    }

    /// Ends a frame with something highlighted.
    #[inline]
    pub(crate) fn show(&mut self, mark: Mark) {
        if let Some(recorder) = &mut self.recorder {
            recorder.end_frame(mark);
        }
    }

    pub(crate) fn is_known_connected(&self) -> bool {
        self.connected
    }

    /// Says that the walkable tiles are one region.
    pub(crate) fn vouch_connected(&mut self) {
        self.connected = true;
    }

    /// Changes one cell.
    #[inline]
    pub(crate) fn put(&mut self, cell: usize, tile: Tile) {
        self.connected = false;
        let old = std::mem::replace(&mut self.layout.grid[cell], tile);
        if let Some(recorder) = &mut self.recorder {
            recorder.change(cell, old, tile);
        }
    }

    /// Makes `cell` walkable as part of a tunnel, along with enough around it for the tunnel's
    /// width.
    pub(crate) fn dig(&mut self, cell: usize) {
        if !self[cell].is_walkable() {
            self.put(cell, Tile::Floor);
        }
        if self.tunnel_width > 1 {
            self.clear_square(self.pos(cell));
        }
    }

    /// Digs out a square of the tunnel width that covers `pos`, or comes as near as the rim allows.
    /// It goes up and right of `pos` unless a vault is in the way.
    pub(crate) fn clear_square(&mut self, pos: IVec2) {
        let (interior, side) = (self.interior(), IVec2::splat(self.tunnel_width));
        let mut squares = TileRect::new(IVec2::ZERO, side).positions().map(|back| {
            let corner = (pos - back).min(interior.max - side).max(interior.min);
            TileRect::new(corner, side).intersect(interior)
        });
        let can_clear = |cell: usize| self[cell].is_walkable() || !self.reserved.contains(cell);
        let square = squares.find(|&square| self.spans(square).flatten().all(can_clear));
        for cell in self.spans(square.unwrap_or_default()).flatten() {
            if !self[cell].is_walkable() {
                self.put(cell, Tile::Floor);
            }
        }
    }

    /// Forgets the rooms that have no ground left.
    pub(crate) fn drop_buried_rooms(&mut self) {
        let mut rooms = std::mem::take(&mut self.layout.rooms);
        rooms.retain(|room| room.positions().any(|pos| self.is_walkable(pos)));
        self.layout.rooms = rooms;
    }

    /// Changes any number of cells at once.
    pub(crate) fn rewrite(&mut self, write: impl FnOnce(&mut Layout)) {
        self.connected = false;
        let before = self.recorder.is_some().then(|| self[..].to_vec());
        write(&mut self.layout);
        if let (Some(recorder), Some(before)) = (&mut self.recorder, before) {
            for (cell, (old, &new)) in before.into_iter().zip(&self.layout[..]).enumerate() {
                recorder.change(cell, old, new);
            }
        }
        self.end_frame();
    }

    /// Goes back to solid rock, for a generator that replaces all that came before.
    pub(crate) fn clear(&mut self) -> Result<(), StepError> {
        if self.reserved.first_from(0).is_some() {
            let advice = "this step replaces the whole map; put it before ends, vaults and spawns";
            return Err(StepError::new("steps", advice));
        }
        self.fill(self.bounds(), Tile::Wall);
        self.layout.rooms.clear();
        self.tunnel_width = 1;
        Ok(())
    }

    /// All but the outermost ring, which steps leave solid.
    pub(crate) fn interior(&self) -> TileRect {
        self.bounds().grow(-1)
    }

    /// The cells that a step may dig or flood.
    pub(crate) fn editable(&self) -> Bits {
        Bits::rect(self, self.interior()).without(&self.reserved)
    }

    /// The cells that [are free](Draft::is_free).
    pub(crate) fn free_floor(&self) -> Bits {
        Bits::matching(self, |tile| tile == Tile::Floor).without(&self.reserved)
    }

    /// The cells that belong to a room.
    pub(crate) fn room_cells(&self) -> Bits {
        let mut cells = Bits::empty(self);
        for room in &self.rooms {
            if room.shape.is_empty() {
                self.spans(room.bounds)
                    .for_each(|row| cells.insert_span(row));
            } else {
                room.positions()
                    .for_each(|pos| _ = cells.insert(self.cell(pos)));
            }
        }
        cells
    }

    pub(crate) fn place_ends(&mut self, start: IVec2, goal: IVec2) {
        self.reserved.insert(self.layout.cell(start));
        self.reserved.insert(self.layout.cell(goal));
        self.layout.ends = Some((start, goal));
    }

    /// The cells of start and goal, for a step whose contract needs them.
    pub(crate) fn end_cells(&self) -> (usize, usize) {
        let (start, goal) = self.ends.expect("the step's contract needs ends");
        (self.cell(start), self.cell(goal))
    }

    /// Refuses a map with a side shorter than `side`.
    pub(crate) fn require_size(&self, side: u32) -> Result<(), StepError> {
        if self.size().min_element() >= side {
            return Ok(());
        }
        let (size, side) = self.zoom.map_or((self.size(), side), |zoom| {
            (zoom.size, zoom.large_side(side))
        });
        let advice = format!(
            "{}x{} is too small; use {side}x{side} or more",
            size.x, size.y
        );
        Err(StepError::new("size", advice))
    }
}

impl Deref for Draft {
    type Target = Layout;

    #[inline]
    fn deref(&self) -> &Layout {
        &self.layout
    }
}
