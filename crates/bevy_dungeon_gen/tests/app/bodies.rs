//! Free movement.

use std::time::Duration;

use bevy::{prelude::*, time::TimeUpdateStrategy};
use bevy_dungeon_gen::prelude::*;

use crate::game::Game;

const MAP: &str = "\
    #########\n\
    #S.~.+..#\n\
    #....#.G#\n\
    #########";

/// Plain, turned, and mirrored and stretched.
fn games() -> [Game; 3] {
    let turned = Transform::from_xyz(300.0, -70.0, 3.0).with_rotation(Quat::from_rotation_z(0.7));
    [
        Transform::IDENTITY,
        turned,
        turned.with_scale(Vec3::new(-3.0, 0.5, 1.0)),
    ]
    .map(|place| {
        let mut game = Game::new((DungeonMap::new(MAP.parse().unwrap()), place));
        game.app
            .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(
                100,
            )));
        game
    })
}

/// The point of the world at these tile coordinates.
fn point(game: &mut Game, x: f32, y: f32) -> Vec2 {
    let [origin, right, up] =
        [(0, 0), (1, 0), (0, 1)].map(|(x, y)| game.on_tile(x, y).translation.xy());
    origin + (right - origin) * (x - 0.5) + (up - origin) * (y - 0.5)
}

#[track_caller]
fn assert_near(a: Vec2, b: Vec2) {
    assert!(a.distance(b) < 0.05, "{a} is not {b}");
}

#[test]
fn bodies_stop_slide_and_open_doors_under_any_transform() {
    let (walker, flyer) = (DungeonBody::walking(0.5), DungeonBody::flying(0.5));
    let ghost = DungeonBody {
        opens_doors: true,
        ..flyer
    };
    for (body, end, bump) in [(walker, 2.75, 3), (flyer, 4.75, 5), (ghost, 7.75, 8)] {
        for (mut game, speed) in games().into_iter().zip([3.0, 1e5, 5.0]) {
            let from = point(&mut game, 1.5, 2.5);
            let velocity = (point(&mut game, 2.5, 2.9) - from) * speed;
            let (root, place) = (game.root, Transform::from_translation(from.extend(1.0)));
            let local =
                GlobalTransform::from(place).reparented_to(&game.get::<GlobalTransform>().clone());
            let body = DungeonBody { velocity, ..body };
            let pair = [
                game.world().spawn((body, place)).id(),
                game.world()
                    .spawn((
                        body,
                        Transform::from_translation(local.translation),
                        ChildOf(root),
                    ))
                    .id(),
            ];
            (0..40).for_each(|_| game.app.update());

            let [free, child] =
                pair.map(|it| game.world().get::<Transform>(it).unwrap().translation);
            assert_near(free.xy(), point(&mut game, end, 2.75));
            assert_near(
                game.get::<GlobalTransform>().transform_point(child).xy(),
                free.xy(),
            );
            let bumps = game
                .world()
                .resource_mut::<Messages<BodyBumped>>()
                .drain()
                .collect::<Vec<_>>();
            assert!(bumps.contains(&BodyBumped {
                entity: pair[0],
                root,
                pos: IVec2::new(bump, 2)
            }));
            assert_eq!(
                game.map().get(IVec2::new(5, 2)) == Some(Tile::OpenDoor),
                bump == 8 && speed < 10.0
            );
        }
    }
}

#[test]
fn mud_slows_a_walker_by_its_cost_and_no_flyer() {
    let [mut game, ..] = games();
    game.dungeons(|all, root| all.set_terrain(root, IVec2::ONE, Terrain::built_in("mud").as_ref()))
        .unwrap();
    let place = game.on_tile(1, 1);
    let bodies = [DungeonBody::walking(0.5), DungeonBody::flying(0.5)];
    let bodies = bodies.map(|body| {
        game.world()
            .spawn((
                DungeonBody {
                    velocity: Vec2::X * 60.0,
                    ..body
                },
                place,
            ))
            .id()
    });
    game.app.update();
    let moved = bodies
        .map(|it| game.world().get::<Transform>(it).unwrap().translation.x - place.translation.x);
    assert_near(moved.into(), Vec2::new(2.0, 6.0));
}

#[test]
fn rays_sight_and_outlines_are_in_the_world() {
    for mut game in games() {
        let [from, to, wall, along, door] =
            [(1.5, 1.5), (1.5, 9.0), (1.5, 3.0), (2.5, 3.0), (7.5, 2.5)]
                .map(|(x, y)| point(&mut game, x, y));
        game.dungeons(|all, root| {
            let level = all.get(root).unwrap();
            let hit = level.cast_ray(from, to, query::solid).unwrap();
            assert_near(hit.point, wall);
            assert!(
                hit.normal.dot(along - wall).abs() < 1e-3
                    && hit.normal.dot(from - wall) > 0.0
                    && hit.normal.is_normalized()
            );
            assert!(
                level.line_of_sight(from, from.lerp(door, 0.5)) && !level.line_of_sight(from, door)
            );
            let [outline] = &level.outlines(level.bounds(), query::solid)[..] else {
                panic!()
            };
            for (&a, &b) in outline.iter().zip(&outline[1..]) {
                let (middle, left) = (a.lerp(b, 0.3), (b - a).perp().normalize());
                assert!(level.can_walk_at(middle + left) && !level.can_walk_at(middle - left));
            }
        });
    }
}

#[test]
fn a_body_enters_a_room_only_when_bars_would_fall_behind_it() {
    let mut game = Game::new(Dungeon::new(Recipe::arena()));
    let map = game.map();
    let door = map
        .doors()
        .find(|door| {
            door.passage == Passage::EastWest && map.room_at(door.pos + IVec2::X).is_some()
        })
        .unwrap()
        .pos;
    let visitor = game
        .world()
        .spawn((RoomVisitor::default(), DungeonBody::walking(0.8)))
        .id();
    for (x, room) in [(1.2, None), (1.45, map.room_at(door + IVec2::X))] {
        let at = point(&mut game, door.x as f32 + x, door.y as f32 + 0.5);
        game.world()
            .entity_mut(visitor)
            .insert(Transform::from_translation(at.extend(0.0)));
        game.app.update();
        assert_eq!(
            game.world().get::<RoomVisitor>(visitor).unwrap().room(),
            room
        );
    }
}
