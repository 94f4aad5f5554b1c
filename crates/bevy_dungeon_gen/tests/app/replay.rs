//! Replays.

use std::time::Duration;

use bevy::{prelude::*, time::TimeUpdateStrategy};
use bevy_dungeon_gen::prelude::*;

use crate::game::{Game, maze};

/// Each update is a tenth of a second.
fn watching(dungeon: Dungeon, replay: DungeonReplay) -> Game {
    let mut game = Game::new(dungeon);
    game.app
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(
            100,
        )));
    game.set(replay);
    game.run_until(Game::has::<DungeonPlayback>);
    game
}

#[test]
fn it_plays_from_solid_rock_to_the_map_and_removes_itself() {
    let mut game = watching(maze(21, 11), default());
    let (map, start) = (game.map(), game.entities::<With<DungeonStart>>()[0]);
    assert!(
        game.get::<DungeonPlayback>()
            .tiles()
            .all(|(_, tile)| tile == Tile::Wall)
    );
    assert_eq!(game.world().get(start), Some(&Visibility::Hidden));

    let mut updates = 0;
    while game.has::<DungeonReplay>() {
        let frame = game.get::<DungeonPlayback>().clone();
        game.assert_drawn(&frame, map.bounds());
        game.app.update();
        updates += 1;
        assert!(
            updates < 70,
            "one long step and a short one take under seven seconds"
        );
    }
    assert!(updates > 40);
    assert_eq!(game.world().resource::<Messages<ReplayFinished>>().len(), 1);
    assert_eq!(game.world().get(start), Some(&Visibility::Inherited));
    assert_eq!((game.map(), game.log().ready.len()), (map, 1));
    game.assert_map_drawn();
    assert!(
        game.drawn()
            .values()
            .all(|(_, color)| *color == Color::WHITE)
    );
}

#[test]
fn speed_scales_the_pace_and_nonsense_stands_still() {
    let frames_in_a_second = |paused, speed| {
        let mut game = watching(
            maze(41, 41),
            DungeonReplay {
                paused,
                speed,
                ..default()
            },
        );
        (0..10).for_each(|_| game.app.update());
        game.get::<DungeonReplay>().frame
    };
    let normal = frames_in_a_second(false, 1.0);
    assert!(normal > 50 && frames_in_a_second(false, 3.0).abs_diff(3 * normal) <= 3);
    for (paused, speed) in [(true, 1.0), (false, 0.0), (false, -1.0), (false, f32::NAN)] {
        assert_eq!(frames_in_a_second(paused, speed), 0);
    }
}

#[test]
fn scrubbing_both_ways_shows_each_frame_with_its_highlights() {
    let dungeon = Dungeon::new(Recipe::labyrinth().with_size(30, 20));
    let mut oracle = dungeon.recipe.record(0, 0).unwrap().1.play();
    let mut game = watching(
        dungeon,
        DungeonReplay {
            paused: true,
            ..default()
        },
    );
    let (count, mut highlighted) = (oracle.replay().frame_count(), 0);
    for frame in (0..40).map(|n| n * 37 % count).chain([usize::MAX]) {
        game.get_mut::<DungeonReplay>().frame = frame;
        game.app.update();
        oracle.seek(frame, |_| {});
        game.assert_drawn(&oracle, oracle.bounds());
        let lit: Vec<_> = oracle
            .highlights()
            .into_iter()
            .map(|(pos, _)| pos)
            .collect();
        assert!(
            game.drawn()
                .iter()
                .all(|(pos, (_, color))| (*color != Color::WHITE) == lit.contains(pos))
        );
        highlighted += lit.len();
    }
    assert!(highlighted > 0);
    assert_eq!(game.get::<DungeonReplay>().frame, count - 1);
}

#[test]
fn a_new_level_replays_itself_and_stopping_shows_the_edited_map() {
    let mut game = watching(
        maze(21, 11),
        DungeonReplay {
            frame: 30,
            ..default()
        },
    );
    game.set(maze(31, 15));
    game.next_level();
    assert_eq!(game.get::<DungeonPlayback>().size(), UVec2::new(31, 15));
    assert!(game.get::<DungeonReplay>().frame < 5);

    game.edit(2, 2, Tile::Water);
    let root = game.root;
    game.world().entity_mut(root).remove::<DungeonReplay>();
    game.app.update();
    game.assert_map_drawn();
}

#[test]
fn stopping_while_the_next_level_is_being_recorded_shows_that_level() {
    let mut game = watching(maze(21, 11), default());
    game.set(maze(31, 15));
    game.app.update();
    let root = game.root;
    game.world().entity_mut(root).remove::<DungeonReplay>();
    game.next_level();
    game.assert_map_drawn();
}

#[test]
fn after_a_failed_request_the_level_on_show_is_replayed() {
    let mut game = Game::new(maze(21, 11));
    game.set(maze(0, 0));
    game.next_failure();
    game.set(DungeonReplay::default());
    game.run_until(Game::has::<DungeonPlayback>);
    assert_eq!(game.get::<DungeonPlayback>().size(), UVec2::new(21, 11));
}

#[test]
fn a_typed_map_has_nothing_to_replay() {
    let mut game = Game::typed("S.G");
    game.set(DungeonReplay::default());
    assert!(matches!(game.next_failure(), DungeonError::NoRecipe));
    assert!(!game.has::<DungeonReplay>());
}
