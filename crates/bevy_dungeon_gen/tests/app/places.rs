//! World and tile positions under transforms.

use bevy::prelude::*;
use bevy_dungeon_gen::prelude::*;

use crate::game::{Game, maze};

const MAP: &str = "\
S.#~
#..G";

#[test]
fn a_level_is_centred_with_y_up() {
    let mut game = Game::typed(MAP);
    let ready = game.log().ready[0];
    assert_eq!(
        (ready.start, ready.goal),
        (Vec2::new(-24.0, 8.0), Vec2::new(24.0, -8.0))
    );
    assert_eq!(game.all::<DungeonStart>()[0].1, ready.start);
    assert_eq!(game.all::<DungeonGoal>()[0].1, ready.goal);
    let root = game.root;
    for marker in game.entities::<Or<(With<DungeonStart>, With<DungeonGoal>)>>() {
        assert_eq!(game.world().get(marker), Some(&ChildOf(root)));
    }

    game.dungeons(|dungeons, _| {
        let level = dungeons.single().unwrap();
        let tile = |x, y| level.world_to_tile(Vec2::new(x, y));
        assert_eq!(tile(-32.0, -16.0), Some(IVec2::ZERO));
        assert_eq!(tile(31.9, 15.9), Some(IVec2::new(3, 1)));
        for (x, y) in [
            (32.0, 0.0),
            (-32.1, 0.0),
            (0.0, 16.0),
            (f32::NAN, 0.0),
            (f32::MAX, 0.0),
        ] {
            assert_eq!(tile(x, y), None, "at {x}, {y}");
        }
        let top_row = [-24.0, -8.0, 8.0, 24.0, 40.0].map(|x| level.can_walk_at(Vec2::new(x, 8.0)));
        assert_eq!(top_row, [true, true, false, false, false]);
    });
}

#[test]
fn positions_are_right_in_the_frame_of_spawning_under_nested_transforms() {
    let mut game = Game::empty(TransformPlugin);
    let quarter_turn = Transform::from_rotation(Quat::from_rotation_z(90_f32.to_radians()));
    let parent = game
        .world()
        .spawn(quarter_turn.with_translation(Vec3::X * 1000.0))
        .id();
    let stretched = Transform::from_scale(Vec3::new(2.0, 3.0, 1.0));
    game.set((
        DungeonMap::new(MAP.parse().unwrap()),
        stretched,
        ChildOf(parent),
    ));
    game.app.add_observer(
        |ready: On<DungeonReady>, start: Single<&GlobalTransform, With<DungeonStart>>| {
            assert!(start.translation().xy().abs_diff_eq(ready.start, 0.01));
        },
    );

    // (-24, 8) stretched is (-48, 24), and turned is (-24, -48).
    let start = game.next_level().start;
    assert!(start.abs_diff_eq(Vec2::new(976.0, -48.0), 0.01), "{start}");
    game.dungeons(|dungeons, root| {
        let level = dungeons.get(root).unwrap();
        for (pos, _) in level.tiles() {
            assert_eq!(level.world_to_tile(level.tile_to_world(pos)), Some(pos));
        }
        let water = level.wall_rects(TileRect::new(IVec2::new(2, 1), IVec2::splat(9)));
        let [
            WallRect {
                center,
                size,
                rotation,
            },
        ] = water[..]
        else {
            panic!("{water:?}")
        };
        assert!(center.abs_diff_eq(Vec2::new(976.0, 32.0), 0.01), "{center}");
        assert!(size.abs_diff_eq(Vec2::new(64.0, 48.0), 0.01), "{size}");
        assert!((rotation.as_degrees() - 90.0).abs() < 0.01);
    });
}

#[test]
fn a_root_squashed_to_nothing_has_no_tiles_in_the_world() {
    let mut game = Game::new((maze(21, 11), Transform::from_scale(Vec3::ZERO)));
    assert!(game.dungeons(|dungeons, _| dungeons.at(Vec2::ZERO).is_none()));
}

#[test]
fn several_dungeons_keep_to_themselves() {
    let mut game = Game::new(maze(21, 11));
    let other = game
        .world()
        .spawn((maze(11, 31), Transform::from_xyz(5000.0, 0.0, 0.0)))
        .id();
    assert_eq!(game.next_level().entity, other);
    let (first, map) = (game.root, game.map());
    game.dungeons(|dungeons, _| {
        let root_at = |x| {
            dungeons
                .at(Vec2::new(x, 0.0))
                .map(|(level, _)| level.root())
        };
        assert_eq!(
            [0.0, 2500.0, 5000.0].map(root_at),
            [Some(first), None, Some(other)]
        );
        assert!(dungeons.single().is_none());
    });

    game.world().trigger(Regenerate { entity: other });
    game.next_level();
    game.world().despawn(other);
    game.app.update();
    assert_eq!(game.map(), map);
    assert_eq!(game.count::<With<DungeonStart>>(), 1);
    game.assert_map_drawn();
}
