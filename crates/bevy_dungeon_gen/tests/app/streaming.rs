//! Large maps and cameras.

use bevy::{
    camera::{CameraProjection, RenderTargetInfo},
    prelude::*,
};
use bevy_dungeon_gen::prelude::*;
use bevy_ecs_tilemap::prelude::*;

use crate::game::{Game, maze};

const SIDE: u32 = 1000;

fn large_game() -> Game {
    let folder = tempfile::tempdir().unwrap();
    let mut game = Game::with_assets(folder.path());
    game.set(maze(SIDE, SIDE));
    game.next_level();
    game
}

/// A camera for a 640x480 window, filled in as the renderer would.
fn camera(mut projection: impl CameraProjection) -> Camera {
    projection.update(640.0, 480.0);
    let mut camera = Camera::default();
    camera.computed.clip_from_view = projection.get_clip_from_view();
    camera.computed.target_info = Some(RenderTargetInfo {
        physical_size: UVec2::new(640, 480),
        scale_factor: 1.0,
    });
    camera
}

fn flat(scale: f32) -> Camera {
    camera(OrthographicProjection {
        scale,
        ..OrthographicProjection::default_2d()
    })
}

fn assert_drawn_around(game: &mut Game, x: i32, y: i32, reach: IVec2) {
    let map = game.map();
    let area = TileRect::new(IVec2::new(x, y) - reach, 2 * reach + 1);
    game.assert_drawn(&map, area.intersect(map.bounds()));
}

fn overviews(game: &mut Game) -> usize {
    game.count::<(With<Sprite>, Without<DungeonFigure>)>()
}

#[test]
fn without_a_camera_there_are_no_tile_entities_but_the_map_works() {
    let mut game = large_game();
    game.world().spawn(Camera {
        is_active: false,
        ..flat(1.0)
    });
    game.edit(700, 700, Tile::Water);
    game.app.update();
    assert_eq!(game.count::<With<TilePos>>(), 0);

    let there = game.on_tile(700, 700);
    game.world().spawn((flat(1.0), there));
    game.app.update();
    assert_eq!(game.map().get(IVec2::splat(700)), Some(Tile::Water));
    assert_drawn_around(&mut game, 700, 700, IVec2::new(20, 15));
}

#[test]
fn tiles_keep_up_with_jumps_from_a_pool_that_stops_growing() {
    let mut game = large_game();
    let camera = game.world().spawn(flat(1.0)).id();
    let mut ever = std::collections::HashSet::new();
    for jump in 0..60 {
        let (x, y) = (jump * 333 % 1000, jump * 111 % 1000);
        if jump % 20 == 10 {
            game.get_mut::<Dungeon>().seed += 1;
            game.next_level();
        }
        let there = game.on_tile(x, y);
        game.world().entity_mut(camera).insert(there);
        game.app.update();
        assert_drawn_around(&mut game, x, y, IVec2::new(20, 15));
        ever.extend(game.entities::<With<TilePos>>());
    }
    assert!(
        ever.len() <= 3 * 2 * 32 * 32,
        "{} tile entities",
        ever.len()
    );
}

#[test]
fn a_close_up_keeps_its_tiles_beside_a_minimap() {
    let mut game = large_game();
    let (here, there) = (game.on_tile(100, 100), game.on_tile(900, 200));
    let minimap = game.world().spawn(flat(40.0)).id();
    game.world()
        .spawn_batch([(flat(1.0), here), (flat(2.0), there)]);
    game.app.update();
    assert_drawn_around(&mut game, 100, 100, IVec2::new(20, 15));
    assert_drawn_around(&mut game, 900, 200, IVec2::new(40, 30));
    assert!(game.count::<With<TilePos>>() <= 20 * 32 * 32);
    assert_eq!(overviews(&mut game), 1);

    game.world().despawn(minimap);
    game.app.update();
    assert_eq!(overviews(&mut game), 0);
}

#[test]
fn turned_roots_and_perspective_cameras_are_understood() {
    let mut game = large_game();
    game.set(
        Transform::from_rotation(Quat::from_rotation_z(90_f32.to_radians()))
            .with_scale(Vec3::splat(0.5)),
    );
    let eye = game.world().spawn(flat(1.0)).id();
    game.app.update();
    assert_drawn_around(&mut game, 500, 500, IVec2::new(30, 40));

    // At this height a right angle of view spans 2 x 240 units, which is 60 of these tiles.
    let lens = PerspectiveProjection {
        fov: 90_f32.to_radians(),
        ..default()
    };
    let above = Transform::from_xyz(0.0, 800.0, 240.0);
    game.world().entity_mut(eye).insert((camera(lens), above));
    game.app.update();
    assert_drawn_around(&mut game, 600, 500, IVec2::new(30, 40));
    assert_eq!(overviews(&mut game), 0);

    game.world()
        .entity_mut(eye)
        .insert(above.looking_to(Vec3::Y, Vec3::Z));
    game.app.update();
    assert_eq!(overviews(&mut game), 1);
}

#[test]
fn the_limit_for_whole_maps_can_be_moved_both_ways() {
    let mut game = Game::new(maze(150, 150));
    assert_eq!(game.count::<With<TilePos>>(), 0);
    game.get_mut::<DungeonStreaming>().all_tiles_up_to = u32::MAX;
    game.app.update();
    game.assert_map_drawn();
    game.get_mut::<DungeonStreaming>().all_tiles_up_to = 0;
    game.app.update();
    assert_eq!(game.count::<With<TilePos>>(), 0);
}
