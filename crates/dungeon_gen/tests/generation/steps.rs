//! Each step's own promise, after every generator.

use std::collections::HashSet;

use dungeon_gen::{
    CustomStep, Draft, Error, Flaw, IVec2, Map, Passage, Recipe, Rng, Step, StepError, Tile,
    TileRect,
    steps::{
        Accretion, Amount, Bsp, Connect, Corridors, Ends, Lakes, Locks, Loops, Place, Prune, Rooms,
        Spawns, Vault, Vaults, Widen,
    },
};

use crate::checker::{SIDES, cycles, exits, is_open, open_tiles, scattered_presets, valid, walk};

/// Each preset's map without and with `step`, for a few seeds.
fn before_and_after(step: impl Into<Step>) -> impl Iterator<Item = (&'static str, Map, Map)> {
    let step = step.into();
    scattered_presets().flat_map(move |(name, preset)| {
        let longer = preset.clone().with_step(step.clone());
        (0..6).map(move |seed| (name, valid(&preset, seed), valid(&longer, seed)))
    })
}

/// The step and the parameter that the error names.
fn blamed(recipe: Recipe) -> (String, &'static str) {
    match recipe.generate(0) {
        Err(Error::Step { step, cause, .. }) => (step, cause.parameter),
        other => panic!("{other:?}"),
    }
}

#[test]
fn locks_fit_every_preset_and_build_walls_only_across_open_ground() {
    for count in 0..=6 {
        for (name, plain, locked) in before_and_after(Locks { count }) {
            assert_eq!(locked.locks().len(), count as usize);
            if ["labyrinth", "maze", "rooms", "catacombs"].contains(&name) && count <= 3 {
                assert_eq!(locked.ends(), plain.ends());
                assert!(open_tiles(&plain).eq(open_tiles(&locked)), "{name}");
            }
            if name == "maze" {
                assert!(locked.locks().iter().all(|lock| lock.gate.len() == 1));
            }
        }
    }
    assert_eq!(
        blamed(Recipe::maze().with_step(Locks { count: 7 })).1,
        "count"
    );
    assert_eq!(
        blamed(Recipe::maze().with_size(5, 3).with_step(Locks { count: 2 })).1,
        "count"
    );
}

#[test]
fn locks_wait_for_steps_that_would_dig_round_them() {
    let many = Loops {
        amount: Amount::Density(0.2),
        ..Loops::default()
    };
    let [early, late] = [
        [Step::from(Locks { count: 3 }), many.into()],
        [many.into(), Locks { count: 3 }.into()],
    ]
    .map(|steps| {
        valid(
            &steps.into_iter().fold(Recipe::maze(), Recipe::with_step),
            0,
        )
    });
    assert_eq!(early, late);
}

#[test]
fn spawns_follow_their_rules_and_move_no_wall() {
    let spaced = Spawns {
        spacing: 3,
        min_distance: 10,
        max_distance: Some(70),
        ..Spawns::new("orc", Amount::Count(5))
    };
    for (_, plain, map) in before_and_after(spaced) {
        assert!(plain.tiles().eq(map.tiles()) && plain.ends() == map.ends());
        assert_eq!(map.spawns().len(), 5);
        let steps = walk(&map, map.start(), |_| true);
        for (n, spawn) in map.spawns().iter().enumerate() {
            assert_eq!(spawn.tag, "orc");
            assert!(
                steps
                    .iter()
                    .any(|(pos, steps)| *pos == spawn.pos && (10..=70).contains(steps))
            );
            assert!(
                map.spawns()[..n]
                    .iter()
                    .all(|other| other.pos.chebyshev_distance(spawn.pos) >= 3)
            );
        }
    }
    let placed = |place| Spawns {
        place,
        ..Spawns::new("x", Amount::Density(0.02))
    };
    for (place, wanted) in [(Place::Rooms, true), (Place::Corridors, false)] {
        let map = valid(&Recipe::accretion().with_step(placed(place)), 1);
        assert_eq!(map.spawns().len(), (open_tiles(&map).count() + 25) / 50);
        let in_room = |pos| map.rooms().iter().any(|room| room.contains(pos));
        assert!(
            map.spawns()
                .iter()
                .all(|spawn| in_room(spawn.pos) == wanted)
        );
    }
    let map = valid(&Recipe::labyrinth().with_step(placed(Place::DeadEnds)), 1);
    assert!(
        map.spawns().len() > 20 && map.spawns().iter().all(|spawn| exits(&map, spawn.pos) == 1)
    );
    assert_eq!(
        blamed(Recipe::cave().with_step(placed(Place::Rooms))).1,
        "place"
    );
    assert_eq!(
        blamed(Recipe::cave().with_step(Spawns::new("x", Amount::Count(u32::MAX)))).1,
        "amount"
    );
}

#[test]
fn room_sizes_are_honoured_or_refused() {
    let mut maps = 0;
    for sizes in TileRect::new(IVec2::ZERO, IVec2::splat(15)).positions() {
        let [min_size, max_size] = sizes.as_uvec2().to_array();
        let rooms = |aligned| {
            Rooms {
                min_size,
                max_size,
                aligned,
                ..Rooms::default()
            }
            .into()
        };
        let generators: [Step; 4] = [
            rooms(false),
            rooms(true),
            Bsp {
                min_size,
                max_size,
                ..Bsp::default()
            }
            .into(),
            Accretion {
                min_size,
                max_size,
                ..Accretion::default()
            }
            .into(),
        ];
        for generator in generators {
            let recipe = Recipe::new(44, 31)
                .with_step(generator)
                .with_step(Corridors::default());
            if recipe.generate(0).is_err() {
                assert!(blamed(recipe).1.ends_with("_size"));
                continue;
            }
            maps += 1;
            let map = valid(&recipe, 0);
            for room in map.rooms() {
                let tiles = room.positions().map(|pos| TileRect::new(pos, IVec2::ONE));
                let size = tiles.reduce(TileRect::union).unwrap().size();
                assert!(
                    size.min_element() >= sizes.x && size.max_element() <= sizes.y,
                    "{recipe:?}"
                );
                assert!(room.positions().all(|pos| is_open(&map, pos)));
            }
        }
    }
    assert!(maps > 300, "{maps}");
}

#[test]
fn doors_stand_in_walls_and_every_opening_is_listed() {
    for recipe in [
        Recipe::rooms(),
        Recipe::bsp(),
        Recipe::catacombs(),
        Recipe::accretion(),
    ] {
        for seed in 0..10 {
            let map = valid(&recipe, seed);
            let mut openings = HashSet::new();
            for room in map.rooms() {
                let listed: HashSet<_> = map.openings(room).collect();
                let inside = room.positions().find(|&pos| is_open(&map, pos)).unwrap();
                let penned = walk(&map, inside, |pos| !listed.contains(&pos));
                assert!(penned.iter().all(|&(pos, _)| room.contains(pos)));
                openings.extend(listed);
            }
            assert!(map.doors().count() > 10);
            for door in map.doors() {
                let through = if door.passage == Passage::EastWest {
                    IVec2::X
                } else {
                    IVec2::Y
                };
                for way in [through, -through] {
                    assert_eq!(map.get(door.pos + way), Some(Tile::Floor));
                    assert_eq!(map.get(door.pos + way.perp()), Some(Tile::Wall));
                }
                assert!(openings.contains(&door.pos));
            }
        }
    }
}

#[test]
fn loops_are_short_cuts_of_the_asked_worth() {
    let loops = Loops {
        amount: Amount::Count(1),
        min_detour: 60,
        max_length: 1,
    };
    for seed in 0..20 {
        let [plain, looped] =
            [Recipe::maze(), Recipe::maze().with_step(loops)].map(|r| valid(&r, seed));
        assert_eq!(cycles(&looped), 1);
        let cut = open_tiles(&looped)
            .find(|&pos| !is_open(&plain, pos))
            .unwrap();
        let sides = Vec::from_iter(
            SIDES
                .map(|side| cut + side)
                .into_iter()
                .filter(|&p| is_open(&plain, p)),
        );
        assert!(crate::checker::distance(&plain, sides[0], sides[1]) >= 60);
    }
    for (name, plain, looped) in before_and_after(Loops::default()) {
        assert!(
            open_tiles(&plain).all(|pos| is_open(&looped, pos)),
            "{name}"
        );
    }
}

#[test]
fn pruning_leaves_no_dead_end_outside_rooms() {
    for (name, _, map) in before_and_after(Prune::default()) {
        let is_kept = |pos| {
            [map.start(), map.goal()].contains(&pos)
                || map.rooms().iter().any(|room| room.contains(pos))
        };
        let dead_ends = open_tiles(&map).filter(|&pos| exits(&map, pos) == 1 && !is_kept(pos));
        // With no rooms, the two ends of a longest walk stay, and the ends may be another pair.
        assert!(
            dead_ends.count() <= if map.rooms().is_empty() { 2 } else { 0 },
            "{name}"
        );
        assert!(open_tiles(&map).count() > 150, "{name}");
    }
}

#[test]
fn a_wide_body_gets_everywhere_and_the_walls_survive() {
    for width in [2, 3] {
        for (name, plain, map) in before_and_after(Widen { width }) {
            let body = |pos| TileRect::new(pos, IVec2::splat(width as i32)).positions();
            let fits = |pos| body(pos).all(|tile| is_open(&map, tile));
            let first = open_tiles(&map).find(|&pos| fits(pos)).unwrap();
            let covered: HashSet<_> = walk(&map, first, fits)
                .iter()
                .flat_map(|&(pos, _)| body(pos))
                .collect();
            assert_eq!(
                covered.len(),
                open_tiles(&map).count(),
                "{name} {}",
                map.seed()
            );
            assert!(covered.len() < 3400, "{name} is an open field");
            if name == "rooms" {
                assert!(
                    map.doors().count() > plain.doors().count(),
                    "doors are widened too"
                );
            }
        }
    }
}

#[test]
fn no_diagonal_gap_is_left() {
    for (name, _, map) in before_and_after(Step::Diagonals) {
        for pos in open_tiles(&map) {
            for (across, up) in [(IVec2::X, IVec2::Y), (IVec2::NEG_X, IVec2::Y)] {
                let open = [across + up, across, up].map(|by| is_open(&map, pos + by));
                assert_ne!(open, [true, false, false], "{name} at {pos}");
            }
        }
    }
}

#[test]
fn lakes_fit_every_preset() {
    let water = |map: &Map| map.tiles().filter(|&(_, tile)| tile == Tile::Water).count();
    for (name, plain, map) in before_and_after(Lakes {
        amount: Amount::Count(3),
        ..Lakes::default()
    }) {
        assert!(water(&map) > water(&plain) + 20, "{name}");
    }
}

#[test]
fn vaults_are_stamped_whole_in_every_orientation() {
    let rows = ["##+####", "#a..~~#", "#.#..b.", "#######"];
    let vault = Vault::new("den", rows.join("\n"))
        .with_marker('a', "imp")
        .with_marker('b', "gold");
    let mut orientations = HashSet::new();
    for (name, _, map) in before_and_after(Vaults {
        amount: Amount::Count(3),
        ..Vaults::new([vault.clone()])
    }) {
        let dens = Vec::from_iter(
            map.rooms()
                .iter()
                .filter(|room| room.vault.as_deref() == Some("den")),
        );
        assert_eq!((dens.len(), map.spawns().len()), (3, 6), "{name}");
        for den in dens {
            assert!(!den.bounds.contains(map.start()) && !den.bounds.contains(map.goal()));
            let imp = map
                .spawns()
                .iter()
                .find(|s| s.tag == "imp" && den.contains(s.pos))
                .unwrap()
                .pos;
            let fits = |&(right, down): &(IVec2, IVec2)| {
                let drawn = TileRect::new(IVec2::ZERO, IVec2::new(7, 4)).positions();
                drawn.into_iter().all(|at| {
                    let tile = match rows[at.y as usize].as_bytes()[at.x as usize] {
                        b'#' => Tile::Wall,
                        b'+' => Tile::Door,
                        b'~' => Tile::Water,
                        _ => Tile::Floor,
                    };
                    map.get(imp + right * (at.x - 1) + down * (at.y - 1)) == Some(tile)
                })
            };
            let mut axes = SIDES
                .into_iter()
                .flat_map(|right| [(right, right.perp()), (right, -right.perp())]);
            orientations.insert(axes.find(fits).expect("the vault as drawn"));
        }
    }
    assert_eq!(orientations.len(), 8);

    let upright = |drawing: &str| {
        let vault = Vault {
            drawing: drawing.into(),
            ..vault.clone()
        };
        Recipe::cave()
            .with_step(Vaults {
                rotate: false,
                mirror: false,
                ..Vaults::new([vault])
            })
            .generate(0)
    };
    let clean = upright(&rows.join("\n")).unwrap();
    assert_eq!(
        clean.spawns()[1].pos - clean.spawns()[0].pos,
        IVec2::new(4, -1)
    );
    assert_eq!(
        upright(&format!("\u{feff}\r\n  {} \r\n\r\n", rows.join(" \r\n  "))),
        Ok(clean)
    );
    for (drawing, message) in [
        ("#+#\n #%#\n###", "line 2, column 3: '%' is not a tile"),
        (
            "#+###\n#.#.#\n#####",
            "line 2, column 4: this tile cannot be reached",
        ),
        ("###\n#.#\n###", "has no entrance"),
        (" \n", "needs 1 to 256 rows"),
    ] {
        let error = upright(drawing).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}

/// Digs a cell at a fixed place, whatever is around it.
struct Cell(IVec2);

impl CustomStep for Cell {
    fn name(&self) -> &str {
        "cell"
    }

    fn run(&self, draft: &mut Draft, _: &mut Rng) -> Result<(), StepError> {
        let middle = TileRect::new(self.0, IVec2::ONE);
        draft.fill(middle.grow(2), Tile::Wall);
        draft.add_room(middle.grow(1));
        draft.add_spawn(self.0, "prisoner")
    }
}

#[test]
fn custom_steps_are_held_to_the_same_guarantee() {
    let sealed = Recipe::cave().with_step(Cell(IVec2::new(40, 25)));
    assert_eq!(blamed(sealed.clone()), ("cell".into(), "steps"));
    assert_eq!(
        valid(&sealed.with_step(Connect::default()), 0).spawns()[0].tag,
        "prisoner"
    );
    let late = Recipe::cave()
        .with_ends(Ends::FARTHEST)
        .with_step(Cell(IVec2::new(40, 25)));
    assert!(matches!(
        late.generate(0),
        Err(Error::Invalid(Flaw::Unreachable(_)))
    ));
    assert_eq!(
        blamed(Recipe::cave().with_step(Cell(IVec2::MAX))),
        ("cell".into(), "pos")
    );
}

#[test]
fn edits_are_listed_until_they_are_undone() {
    let mut map = valid(&Recipe::maze(), 0);
    let original = map.clone();
    assert_eq!(map.set_tile(IVec2::ZERO, Tile::Floor), Ok(Tile::Wall));
    assert_eq!(map.set_tile(IVec2::ZERO, Tile::Water), Ok(Tile::Floor));
    let edits = Vec::from_iter(map.edits().map(|edit| (edit.pos, edit.was, edit.now)));
    assert_eq!(edits, [(IVec2::ZERO, Tile::Wall, Tile::Water)]);
    assert_eq!(
        map.set_tile(IVec2::NEG_X, Tile::Floor),
        Err(Flaw::OffMap(IVec2::NEG_X).into())
    );
    assert_eq!(
        map.set_tile(IVec2::ONE, Tile::Locked),
        Err(Flaw::NoKey(IVec2::ONE).into())
    );
    map.set_tile(IVec2::ZERO, Tile::Wall).unwrap();
    assert_eq!(map, original);
}
