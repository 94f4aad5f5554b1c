//! What the plugin tells the game.

use std::sync::Arc;

use bevy::{asset::AssetLoadError, prelude::*};
use dungeon_gen::{Tile, format::FormatError};

use crate::TilesetError;

pub(crate) fn plugin(app: &mut App) {
    app.add_message::<DungeonReady>()
        .add_message::<DungeonFailed>()
        .add_message::<DungeonEdited>();
}

/// A new level is in place, with its markers, and the old one's [`InDungeon`](crate::InDungeon)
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
    /// Where the player comes in: `goal` after climbing one floor, and otherwise `start`.
    pub arrival: Vec2,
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

/// A tile was changed through [`Dungeons`](crate::Dungeons). Observe it or read it as a message.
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

/// Why there is no new level, art, replay or edit.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum DungeonError {
    /// The recipe gave no map, or the map refused an edit.
    #[error(transparent)]
    Map(#[from] dungeon_gen::Error),
    /// A [`DungeonRecipe`](crate::DungeonRecipe)'s file is missing or is not text.
    #[error(transparent)]
    Load(Arc<AssetLoadError>),
    /// A [`DungeonRecipe`](crate::DungeonRecipe)'s file holds no recipe.
    #[error("{path}: {cause}")]
    RecipeFile {
        /// The file's asset path.
        path: String,
        /// The line, the column and what is wrong there.
        cause: FormatError,
    },
    /// A [`DungeonTileset`](crate::DungeonTileset) cannot be used, so the theme is shown instead.
    #[error(transparent)]
    Tileset(#[from] TilesetError),
    /// A replay was asked of a map that did not come from a [`Dungeon`](crate::Dungeon).
    #[error("this map has no recipe to replay; put a `Dungeon` beside the `DungeonMap`")]
    NoRecipe,
    /// An edit named an entity that has no level.
    #[error("{0} has no level; wait for `DungeonReady`")]
    NoLevel(Entity),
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
