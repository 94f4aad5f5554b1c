//! The crawler's rules, played without a window.

#[path = "../examples/crawler/game/mod.rs"]
#[expect(dead_code, reason = "some of it is read only by the crawler's view")]
mod game;

use std::{fs, path::Path, time::Duration};

use bevy::{
    ecs::schedule::SingleThreadedExecutor,
    input::{
        ButtonState::{self, Pressed, Released},
        InputPlugin,
        keyboard::{Key, KeyboardInput},
    },
    prelude::*,
    time::TimeUpdateStrategy,
};
use bevy_dungeon_gen::prelude::*;
use clap::Parser;

use game::{
    At, GamePlugin,
    controls::{Clicked, STEP_KEYS},
    hero::{Hero, MAX_HEALTH},
    monsters::{Condition, Monster},
    options::Options,
    run::{Phase, Run},
};

struct Game(App);

impl Game {
    fn start(arguments: &str, frames_a_second: u32) -> Self {
        let options = Options::parse_from(format!("crawler {arguments}").split(' '));
        let mut app = App::new();
        app.add_plugins((
            MinimalPlugins,
            InputPlugin,
            DungeonGenPlugin,
            GamePlugin {
                options,
                random_seed: 99,
            },
        ));
        app.insert_resource(TimeUpdateStrategy::ManualDuration(
            Duration::from_secs(1) / frames_a_second,
        ));
        // Waking threads would take longer than these systems do.
        for (_, schedule) in app.world_mut().resource_mut::<Schedules>().iter_mut() {
            schedule.set_executor(SingleThreadedExecutor::new());
        }
        let mut game = Self(app);
        game.finish_loading();
        game
    }

    /// On a typed map, perhaps with a monster of some tag on some tile.
    fn on(map: &str, monster: Option<(&str, IVec2)>) -> Self {
        let mut game = Self::start("--seed 1", 60);
        let world = game.0.world_mut();
        let root = world
            .query_filtered::<Entity, With<Dungeon>>()
            .single(world)
            .unwrap();
        world.entity_mut(root).insert((
            Dungeon::default().with_seed(1),
            DungeonMap::new(map.parse().unwrap()),
        ));
        game.wait(2);
        if let Some((tag, pos)) = monster {
            game.0.world_mut().spawn((
                DungeonSpawn(dungeon_gen::Spawn {
                    pos,
                    tag: tag.into(),
                }),
                SpawnId { floor: 0, pos },
                Transform::default(),
                InDungeon(root),
            ));
        }
        game
    }

    fn finish_loading(&mut self) {
        while matches!(self.phase(), Phase::Loading) {
            self.0.update();
        }
    }

    fn wait(&mut self, frames: u32) {
        (0..frames).for_each(|_| self.0.update());
    }

    fn send(&mut self, key_code: KeyCode, state: ButtonState) {
        let (logical_key, window) = (Key::Dead(None), Entity::PLACEHOLDER);
        self.0.world_mut().write_message(KeyboardInput {
            key_code,
            logical_key,
            state,
            text: None,
            repeat: false,
            window,
        });
    }

    fn tap(&mut self, keys: &[KeyCode]) {
        for &key in keys {
            self.send(key, Pressed);
            self.wait(7);
            self.send(key, Released);
            self.wait(20);
        }
    }

    fn the<C: Component>(&mut self) -> Option<&C> {
        let world = self.0.world_mut();
        world.query::<&C>().single(world).ok()
    }

    fn at(&mut self) -> [i32; 2] {
        let world = self.0.world_mut();
        world
            .query_filtered::<&At, With<Hero>>()
            .single(world)
            .unwrap()
            .to_array()
    }

    fn run(&self) -> &Run {
        self.0.world().resource()
    }

    fn phase(&self) -> &Phase {
        self.0.world().resource()
    }

    fn map(&mut self) -> Map {
        Map::clone(self.the::<DungeonMap>().unwrap())
    }

    fn generator(&mut self) -> (&'static str, Theme) {
        let floor = self.map().floor();
        self.run().plan.generator(floor)
    }

    /// Walks to `target`, striking whatever is in the way, with health to spare.
    fn walk_to(&mut self, target: IVec2) {
        let floor = self.map().floor();
        while self.map().floor() == floor && IVec2::from(self.at()) != target {
            self.0.world_mut().resource_mut::<Run>().health = MAX_HEALTH - 1;
            let (map, at) = (self.map(), IVec2::from(self.at()));
            let step = map.shortest_path(at, target).unwrap()[1] - at;
            let (key, _) = STEP_KEYS.into_iter().find(|&(_, its)| its == step).unwrap();
            self.tap(&[key]);
            self.finish_loading();
        }
    }

    fn take_stairs(&mut self) {
        self.tap(&[KeyCode::KeyE]);
        self.finish_loading();
    }

    /// All that the player could tell about the floor on show, but for where the hero is.
    fn floor_state(&mut self) -> impl PartialEq + std::fmt::Debug + use<> {
        let hero = self.the::<Hero>().unwrap();
        let hero = (
            hero.keys.clone(),
            hero.steps,
            hero.shortest,
            hero.has_cleared,
        );
        let (map, explored) = (
            self.map(),
            self.the::<DungeonFog>().unwrap().explored().clone(),
        );
        let world = self.0.world_mut();
        let mut spawns = world.query::<(&SpawnId, Option<(&Monster, &At)>)>();
        let mut spawns: Vec<(SpawnId, Option<(Condition, IVec2)>)> = spawns
            .iter(world)
            .map(|(&id, monster)| (id, monster.map(|(monster, at)| (monster.condition, at.0))))
            .collect();
        spawns.sort_by_key(|&(id, _)| id.pos.to_array());
        let keys = world.query::<&DungeonKey>().iter(world).count();
        (map, explored, hero, spawns, keys)
    }

    fn quit(mut self) {
        self.0.world_mut().write_message(AppExit::Success);
        self.0.update();
    }

    /// The score and health at the exit.
    fn play_out(mut self) -> Result<(u32, u32), String> {
        for _ in 0..200_000 {
            self.0.update();
            self.finish_loading();
            match self.0.should_exit() {
                Some(AppExit::Success) => return Ok((self.run().score, self.run().health)),
                Some(AppExit::Error(_)) => {
                    return Err(format!("died on floor {}", self.map().floor() + 1));
                }
                None => {}
            }
        }
        Err(format!("stuck on floor {}", self.map().floor() + 1))
    }
}

const UP: KeyCode = KeyCode::KeyW;
const LEFT: KeyCode = KeyCode::ArrowLeft;
const RIGHT: KeyCode = KeyCode::ArrowRight;
const WAIT: KeyCode = KeyCode::Space;

#[test]
fn autoplay_survives_whatever_the_seed_and_generator() {
    for (seed, preset) in (0..48).zip(Recipe::PRESETS[..8].iter().cycle()) {
        let arguments = format!("--seed {seed} --preset {preset} --autoplay 8");
        assert_eq!(
            Game::start(&arguments, 7).play_out().err(),
            None,
            "{arguments}"
        );
    }
}

#[test]
fn the_game_goes_the_same_at_any_frame_rate() {
    let ends = [5, 30, 144].map(|rate| {
        Game::start("--seed 7 --autoplay 3", rate)
            .play_out()
            .unwrap()
    });
    assert_eq!(ends, [ends[0]; 3]);
}

#[test]
fn a_tap_is_one_step_and_walls_and_water_are_solid() {
    let mut game = Game::on("#~###\nS...G", None);
    game.tap(&[UP, LEFT, RIGHT, UP]);
    assert_eq!((game.at(), game.the::<Hero>().unwrap().steps), ([1, 0], 1));
}

#[test]
fn a_key_pressed_early_takes_the_next_turning() {
    let mut game = Game::on("####.##\n####.##\nS.....G", None);
    game.send(RIGHT, Pressed);
    game.wait(12);
    game.send(UP, Pressed);
    game.wait(90);
    assert_eq!(game.at(), [4, 2]);
}

#[test]
fn a_lock_needs_its_key_and_the_way_leads_there_first() {
    let mut game = Game::on("aSA+G", None);
    let map = Map::clone(game.the::<DungeonMap>().unwrap());
    assert_eq!(
        game.the::<Hero>().unwrap().way(&map, map.start()),
        [IVec2::ZERO]
    );
    game.tap(&[RIGHT]);
    assert_eq!(game.at(), [1, 0]);
    game.tap(&[LEFT, RIGHT, RIGHT, RIGHT, RIGHT]);
    assert!(matches!(game.phase(), Phase::Cleared { bonus: 100, .. }));
}

#[test]
fn a_detour_costs_score_and_the_next_floor_is_larger_and_different() {
    let mut game = Game::on(".S.G", None);
    let first = game.generator();
    game.tap(&[LEFT, RIGHT, RIGHT, RIGHT]);
    game.wait(160);
    game.finish_loading();
    assert_eq!((game.map().floor(), game.run().score), (1, 50));
    assert_ne!(game.generator().0, first.0);
    assert_ne!(game.the::<DungeonTheme>().unwrap().0, first.1);
    assert!(
        game.the::<DungeonMap>()
            .unwrap()
            .size()
            .cmpgt(UVec2::new(26, 13))
            .all()
    );
}

#[test]
fn a_click_walks_round_walls_to_the_nearest_tile() {
    let mut game = Game::on("....#\n.#.##\nS#G##", None);
    // The wall at (4, 2), on a map that is centred on the origin.
    game.0.world_mut().trigger(Clicked(Vec2::new(32.0, 16.0)));
    game.wait(90);
    assert_eq!(game.at(), [3, 2]);
}

#[test]
fn a_monster_gives_chase_and_falls_to_bumps_and_its_blow_can_be_dodged() {
    let mut game = Game::on("......\n.S###G", Some(("skeleton", IVec2::new(3, 1))));
    game.tap(&[WAIT, WAIT, UP]);
    assert!(game.the::<Monster>().unwrap().condition.poised);
    game.tap(&[LEFT, WAIT]);
    assert_eq!(game.run().health, MAX_HEALTH);
    game.tap(&[RIGHT, RIGHT]);
    assert!(game.the::<Monster>().is_none());
}

#[test]
fn death_starts_a_new_run() {
    let mut game = Game::on("S...G", Some(("bat", IVec2::X)));
    game.tap(&[WAIT; MAX_HEALTH as usize]);
    assert!(matches!(game.phase(), Phase::Dead));
    game.tap(&[KeyCode::Enter]);
    game.finish_loading();
    assert_eq!(
        (game.map().seed(), game.map().floor(), game.run().health),
        (2, 0, MAX_HEALTH)
    );
}

#[test]
fn tab_reaches_every_preset_at_the_smallest_size() {
    let mut game = Game::start("--seed 1 --size 13x13", 60);
    for floor in 0..2 {
        let mut missing = Vec::from(&Recipe::PRESETS[..8]);
        for _ in 0..8 {
            game.tap(&[KeyCode::Tab]);
            game.finish_loading();
            let (name, theme) = game.generator();
            missing.retain(|other| *other != name);
            assert_eq!(
                (game.map().floor(), game.the::<DungeonTheme>().unwrap().0),
                (floor, theme)
            );
            let own = Recipe::preset(name)
                .unwrap()
                .with_size(13, 13)
                .generate(1)
                .unwrap();
            assert!(floor > 0 || game.map() == own);
        }
        assert_eq!(missing, [""; 0]);
        let world = game.0.world_mut();
        world
            .query::<&mut Dungeon>()
            .single_mut(world)
            .unwrap()
            .descend();
    }
}

#[test]
fn the_hero_stands_still_during_a_replay() {
    let mut game = Game::start("--seed 1 --preset maze", 60);
    let start = game.at();
    game.tap(&[KeyCode::KeyV, RIGHT, KeyCode::KeyV]);
    assert_eq!(game.at(), start);
    game.tap(&[RIGHT]);
    assert_ne!(game.at(), start);
}

fn keeping(file: &Path, arguments: &str) -> Game {
    Game::start(
        format!("--save {} {arguments}", file.display()).trim_end(),
        60,
    )
}

#[test]
fn a_run_goes_down_through_locks_and_up_again_and_continues_as_it_was_left() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("new/run.json");
    keeping(&file, "--seed 7 --autoplay 4").play_out().unwrap();

    let mut game = keeping(&file, "");
    assert_eq!((game.map().seed(), game.map().floor()), (7, 4));
    let mut left = Vec::new();
    for floor in (1..4).rev() {
        left.push(game.floor_state());
        game.take_stairs();
        let map = game.map();
        assert_eq!((map.floor(), IVec2::from(game.at())), (floor, map.goal()));
        assert!(!map.locks().is_empty() && game.the::<DungeonKey>().is_none());
        game.walk_to(map.start());
    }
    game.tap(&[WAIT]);
    let now = |game: &mut Game| {
        (
            game.floor_state(),
            game.at(),
            game.run().score,
            game.run().health,
        )
    };
    let before = now(&mut game);
    game.quit();

    let mut game = keeping(&file, "");
    game.wait(1);
    assert_eq!(now(&mut game), before);
    let score = game.run().score;
    for state in left.into_iter().rev() {
        let world = game.0.world_mut();
        world
            .query::<&mut Dungeon>()
            .single_mut(world)
            .unwrap()
            .descend();
        world.insert_resource(Phase::Loading);
        game.finish_loading();
        assert_eq!(game.floor_state(), state);
    }
    assert_eq!(game.run().score, score);
}

#[test]
fn stairs_pay_once_and_are_not_taken_by_waiting_on_them() {
    let mut game = Game::on("S.G", None);
    game.take_stairs();
    assert_eq!(game.map().floor(), 0);
    game.tap(&[RIGHT, RIGHT, KeyCode::Enter]);
    game.finish_loading();
    game.tap(&[WAIT]);
    game.take_stairs();
    game.tap(&[WAIT, LEFT]);
    assert_eq!((game.map().floor(), game.at()), (0, [1, 0]));
    game.tap(&[RIGHT]);
    game.finish_loading();
    assert_eq!((game.map().floor(), game.run().score), (1, 100));
}

#[test]
fn a_run_is_saved_while_it_is_played_and_a_seed_leaves_the_save_alone() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("run.json");
    let mut game = keeping(&file, "");
    while !file.exists() {
        game.wait(1);
    }
    let saved = fs::read(&file).unwrap();
    drop(game);
    for arguments in ["--seed 5", "--preset cave", "--size 20x20"] {
        let mut game = keeping(&file, arguments);
        game.tap(&[KeyCode::KeyR, WAIT]);
        game.quit();
        assert_eq!(fs::read(&file).unwrap(), saved);
    }
    assert_eq!(keeping(&file, "").map().seed(), 99);
}

#[test]
fn a_damaged_save_is_set_aside() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("run.json");
    for (damaged, copy) in [
        (&b"{\"dungeon\": {"[..], "run.json.damaged-1"),
        (b"\xff", "run.json.damaged-2"),
    ] {
        fs::write(&file, damaged).unwrap();
        keeping(&file, "").quit();
        assert_eq!(fs::read(folder.path().join(copy)).unwrap(), damaged);
    }
    assert_eq!(keeping(&file, "").map().seed(), 99);
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 3);
}
