//! The finished map on its root, and the change from one level to the next.

use std::ops::Deref;

use bevy::prelude::*;
use dungeon_gen::{Error, Map, Tile, art::Sheet};
use serde::{Deserialize, Serialize};

use crate::{
    DungeonReady, DungeonStreaming, DungeonTheme, DungeonTileset, Level, art::Skin, draw::Repaint,
    events::announce, grid::Grid,
};

pub(crate) fn plugin(app: &mut App) {
    app.register_type::<DungeonMap>()
        .register_type::<InDungeon>()
        .register_type::<DungeonContents>()
        .add_observer(close_level);
}

/// The level on show, which the plugin puts on the root. It dereferences to the [`Map`]; edit it
/// through [`Dungeons`](crate::Dungeons).
///
/// Insert one yourself to show a saved map. A [`Dungeon`](crate::Dungeon) inserted with it waits
/// for its next change, so a loaded game can go on to the next floor.
#[derive(Component, Reflect, Serialize, Deserialize, Debug)]
#[reflect(opaque, Component, Clone, Serialize, Deserialize)]
#[serde(transparent)]
#[require(Transform, Visibility, DungeonTheme, DungeonStreaming, Skin, Repaint)]
pub struct DungeonMap {
    map: Map,
    #[serde(skip)]
    open: bool,
}

impl DungeonMap {
    /// Wraps a map for showing.
    pub fn new(map: Map) -> Self {
        Self { map, open: false }
    }

    /// Whether the root's entities and [`Grid`] belong to this map, and not to the one before.
    pub(crate) fn is_open(&self) -> bool {
        self.open
    }

    pub(crate) fn set_tile(&mut self, pos: IVec2, tile: Tile) -> Result<Tile, Error> {
        self.map.set_tile(pos, tile)
    }
}

/// A copy is a new level wherever it is inserted.
impl Clone for DungeonMap {
    fn clone(&self) -> Self {
        Self::new(self.map.clone())
    }
}

impl Deref for DungeonMap {
    type Target = Map;

    fn deref(&self) -> &Map {
        &self.map
    }
}

/// Put this on the game's own entities, and they are despawned when that root's level is replaced
/// or despawned. It does not move them; `ChildOf` does that.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq, Eq)]
#[reflect(Component)]
#[relationship(relationship_target = DungeonContents)]
pub struct InDungeon(pub Entity);

/// On a root: the entities that are [`InDungeon`], the plugin's markers among them.
#[derive(Component, Reflect, Debug)]
#[reflect(Component)]
#[relationship_target(relationship = InDungeon, linked_spawn)]
pub struct DungeonContents(Vec<Entity>);

/// Tells the other modules to start afresh, just before the game is told.
#[derive(EntityEvent)]
pub(crate) struct LevelOpened {
    pub entity: Entity,
}

/// The seed and floor of a root's latest level.
#[derive(Component, PartialEq)]
pub(crate) struct Visited(u64, u32);

/// Makes the `GlobalTransform` of roots right even in the frame of spawning, and in apps that have
/// no `TransformPlugin`.
pub(crate) fn settle_roots(
    roots: Query<(Entity, &GlobalTransform), With<DungeonMap>>,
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

pub(crate) fn open_levels(
    mut roots: Query<(
        Entity,
        &mut DungeonMap,
        &GlobalTransform,
        Option<&DungeonTileset>,
        Option<&Grid>,
        Option<&Visited>,
    )>,
    mut commands: Commands,
) {
    for (entity, mut map, transform, tileset, old_grid, visited) in &mut roots {
        let tile_size = tileset.map_or(UVec2::splat(Sheet::TILE_SIZE), DungeonTileset::tile_size);
        let grid = Grid {
            size: map.size(),
            tile_size: tile_size.max(UVec2::ONE).as_vec2(),
        };
        if map.open && old_grid.is_some() {
            if old_grid != Some(&grid) {
                commands.entity(entity).try_insert(grid);
            }
            continue;
        }
        map.open = true;

        let level = Level::new(entity, &map, grid, transform);
        let (seed, floor) = (map.seed(), map.floor());
        let [start, goal] = [map.start(), map.goal()].map(|pos| level.tile_to_world(pos));
        let climbed = visited == Some(&Visited(seed, floor.wrapping_add(1)));
        let arrival = if climbed { goal } else { start };

        if old_grid.is_some() {
            commands.entity(entity).queue_silenced(clear_contents);
        }
        commands
            .entity(entity)
            .try_insert((grid, Visited(seed, floor)));
        commands.trigger(LevelOpened { entity });
        announce(
            &mut commands,
            DungeonReady {
                entity,
                seed,
                floor,
                start,
                goal,
                arrival,
            },
        );
    }
}

fn close_level(removed: On<Remove, DungeonMap>, mut commands: Commands) {
    let mut root = commands.entity(removed.entity);
    root.queue_silenced(clear_contents).try_remove::<Grid>();
}

fn clear_contents(root: EntityWorldMut) {
    let contents = root
        .get::<DungeonContents>()
        .map(|contents| contents.0.clone());
    let world = root.into_world_mut();
    // Bevy looks for a leaving entity from the end of its lists, so any other order is quadratic.
    for entity in contents.into_iter().flatten().rev() {
        if let Ok(entity) = world.get_entity_mut(entity) {
            entity.despawn();
        }
    }
}
