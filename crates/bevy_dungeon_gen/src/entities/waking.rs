//! Which sectors of a large map have their entities.

use bevy::prelude::*;
use dungeon_gen::TileRect;

use crate::{
    fog::DungeonViewer,
    level::{Level, LevelData, LevelOpened},
    space::{
        Attention, CameraViews, DungeonStreaming, Grid, Locator, SectorSet, StreamAround,
        sectors_in,
    },
};

/// Doors and spawn points appear this many tiles before they come into view.
const WAKE_MARGIN: i32 = 8;
/// They sleep when it is this far away.
const SLEEP_MARGIN: i32 = 64;

/// The sectors whose features have been spawned.
#[derive(Component, Default, Deref)]
pub(super) struct Awake {
    #[deref]
    sectors: SectorSet,
    pub changes: u32,
}

/// The features of sectors that are not [`Awake`] have to go.
#[derive(EntityEvent)]
pub(super) struct SectorsSlept {
    pub entity: Entity,
}

/// These sectors need their features. Sent at the start of every level, even with none.
#[derive(EntityEvent)]
pub(super) struct SectorsWoke {
    pub entity: Entity,
    pub sectors: Vec<IVec2>,
    pub new_level: bool,
}

pub(super) fn start(
    opened: On<LevelOpened>,
    mut roots: Query<(
        &Grid,
        &DungeonStreaming,
        &mut CameraViews,
        &mut Attention,
        &mut Awake,
    )>,
    mut commands: Commands,
) {
    let entity = opened.entity;
    if let Ok((&grid, limits, mut views, mut attention, mut awake)) = roots.get_mut(entity) {
        (*views, *attention, *awake) = default();
        let whole = limits.has_all_features(grid).then_some(grid.bounds);
        let sectors = awake.sectors.cover(whole);
        // As a command, this comes after every module has taken stock.
        commands.trigger(SectorsWoke {
            entity,
            sectors,
            new_level: true,
        });
    }
}

pub(super) fn wake_sectors(
    mut roots: Query<(
        LevelData,
        &DungeonStreaming,
        &CameraViews,
        &mut Attention,
        &mut Awake,
    )>,
    anchors: Query<(Entity, AnyOf<(&StreamAround, &DungeonViewer)>)>,
    locator: Locator,
    mut commands: Commands,
) {
    for (level, limits, views, mut attention, mut awake) in &mut roots {
        let Some(level) = Level::open(level) else {
            continue;
        };
        let entity = level.root();
        let around_anchors = anchors.iter().filter_map(|(anchor, (stream, viewer))| {
            let radius = stream.map(|it| it.radius).max(viewer.map(|it| it.radius))?;
            let tile = locator.place_of(anchor, entity, level.grid)?;
            Some((anchor, TileRect::tile(tile).grow(radius.into())))
        });
        attention.0 = around_anchors.collect();
        let areas: Vec<_> = views
            .near
            .iter()
            .copied()
            .chain(attention.0.iter().map(|it| it.1))
            .collect();
        attention.0.extend(&views.all);
        // While nobody looks at all, as in a menu, everything stays.
        if limits.has_all_features(level.grid) || attention.0.is_empty() {
            continue;
        }

        let around = |margin| {
            areas
                .iter()
                .map(move |area: &TileRect| area.grow(margin).intersect(level.bounds()))
        };
        let woken = awake.sectors.cover(around(WAKE_MARGIN));
        let asleep = awake
            .sectors
            .keep(|sector| around(SLEEP_MARGIN).any(|area| sectors_in(area).contains(sector)));
        awake.changes += u32::from(!woken.is_empty() || !asleep.is_empty());
        if !asleep.is_empty() {
            commands.trigger(SectorsSlept { entity });
        }
        if !woken.is_empty() {
            commands.trigger(SectorsWoke {
                entity,
                sectors: woken,
                new_level: false,
            });
        }
    }
}
