//! Drawing: tilemaps, panoramas, the overview, tilesets, figures and the camera.

mod appearance;
mod art;
mod camera;
mod chunks;
mod figures;
mod layers;
mod overview;
mod panorama;
mod planes;
mod tileset;
mod veil;
mod views;

use appearance::AppearanceData;
use bevy::{
    asset::AssetEventSystems,
    camera::{CameraUpdateSystems, visibility::VisibilitySystems},
    ecs::entity_disabling::Disabled,
    prelude::*,
    render::RenderApp,
    sprite_render::SpriteSystems,
};
use bevy_ecs_tilemap::TilemapPlugin;
pub use camera::DungeonCamera;
use dungeon_gen::TileRect;
pub use figures::FigureImages;
pub use tileset::{DungeonTileset, DungeonTilesetFile, TileArt, TilesetAsset};

use crate::{
    fog::{DungeonFog, Fogged},
    level::{DungeonEdited, DungeonMap, DungeonMoved, LevelOpened},
    replay::DungeonPlayback,
    schedule::{DungeonSystems, Loading},
    space::Repaint,
};

pub(crate) struct RenderPlugin;

impl Plugin for RenderPlugin {
    fn build(&self, app: &mut App) {
        if lacks_tilemap_plugin(app) {
            app.add_plugins(TilemapPlugin);
        }
        if app.get_sub_app(RenderApp).is_some() {
            panorama::plugin(app);
        }
        tileset::register(app);
        app.init_resource::<art::ArtCache>()
            .init_resource::<figures::FigureCache>()
            .register_required_components::<DungeonMap, art::CurrentArt>()
            .register_required_components::<DungeonMap, layers::SharedLayers>()
            .register_required_components::<DungeonMap, panorama::Panoramas>()
            .register_required_components::<Fogged, veil::Veil>()
            .add_observer(repaint_all::<Remove, DungeonFog>)
            .add_observer(repaint_all::<Remove, DungeonPlayback>)
            .add_observer(repaint_all::<LevelOpened, ()>)
            .add_observer(repaint_around_edit)
            .add_observer(camera::cut)
            .add_observer(camera::follow_shift)
            .add_observer(chunks::follow_shift)
            .add_observer(repaint_old_edges)
            .add_observer(tileset::hold_back)
            .add_observer(tileset::let_go)
            .add_observer(tileset::reset_tile_size);

        // Drawing comes after everything that can move a camera, and before everything that needs
        // the new chunks and images, so that a jump never shows a missing tile.
        app.configure_sets(
            PostUpdate,
            (
                DungeonSystems::Generate,
                DungeonSystems::Fog,
                DungeonSystems::Draw,
            )
                .after(CameraUpdateSystems)
                .before(AssetEventSystems)
                .before(SpriteSystems::ComputeSlices)
                .before(VisibilitySystems::VisibilityPropagate),
        );
        let aim = camera::aim_cameras
            .in_set(DungeonSystems::Camera)
            .before(TransformSystems::Propagate)
            .before(CameraUpdateSystems);
        let draw = (
            discard_copies,
            discard_orphans,
            art::choose_art,
            figures::show_figures,
            veil::veil,
            views::find_views,
            chunks::place_chunks,
            chunks::paint_chunks,
            planes::turn_pages,
            panorama::paint_panoramas,
            overview::paint_overviews,
            layers::share_layers,
            finish_painting,
        );
        let load = (
            tileset::follow_files.run_if(resource_exists::<Assets<TilesetAsset>>),
            tileset::set_tile_sizes,
        );
        app.add_systems(PreUpdate, load.chain().in_set(Loading::Art))
            .add_systems(PostUpdate, (aim, draw.chain().in_set(DungeonSystems::Draw)));
    }

    fn finish(&self, app: &mut App) {
        tileset::register(app);
        assert!(
            !lacks_tilemap_plugin(app),
            "add DungeonGenPlugin after DefaultPlugins; it cannot draw otherwise"
        );
    }
}

fn lacks_tilemap_plugin(app: &App) -> bool {
    app.get_sub_app(RenderApp).is_some() && !app.is_plugin_added::<TilemapPlugin>()
}

/// On every tile, tilemap and overview. A scene copies this, but not [`Original`].
#[derive(Component, Reflect, Default)]
#[reflect(Component)]
struct Drawn;

#[derive(Component, Default)]
#[require(Drawn)]
struct Original;

/// A level from a scene is drawn anew, so the pictures that came with it go.
fn discard_copies(copies: Query<Entity, (With<Drawn>, Without<Original>)>, mut commands: Commands) {
    copies
        .iter()
        .for_each(|copy| commands.entity(copy).try_despawn());
}

/// The pictures of a root that has lost its level. A chunk takes its other planes along.
fn discard_orphans(
    pictures: Query<
        (Entity, &ChildOf),
        (
            Or<(
                With<chunks::Chunk>,
                With<panorama::PanoramaPlane>,
                With<overview::Overview>,
            )>,
            Allow<Disabled>,
        ),
    >,
    roots: Query<AppearanceData>,
    mut commands: Commands,
) {
    for (picture, _) in pictures.iter().filter(|it| !roots.contains(it.1.parent())) {
        commands.entity(picture).despawn();
    }
}

fn repaint_all<E: EntityEvent, B: Bundle>(event: On<E, B>, mut roots: Query<&mut Repaint>) {
    if let Ok(mut repaint) = roots.get_mut(event.event_target()) {
        repaint.everything();
    }
}

fn repaint_around_edit(edit: On<DungeonEdited>, mut roots: Query<&mut Repaint>) {
    if let Ok(mut repaint) = roots.get_mut(edit.entity) {
        repaint.add(TileRect::tile(edit.pos).grow(1));
    }
}

/// Their tiles were joined to wall beyond them.
fn repaint_old_edges(moved: On<DungeonMoved>, mut roots: Query<&mut Repaint>) {
    if let Ok(mut repaint) = roots.get_mut(moved.entity) {
        let TileRect { min, max } = moved.from;
        for (min, max) in [
            (min, max.with_x(min.x)),
            (min, max.with_y(min.y)),
            (min.with_x(max.x), max),
            (min.with_y(max.y), max),
        ] {
            repaint.add(TileRect { min, max }.grow(1));
        }
    }
}

fn finish_painting(mut roots: Query<&mut Repaint>) {
    roots.iter_mut().for_each(|mut repaint| repaint.clear());
}
