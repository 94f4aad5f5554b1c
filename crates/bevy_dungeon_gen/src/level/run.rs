//! What is remembered of a run.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use bevy::prelude::*;
use dungeon_gen::{Error, Floors, Map, Recipe, Stairs, Terrain, Tile, TileRect};

use super::{
    Explored,
    plan::{Plan, are_alike},
};

/// The floors of one seed that have been visited. Copies share them until one changes.
#[derive(Clone, Debug)]
pub(super) struct Run {
    pub seed: u64,
    /// The floor that the player is on, which is always among `visits`.
    pub floor: u32,
    pub arrival: IVec2,
    /// The recipes that the visited floors agree with, where those are known.
    pub plan: Option<Arc<Plan>>,
    pub visits: BTreeMap<u32, Arc<Visit>>,
}

/// A floor as it was found, and what has changed on it since.
#[derive(Clone, Debug)]
pub(crate) struct Visit {
    pub(super) source: Source,
    pub(super) start: IVec2,
    pub(super) goal: IVec2,
    pub(super) edits: BTreeMap<[i32; 2], Tile>,
    pub(super) terrain_edits: BTreeMap<[i32; 2], Option<Terrain>>,
    pub explored: Explored,
    /// Places in the map's list of locks.
    pub gone_keys: BTreeSet<usize>,
    /// By their tiles.
    pub gone_spawns: BTreeSet<[i32; 2]>,
    /// Whether the floor is forgotten when it is left.
    pub(super) fleeting: bool,
}

/// How to get a floor's map back.
#[derive(Clone, Debug)]
pub(super) enum Source {
    /// Built-in steps always give the same map, so none is kept.
    Remade(Arc<Recipe>),
    /// A window of it is made wherever one is needed.
    Endless(Arc<Recipe>),
    /// With its recipe, if it was generated here.
    Kept(Arc<Map>, Option<Arc<Recipe>>),
}

impl Visit {
    pub(super) fn new((start, goal): (IVec2, IVec2), source: Source) -> Self {
        Self {
            source,
            start,
            goal,
            edits: default(),
            terrain_edits: default(),
            explored: default(),
            gone_keys: default(),
            gone_spawns: default(),
            fleeting: false,
        }
    }

    /// For a map that comes with no history, whose open gates tell which keys were taken.
    pub(super) fn of_inserted(map: Arc<Map>) -> Self {
        let is_open = |&lock: &usize| {
            let mut gate = map.locks()[lock].gate.iter();
            gate.all(|&pos| map.get(pos) != Some(Tile::Locked))
        };
        Self {
            gone_keys: (0..map.locks().len()).filter(is_open).collect(),
            ..Self::new((map.start(), map.goal()), Source::Kept(map.clone(), None))
        }
    }

    pub(super) fn recipe(&self) -> Option<&Arc<Recipe>> {
        match &self.source {
            Source::Remade(recipe) | Source::Endless(recipe) => Some(recipe),
            Source::Kept(_, recipe) => recipe.as_ref(),
        }
    }

    /// What makes a recipe give this floor's own ends.
    pub(super) fn stairs(&self) -> Stairs {
        Stairs {
            above: Some(self.start),
            below: Some(self.goal),
        }
    }

    /// The map with its edits, unless it is endless. This may take as long as generating it did.
    pub(super) fn map(&self, seed: u64, floor: u32) -> Result<Option<Arc<Map>>, Error> {
        let mut map = match &self.source {
            Source::Endless(_) => return Ok(None),
            Source::Kept(map, _) => map.clone(),
            Source::Remade(recipe) => {
                let floors = Floors::new(Recipe::clone(recipe));
                Arc::new(floors.generate_between(seed, floor, self.stairs())?)
            }
        };
        self.apply_edits(&mut map);
        Ok(Some(map))
    }

    /// Those that lie on `map`. Only a window can refuse one, if it gathers too many kinds of terrain.
    pub(super) fn apply_edits(&self, map: &mut Arc<Map>) {
        let TileRect { min, max } = map.bounds();
        let columns = [min.x, i32::MIN]..[max.x, i32::MIN];
        let is_on_map = |pos: &[i32; 2]| (min.y..max.y).contains(&pos[1]);
        for (&pos, terrain) in self
            .terrain_edits
            .range(columns.clone())
            .filter(|it| is_on_map(it.0))
        {
            if map.terrain_at(pos.into()) != terrain.as_ref() {
                _ = Arc::make_mut(map).set_terrain(pos.into(), terrain.as_ref());
            }
        }
        for (&pos, &tile) in self.edits.range(columns).filter(|it| is_on_map(it.0)) {
            if map.get(pos.into()) != Some(tile) {
                _ = Arc::make_mut(map).set_tile(pos.into(), tile);
            }
        }
    }
}

impl Run {
    /// The floor that the player is on.
    pub fn here(&self) -> &Visit {
        &self.visits[&self.floor]
    }

    pub fn here_mut(&mut self) -> &mut Visit {
        let here = self.visits.get_mut(&self.floor);
        Arc::make_mut(here.expect("the player's floor is among the visits"))
    }

    /// The visited floors that a change to `plan` does away with, when `target` is shown next.
    ///
    /// A game may set a recipe for each floor as it travels. That leaves the other floors alone,
    /// unless `target` itself turns out to be of another kind than it was.
    pub fn outdated_by(&self, plan: &Plan, target: u32) -> Vec<u32> {
        let Some(old) = &self.plan else {
            return Vec::new();
        };
        let made_by = self.visits.get(&target).and_then(|visit| visit.recipe());
        let is_as_it_was = !old.differs_on(plan, target)
            || made_by.is_none_or(|recipe| are_alike(recipe, plan.floors.recipe(target)));
        if target != self.floor && is_as_it_was && old.is_endless == plan.is_endless {
            return Vec::new();
        }
        let visited = self.visits.keys().copied();
        visited
            .filter(|&floor| old.differs_on(plan, floor))
            .collect()
    }
}
