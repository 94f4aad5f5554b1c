//! What the plugin tells the game.

use bevy::prelude::*;
use dungeon_gen::Tile;

use super::DungeonError;

pub(super) fn plugin(app: &mut App) {
    app.add_message::<DungeonReady>()
        .add_message::<DungeonForgotten>()
        .add_message::<DungeonFailed>()
        .add_message::<DungeonEdited>();
}

/// A level is in place, with its markers, and the old one's [`InDungeon`](crate::InDungeon)
/// entities are gone. Observe it or read it as a message.
#[derive(EntityEvent, Message, Clone, Copy, Debug, PartialEq)]
pub struct DungeonReady {
    /// The root.
    pub entity: Entity,
    /// The level's seed.
    pub seed: u64,
    /// The level's floor.
    pub floor: u32,
    /// The middle of the start tile, in the world.
    pub start: Vec2,
    /// The middle of the goal tile, in the world.
    pub goal: Vec2,
    /// Where the player comes in: `goal` after climbing one floor, the place that a
    /// [`Travel`](crate::Travel) or a [`SavedRun`](crate::SavedRun) names, and otherwise `start`.
    pub arrival: Vec2,
}

/// A floor is about to be left for another of the same run. Its entities are still there, so
/// observe this to keep your own state for them, by their [`SpawnId`](crate::SpawnId).
#[derive(EntityEvent, Clone, Copy, Debug, PartialEq, Eq)]
pub struct DungeonLeaving {
    /// The root.
    pub entity: Entity,
    /// The floor on show.
    pub floor: u32,
    /// The floor that comes next.
    pub to: u32,
}

/// A visited floor is no longer remembered, so drop your own state for it. It comes before the
/// entities of any level that replaces the floor, but not when a [`SavedRun`](crate::SavedRun)
/// does. Observe it or read it as a message.
#[derive(EntityEvent, Message, Clone, Copy, Debug, PartialEq, Eq)]
pub struct DungeonForgotten {
    /// The root.
    pub entity: Entity,
    /// Which floor.
    pub floor: u32,
}

/// Tells the other modules to start afresh, just before the game is told.
#[derive(EntityEvent)]
pub(crate) struct LevelOpened {
    pub entity: Entity,
}

/// Something could not be done, and the old level stays. Observe it or read it as a message; it is
/// also logged.
#[derive(EntityEvent, Message, Clone, Debug)]
pub struct DungeonFailed {
    /// The root.
    pub entity: Entity,
    /// The cause, which displays as a sentence for people.
    pub error: DungeonError,
}

/// A tile or its terrain was changed through [`Dungeons`](crate::Dungeons). Observe it or read it as
/// a message.
#[derive(EntityEvent, Message, Clone, Copy, Debug, PartialEq, Eq)]
pub struct DungeonEdited {
    /// The root.
    pub entity: Entity,
    /// Which tile.
    pub pos: IVec2,
    /// What it was.
    pub was: Tile,
    /// What it is now.
    pub now: Tile,
}

/// Sends `event` both to observers and to message readers.
pub(crate) fn announce<E>(commands: &mut Commands, event: E)
where
    E: Message + Clone + for<'a> Event<Trigger<'a>: Default>,
{
    commands.write_message(event.clone());
    commands.trigger(event);
}

pub(crate) fn fail(commands: &mut Commands, entity: Entity, error: impl Into<DungeonError>) {
    let error = error.into();
    error!("dungeon {entity}: {error}");
    announce(commands, DungeonFailed { entity, error });
}
