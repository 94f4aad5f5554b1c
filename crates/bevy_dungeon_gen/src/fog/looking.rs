//! Keeping the fog up to date with viewers, edits and new levels.

use bevy::prelude::*;
use dungeon_gen::query::FieldOfView;

use super::{DungeonFog, DungeonViewer, Memory};
use crate::{
    level::{DungeonEdited, Level, LevelData, LevelOpened, Machine},
    space::{Locator, Repaint},
};

pub(super) fn change_level(
    opened: On<LevelOpened>,
    mut roots: Query<(&mut DungeonFog, &mut Machine)>,
) {
    if let Ok((mut fog, mut machine)) = roots.get_mut(opened.entity)
        && let Some(visit) = machine.visit_mut()
    {
        fog.reconcile(&mut visit.explored);
        fog.light.clear();
    }
}

pub(super) fn follow_edit(edit: On<DungeonEdited>, mut fogs: Query<&mut DungeonFog>) {
    if let Ok(mut fog) = fogs.get_mut(edit.entity)
        && fog.areas_in_reach().any(|area| area.contains(edit.pos))
    {
        // A change that others can see would repaint every tile.
        fog.bypass_change_detection().settled = false;
    }
}

pub(super) fn add_fog(
    roots: Query<LevelData, Without<DungeonFog>>,
    viewers: Query<Entity, With<DungeonViewer>>,
    locator: Locator,
    mut commands: Commands,
) {
    for level in roots.iter().filter_map(Level::open) {
        let is_here = |viewer| {
            locator
                .tile_under(viewer, level.root(), level.grid)
                .is_some()
        };
        if viewers.iter().any(is_here) {
            commands
                .entity(level.root())
                .try_insert(DungeonFog::default());
        }
    }
}

pub(super) fn look_around(
    mut roots: Query<(LevelData, &mut DungeonFog, &mut Machine, &mut Repaint)>,
    viewers: Query<(Entity, &DungeonViewer)>,
    locator: Locator,
    mut view: Local<FieldOfView>,
) {
    for (level, mut fog, mut machine, mut repaint) in &mut roots {
        let Some(level) = Level::open(level) else {
            continue;
        };
        if fog.is_changed() {
            repaint.everything();
        }
        let here = viewers.iter().filter_map(|(entity, viewer)| {
            Some((
                locator.tile_under(entity, level.root(), level.grid)?,
                viewer.radius,
            ))
        });
        let here: Vec<_> = here.collect();
        let is_stale = !fog.settled || here != fog.viewers;
        let Some(visit) = is_stale.then(|| machine.visit_mut()).flatten() else {
            continue;
        };
        if fog.memory != Memory::Same {
            fog.reconcile(&mut visit.explored);
        }
        fog.areas_in_reach().for_each(|area| repaint.add(area));
        fog.viewers = here;
        fog.relight(&level, &mut view);
        fog.areas_in_reach().for_each(|area| repaint.add(area));
        fog.visible().for_each(|pos| visit.explored.insert(pos));
    }
}
