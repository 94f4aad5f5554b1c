//! Generated dungeons for Bevy: put a recipe on an entity and get a finished, autotiled level.
//!
//! # A first level
//!
//! ```no_run
//! use bevy::prelude::*;
//! use bevy_dungeon_gen::prelude::*;
//!
//! fn main() {
//!     App::new()
//!         .add_plugins((DefaultPlugins, DungeonGenPlugin))
//!         .add_systems(Startup, |mut commands: Commands| {
//!             commands.spawn(DungeonCamera::fit());
//!             commands.spawn((
//!                 Dungeon::new(Recipe::labyrinth().with_size(80, 50)).with_seed(7),
//!                 RegenerateOnKey(KeyCode::KeyR),
//!             ));
//!         })
//!         .run();
//! }
//! ```
//!
//! The entity with the [`Dungeon`] is the level's *root*. The level is centred on it and follows
//! its [`Transform`](bevy::prelude::Transform), and despawning it removes everything. Change the
//! component and a new level is made in the background; the old one stays until then.
//!
//! # A game on top
//!
//! [`DungeonReady`] says that a level is there. What the map holds arrives as entities, so an
//! observer can turn spawn points into monsters, and [`InDungeon`] clears them away with the level.
//! [`Dungeons`] converts between world and tiles, and edits the map.
//!
//! ```no_run
//! use bevy::prelude::*;
//! use bevy_dungeon_gen::prelude::*;
//!
//! #[derive(Component)]
//! struct Hero;
//!
//! fn place_hero(ready: On<DungeonReady>, mut commands: Commands) {
//!     commands.spawn((
//!         Hero,
//!         DungeonFigure::new(Figure::HeroDown),
//!         DungeonViewer { radius: 8 }, // Turns on the fog of war.
//!         Transform::from_translation(ready.arrival.extend(1.0)),
//!         InDungeon(ready.entity),
//!     ));
//! }
//!
//! fn place_monster(spawn: On<Add, DungeonSpawn>, mut commands: Commands) {
//!     let bat = (DungeonFigure::new(Figure::Bat), Fogged::InSight);
//!     commands.entity(spawn.entity).insert(bat);
//! }
//!
//! fn take_stairs(hero: Single<&Transform, With<Hero>>, levels: Dungeons, mut dungeon: Single<&mut Dungeon>) {
//!     let Some(level) = levels.single() else { return };
//!     let at_goal = level.world_to_tile(hero.translation.xy()) == Some(level.goal());
//!     if at_goal && dungeon.floor == level.floor() {
//!         dungeon.descend();
//!     }
//! }
//!
//! App::new()
//!     .add_plugins((DefaultPlugins, DungeonGenPlugin))
//!     .add_systems(Startup, |mut commands: Commands| {
//!         let recipe = Recipe::rooms().with_step(steps::Spawns::new("bat", steps::Amount::Count(10)));
//!         commands.spawn(DungeonCamera::fit());
//!         commands.spawn((Dungeon::new(recipe), DungeonTheme(Theme::Garden)));
//!     })
//!     .add_observer(place_hero)
//!     .add_observer(place_monster)
//!     .add_systems(Update, take_stairs)
//!     .run();
//! ```
//!
//! Floors that have been visited are remembered, with their edits, their fog and the keys and spawn
//! points that are gone. [`Dungeons::save`] puts all of them in one [`SavedRun`], and a
//! [`SaveSlot`] keeps that safely.
//!
//! # More to put on the root
//!
//! | Component | Gives |
//! |---|---|
//! | [`DungeonTheme`] | Another built-in look |
//! | [`DungeonTileset`] | Your own art |
//! | [`DungeonTilesetFile`] | Your own art from a RON or Tiled file, hot-reloaded |
//! | [`DungeonRecipe`] | A recipe from a RON file, hot-reloaded |
//! | [`DungeonFloors`] | Other recipes and themes for ranges of floors |
//! | [`DungeonEndless`] | A world without edges |
//! | [`SavedRun`] | A saved run |
//! | [`DungeonMap`] | A map of your own instead of a generated one |
//! | [`DungeonFog`] | The fog of war: its colours and queries |
//! | [`DungeonMinimap`] | A small picture of what has been explored |
//! | [`DungeonWalls`] | Entities with merged wall rectangles, for physics |
//! | [`DungeonReplay`] | An animation of how the level was made |
//! | [`DungeonStreaming`] | Other limits on how much of a large map becomes entities |
//!
//! All but the drawing also works under `MinimalPlugins`, for servers and tests. Without the
//! default `render` feature, no renderer is compiled.

// Queries spell out what they read, which is long by nature.
#![allow(clippy::type_complexity)]

// Each module imports only those above it in the table in docs/architecture.md.
mod entities;
mod fog;
mod level;
mod plugin;
mod recipe_file;
#[cfg(feature = "render")]
mod render;
mod replay;
mod schedule;
mod space;

pub use dungeon_gen;
pub use entities::{
    BodyBumped, DungeonBody, DungeonDoor, DungeonFigure, DungeonGoal, DungeonKey, DungeonLock,
    DungeonRoom, DungeonSpawn, DungeonStart, DungeonWalls, Glide, OnTile, RoomEntered, RoomId,
    RoomLeft, RoomVisitor, SpawnId, SpawnSleeping, StepKeys, WallSector,
};
#[cfg(feature = "render")]
pub use fog::DungeonMinimap;
pub use fog::{DungeonFog, DungeonViewer, Fogged, MinimapMark, Sight};
pub use level::{
    Arrival, Dungeon, DungeonEdited, DungeonEndless, DungeonError, DungeonFailed, DungeonFloors,
    DungeonForgotten, DungeonLeaving, DungeonMap, DungeonMoved, DungeonReady, DungeonRecipe,
    DungeonShifted, DungeonTheme, Dungeons, Explored, FileStorage, Level, Regenerate,
    RegenerateOnKey, Restart, SaveDue, SaveError, SaveFailed, SaveSlot, SaveStorage, SavedRun,
    TilesetError, Travel,
};
pub use plugin::DungeonGenPlugin;
pub use recipe_file::{RecipeAsset, RegisterDungeonStep, RoomsAsset};
#[cfg(feature = "render")]
pub use render::{
    DungeonCamera, DungeonTileset, DungeonTilesetFile, FigureImages, TileArt, TilesetAsset,
};
pub use replay::{DungeonPlayback, DungeonReplay, ReplayFinished};
pub use schedule::DungeonSystems;
pub use space::{
    DungeonContents, DungeonStreaming, DungeonTileSize, InDungeon, StreamAround, WallRect,
};

/// What a game needs, from this crate and from [`dungeon_gen`].
pub mod prelude {
    pub use dungeon_gen::{
        Layout, Map, Passage, Recipe, Terrain, Tile, TileRect,
        art::{Figure, Theme},
        query::{self, CostField, CostFinder, DistanceField, FieldOfView, Moves, Pathfinder},
        steps,
    };

    pub use crate::{
        Arrival, BodyBumped, Dungeon, DungeonBody, DungeonContents, DungeonDoor, DungeonEdited,
        DungeonEndless, DungeonError, DungeonFailed, DungeonFigure, DungeonFloors, DungeonFog,
        DungeonForgotten, DungeonGenPlugin, DungeonGoal, DungeonKey, DungeonLeaving, DungeonLock,
        DungeonMap, DungeonMoved, DungeonPlayback, DungeonReady, DungeonRecipe, DungeonReplay,
        DungeonRoom, DungeonShifted, DungeonSpawn, DungeonStart, DungeonStreaming, DungeonSystems,
        DungeonTheme, DungeonTileSize, DungeonViewer, DungeonWalls, Dungeons, Explored,
        FileStorage, Fogged, Glide, InDungeon, Level, MinimapMark, OnTile, RecipeAsset, Regenerate,
        RegenerateOnKey, RegisterDungeonStep, ReplayFinished, Restart, RoomEntered, RoomId,
        RoomLeft, RoomVisitor, RoomsAsset, SaveDue, SaveError, SaveFailed, SaveSlot, SaveStorage,
        SavedRun, Sight, SpawnId, SpawnSleeping, StepKeys, StreamAround, TilesetError, Travel,
        WallRect, WallSector, dungeon_gen,
    };
    #[cfg(feature = "render")]
    pub use crate::{
        DungeonCamera, DungeonMinimap, DungeonTileset, DungeonTilesetFile, FigureImages, TileArt,
        TilesetAsset,
    };
}
