//! What each floor is like.

use bevy::prelude::*;
use bevy_dungeon_gen::prelude::{steps::*, *};
use serde::{Deserialize, Serialize};

use super::{
    monsters::SPECIES,
    options::{MAX_FLOOR, MAX_SIDE, Place},
};

/// The floors take these presets in turn. Below the first, each gets the steps beside it, but one
/// with none is a finished level already.
#[rustfmt::skip]
pub const GENERATORS: [(&str, Theme, &str); 11] = [
    ("labyrinth", Theme::Castle,  r#"patches(kind: "rubble", max_size: 4)"#),
    ("cave",      Theme::Cavern,  r#"lakes, patches, patches(kind: "mud", amount: density(0.003))"#),
    ("keep",      Theme::Castle,  ""),
    ("rooms",     Theme::Glacier, r#"patches(kind: "ice"), furniture(drawing: "o", legend: {'o': solid("crate")}, fit: corner, most: 2)"#),
    ("ruins",     Theme::Garden,  r#"patches(kind: "thicket", amount: density(0.003))"#),
    ("arena",     Theme::Forge,   ""),
    ("maze",      Theme::Garden,  r#"patches(amount: density(0.02))"#),
    ("accretion", Theme::Forge,   r#"rivers(kind: "lava", width: 2), furniture(drawing: "o", legend: {'o': solid("brazier")}, fit: corner, most: 1)"#),
    ("bsp",       Theme::Castle,  r#"cover, furniture(drawing: "oo", legend: {'o': solid("bookshelf")}, most: 2)"#),
    ("drunkard",  Theme::Cavern,  r#"lakes(kind: "pit", min_size: 3, max_size: 6), patches(kind: "spikes", min_size: 1, max_size: 3)"#),
    ("catacombs", Theme::Glacier, r#"furniture(drawing: "o", legend: {'o': solid("coffin")}, fit: rows), patches(kind: "rubble")"#),
];
pub const ENDLESS: [&str; 4] = ["cave", "rooms", "labyrinth", "maze"];
/// Those that a run from an older save goes without.
const NEWER: [&str; 3] = ["keep", "ruins", "arena"];

const GROWTH: UVec2 = UVec2::new(5, 4);
const FIRST_SIZE: UVec2 = UVec2::new(26, 13);
/// On less, a finished level has to leave out rooms.
const ROOMY: UVec2 = UVec2::new(50, 36);

/// The top floor is 0 here, and 1 to the player.
#[derive(Clone, Copy, Deserialize, Serialize)]
pub struct Plan {
    first_generator: u32,
    first_size: UVec2,
    /// How many floors the plugin has recipes for.
    planned: u32,
    #[serde(default)]
    has_newer: bool,
    #[serde(default)]
    pub is_endless: bool,
}

impl Plan {
    pub fn new(place: &Place) -> Self {
        let plan = Self {
            first_generator: 0,
            first_size: place.size.unwrap_or(FIRST_SIZE),
            planned: 0,
            has_newer: true,
            is_endless: place.endless.is_some(),
        };
        let name = place.endless.as_deref().or(place.preset.as_deref());
        let is_first = |&turns: &u32| Some(plan.generator(turns).0) == name;
        let turns = (0..GENERATORS.len() as u32).find(is_first);
        Self {
            first_generator: turns.unwrap_or(0),
            ..plan
        }
    }

    /// With no floor planned yet, and for each the generator that comes `turns` later.
    pub fn afresh(self, turns: u32) -> Self {
        let name = Some(self.generator(turns).0.to_owned());
        Self::new(&Place {
            endless: name.clone().filter(|_| self.is_endless),
            preset: name,
            size: Some(self.first_size),
            ..default()
        })
    }

    /// The options that open this level. None do for a run from an older save.
    pub fn place(self, seed: u64, floor: u32) -> Place {
        let (name, is_finite) = (self.generator(0).0.to_owned(), !self.is_endless);
        let place = Place {
            seed: Some(seed.to_string()),
            preset: is_finite.then(|| name.clone()),
            size: is_finite.then_some(self.first_size),
            floor: is_finite.then_some(floor + 1),
            endless: self.is_endless.then_some(name),
        };
        if self.has_newer { place } else { default() }
    }

    pub fn generator(self, floor: u32) -> (&'static str, Theme, &'static str) {
        let mut all = Vec::from(GENERATORS);
        all.retain(|it| !self.is_endless || ENDLESS.contains(&it.0));
        all.retain(|it| self.has_newer || !NEWER.contains(&it.0));
        all[self.first_generator.wrapping_add(floor) as usize % all.len()]
    }

    /// The recipes with which to begin on `floor`.
    pub fn begin(&mut self, floor: u32) -> DungeonFloors {
        if floor > 0 {
            return self.extend(default(), floor);
        }
        // The top floor is its preset's own map, so its goal must not move to meet the next floor.
        self.planned = 1;
        let floors = DungeonFloors::default().with_recipe(0..=1, self.recipe(0));
        floors.with_theme(0..=0, self.generator(0).1)
    }

    /// Adds the recipes that a hero on `floor` may need next. The stairs of the floor below depend
    /// on the size of the one below that.
    pub fn extend(&mut self, mut floors: DungeonFloors, floor: u32) -> DungeonFloors {
        while self.planned <= floor.min(MAX_FLOOR) + 2 {
            let floor = self.planned;
            floors = floors
                .with_recipe(floor..=floor, self.recipe(floor))
                .with_theme(floor..=floor, self.generator(floor).1);
            self.planned += 1;
        }
        floors
    }

    /// The preset of `floor` as it comes.
    pub fn bare(self, floor: u32) -> Recipe {
        let (name, _, scenery) = self.generator(floor);
        let least = ROOMY * u32::from(floor > 0 && scenery.is_empty());
        let grown = self.first_size.saturating_add(floor.min(MAX_SIDE) * GROWTH);
        let size = grown.clamp(least, UVec2::splat(MAX_SIDE));
        let preset = Recipe::preset(name).expect("GENERATORS names presets");
        preset.with_size(size.x, size.y)
    }

    /// A preset, with more added the deeper it lies.
    fn recipe(self, floor: u32) -> Recipe {
        let depth = if self.is_endless { 2 } else { floor };
        let (mut recipe, scenery) = (self.bare(floor), self.generator(floor).2);
        if depth == 0 || scenery.is_empty() {
            return recipe;
        }
        let scenery = Recipe::from_ron(&format!("(size: (64, 64), steps: [{scenery}])"));
        recipe.steps.extend(scenery.expect("it is RON").steps);
        let cache = Vault::new("cache", "##?##\n#...#\n#$.*#\n#####");
        recipe = recipe.with_step(Vaults {
            amount: Amount::Density(0.002),
            ..Vaults::new([cache.with_marker('$', "chest").with_marker('*', "gem")])
        });
        if !self.is_endless {
            let count = depth.div_ceil(3).min(4);
            // A maze would keep its own entrance, and not begin below the stairs.
            recipe = recipe.with_ends(Ends::FARTHEST).with_step(Locks { count });
        }
        let things = [("barrel", 0.006), ("coin", 0.012), ("potion", 0.003)];
        let species = SPECIES.iter().filter(|it| depth >= it.first_floor);
        let all = things
            .into_iter()
            .chain(species.map(|it| (it.tag, it.density)));
        all.fold(recipe, |recipe, (tag, density)| {
            recipe.with_step(Spawns {
                min_distance: if self.is_endless { 0 } else { 10 },
                spacing: 5,
                solid: tag == "barrel",
                ..Spawns::new(tag, Amount::Density(density))
            })
        })
    }
}
