//! Games that move in steps: standing on tiles, reading keys, and finding ways.

use std::time::Duration;

use bevy::{
    input::{
        ButtonState::{self, Pressed, Released},
        InputPlugin,
        keyboard::{Key, KeyboardInput},
    },
    prelude::*,
    time::TimeUpdateStrategy,
};
use bevy_dungeon_gen::prelude::*;

use crate::game::{Game, keep};

/// Each frame takes 1/32 of a second, so a tile takes four.
fn start(root: impl Bundle) -> Game {
    let mut game = Game::empty((TransformPlugin, InputPlugin));
    let frame = Duration::from_secs(1) / 32;
    game.app
        .insert_resource(TimeUpdateStrategy::ManualDuration(frame));
    game.set(root);
    game.next_level();
    game
}

fn typed(map: &str) -> DungeonMap {
    DungeonMap::new(map.parse().unwrap())
}

fn frames(game: &mut Game, count: u32) {
    (0..count).for_each(|_| game.app.update());
}

/// How many tiles the only `OnTile` is from the middle of `pos`.
fn miss(game: &mut Game, pos: IVec2) -> f32 {
    let [a, b] = [pos.x, pos.x + 1].map(|x| game.on_tile(x, pos.y).translation.xy());
    game.all::<OnTile>()[0].1.distance(a) / a.distance(b)
}

#[test]
fn an_entity_is_put_on_its_tile_and_glides_to_the_next_under_any_root() {
    let turned = Transform::from_xyz(70.0, -9.0, 0.0)
        .with_rotation(Quat::from_rotation_z(1.0))
        .with_scale(Vec3::splat(3.0));
    for parent in 0..3 {
        let mut game = start((typed("S.......G"), turned));
        let (root, depth) = (game.root, Transform::from_xyz(0.0, 0.0, 5.0));
        let stranger = game.world().spawn(turned.with_scale(Vec3::splat(0.5))).id();
        let mut hero = game.world().spawn((depth, InDungeon(root)));
        if let Some(&parent) = [root, stranger].get(parent) {
            hero.insert(ChildOf(parent));
        }
        let hero = hero.insert(OnTile(IVec2::X)).id();
        assert_ne!(game.world().get(hero), Some(&depth));
        frames(&mut game, 1);
        assert!(miss(&mut game, IVec2::X) < 0.001);

        let (next, far) = (IVec2::new(2, 0), IVec2::new(8, 0));
        game.world().get_mut::<OnTile>(hero).unwrap().0 = next;
        frames(&mut game, 2);
        assert!((miss(&mut game, next) - 0.5).abs() < 0.01);
        assert_eq!(game.all::<Glide>()[0].0.still_for(), 0.0);
        frames(&mut game, 6);
        assert!(miss(&mut game, next) < 0.001);
        assert!(game.all::<Glide>()[0].0.still_for() > 0.05);

        game.world().entity_mut(hero).insert(OnTile(far));
        frames(&mut game, 1);
        assert!(miss(&mut game, far) < 0.001);
        assert_eq!(
            game.world().get::<Transform>(hero).unwrap().translation.z,
            5.0
        );
    }
}

#[test]
fn an_entity_waits_for_a_level_and_jumps_if_it_has_no_time_to_glide() {
    for seconds in [0.0, -1.0, f32::NAN] {
        let mut game = Game::empty(TransformPlugin);
        let hero = game
            .world()
            .spawn((OnTile(IVec2::X), Glide::new(seconds)))
            .id();
        game.set(typed("S.....G"));
        game.next_level();
        assert_eq!(miss(&mut game, IVec2::X), 0.0);
        game.world().get_mut::<OnTile>(hero).unwrap().0 = IVec2::ZERO;
        frames(&mut game, 1);
        assert_eq!(miss(&mut game, IVec2::ZERO), 0.0);
    }
}

#[test]
fn a_viewer_on_tiles_takes_an_endless_world_along_and_is_saved_there() {
    let mut game = start((Dungeon::new(Recipe::cave()), DungeonEndless));
    let (root, home) = (game.root, game.map().start());
    let hero = (OnTile(home), DungeonViewer::default(), InDungeon(root));
    let hero = game.world().spawn(hero).id();
    let mut at = home;
    // Far enough for the world to be shifted.
    for _ in 0..30 {
        at.x += 100;
        game.world().get_mut::<OnTile>(hero).unwrap().0 = at;
        game.run_until(|game| game.get::<DungeonMap>().bounds().grow(-50).contains(at));
        frames(&mut game, 30);
        assert!(miss(&mut game, at) < 0.001, "at {at}");
    }
    assert!(game.all::<OnTile>()[0].1.length() < 2100.0 * 16.0);

    let free = game.map().tiles().find(|it| it.1 == Tile::Floor).unwrap().0;
    let saved = game.save().with_arrival(free);
    game.set(saved);
    game.next_level();
    game.dungeons(|dungeons, root| {
        let level = dungeons.get(root).unwrap();
        assert_eq!(level.way_onward(free, level.costs()), []);
        let way = level.way_towards(free, level.tile_to_world(free + 100_000), level.costs());
        assert_eq!(way[0], free);
        assert!(level.bounds().max.chebyshev_distance(way[way.len() - 1]) < 100);
    });
}

fn send(game: &mut Game, keys: &[(KeyCode, ButtonState)]) {
    for &(key_code, state) in keys {
        game.world().write_message(KeyboardInput {
            key_code,
            logical_key: Key::Dead(None),
            state,
            text: None,
            repeat: false,
            window: Entity::PLACEHOLDER,
        });
    }
    game.app.update();
}

fn tap(key: KeyCode) -> [(KeyCode, ButtonState); 2] {
    [(key, Pressed), (key, Released)]
}

/// Up to five steps, from the origin, where nothing below it is open.
fn steps(game: &mut Game) -> Vec<IVec2> {
    let world = game.world();
    let mut keys = world.query::<&mut StepKeys>().single_mut(world).unwrap();
    let next = || keys.next_step(IVec2::ZERO, |pos| pos.y >= 0);
    std::iter::from_fn(next).take(5).collect()
}

#[test]
fn presses_wait_their_turn_held_keys_repeat_and_shortcuts_are_no_steps() {
    use KeyCode::*;
    let mut game = start(typed("SG"));
    game.world()
        .spawn((StepKeys::default(), Transform::IDENTITY));
    send(
        &mut game,
        &[KeyW, Space, KeyQ, KeyW, KeyA].map(tap).concat(),
    );
    assert_eq!(steps(&mut game), [IVec2::Y, IVec2::ZERO, IVec2::Y]);

    send(&mut game, &[(KeyD, Pressed)]);
    assert_eq!(steps(&mut game), [IVec2::X]);
    frames(&mut game, 6);
    assert_eq!(steps(&mut game), [IVec2::X; 5]);
    send(&mut game, &[(KeyS, Pressed)]);
    assert_eq!(steps(&mut game)[..2], [IVec2::NEG_Y, IVec2::X]);
    send(&mut game, &[(KeyW, Pressed)]);
    assert_eq!(steps(&mut game), [IVec2::Y; 5]);
    send(&mut game, &[KeyD, KeyS, KeyW].map(|key| (key, Released)));

    for modifier in [ControlLeft, AltRight, SuperLeft] {
        let [down, up] = tap(modifier);
        send(&mut game, &[&[down], &tap(KeyS)[..], &[up]].concat());
        assert_eq!(steps(&mut game), []);
    }
    assert!(game.all::<StepKeys>()[0].0.is_idle());
}

#[test]
fn a_path_is_followed_until_a_step_is_not_taken() {
    let path = [(0, 0), (1, 0), (1, 1), (2, 1)].map(IVec2::from);
    let mut keys = StepKeys::default();
    keys.follow(path);
    assert!(!keys.is_idle());
    let all = path.map(|at| keys.next_step(at, |_| true));
    assert_eq!(all, [Some(IVec2::X), Some(IVec2::Y), Some(IVec2::X), None]);

    keys.follow(path);
    let stuck = [0; 3].map(|_| keys.next_step(path[0], |_| true));
    assert_eq!(stuck, [Some(IVec2::X), None, None]);
}

#[test]
fn a_click_leads_as_near_as_can_be_and_round_costly_ground() {
    let mut game = start(typed(".....A.\nS..a.#G"));
    let spikes = Terrain::built_in("spikes");
    game.dungeons(|dungeons, root| {
        dungeons
            .set_terrain(root, IVec2::X, spikes.as_ref())
            .unwrap();
        let level = dungeons.get(root).unwrap();
        let way = |point, keys| level.way_towards(IVec2::ZERO, point, level.costs_with_keys(keys));
        let end = |point, keys| way(point, keys).pop().unwrap().to_array();
        let [near, goal] = [IVec2::new(2, 0), level.goal()].map(|pos| level.tile_to_world(pos));
        assert_eq!(way(near, &[]).len(), 5);
        assert_eq!((end(goal, &[1]), end(goal, &[0])), ([4, 0], [6, 0]));
        assert_eq!(end(Vec2::new(900.0, 900.0), &[]), [4, 1]);
        for point in [Vec2::NAN, Vec2::MAX, Vec2::MIN, Vec2::INFINITY] {
            assert_eq!(way(point, &[])[0], IVec2::ZERO);
        }
        assert_eq!(level.way_towards(IVec2::NEG_ONE, goal, level.costs()), []);
    });
}

#[test]
fn a_click_anywhere_leads_to_the_nearest_tile_in_reach() {
    let mut game = start(Dungeon::new(keep()));
    game.dungeons(|dungeons, root| {
        let level = dungeons.get(root).unwrap();
        let (from, costs) = (level.start(), level.costs_with_keys(&[]));
        let mut field = DistanceField::default();
        field
            .compute(&level, [from], |pos, tile| costs(pos, tile) > 0)
            .unwrap();
        for target in level.bounds().grow(2).positions() {
            let way = level.way_towards(from, level.tile_to_world(target), costs);
            let miss = |pos: IVec2| pos.distance_squared(target);
            assert_eq!(
                way.last().copied().map(miss),
                field.reached().map(miss).min()
            );
        }
    });
}

#[test]
fn the_way_onward_finishes_every_floor_and_needs_no_optional_key() {
    let floors = DungeonFloors::default()
        .with_recipe(3.., Recipe::keep())
        .with_recipe(9.., Recipe::arena());
    let mut game = start((Dungeon::new(keep()), floors));
    for floor in 0..12 {
        game.dungeons(|dungeons, root| {
            let level = dungeons.get(root).unwrap();
            let (mut at, mut keys) = (level.start(), Vec::new());
            loop {
                let way = level.way_onward(at, level.costs_with_keys(&keys));
                assert_eq!(way[0], at);
                at = way[way.len() - 1];
                let Some(lock) = level.locks().iter().position(|lock| lock.key == at) else {
                    break;
                };
                assert!(!keys.contains(&lock) && !level.locks()[lock].optional);
                keys.push(lock);
            }
            assert_eq!((at, keys.is_empty()), (level.goal(), floor >= 9));
        });
        game.descend();
    }
}
