//! The request for a level.

use bevy::prelude::*;
use dungeon_gen::{Recipe, art::Theme};

use super::Machine;

/// Asks for a level, centred on this entity. Any number may exist.
///
/// Change it and the level follows: another `floor` is a journey within the run, and another `seed`
/// starts a new run. Another `recipe` remakes the floors; set together with `floor`, it leaves those
/// that were visited as they are.
///
/// Levels are made in the background. The old one stays until then, and of several quick changes
/// the last wins. The outcome is a [`DungeonReady`](crate::DungeonReady) or a
/// [`DungeonFailed`](crate::DungeonFailed).
#[derive(Component, Reflect, Clone, Debug, Default)]
#[reflect(Component, Default)]
#[require(DungeonTheme, Machine)]
pub struct Dungeon {
    /// How to make the map, on floors that have no [recipe of their own](crate::DungeonFloors).
    pub recipe: Recipe,
    /// Which of the recipe's maps to make.
    pub seed: u64,
    /// How far down; the top floor is 0. Each floor starts on the tile where the one above has its goal.
    pub floor: u32,
}

impl Dungeon {
    /// The top floor of seed 0.
    pub fn new(recipe: Recipe) -> Self {
        Self {
            recipe,
            seed: 0,
            floor: 0,
        }
    }

    /// With another seed.
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// On another floor.
    pub fn with_floor(self, floor: u32) -> Self {
        Self { floor, ..self }
    }

    /// Goes one floor down, to its start.
    pub fn descend(&mut self) {
        self.floor = self.floor.saturating_add(1);
    }

    /// Goes one floor up, to its goal. On the top floor it does nothing.
    pub fn ascend(&mut self) {
        self.floor = self.floor.saturating_sub(1);
    }
}

/// On a root: which built-in art it wears. Change it at any time; the level stays.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, Deref, DerefMut, PartialEq, Eq)]
#[reflect(Component, Default)]
pub struct DungeonTheme(pub Theme);
