//! Saving and loading whole runs.

use bevy::{ecs::entity_disabling::Disabled, prelude::*};
use bevy_dungeon_gen::prelude::*;
use serde_json::{Value, json};

use crate::game::{Game, Tag, keep, maze};

/// Written by the first release that had saves. Never regenerate it.
const SAMPLE: &str = include_str!("samples/run-1.json");

/// On floor 1 of three that have been played, above a cave that has been seen.
fn played() -> Game {
    let floors = DungeonFloors::default()
        .with_recipe(3.., Recipe::cave().with_size(30, 20))
        .with_theme(1..=1, Theme::Forge);
    let mut game = Game::new((Dungeon::new(keep()).with_seed(u64::MAX), floors));
    for _ in 0..3 {
        game.play_a_little();
        game.descend();
    }
    game.ascend();
    game.ascend();
    game
}

/// Walks from the top floor to one that has not been visited.
fn tour(game: &mut Game) -> Vec<impl PartialEq + std::fmt::Debug + use<>> {
    game.set(DungeonFog::default());
    let floors = (0..5).map(|floor| {
        game.trigger_travel(floor, Arrival::Start);
        game.next_level();
        (game.state(), *game.get::<DungeonTheme>())
    });
    floors.collect()
}

#[test]
fn a_run_comes_back_whole_in_a_new_app_through_any_format() {
    let mut game = played();
    let saved = game.save().with_arrival(IVec2::new(7, 8));
    assert_eq!(
        (saved.seed(), saved.floor(), saved.floors().count()),
        (u64::MAX, 1, 4)
    );
    let expected = tour(&mut game);
    let copies: [SavedRun; 4] = [
        serde_json::from_str(&serde_json::to_string(&saved).unwrap()).unwrap(),
        ron::from_str(&ron::to_string(&saved).unwrap()).unwrap(),
        postcard::from_bytes(&postcard::to_allocvec(&saved).unwrap()).unwrap(),
        saved,
    ];
    for copy in copies {
        let mut game = Game::new(copy);
        assert_eq!(
            (game.get::<Dungeon>().floor, game.arrival()),
            (1, IVec2::new(7, 8))
        );
        assert_eq!(tour(&mut game), expected);
    }
}

#[test]
fn loading_takes_back_what_happened_since_and_is_no_climb() {
    let mut game = Game::new(Dungeon::new(keep()));
    game.descend();
    game.kill(0);
    let (saved, state) = (game.save(), game.state());
    game.play_a_little();
    game.descend();
    game.play_a_little();

    game.app
        .add_observer(|leaving: On<DungeonLeaving>| assert_eq!(leaving.floor, 1));
    game.set(saved);
    assert_eq!(game.get::<Dungeon>().floor, 1);
    game.next_level();
    assert_eq!((game.arrival(), game.state()), (state.0.start(), state));
    assert_eq!((game.descend().floor, game.spawns().len()), (2, 6));
    assert_eq!(game.log().forgotten, [0; 0]);
}

#[test]
fn saving_and_loading_work_in_every_state() {
    let mut source = played();
    let (saved, state) = (source.save(), source.state());
    let states: [fn(&mut Game); 7] = [
        |game| game.get_mut::<Dungeon>().descend(),
        |game| {
            game.get_mut::<Dungeon>().seed = 5;
            game.app.update();
        },
        |game| {
            game.set(maze(0, 0));
            game.next_failure();
        },
        |game| {
            game.set(DungeonReplay::default());
            game.run_until(Game::has::<DungeonPlayback>);
        },
        |game| game.set(Disabled),
        |game| game.set(DungeonMap::new("S.G".parse().unwrap())),
        |game| {
            let other = game.save();
            game.set(other);
            game.app.update();
        },
    ];
    for enter in states {
        let mut game = Game::new((maze(21, 11), DungeonFog::default()));
        enter(&mut game);
        assert_eq!(game.save().floors().collect::<Vec<_>>(), [0]);
        game.set(saved.clone());
        assert_eq!(
            game.save().floor(),
            1,
            "a run counts from the moment it is loaded"
        );
        game.remove::<Disabled>();
        game.next_level();
        game.idle();
        assert_eq!(game.state(), state);
    }
    let mut game = Game::empty(());
    game.set(maze(21, 11));
    assert!(matches!(
        game.dungeons(|dungeons, root| dungeons.save(root)),
        Err(DungeonError::NoLevel(_))
    ));
}

#[test]
fn a_journey_asked_for_right_after_loading_is_made_in_the_loaded_run() {
    let mut source = played();
    let saved = source.save();
    source.ascend();
    let mut game = Game::new((maze(21, 11), DungeonFog::default()));
    game.set(saved);
    game.get_mut::<Dungeon>().ascend();
    game.run_until(|game| game.log().ready.len() == 3);
    assert_eq!(
        (game.state(), game.arrival()),
        (source.state(), source.arrival())
    );
}

#[test]
fn a_root_with_a_custom_step_keeps_its_recipe_and_visited_floors_keep_their_maps() {
    let mut game = Game::new(Dungeon::new(Recipe::cave().with_step(Tag("old"))));
    game.descend();
    let json = serde_json::to_string(&game.save()).unwrap();
    let own = Dungeon::new(Recipe::rooms().with_step(Tag("new")));
    let mut game = Game::new((own, serde_json::from_str::<SavedRun>(&json).unwrap()));
    let tags = [1, 0, 2].map(|floor| {
        game.trigger_travel(floor, Arrival::Start);
        game.next_level();
        game.map().spawns()[0].tag.clone()
    });
    assert_eq!(tags, ["old", "old", "new"]);
}

#[test]
fn a_loaded_floor_can_be_replayed() {
    let json = serde_json::to_string(&played().save()).unwrap();
    let mut game = Game::new(serde_json::from_str::<SavedRun>(&json).unwrap());
    game.set(DungeonReplay {
        frame: usize::MAX,
        keep_open: true,
        ..default()
    });
    game.run_until(Game::has::<DungeonPlayback>);
    let unedited = keep().generate_floor(u64::MAX, 1).unwrap();
    assert!(game.get::<DungeonPlayback>().rows().eq(unedited.rows()));
}

#[test]
fn the_kept_sample_opens_though_its_recipes_would_give_other_maps() {
    let mut game = Game::new((
        serde_json::from_str::<SavedRun>(SAMPLE).unwrap(),
        DungeonFog::default(),
    ));
    assert_eq!(
        game.map().to_string().trim(),
        "#######\n#G.AaS#\n#.#...#\n#######"
    );
    assert_eq!(
        (game.arrival(), game.keys().len(), game.spawns()),
        (IVec2::new(4, 1), 0, [1].into())
    );
    assert_eq!(
        (game.explored().len(), game.get::<DungeonTheme>().0),
        (4, Theme::Cavern)
    );
    game.ascend();
    assert_eq!(
        (game.map().get(IVec2::new(3, 2)), game.arrival()),
        (Some(Tile::OpenDoor), IVec2::new(5, 2))
    );
    game.descend();
    game.descend();
    assert_eq!(
        (game.map().size().x, game.map().seed(), game.arrival()),
        (21, u64::MAX, IVec2::new(1, 2))
    );

    game.trigger_travel(9, Arrival::Start);
    game.next_level();
    assert_eq!(
        game.map().terrain_at(IVec2::new(-2, 4)).unwrap().name,
        "acid"
    );

    let written: Value =
        serde_json::to_value(serde_json::from_str::<SavedRun>(SAMPLE).unwrap()).unwrap();
    assert_eq!(written, serde_json::from_str::<Value>(SAMPLE).unwrap());
}

#[test]
fn a_damaged_or_newer_save_is_refused_with_the_cause() {
    let sample: Value = serde_json::from_str(SAMPLE).unwrap();
    for (pointer, value, cause) in [
        ("/version", json!(2), "format version 2"),
        ("/seed", json!("-1"), "`seed` must be"),
        ("/floor", json!(7), "floor 7, which is not in `floors`"),
        ("/floors/0/floor", json!(1), "floor 1 is in `floors` twice"),
        (
            "/floors/1/gone_keys",
            json!([1]),
            "`gone_keys` of floor 1 holds 1",
        ),
        (
            "/floors/1/gone_spawns",
            json!([[5, 1], [9, 9]]),
            "`gone_spawns` of floor 1 holds [9, 9]",
        ),
        ("/floors/1/map/start", json!([0, 0]), "not on floor"),
    ] {
        let mut damaged = sample.clone();
        *damaged.pointer_mut(pointer).unwrap() = value;
        let error = serde_json::from_value::<SavedRun>(damaged)
            .unwrap_err()
            .to_string();
        assert!(error.contains(cause), "{error}");
    }
    for end in 0..SAMPLE.trim_end().len() {
        assert!(serde_json::from_str::<SavedRun>(&SAMPLE[..end]).is_err());
    }

    let mut lost = sample;
    lost["arrival"] = json!([i32::MAX, i32::MIN]);
    let mut game = Game::new(serde_json::from_value::<SavedRun>(lost).unwrap());
    assert!(game.map().bounds().contains(game.arrival()));
}
