//! What is remembered of a run.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use bevy::prelude::*;
use dungeon_gen::{Error, Floors, Map, Recipe, Stairs, Terrain, Tile};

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
    /// Places in the map's lists of locks and spawn points.
    pub gone_keys: BTreeSet<usize>,
    pub gone_spawns: BTreeSet<usize>,
    /// Whether the floor is forgotten when it is left.
    pub(super) fleeting: bool,
}

/// How to get a floor's map back.
#[derive(Clone, Debug)]
pub(super) enum Source {
    /// Built-in steps always give the same map, so none is kept.
    Remade(Arc<Recipe>),
    /// With its recipe, if it was generated here.
    Kept(Arc<Map>, Option<Arc<Recipe>>),
}

impl Visit {
    pub(super) fn new(map: &Map, source: Source) -> Self {
        Self {
            source,
            start: map.start(),
            goal: map.goal(),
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
            ..Self::new(&map, Source::Kept(map.clone(), None))
        }
    }

    pub(super) fn recipe(&self) -> Option<&Arc<Recipe>> {
        match &self.source {
            Source::Remade(recipe) => Some(recipe),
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

    /// The map with its edits. This may take as long as generating it did.
    pub(super) fn map(&self, seed: u64, floor: u32) -> Result<Arc<Map>, Error> {
        let mut map = match &self.source {
            Source::Kept(map, _) => map.clone(),
            Source::Remade(recipe) => {
                let floors = Floors::new(Recipe::clone(recipe));
                Arc::new(floors.generate_between(seed, floor, self.stairs())?)
            }
        };
        self.apply_edits(&mut map);
        Ok(map)
    }

    pub(super) fn apply_edits(&self, map: &mut Arc<Map>) {
        for (&pos, terrain) in &self.terrain_edits {
            if map.terrain_at(pos.into()) != terrain.as_ref() {
                let edited = Arc::make_mut(map).set_terrain(pos.into(), terrain.as_ref());
                edited.expect("the same map took this kind before");
            }
        }
        for (&pos, &tile) in &self.edits {
            if map.get(pos.into()) != Some(tile) {
                let edited = Arc::make_mut(map).set_tile(pos.into(), tile);
                edited.expect("the same map took this edit before");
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
        if target != self.floor && is_as_it_was {
            return Vec::new();
        }
        let visited = self.visits.keys().copied();
        visited
            .filter(|&floor| old.differs_on(plan, floor))
            .collect()
    }
}
