//! Entities for what a map holds. All are children of the root, in the middle of their tiles.

use bevy::{
    platform::collections::{HashMap, HashSet},
    prelude::*,
};
use dungeon_gen::{Door, Room, Spawn, Tile, TileRect, art::Figure};

use crate::{
    DungeonEdited, DungeonFigure, DungeonMap, Fogged, InDungeon, Level,
    dungeons::LevelData,
    grid::{Grid, depth, sector_area, sector_of, sectors_in},
    streaming::{Awake, SectorsWoke},
};

/// This many rooms and spawn points cost too little to be worth streaming.
const FEW: usize = 1024;

pub(crate) fn plugin(app: &mut App) {
    app.register_type::<DungeonStart>()
        .register_type::<DungeonGoal>()
        .register_type::<DungeonKey>()
        .register_type::<DungeonDoor>()
        .register_type::<DungeonLock>()
        .register_type::<DungeonSpawn>()
        .register_type::<DungeonRoom>()
        .register_required_components::<DungeonMap, Doors>()
        .add_observer(spawn_features)
        .add_observer(follow_edit)
        .add_observer(follow_tile_size);
}

/// The stairs on the start tile.
#[derive(Component, Reflect, Clone, Copy, Debug, Default)]
#[reflect(Component)]
pub struct DungeonStart;

/// The stairs on the goal tile.
#[derive(Component, Reflect, Clone, Copy, Debug, Default)]
#[reflect(Component)]
pub struct DungeonGoal;

/// A key; despawn it when it is picked up. A saved map has none for gates that were opened.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq, Eq)]
#[reflect(Component)]
pub struct DungeonKey {
    /// Its tile.
    pub pos: IVec2,
    /// What to pass to [`Dungeons::unlock`](crate::Dungeons::unlock).
    pub lock: usize,
}

/// A door, whether shut, open or locked. Its picture is part of the tiles.
#[derive(Component, Reflect, Clone, Copy, Debug, Deref, PartialEq, Eq)]
#[reflect(Component)]
pub struct DungeonDoor(pub Door);

/// On a [`DungeonDoor`] while it is locked: the [`DungeonKey::lock`] that opens it.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq, Eq)]
#[reflect(Component)]
pub struct DungeonLock(pub usize);

/// A spawn point with its tag. It shows nothing until the game adds to it.
#[derive(Component, Reflect, Clone, Debug, Deref, PartialEq, Eq)]
#[reflect(Component)]
pub struct DungeonSpawn(pub Spawn);

/// A room or vault.
#[derive(Component, Reflect, Clone, Debug, Deref, PartialEq, Eq)]
#[reflect(Component)]
pub struct DungeonRoom(pub Room);

/// A root's door entities by tile.
#[derive(Component, Default)]
struct Doors(HashMap<IVec2, Entity>);

/// The components that put a feature in the middle of `area` for as long as the level lasts.
pub(crate) fn on_tiles(level: &Level, area: TileRect) -> impl Bundle + use<> {
    let placement = level.grid.place(level.transform, area, depth::FEATURES);
    let root = level.root();
    (
        placement,
        Placed(level.grid.tile_size),
        Visibility::Inherited,
        ChildOf(root),
        InDungeon(root),
    )
}

/// The tile size that a feature's `Transform` is meant for.
#[derive(Component)]
struct Placed(Vec2);

fn spawn_features(
    woke: On<SectorsWoke>,
    mut roots: Query<(LevelData, &Awake, &mut Doors)>,
    mut commands: Commands,
) {
    let Ok((level, awake, mut doors)) = roots.get_mut(woke.entity) else {
        return;
    };
    let Some(level) = Level::open(level) else {
        return;
    };
    if woke.new_level {
        doors.0.clear();
        spawn_ends_and_keys(&level, &mut commands);
    }
    let tiles = woke
        .sectors
        .iter()
        .flat_map(|&sector| sector_area(sector).positions());
    for door in tiles.filter_map(|pos| level.door(pos)) {
        doors
            .0
            .insert(door.pos, spawn_door(&level, door, &mut commands));
    }

    let few = level.rooms().len() + level.spawns().len() <= FEW;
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
            && sectors().all(|sector| woken.contains(&sector) || !awake.contains(sector))
    };
    for room in level.rooms().iter().filter(|room| has_come(room.bounds)) {
        commands.spawn((DungeonRoom(room.clone()), on_tiles(&level, room.bounds)));
    }
    for spawn in level
        .spawns()
        .iter()
        .filter(|spawn| has_come(TileRect::tile(spawn.pos)))
    {
        commands.spawn((
            DungeonSpawn(spawn.clone()),
            on_tiles(&level, TileRect::tile(spawn.pos)),
        ));
    }
}

fn spawn_ends_and_keys(level: &Level, commands: &mut Commands) {
    let figure = |figure, pos| {
        (
            DungeonFigure::new(figure),
            Fogged::Remembered,
            on_tiles(level, TileRect::tile(pos)),
        )
    };
    commands.spawn((DungeonStart, figure(Figure::Start, level.start())));
    commands.spawn((DungeonGoal, figure(Figure::Goal, level.goal())));
    for (index, lock) in level.locks().iter().enumerate() {
        if lock
            .gate
            .iter()
            .any(|&pos| level.get(pos) == Some(Tile::Locked))
        {
            let key = DungeonKey {
                pos: lock.key,
                lock: index,
            };
            commands.spawn((key, figure(Figure::Key(index), lock.key)));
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

fn follow_edit(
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
    for pos in around.filter(|&pos| awake.contains(sector_of(pos))) {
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

/// Scaling, rather than placing anew, also suits features that the game has moved.
fn follow_tile_size(
    inserted: On<Insert, Grid>,
    roots: Query<(&Grid, &Children)>,
    mut features: Query<(&mut Placed, &mut Transform)>,
) {
    let Ok((grid, children)) = roots.get(inserted.entity) else {
        return;
    };
    let mut features = features.iter_many_mut(children);
    while let Some((mut placed, mut transform)) = features.fetch_next() {
        transform.translation *= (grid.tile_size / placed.0).extend(1.0);
        placed.0 = grid.tile_size;
    }
}
