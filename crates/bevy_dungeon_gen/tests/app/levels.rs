//! Asking for levels, and what becomes of the old ones.

use std::{
    any::TypeId,
    sync::{Mutex, mpsc},
    thread,
};

use bevy::{
    ecs::schedule::{LogLevel, ScheduleBuildSettings},
    prelude::*,
};
use bevy_dungeon_gen::{
    dungeon_gen::{CustomStep, Draft, Error, Rng, StepError},
    prelude::*,
};
use bevy_ecs_tilemap::prelude::*;

use crate::game::{Game, keep, maze};

#[test]
fn the_default_dungeon_is_one_tilemap_with_every_tile() {
    let mut game = Game::new(Dungeon::default());
    let map = Recipe::default().generate(0).unwrap();
    assert_eq!(game.map(), map);
    game.assert_map_drawn();
    let tilemaps: Vec<_> = game
        .all::<TilemapSize>()
        .into_iter()
        .map(|(size, at)| (size.into(), at))
        .collect();
    assert_eq!(tilemaps, [(map.size(), Vec2::ZERO)]);
}

#[test]
fn a_key_an_event_and_a_change_each_make_a_new_level() {
    let mut game = Game::new((
        maze(21, 11).with_seed(u64::MAX),
        RegenerateOnKey(KeyCode::KeyR),
    ));
    let entity = game.root;
    game.world().trigger(Regenerate { entity });
    assert_eq!(game.next_level().seed, 0);

    game.world().init_resource::<ButtonInput<KeyCode>>();
    for key in [KeyCode::KeyT, KeyCode::KeyR] {
        game.world()
            .resource_mut::<ButtonInput<KeyCode>>()
            .press(key);
        game.app.update();
        game.world().resource_mut::<ButtonInput<KeyCode>>().clear();
    }
    assert_eq!(game.next_level().seed, 1);

    game.get_mut::<Dungeon>().recipe = Recipe::cave();
    game.next_level();
    assert_eq!(game.map(), Recipe::cave().generate(1).unwrap());
    game.assert_map_drawn();
    game.idle();
    assert_eq!(game.log().ready.len(), 4);
}

#[test]
fn a_failure_keeps_the_old_level_and_both_events_are_messages_too() {
    let mut game = Game::new(maze(21, 11));
    let ready: Vec<_> = game
        .world()
        .resource_mut::<Messages<DungeonReady>>()
        .drain()
        .collect();
    assert_eq!(ready, game.log().ready);

    let (map, root) = (game.map(), game.root);
    let monster = game.world().spawn(InDungeon(root)).id();
    game.set(maze(0, 5));
    assert!(matches!(
        game.next_failure(),
        DungeonError::Map(Error::Size(_))
    ));
    assert_eq!(game.world().resource::<Messages<DungeonFailed>>().len(), 1);
    assert_eq!(game.map(), map);
    assert!(game.world().get_entity(monster).is_ok());
    game.assert_map_drawn();
}

/// A step that tells which thread it runs on, and then waits to be let go.
struct Gate(mpsc::Sender<thread::ThreadId>, Mutex<mpsc::Receiver<()>>);

impl CustomStep for Gate {
    fn name(&self) -> &str {
        "gate"
    }

    fn run(&self, _: &mut Draft, _: &mut Rng) -> Result<(), StepError> {
        self.0.send(thread::current().id()).unwrap();
        self.1.lock().unwrap().recv().unwrap_err();
        Ok(())
    }
}

/// Starts a level that is not finished until the result is dropped.
fn start_slow_level(game: &mut Game) -> mpsc::Sender<()> {
    let ((entered, thread), (release, released)) = (mpsc::channel(), mpsc::channel());
    game.set(Dungeon::new(
        Recipe::maze().with_step(Gate(entered, released.into())),
    ));
    game.app.update();
    assert_ne!(thread.recv().unwrap(), thread::current().id());
    release
}

#[test]
fn the_old_level_stays_while_another_thread_works_and_the_last_request_wins() {
    let mut game = Game::new(maze(21, 11));
    let old = game.map();
    let release = start_slow_level(&mut game);
    game.idle();
    assert_eq!(game.map(), old);
    game.assert_map_drawn();

    (1..=5).for_each(|seed| game.set(maze(31, 15).with_seed(seed)));
    game.app.update();
    drop(release);
    assert_eq!(game.next_level().seed, 5);
    game.idle();
    assert_eq!(game.log().ready.len(), 2);
}

#[test]
fn despawning_the_root_removes_everything_even_while_generating() {
    let mut game = Game::empty(());
    game.idle();
    let without_root = game.count::<()>() - 1;
    game.set((Dungeon::new(Recipe::rooms()), DungeonWalls));
    game.next_level();
    let root = game.root;
    game.world()
        .spawn((InDungeon(root), children![Name::new("sword")]));

    let release = start_slow_level(&mut game);
    game.world().despawn(root);
    drop(release);
    game.idle();
    assert_eq!(game.count::<()>(), without_root);
    assert_eq!(game.log().ready.len(), 1);
}

#[test]
fn a_thousand_levels_of_changing_sizes_leave_entities_and_assets_flat() {
    let folder = tempfile::tempdir().unwrap();
    let mut game = Game::with_assets(folder.path());
    game.set(DungeonWalls);
    let mut counts = Vec::new();
    for round in 0..1000 {
        let step = round % 50;
        let recipe = Recipe::preset(Recipe::PRESETS[step % 8]).unwrap();
        let (width, height) = if step == 25 {
            (200, 150)
        } else {
            (16 + step * 7 % 30, 16 + step * 11 % 20)
        };
        game.set(Dungeon::new(recipe.with_size(width as u32, height as u32)));
        game.set(DungeonTheme(Theme::ALL[step % 5]));
        game.next_level();
        if step == 49 {
            counts.push((
                game.count::<()>(),
                game.world().resource::<Assets<Image>>().len(),
            ));
        }
    }
    assert_eq!(counts, [counts[0]; 20]);
    game.assert_map_drawn();
}

#[test]
fn a_new_level_reuses_the_tile_entities() {
    let mut game = Game::new(maze(31, 21));
    let tiles = game.entities::<With<TilePos>>();
    game.set(maze(31, 21).with_seed(1));
    game.next_level();
    assert_eq!(game.entities::<With<TilePos>>(), tiles);
}

#[test]
fn the_games_entities_go_with_the_level_that_they_were_in() {
    let mut game = Game::empty(());
    let root = game.root;
    game.set(maze(21, 11));
    let early = game.world().spawn(InDungeon(root)).id();
    let child = game.world().spawn(ChildOf(root)).id();
    game.app
        .add_observer(|ready: On<DungeonReady>, mut commands: Commands| {
            commands.spawn((Name::new("hero"), InDungeon(ready.entity)));
        });
    game.next_level();
    assert!(game.world().get_entity(early).is_ok());

    game.set(maze(21, 11).with_seed(1));
    game.next_level();
    assert!(game.world().get_entity(early).is_err());
    assert!(game.world().get_entity(child).is_ok());
    assert_eq!(game.count::<(With<Name>, With<InDungeon>)>(), 1);
}

#[test]
fn stairs_line_up_going_down_and_coming_back() {
    let mut game = Game::new(Dungeon::new(Recipe::cave()));
    let (top, top_map) = (game.log().ready[0], game.map());
    game.get_mut::<Dungeon>().descend();
    let below = game.next_level();
    assert_eq!(
        (below.floor, below.start, below.arrival),
        (1, top.goal, top.goal)
    );

    game.get_mut::<Dungeon>().ascend();
    assert_eq!(game.next_level().arrival, top.goal);
    assert_eq!(game.map(), top_map);
}

#[test]
fn a_saved_map_wins_over_the_dungeon_inserted_with_it_until_that_changes() {
    let saved: Map = "S.#\n#.G".parse().unwrap();
    let mut game = Game::new((maze(21, 11), DungeonMap::new(saved.clone())));
    game.idle();
    assert_eq!(game.map(), saved);
    game.assert_map_drawn();

    game.get_mut::<Dungeon>().descend();
    assert_eq!(game.next_level().floor, 1);

    // Loading in `Update`, as a game would, takes another path through the schedule.
    let load = (maze(31, 11), DungeonMap::new(saved.clone()));
    let mut load = Some((game.root, load));
    game.app.add_systems(Update, move |mut commands: Commands| {
        if let Some((root, load)) = load.take() {
            commands.entity(root).insert(load);
        }
    });
    game.idle();
    assert_eq!((game.map(), game.log().ready.len()), (saved, 3));
}

#[test]
fn no_two_systems_are_ambiguous() {
    let assets = (AssetPlugin::default(), ImagePlugin::default());
    let mut game = Game::empty((assets, TransformPlugin, bevy::input::InputPlugin));
    game.app.configure_schedules(ScheduleBuildSettings {
        ambiguity_detection: LogLevel::Error,
        ..default()
    });
    game.set(Dungeon::default());
    assert_eq!(game.next_level().seed, 0);
}

#[test]
fn every_public_component_is_reflected() {
    let mut game = Game::new(maze(21, 11));
    let registry = game.world().resource::<AppTypeRegistry>().clone();
    let registry = registry.read();
    macro_rules! check {
        ($($component:ty),*) => {$(
            let data = registry.get_type_data::<ReflectComponent>(TypeId::of::<$component>());
            assert!(data.is_some(), stringify!($component));
        )*};
    }
    check!(
        Dungeon,
        DungeonContents,
        DungeonMinimap,
        Glide,
        MinimapMark,
        OnTile,
        StepKeys,
        DungeonDoor,
        DungeonFigure,
        DungeonFog,
        DungeonCamera,
        DungeonFloors,
        DungeonTileSize,
        SavedRun,
        SpawnId,
        DungeonGoal,
        DungeonKey,
        DungeonLock,
        DungeonMap,
        DungeonPlayback,
        DungeonRecipe,
        DungeonReplay,
        DungeonRoom,
        DungeonSpawn,
        DungeonStart,
        DungeonStreaming,
        DungeonTheme,
        DungeonTileset,
        DungeonViewer,
        DungeonWalls,
        Fogged,
        InDungeon,
        RegenerateOnKey,
        StreamAround,
        WallSector
    );

    // What an inspector does.
    *game
        .get_mut::<Dungeon>()
        .path_mut::<u32>("recipe.size.x")
        .unwrap() = 41;
    game.next_level();
    assert_eq!(game.map().size(), UVec2::new(41, 11));
}

#[test]
fn touching_a_dungeon_changes_nothing_but_inserting_it_again_restarts() {
    let mut game = Game::new((Dungeon::new(keep()), DungeonFloors::default()));
    let fresh = game.state();
    game.play_a_little();
    let played = game.state();
    for _ in 0..5 {
        game.get_mut::<Dungeon>().ascend();
        game.get_mut::<DungeonFloors>().set_changed();
        game.idle();
    }
    assert_eq!((game.log().ready.len(), game.state()), (1, played));

    game.set(Dungeon::new(keep()));
    game.next_level();
    assert_eq!(game.state(), fresh);
}

#[test]
fn a_map_inserted_on_failure_is_not_generated_over() {
    let fallback: Map = "S.#\n#.G".parse().unwrap();
    let mut game = Game::empty(());
    let map = DungeonMap::new(fallback.clone());
    game.app
        .add_observer(move |failed: On<DungeonFailed>, mut commands: Commands| {
            commands
                .entity(failed.entity)
                .insert((maze(21, 11).with_floor(3), map.clone()));
        });
    game.set(maze(0, 0));
    game.next_level();
    game.idle();
    assert_eq!((game.map(), game.log().ready.len()), (fallback, 1));
    assert_eq!(game.descend().floor, 4);
}

#[test]
fn an_inserted_map_brings_its_seed_and_floor_and_is_entered_at_its_start() {
    for floor in [0, 1] {
        let map = keep().generate_floor(5, floor).unwrap();
        let mut game = Game::new(Dungeon::new(keep()).with_seed(5).with_floor(2));
        game.play_a_little();
        *game.get_mut::<DungeonMap>() = DungeonMap::new(map.clone());
        game.next_level();
        assert_eq!(game.arrival(), map.start());
        game.descend();
        assert_eq!(game.map(), keep().generate_floor(5, floor + 1).unwrap());
    }
}

#[test]
fn observers_may_despawn_the_root_at_any_point_of_a_journey() {
    fn despawn_on<E: EntityEvent>(event: On<E>, mut commands: Commands) {
        commands.entity(event.event_target()).try_despawn();
    }
    for moment in 0..3 {
        let mut game = Game::new((Dungeon::new(keep()), DungeonWalls));
        game.dungeons(|dungeons, root| dungeons.forget(root, ..));
        match moment {
            0 => game.app.add_observer(despawn_on::<DungeonLeaving>),
            1 => game.app.add_observer(despawn_on::<DungeonForgotten>),
            _ => game.app.add_observer(despawn_on::<DungeonReady>),
        };
        game.get_mut::<Dungeon>().descend();
        game.run_until(|game| game.app.world().get_entity(game.root).is_err());
        game.idle();
        assert_eq!(game.count::<Or<(With<InDungeon>, With<TilePos>)>>(), 0);
    }
}
