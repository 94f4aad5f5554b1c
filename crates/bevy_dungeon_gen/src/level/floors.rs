//! Recipes and themes for ranges of floors.

use std::ops::{RangeBounds, RangeInclusive};

use bevy::prelude::*;
use dungeon_gen::{Floors, Recipe, art::Theme};

use super::{Dungeon, DungeonMap, DungeonTheme};
use crate::recipe_file::RecipeAsset;

/// Put this on a root to give floors recipes and themes of their own. The top floor is 0, and where
/// ranges overlap, the later wins. Other floors use the root's [`Dungeon`] and [`DungeonTheme`].
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_dungeon_gen::prelude::*;
/// fn setup(assets: Res<AssetServer>, mut commands: Commands) {
///     let floors = DungeonFloors::default()
///         .with_recipe(3.., Recipe::cave().with_size(120, 80))
///         .with_theme(3.., Theme::Cavern)
///         .with_file(9..=9, assets.load("lair.recipe.ron"));
///     commands.spawn((Dungeon::new(Recipe::rooms()), floors));
/// }
/// ```
///
/// Changing it, or one of its files, remakes only the floors whose recipe has changed.
#[derive(Component, Reflect, Clone, Debug, Default, PartialEq)]
#[reflect(Component, Default)]
#[require(Dungeon, Themed)]
pub struct DungeonFloors {
    pub(super) recipes: Vec<FloorRecipe>,
    pub(super) themes: Vec<(RangeInclusive<u32>, Theme)>,
}

#[derive(Reflect, Clone, Debug, PartialEq)]
pub(super) struct FloorRecipe {
    pub floors: RangeInclusive<u32>,
    /// `None` until the file has loaded.
    pub recipe: Option<Recipe>,
    pub file: Option<Handle<RecipeAsset>>,
}

impl DungeonFloors {
    /// Makes `floors` from `recipe`, which may have any size.
    #[must_use]
    pub fn with_recipe(self, floors: impl RangeBounds<u32>, recipe: Recipe) -> Self {
        self.with(Floors::range(floors), Some(recipe), None)
    }

    /// Makes `floors` from a recipe file, as [`DungeonRecipe`](crate::DungeonRecipe) does for all.
    /// No floor is made until every file has loaded.
    #[must_use]
    pub fn with_file(self, floors: impl RangeBounds<u32>, file: Handle<RecipeAsset>) -> Self {
        self.with(Floors::range(floors), None, Some(file))
    }

    /// Sets the root's [`DungeonTheme`] while one of `floors` is on show.
    #[must_use]
    pub fn with_theme(mut self, floors: impl RangeBounds<u32>, theme: Theme) -> Self {
        let floors = Floors::range(floors);
        self.themes.retain(|(other, _)| *other != floors);
        self.themes.push((floors, theme));
        self
    }

    fn with(
        mut self,
        floors: RangeInclusive<u32>,
        recipe: Option<Recipe>,
        file: Option<Handle<RecipeAsset>>,
    ) -> Self {
        self.recipes.retain(|other| other.floors != floors);
        self.recipes.push(FloorRecipe {
            floors,
            recipe,
            file,
        });
        self
    }

    fn theme(&self, floor: u32) -> Option<Theme> {
        let (_, theme) = self
            .themes
            .iter()
            .rfind(|(floors, _)| floors.contains(&floor))?;
        Some(*theme)
    }
}

/// While a floor has a theme of its own: that, and the root's theme to go back to.
#[derive(Component, Default)]
pub(super) struct Themed(Option<(Theme, Theme)>);

pub(super) type ThemeData = (
    &'static DungeonMap,
    Option<&'static DungeonFloors>,
    &'static mut DungeonTheme,
    &'static mut Themed,
);

pub(super) fn choose_themes(mut roots: Query<ThemeData>) {
    for (map, floors, mut theme, mut themed) in &mut roots {
        let Some(entry) = map.entry() else { continue };
        let due = floors.and_then(|floors| floors.theme(entry.floor));
        if due != themed.0.map(|(applied, _)| applied) {
            let untouched = themed.0.filter(|&(applied, _)| applied == theme.0);
            let own = untouched.map_or(theme.0, |(_, own)| own);
            themed.0 = due.map(|due| (due, own));
            theme.0 = due.unwrap_or(own);
        }
    }
}
