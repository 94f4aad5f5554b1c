//! Terrain and solid things, with floors, saves, fog and colliders.

use bevy::prelude::*;
use bevy_dungeon_gen::prelude::*;

use crate::game::Game;

fn looks(game: &mut Game) -> Vec<(Tile, Option<Terrain>, Vec<u32>)> {
    game.idle();
    let (map, layers) = (game.map(), game.layers());
    let look = |(pos, tile)| {
        (
            tile,
            map.terrain_at(pos).cloned(),
            layers[&pos].iter().map(|it| it.index).collect(),
        )
    };
    map.tiles().map(look).collect()
}

#[test]
fn changed_terrain_and_broken_furniture_outlast_stairs_and_saves() {
    let mut game = Game::new((Dungeon::new(Recipe::arena()), DungeonWalls));
    let (map, fresh) = (game.map(), looks(&mut game));
    let find = |name| {
        map.bounds()
            .positions()
            .filter(|&pos| map.terrain_at(pos).is_some_and(|it| it.name == name))
            .collect::<Vec<_>>()
    };
    let (mud, pit) = (find("mud"), find("pit"));
    let barrel = map
        .spawns()
        .iter()
        .find(|it| it.tag == "barrel")
        .unwrap()
        .pos;
    let point = game.on_tile(barrel.x, barrel.y).translation.xy();
    let is_in_the_way = |game: &mut Game| {
        game.app.update();
        let has_collider = game
            .all::<WallSector>()
            .iter()
            .any(|(sector, at)| sector.rects.iter().any(|it| it.contains(point - at)));
        assert_ne!(
            has_collider,
            game.dungeons(|all, root| all.get(root).unwrap().can_walk_at(point))
        );
        has_collider
    };
    assert!(is_in_the_way(&mut game));
    game.despawn(|spawn: &DungeonSpawn| spawn.pos == barrel);
    assert!(!is_in_the_way(&mut game));

    let acid = Terrain {
        blocks_walking: true,
        ..Terrain::new("acid")
    };
    game.dungeons(|all, root| {
        all.set_terrain(root, mud[0], None).unwrap();
        all.set_terrain(root, mud[1], Some(&acid)).unwrap();
        all.set_terrain(root, IVec2::ZERO, Terrain::built_in("grass").as_ref())
            .unwrap();
        [Tile::Floor, Tile::Water]
            .into_iter()
            .for_each(|tile| _ = all.set_tile(root, pit[0], tile));
        [Tile::Barred, Tile::Floor]
            .into_iter()
            .for_each(|tile| _ = all.set_tile(root, mud[2], tile));
    });
    let names = [mud[0], mud[1], pit[0], mud[2]]
        .map(|pos| game.map().terrain_at(pos).map(|it| it.name.clone()));
    assert_eq!(names, [None, Some("acid".into()), None, Some("mud".into())]);
    let changed = looks(&mut game);
    assert_eq!(
        changed
            .iter()
            .zip(&fresh)
            .filter(|(a, b)| (a.0, &a.1) != (b.0, &b.1))
            .count(),
        5
    );

    game.descend();
    let saved = serde_json::to_string(&game.save()).unwrap();
    let mut loaded = Game::new(serde_json::from_str::<SavedRun>(&saved).unwrap());
    for game in [&mut game, &mut loaded] {
        game.ascend();
        assert!(looks(game) == changed);
        assert_eq!(game.spawns().len(), map.spawns().len() - 1);
    }
}

#[test]
fn a_thicket_hides_what_is_behind_it_and_glass_does_not() {
    let mut game = Game::typed("S....G\n......");
    let at = game.on_tile(0, 1);
    game.world().spawn((DungeonViewer::default(), at));
    for (name, sight) in [("glass", Sight::Visible), ("thicket", Sight::Remembered)] {
        game.dungeons(|all, root| {
            (0..2).for_each(|y| {
                all.set_terrain(root, IVec2::new(2, y), Terrain::built_in(name).as_ref())
                    .unwrap()
            })
        });
        game.idle();
        assert_eq!(game.get::<DungeonFog>().sight(IVec2::new(5, 1)), sight);
    }
}
