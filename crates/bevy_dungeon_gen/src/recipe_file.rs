//! Recipes, and rooms from editors, as assets.

use std::{
    collections::BTreeMap,
    io,
    path::{Path, PathBuf},
    sync::{Arc, PoisonError, RwLock},
};

use bevy::{
    asset::{AssetLoader, LoadContext, ReflectAsset, io::Reader},
    prelude::*,
};
use dungeon_gen::{CustomStep, Recipe, StepRegistry, format::FormatError, steps::Vault};
use serde::de::DeserializeOwned;

/// Does nothing without an `AssetPlugin`, or a second time.
pub(crate) fn register(app: &mut App) {
    let world = app.world();
    if world.contains_resource::<AssetServer>() && !world.contains_resource::<Assets<RecipeAsset>>()
    {
        let steps = app.world_mut().get_resource_or_init::<Steps>().clone();
        app.init_asset::<RecipeAsset>()
            .register_asset_loader(RecipeLoader(steps))
            .init_asset::<RoomsAsset>()
            .register_asset_loader(RoomsLoader);
    }
}

/// A recipe from a RON file. Files named `*.recipe.ron` are known to be one even when they are
/// loaded as part of a folder. The rooms that it names by `file` are read with it, and reload it.
#[derive(Asset, Reflect, Clone, Debug, Deref, DerefMut)]
#[reflect(Asset)]
pub struct RecipeAsset(pub Recipe);

/// The rooms of a Tiled map or an LDtk project, for a recipe that is built in code. They need the feature
/// `tiled-rooms` or `ldtk-rooms`.
#[derive(Asset, Reflect, Clone, Debug, Deref, DerefMut)]
pub struct RoomsAsset(pub Vec<Vault>);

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
        context: &mut LoadContext<'_>,
    ) -> Result<RecipeAsset> {
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).await?;
        let steps = self
            .0
            .0
            .read()
            .unwrap_or_else(PoisonError::into_inner)
            .clone();
        let mut recipe = Recipe::from_ron_with(str::from_utf8(&bytes)?, &steps)?;
        with_files(context, BTreeMap::new(), |read| recipe.load_files(read)).await?;
        Ok(RecipeAsset(recipe))
    }

    fn extensions(&self) -> &[&str] {
        &["recipe.ron"]
    }
}

#[derive(TypePath)]
struct RoomsLoader;

impl AssetLoader for RoomsLoader {
    type Asset = RoomsAsset;
    type Settings = ();
    type Error = BevyError;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        _: &(),
        context: &mut LoadContext<'_>,
    ) -> Result<RoomsAsset> {
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).await?;
        let name = PathBuf::from(context.path().path().file_name().unwrap_or_default());
        let vault = Vault::in_file(name.to_string_lossy());
        Ok(RoomsAsset(
            with_files(context, [(name, Ok(bytes))].into(), |read| vault.load(read)).await?,
        ))
    }

    fn extensions(&self) -> &[&str] {
        &["room.tmx", "rooms.ldtk"]
    }
}

/// Runs `load` until it has every file that it asks for. It cannot wait for them itself.
async fn with_files<T>(
    context: &mut LoadContext<'_>,
    mut files: BTreeMap<PathBuf, Result<Vec<u8>, String>>,
    mut load: impl FnMut(&mut dyn FnMut(&Path) -> io::Result<Vec<u8>>) -> Result<T, FormatError>,
) -> Result<T> {
    loop {
        let mut missing = None;
        let loaded = load(&mut |path| {
            let file = files.get(path).cloned().unwrap_or_else(|| {
                missing = Some(path.to_owned());
                Err(String::new())
            });
            file.map_err(io::Error::other)
        });
        let Some(path) = missing else {
            return Ok(loaded?);
        };
        drop(loaded);
        let asset = context
            .path()
            .resolve_embed_str(&path.to_string_lossy().replace('\\', "/"))?;
        files.insert(
            path,
            context
                .read_asset_bytes(asset)
                .await
                .map_err(|error| error.to_string()),
        );
    }
}
