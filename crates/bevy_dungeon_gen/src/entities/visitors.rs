//! Noticing who enters and leaves which room.

use bevy::prelude::*;

use super::DungeonBody;
use crate::{
    level::{DungeonMoved, Level, LevelData, LevelOpened, announce},
    space::Locator,
};

/// Put this on an entity to get [`RoomEntered`] and [`RoomLeft`] for it.
#[derive(Component, Reflect, Clone, Debug, Default)]
#[reflect(Component, Default)]
#[require(Transform)]
pub struct RoomVisitor {
    /// The root and the tile that it was last seen on.
    #[reflect(ignore)]
    tile: Option<(Entity, IVec2)>,
    #[reflect(ignore)]
    room: Option<(Entity, usize)>,
}

impl RoomVisitor {
    /// The place in [`Layout::rooms`](dungeon_gen::Layout::rooms) of the room that it is in.
    pub fn room(&self) -> Option<usize> {
        Some(self.room?.1)
    }
}

/// A [`RoomVisitor`] has stepped onto a room's ground, past its doorway, or a level has come with it
/// there. A [`DungeonBody`] must be wholly past. Observe it or read it as a message.
#[derive(EntityEvent, Message, Clone, Copy, Debug, PartialEq, Eq)]
pub struct RoomEntered {
    /// The visitor.
    pub entity: Entity,
    /// The root.
    pub root: Entity,
    /// A place in [`Layout::rooms`](dungeon_gen::Layout::rooms).
    pub room: usize,
}

/// A [`RoomVisitor`] has stepped off a room's ground. It is not sent when the level or the visitor
/// goes. Observe it or read it as a message.
#[derive(EntityEvent, Message, Clone, Copy, Debug, PartialEq, Eq)]
pub struct RoomLeft {
    /// The visitor.
    pub entity: Entity,
    /// The root.
    pub root: Entity,
    /// A place in [`Layout::rooms`](dungeon_gen::Layout::rooms).
    pub room: usize,
}

pub(super) fn forget_rooms(
    opened: On<LevelOpened>,
    mut visitors: Query<&mut RoomVisitor, Allow<bevy::ecs::entity_disabling::Disabled>>,
) {
    for mut visitor in &mut visitors {
        if visitor.tile.is_some_and(|(root, _)| root == opened.entity) {
            *visitor = default();
        }
    }
}

pub(super) fn renumber_rooms(
    moved: On<DungeonMoved>,
    roots: Query<LevelData>,
    mut visitors: Query<&mut RoomVisitor>,
) {
    let level = roots.get(moved.entity).ok().and_then(Level::open);
    for mut visitor in &mut visitors {
        if let Some(((root, pos), level)) =
            visitor.tile.filter(|it| it.0 == moved.entity).zip(level)
        {
            visitor.room = level.room_at(pos).map(|room| (root, room));
        }
    }
}

pub(super) fn follow_visitors(
    mut visitors: Query<(Entity, &mut RoomVisitor, Option<&DungeonBody>)>,
    roots: Query<LevelData>,
    locator: Locator,
    mut commands: Commands,
) {
    let level = |root| roots.get(root).ok().and_then(Level::open);
    for (entity, mut visitor, body) in &mut visitors {
        let mut levels = roots.iter().filter_map(Level::open);
        let tile = levels
            .find_map(|it| Some((it.root(), locator.tile_under(entity, it.root(), it.grid)?)));
        if tile == visitor.tile {
            continue;
        }
        let room = tile.and_then(|(root, pos)| Some((root, level(root)?.room_at(pos)?)));
        // Bars must not come down on a body that is still in the doorway.
        let is_on_threshold = |(root, room): (Entity, usize)| {
            let (level, point) = (level(root)?, locator.point(entity)?);
            let is_outside = |pos| level.is_walkable(pos) && !level.rooms()[room].contains(pos);
            body?
                .tiles(&level, point)
                .positions()
                .find(|&pos| is_outside(pos))
        };
        if room != visitor.room && room.and_then(is_on_threshold).is_some() {
            continue;
        }
        let before = std::mem::replace(&mut *visitor, RoomVisitor { tile, room }).room;
        if let Some((root, room)) = before.filter(|it| before != room && level(it.0).is_some()) {
            announce(&mut commands, RoomLeft { entity, root, room });
        }
        if let Some((root, room)) = room.filter(|_| before != room) {
            announce(&mut commands, RoomEntered { entity, root, room });
        }
    }
}
