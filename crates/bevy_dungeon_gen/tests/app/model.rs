//! Random sequences of all that a game can do to a run, against a plain model of one.

use std::{
    collections::{BTreeMap, BTreeSet, HashSet},
    fs,
};

use bevy::{ecs::entity_disabling::Disabled, prelude::*};
use bevy_dungeon_gen::{
    dungeon_gen::{Floors, Rng},
    prelude::*,
};
use bevy_ecs_tilemap::prelude::*;

use crate::game::{Game, keep, reach};

const FILE: &str = "deep.ron";
/// The floors from here down are made from the file.
const FIRST_FROM_FILE: u32 = 2;

#[derive(Clone)]
struct Floor {
    map: Map,
    explored: HashSet<IVec2>,
    keys: BTreeSet<usize>,
    spawns: BTreeSet<usize>,
}

/// Keeps every floor whole.
#[derive(Clone, Default)]
struct Run {
    seed: u64,
    floor: u32,
    arrival: IVec2,
    floors: BTreeMap<u32, Floor>,
}

struct Test {
    game: Game,
    folder: tempfile::TempDir,
    rng: Rng,
    deep_width: u32,
    run: Run,
    save: Option<(String, Run)>,
    /// The entities that belong to no level.
    others: Option<usize>,
}

/// Never smaller than before, so that stairs which a save remembers are still on the map.
fn deep(width: u32) -> Recipe {
    let bats = steps::Spawns::new("bat", steps::Amount::Count(4));
    Recipe::bsp()
        .with_size(width, 40)
        .with_step(steps::Locks { count: 3 })
        .with_step(bats)
}

impl Test {
    fn new(seed: u64) -> Self {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join(FILE), deep(60).to_ron().unwrap()).unwrap();
        let mut game = Game::with_assets(folder.path());
        let floors =
            DungeonFloors::default().with_file(FIRST_FROM_FILE.., game.world().load_asset(FILE));
        game.set((
            Dungeon::new(keep()).with_seed(seed),
            floors,
            DungeonWalls,
            DungeonFog::default(),
        ));
        let run = Run { seed, ..default() };
        let mut test = Self {
            game,
            folder,
            rng: Rng::new(seed),
            deep_width: 60,
            run,
            save: None,
            others: None,
        };
        test.arrive(0, false);
        test
    }

    fn here(&mut self) -> &mut Floor {
        self.run.floors.get_mut(&self.run.floor).unwrap()
    }

    /// Waits for the game to get to `floor`, and takes the model there.
    fn arrive(&mut self, floor: u32, climbing: bool) {
        self.game.remove::<Disabled>();
        assert_eq!(self.game.next_level().floor, floor);
        let (run, shown) = (&mut self.run, self.game.map());
        let above = floor
            .checked_sub(1)
            .and_then(|above| run.floors.get(&above));
        assert!(above.is_none_or(|above| above.map.goal() == shown.start()));
        assert!(
            run.floors
                .get(&(floor + 1))
                .is_none_or(|below| below.map.start() == shown.goal())
        );

        run.floor = floor;
        let floors = Floors::new(keep()).with(FIRST_FROM_FILE.., deep(self.deep_width));
        let here = run.floors.entry(floor).or_insert_with(|| {
            let stairs = dungeon_gen::Stairs {
                above: Some(shown.start()),
                below: Some(shown.goal()),
            };
            let map = floors.generate_between(run.seed, floor, stairs).unwrap();
            let (keys, spawns) = (
                (0..map.locks().len()).collect(),
                (0..map.spawns().len()).collect(),
            );
            Floor {
                map,
                explored: default(),
                keys,
                spawns,
            }
        });
        run.arrival = if climbing {
            here.map.goal()
        } else {
            here.map.start()
        };
        if climbing {
            // Every gate of a generated map stands between goal and start.
            (0..here.map.locks().len()).for_each(|lock| here.unlock(lock));
        }
    }

    /// Does something that leads to another level, perhaps while the root is disabled.
    fn change_level(&mut self) {
        if self.rng.chance(0.25) {
            self.game.set(Disabled);
        }
        let (floor, entity) = (self.run.floor, self.game.root);
        match self.rng.below(12) {
            0..3 if floor < 5 => {
                self.game.get_mut::<Dungeon>().descend();
                self.maybe_wait_disabled();
                self.arrive(floor + 1, false);
            }
            0..6 if floor > 0 => {
                self.game.get_mut::<Dungeon>().ascend();
                self.maybe_wait_disabled();
                self.arrive(floor - 1, true);
            }
            6 if self.rng.chance(0.4) => {
                self.game.world().trigger(Regenerate { entity });
                self.run = Run {
                    seed: self.run.seed + 1,
                    ..default()
                };
                self.arrive(floor, false);
            }
            7 | 8 if self.save.is_some() => self.load(),
            9 => self.reload(),
            _ => {
                let to = self.rng.below(6) as u32;
                self.game.trigger_travel(to, Arrival::Start);
                self.arrive(to, false);
            }
        }
    }

    fn maybe_wait_disabled(&mut self) {
        if self.game.has::<Disabled>() {
            (0..3).for_each(|_| self.game.app.update());
        }
    }

    fn load(&mut self) {
        // Whatever was under way must not matter.
        self.game.get_mut::<Dungeon>().seed ^= self.rng.below(2) as u64;
        self.game.get_mut::<Dungeon>().floor += self.rng.below(2) as u32;
        (0..self.rng.below(2)).for_each(|_| self.game.app.update());
        let (json, run) = self.save.clone().unwrap();
        self.game
            .set(serde_json::from_str::<SavedRun>(&json).unwrap());
        self.game.remove::<Disabled>();
        self.game.next_level();
        self.run = run;
    }

    fn reload(&mut self) {
        self.deep_width += 1;
        fs::write(
            self.folder.path().join(FILE),
            deep(self.deep_width).to_ron().unwrap(),
        )
        .unwrap();
        self.game.world().resource::<AssetServer>().reload(FILE);
        self.run.floors.retain(|&floor, _| floor < FIRST_FROM_FILE);
        if self.run.floor >= FIRST_FROM_FILE {
            self.maybe_wait_disabled();
            return self.arrive(self.run.floor, false);
        }
        let width = self.deep_width;
        self.game.run_until(|game| {
            let recipes = game.app.world().resource::<Assets<RecipeAsset>>();
            recipes.iter().any(|(_, recipe)| recipe.size.x == width)
        });
        (0..3).for_each(|_| self.game.app.update());
        self.game.remove::<Disabled>();
        self.game.app.update();
    }

    /// Does something on the floor on show.
    fn play(&mut self) {
        let here = self.here().clone();
        let pos = self.rng.position(here.map.bounds());
        let pick =
            |rng: &mut Rng, set: &BTreeSet<usize>| set.iter().nth(rng.below(set.len())).copied();
        match self.rng.below(8) {
            // Neither of these can cut a way or open one.
            0 if matches!(here.map.get(pos), Some(Tile::Wall | Tile::Water)) => {
                let tile = [Tile::Wall, Tile::Water][self.rng.below(2)];
                self.game.edit(pos.x, pos.y, tile);
                self.here().map.set_tile(pos, tile).unwrap();
            }
            1 => {
                let mut doors = here.map.tiles().filter(|&(_, tile)| tile == Tile::Door);
                if let Some((pos, _)) = doors.nth(self.rng.below(4)) {
                    assert!(
                        self.game
                            .dungeons(|dungeons, root| dungeons.open_door(root, pos))
                    );
                    self.here().map.set_tile(pos, Tile::OpenDoor).unwrap();
                }
            }
            2 => {
                let lock = self.rng.below(here.map.locks().len());
                self.game
                    .dungeons(|dungeons, root| dungeons.unlock(root, lock));
                self.here().unlock(lock);
            }
            3 => {
                if let Some(lock) = pick(&mut self.rng, &here.keys) {
                    self.game.despawn(|key: &DungeonKey| key.lock == lock);
                    self.here().keys.remove(&lock);
                }
            }
            4 => {
                if let Some(index) = pick(&mut self.rng, &here.spawns) {
                    self.game.kill(index);
                    self.here().spawns.remove(&index);
                }
            }
            5 => {
                self.game.look_from(pos);
                let view = here.map.field_of_view(pos, 8);
                self.here()
                    .explored
                    .extend(view.iter().flat_map(|view| view.tiles()));
            }
            6 => {
                self.save = Some((
                    serde_json::to_string(&self.game.save()).unwrap(),
                    self.run.clone(),
                ))
            }
            _ => {
                let floor = self.rng.below(6) as u32;
                if floor != self.run.floor {
                    self.game
                        .dungeons(|dungeons, root| dungeons.forget(root, floor..=floor));
                    self.run.floors.remove(&floor);
                }
                self.game.get_mut::<Dungeon>().set_changed();
            }
        }
    }

    fn compare(&mut self) {
        (0..2).for_each(|_| self.game.app.update());
        let Floor {
            map,
            explored,
            keys,
            spawns,
        } = self.here().clone();
        let held = &BTreeSet::from_iter(0..map.locks().len()) - &keys;
        let within_reach = reach(&map, self.run.arrival, &held, &keys);
        assert!(
            within_reach.contains(&map.start()) && within_reach.contains(&map.goal()),
            "stranded"
        );

        let (game, run) = (&mut self.game, &self.run);
        let dungeon = game.get::<Dungeon>();
        assert_eq!((dungeon.seed, dungeon.floor), (run.seed, run.floor));
        assert_eq!(game.arrival(), run.arrival);
        assert!(game.save().floors().eq(run.floors.keys().copied()));
        game.assert_map_drawn();

        let markers = 2 + keys.len() + spawns.len() + map.doors().count() + map.rooms().len();
        let sectors = ((map.size() + 31) / 32).element_product() as usize;
        let tiles = map.size().element_product() as usize;
        assert_eq!(game.count::<With<InDungeon>>(), markers + sectors);
        assert_eq!(game.count::<With<TilePos>>(), tiles);
        let others = game.count::<()>() - markers - sectors - tiles;
        assert_eq!(*self.others.get_or_insert(others), others, "entities leak");
        assert_eq!(game.state(), (map, explored, keys, spawns));
        assert!(game.log().failed.is_empty());
    }
}

impl Floor {
    fn unlock(&mut self, lock: usize) {
        for door in self.map.locks()[lock].gate.clone() {
            self.map.set_tile(door, Tile::OpenDoor).unwrap();
        }
    }
}

/// `MODEL_RUNS` makes this a soak test.
#[test]
fn nobody_is_stranded_nothing_returns_or_is_lost_and_entities_stay_flat() {
    let runs = std::env::var("MODEL_RUNS").map_or(20, |runs| runs.parse().unwrap());
    for seed in 0..runs {
        println!("seed {seed}");
        let mut test = Test::new(seed);
        for _ in 0..120 {
            if test.rng.chance(0.35) {
                test.change_level();
            } else {
                test.play();
            }
            test.compare();
        }
    }
}
