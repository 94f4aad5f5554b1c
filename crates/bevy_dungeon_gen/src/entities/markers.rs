//! Stairs, keys, rooms and spawn points, and noting which of them are gone.

use bevy::{
    ecs::entity_disabling::Disabled,
    platform::collections::{HashMap, HashSet},
    prelude::*,
};
use dungeon_gen::{
    Tile, TileRect,
    art::{Figure, LOCK_COLORS},
};

use super::{
    DungeonFigure, DungeonGoal, DungeonKey, DungeonRoom, DungeonSpawn, DungeonStart, RoomId,
    SpawnId, SpawnSleeping,
    placing::on_tiles,
    waking::{Awake, SectorsSlept, SectorsWoke},
};
use crate::{
    fog::{Fogged, MinimapMark},
    level::{DungeonMoved, Dungeons, Level, LevelData, LevelOpened, Machine},
    space::{DungeonContents, DungeonStreaming, InDungeon, Locator, sector_area, sectors_in},
};

/// This many rooms and spawn points cost too little to be worth streaming.
const FEW: usize = 1024;

fn are_few(level: &Level) -> bool {
    !level.is_window() && level.rooms().len() + level.spawns().len() <= FEW
}

/// The rooms and spawn points that have been spawned and are not asleep, or came with a level from a scene.
#[derive(Component, Default)]
pub(super) struct Present {
    rooms: HashSet<TileRect>,
    spawns: HashSet<IVec2>,
}

/// Spawns the stairs and keys. A level from a scene has its own, and what it lacks is gone.
pub(super) fn take_stock(
    opened: On<LevelOpened>,
    mut roots: Query<(LevelData, &DungeonStreaming, &mut Machine, &mut Present)>,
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
    let Ok((level, limits, mut machine, mut present)) = roots.get_mut(root) else {
        return;
    };
    let (Some(level), Some(visit)) = (Level::open(level), machine.visit_mut()) else {
        return;
    };
    *present = default();
    let (mut has_stairs, mut keys) = (false, Vec::new());
    for (start, goal, key, room, spawn) in markers.iter_many(contents.relationship_sources(root)) {
        has_stairs |= start.is_some() || goal.is_some();
        keys.extend(key.map(|key| key.lock));
        present.rooms.extend(room.map(|room| room.bounds));
        present.spawns.extend(spawn.map(|spawn| spawn.pos));
    }
    if has_stairs {
        visit.gone_keys = (0..level.locks().len())
            .filter(|lock| !keys.contains(lock))
            .collect();
        if are_few(&level) || limits.has_all_features(level.grid) {
            let missing = level
                .spawns()
                .iter()
                .filter(|spawn| !present.spawns.contains(&spawn.pos));
            visit
                .gone_spawns
                .extend(missing.map(|spawn| spawn.pos.to_array()));
        }
        return;
    }

    let figure = |figure, pos| {
        let [r, g, b] = match figure {
            Figure::Key(lock) => LOCK_COLORS[lock % LOCK_COLORS.len()],
            Figure::Goal => [255, 230, 0],
            _ => [60, 140, 255],
        };
        (
            MinimapMark(Color::srgb_u8(r, g, b)),
            DungeonFigure::new(figure),
            Fogged::Remembered,
            on_tiles(&level, TileRect::tile(pos)),
        )
    };
    commands.spawn((DungeonStart, figure(Figure::Start, level.start())));
    if !level.is_window() {
        commands.spawn((DungeonGoal, figure(Figure::Goal, level.goal())));
    }
    for lock in (0..level.locks().len()).filter(|lock| !visit.gone_keys.contains(lock)) {
        let pos = level.locks()[lock].key;
        commands.spawn((DungeonKey { pos, lock }, figure(Figure::Key(lock), pos)));
    }
}

pub(super) fn spawn_markers(
    woke: On<SectorsWoke>,
    mut roots: Query<(LevelData, &Machine, &mut Present)>,
    mut commands: Commands,
) {
    let Ok((level, machine, mut present)) = roots.get_mut(woke.entity) else {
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
    let has_come = |area: TileRect| {
        few || !area.intersect(around).is_empty()
            && sectors_in(area)
                .positions()
                .any(|sector| woken.contains(&sector))
    };
    let known = present.rooms.clone();
    for (index, room) in level.rooms().iter().enumerate() {
        // Two rooms may have the same bounds.
        if has_come(room.bounds) && !known.contains(&room.bounds) {
            present.rooms.insert(room.bounds);
            commands.spawn((
                DungeonRoom(room.clone()),
                RoomId(index),
                on_tiles(&level, room.bounds),
            ));
        }
    }
    for spawn in level.spawns() {
        let (tile, pos) = (TileRect::tile(spawn.pos), spawn.pos);
        if has_come(tile)
            && !visit.gone_spawns.contains(&pos.to_array())
            && present.spawns.insert(pos)
        {
            commands.spawn((
                DungeonSpawn(spawn.clone()),
                SpawnId {
                    floor: level.floor(),
                    pos,
                },
                on_tiles(&level, tile),
            ));
        }
    }
}

/// A spawn point sleeps by where it is now, so a monster can follow the player any distance.
pub(super) fn despawn_markers(
    slept: On<SectorsSlept>,
    mut roots: Query<(LevelData, &Awake, &DungeonContents, &mut Present)>,
    markers: Query<(Entity, AnyOf<(&DungeonRoom, &SpawnId)>)>,
    locator: Locator,
    mut commands: Commands,
) {
    let Ok((level, awake, contents, mut present)) = roots.get_mut(slept.entity) else {
        return;
    };
    let Some(level) = Level::open(level).filter(|level| !are_few(level)) else {
        return;
    };
    let is_awake = |area| {
        sectors_in(area)
            .positions()
            .any(|sector| awake.contains(&sector))
    };
    for (entity, (room, id)) in markers.iter_many(contents.iter()) {
        if let Some(room) = room.filter(|room| !is_awake(room.bounds)) {
            present.rooms.remove(&room.bounds);
            commands.entity(entity).try_despawn();
        }
        let place = || locator.tile_under(entity, level.root(), level.grid);
        if let Some(id) = id.filter(|_| !place().is_some_and(|pos| is_awake(TileRect::tile(pos)))) {
            present.spawns.remove(&id.pos);
            commands.trigger(SpawnSleeping { entity });
            // Without its id, it is not noted as gone.
            commands
                .entity(entity)
                .try_remove::<SpawnId>()
                .try_despawn();
        }
    }
}

pub(super) fn renumber_rooms(
    moved: On<DungeonMoved>,
    roots: Query<LevelData>,
    mut rooms: Query<(&InDungeon, &DungeonRoom, &mut RoomId)>,
) {
    let Some(level) = roots.get(moved.entity).ok().and_then(Level::open) else {
        return;
    };
    let numbers: HashMap<_, _> = level
        .rooms()
        .iter()
        .map(|room| room.bounds)
        .zip(0..)
        .collect();
    for (_, room, mut id) in rooms.iter_mut().filter(|it| it.0.0 == moved.entity) {
        id.0 = numbers.get(&room.bounds).copied().unwrap_or(id.0);
    }
}

/// A key or spawn point is gone when it is despawned, stops being one or leaves the level.
pub(super) fn note_gone(
    removed: On<Remove, (DungeonKey, DungeonSpawn, InDungeon)>,
    markers: Query<(&InDungeon, AnyOf<(&DungeonKey, &SpawnId)>), Allow<Disabled>>,
    mut roots: Query<(LevelData, &mut Machine, &Present), Allow<Disabled>>,
    mut commands: Commands,
) {
    if let Ok((owner, (key, id))) = markers.get(removed.entity)
        && let Ok((level, mut machine, present)) = roots.get_mut(owner.0)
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
        let place = id
            .filter(|id| id.floor == level.floor() && present.spawns.contains(&id.pos))
            .map(|id| id.pos);
        visit.gone_keys.extend(key.map(|key| key.lock));
        visit.gone_spawns.extend(place.map(<[i32; 2]>::from));
        if let Some(pos) = place.filter(|&pos| level.solid_at(pos).is_some()) {
            commands.run_system_cached_with(free_tile, (owner.0, pos));
        }
    }
}

fn free_tile(In((root, pos)): In<(Entity, IVec2)>, mut dungeons: Dungeons) {
    // The root may have gone with it.
    _ = dungeons.set_tile(root, pos, Tile::Floor);
}
