//! The camera component.

use std::time::Duration;

use bevy::{camera::visibility::RenderLayers, prelude::*, time::TimeUpdateStrategy};
use bevy_dungeon_gen::prelude::*;

use crate::game::{Game, flat, maze};

const SCREEN: Vec2 = Vec2::new(640.0, 480.0);

fn watching(root: impl Bundle, settings: DungeonCamera) -> (Game, Entity) {
    let mut game = Game::new(root);
    game.app
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(
            20,
        )));
    let camera = game.world().spawn((flat(1.0), settings)).id();
    (game, camera)
}

/// After one more frame: the middle of the view, and the screen pixels to a unit of the world.
fn view(game: &mut Game, camera: Entity) -> (Vec2, f32) {
    game.app.update();
    let camera = game.world().entity(camera);
    let (transform, Projection::Orthographic(lens)) =
        camera.components::<(&Transform, &Projection)>()
    else {
        panic!("not a 2D camera");
    };
    (transform.translation.xy(), 1.0 / lens.scale)
}

#[test]
fn it_fits_any_level_as_large_as_whole_pixels_allow() {
    for (width, height, zoom) in [
        (5, 5, 6.0),
        (13, 9, 3.0),
        (20, 15, 2.0),
        (21, 11, 1.0),
        (40, 30, 1.0),
        (80, 50, 0.5),
        (11, 120, 0.25),
    ] {
        let (mut game, camera) = watching(maze(width, height), DungeonCamera::fit());
        let (middle, found) = view(&mut game, camera);
        assert!(
            (found - zoom).abs() < 1e-4 && middle.length() < 1e-3,
            "{width}x{height}: {found} at {middle}"
        );
    }
}

#[test]
fn it_allows_for_margins_dense_screens_and_moved_roots() {
    let place = Transform::from_xyz(500.0, -70.0, 0.0)
        .with_rotation(Quat::from_rotation_z(90_f32.to_radians()))
        .with_scale(Vec3::splat(2.0));
    let settings = DungeonCamera {
        margin: Vec2::new(0.0, 30.0),
        ..default()
    };
    // Turned, the level is 144 pixels of art high. That fits three times in 420, but not in 360.
    let (mut game, camera) = watching((maze(7, 5), place), settings);
    let (middle, zoom) = view(&mut game, camera);
    assert!(
        middle.abs_diff_eq(Vec2::new(500.0, -70.0), 1e-2) && (zoom - 1.5).abs() < 1e-4,
        "{zoom}"
    );

    let mut lens = game.world().get_mut::<Camera>(camera).unwrap();
    lens.computed.target_info.as_mut().unwrap().scale_factor = 3.0;
    let physical = view(&mut game, camera).1 * 3.0;
    assert!((physical - 1.0).abs() < 1e-4, "{physical}");
}

#[test]
fn it_fits_all_levels_on_its_layers() {
    let (mut game, camera) = watching(maze(11, 11), DungeonCamera::fit());
    game.world()
        .spawn((maze(11, 11), Transform::from_xyz(400.0, 0.0, 0.0)));
    game.world().spawn((maze(99, 99), RenderLayers::layer(1)));
    game.run_until(|game| game.log().ready.len() == 3);
    assert_eq!(view(&mut game, camera), (Vec2::new(200.0, 0.0), 1.0));
}

#[test]
fn it_cuts_to_a_target_glides_after_it_on_whole_pixels_and_stops_at_the_edges() {
    let (mut game, camera) = watching(maze(101, 101), DungeonCamera::fit());
    let hero = game
        .world()
        .spawn(Transform::from_xyz(100.0, 50.0, 0.0))
        .id();
    game.world().entity_mut(camera).insert(DungeonCamera {
        tiles_in_view: 16.0,
        ..DungeonCamera::follow(hero)
    });
    assert_eq!(view(&mut game, camera), (Vec2::new(100.0, 50.0), 2.0));

    game.world()
        .entity_mut(hero)
        .insert(Transform::from_xyz(800.0, 50.0, 0.0));
    let xs: Vec<_> = (0..100).map(|_| view(&mut game, camera).0.x).collect();
    assert!(xs.is_sorted() && xs[0] < 300.0 && xs.iter().all(|x| (2.0 * x).fract() == 0.0));
    assert_eq!(xs[99], 101.0 * 8.0 - SCREEN.x / 4.0);

    game.world()
        .get_mut::<DungeonCamera>(camera)
        .unwrap()
        .stops_at_edges = false;
    game.descend();
    assert_eq!(view(&mut game, camera).0, Vec2::new(800.0, 50.0));

    game.world().despawn(hero);
    assert!(view(&mut game, camera).1 < 0.3);
}

#[test]
fn nonsense_leaves_the_camera_usable() {
    let (mut game, camera) = watching(maze(21, 11), DungeonCamera::fit());
    let hero = game.world().spawn(Transform::default()).id();
    for value in [0.0, -1.0, f32::NAN, f32::INFINITY] {
        for target in [None, Some(hero)] {
            let settings = DungeonCamera {
                target,
                tiles_in_view: value,
                rate: value,
                margin: Vec2::splat(value),
                ..default()
            };
            game.world().entity_mut(camera).insert(settings);
            let (middle, zoom) = view(&mut game, camera);
            assert!(
                middle.is_finite() && zoom.is_finite() && zoom > 0.0,
                "{settings:?}"
            );
        }
    }
}
