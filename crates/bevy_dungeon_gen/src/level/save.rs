//! A whole run as one value.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use bevy::prelude::*;
use dungeon_gen::{Map, Recipe, Terrain, Tile, art::Theme};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};

use super::{
    Dungeon, DungeonEndless, DungeonFloors, DungeonMap, Explored, Machine,
    floors::FloorRecipe,
    machine::Order,
    map::Status,
    plan::{Plan, Settings},
    run::{Run, Source, Visit},
};

/// Every visited floor of a run with its map, edits and fog, and which keys and spawn points are
/// gone. It works with any serde format.
///
/// [`Dungeons::save`](crate::Dungeons::save) makes one. To load it, insert it on a root, at any
/// time: the root's [`Dungeon`] is changed at once, and a [`DungeonReady`](crate::DungeonReady)
/// follows.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_dungeon_gen::prelude::*;
/// fn save(root: Single<Entity, With<Dungeon>>, dungeons: Dungeons) -> Result {
///     let json = serde_json::to_string(&dungeons.save(*root)?)?;
///     Ok(std::fs::write("run.json", json)?)
/// }
///
/// fn load(root: Single<Entity, With<Dungeon>>, mut commands: Commands) -> Result {
///     let run: SavedRun = serde_json::from_slice(&std::fs::read("run.json")?)?;
///     commands.entity(*root).insert(run);
///     Ok(())
/// }
/// ```
///
/// The recipes of the `Dungeon` and the [`DungeonFloors`] are saved and loaded too, unless one comes
/// from a file or has a custom step. Then the root keeps its own, for the floors that are still to
/// be made.
///
/// An endless floor is saved as its recipe and what has changed.
///
/// Making or cloning one copies no map. Serializing takes about as long as generating its floors.
#[derive(Component, Reflect, Clone, Debug)]
#[component(immutable)]
#[reflect(opaque, Component, Clone, Serialize, Deserialize)]
#[require(Machine)]
pub struct SavedRun(pub(super) Run);

impl SavedRun {
    /// The version of the format that is written.
    pub const VERSION: u32 = 1;

    /// Says on which tile the player stands, and so arrives after loading. Otherwise that is where
    /// they came into the floor.
    #[must_use]
    pub fn with_arrival(mut self, tile: IVec2) -> Self {
        self.0.arrival = tile;
        self
    }

    /// The run's seed.
    pub fn seed(&self) -> u64 {
        self.0.seed
    }

    /// The floor that the player is on.
    pub fn floor(&self) -> u32 {
        self.0.floor
    }

    /// The floors that are remembered, from the top down.
    pub fn floors(&self) -> impl DoubleEndedIterator<Item = u32> {
        self.0.visits.keys().copied()
    }
}

pub(super) fn load(inserted: On<Insert, SavedRun>, mut commands: Commands) {
    commands
        .entity(inserted.entity)
        .queue_silenced(|mut root: EntityWorldMut| {
            let Some(SavedRun(run)) = root.take() else {
                return;
            };
            let own = root.get_components::<Settings>().ok();
            let is_replaceable =
                own.is_none_or(|own| own.plan().is_some_and(|plan| plan.portable.is_some()));
            let saved = run.plan.as_ref().and_then(|plan| plan.portable.clone());
            if let Some((recipe, floors)) = saved.filter(|_| is_replaceable) {
                if root.contains::<DungeonFloors>() || floors != default() {
                    root.insert(floors);
                }
                if run.plan.as_ref().is_some_and(|plan| plan.is_endless) {
                    root.insert(DungeonEndless);
                } else {
                    root.remove::<DungeonEndless>();
                }
                root.entry::<Dungeon>().or_default().get_mut().recipe = recipe;
            }
            if let Some(mut dungeon) = root.get_mut::<Dungeon>() {
                (dungeon.seed, dungeon.floor) = (run.seed, run.floor);
            }
            if let Some(mut map) = root.get_mut::<DungeonMap>().filter(|map| !map.is_open()) {
                map.status = Status::Overtaken;
            }
            if let Some(mut machine) = root.get_mut::<Machine>() {
                machine.order(Order::Load(run));
            }
        });
}

/// A run as serde sees it.
#[derive(Deserialize, Serialize)]
#[serde(rename = "SavedRun", expecting = "a saved run", deny_unknown_fields)]
struct RunFile<Floors> {
    /// First, so that a newer save is refused for its version and not for what is new in it.
    #[serde(deserialize_with = "known_version")]
    version: u32,
    /// A string, because JavaScript rounds numbers past 2^53.
    seed: String,
    floor: u32,
    arrival: IVec2,
    recipes: Option<RecipesFile>,
    floors: Floors,
}

#[derive(Deserialize, Serialize)]
#[serde(expecting = "a run's recipes", deny_unknown_fields)]
struct RecipesFile {
    recipe: Recipe,
    /// Each with its first and last floor.
    floors: Vec<(u32, u32, Recipe)>,
    themes: Vec<(u32, u32, Theme)>,
    endless: bool,
}

#[derive(Deserialize, Serialize)]
#[serde(expecting = "a visited floor", deny_unknown_fields)]
struct FloorFile {
    floor: u32,
    /// One of the two.
    map: Option<Arc<Map>>,
    endless: Option<EndlessFile>,
    explored: Explored,
    gone_keys: BTreeSet<usize>,
    gone_spawns: BTreeSet<[i32; 2]>,
    forget_on_leaving: bool,
}

#[derive(Deserialize, Serialize)]
#[serde(expecting = "an endless floor", deny_unknown_fields)]
struct EndlessFile {
    recipe: Arc<Recipe>,
    /// Each tile as a character of a text map.
    edits: Vec<([i32; 2], char)>,
    terrain_edits: Vec<([i32; 2], Option<Terrain>)>,
}

const TILES: [(Tile, char); 8] = [
    (Tile::Wall, '#'),
    (Tile::Floor, '.'),
    (Tile::Water, '~'),
    (Tile::Door, '+'),
    (Tile::OpenDoor, '/'),
    (Tile::Secret, '?'),
    (Tile::Barred, '|'),
    (Tile::Solid, 'o'),
];

impl EndlessFile {
    fn of(visit: &Visit) -> Option<Self> {
        let Source::Endless(recipe) = &visit.source else {
            return None;
        };
        let edits = visit
            .edits
            .iter()
            .filter_map(|(&pos, tile)| Some((pos, TILES.iter().find(|it| it.0 == *tile)?.1)));
        Some(Self {
            recipe: recipe.clone(),
            edits: edits.collect(),
            terrain_edits: visit.terrain_edits.clone().into_iter().collect(),
        })
    }

    fn into_visit(self) -> Result<Visit, String> {
        let edit = |(pos, glyph)| {
            TILES
                .iter()
                .find(|it| it.1 == glyph)
                .map(|it| (pos, it.0))
                .ok_or(format!("`edits` has no tile `{glyph}`"))
        };
        Ok(Visit {
            edits: self.edits.into_iter().map(edit).collect::<Result<_, _>>()?,
            terrain_edits: self.terrain_edits.into_iter().collect(),
            ..Visit::new(default(), Source::Endless(self.recipe))
        })
    }
}

fn known_version<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u32, D::Error> {
    match u32::deserialize(deserializer)? {
        SavedRun::VERSION => Ok(SavedRun::VERSION),
        found => Err(de::Error::custom(format!(
            "the save has format version {found}, and this release of bevy_dungeon_gen reads version {}",
            SavedRun::VERSION
        ))),
    }
}

impl Serialize for SavedRun {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let run = &self.0;
        let floors = run
            .visits
            .iter()
            .map(|(&floor, visit)| OneFloor(run.seed, floor, visit));
        let file = RunFile {
            version: Self::VERSION,
            seed: run.seed.to_string(),
            floor: run.floor,
            arrival: run.arrival,
            recipes: run.plan.as_deref().and_then(RecipesFile::new),
            floors: floors.collect::<Vec<_>>(),
        };
        file.serialize(serializer)
    }
}

/// A seed, a floor and its visit. Its map exists only while it is being written.
struct OneFloor<'a>(u64, u32, &'a Visit);

impl Serialize for OneFloor<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self(seed, floor, visit) = *self;
        let file = FloorFile {
            floor,
            map: visit.map(seed, floor).map_err(ser::Error::custom)?,
            endless: EndlessFile::of(visit),
            explored: visit.explored.clone(),
            gone_keys: visit.gone_keys.clone(),
            gone_spawns: visit.gone_spawns.clone(),
            forget_on_leaving: visit.fleeting,
        };
        file.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for SavedRun {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let run = RunFile::deserialize(deserializer)?.into_run();
        run.map(Self).map_err(de::Error::custom)
    }
}

impl RunFile<Vec<FloorFile>> {
    fn into_run(self) -> Result<Run, String> {
        let seed = self.seed.parse();
        let seed = seed.map_err(|_| format!("`seed` must be a number from 0 to {}", u64::MAX))?;
        let mut visits = BTreeMap::new();
        for file in self.floors {
            let floor = file.floor;
            if visits.insert(floor, Arc::new(file.into_visit()?)).is_some() {
                return Err(format!("floor {floor} is in `floors` twice"));
            }
        }
        let Self { floor, arrival, .. } = self;
        if !visits.contains_key(&floor) {
            return Err(format!(
                "the player is on floor {floor}, which is not in `floors`"
            ));
        }
        let plan = self.recipes.and_then(RecipesFile::into_plan).map(Arc::new);
        Ok(Run {
            seed,
            floor,
            arrival,
            plan,
            visits,
        })
    }
}

impl FloorFile {
    fn into_visit(self) -> Result<Visit, String> {
        let floor = self.floor;
        let visit = match (self.map, self.endless) {
            (Some(map), None) => {
                let spawns: BTreeSet<_> = map
                    .spawns()
                    .iter()
                    .map(|spawn| spawn.pos.to_array())
                    .collect();
                if let Some(pos) = self.gone_spawns.difference(&spawns).next() {
                    return Err(format!(
                        "`gone_spawns` of floor {floor} holds {pos:?}, where its map has none"
                    ));
                }
                let count = map.locks().len();
                if let Some(lock) = self.gone_keys.range(count..).next() {
                    return Err(format!(
                        "`gone_keys` of floor {floor} holds {lock}, but its map has only {count}"
                    ));
                }
                Visit::new((map.start(), map.goal()), Source::Kept(map, None))
            }
            (None, Some(endless)) => endless.into_visit()?,
            _ => {
                return Err(format!(
                    "floor {floor} must have either a `map` or `endless`"
                ));
            }
        };
        Ok(Visit {
            explored: self.explored,
            gone_keys: self.gone_keys,
            gone_spawns: self.gone_spawns,
            fleeting: self.forget_on_leaving,
            ..visit
        })
    }
}

impl RecipesFile {
    fn new(plan: &Plan) -> Option<Self> {
        let (recipe, floors) = plan.portable.as_ref()?;
        let recipes = floors.recipes.iter();
        let recipes = recipes
            .filter_map(|it| Some((*it.floors.start(), *it.floors.end(), it.recipe.clone()?)));
        let themes = floors
            .themes
            .iter()
            .map(|(floors, theme)| (*floors.start(), *floors.end(), *theme));
        Some(Self {
            recipe: recipe.clone(),
            floors: recipes.collect(),
            themes: themes.collect(),
            endless: plan.is_endless,
        })
    }

    fn into_plan(self) -> Option<Plan> {
        let recipes = self
            .floors
            .into_iter()
            .map(|(first, last, recipe)| FloorRecipe {
                floors: first..=last,
                recipe: Some(recipe),
                file: None,
            });
        let themes = self
            .themes
            .into_iter()
            .map(|(first, last, theme)| (first..=last, theme));
        let floors = DungeonFloors {
            recipes: recipes.collect(),
            themes: themes.collect(),
        };
        Plan::new(&self.recipe, false, Some(&floors), self.endless)
    }
}
