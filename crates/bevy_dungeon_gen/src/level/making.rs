//! Getting a floor ready, off the main thread.

use std::sync::Arc;

use bevy::{
    prelude::*,
    tasks::{AsyncComputeTaskPool, Task, TaskPool},
};
use dungeon_gen::{
    Endless, Error, Floors, Map, Playback, Recipe, Stairs, Tile, TileRect, query::Pathfinder,
};

use super::{
    Arrival, DungeonError,
    endless::window_around,
    plan::{Plan, has_custom_step},
    run::{Source, Visit},
};

/// Runs `work` on another thread where there are threads.
pub(crate) fn in_background<T: Send + Sync + 'static>(
    work: impl FnOnce() -> T + Send + Sync + 'static,
) -> Task<T> {
    AsyncComputeTaskPool::get_or_init(TaskPool::new).spawn(async move { work() })
}

/// All that it takes to get one floor.
pub(super) struct Job {
    pub seed: u64,
    pub floor: u32,
    pub origin: Origin,
    pub arrival: Arrival,
    /// Whether the player stays exactly there, as after loading.
    pub is_resumed: bool,
    pub records: bool,
}

pub(super) enum Origin {
    Remembered(Arc<Visit>, Option<Arc<Plan>>),
    New {
        plan: Arc<Plan>,
        stairs: Stairs,
        /// The floor's recipe, shared with other floors that have it.
        recipe: Arc<Recipe>,
    },
}

/// A floor that is ready to show.
pub(super) struct Made {
    pub map: Arc<Map>,
    pub visit: Arc<Visit>,
    pub is_revisit: bool,
    pub arrival: IVec2,
    /// The locks that cut `arrival` off from the start.
    pub barring: Vec<usize>,
    pub playback: Option<Playback>,
    /// If `map` is a window of it.
    pub world: Option<Endless>,
}

impl Job {
    pub fn run(self) -> Result<Made, Error> {
        let Self { seed, floor, .. } = self;
        let is_revisit = matches!(self.origin, Origin::Remembered(..));
        let mut world = None;
        let mut window = |recipe: &Recipe| -> Result<_, Error> {
            let world = world.insert(recipe.endless_floor(seed, floor)?);
            let middle = match self.arrival {
                Arrival::At(pos) => pos,
                _ => world.start(),
            };
            world
                .window(window_around(TileRect::tile(middle)))
                .map(Arc::new)
        };
        let (map, visit, playback) = match self.origin {
            Origin::Remembered(visit, plan) => {
                let mut map = match &visit.source {
                    Source::Endless(recipe) => window(recipe)?,
                    _ => visit.map(seed, floor)?.expect("it is not endless"),
                };
                visit.apply_edits(&mut map);
                let playback = self
                    .records
                    .then(|| replay(seed, floor, &visit, plan.as_deref()).ok());
                (map, visit, playback.flatten())
            }
            Origin::New {
                plan,
                stairs,
                recipe,
            } => {
                let stairs = match plan.is_endless {
                    true => stairs,
                    false => binding_stairs(&plan.floors, seed, floor, stairs),
                };
                let (map, playback) = if plan.is_endless {
                    (window(&recipe)?, None)
                } else if self.records {
                    let (map, replay) = plan.floors.record_between(seed, floor, stairs)?;
                    (Arc::new(map), Some(replay.play()))
                } else {
                    (
                        Arc::new(plan.floors.generate_between(seed, floor, stairs)?),
                        None,
                    )
                };
                // A custom step may depend on more than the seed.
                let source = if plan.is_endless {
                    Source::Endless(recipe)
                } else if has_custom_step(&recipe) {
                    Source::Kept(map.clone(), Some(recipe))
                } else {
                    Source::Remade(recipe)
                };
                (
                    map.clone(),
                    Arc::new(Visit::new((map.start(), map.goal()), source)),
                    playback,
                )
            }
        };
        let wanted = match self.arrival {
            Arrival::Start => map.start(),
            Arrival::Goal => map.goal(),
            Arrival::At(pos) => pos.clamp(map.bounds().min, map.bounds().max - 1),
        };
        let arrival = if self.is_resumed {
            wanted
        } else {
            free_tile(&map, wanted)
        };
        let barring = if self.is_resumed {
            Vec::new()
        } else {
            locks_barring(&map, arrival)
        };
        Ok(Made {
            map,
            visit,
            is_revisit,
            arrival,
            barring,
            playback,
            world,
        })
    }
}

/// `stairs` without those below, if the floor below would begin there anyway. A floor is then the same
/// whether it is first reached from above or from below.
fn binding_stairs(floors: &Floors, seed: u64, floor: u32, stairs: Stairs) -> Stairs {
    let from_above =
        |floor, above| floors.generate_between(seed, floor, Stairs { above, below: None });
    let is_usual = |&below: &IVec2| {
        let next =
            from_above(floor, stairs.above).and_then(|it| from_above(floor + 1, Some(it.goal())));
        next.is_ok_and(|next| next.start() == below)
    };
    Stairs {
        below: stairs.below.filter(|below| !is_usual(below)),
        ..stairs
    }
}

/// Makes a visited floor once more, with recording on.
pub(super) fn replay(
    seed: u64,
    floor: u32,
    visit: &Visit,
    plan: Option<&Plan>,
) -> Result<Playback, DungeonError> {
    if matches!(visit.source, Source::Endless(_)) {
        return Err(DungeonError::NoReplay);
    }
    let own = visit.recipe().map(Arc::as_ref);
    let recipe = own.or(plan.map(|plan| plan.floors.recipe(floor)));
    let floors = Floors::new(recipe.ok_or(DungeonError::NoRecipe)?.clone());
    let (mut remade, replay) = floors.record_between(seed, floor, visit.stairs())?;
    // For a map that was loaded or inserted, the recipe is a guess.
    if let Source::Kept(map, None) = &visit.source {
        let takes_edits = map
            .edits()
            .all(|edit| remade.set_tile(edit.pos, edit.now).is_ok());
        if !takes_edits || !remade.rows().eq(map.rows()) {
            return Err(DungeonError::NoRecipe);
        }
    }
    Ok(replay.play())
}

fn free_tile(map: &Map, wanted: IVec2) -> IVec2 {
    if map.get(wanted).is_some_and(|tile| !tile.blocks_movement()) {
        return wanted;
    }
    let free = map.tiles().filter(|(_, tile)| !tile.blocks_movement());
    let nearest = free.min_by_key(|(pos, _)| (pos - wanted).as_i64vec2().length_squared());
    nearest.map_or(wanted, |(pos, _)| pos)
}

/// The locks on the way from `from` to the start, unless there is a way past them all. Their keys
/// lie on the start's side, so nobody could open them from here.
fn locks_barring(map: &Map, from: IVec2) -> Vec<usize> {
    if map.locks().is_empty() || map.shortest_path(from, map.start()).is_some() {
        return Vec::new();
    }
    let mut finder = Pathfinder::default();
    let mut way = |sees: fn(Tile) -> Tile| {
        Some(
            finder
                .path(map, from, map.start(), |_, tile| sees(tile).is_walkable())?
                .to_vec(),
        )
    };
    let way = way(Tile::as_seen).or_else(|| way(|tile| tile));
    let doors = way
        .iter()
        .flatten()
        .filter(|&&pos| map.get(pos) == Some(Tile::Locked));
    doors.filter_map(|&pos| map.lock_at(pos)).collect()
}
