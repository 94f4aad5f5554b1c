//! How rooms lie: which is where, their ways in, and which lie next to which.

use std::collections::BTreeSet;

use glam::IVec2;

use super::{Layout, Map, Room};
use crate::grid::{SIDES, Tile};

impl Layout {
    /// The place in [`Layout::rooms`] of the room that `pos` belongs to. This looks at each room.
    pub fn room_at(&self, pos: IVec2) -> Option<usize> {
        self.rooms.iter().rposition(|room| room.contains(pos))
    }

    /// Every walkable tile just outside `room` from which one can step into it: its doors, secret
    /// ones too, and its open doorways.
    pub fn openings(&self, room: &Room) -> impl Iterator<Item = IVec2> {
        let around = room.bounds.grow(1).intersect(self.bounds());
        let is_ground = |pos| room.contains(pos) && self.is_walkable(pos);
        around.positions().filter(move |&pos| {
            self.is_walkable(pos)
                && !room.contains(pos)
                && SIDES.iter().any(|&side| is_ground(pos + side))
        })
    }

    /// The places in [`Layout::rooms`] of the rooms that one can walk to from `room` without entering
    /// another, through any kind of door.
    pub fn neighbours(&self, room: &Room) -> Vec<usize> {
        let mut waiting: Vec<IVec2> = self.openings(room).collect();
        let mut seen: BTreeSet<usize> = waiting.iter().map(|&pos| self.cell(pos)).collect();
        let mut found = BTreeSet::new();
        while let Some(pos) = waiting.pop() {
            if let Some(other) = self.room_at(pos) {
                found.insert(other);
                continue;
            }
            let sides = SIDES.map(|side| pos + side).into_iter();
            waiting.extend(sides.filter(|&pos| {
                self.is_walkable(pos) && !room.contains(pos) && seen.insert(self.cell(pos))
            }));
        }
        found.into_iter().collect()
    }

    /// The edits that bar every way into `room` which is not shut already.
    pub fn barring(&self, room: &Room) -> Vec<(IVec2, Tile)> {
        let open = self
            .openings(room)
            .filter(|&pos| !self.at(pos).blocks_movement());
        open.map(|pos| (pos, Tile::Barred)).collect()
    }

    /// The edits that open the secret door at `pos`, in its whole width. None if there is none.
    pub fn revealing(&self, pos: IVec2) -> Vec<(IVec2, Tile)> {
        let is_secret = |&pos: &IVec2| self.at(pos) == Tile::Secret;
        if !is_secret(&pos) {
            return Vec::new();
        }
        let beside = SIDES
            .iter()
            .flat_map(|&side| (1..).map(move |n| pos + side * n).take_while(is_secret));
        beside
            .chain([pos])
            .map(|pos| (pos, Tile::OpenDoor))
            .collect()
    }
}

impl Map {
    /// The edits that take the bars off `room`. Plain doors are then shut, and those that were locked
    /// or secret at first are open.
    pub fn unbarring(&self, room: &Room) -> Vec<(IVec2, Tile)> {
        let after = |pos| match self.original(pos) {
            Tile::Door => Tile::Door,
            Tile::OpenDoor | Tile::Locked | Tile::Secret | Tile::Barred => Tile::OpenDoor,
            Tile::Floor | Tile::Wall | Tile::Water | Tile::Solid => Tile::Floor,
        };
        let barred = self
            .openings(room)
            .filter(|&pos| self.at(pos) == Tile::Barred);
        barred.map(|pos| (pos, after(pos))).collect()
    }
}
