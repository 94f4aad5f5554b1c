//! Which sectors of a large map have their entities.

use bevy::prelude::*;
use dungeon_gen::TileRect;

use crate::{
    fog::DungeonViewer,
    level::{Level, LevelData, LevelOpened},
    space::{CameraViews, DungeonStreaming, Grid, Locator, SectorSet, StreamAround},
};

/// Doors and spawn points appear this many tiles before they come into view.
const WAKE_MARGIN: i32 = 8;

/// The sectors whose features have been spawned.
#[derive(Component, Default, Deref)]
pub(super) struct Awake(SectorSet);

/// These sectors need their features. Sent at the start of every level, even with none.
#[derive(EntityEvent)]
pub(super) struct SectorsWoke {
    pub entity: Entity,
    pub sectors: Vec<IVec2>,
    pub new_level: bool,
}

pub(super) fn start(
    opened: On<LevelOpened>,
    mut roots: Query<(&Grid, &DungeonStreaming, &mut CameraViews, &mut Awake)>,
    mut commands: Commands,
) {
    let entity = opened.entity;
    if let Ok((grid, limits, mut views, mut awake)) = roots.get_mut(entity) {
        (*views, *awake) = default();
        let whole = Some(grid.bounds()).filter(|&bounds| limits.has_all_features(bounds));
        let sectors = awake.0.cover(whole);
        // As a command, this comes after every module has taken stock.
        commands.trigger(SectorsWoke {
            entity,
            sectors,
            new_level: true,
        });
    }
}

pub(super) fn wake_sectors(
    mut roots: Query<(LevelData, &CameraViews, &mut Awake)>,
    anchors: Query<(Entity, AnyOf<(&StreamAround, &DungeonViewer)>)>,
    locator: Locator,
    mut commands: Commands,
) {
    for (level, views, mut awake) in &mut roots {
        let Some(level) = Level::open(level) else {
            continue;
        };
        let around_anchors = anchors.iter().filter_map(|(anchor, (stream, viewer))| {
            let radius = stream.map(|it| it.radius).max(viewer.map(|it| it.radius))?;
            let tile = locator.tile_under(anchor, level.root(), level.grid)?;
            Some(TileRect::tile(tile).grow(radius.into()))
        });
        let areas = views.near.iter().copied().chain(around_anchors);
        let sectors = awake
            .0
            .cover(areas.map(|area| area.grow(WAKE_MARGIN).intersect(level.bounds())));
        if !sectors.is_empty() {
            commands.trigger(SectorsWoke {
                entity: level.root(),
                sectors,
                new_level: false,
            });
        }
    }
}
