//! Recipes as assets.

use std::sync::{Arc, PoisonError, RwLock};

use bevy::{
    asset::{AssetLoader, LoadContext, io::Reader},
    prelude::*,
};
use dungeon_gen::{CustomStep, Recipe, StepRegistry};
use serde::de::DeserializeOwned;

/// Does nothing without an `AssetPlugin`, or a second time.
pub(crate) fn register(app: &mut App) {
    let world = app.world();
    if world.contains_resource::<AssetServer>() && !world.contains_resource::<Assets<RecipeAsset>>()
    {
        let steps = app.world_mut().get_resource_or_init::<Steps>().clone();
        app.init_asset::<RecipeAsset>()
            .register_asset_reflect::<RecipeAsset>()
            .register_asset_loader(RecipeLoader(steps));
    }
}

/// A recipe from a RON file. Files named `*.recipe.ron` are known to be one even when they are
/// loaded as part of a folder.
#[derive(Asset, Reflect, Clone, Debug, Deref, DerefMut)]
pub struct RecipeAsset(pub Recipe);

/// Lets recipe files name custom steps.
pub trait RegisterDungeonStep {
    /// Lets them write `name` or `name(field: value)` for a `T`. Call it before they are loaded.
    fn register_dungeon_step<T: CustomStep + DeserializeOwned>(
        &mut self,
        name: impl Into<String>,
    ) -> &mut Self;
}

impl RegisterDungeonStep for App {
    fn register_dungeon_step<T: CustomStep + DeserializeOwned>(
        &mut self,
        name: impl Into<String>,
    ) -> &mut Self {
        let Steps(steps) = self.world_mut().get_resource_or_init::<Steps>().clone();
        steps
            .write()
            .unwrap_or_else(PoisonError::into_inner)
            .register::<T>(name);
        self
    }
}

/// Shared with the loader, which is made before the game has registered its steps.
#[derive(Resource, Clone, Default)]
struct Steps(Arc<RwLock<StepRegistry>>);

#[derive(TypePath)]
struct RecipeLoader(Steps);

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
        let steps = self.0.0.read().unwrap_or_else(PoisonError::into_inner);
        Ok(RecipeAsset(Recipe::from_ron_with(
            str::from_utf8(&bytes)?,
            &steps,
        )?))
    }

    fn extensions(&self) -> &[&str] {
        &["recipe.ron"]
    }
}
