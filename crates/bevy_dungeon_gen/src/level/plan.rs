//! All the recipes of a root at one moment.

use bevy::{
    ecs::{change_detection::Tick, query::QueryData},
    prelude::*,
};
use dungeon_gen::{Floors, Recipe, Step};

use super::{Dungeon, DungeonEndless, DungeonFloors, DungeonRecipe, files::Copied};

#[derive(Debug, PartialEq)]
pub(super) struct Plan {
    pub floors: Floors,
    pub is_endless: bool,
    /// The same as components, if a save can hold them: with no file and no custom step.
    pub portable: Option<(Recipe, DungeonFloors)>,
}

impl Plan {
    /// `None` while a file of `floors` is loading.
    pub fn new(
        recipe: &Recipe,
        is_from_file: bool,
        floors: Option<&DungeonFloors>,
        is_endless: bool,
    ) -> Option<Self> {
        let mut is_portable = !is_from_file && !has_custom_step(recipe);
        let mut all = Floors::new(recipe.clone());
        for entry in floors.iter().flat_map(|floors| &floors.recipes) {
            let recipe = entry.recipe.clone()?;
            is_portable &= entry.file.is_none() && !has_custom_step(&recipe);
            all = all.with(entry.floors.clone(), recipe);
        }
        let portable = is_portable.then(|| (recipe.clone(), floors.cloned().unwrap_or_default()));
        Some(Self {
            floors: all,
            portable,
            is_endless,
        })
    }

    pub fn differs_on(&self, other: &Self, floor: u32) -> bool {
        self.is_endless != other.is_endless
            || self.floors.recipe(floor) != other.floors.recipe(floor)
    }
}

pub(super) fn has_custom_step(recipe: &Recipe) -> bool {
    recipe
        .steps
        .iter()
        .any(|step| matches!(step, Step::Custom(_)))
}

/// Equal but for their custom steps, which count by name: a game may build those anew each time.
pub(super) fn are_alike(a: &Recipe, b: &Recipe) -> bool {
    let alike = |pair: (&Step, &Step)| match pair {
        (a @ Step::Custom(_), b @ Step::Custom(_)) => a.name() == b.name(),
        (a, b) => a == b,
    };
    a.size == b.size && a.steps.len() == b.steps.len() && a.steps.iter().zip(&b.steps).all(alike)
}

/// The components that say which level a root should have.
#[derive(QueryData)]
pub(super) struct Settings {
    pub dungeon: Ref<'static, Dungeon>,
    floors: Option<Ref<'static, DungeonFloors>>,
    file: Option<(&'static DungeonRecipe, &'static Copied)>,
    is_endless: Has<DungeonEndless>,
}

/// The plan is the same for as long as this is. Unlike `is_changed`, it misses nothing that happens
/// while a root is disabled.
pub(super) type Stamp = (Tick, Option<Tick>, Option<bool>, bool);

impl SettingsItem<'_, '_> {
    pub fn stamp(&self) -> Stamp {
        let floors = self.floors.as_ref().map(Ref::last_changed);
        (
            self.dungeon.last_changed(),
            floors,
            self.is_copied(),
            self.is_endless,
        )
    }

    /// `None` while a file is loading.
    pub fn plan(&self) -> Option<Plan> {
        let plan = Plan::new(
            &self.dungeon.recipe,
            self.file.is_some(),
            self.floors.as_deref(),
            self.is_endless,
        );
        plan.filter(|_| self.is_copied() != Some(false))
    }

    fn is_copied(&self) -> Option<bool> {
        self.file.map(|(file, copied)| copied.is_from(file))
    }
}
