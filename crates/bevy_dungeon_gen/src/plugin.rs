//! The plugin itself.

use bevy::prelude::*;

#[cfg(feature = "render")]
use crate::render;
use crate::{entities, fog, level, recipe_file, replay, schedule};

/// Turns [`Dungeon`](crate::Dungeon)s into levels.
///
/// Add it after `DefaultPlugins` or `MinimalPlugins`. It adds `bevy_ecs_tilemap`'s `TilemapPlugin`
/// where there is a renderer; if you add that yourself, do so first.
#[derive(Clone, Copy, Debug, Default)]
pub struct DungeonGenPlugin;

impl Plugin for DungeonGenPlugin {
    fn build(&self, app: &mut App) {
        recipe_file::register(app);
        app.add_plugins((
            schedule::plugin,
            level::plugin,
            fog::plugin,
            replay::plugin,
            entities::plugin,
        ));
        #[cfg(feature = "render")]
        app.add_plugins(render::RenderPlugin);
    }

    fn finish(&self, app: &mut App) {
        // For an `AssetPlugin` that came after this one.
        recipe_file::register(app);
    }
}
