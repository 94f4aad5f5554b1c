//! Entities for what a map holds. All are children of the root, in the middle of their tiles.

mod bodies;
mod components;
mod doors;
mod gliding;
mod markers;
mod placing;
mod step_keys;
mod visitors;
mod waking;
mod walls;

use bevy::{input::keyboard::KeyboardInput, prelude::*};
pub use bodies::{BodyBumped, DungeonBody};
pub use components::{
    DungeonDoor, DungeonFigure, DungeonGoal, DungeonKey, DungeonLock, DungeonRoom, DungeonSpawn,
    DungeonStart, RoomId, SpawnId, SpawnSleeping,
};
pub use gliding::{Glide, OnTile};
#[cfg(feature = "render")]
pub(crate) use placing::Placed;
pub use step_keys::StepKeys;
pub use visitors::{RoomEntered, RoomLeft, RoomVisitor};
pub use walls::{DungeonWalls, WallSector};

use crate::{
    level::DungeonMap,
    schedule::{DungeonSystems, Loading},
};

pub(crate) fn plugin(app: &mut App) {
    app.register_required_components::<DungeonMap, doors::Doors>()
        .register_required_components::<DungeonMap, markers::Present>()
        .register_required_components::<DungeonMap, waking::Awake>()
        .add_message::<BodyBumped>()
        .add_message::<RoomEntered>()
        .add_message::<RoomLeft>()
        .add_observer(visitors::forget_rooms)
        .add_observer(waking::start)
        .add_observer(doors::take_stock)
        .add_observer(markers::take_stock)
        .add_observer(walls::take_stock)
        .add_observer(doors::spawn_doors)
        .add_observer(doors::follow_edit)
        .add_observer(markers::spawn_markers)
        .add_observer(markers::note_gone)
        .add_observer(markers::despawn_markers)
        .add_observer(markers::renumber_rooms)
        .add_observer(visitors::renumber_rooms)
        .add_observer(doors::despawn_doors)
        .add_observer(placing::follow_tile_size)
        .add_observer(gliding::place)
        .add_observer(walls::follow_edit)
        .add_observer(walls::remove_sectors);
    let systems = (waking::wake_sectors, walls::build_walls).chain();
    let read_keys = step_keys::read_keys.run_if(resource_exists::<Messages<KeyboardInput>>);
    app.add_systems(PreUpdate, (systems, read_keys).in_set(Loading::Entities))
        .add_systems(
            PostUpdate,
            (
                (bodies::move_bodies, gliding::glide)
                    .chain()
                    .run_if(resource_exists::<Time>)
                    .in_set(DungeonSystems::Bodies),
                visitors::follow_visitors.in_set(DungeonSystems::Rooms),
            ),
        );
}
