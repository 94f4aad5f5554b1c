//! The grid that steps work on.

mod brief;
mod placing;
mod promises;
mod replay;
mod terrain;
mod zoom;

use std::ops::Deref;

pub(crate) use brief::{Brief, Focus, Labels, Planned};
use glam::{IVec2, UVec2};
pub(crate) use placing::{check_tag, too_many_spawns};
use promises::Promises;
pub use replay::{Highlight, Playback, Replay, Stage};
pub(crate) use replay::{Mark, Recorder};
pub(crate) use terrain::Kind;
pub(crate) use zoom::Zoom;

use crate::{
    error::StepError,
    grid::{Bits, Tile, TileRect},
    level::{Layout, Room},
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
    /// The reserved tiles of vaults and custom steps, in which no way has to be wide or long.
    pub(crate) sealed: Bits,
    /// Whether the walkable tiles are known to be one region, which saves checking for it. Any
    /// change of a tile clears it.
    connected: bool,
    /// How wide new tunnels are dug, so that they keep what `widen` promised.
    pub(crate) tunnel_width: i32,
    /// The tiles that vaults leave around them.
    pub(crate) clearance: i32,
    pub(crate) brief: Brief,
    /// On a part of an endless world.
    pub(crate) focus: Option<Focus>,
    pub(crate) labels: Labels,
    pub(crate) planned: Option<Planned>,
    /// Where vaults have an `S`, and a `G`.
    pub(crate) drawn_ends: [Vec<IVec2>; 2],
    /// The tiles behind the secret doors inside vaults.
    pub(crate) nooks: Vec<IVec2>,
    pub(crate) promises: Promises,
    /// The number of changes at which the locks were known to be right.
    pub(crate) locks_held_at: Option<u32>,
    /// Whether a step failed for a reason that another layout may not have.
    pub(crate) is_unlucky: bool,
    pub(crate) recorder: Option<Recorder>,
}

impl Draft {
    pub(crate) fn new(size: UVec2, zoom: Option<Zoom>, recorder: Option<Recorder>) -> Self {
        Self {
            zoom,
            recorder,
            ..Self::on(Layout::solid(zoom.map_or(size, Zoom::small_size)))
        }
    }

    pub(crate) fn on(layout: Layout) -> Self {
        Self {
            reserved: Bits::empty(&layout),
            sealed: Bits::empty(&layout),
            clearance: 1,
            brief: Brief::default(),
            focus: None,
            labels: Labels::default(),
            planned: None,
            drawn_ends: Default::default(),
            nooks: Vec::new(),
            promises: Promises::default(),
            locks_held_at: None,
            is_unlucky: false,
            layout,
            zoom: None,
            connected: false,
            tunnel_width: 1,
            recorder: None,
        }
    }

    /// A copy of the tiles, the ends and what is reserved, on which to try something out.
    pub(crate) fn trial(&self) -> Self {
        let mut trial = Self::new(UVec2::ONE, None, None);
        (trial.layout.grid, trial.layout.ends) = (self.grid.clone(), self.ends);
        (trial.reserved, trial.sealed) = (self.reserved.clone(), self.sealed.clone());
        (trial.connected, trial.tunnel_width) = (self.connected, self.tunnel_width);
        trial
    }

    /// Takes over the tiles, reservations and new locks of a [trial](Self::trial).
    pub(crate) fn adopt(&mut self, trial: Self) {
        let walls_moved = Bits::walkable(self).words != Bits::walkable(&trial).words;
        self.reserved = trial.reserved;
        self.layout.locks.extend(trial.layout.locks);
        self.rewrite(|layout| layout.grid = trial.layout.grid);
        if walls_moved {
            self.promises.note_change();
            self.drop_buried_rooms();
        }
    }

    /// Marks `error` as one that another layout may not have.
    pub(crate) fn bad_luck(&mut self, error: StepError) -> StepError {
        self.is_unlucky = true;
        error
    }

    /// The layout and the replay of a draft that was given a recorder.
    pub(crate) fn into_recorded(mut self) -> (Layout, Replay) {
        self.layout.list_solids();
        let recorder = self.recorder.expect("the draft was given one");
        let replay = recorder.finish(self.layout.size());
        (self.layout, replay)
    }

    /// How far down the map will be; the top floor is 0.
    pub fn floor(&self) -> u32 {
        self.brief.floor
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

    /// Whether `pos` is floor that holds no start, goal, key or spawn point, is in no vault and
    /// has not been [reserved](Draft::reserve).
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
        self.dig_all(square.unwrap_or_default());
    }

    /// Makes floor of all in `rect` that is not walkable. It must lie on the map.
    pub(crate) fn dig_all(&mut self, rect: TileRect) {
        for cell in self.spans(rect).flatten() {
            if !self[cell].is_walkable() {
                self.put(cell, Tile::Floor);
            }
        }
    }

    /// Fills the corridor that ends at `cell`, back to where it branches off or is `kept`.
    pub(crate) fn fill_dead_end(&mut self, mut cell: usize, kept: &Bits) {
        while !kept.contains(cell) && self.exits(cell) == 1 {
            self.put(cell, Tile::Wall);
            let onward = |side: usize| usize::from(self[side].is_walkable()) * side;
            cell = self.sides(cell).map(onward).iter().sum();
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
        if !self.reserved.is_empty() {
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

    /// Those of `cells` on which a step may begin something.
    pub(crate) fn in_focus(&self, cells: Bits) -> Bits {
        match &self.focus {
            Some(focus) => cells.and(&focus.cells),
            None => cells,
        }
    }

    /// Whether a step may tag and furnish `room`.
    pub(crate) fn owns(&self, room: &Room) -> bool {
        self.focus
            .as_ref()
            .is_none_or(|focus| focus.area.contains(room.bounds.center()))
    }

    /// The cells that a step may dig or flood.
    pub(crate) fn editable(&self) -> Bits {
        Bits::rect(self, self.interior()).without(&self.reserved)
    }

    /// The cells that [are free](Draft::is_free).
    pub(crate) fn free_floor(&self) -> Bits {
        Bits::matching(self, |tile| tile == Tile::Floor).without(&self.reserved)
    }

    /// The free floor, and the floor of vaults on which nothing stands, but for their nooks.
    pub(crate) fn vacant_floor(&self) -> Bits {
        let things = self
            .spawns
            .iter()
            .map(|spawn| &spawn.pos)
            .chain(self.drawn_ends.iter().flatten())
            .chain(&self.nooks);
        let taken = self
            .needed_tiles()
            .or(&Bits::of(self, things.map(|&pos| self.cell(pos))));
        let in_vaults = self.cells_of(|room| room.vault.is_some()).without(&taken);
        Bits::matching(self, |tile| tile == Tile::Floor)
            .without(&self.reserved.clone().without(&in_vaults))
    }

    /// The cells of the ends and the keys.
    pub(crate) fn needed_tiles(&self) -> Bits {
        let ends = self.ends.into_iter().flat_map(<[IVec2; 2]>::from);
        Bits::of(
            self,
            ends.chain(self.locks.iter().map(|lock| lock.key))
                .map(|pos| self.cell(pos)),
        )
    }

    /// The cells that belong to a room.
    pub(crate) fn room_cells(&self) -> Bits {
        self.cells_of(|_| true)
    }

    pub(crate) fn cells_of(&self, is_wanted: impl Fn(&Room) -> bool) -> Bits {
        let mut cells = Bits::empty(self);
        for room in self.rooms.iter().filter(|room| is_wanted(room)) {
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
        self.clear_hazard(start);
        self.clear_hazard(goal);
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
