//! Changing a level while it is on show.

use std::collections::HashSet;

use bevy::prelude::*;
use bevy_dungeon_gen::{dungeon_gen::Rng, prelude::*};
use bevy_ecs_tilemap::prelude::*;

use crate::game::{Game, maze};

/// The tiles under the wall sectors' rectangles, each of which must be covered only once.
fn covered(game: &mut Game) -> HashSet<IVec2> {
    let half = game.map().size().as_vec2() / 2.0;
    let mut tiles = HashSet::new();
    for (sector, at) in game.all::<WallSector>() {
        for rect in sector.rects {
            let [min, max] =
                [rect.min, rect.max].map(|corner| ((at + corner) / 16.0 + half).as_ivec2());
            assert!(
                TileRect { min, max }
                    .positions()
                    .all(|pos| tiles.insert(pos))
            );
        }
    }
    tiles
}

#[test]
fn art_doors_and_walls_follow_random_edits() {
    let mut game = Game::new((
        Dungeon::new(Recipe::accretion().with_size(70, 40)),
        DungeonWalls,
    ));
    let mut rng = Rng::new(1);
    for round in 0..30 {
        for _ in 0..round * 3 {
            let pos = rng.position(TileRect::new(IVec2::ZERO, IVec2::new(70, 40)));
            let tiles = [
                Tile::Wall,
                Tile::Floor,
                Tile::Water,
                Tile::Door,
                Tile::OpenDoor,
            ];
            game.edit(pos.x, pos.y, tiles[rng.below(5)]);
        }
        game.app.update();
        game.assert_map_drawn();
        let map = game.map();
        let solid = map
            .tiles()
            .filter(|(_, tile)| matches!(tile, Tile::Wall | Tile::Water));
        assert_eq!(covered(&mut game), solid.map(|(pos, _)| pos).collect());
        let mut doors: Vec<_> = game
            .all::<DungeonDoor>()
            .iter()
            .map(|(door, _)| door.0)
            .collect();
        doors.sort_by_key(|door| (door.pos.y, door.pos.x));
        assert_eq!(doors, map.doors().collect::<Vec<_>>());
    }
    assert_eq!(game.log().ready.len(), 1);
}

#[test]
fn an_edit_touches_only_what_is_near() {
    let mut game = Game::new((maze(101, 101), DungeonWalls));
    let before: HashSet<_> = game.entities::<With<WallSector>>().into_iter().collect();
    game.edit(40, 40, Tile::Floor);
    let since = game.world().increment_change_tick();
    game.app.update();

    let after: HashSet<_> = game.entities::<With<WallSector>>().into_iter().collect();
    assert_eq!((after.len(), after.difference(&before).count()), (16, 1));
    let world = game.world();
    let mut tiles = world.query::<(&TilePos, Ref<TileTextureIndex>)>();
    let changed = tiles
        .iter(world)
        .filter(|(_, index)| index.last_changed().get() > since.get());
    let distances: Vec<_> = changed
        .map(|(pos, _)| pos.x.abs_diff(40).max(pos.y.abs_diff(40)))
        .collect();
    assert_eq!(distances.iter().max(), Some(&1));
}

#[test]
fn doors_open_and_gates_need_unlocking() {
    let mut game = Game::typed("S+a.A.G\n####A.#");
    game.set(DungeonWalls);
    let (door, gate) = (IVec2::new(1, 1), IVec2::new(4, 1));
    game.dungeons(|dungeons, root| {
        let way = |dungeons: &Dungeons| {
            let (level, mut finder) = (dungeons.single().unwrap(), Pathfinder::default());
            finder
                .path(&level, level.start(), level.goal(), query::passable)
                .is_some()
        };
        assert!(!way(dungeons));
        assert_eq!(
            [door, door, gate].map(|pos| dungeons.open_door(root, pos)),
            [true, false, false]
        );
        assert_eq!(
            [1, 0, 0].map(|lock| dungeons.unlock(root, lock)),
            [false, true, false]
        );
        assert!(way(dungeons));
    });
    let edits = game
        .world()
        .resource_mut::<Messages<DungeonEdited>>()
        .drain()
        .collect::<Vec<_>>();
    assert_eq!(
        edits.iter().map(|edit| edit.was).collect::<Vec<_>>(),
        [Tile::Door, Tile::Locked, Tile::Locked]
    );
    game.app.update();
    assert_eq!(
        (
            game.count::<With<DungeonDoor>>(),
            game.count::<With<DungeonLock>>()
        ),
        (3, 0)
    );
    assert_eq!(covered(&mut game).len(), 5);

    let root = game.root;
    game.world().entity_mut(root).remove::<DungeonWalls>();
    assert_eq!(game.count::<With<WallSector>>(), 0);
}

#[test]
fn impossible_edits_are_errors() {
    let mut game = Game::typed("S..G");
    let map = game.map();
    game.dungeons(|dungeons, root| {
        let mut refusal = |root, x, tile| {
            dungeons
                .set_tile(root, IVec2::new(x, 0), tile)
                .unwrap_err()
                .to_string()
        };
        assert!(refusal(root, 4, Tile::Floor).contains("off the map"));
        assert!(refusal(root, 1, Tile::Locked).contains("no key"));
        assert!(refusal(Entity::PLACEHOLDER, 1, Tile::Wall).contains("no level"));
    });
    assert_eq!(game.map(), map);
}
