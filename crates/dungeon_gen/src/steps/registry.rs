//! Custom steps that recipe files can name.

use std::{collections::BTreeMap, fmt};

use serde::de::DeserializeOwned;

use super::{CustomStep, Step};

pub(crate) type ReadStep = fn(&mut dyn erased_serde::Deserializer) -> erased_serde::Result<Step>;

/// The custom steps that [`Recipe::from_ron_with`](crate::Recipe::from_ron_with) knows by name.
///
/// ```
/// use dungeon_gen::{CustomStep, Draft, Recipe, Rng, StepError, StepRegistry, TileRect};
///
/// #[derive(serde::Deserialize)]
/// struct Arena {
///     radius: i32,
/// }
///
/// impl CustomStep for Arena {
///     fn name(&self) -> &str {
///         "arena"
///     }
///
///     fn run(&self, draft: &mut Draft, _: &mut Rng) -> Result<(), StepError> {
///         draft.add_room(TileRect::tile(draft.bounds().center()).grow(self.radius));
///         Ok(())
///     }
/// }
///
/// let mut steps = StepRegistry::default();
/// steps.register::<Arena>("arena");
/// let recipe = Recipe::from_ron_with("(steps: [noise, smooth, arena(radius: 6), connect])", &steps)?;
/// assert_eq!(recipe.generate(1)?.rooms()[0].bounds.size().x, 13);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Default)]
pub struct StepRegistry(BTreeMap<String, ReadStep>);

impl StepRegistry {
    /// Lets files write `name` or `name(field: value)` for a `T`. It takes the place of any other
    /// step of that name, so that a new built-in step never changes what a file means.
    pub fn register<T: CustomStep + DeserializeOwned>(&mut self, name: impl Into<String>) {
        let read: ReadStep =
            |parameters| erased_serde::deserialize::<T>(parameters).map(Step::from);
        self.0.insert(name.into(), read);
    }

    pub(crate) fn get(&self, name: &str) -> Option<ReadStep> {
        self.0.get(name).copied()
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }
}

impl fmt::Debug for StepRegistry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.names()).finish()
    }
}
