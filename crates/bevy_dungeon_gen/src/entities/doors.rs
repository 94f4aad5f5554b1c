//! An entity for each door.

use bevy::{platform::collections::HashMap, prelude::*};
use dungeon_gen::{Door, Tile, TileRect};

use super::{
    DungeonDoor, DungeonLock,
    placing::on_tiles,
    waking::{Awake, SectorsSlept, SectorsWoke},
};
use crate::{
    level::{DungeonEdited, Level, LevelData, LevelOpened},
    space::{DungeonContents, sector_area, sector_of},
};

/// A root's door entities by tile.
#[derive(Component, Default)]
pub(super) struct Doors(HashMap<IVec2, Entity>);

/// A new level has no doors yet, unless it comes from a scene.
pub(super) fn take_stock(
    opened: On<LevelOpened>,
    mut roots: Query<(&mut Doors, Option<&DungeonContents>)>,
    restored: Query<(&DungeonDoor, Entity)>,
) {
    let root = opened.entity;
    if let Ok((mut doors, contents)) = roots.get_mut(root) {
        let restored = restored.iter_many(contents.into_iter().flat_map(|it| it.iter()));
        doors.0 = restored.map(|(door, entity)| (door.pos, entity)).collect();
    }
}

pub(super) fn spawn_doors(
    woke: On<SectorsWoke>,
    mut roots: Query<(LevelData, &mut Doors)>,
    mut commands: Commands,
) {
    let Ok((level, mut doors)) = roots.get_mut(woke.entity) else {
        return;
    };
    let Some(level) = Level::open(level) else {
        return;
    };
    let tiles = woke
        .sectors
        .iter()
        .flat_map(|&sector| sector_area(sector).positions());
    for door in tiles.filter_map(|pos| level.door(pos)) {
        doors
            .0
            .entry(door.pos)
            .or_insert_with(|| spawn_door(&level, door, &mut commands));
    }
}

pub(super) fn despawn_doors(
    slept: On<SectorsSlept>,
    mut roots: Query<(&Awake, &mut Doors)>,
    mut commands: Commands,
) {
    if let Ok((awake, mut doors)) = roots.get_mut(slept.entity) {
        for (_, door) in doors
            .0
            .extract_if(|&pos, _| !awake.contains(&sector_of(pos)))
        {
            commands.entity(door).try_despawn();
        }
    }
}

fn spawn_door(level: &Level, door: Door, commands: &mut Commands) -> Entity {
    let parts = (DungeonDoor(door), on_tiles(level, TileRect::tile(door.pos)));
    // In one bundle, so that an observer of the door sees its lock.
    match lock_on(level, door.pos) {
        Some(lock) => commands.spawn((parts, lock)).id(),
        None => commands.spawn(parts).id(),
    }
}

fn lock_on(level: &Level, pos: IVec2) -> Option<DungeonLock> {
    let is_locked = level.get(pos) == Some(Tile::Locked);
    is_locked.then(|| level.lock_at(pos))?.map(DungeonLock)
}

pub(super) fn follow_edit(
    edit: On<DungeonEdited>,
    mut roots: Query<(LevelData, &Awake, &mut Doors)>,
    mut commands: Commands,
) {
    let Ok((level, awake, mut doors)) = roots.get_mut(edit.entity) else {
        return;
    };
    let Some(level) = Level::open(level) else {
        return;
    };
    // Which way a door faces depends on its neighbours.
    let around = TileRect::tile(edit.pos).grow(1).positions();
    for pos in around.filter(|&pos| awake.contains(&sector_of(pos))) {
        match (level.door(pos), doors.0.get(&pos).copied()) {
            (Some(door), None) => _ = doors.0.insert(pos, spawn_door(&level, door, &mut commands)),
            (Some(door), Some(entity)) => {
                let mut entity = commands.entity(entity);
                match lock_on(&level, pos) {
                    Some(lock) => entity.try_insert((DungeonDoor(door), lock)),
                    None => entity
                        .try_insert(DungeonDoor(door))
                        .try_remove::<DungeonLock>(),
                };
            }
            (None, Some(entity)) => {
                doors.0.remove(&pos);
                commands.entity(entity).try_despawn();
            }
            (None, None) => {}
        }
    }
}
