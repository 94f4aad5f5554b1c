//! Large maps and cameras.

use bevy::{camera::visibility::RenderLayers, prelude::*};
use bevy_dungeon_gen::prelude::*;
use bevy_ecs_tilemap::prelude::*;

use crate::game::{Game, camera, flat, maze};

const SIDE: u32 = 1000;

fn large_game() -> Game {
    let folder = tempfile::tempdir().unwrap();
    let mut game = Game::with_assets(folder.path());
    game.set(maze(SIDE, SIDE));
    game.next_level();
    game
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
fn a_moving_camera_gets_tiles_before_it_sees_them() {
    let mut game = large_game();
    let camera = game.world().spawn(flat(1.0)).id();
    for x in 100..200 {
        let there = game.on_tile(x, 100);
        game.world().entity_mut(camera).insert(there);
        game.app.update();
        if x > 104 {
            assert_drawn_around(&mut game, x + 4, 100, IVec2::new(24, 15));
        }
    }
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

#[test]
fn a_camera_on_other_layers_streams_and_wakes_nothing() {
    let bats = steps::Spawns::new("bat", steps::Amount::Count(3000));
    let mut game = Game::new(Dungeon::new(
        Recipe::cave().with_size(400, 300).with_step(bats),
    ));
    let hud = game.world().spawn((flat(1.0), RenderLayers::layer(1))).id();
    let counts = |game: &mut Game| {
        game.idle();
        [
            game.count::<With<TilePos>>(),
            game.count::<With<DungeonSpawn>>(),
        ]
    };
    assert_eq!(counts(&mut game), [0, 0]);
    game.world()
        .entity_mut(hud)
        .insert(RenderLayers::from_layers(&[0, 1]));
    assert!(!counts(&mut game).contains(&0));
}

#[test]
fn spawn_points_and_bodies_have_walls_around_them_wherever_they_go() {
    let bats = steps::Spawns::new("bat", steps::Amount::Count(200));
    let recipe = Recipe::cave().with_size(300, 300);
    let assert_walled = |game: &mut Game, tiles: &[IVec2]| {
        let (sectors, bounds) = (game.all::<WallSector>(), game.map().bounds());
        for pos in tiles
            .iter()
            .flat_map(|&pos| TileRect::tile(pos).grow(2).intersect(bounds).positions())
        {
            assert!(
                sectors.iter().any(|(sector, _)| sector.area.contains(pos)),
                "{pos}"
            );
        }
    };
    let mut game = Game::new((Dungeon::new(recipe.clone().with_step(bats)), DungeonWalls));
    let tiles: Vec<_> = game.map().spawns().iter().map(|spawn| spawn.pos).collect();
    assert_walled(&mut game, &tiles);

    let mut game = Game::new((Dungeon::new(recipe), DungeonWalls));
    assert!(game.count::<With<WallSector>>() <= 8, "around the stairs");
    let root = game.root;
    let body = game
        .world()
        .spawn((Transform::default(), InDungeon(root)))
        .id();
    for step in (0..300).step_by(37) {
        let there = game.on_tile(step, 150);
        game.world().entity_mut(body).insert(there);
        game.app.update();
        assert_walled(&mut game, &[IVec2::new(step, 150)]);
    }
}
