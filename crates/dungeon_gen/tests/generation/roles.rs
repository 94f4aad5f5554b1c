//! Tags on the rooms of any map, and the steps that go by them.

use dungeon_gen::{Map, Room, Tile};

use crate::{
    checker::{assert_valid, can_finish, distance, walk},
    plans::{named, recipe, refusal},
    promises::judge,
};

const ROOMS: &str = "rooms, corridors(loops: 0.1), doors";

#[track_caller]
fn maps(steps: &str) -> Vec<Map> {
    let recipe = recipe(steps);
    let check = |seed: u64| {
        let map = recipe
            .generate_floor(seed / 4, seed as u32 % 4)
            .unwrap_or_else(|error| panic!("{error}: {seed}"));
        assert_valid(&map, &recipe);
        assert_eq!(judge(&map, &recipe), Ok(()), "{steps} {seed}\n{map}");
        map
    };
    (0..32).map(check).collect()
}

#[test]
fn a_count_of_rooms_is_met_and_spread_over_the_map() {
    for (least, most) in [(1, 1), (8, 12), (45, 50)] {
        let maps = maps(&format!(
            "rooms(count: ({least}, {most})), corridors, vaults"
        ));
        let counts: Vec<_> = maps.iter().map(|map| map.rooms().len() - 1).collect();
        assert!(
            counts.iter().all(|count| (least..=most).contains(count)),
            "{counts:?}"
        );
        assert!(
            counts.contains(&least) && counts.contains(&most),
            "{counts:?}"
        );
    }
    assert!(refusal(&recipe("rooms(count: (3, 2))")).contains("`count`"));
    assert!(
        recipe("rooms(count: (900, 900))")
            .generate(0)
            .unwrap_err()
            .to_string()
            .contains("of 900 rooms fit")
    );
}

#[test]
fn each_rule_picks_its_rooms() {
    let rules = [
        "start",
        "goal",
        "farthest",
        "largest",
        "smallest",
        "dead_ends",
        "on_route",
        "off_route",
    ];
    let steps = rules
        .map(|rule| format!("tag_rooms(tag: \"{rule}\", pick: {rule})"))
        .join(", ");
    let more = r#"tag_rooms(tag: "half", pick: any, share: 0.5), tag_rooms(tag: "two", pick: any, count: 2, only: ["off_route"], avoid: ["half"])"#;
    for map in maps(&format!("{ROOMS}, locks, {steps}, {more}")) {
        let from = |end| {
            let steps = walk(&map, end, |_| true);
            move |room: &Room| steps.iter().find(|it| room.contains(it.0)).unwrap().1 as i64
        };
        let (from_start, area) = (from(map.start()), |room: &Room| {
            room.positions().count() as i64
        });
        let is_least = |tag, rank: &dyn Fn(&Room) -> i64| {
            assert_eq!(
                Vec::from_iter(named(&map, tag).into_iter().map(rank)),
                [map.rooms().iter().map(rank).min().unwrap()],
                "{tag}"
            );
        };
        is_least("start", &from_start);
        is_least("goal", &from(map.goal()));
        is_least("farthest", &|room| -from_start(room));
        is_least("largest", &|room| -area(room));
        is_least("smallest", &area);
        let route = map.route().unwrap();
        for room in map.rooms() {
            let is_passed = route.iter().any(|&pos| room.contains(pos));
            assert_eq!(
                [room.matches("on_route"), room.matches("off_route")],
                [is_passed, !is_passed]
            );
            assert!(room.matches("dead_ends") || map.openings(room).count() > 1);
            assert!(!room.matches("two") || room.matches("off_route") && !room.matches("half"));
        }
        assert_eq!(
            [named(&map, "half").len(), named(&map, "two").len()],
            [map.rooms().len().div_ceil(2), 2]
        );
    }
}

#[test]
fn sealed_rooms_hold_nothing_that_is_needed_whatever_comes_later() {
    let seals = r#"tag_rooms(tag: "safe", pick: dead_ends, count: 1, seal: locked), tag_rooms(tag: "cache", pick: any, count: 1, seal: secret)"#;
    for later in [
        "",
        "locks(count: 2)",
        "widen, locks",
        "loops, lakes, vaults",
    ] {
        for map in maps(&format!("{ROOMS}, {seals}, {later}")) {
            let is_shut = |pos| {
                map.get(pos) == Some(Tile::Secret)
                    || map
                        .lock_at(pos)
                        .is_some_and(|lock| map.locks()[lock].optional)
            };
            let open: Vec<_> = walk(&map, map.start(), |pos| !is_shut(pos))
                .into_iter()
                .map(|it| it.0)
                .collect();
            assert!(
                can_finish(&map, None, false)
                    && map.locks().iter().all(|lock| open.contains(&lock.key)),
                "{map}"
            );
            assert!(
                ["safe", "cache"]
                    .iter()
                    .all(|tag| !open.iter().any(|&pos| named(&map, tag)[0].contains(pos)))
            );
            assert_eq!(map.locks().iter().filter(|lock| lock.optional).count(), 1);
        }
    }
}

#[test]
fn ends_go_in_tagged_rooms_and_vaults_on_every_floor_and_an_open_start_lines_up() {
    let lair = r#"tag_rooms(tag: "lair", pick: largest), ends(goal: room("lair")), locks"#;
    for steps in [
        format!("{ROOMS}, {lair}"),
        r#"noise, smooth, connect, vaults, ends(goal: room("shrine"))"#.into(),
    ] {
        let maps = maps(&steps);
        for [above, below] in maps.array_windows().filter(|[_, below]| below.floor() > 0) {
            assert_eq!(
                above.goal(),
                below.start(),
                "{steps} {} {}",
                below.seed(),
                below.floor()
            );
            assert!(distance(below, below.start(), below.goal()) > 15);
        }
    }
    let drawn = r######"maze, vaults(vaults: [(name: "v", drawing: "#++##\n#..G#\n#...#\n#####")]), widen, ends(start: edge, goal: room("v"))"######;
    assert!(
        maps(drawn)
            .iter()
            .all(|map| crate::checker::exits(map, map.goal()) == 2)
    );
}

#[test]
fn spawns_vaults_and_doors_keep_to_tags_or_out_of_them() {
    let steps = r######"rooms(min_size: 7, max_size: 13), corridors,
        tag_rooms(tag: "hall", pick: largest, count: 3), tag_rooms(tag: "calm", pick: smallest, count: 3),
        vaults(vaults: [(name: "cell", drawing: "###\n#.+\n###")], amount: count(2), only: ["hall"]),
        vaults(amount: count(2), avoid: ["calm"]),
        doors(only: ["hall"]),
        spawns(tag: "guard", amount: between(2, 3), per_room: true, only: ["hall"]),
        spawns(tag: "rat", amount: count(60), avoid: ["calm", "hall"]),
        spawns(tag: "monk", amount: count(1), only: ["shrine"])"######;
    for map in maps(steps) {
        let halls = named(&map, "hall");
        let in_hall = |cell: &&Room| {
            halls
                .iter()
                .any(|hall| hall.bounds.intersect(cell.bounds) == cell.bounds)
        };
        assert!(
            halls.len() == 3
                && named(&map, "calm").len() == 3
                && named(&map, "cell").iter().filter(|it| in_hall(it)).count() == 2
        );
        let hosts = map
            .rooms()
            .iter()
            .filter(|room| room.matches("hall") || room.vault.is_some());
        let allowed: Vec<_> = hosts.flat_map(|room| map.openings(room)).collect();
        assert!(map.doors().count() > 6 && map.doors().all(|door| allowed.contains(&door.pos)));
    }
    let error = refusal(&recipe(
        &steps.replace(r#"["calm", "hall"]"#, r#"["clam"]"#),
    ));
    assert!(
        error.contains(
            "`avoid`: no room has the name or tag `clam`; so far there are calm, cell, hall, shrine"
        ),
        "{error}"
    );
}

#[test]
fn a_table_goes_by_weight_and_floor() {
    let table = r#"[(tag: "rat", weight: 3, max_floor: 1), (tag: "bat"), (tag: "imp", weight: 4, min_floor: 1, max_floor: 2)]"#;
    for map in maps(&format!(
        "{ROOMS}, spawns(amount: count(800), table: {table})"
    )) {
        let weights = [[3, 1, 0], [3, 1, 4], [0, 1, 4], [0, 1, 0]][map.floor() as usize];
        for (tag, weight) in ["rat", "bat", "imp"].into_iter().zip(weights) {
            let count = map.spawns().iter().filter(|spawn| spawn.tag == tag).count();
            assert!(
                count.abs_diff(800 * weight / weights.iter().sum::<usize>()) <= 55 * weight.min(1),
                "{tag} {count}"
            );
        }
    }
}

#[test]
fn a_room_knows_its_neighbours_and_can_be_barred() {
    let mut map = dungeon_gen::Recipe::keep().generate(3).unwrap();
    let (before, corridors) = (map.clone(), crate::corridors::corridors(&map));
    for (place, room) in before.rooms().iter().enumerate() {
        let linked = corridors
            .iter()
            .filter(|it| it.rooms.contains(&place))
            .flat_map(|it| it.rooms.clone());
        assert_eq!(
            map.neighbours(room),
            crate::corridors::sorted(linked.filter(|&other| other != place))
        );
        assert_eq!(map.room_at(room.bounds.center()), Some(place));
        map.barring(room)
            .into_iter()
            .for_each(|(pos, tile)| _ = map.set_tile(pos, tile));
        let inside = walk(&map, room.bounds.center(), |pos| {
            !map.get(pos).unwrap().blocks_movement()
        });
        assert!(inside.iter().all(|it| room.contains(it.0)));
        map = Map::from_json(&map.to_json().unwrap()).unwrap();
        assert!(map.to_string().parse::<Map>().is_ok());
        map.unbarring(room)
            .into_iter()
            .for_each(|(pos, tile)| _ = map.set_tile(pos, tile));
        assert_eq!(map, before);
    }
}

#[test]
fn a_start_with_a_choice_of_rooms_and_seals_after_locks_work_on_every_seed() {
    for steps in [
        r#"plan(rooms: [(name: "a", tags: ["s"]), (name: "b", tags: ["s"])],
            links: [(from: "a", to: "b", way: locked(key_in: "a"))]), ends(start: room("s"))"#,
        "rooms, corridors, locks(count: 5), tag_rooms(pick: dead_ends, seal: locked)",
    ] {
        let recipe = dungeon_gen::Recipe::from_ron(&format!("(steps: [{steps}])")).unwrap();
        for seed in 0..20 {
            assert_valid(&recipe.generate(seed).unwrap(), &recipe);
        }
    }
}

#[test]
fn solid_things_do_not_push_each_other_out_of_range() {
    let recipe = recipe(
        "noise, smooth, connect, spawns(amount: count(12), spacing: 0, max_distance: 8, solid: true)",
    );
    for seed in 0..40 {
        assert_eq!(judge(&recipe.generate(seed).unwrap(), &recipe), Ok(()));
    }
}

#[test]
fn the_locks_of_an_area_never_make_a_secret_door_needed() {
    let recipe = recipe("area(size: (13, 11), steps: [quest])").with_size(16, 14);
    match recipe.generate(48072250040025) {
        Ok(map) => assert_eq!(judge(&map, &recipe), Ok(())),
        Err(error) => assert!(error.to_string().contains("no secret door"), "{error}"),
    }
}
