//! What runs when.

use bevy::{
    asset::AssetEventSystems,
    camera::{CameraUpdateSystems, visibility::VisibilitySystems},
    input::InputSystems,
    prelude::*,
    render::RenderApp,
    sprite_render::SpriteSystems,
};
use bevy_ecs_tilemap::TilemapPlugin;

use crate::{
    RecipeAsset, art, draw, dungeon, events, features, fog, fogged, generation, map, recipe_file,
    replay, streaming, walls,
};

/// Turns [`Dungeon`](crate::Dungeon)s into levels.
///
/// Add it after `DefaultPlugins` or `MinimalPlugins`. It adds `bevy_ecs_tilemap`'s `TilemapPlugin`
/// where there is a renderer; if you add that yourself, do so first.
#[derive(Clone, Copy, Debug, Default)]
pub struct DungeonGenPlugin;

/// The plugin's systems, for ordering yours against.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum DungeonSystems {
    /// In `PreUpdate`: finished levels replace the old ones, their entities are spawned and
    /// [`DungeonReady`](crate::DungeonReady) is sent.
    Load,
    /// In `PostUpdate`: changed [`Dungeon`](crate::Dungeon)s start generating, and replays advance.
    Generate,
    /// In `PostUpdate`, after transforms are propagated: viewers look around.
    Fog,
    /// In `PostUpdate`, after `Fog`: what the cameras see is brought up to date.
    Draw,
}

impl Plugin for DungeonGenPlugin {
    fn build(&self, app: &mut App) {
        if lacks_tilemap_plugin(app) {
            app.add_plugins(TilemapPlugin);
        }
        app.add_plugins((
            art::plugin,
            draw::plugin,
            dungeon::plugin,
            events::plugin,
            features::plugin,
            fog::plugin,
            fogged::plugin,
            map::plugin,
            recipe_file::plugin,
            replay::plugin,
            streaming::plugin,
            walls::plugin,
        ));

        app.configure_sets(PreUpdate, DungeonSystems::Load.after(InputSystems));
        app.add_systems(
            PreUpdate,
            (
                recipe_file::follow_files.run_if(resource_exists::<Assets<RecipeAsset>>),
                generation::collect,
                map::settle_roots,
                map::open_levels,
                streaming::wake_sectors,
                walls::build_walls,
                dungeon::regenerate_on_key,
            )
                .chain()
                .in_set(DungeonSystems::Load),
        );

        // Drawing comes after everything that can move a camera, and before everything that needs
        // the new chunks and images, so that a jump never shows a missing tile.
        app.configure_sets(
            PostUpdate,
            (
                DungeonSystems::Generate,
                DungeonSystems::Fog,
                DungeonSystems::Draw,
            )
                .chain()
                .after(TransformSystems::Propagate)
                .after(CameraUpdateSystems)
                .before(AssetEventSystems)
                .before(SpriteSystems::ComputeSlices)
                .before(VisibilitySystems::VisibilityPropagate),
        );
        app.add_systems(
            PostUpdate,
            (
                (generation::request, replay::advance)
                    .chain()
                    .in_set(DungeonSystems::Generate),
                (fog::add_fog, fog::look_around)
                    .chain()
                    .in_set(DungeonSystems::Fog),
                (
                    art::choose_skins,
                    art::show_figures,
                    fogged::veil,
                    streaming::find_views,
                    draw::place_chunks,
                    draw::paint_chunks,
                    draw::paint_overviews,
                    draw::finish_painting,
                )
                    .chain()
                    .in_set(DungeonSystems::Draw),
            ),
        );
    }

    fn finish(&self, app: &mut App) {
        assert!(
            !lacks_tilemap_plugin(app),
            "add DungeonGenPlugin after DefaultPlugins; it cannot draw otherwise"
        );
    }
}

fn lacks_tilemap_plugin(app: &App) -> bool {
    app.get_sub_app(RenderApp).is_some() && !app.is_plugin_added::<TilemapPlugin>()
}
