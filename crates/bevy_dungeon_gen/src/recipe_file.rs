//! Recipes as assets.

use std::sync::Arc;

use bevy::{
    asset::{AssetLoadError, AssetLoader, LoadContext, LoadState, io::Reader},
    prelude::*,
};
use dungeon_gen::{Recipe, format::FormatError};

use crate::{Dungeon, DungeonError, events::fail};

pub(crate) fn plugin(app: &mut App) {
    app.register_type::<DungeonRecipe>();
    if app.world().contains_resource::<AssetServer>() {
        app.init_asset::<RecipeAsset>()
            .register_asset_reflect::<RecipeAsset>()
            .register_asset_loader(RecipeLoader);
    }
}

/// A recipe from a RON file. Files named `*.recipe.ron` are known to be one even when they are
/// loaded as part of a folder.
#[derive(Asset, Reflect, Clone, Debug, Deref, DerefMut)]
pub struct RecipeAsset(pub Recipe);

/// Put this on a root, and its [`Dungeon`] takes its recipe from a file. With Bevy's `file_watcher`
/// feature, saving the file makes a new level; a broken file keeps the old one and sends a
/// [`DungeonFailed`](crate::DungeonFailed).
#[derive(Component, Reflect, Clone, Debug, PartialEq, Eq)]
#[reflect(Component)]
#[require(Dungeon, FileStatus)]
pub struct DungeonRecipe(pub Handle<RecipeAsset>);

#[derive(Component, Default)]
pub(crate) struct FileStatus {
    /// Until then, generating would only show some other recipe.
    pub loaded: bool,
    reported: Option<Arc<AssetLoadError>>,
}

#[derive(TypePath)]
struct RecipeLoader;

impl AssetLoader for RecipeLoader {
    type Asset = RecipeAsset;
    type Settings = ();
    type Error = BevyError;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        _: &(),
        _: &mut LoadContext<'_>,
    ) -> Result<RecipeAsset> {
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).await?;
        Ok(RecipeAsset(Recipe::from_ron(str::from_utf8(&bytes)?)?))
    }

    fn extensions(&self) -> &[&str] {
        &["recipe.ron"]
    }
}

pub(crate) fn follow_files(
    mut roots: Query<(Entity, Ref<DungeonRecipe>, &mut FileStatus, &mut Dungeon)>,
    mut changes: MessageReader<AssetEvent<RecipeAsset>>,
    (recipes, server): (Res<Assets<RecipeAsset>>, Res<AssetServer>),
    mut commands: Commands,
) {
    let changes: Vec<_> = changes.read().collect();
    for (root, file, mut status, mut dungeon) in &mut roots {
        if file.is_changed() {
            *status = default();
            dungeon.set_changed();
        }
        if let Some(recipe) = recipes.get(&file.0) {
            if !status.loaded {
                // The request that has been waiting for this needs no second.
                dungeon.bypass_change_detection().recipe = recipe.0.clone();
                status.loaded = true;
            } else if changes.iter().any(|change| change.is_modified(&file.0)) {
                dungeon.recipe = recipe.0.clone();
            }
        }
        if let LoadState::Failed(error) = server.load_state(&file.0)
            && !status
                .reported
                .as_ref()
                .is_some_and(|known| Arc::ptr_eq(known, &error))
        {
            status.reported = Some(error.clone());
            fail(&mut commands, root, explain(error));
        }
    }
}

/// Bevy's own message buries the line and the cause under the loader's name.
fn explain(error: Arc<AssetLoadError>) -> DungeonError {
    if let AssetLoadError::AssetLoaderError(failure) = &*error
        && let Some(cause) = failure.error().downcast_ref::<FormatError>()
    {
        let (path, cause) = (failure.path().to_string(), cause.clone());
        return DungeonError::RecipeFile { path, cause };
    }
    DungeonError::Load(error)
}
