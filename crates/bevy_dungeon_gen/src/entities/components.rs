//! What says which entity is what.

use bevy::prelude::*;
use dungeon_gen::{Door, Room, Spawn, art::Figure};
use serde::{Deserialize, Serialize};

/// The stairs on the start tile.
#[derive(Component, Reflect, Clone, Copy, Debug, Default)]
#[reflect(Component)]
pub struct DungeonStart;

/// The stairs on the goal tile.
#[derive(Component, Reflect, Clone, Copy, Debug, Default)]
#[reflect(Component)]
pub struct DungeonGoal;

/// A key; despawn it when it is picked up, and it stays gone for the rest of the run.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq, Eq)]
#[reflect(Component)]
pub struct DungeonKey {
    /// Its tile.
    pub pos: IVec2,
    /// What to pass to [`Dungeons::unlock`](crate::Dungeons::unlock).
    pub lock: usize,
}

/// A door, whether shut, open, locked or barred. Its picture is part of the tiles. A secret door has
/// no entity until it is revealed.
#[derive(Component, Reflect, Clone, Copy, Debug, Deref, PartialEq, Eq)]
#[reflect(Component)]
pub struct DungeonDoor(pub Door);

/// On a [`DungeonDoor`] while it is locked: the [`DungeonKey::lock`] that opens it.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq, Eq)]
#[reflect(Component)]
pub struct DungeonLock(pub usize);

/// A spawn point with its tag. It shows nothing until the game adds to it, unless it is solid and the
/// art has furniture of that name. Once it is despawned, or loses its [`InDungeon`](crate::InDungeon),
/// it stays gone for the rest of the run, and a solid one frees its tile.
#[derive(Component, Reflect, Clone, Debug, Deref, PartialEq, Eq)]
#[reflect(Component)]
pub struct DungeonSpawn(pub Spawn);

/// Beside each [`DungeonSpawn`]: a name that is the same on every visit and after loading, to keep
/// your own state under.
#[derive(Component, Reflect, Serialize, Deserialize, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[reflect(Component, Hash, PartialEq)]
pub struct SpawnId {
    /// Its floor.
    pub floor: u32,
    /// The tile that it began on.
    pub pos: IVec2,
}

/// A [`DungeonSpawn`] is about to be despawned because nobody is near it any more, on a large or endless map. It comes
/// back where it began when somebody is near there again, so observe this to keep your own state for it.
#[derive(EntityEvent, Clone, Copy, Debug, PartialEq, Eq)]
pub struct SpawnSleeping {
    /// The spawn point.
    pub entity: Entity,
}

/// A room or vault.
#[derive(Component, Reflect, Clone, Debug, Deref, PartialEq, Eq)]
#[reflect(Component)]
pub struct DungeonRoom(pub Room);

/// Beside each [`DungeonRoom`]: its place in [`Layout::rooms`](dungeon_gen::Layout::rooms).
#[derive(Component, Reflect, Clone, Copy, Debug, Deref, PartialEq, Eq, Hash)]
#[reflect(Component)]
pub struct RoomId(pub usize);

/// Shows a built-in picture, one tile large, in the art of the entity's [`InDungeon`](crate::InDungeon) or else of
/// the first level.
///
/// It sets the image and size of the entity's `Sprite` and leaves the colour and flipping to you.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq, Eq)]
#[reflect(Component)]
#[require(Transform)]
#[cfg_attr(feature = "render", require(Sprite))]
pub struct DungeonFigure {
    /// Which picture.
    pub figure: Figure,
    /// Which of its frames. They repeat, so this may count up for ever.
    pub frame: usize,
}

impl DungeonFigure {
    /// On its first frame.
    pub fn new(figure: Figure) -> Self {
        Self { figure, frame: 0 }
    }
}
