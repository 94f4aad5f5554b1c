//! Entities for what a map holds.

use std::collections::HashSet;

use bevy::prelude::*;
use bevy_dungeon_gen::prelude::*;
use steps::{Amount, Locks, Spawns};

use crate::game::Game;

#[test]
fn every_door_lock_key_room_and_spawn_point_is_there_when_the_level_is_ready() {
    let bats = Spawns::new("bat", Amount::Count(9));
    let mut game = Game::new(Dungeon::new(
        Recipe::rooms()
            .with_step(Locks { count: 3 })
            .with_step(bats),
    ));
    game.get_mut::<Dungeon>().seed = 3;
    game.app
        .add_observer(|_: On<DungeonReady>, spawns: Query<&DungeonSpawn>| {
            assert_eq!(spawns.count(), 9)
        });
    game.next_level();
    let map = game.map();
    let middle = |pos: IVec2| (pos * 16 + 8 - IVec2::new(640, 400)).as_vec2();

    fn assert_same<T: PartialEq + std::fmt::Debug>(found: Vec<T>, wanted: impl Iterator<Item = T>) {
        let wanted: Vec<_> = wanted.collect();
        assert!(!wanted.is_empty());
        assert_eq!(found.len(), wanted.len());
        assert_eq!(wanted.iter().find(|item| !found.contains(item)), None);
    }
    let locks = || map.locks().iter().enumerate();
    assert_same(
        game.all(),
        map.doors()
            .map(|door| (DungeonDoor(door), middle(door.pos))),
    );
    assert_same(
        game.all(),
        map.spawns()
            .iter()
            .map(|it| (DungeonSpawn(it.clone()), middle(it.pos))),
    );
    assert_same(
        game.all(),
        locks().map(|(lock, it)| (DungeonKey { pos: it.key, lock }, middle(it.key))),
    );
    assert_same(
        game.all(),
        locks().flat_map(|(lock, it)| {
            it.gate
                .iter()
                .map(move |&pos| (DungeonLock(lock), middle(pos)))
        }),
    );
    let between = |area: TileRect| middle(area.min).midpoint(middle(area.max - 1));
    assert_same(
        game.all(),
        map.rooms()
            .iter()
            .map(|it| (DungeonRoom(it.clone()), between(it.bounds))),
    );
}

#[test]
fn a_saved_map_has_no_key_for_a_gate_that_was_opened() {
    let mut game = Game::typed("SaAbBG");
    assert!(game.dungeons(|dungeons, root| dungeons.unlock(root, 0)));
    let saved = serde_json::to_string(game.get::<DungeonMap>()).unwrap();
    game.set(serde_json::from_str::<DungeonMap>(&saved).unwrap());
    game.next_level();
    let keys: Vec<_> = game
        .all::<DungeonKey>()
        .iter()
        .map(|(key, _)| key.lock)
        .collect();
    assert_eq!(keys, [1]);
}

#[test]
fn a_large_map_spawns_each_feature_once_as_it_is_approached() {
    let recipe = Recipe::rooms()
        .with_size(400, 300)
        .with_step(Spawns::new("bat", Amount::Count(2000)));
    let mut game = Game::new((Dungeon::new(recipe), DungeonWalls));
    let map = game.map();
    assert_eq!(
        game.count::<(With<InDungeon>, Without<WallSector>)>(),
        2,
        "only the stairs"
    );

    let corner = game.on_tile(20, 20);
    let scout = game
        .world()
        .spawn((StreamAround { radius: 30 }, corner))
        .id();
    game.app.update();
    let spawned: HashSet<_> = game
        .all::<DungeonSpawn>()
        .iter()
        .map(|(spawn, _)| spawn.pos)
        .collect();
    let mut near = map
        .spawns()
        .iter()
        .filter(|spawn| spawn.pos.max_element() <= 50);
    assert!(near.clone().count() > 0 && near.all(|spawn| spawned.contains(&spawn.pos)));
    assert!(spawned.len() < 200);

    // Parts come, go and come again.
    for stop in TileRect::new(IVec2::ZERO, IVec2::new(8, 6)).positions() {
        let there = game.on_tile(stop.x * 50 + 25, stop.y * 50 + 25);
        game.world().entity_mut(scout).insert(there);
        game.app.update();
    }
    game.world()
        .entity_mut(scout)
        .insert(StreamAround { radius: 400 });
    game.app.update();
    assert_eq!(game.count::<With<DungeonSpawn>>(), 2000);
    assert_eq!(game.count::<With<DungeonRoom>>(), map.rooms().len());
    assert_eq!(game.count::<With<DungeonDoor>>(), map.doors().count());
    assert_eq!(game.count::<With<WallSector>>(), 13 * 10);
}

#[test]
fn a_large_map_has_its_few_spawn_points_at_once() {
    let recipe = Recipe::cave()
        .with_size(400, 300)
        .with_step(Spawns::new("bat", Amount::Count(50)));
    assert_eq!(
        Game::new(Dungeon::new(recipe)).count::<With<DungeonSpawn>>(),
        50
    );
}
