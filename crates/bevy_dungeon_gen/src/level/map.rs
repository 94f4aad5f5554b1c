//! The map on show, and where it lies.

use std::{ops::Deref, sync::Arc};

use bevy::prelude::*;
use dungeon_gen::Map;
use serde::{Deserialize, Serialize};

use super::{DungeonTheme, Machine};
use crate::space::{DungeonStreaming, DungeonTileSize, Grid, Repaint};

/// The level on show, which the plugin puts on the root. It dereferences to the [`Map`]; edit it
/// through [`Dungeons`](crate::Dungeons).
///
/// Insert one yourself to show a map of your own, with the player at its start. The root's
/// [`Dungeon`](crate::Dungeon) takes the map's seed and floor, and a new run begins there. A typed
/// map has neither: it stands in for the floor that the `Dungeon` has just asked for, if any.
#[derive(Component, Reflect, Serialize, Deserialize, Debug)]
#[reflect(opaque, Component, Clone, Serialize, Deserialize)]
#[serde(transparent)]
#[require(DungeonTheme, DungeonStreaming, Machine, Repaint)]
pub struct DungeonMap {
    pub(super) map: Arc<Map>,
    #[serde(skip)]
    pub(super) status: Status,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Status {
    /// The game has put it there, and the root's entities and [`Grid`] are still the last map's.
    #[default]
    Inserted,
    /// A run was loaded before it could be shown.
    Overtaken,
    Open(Entry),
}

/// How the level on show was come to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Entry {
    pub floor: u32,
    pub arrival: IVec2,
    pub is_revisit: bool,
}

impl DungeonMap {
    /// Wraps a map for showing.
    pub fn new(map: Map) -> Self {
        Self {
            map: Arc::new(map),
            status: Status::Inserted,
        }
    }

    pub(crate) fn is_open(&self) -> bool {
        self.entry().is_some()
    }

    pub(super) fn entry(&self) -> Option<Entry> {
        match self.status {
            Status::Open(entry) => Some(entry),
            Status::Inserted | Status::Overtaken => None,
        }
    }

    pub(super) fn make_mut(&mut self) -> &mut Map {
        Arc::make_mut(&mut self.map)
    }
}

/// A copy is a new level wherever it is inserted.
impl Clone for DungeonMap {
    fn clone(&self) -> Self {
        Self {
            map: self.map.clone(),
            status: Status::Inserted,
        }
    }
}

impl Deref for DungeonMap {
    type Target = Map;

    fn deref(&self) -> &Map {
        &self.map
    }
}

/// Makes the `GlobalTransform` of roots right even in the frame of spawning, and in apps that have
/// no `TransformPlugin`.
pub(super) fn settle_roots(
    roots: Query<(Entity, &GlobalTransform), With<Machine>>,
    transforms: TransformHelper,
    mut commands: Commands,
) {
    for (root, stored) in &roots {
        if let Ok(actual) = transforms.compute_global_transform(root)
            && actual != *stored
        {
            commands.entity(root).insert(actual);
        }
    }
}

pub(super) fn follow_tile_size(
    roots: Query<(Entity, &Grid, &DungeonTileSize)>,
    mut commands: Commands,
) {
    for (root, &grid, &tile_size) in &roots {
        let due = grid.with_tile_size(tile_size);
        if due != grid {
            commands.entity(root).try_insert(due);
        }
    }
}
