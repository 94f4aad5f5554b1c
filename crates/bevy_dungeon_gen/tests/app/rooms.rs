//! Entering and barring rooms, secret doors, and rooms from editors.

use std::fs;

use bevy::prelude::*;
use bevy_dungeon_gen::prelude::*;

use crate::game::Game;

fn arena() -> (Game, Map, usize) {
    let game = Game::new((Dungeon::new(Recipe::arena()), DungeonWalls));
    let map = game.map();
    let fight = map.rooms().iter().position(|room| room.matches("fight"));
    (game, map, fight.unwrap())
}

fn is_solid(game: &mut Game, pos: IVec2) -> bool {
    let point = game.on_tile(pos.x, pos.y).translation.xy();
    let sectors = game.all::<WallSector>();
    let has_collider = sectors
        .iter()
        .any(|(sector, at)| sector.rects.iter().any(|rect| rect.contains(point - at)));
    assert_eq!(
        game.dungeons(|it, root| it.get(root).unwrap().can_walk_at(point)),
        !has_collider
    );
    has_collider
}

#[test]
fn a_visitor_enters_and_leaves_each_room_on_its_way_once() {
    #[derive(Resource, Default)]
    struct Seen(Vec<(bool, usize)>);

    let (mut game, map, _) = arena();
    game.app
        .init_resource::<Seen>()
        .add_observer(|it: On<RoomEntered>, mut seen: ResMut<Seen>| seen.0.push((true, it.room)))
        .add_observer(|it: On<RoomLeft>, mut seen: ResMut<Seen>| seen.0.push((false, it.room)));
    game.set(Transform::from_xyz(90.0, 7.0, 0.0).with_rotation(Quat::from_rotation_z(1.0)));
    game.idle();
    let (hero, mut expected, mut last) = (
        game.world().spawn(RoomVisitor::default()).id(),
        Vec::new(),
        None,
    );
    for pos in map.route().unwrap() {
        let place = game.on_tile(pos.x, pos.y);
        game.world().entity_mut(hero).insert(place);
        game.app.update();
        let room = map.rooms().iter().position(|room| room.contains(pos));
        if room != last {
            expected.extend(
                last.map(|it| (false, it))
                    .into_iter()
                    .chain(room.map(|it| (true, it))),
            );
        }
        last = room;
        assert_eq!(game.world().get::<RoomVisitor>(hero).unwrap().room(), room);
        assert_eq!(
            game.dungeons(|it, root| it.get(root).unwrap().room_under(place.translation.xy())),
            room
        );
    }
    assert!(expected.len() > 10 && game.world().resource::<Seen>().0 == expected);

    // The same level afresh is entered afresh.
    let entity = game.root;
    game.world().trigger(Restart { entity });
    game.next_level();
    game.idle();
    assert_eq!(
        game.world().resource::<Seen>().0[expected.len()..],
        [(true, last.unwrap())]
    );
    let ids = game
        .world()
        .query::<(&DungeonRoom, &RoomId)>()
        .iter(game.world())
        .filter(|(room, id)| map.rooms()[id.0] == room.0)
        .count();
    assert_eq!(ids, map.rooms().len());
}

#[test]
fn bars_block_and_show_until_they_are_lifted_even_after_leaving_and_loading() {
    let (mut game, map, fight) = arena();
    let doors: Vec<_> = map.openings(&map.rooms()[fight]).collect();
    let before = game.drawn();
    assert_eq!(
        [fight, fight, 99].map(|room| game.dungeons(|it, root| it.bar(root, room))),
        [true, false, false]
    );
    game.descend();
    game.ascend();
    let save = postcard::to_allocvec(&game.save()).unwrap();
    game.set(postcard::from_bytes::<SavedRun>(&save).unwrap());
    game.next_level();
    game.idle();
    game.assert_map_drawn();
    assert!(doors.iter().all(|&pos| is_solid(&mut game, pos)) && game.drawn() != before);
    assert!(game.dungeons(|it, root| it.unbar(root, fight)));
    game.idle();
    assert!(game.map() == map && game.drawn() == before);
    assert!(doors.iter().any(|&pos| !is_solid(&mut game, pos)));
}

#[test]
fn a_secret_door_is_wall_until_it_is_revealed() {
    let [secret, wall] =
        ["S.#..\n..?.#\n.G###", "S.###\n..###\n.G###"].map(|it| it.parse::<Map>().unwrap());
    let mut walled = secret.clone();
    let door = IVec2::new(2, 1);
    walled.set_tile(door, Tile::Wall).unwrap();
    let [
        (mut game, drawn, seen),
        (_, as_wall, _),
        (_, _, seen_of_wall),
    ] = [secret, walled, wall].map(|map| {
        let mut game = Game::new((DungeonMap::new(map), DungeonWalls));
        game.look_from(IVec2::new(0, 1));
        let (drawn, seen) = (game.drawn(), game.explored());
        (game, drawn, seen)
    });
    assert!(drawn == as_wall && seen == seen_of_wall);
    assert!(is_solid(&mut game, door) && game.count::<With<DungeonDoor>>() == 0);
    assert_eq!(
        game.dungeons(|it, root| [
            it.open_door(root, door),
            it.reveal(root, door),
            it.reveal(root, door)
        ]),
        [false, true, false]
    );
    game.idle();
    assert!(!is_solid(&mut game, door) && game.count::<With<DungeonDoor>>() == 1);
    game.look_from(IVec2::new(0, 1));
    assert!(game.explored().contains(&IVec2::new(3, 1)));
}

#[test]
fn rooms_from_tiled_are_assets_and_a_recipe_depends_on_them() {
    let folder = tempfile::tempdir().unwrap();
    let den = include_str!("../../../dungeon_gen/tests/formats/samples/den.tmx")
        .replace("sets/", "../sets/");
    let write = |name: &str, text: &str| {
        fs::create_dir_all(folder.path().join(name).parent().unwrap()).unwrap();
        fs::write(folder.path().join(name), text).unwrap();
    };
    write("rooms/den.tmx", &den);
    write(
        "sets/stone.tsx",
        include_str!("../../../dungeon_gen/tests/formats/samples/sets/stone.tsx"),
    );
    write(
        "a.ron",
        r#"(steps: [maze, vaults(vaults: [(file: "rooms/den.tmx")])])"#,
    );
    let mut game = Game::with_files(folder.path(), true);
    let (recipe, rooms) = (
        game.world().load_asset("a.ron"),
        game.world().load_asset::<RoomsAsset>("rooms/den.tmx"),
    );
    game.set(DungeonRecipe(recipe));
    game.next_level();
    assert_eq!(
        game.map()
            .spawns()
            .iter()
            .filter(|spawn| spawn.tag == "ogre")
            .count(),
        1
    );
    game.run_until(|game| {
        game.app
            .world()
            .resource::<Assets<RoomsAsset>>()
            .contains(&rooms)
    });

    // Only the room is saved, and only the file watcher knows.
    write("rooms/den.tmx", &den.replace("ogre", "troll"));
    game.run_until(|game| game.map().spawns().iter().any(|spawn| spawn.tag == "troll"));
    game.run_until(|game| {
        let rooms = game
            .app
            .world()
            .resource::<Assets<RoomsAsset>>()
            .get(&rooms);
        rooms.is_some_and(|rooms| rooms[0].markers[&'a'] == "troll")
    });
}
