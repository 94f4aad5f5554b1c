//! Putting things on a draft: for custom steps, and for built-in ones alike.

use glam::IVec2;

use super::Draft;
use crate::{
    MAX_LOCKS, MAX_SPAWNS,
    error::StepError,
    grid::{Tile, TileRect, row_order},
    level::{Lock, Room, Spawn},
};

/// Each point carries a copy of its tag.
const MAX_TAG_BYTES: usize = 256;

impl Draft {
    /// Digs out a room of any [shape](Room::shaped) and lists it, with its name and tags.
    ///
    /// # Errors
    ///
    /// If it has no tile, reaches off the map or has a shape of the wrong length.
    pub fn add_shaped_room(&mut self, room: Room) -> Result<(), StepError> {
        room.name
            .iter()
            .chain(&room.tags)
            .try_for_each(|tag| check_tag("room", tag))?;
        if !room.fits(self.bounds()) || room.positions().next().is_none() {
            let advice = format!(
                "the room at {} is empty, or does not fit the map or its own shape",
                room.bounds.min
            );
            return Err(StepError::new("room", advice));
        }
        room.positions().for_each(|pos| self.set(pos, Tile::Floor));
        self.layout.rooms.push(room);
        self.end_frame();
        Ok(())
    }

    /// Gives the room at `index` of [`Layout::rooms`](crate::Layout::rooms) one more tag.
    ///
    /// # Errors
    ///
    /// If there is no such room.
    pub fn tag_room(&mut self, index: usize, tag: impl Into<String>) -> Result<(), StepError> {
        let (tag, count) = (tag.into(), self.rooms.len());
        check_tag("tag", &tag)?;
        let missing = || {
            StepError::new(
                "index",
                format!("there is no room {index}; there are {count}"),
            )
        };
        self.layout
            .rooms
            .get_mut(index)
            .ok_or_else(missing)?
            .tags
            .push(tag);
        Ok(())
    }

    /// Adds a spawn point.
    ///
    /// # Errors
    ///
    /// Unless `pos` [is free](Draft::is_free), or if there are [`MAX_SPAWNS`] already.
    pub fn add_spawn(&mut self, pos: IVec2, tag: impl Into<String>) -> Result<(), StepError> {
        self.require_free("pos", pos)?;
        self.push_spawn(pos, tag.into())
    }

    /// Adds a spawn point that blocks the way. The step must be declared as one that [digs](crate::Contract::DIGS).
    ///
    /// # Errors
    ///
    /// As [`Draft::add_spawn`].
    pub fn add_solid_spawn(&mut self, pos: IVec2, tag: impl Into<String>) -> Result<(), StepError> {
        self.add_spawn(pos, tag)?;
        self.set(pos, Tile::Solid);
        Ok(())
    }

    pub(crate) fn push_spawn(&mut self, pos: IVec2, tag: String) -> Result<(), StepError> {
        check_tag("tag", &tag)?;
        if self.spawns.len() >= MAX_SPAWNS {
            return Err(too_many_spawns());
        }
        self.reserved.insert(self.layout.cell(pos));
        self.layout.spawns.push(Spawn { pos, tag });
        Ok(())
    }

    /// Places start and goal. The step's contract must [say so](crate::Contract::placing_ends).
    ///
    /// # Errors
    ///
    /// Unless they are two [free](Draft::is_free) tiles, or if the ends are placed already.
    pub fn set_ends(&mut self, start: IVec2, goal: IVec2) -> Result<(), StepError> {
        self.require_no_ends()?;
        self.require_free("start", start)?;
        self.require_free("goal", goal)?;
        if start == goal {
            return Err(StepError::new(
                "goal",
                format!("{goal} is the start; choose another tile"),
            ));
        }
        self.place_ends(start, goal);
        Ok(())
    }

    /// Locks the tiles of `gate` and puts their key at `key`. On the finished map the key must be in
    /// reach, and the gate must bar the way to the goal.
    ///
    /// # Errors
    ///
    /// Unless `key` [is free](Draft::is_free) and `gate` is free floor or doors, or if there are
    /// [`MAX_LOCKS`] already.
    pub fn add_lock(
        &mut self,
        key: IVec2,
        gate: impl IntoIterator<Item = IVec2>,
    ) -> Result<(), StepError> {
        self.check_and_lock(key, gate.into_iter().collect(), false)
    }

    /// As [`Draft::add_lock`], for a gate that need not bar the way to the goal.
    ///
    /// # Errors
    ///
    /// As [`Draft::add_lock`].
    pub fn add_optional_lock(
        &mut self,
        key: IVec2,
        gate: impl IntoIterator<Item = IVec2>,
    ) -> Result<(), StepError> {
        self.check_and_lock(key, gate.into_iter().collect(), true)
    }

    fn check_and_lock(
        &mut self,
        key: IVec2,
        mut gate: Vec<IVec2>,
        optional: bool,
    ) -> Result<(), StepError> {
        StepError::require("locks", self.locks.len() + 1, 1..=MAX_LOCKS)?;
        self.require_free("key", key)?;
        gate.sort_by_cached_key(|&door| row_order(door));
        gate.dedup();
        let can_lock = |&pos: &IVec2| {
            pos != key && self.is_walkable(pos) && !self.reserved.contains(self.cell(pos))
        };
        if gate.is_empty() || !gate.iter().all(can_lock) {
            return Err(StepError::new(
                "gate",
                "a gate needs one or more tiles of free floor or door",
            ));
        }
        self.push_lock(key, gate, optional);
        Ok(())
    }

    /// `gate` is in row order. Until the map is finished, `optional` only means that it may be.
    pub(crate) fn push_lock(&mut self, key: IVec2, gate: Vec<IVec2>, optional: bool) {
        self.locks_held_at = None;
        for &door in &gate {
            self.set(door, Tile::Locked);
            self.reserved.insert(self.layout.cell(door));
        }
        self.reserved.insert(self.layout.cell(key));
        self.layout.locks.push(Lock {
            key,
            gate,
            optional,
        });
    }

    /// Keeps later built-in steps from changing the tiles of `rect`, or putting anything on them.
    pub fn reserve(&mut self, rect: TileRect) {
        for row in self.spans(rect.intersect(self.bounds())) {
            self.reserved.insert_span(row.clone());
            self.sealed.insert_span(row);
        }
    }

    pub(crate) fn require_no_ends(&self) -> Result<(), StepError> {
        let advice = "start and goal are placed already; keep one `ends` step, or one custom step \
                      with `Contract::placing_ends`";
        self.ends
            .map_or(Ok(()), |_| Err(StepError::new("steps", advice)))
    }

    fn require_free(&self, parameter: &'static str, pos: IVec2) -> Result<(), StepError> {
        if self.is_free(pos) {
            return Ok(());
        }
        let advice = format!("{pos} is not free floor; test it with `Draft::is_free` first");
        Err(StepError::new(parameter, advice))
    }
}

pub(crate) fn too_many_spawns() -> StepError {
    StepError::new(
        "amount",
        format!("a map has at most {MAX_SPAWNS} spawn points; ask for fewer"),
    )
}

pub(crate) fn check_tag(parameter: &'static str, tag: &str) -> Result<(), StepError> {
    if tag.len() <= MAX_TAG_BYTES {
        return Ok(());
    }
    let advice = format!(
        "a name of {} bytes is too long; use at most {MAX_TAG_BYTES}",
        tag.len()
    );
    Err(StepError::new(parameter, advice))
}
