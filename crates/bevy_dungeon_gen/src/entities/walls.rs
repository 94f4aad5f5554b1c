//! Solid tiles as rectangles, for physics.

use bevy::{
    ecs::entity_disabling::Disabled,
    platform::collections::{HashMap, HashSet},
    prelude::*,
};
use dungeon_gen::TileRect;

use super::{DungeonDoor, DungeonRoom, placing::on_tiles, waking::Awake};
use crate::{
    level::{DungeonEdited, Level, LevelData, LevelOpened, solid_rects},
    space::{
        DungeonContents, InDungeon, Locator, SectorSet, sector_area, sector_of, sectors_in,
        tile_count,
    },
};

/// A body has walls this many tiles around it, which is more than it moves in a frame.
const BODY_MARGIN: i32 = 4;

/// Put this on a root, and it keeps [`WallSector`] children that cover its walls, water and locked
/// doors. A large map has them where it has its other features, and around every spawn point and
/// every other [`InDungeon`] entity, wherever that goes.
#[derive(Component, Reflect, Clone, Copy, Debug, Default)]
#[reflect(Component, Default)]
#[require(Sectors)]
pub struct DungeonWalls;

/// The solid parts of up to 32x32 tiles. Observe `On<Add, WallSector>` to give it a collider. After
/// an edit, that sector alone is despawned and spawned anew.
#[derive(Component, Reflect, Clone, Debug, PartialEq)]
#[reflect(Component)]
pub struct WallSector {
    /// The tiles that it is responsible for.
    pub area: TileRect,
    /// Rectangles relative to this entity's `Transform`; never empty.
    pub rects: Vec<Rect>,
}

#[derive(Component, Default)]
pub(super) struct Sectors {
    /// The size of a tile that they were built for.
    tile_size: Option<Vec2>,
    covered: SectorSet,
    /// [`Awake::changes`] when they were last covered.
    changes: u32,
    entities: HashMap<IVec2, Entity>,
    edited: HashSet<IVec2>,
}

/// A new level starts with no sectors. Those of a scene come without their colliders, so they go.
pub(super) fn take_stock(
    opened: On<LevelOpened>,
    mut roots: Query<&mut Sectors>,
    contents: Query<&DungeonContents>,
    restored: Query<Entity, With<WallSector>>,
    mut commands: Commands,
) {
    let root = opened.entity;
    if let Ok(mut sectors) = roots.get_mut(root) {
        *sectors = default();
    }
    for sector in restored.iter_many(contents.relationship_sources(root)) {
        commands.entity(sector).try_despawn();
    }
}

pub(super) fn follow_edit(edit: On<DungeonEdited>, mut roots: Query<&mut Sectors>) {
    let sector = sector_of(edit.pos);
    if let Ok(mut sectors) = roots.get_mut(edit.entity)
        && sectors.covered.contains(&sector)
        && edit.was.blocks_movement() != edit.now.blocks_movement()
    {
        sectors.edited.insert(sector);
    }
}

pub(super) fn remove_sectors(
    removed: On<Remove, DungeonWalls>,
    mut roots: Query<&mut Sectors, Allow<Disabled>>,
    mut commands: Commands,
) {
    if let Ok(mut sectors) = roots.get_mut(removed.entity) {
        for entity in std::mem::take(&mut *sectors).entities.into_values() {
            commands.entity(entity).try_despawn();
        }
    }
}

/// What may have a body that walls must stop.
type MayMove = (
    With<InDungeon>,
    Without<DungeonDoor>,
    Without<DungeonRoom>,
    Without<WallSector>,
);

pub(super) fn build_walls(
    mut roots: Query<(LevelData, &Awake, &mut Sectors), With<DungeonWalls>>,
    bodies: Query<(Entity, Ref<GlobalTransform>, Ref<Transform>, Ref<InDungeon>), MayMove>,
    locator: Locator,
    mut commands: Commands,
) {
    for (level, awake, mut sectors) in &mut roots {
        let Some(level) = Level::open(level) else {
            continue;
        };
        let (sectors, grid) = (&mut *sectors, level.grid);
        let is_new = sectors.tile_size.replace(grid.tile_size) != Some(grid.tile_size);
        let is_stale =
            std::mem::replace(&mut sectors.changes, awake.changes) != awake.changes || is_new;
        let mut due = std::mem::take(&mut sectors.edited);
        if is_new {
            due.extend(sectors.covered.iter());
        }
        // These get walls but wake nothing, or each spawn point would bring on the next.
        let mut wanted = SectorSet::default();
        if (awake.len() as u64) < tile_count(sectors_in(level.bounds())) {
            let moved = bodies.iter().filter(|(_, global, local, owner)| {
                is_stale || global.is_changed() || local.is_changed() || owner.is_changed()
            });
            let tiles = moved.filter_map(|(body, ..)| locator.tile_under(body, level.root(), grid));
            wanted.cover(tiles.map(|tile| {
                TileRect::tile(tile)
                    .grow(BODY_MARGIN)
                    .intersect(level.bounds())
            }));
        }
        if is_stale {
            wanted.cover(awake.iter().copied().map(sector_area));
            due.extend(sectors.covered.keep(|sector| wanted.contains(&sector)));
        }
        due.extend(
            sectors
                .covered
                .cover(wanted.iter().copied().map(sector_area)),
        );
        for sector in due {
            if let Some(old) = sectors.entities.remove(&sector) {
                commands.entity(old).try_despawn();
            }
            if !sectors.covered.contains(&sector) {
                continue;
            }
            let area = sector_area(sector).intersect(level.bounds());
            let middle = grid.local_rect(area).center();
            let rects =
                solid_rects(&level, area).map(|rect| grid.local_rect(rect).translate(-middle));
            let rects: Vec<_> = rects.collect();
            if !rects.is_empty() {
                let entity = commands.spawn((WallSector { area, rects }, on_tiles(&level, area)));
                sectors.entities.insert(sector, entity.id());
            }
        }
    }
}
