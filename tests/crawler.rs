//! The crawler's rules, played without a window.

#[path = "../examples/crawler/game/mod.rs"]
#[expect(dead_code, reason = "some of it is read only by the crawler's view")]
mod game;

use std::{fs, path::Path, time::Duration};

use bevy::{
    ecs::{schedule::SingleThreadedExecutor, system::RunSystemOnce},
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
    GamePlugin, News,
    controls::{Action, Clicked},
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
            .query_filtered::<&OnTile, With<Hero>>()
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

    fn generator(&mut self) -> (&'static str, Theme, &'static str) {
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
            let (key, _) = StepKeys::default()
                .bindings
                .into_iter()
                .find(|&(_, its)| its == step)
                .unwrap();
            self.tap(&[key]);
            self.finish_loading();
        }
    }

    fn take_stairs(&mut self) {
        self.press(KeyCode::KeyE);
    }

    /// For keys that may change the level.
    fn press(&mut self, key: KeyCode) {
        self.tap(&[key]);
        self.finish_loading();
    }

    fn click(&mut self, pos: IVec2) {
        let click = move |dungeons: Dungeons, mut commands: Commands| {
            commands.trigger(Clicked(dungeons.single().unwrap().tile_to_world(pos)));
        };
        self.0.world_mut().run_system_once(click).unwrap();
        self.wait(90);
    }

    fn way(&mut self) -> Vec<IVec2> {
        let way = |hero: Single<(&Hero, &OnTile)>, dungeons: Dungeons| {
            hero.0.way(&dungeons.single().unwrap(), hero.1.0)
        };
        self.0.world_mut().run_system_once(way).unwrap()
    }

    fn lay(&mut self, name: &'static str, pos: IVec2) {
        let lay = move |root: Single<Entity, With<Dungeon>>, mut dungeons: Dungeons| {
            dungeons
                .set_terrain(*root, pos, Terrain::built_in(name).as_ref())
                .unwrap();
        };
        self.0.world_mut().run_system_once(lay).unwrap();
    }

    /// What a page's address would say, as a command line.
    fn address(&mut self) -> String {
        let map = self.map();
        let options = self.run().plan.place(map.seed(), map.floor()).options();
        let given = options
            .into_iter()
            .filter_map(|(name, value)| Some(format!("--{name}={}", value?)));
        given.collect::<Vec<_>>().join(" ")
    }

    fn go(&mut self, travel: fn(&mut Dungeon)) {
        let world = self.0.world_mut();
        travel(&mut world.query::<&mut Dungeon>().single_mut(world).unwrap());
        world.insert_resource(Phase::Loading);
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
        let mut spawns = world.query::<(&SpawnId, Option<(&Monster, &OnTile)>)>();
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
fn autoplay_is_never_stuck_and_seldom_dies_whatever_the_seed_and_generator() {
    let runs = (0..44).zip(Recipe::PRESETS.iter().cycle());
    let ends = runs.filter_map(|(seed, preset)| {
        let arguments = format!("--seed {seed} --preset {preset} --autoplay 8");
        Some((Game::start(&arguments, 7).play_out().err()?, arguments))
    });
    let ends: Vec<_> = ends.collect();
    println!("{ends:?}");
    assert!(
        ends.len() <= 4 && ends.iter().all(|it| it.0.starts_with("died")),
        "{ends:?}"
    );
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
    assert_eq!(game.way(), [IVec2::X, IVec2::ZERO]);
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
fn a_death_outlasts_clicks_and_enter_starts_a_new_run() {
    let mut game = Game::on("S...G", Some(("bat", IVec2::X)));
    game.tap(&[WAIT; MAX_HEALTH as usize]);
    for _ in 0..20 {
        game.click(IVec2::X);
        assert!(matches!(game.phase(), Phase::Dead { .. }));
    }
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
        let mut missing = Vec::from(Recipe::PRESETS);
        for _ in Recipe::PRESETS {
            game.tap(&[KeyCode::Tab]);
            game.finish_loading();
            let (name, theme, _) = game.generator();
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
        game.go(Dungeon::descend);
    }
}

#[test]
fn the_hero_stands_still_during_a_replay_and_esc_leaves_it() {
    let mut game = Game::start("--seed 1 --preset maze", 60);
    let start = game.at();
    for leave in [KeyCode::KeyV, KeyCode::Escape, KeyCode::Enter] {
        game.tap(&[KeyCode::KeyV, RIGHT]);
        assert!(game.the::<DungeonReplay>().is_some());
        game.tap(&[leave]);
        assert!(game.the::<DungeonReplay>().is_none());
        assert_eq!(game.at(), start);
    }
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
        let needed = map.locks().iter().filter(|lock| !lock.optional).count();
        assert!(needed > 0 && game.the::<Hero>().unwrap().keys.len() >= needed);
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
        game.go(Dungeon::descend);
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
        let game = keeping(&file, "");
        assert!(game.0.world().resource::<News>().0.contains("damaged"));
        game.quit();
        assert_eq!(fs::read(folder.path().join(copy)).unwrap(), damaged);
    }
    assert_eq!(keeping(&file, "").map().seed(), 99);
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 3);
}

#[test]
fn the_floors_use_every_preset_with_terrain_furniture_and_secrets() {
    for seed in 0..4 {
        let mut game = Game::start(&format!("--seed {seed}"), 60);
        let first = Recipe::labyrinth()
            .with_size(26, 13)
            .generate(seed)
            .unwrap();
        assert_eq!(game.map(), first);
        assert!(!game.the::<DungeonFog>().unwrap().enabled);

        let mut missing = Vec::from(Recipe::PRESETS);
        for floor in 1..=missing.len() {
            game.go(Dungeon::descend);
            let (map, name) = (game.map(), game.generator().0);
            let has = |kind| map.tiles().any(|(_, tile)| tile == kind);
            let found = [
                !map.terrains().is_empty(),
                has(Tile::Locked),
                has(Tile::Solid),
                has(Tile::Secret),
            ];
            // A perfect maze has few tiles to spare, and nor has the small second floor.
            let needed = if name == "maze" || floor == 1 { 2 } else { 4 };
            assert!(
                found[..needed].iter().all(|&it| it),
                "{name}, seed {seed}: {found:?}"
            );
            missing.retain(|other| *other != name);
        }
        assert_eq!(missing, [""; 0]);
    }
}

#[test]
fn every_floor_opens_at_the_most_awkward_sizes() {
    for size in ["13x13", "13x512", "512x13"] {
        let mut game = Game::start(&format!("--seed 3 --size {size} --floor 2"), 60);
        for _ in Recipe::PRESETS {
            game.press(KeyCode::Tab);
            assert!(game.way().len() > 1);
        }
    }
}

#[test]
fn the_longest_way_on_the_deepest_floor_is_scored() {
    let mut game = Game::start("--seed 1 --floor 999", 60);
    let way = game.map().route().unwrap();
    let (beside, goal) = (way[way.len() - 2], way[way.len() - 1]);
    let world = game.0.world_mut();
    let mut heroes = world.query::<(&mut Hero, &mut OnTile, &mut StepKeys)>();
    let (mut hero, mut at, mut keys) = heroes.single_mut(world).unwrap();
    (hero.shortest, hero.steps, at.0) = (100_000, 199_999, beside);
    keys.follow([beside, goal]);
    game.wait(10);
    assert_eq!(game.run().score, 49_950);
}

#[test]
fn a_floor_that_cannot_be_made_gives_way_to_its_bare_preset() {
    let mut game = Game::start("--seed 1", 60);
    let world = game.0.world_mut();
    let mut floors = world
        .query::<&mut DungeonFloors>()
        .single_mut(world)
        .unwrap();
    *floors = floors.clone().with_recipe(1..=1, Recipe::new(20, 20));
    game.go(Dungeon::descend);
    assert_eq!(
        (game.map().floor(), game.map().size()),
        (1, UVec2::new(31, 17))
    );
}

#[test]
fn the_address_opens_the_level_on_show() {
    let check = |game: &mut Game| {
        let address = game.address();
        assert!(Game::start(&address, 60).map() == game.map(), "{address}");
    };
    for seed in ["7", "dragon", "18446744073709551615"] {
        let mut game = Game::start(&format!("--seed {seed} --size 20x15"), 60);
        for key in [KeyCode::Tab, KeyCode::KeyR] {
            for _ in 0..6 {
                game.go(Dungeon::descend);
                check(&mut game);
            }
            game.press(key);
            check(&mut game);
        }
        game.take_stairs();
        assert_eq!(game.map().floor(), 12, "the floor above was never visited");
        for key in [
            KeyCode::KeyO,
            KeyCode::Tab,
            KeyCode::Tab,
            KeyCode::Tab,
            KeyCode::KeyR,
        ] {
            game.press(key);
            assert!(game.map().is_window());
            check(&mut game);
        }
    }
}

#[test]
fn a_shortcut_is_neither_an_action_nor_a_step() {
    let mut game = Game::on("S..G", None);
    for modifier in [KeyCode::ControlLeft, KeyCode::AltLeft, KeyCode::SuperRight] {
        game.send(modifier, Pressed);
        game.tap(&[KeyCode::KeyR, KeyCode::Tab, KeyCode::KeyD]);
        game.send(modifier, Released);
        game.wait(1);
        game.finish_loading();
        assert_eq!((game.map().size().x, game.at()), (4, [0, 0]));
    }
}

#[test]
fn a_click_beyond_the_edge_walks_towards_it() {
    let mut game = Game::on("..S.\n#G#.", None);
    game.click(IVec2::new(-40, 1));
    assert_eq!(game.at(), [0, 1]);
    game.click(IVec2::new(3, -9));
    assert_eq!(game.at(), [3, 0]);
}

#[test]
fn a_click_leads_round_the_stairs() {
    let mut game = Game::on("...\nSG.", None);
    game.click(IVec2::new(2, 0));
    assert_eq!(game.at(), [2, 0]);
}

#[test]
fn a_click_on_the_hero_and_the_button_both_wait() {
    let mut game = Game::on("S....G", Some(("skeleton", IVec2::new(4, 0))));
    game.click(IVec2::ZERO);
    game.0.world_mut().trigger(Action::Wait);
    game.wait(90);
    let world = game.0.world_mut();
    let monster = world
        .query_filtered::<&OnTile, With<Monster>>()
        .single(world)
        .unwrap()
        .x;
    assert_eq!((game.at(), monster), ([0, 0], 2));
}

#[test]
fn a_push_opens_a_secret_door_and_breaks_a_barrel() {
    let mut game = Game::on("..?..SG", Some(("gem", IVec2::X)));
    game.click(IVec2::new(2, 0));
    assert_eq!(game.map().get(IVec2::new(2, 0)), Some(Tile::OpenDoor));
    game.tap(&[LEFT, LEFT]);
    assert_eq!(game.the::<Hero>().unwrap().gold, 150);

    let mut game = Game::start("--seed 1 --floor 2", 60);
    let map = game.map();
    let barrel = map
        .spawns()
        .iter()
        .find(|it| it.tag == "barrel")
        .unwrap()
        .pos;
    let sides = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y].map(|side| barrel + side);
    let beside = sides.into_iter().find(|&pos| map.is_walkable(pos)).unwrap();
    let world = game.0.world_mut();
    world
        .query_filtered::<&mut OnTile, With<Hero>>()
        .single_mut(world)
        .unwrap()
        .0 = beside;
    game.wait(90);
    game.click(barrel);
    assert_eq!(game.map().get(barrel), Some(Tile::Floor));
    assert_eq!(game.the::<Hero>().unwrap().gold, 5);
}

#[test]
fn spikes_wound_mud_gives_monsters_a_turn_and_a_click_goes_round_both() {
    let mut game = Game::on("...####\nS.....G", None);
    game.lay("spikes", IVec2::X);
    game.click(IVec2::new(2, 0));
    assert_eq!((game.at(), game.run().health), ([2, 0], MAX_HEALTH));
    game.tap(&[LEFT, WAIT]);
    assert_eq!(game.run().health, MAX_HEALTH - 1);

    let mut game = Game::on("S....G", Some(("skeleton", IVec2::new(3, 0))));
    game.lay("mud", IVec2::X);
    game.tap(&[RIGHT]);
    assert!(game.the::<Monster>().unwrap().condition.poised);
}

#[test]
fn the_endless_world_and_the_dungeon_wait_for_each_other_also_in_a_save() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("run.json");
    let state = |game: &mut Game| (game.floor_state(), game.at(), game.run().score);
    keeping(&file, "--seed 7 --autoplay 2").play_out().unwrap();
    let mut game = keeping(&file, "");
    game.tap(&[WAIT]);
    let dungeon = state(&mut game);

    game.tap(&[KeyCode::KeyV]);
    game.press(KeyCode::KeyO);
    let (first, home) = (game.map(), game.map().start());
    assert!(first.is_window() && game.the::<DungeonFog>().unwrap().enabled);
    game.tap(&[KeyCode::KeyV]);
    assert!(game.the::<DungeonReplay>().is_none());
    game.tap(&[WAIT; 20]);
    assert_eq!(game.run().health, MAX_HEALTH, "the start is not safe");

    // Out of the first window.
    let reach = first.distances([home]).unwrap();
    let far = reach.reached().max_by_key(|pos| pos.x).unwrap();
    for step in first.shortest_path(home, far).unwrap().into_iter().skip(1) {
        while !game.map().bounds().grow(-20).contains(step) {
            game.wait(1);
        }
        game.walk_to(step);
    }
    assert_ne!(game.map().bounds(), first.bounds());
    assert!(game.way().len() > 100);
    let endless = |game: &mut Game| {
        game.wait(10);
        let hero = game.the::<Hero>().unwrap().gold;
        (
            game.at(),
            hero,
            game.the::<DungeonFog>().unwrap().explored().clone(),
        )
    };
    let before = endless(&mut game);
    game.quit();

    let mut game = keeping(&file, "");
    assert_eq!(endless(&mut game), before);
    game.press(KeyCode::KeyO);
    assert_eq!(state(&mut game), dungeon);
    game.take_stairs();
    assert_eq!(game.map().floor(), 1);
    game.press(KeyCode::KeyO);
    assert_eq!(endless(&mut game), before);

    game.0.world_mut().resource_mut::<Run>().health = 0;
    game.tap(&[WAIT]);
    game.press(KeyCode::Enter);
    assert!(game.map().is_window() && game.run().health == MAX_HEALTH);
    game.take_stairs();
    assert_eq!((game.map().seed(), game.map().floor()), (7, 1));
}

#[test]
fn the_address_of_the_saved_run_continues_it_and_any_other_offers_it() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("run.json");
    let mut game = keeping(&file, "--seed 7 --floor 2");
    let next = game.way()[2];
    game.walk_to(next);
    let (address, at) = (game.address(), game.at());
    game.quit();
    assert_eq!(keeping(&file, &address).at(), at);

    let mut game = keeping(&file, "--seed 7");
    assert_eq!(game.map().floor(), 0);
    game.press(KeyCode::KeyL);
    assert_eq!((game.address(), game.at()), (address, at));
    game.take_stairs();
    game.press(KeyCode::KeyR);
    game.quit();
    assert_eq!(keeping(&file, "").map().seed(), 8);
}

#[test]
fn a_run_saved_with_eight_generators_goes_on_with_them() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("run.json");
    fs::write(&file, include_str!("samples/crawler-1.json")).unwrap();
    let mut game = keeping(&file, "");
    assert_eq!(
        (game.map().floor(), game.at(), game.run().score),
        (2, [13, 3], 330)
    );
    // No options give these floors any more, so the address stays bare and reloads the save.
    assert_eq!((game.generator().0, &*game.address()), ("cave", ""));
    game.take_stairs();
    assert_eq!(game.generator().0, "labyrinth");
    assert_eq!(game.the::<Hero>().unwrap().steps, 52);
    for name in ["cave", "rooms", "maze", "accretion", "bsp"] {
        game.go(Dungeon::descend);
        assert_eq!(game.generator().0, name);
    }
    game.quit();
    assert_eq!(keeping(&file, "").generator().0, "bsp");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}
