//! What each floor is like.

use bevy::prelude::*;
use bevy_dungeon_gen::prelude::{steps::*, *};
use serde::{Deserialize, Serialize};

use super::{
    monsters::SPECIES,
    options::{MAX_SIDE, Options},
};

/// The floors take these in turn.
pub const GENERATORS: [(&str, Theme); 8] = [
    ("labyrinth", Theme::Castle),
    ("cave", Theme::Cavern),
    ("rooms", Theme::Glacier),
    ("maze", Theme::Garden),
    ("accretion", Theme::Forge),
    ("bsp", Theme::Castle),
    ("drunkard", Theme::Cavern),
    ("catacombs", Theme::Glacier),
];
const GROWTH: UVec2 = UVec2::new(5, 4);
const FIRST_SIZE: UVec2 = UVec2::new(26, 13);

/// The top floor is 0 here, and 1 to the player.
#[derive(Clone, Copy, Deserialize, Serialize)]
pub struct Plan {
    first_generator: u32,
    first_size: UVec2,
    /// How many floors the plugin has recipes for.
    planned: u32,
}

impl Plan {
    pub fn new(options: &Options) -> Self {
        let is_chosen = |(name, _): &(&str, _)| Some(*name) == options.preset.as_deref();
        Self {
            first_generator: GENERATORS.iter().position(is_chosen).unwrap_or(0) as u32,
            first_size: options.size.unwrap_or(FIRST_SIZE),
            planned: 0,
        }
    }

    /// With no floor planned yet, and the next generator for each.
    pub fn turned(self) -> Self {
        Self {
            first_generator: self.first_generator.wrapping_add(1),
            planned: 0,
            ..self
        }
    }

    pub fn generator(self, floor: u32) -> (&'static str, Theme) {
        GENERATORS[self.first_generator.wrapping_add(floor) as usize % GENERATORS.len()]
    }

    /// Adds the recipes that a hero on `floor` may need next. The stairs of the floor below depend
    /// on the size of the one below that.
    pub fn extend(&mut self, mut floors: DungeonFloors, floor: u32) -> DungeonFloors {
        while self.planned <= floor + 2 {
            let floor = self.planned;
            floors = floors
                .with_recipe(floor..=floor, self.recipe(floor))
                .with_theme(floor..=floor, self.generator(floor).1);
            self.planned += 1;
        }
        floors
    }

    /// A preset, with more added the deeper it lies.
    fn recipe(self, floor: u32) -> Recipe {
        let size = self
            .first_size
            .saturating_add(floor * GROWTH)
            .min(UVec2::splat(MAX_SIDE));
        let preset = Recipe::preset(self.generator(floor).0).expect("GENERATORS names presets");
        let mut recipe = preset.with_size(size.x, size.y);

        let scatter = |tag, density| Spawns {
            min_distance: 10,
            spacing: 5,
            ..Spawns::new(tag, Amount::Density(density))
        };
        if floor > 0 {
            recipe = recipe
                // A maze would keep its own entrance, and not begin below the stairs.
                .with_ends(Ends::FARTHEST)
                .with_step(Locks {
                    count: floor.div_ceil(3).min(4),
                })
                .with_step(Spawns {
                    place: Place::DeadEnds,
                    ..scatter("chest", 0.01)
                })
                .with_step(scatter("coin", 0.012))
                .with_step(scatter("potion", 0.003));
        }
        for species in SPECIES
            .iter()
            .filter(|species| floor >= species.first_floor)
        {
            recipe = recipe.with_step(scatter(species.tag, species.density));
        }
        recipe
    }
}
