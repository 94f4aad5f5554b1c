//! Stairs, keys, rooms and spawn points, and noting which of them are gone.

use bevy::{ecs::entity_disabling::Disabled, platform::collections::HashSet, prelude::*};
use dungeon_gen::{Tile, TileRect, art::Figure};

use super::{
    DungeonFigure, DungeonGoal, DungeonKey, DungeonRoom, DungeonSpawn, DungeonStart, RoomId,
    SpawnId,
    placing::on_tiles,
    waking::{Awake, SectorsWoke},
};
use crate::{
    fog::Fogged,
    level::{Dungeons, Level, LevelData, LevelOpened, Machine},
    space::{DungeonContents, DungeonStreaming, InDungeon, sector_area, sectors_in},
};

/// This many rooms and spawn points cost too little to be worth streaming.
const FEW: usize = 1024;

fn are_few(level: &Level) -> bool {
    level.rooms().len() + level.spawns().len() <= FEW
}

/// The rooms and spawn points that came with a level from a scene.
#[derive(Component, Default)]
pub(super) struct Restored {
    rooms: HashSet<TileRect>,
    spawns: HashSet<IVec2>,
}

/// Spawns the stairs and keys. A level from a scene has its own, and what it lacks is gone.
pub(super) fn take_stock(
    opened: On<LevelOpened>,
    mut roots: Query<(LevelData, &DungeonStreaming, &mut Machine, &mut Restored)>,
    contents: Query<&DungeonContents>,
    markers: Query<
        AnyOf<(
            &DungeonStart,
            &DungeonGoal,
            &DungeonKey,
            &DungeonRoom,
            &DungeonSpawn,
        )>,
        Allow<Disabled>,
    >,
    mut commands: Commands,
) {
    let root = opened.entity;
    let Ok((level, limits, mut machine, mut restored)) = roots.get_mut(root) else {
        return;
    };
    let (Some(level), Some(visit)) = (Level::open(level), machine.visit_mut()) else {
        return;
    };
    *restored = default();
    let (mut has_stairs, mut keys) = (false, Vec::new());
    for (start, goal, key, room, spawn) in markers.iter_many(contents.relationship_sources(root)) {
        has_stairs |= start.is_some() || goal.is_some();
        keys.extend(key.map(|key| key.lock));
        restored.rooms.extend(room.map(|room| room.bounds));
        restored.spawns.extend(spawn.map(|spawn| spawn.pos));
    }
    if has_stairs {
        visit.gone_keys = (0..level.locks().len())
            .filter(|lock| !keys.contains(lock))
            .collect();
        if are_few(&level) || limits.has_all_features(level.bounds()) {
            let is_missing = |&index: &usize| !restored.spawns.contains(&level.spawns()[index].pos);
            visit
                .gone_spawns
                .extend((0..level.spawns().len()).filter(is_missing));
        }
        return;
    }

    let figure = |figure, pos| {
        (
            DungeonFigure::new(figure),
            Fogged::Remembered,
            on_tiles(&level, TileRect::tile(pos)),
        )
    };
    commands.spawn((DungeonStart, figure(Figure::Start, level.start())));
    commands.spawn((DungeonGoal, figure(Figure::Goal, level.goal())));
    for lock in (0..level.locks().len()).filter(|lock| !visit.gone_keys.contains(lock)) {
        let pos = level.locks()[lock].key;
        commands.spawn((DungeonKey { pos, lock }, figure(Figure::Key(lock), pos)));
    }
}

pub(super) fn spawn_markers(
    woke: On<SectorsWoke>,
    roots: Query<(LevelData, &Awake, &Machine, &Restored)>,
    mut commands: Commands,
) {
    let Ok((level, awake, machine, restored)) = roots.get(woke.entity) else {
        return;
    };
    let (Some(level), Some(visit)) = (Level::open(level), machine.visit()) else {
        return;
    };
    let few = are_few(&level);
    let is_due = if few {
        woke.new_level
    } else {
        !woke.sectors.is_empty()
    };
    if !is_due {
        return;
    }
    let woken: HashSet<_> = woke.sectors.iter().copied().collect();
    let around = woke.sectors.iter().map(|&sector| sector_area(sector));
    let around = around.reduce(TileRect::union).unwrap_or_default();
    // A room comes with the first of its sectors to wake.
    let has_come = |area: TileRect| {
        let sectors = || sectors_in(area).positions();
        few || !area.intersect(around).is_empty()
            && sectors().any(|sector| woken.contains(&sector))
            && sectors().all(|sector| woken.contains(&sector) || !awake.contains(&sector))
    };
    for (index, room) in level.rooms().iter().enumerate() {
        if has_come(room.bounds) && !restored.rooms.contains(&room.bounds) {
            commands.spawn((
                DungeonRoom(room.clone()),
                RoomId(index),
                on_tiles(&level, room.bounds),
            ));
        }
    }
    for (index, spawn) in level.spawns().iter().enumerate() {
        let tile = TileRect::tile(spawn.pos);
        if has_come(tile)
            && !visit.gone_spawns.contains(&index)
            && !restored.spawns.contains(&spawn.pos)
        {
            let id = SpawnId {
                floor: level.floor(),
                index,
            };
            commands.spawn((DungeonSpawn(spawn.clone()), id, on_tiles(&level, tile)));
        }
    }
}

/// A key or spawn point is gone when it is despawned, stops being one or leaves the level.
pub(super) fn note_gone(
    removed: On<Remove, (DungeonKey, DungeonSpawn, InDungeon)>,
    markers: Query<(&InDungeon, AnyOf<(&DungeonKey, &SpawnId)>), Allow<Disabled>>,
    mut roots: Query<(LevelData, &mut Machine), Allow<Disabled>>,
    mut commands: Commands,
) {
    if let Ok((owner, (key, id))) = markers.get(removed.entity)
        && let Ok((level, mut machine)) = roots.get_mut(owner.0)
        && let Some(level) = Level::open(level)
        && let Some(visit) = machine.visit_mut()
    {
        // The game may have made one up, or brought it along from another floor.
        let key = key.filter(|key| {
            level
                .locks()
                .get(key.lock)
                .is_some_and(|lock| lock.key == key.pos)
        });
        let id = id.filter(|id| id.floor == level.floor() && id.index < level.spawns().len());
        visit.gone_keys.extend(key.map(|key| key.lock));
        visit.gone_spawns.extend(id.map(|id| id.index));
        let place = id.map(|id| (id.index, level.spawns()[id.index].pos));
        if let Some((_, pos)) = place.filter(|&(index, pos)| level.solid_at(pos) == Some(index)) {
            commands.run_system_cached_with(free_tile, (owner.0, pos));
        }
    }
}

fn free_tile(In((root, pos)): In<(Entity, IVec2)>, mut dungeons: Dungeons) {
    // The root may have gone with it.
    _ = dungeons.set_tile(root, pos, Tile::Floor);
}
