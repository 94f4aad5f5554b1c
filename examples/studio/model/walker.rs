//! The rules of a test walk: keys open gates, secret doors give way, and terrain takes its time.

use bevy::prelude::*;
use bevy_dungeon_gen::prelude::*;

pub struct Walker {
    pub pos: IVec2,
    /// The locks that it has the keys to.
    pub keys: Vec<usize>,
    pub steps: u32,
}

/// What came of trying a step.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stride {
    /// Onto a tile of this cost. A door there is to be opened.
    Taken(u8),
    /// Against a secret door, which is to be revealed.
    FoundSecret,
    /// Against the gate of this lock.
    NeedsKey(usize),
    Blocked,
}

impl Walker {
    pub fn new(map: &Map) -> Self {
        Self {
            pos: map.start(),
            keys: Vec::new(),
            steps: 0,
        }
    }

    pub fn step(&mut self, map: &Map, direction: IVec2) -> Stride {
        let to = self.pos + direction;
        let cost = map.costs_with_keys(&self.keys)(to, map.get(to).unwrap_or_default());
        if cost == 0 {
            return match map.get(to) {
                Some(Tile::Secret) => Stride::FoundSecret,
                _ => map.lock_at(to).map_or(Stride::Blocked, Stride::NeedsKey),
            };
        }
        (self.pos, self.steps) = (to, self.steps + 1);
        let key = map.locks().iter().position(|lock| lock.key == to);
        self.keys.extend(key.filter(|key| !self.keys.contains(key)));
        Stride::Taken(cost)
    }
}
