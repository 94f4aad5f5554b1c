//! Keeping a root's recipes the same as their files.

use std::sync::Arc;

use bevy::{
    asset::{AssetLoadError, LoadState},
    ecs::entity_disabling::Disabled,
    prelude::*,
};
use dungeon_gen::{Recipe, Step, format::FormatError};

use super::{Dungeon, DungeonError, DungeonFloors, fail};
use crate::recipe_file::RecipeAsset;

/// Put this on a root, and its [`Dungeon`] takes its recipe from a file. With Bevy's `file_watcher`
/// feature, saving the file makes a new level; a broken file keeps the old one and sends a
/// [`DungeonFailed`](crate::DungeonFailed).
///
/// A file can name the custom steps that are [registered](crate::RegisterDungeonStep). Those that
/// code has put in the `Dungeon`'s recipe stay too. Each goes before the
/// step that it came before, if the file has that one, and otherwise last.
#[derive(Component, Reflect, Clone, Debug, PartialEq, Eq)]
#[reflect(Component)]
#[require(Dungeon, Copied)]
pub struct DungeonRecipe(pub Handle<RecipeAsset>);

/// The file that the [`Dungeon`] has its recipe from.
#[derive(Component, Default)]
pub(super) struct Copied {
    file: Option<AssetId<RecipeAsset>>,
    /// As the file had them, which tells its custom steps from those of the code.
    steps: Vec<Step>,
}

impl Copied {
    pub fn is_from(&self, file: &DungeonRecipe) -> bool {
        self.file == Some(file.0.id())
    }
}

pub(super) fn copy_afresh(
    inserted: On<Insert, DungeonRecipe>,
    mut roots: Query<&mut Copied, Allow<Disabled>>,
) {
    if let Ok(mut copied) = roots.get_mut(inserted.entity) {
        copied.file = None;
    }
}

/// Disabled roots follow too, since a change is announced only once.
pub(super) fn follow_files(
    mut roots: Query<
        (
            Entity,
            &mut Dungeon,
            Option<(&DungeonRecipe, &mut Copied)>,
            Option<&mut DungeonFloors>,
        ),
        Allow<Disabled>,
    >,
    mut changes: MessageReader<AssetEvent<RecipeAsset>>,
    (recipes, server): (Res<Assets<RecipeAsset>>, Res<AssetServer>),
    mut reported: Local<Vec<(Entity, Arc<AssetLoadError>)>>,
    mut commands: Commands,
) {
    let changes: Vec<_> = changes.read().collect();
    let mut known = std::mem::take(&mut *reported);
    for (root, mut dungeon, main_file, floors) in &mut roots {
        // The file's recipe, if it has to be copied.
        let mut news = |file: &Handle<RecipeAsset>, is_copied: bool| {
            if let LoadState::Failed(error) = server.load_state(file) {
                if !known
                    .iter()
                    .any(|it| it.0 == root && Arc::ptr_eq(&it.1, &error))
                {
                    known.push((root, error.clone()));
                    fail(&mut commands, root, explain(error.clone()));
                }
                reported.push((root, error));
            }
            let is_due = !is_copied || changes.iter().any(|change| change.is_modified(file));
            recipes.get(file).filter(|_| is_due).map(|it| it.0.clone())
        };
        if let Some((file, mut copied)) = main_file
            && let Some(recipe) = news(&file.0, copied.is_from(file))
        {
            let earlier = std::mem::replace(&mut copied.steps, recipe.steps.clone());
            let mut old = std::mem::take(&mut dungeon.recipe.steps);
            old.retain(|step| !matches!(step, Step::Custom(_)) || !earlier.contains(step));
            dungeon.recipe = with_custom_steps(recipe, &old);
            copied.file = Some(file.0.id());
        }
        let Some(mut floors) = floors else { continue };
        for place in 0..floors.recipes.len() {
            let entry = &floors.recipes[place];
            if let Some(file) = &entry.file
                && let Some(recipe) = news(file, entry.recipe.is_some())
            {
                floors.recipes[place].recipe = Some(recipe);
            }
        }
    }
}

/// `recipe` with the custom steps among `old` that it lacks.
fn with_custom_steps(mut recipe: Recipe, old: &[Step]) -> Recipe {
    let is_custom = |step: &Step| matches!(step, Step::Custom(_));
    let places = |steps: &[Step], name: &str| -> Vec<usize> {
        (0..steps.len())
            .filter(|&place| steps[place].name() == name)
            .collect()
    };
    let own = recipe.steps.clone();
    for (place, step) in old.iter().enumerate() {
        if is_custom(step) && places(&own, step.name()).is_empty() {
            let next = old[place..].iter().find(|step| !is_custom(step));
            let before = next.and_then(|next| {
                let nth = places(&old[..place], next.name()).len();
                places(&recipe.steps, next.name()).get(nth).copied()
            });
            recipe
                .steps
                .insert(before.unwrap_or(recipe.steps.len()), step.clone());
        }
    }
    recipe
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
