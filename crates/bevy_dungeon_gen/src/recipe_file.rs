//! Recipes as assets.

use bevy::{
    asset::{AssetLoader, LoadContext, io::Reader},
    prelude::*,
};
use dungeon_gen::Recipe;

/// Does nothing without an `AssetPlugin`, or a second time.
pub(crate) fn register(app: &mut App) {
    let world = app.world();
    if world.contains_resource::<AssetServer>() && !world.contains_resource::<Assets<RecipeAsset>>()
    {
        app.init_asset::<RecipeAsset>()
            .register_asset_reflect::<RecipeAsset>()
            .register_asset_loader(RecipeLoader);
    }
}

/// A recipe from a RON file. Files named `*.recipe.ron` are known to be one even when they are
/// loaded as part of a folder.
#[derive(Asset, Reflect, Clone, Debug, Deref, DerefMut)]
pub struct RecipeAsset(pub Recipe);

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
