//! Tilesets as assets.

use std::sync::Arc;

use bevy::{
    asset::{AssetLoadError, LoadState},
    ecs::entity_disabling::Disabled,
    prelude::*,
};

use super::{DungeonTileset, ron_file::RonLoader};
use crate::level::{HeldBack, TilesetError, fail};

/// A tileset from a `*.tileset.ron` file or, with the feature `tiled-tilesets`, from Tiled's `*.tsx`.
#[derive(Asset, Reflect, Clone, Debug, Deref, DerefMut)]
pub struct TilesetAsset(pub DungeonTileset);

/// Put this on a root, and it takes its [`DungeonTileset`] from a file. No new level is shown until that
/// has loaded or failed. With Bevy's `file_watcher` feature, saving the file changes the art; a broken
/// file keeps the old art and sends a [`DungeonFailed`](crate::DungeonFailed).
#[derive(Component, Reflect, Clone, Debug, PartialEq, Eq)]
#[reflect(Component)]
#[require(Reported)]
pub struct DungeonTilesetFile(pub Handle<TilesetAsset>);

#[derive(Component, Default)]
pub(in crate::render) struct Reported(Option<Arc<AssetLoadError>>);

/// Does nothing without an `AssetPlugin`, or a second time.
pub(in crate::render) fn register(app: &mut App) {
    let world = app.world();
    if world.contains_resource::<AssetServer>()
        && !world.contains_resource::<Assets<TilesetAsset>>()
    {
        app.init_asset::<TilesetAsset>()
            .register_asset_loader(RonLoader);
        #[cfg(feature = "tiled-tilesets")]
        app.register_asset_loader(super::wang::TsxLoader);
    }
}

/// The size of its tiles decides where everything is.
pub(in crate::render) fn hold_back(
    inserted: On<Insert, DungeonTilesetFile>,
    mut commands: Commands,
) {
    commands.entity(inserted.entity).try_insert(HeldBack);
}

pub(in crate::render) fn let_go(removed: On<Remove, DungeonTilesetFile>, mut commands: Commands) {
    commands
        .entity(removed.entity)
        .try_remove::<(HeldBack, DungeonTileset)>();
}

pub(in crate::render) fn follow_files(
    mut roots: Query<(Entity, &DungeonTilesetFile, &mut Reported, Has<HeldBack>), Allow<Disabled>>,
    mut changes: MessageReader<AssetEvent<TilesetAsset>>,
    (tilesets, server): (Res<Assets<TilesetAsset>>, Res<AssetServer>),
    mut commands: Commands,
) {
    let changes: Vec<_> = changes.read().collect();
    for (root, DungeonTilesetFile(file), mut reported, is_waiting) in &mut roots {
        if let LoadState::Failed(error) = server.load_state(file) {
            if !reported
                .0
                .replace(error.clone())
                .is_some_and(|known| Arc::ptr_eq(&known, &error))
            {
                fail(&mut commands, root, TilesetError::Load(error));
            }
            commands.entity(root).try_remove::<HeldBack>();
        }
        let is_due = is_waiting
            || changes
                .iter()
                .any(|it| it.is_modified(file) || it.is_added(file));
        if let Some(tileset) = tilesets.get(file).filter(|_| is_due) {
            commands
                .entity(root)
                .try_insert(tileset.0.clone())
                .try_remove::<HeldBack>();
        }
    }
}
