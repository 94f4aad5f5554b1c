//! Plans, judged by reading their rooms and links back from the tiles.

use std::collections::HashSet;

use dungeon_gen::{Map, Recipe, Rng, Room, Tile, steps::*};

use crate::{
    checker::{assert_valid, can_finish, distance, valid, walk},
    corridors::{Corridor, corridors, links, sorted},
    graphs::{self, Graph},
    promises::judge,
};

pub fn recipe(steps: &str) -> Recipe {
    Recipe::from_ron(&format!("(size: (90, 60), steps: [{steps}])")).unwrap()
}

pub fn named<'a>(map: &'a Map, label: &'a str) -> Vec<&'a Room> {
    map.rooms()
        .iter()
        .filter(|room| room.matches(label))
        .collect()
}

fn between(map: &Map, a: &str, b: &str) -> Corridor {
    let has = |corridor: &Corridor, name| {
        corridor
            .rooms
            .iter()
            .any(|&room| map.rooms()[room].matches(name))
    };
    corridors(map)
        .into_iter()
        .find(|it| has(it, a) && has(it, b))
        .unwrap()
}

/// The same for some seeds.
#[track_caller]
pub fn refusal(recipe: &Recipe) -> String {
    let errors = [0, 1, 2, 3].map(|seed| recipe.generate(seed).unwrap_err().to_string());
    assert!(
        errors.iter().all(|error| *error == errors[0]),
        "{errors:#?}"
    );
    errors[0].clone()
}

#[track_caller]
fn laid_out(graph: &Graph, recipe: &Recipe, seed: u64) -> Map {
    let map = valid(recipe, seed);
    assert_eq!(
        links(&map),
        sorted(
            graph
                .iter()
                .map(|link| sorted(link.map(|room| room.to_string())))
        ),
        "{graph:?} {seed}"
    );
    assert_eq!(map.rooms().len(), graphs::room_count(graph));
    map
}

fn median_corridor(map: &Map) -> usize {
    let lengths = sorted(corridors(map).iter().map(|it| it.tiles.len()));
    lengths[lengths.len() / 2]
}

#[test]
fn the_reference_graphs_are_compact_and_differ_by_seed() {
    for (graph, _) in graphs::reference() {
        let maps: Vec<_> = (0..40)
            .map(|seed| laid_out(&graph, &graphs::recipe(&graph), seed))
            .collect();
        for (map, other) in maps.iter().zip(&maps[1..]) {
            assert!(median_corridor(map) <= 8, "{map}");
            let has_size = |room: &Room| {
                room.bounds
                    .size()
                    .to_array()
                    .iter()
                    .all(|side| (5..=11).contains(side))
            };
            assert!(map.rooms().iter().all(has_size));
            let moved = map
                .rooms()
                .iter()
                .zip(other.rooms())
                .filter(|(a, b)| a.bounds != b.bounds);
            assert!(moved.count() * 4 >= map.rooms().len() * 3);
        }
    }
}

/// `PROPTEST_CASES` gives more.
#[test]
fn random_planar_graphs_lay_out_in_350_tiles_a_room() {
    let cases = std::env::var("PROPTEST_CASES").map_or(300, |it| it.parse().unwrap());
    let mut wired = 0;
    for seed in 0..cases {
        let rng = &mut Rng::new(seed);
        let rooms = 4 + rng.below(if seed % 10 == 0 { 60 } else { 20 });
        let (whole, share) = match seed % 4 {
            0 => (graphs::tree(rooms, rng), 0.0),
            1 => (graphs::lattice(rooms, 0.5, rng), [0.3, 1.0][rng.below(2)]),
            _ => (
                graphs::triangulation(rooms, rng),
                [0.1, 0.3, 0.6, 1.0][rng.below(if rooms > 40 { 3 } else { 4 })],
            ),
        };
        let graph = graphs::thinned(whole, share, rng);
        let map = laid_out(&graph, &graphs::recipe(&graph), seed);
        wired += u64::from(share <= 0.3 && median_corridor(&map) > 8);
    }
    assert!(wired <= cases / 500, "{wired}");
}

#[test]
fn awkward_and_large_graphs_lay_out() {
    let rng = &mut Rng::new(1);
    let star = (1..40).map(|leaf| [0, leaf]).collect();
    let ring = (0..60).map(|room| [room, (room + 1) % 60]).collect();
    let mesh = graphs::thinned(graphs::lattice(500, 1.0, rng), 0.5, rng);
    for graph in [
        graphs::wheel(30),
        graphs::spindle(12),
        graphs::onion(8),
        star,
        ring,
        mesh,
        graphs::tree(500, rng),
        Vec::new(),
    ] {
        for seed in 0..2 {
            laid_out(&graph, &graphs::recipe(&graph), seed);
        }
    }
}

#[test]
fn a_plan_that_is_not_planar_names_links_whose_loss_is_enough() {
    let all = |rooms: usize| {
        (0..rooms)
            .flat_map(|a| (0..a).map(move |b| [a, b]))
            .collect::<Graph>()
    };
    let utilities = (0..9).map(|it| [it / 3, 3 + it % 3]).collect();
    let mut cases = vec![all(5), all(6), utilities];
    for seed in 0..30 {
        // One link more than a planar graph can have.
        let mut graph = graphs::triangulation(10, &mut Rng::new(seed));
        let more = all(10).into_iter().find(|&[a, b]| !graph.contains(&[b, a]));
        graph.insert(seed as usize % graph.len(), more.unwrap());
        cases.push(graph);
    }
    for mut graph in cases {
        let error = refusal(&graphs::recipe(&graph));
        assert!(error.contains("would have to cross"), "{error}");
        graph.retain(|[a, b]| !error.contains(&format!("from `{a}` to `{b}`")));
        laid_out(&graph, &graphs::recipe(&graph), 0);
    }
}

#[test]
fn a_map_that_is_too_small_names_a_size_that_works() {
    for ((graph, _), (width, height)) in
        graphs::reference()
            .into_iter()
            .zip([(3, 3), (28, 24), (200, 6), (40, 40), (34, 30)])
    {
        let recipe = graphs::recipe(&graph).with_size(width, height);
        let error = refusal(&recipe);
        let (width, height) = error
            .rsplit_once("use ")
            .and_then(|it| it.1.split_once('x'))
            .expect(&error);
        let recipe = recipe.with_size(width.parse().unwrap(), height.parse().unwrap());
        assert!(
            recipe.size.element_product() < 400 * graphs::room_count(&graph) as u32,
            "{error}"
        );
        (0..30).for_each(|seed| _ = laid_out(&graph, &recipe, seed));
    }
}

const CASTLE: &str = r#"plan(
    rooms: [
        (name: "gate"), (name: "hall", min_size: 9, max_size: 11, tags: ["combat"], shape: cross),
        (name: "library", shape: oval), (name: "cache", min_size: 6, max_size: 6),
        (name: "throne", shape: cavern, min_size: 8, max_size: 14), (name: "safe"), (name: "yard"),
    ],
    links: [
        (from: "gate", to: "hall"), (from: "hall", to: "library", way: open),
        (from: "library", to: "cache", way: secret),
        (from: "hall", to: "throne", way: locked(key_in: "library")),
        (from: "gate", to: "safe", way: locked(key_in: "cache")),
        (from: "throne", to: "yard"), (from: "gate", to: "yard", way: locked(key_in: "yard")),
    ],
), ends(start: room("gate"), goal: room("throne"))"#;

#[test]
fn ways_locks_sizes_and_ends_are_as_written_with_any_later_step_on_any_floor() {
    for later in [
        "",
        "widen",
        "widen(width: 3), lakes",
        "lakes(amount: count(2)), spawns, diagonals, prune",
        "vaults, widen",
    ] {
        let recipe = recipe(&format!("{CASTLE}, {later}"));
        assert_eq!(
            Recipe::from_ron(&recipe.to_ron().unwrap()).as_ref(),
            Ok(&recipe)
        );
        for seed in 0..40 {
            let (map, replay) = recipe.record(seed, seed as u32 % 3).unwrap();
            assert_valid(&map, &recipe);
            assert_eq!(judge(&map, &recipe), Ok(()), "{later} {seed}\n{map}");
            assert_eq!(
                links(&map).iter().filter(|rooms| rooms.len() > 1).count(),
                7,
                "{later} {seed}\n{map}"
            );
            let has = |a, b, tile| between(&map, a, b).tiles.contains(&tile);
            assert!(
                has("gate", "hall", Tile::Door)
                    && has("library", "cache", Tile::Secret)
                    && has("hall", "throne", Tile::Locked),
                "{map}"
            );
            assert!(later.contains("vaults") || !has("hall", "library", Tile::Door));
            let lock = |room| {
                map.locks()
                    .iter()
                    .find(|lock| named(&map, room)[0].contains(lock.key))
                    .unwrap()
            };
            assert_eq!(
                ["library", "cache", "yard"].map(|room| lock(room).optional),
                [false, true, true]
            );
            for (room, least, most) in [
                ("gate", 5, 11),
                ("hall", 9, 11),
                ("cache", 6, 6),
                ("throne", 8, 14),
            ] {
                let size = named(&map, room)[0].bounds.size();
                assert!(
                    size.min_element() >= least && size.max_element() <= most,
                    "{room} {size}"
                );
            }
            assert!(!named(&map, "hall")[0].shape.is_empty());
            let mut playback = replay.play();
            playback.seek(usize::MAX, |_| {});
            assert!(*playback == *map);
            assert_eq!(Map::from_json(&map.to_json().unwrap()).as_ref(), Ok(&map));
            let typed: Map = map.to_string().parse().unwrap();
            assert!(typed.tiles().eq(map.tiles()) && typed.locks() == map.locks());
            let route = map.route().unwrap();
            assert!(route.iter().all(|&pos| map.get(pos) != Some(Tile::Secret)));
        }
    }
}

#[test]
fn without_ends_it_starts_in_the_first_room_and_never_ends_in_a_secret_one() {
    let recipe = recipe(CASTLE.split(", ends(").next().unwrap());
    for seed in 0..30 {
        let map = recipe.generate_floor(seed, seed as u32 % 3).unwrap();
        assert!(
            named(&map, "gate")[0].contains(map.start())
                && !named(&map, "cache")[0].contains(map.goal())
        );
        assert!(can_finish(&map, None, false), "{map}");
    }
}

#[test]
fn what_cannot_work_is_refused_for_every_seed_with_the_cause() {
    for (from, to, words) in [
        (
            r#"key_in: "library""#,
            r#"key_in: "throne""#,
            "the lock from `hall` to `throne` cannot be opened: its key is in `throne`",
        ),
        (
            r#"start: room("gate")"#,
            r#"start: room("safe")"#,
            "the lock from `gate` to `safe` cannot",
        ),
        (
            r#"(name: "cache","#,
            r#"(name: "cache", chance: 0.99,"#,
            "`cache`, which may not appear",
        ),
        (
            r#"(name: "throne","#,
            r#"(name: "throne", chance: 0.99,"#,
            "`throne` holds the start or the goal",
        ),
        (
            r#"to: "yard"),"#,
            r#"to: "yrad"),"#,
            "no room has the name or tag `yrad`; so far there are cache,",
        ),
        (
            r#"(name: "yard")"#,
            r#"(name: "yard"), (name: "attic")"#,
            "no link leads from `gate` to `attic`",
        ),
        (
            r#"(name: "yard")"#,
            r#"(name: "yard"), (name: "yard")"#,
            "two rooms are called `yard`",
        ),
        (
            r#"(from: "throne", to: "yard")"#,
            r#"(from: "yard", to: "gate")"#,
            "is there twice",
        ),
        (
            r#"(name: "yard")"#,
            r#"(name: "yard", count: (1, 4000000000))"#,
            "use 1 to 2048",
        ),
        (
            r#"(name: "yard")"#,
            r#"(name: "yard", templates: ["x"])"#,
            "there is no template `x`",
        ),
        ("ends(", "loops, ends(", "exactly its own links"),
        (r#"goal: room("throne")"#, r#"goal: room("moon")"#, "`moon`"),
    ] {
        let error = refusal(&recipe(&CASTLE.replace(from, to)));
        assert!(error.contains(words), "{to}: {error}");
    }
    let mut star = graphs::recipe(&(1..14).map(|leaf| [0, leaf]).collect());
    let Step::Plan(plan) = &mut star.steps[0] else {
        unreachable!()
    };
    plan.max_size = Some(5);
    assert!(refusal(&star).contains("`0` has too little wall for 13 doors"));
}

#[test]
fn a_crowded_plan_that_only_one_of_its_starts_can_finish_is_an_error() {
    for key_in in ["a", "b"] {
        let rooms = ["a", "b"].map(|name| PlanRoom::new(name).with_tag("start"));
        let rooms = [&rooms[..], &[PlanRoom::new("c")]].concat();
        let links = [
            Link::new("a", "b").by(Way::locked(key_in)),
            Link::new("a", "c"),
        ];
        let mut plan = Plan::new(rooms, links);
        // With this many links, the search gives up after a few draws.
        for n in 0..200 {
            let last = plan.rooms[plan.rooms.len() - 1].name.clone();
            plan.links.push(Link::new(last, n.to_string()));
            plan.rooms.push(PlanRoom::new(n.to_string()));
        }
        let recipe = Recipe::new(9, 9).with_step(plan).with_step(Ends {
            start: End::room("start"),
            goal: End::Farthest,
        });
        assert!((0..16).all(|seed| recipe.generate(seed).is_err()));
    }
}

#[test]
fn a_plan_varies_within_its_ranges() {
    let recipe = recipe(
        r#"plan(
            rooms: [(name: "a"), (name: "b"), (name: "row", count: (0, 3), tags: ["x"]), (name: "c", tags: ["x"]),
                    (name: "twig", count: (1, 2)), (name: "rare", chance: 0.25), (name: "closet")],
            links: [(from: "x", to: "twig"), (from: "a", to: "b", through: "row"), (from: "b", to: "c"),
                    (from: "a", to: "rare"), (from: "rare", to: "closet")],
        )"#,
    );
    let (mut seen, mut rare) = (HashSet::new(), 0);
    for seed in 0..200 {
        let map = valid(&recipe, seed);
        let [row, twig, has_rare, closet] =
            ["row", "twig", "rare", "closet"].map(|name| named(&map, name).len());
        assert!(closet == has_rare && links(&map).len() == map.rooms().len() - 1);
        assert_eq!(
            links(&map).contains(&vec!["a".into(), "b".into()]),
            row == 0
        );
        for link in links(&map).iter().filter(|link| link[1] == "twig") {
            seen.insert((row, twig, link[0].clone()));
        }
        rare += has_rare;
    }
    assert!((30..70).contains(&rare));
    let hosts = (0..=3).flat_map(|row| {
        ["c", "row"]
            .into_iter()
            .take(row + 1)
            .flat_map(move |host| [1, 2].map(|twig| (row, twig, host.to_owned())))
    });
    assert_eq!(seen, hosts.collect());
}

#[test]
fn templates_are_as_drawn_in_every_turn_with_doors_only_where_they_allow() {
    for (drawing, doors) in [
        ("###+####\n#......#\n#.$....+\n#...G..#\n##+#####", 3),
        ("  #+#\n ##.##\n##...##\n+.$..G+\n##...##\n ##.##\n  #+#", 4),
        ("#####\n#G.$#\n#...####\n#......#\n###+##+#", 2),
    ] {
        let rooms = [
            PlanRoom::new("leaf").with_count(doors, doors),
            PlanRoom::new("den").with_template("den"),
        ];
        let mut plan = Plan::new(rooms, [Link::new("den", "leaf")]);
        plan.templates
            .push(Vault::new("den", drawing).with_marker('$', "gold"));
        let (mut turns, recipe) = (HashSet::new(), Recipe::new(60, 50).with_step(plan.clone()));
        for seed in 0..80 {
            let map = valid(&recipe, seed);
            assert_eq!(links(&map), vec![["den", "leaf"]; doors as usize], "{map}");
            let den = named(&map, "den")[0];
            let gold = map.spawns()[0].pos;
            let fits = |(right, down): &(dungeon_gen::IVec2, dungeon_gen::IVec2)| {
                let origin = dungeon_gen::IVec2::select(
                    (right + down).cmpgt(dungeon_gen::IVec2::ZERO),
                    den.bounds.min,
                    den.bounds.max - 1,
                );
                drawing.lines().zip(0..).all(|(row, y)| {
                    row.chars().zip(0..).all(|(glyph, x)| {
                        let pos = origin + right * x + down * y;
                        match glyph {
                            '#' => map.get(pos) == Some(Tile::Wall),
                            '+' => map.get(pos) == Some(Tile::Door),
                            '$' => pos == gold,
                            'G' => pos == map.goal(),
                            _ => glyph == ' ' || map.get(pos) == Some(Tile::Floor),
                        }
                    })
                })
            };
            let all = crate::checker::SIDES
                .into_iter()
                .flat_map(|right| [(right, right.perp()), (right, -right.perp())]);
            let found: Vec<_> = all.filter(fits).collect();
            assert!(!found.is_empty(), "{map}");
            turns.extend(found);
        }
        assert_eq!(turns.len(), 8);
        plan.rooms[0].count.1 += 1;
        assert!(
            refusal(&Recipe::new(60, 50).with_step(plan))
                .contains("no template of `den` has places")
        );
    }
}

#[test]
fn no_key_or_goal_is_put_behind_a_secret_door_inside_a_template() {
    let rooms = [
        PlanRoom::new("gate"),
        PlanRoom::new("den").with_template("den"),
        PlanRoom::new("end").with_template("den"),
    ];
    let mut plan = Plan::new(
        rooms,
        [
            Link::new("gate", "den"),
            Link::new("gate", "end").by(Way::locked("den")),
        ],
    );
    plan.templates.push(Vault::new(
        "den",
        "###+###\n#.....#\n#.#?#.#\n#.#.#.#\n#.###.#\n#.....#\n#######",
    ));
    let recipe = Recipe::new(40, 40).with_step(plan);
    assert!((0..30).all(|seed| can_finish(&valid(&recipe, seed), None, false)));
}

#[test]
fn arena_is_the_roguelite_floor_on_every_seed_and_floor() {
    let recipe = Recipe::arena();
    assert!(
        recipe
            .to_ron()
            .is_ok_and(|file| Recipe::from_ron(&file) == Ok(recipe.clone()))
    );
    for seed in 0..500 {
        let map = recipe.generate_floor(seed, seed as u32 % 7).unwrap();
        let [start, shop, treasure, secret, boss] =
            ["start", "shop", "treasure", "secret", "boss"].map(|name| named(&map, name));
        assert!(
            [&start, &shop, &treasure, &secret, &boss]
                .iter()
                .all(|rooms| rooms.len() == 1)
        );
        assert!((6..=10).contains(&named(&map, "combat").len()), "{seed}");
        assert!(
            start[0].contains(map.start())
                && boss[0].contains(map.goal())
                && boss[0].vault.is_some()
        );
        assert!(
            map.spawns()
                .iter()
                .all(|spawn| !start[0].contains(spawn.pos))
        );
        assert!(
            map.openings(secret[0]).count() == 1
                && between(&map, "combat", "secret")
                    .tiles
                    .contains(&Tile::Secret)
        );
        assert!(
            between(&map, "combat", "treasure")
                .tiles
                .contains(&Tile::Locked)
                && map.locks()[0].optional
        );
        assert!(
            map.spawns()
                .iter()
                .all(|spawn| spawn.tag != "ghost" || map.floor() >= 3)
        );
    }
}

#[test]
fn the_roguelite_file_is_short_and_never_fails() {
    let file = include_str!("../../../../assets/roguelite.recipe.ron");
    let recipe = Recipe::from_ron(file).unwrap();
    assert!(
        file.lines().count() <= 30 && (0..300).all(|seed| recipe.generate_floor(seed, 2).is_ok())
    );
}

#[test]
fn keep_has_a_loop_a_short_cut_a_treasury_and_a_secret() {
    let mut plans = HashSet::new();
    for (seed, size) in (0..200).zip(
        [(80, 50), (16, 16), (80, 50), (40, 25), (130, 110)]
            .into_iter()
            .cycle(),
    ) {
        let map = valid(&Recipe::keep().with_size(size.0, size.1), seed);
        assert!(links(&map).len() > map.rooms().len() && can_finish(&map, None, false));
        let before = |lock: usize| walk(&map, map.start(), |pos| map.lock_at(pos) != Some(lock));
        let optional: Vec<_> = (0..map.locks().len())
            .filter(|&lock| map.locks()[lock].optional)
            .collect();
        let reaches = |lock, room: &Room| before(lock).iter().any(|it| room.contains(it.0));
        assert!(
            optional.len() == 2 && optional.len() < map.locks().len(),
            "{map}"
        );
        assert_eq!(
            optional
                .iter()
                .filter(|&&lock| reaches(lock, named(&map, "treasury")[0]))
                .count(),
            1
        );
        assert!(
            between(&map, "cache", "cache")
                .tiles
                .contains(&Tile::Secret)
        );
        if size.0 == 80 {
            for lock in map.locks().iter().filter(|lock| !lock.optional) {
                assert!(distance(&map, lock.key, lock.gate[0]) >= 8, "{map}");
            }
            assert!(plans.insert(links(&map)));
        }
    }
}
