//! Combinations of steps that are known to be hard, and the search for a layout that suits them.

use std::sync::atomic::{AtomicU32, Ordering};

use dungeon_gen::{CustomStep, Draft, Error, MAX_LAYOUTS, Map, Recipe, Rng, StepError, Tile};

use crate::{
    checker::{SIDES, assert_valid, distance, open_tiles, presets},
    promises::judge,
};

const CAVE: &str = "noise, smooth, connect(method: winding, min_region: 10)";
const LABYRINTH: &str = "automaton, rim, connect(method: break_walls)";
const ROOMS: &str = "rooms, corridors, doors";

fn recipe((width, height): (u32, u32), steps: &str) -> Recipe {
    Recipe::from_ron(&format!("(size: ({width}, {height}), steps: [{steps}])")).unwrap()
}

/// So many empty vaults with a gap of `door` in their bottom wall.
fn vaults(count: u32, (width, height): (usize, usize), door: &str) -> String {
    let inside = format!("#{}#\\n", ".".repeat(width - 2)).repeat(height - 2);
    let drawing = format!("{}\\n{inside}{door:#^width$}", "#".repeat(width));
    format!("vaults(vaults: [(name: \"v\", drawing: \"{drawing}\")], amount: count({count}))")
}

/// The top two floors of some seeds, each of which must keep every promise.
#[track_caller]
fn kept(size: (u32, u32), steps: &str, seeds: u64) -> Vec<Map> {
    let recipe = recipe(size, steps);
    let mut maps = Vec::new();
    for (seed, floor) in (0..seeds).flat_map(|seed| [(seed, 0), (seed, 1)]) {
        let map = recipe.generate_floor(seed, floor);
        let map =
            map.unwrap_or_else(|error| panic!("{error}: seed {seed}, floor {floor} of {steps}"));
        assert_valid(&map, &recipe);
        assert_eq!(
            judge(&map, &recipe),
            Ok(()),
            "seed {seed}, floor {floor} of {steps}\n{map}"
        );
        maps.push(map);
    }
    maps
}

#[test]
fn a_wide_body_gets_past_stairs_vaults_and_locks() {
    kept((80, 50), &format!("{CAVE}, widen"), 30);
    kept(
        (80, 50),
        &format!("{LABYRINTH}, widen, {}", vaults(3, (9, 7), "++")),
        30,
    );
    kept(
        (40, 25),
        &format!("{LABYRINTH}, widen(width: 3), locks(count: 4)"),
        30,
    );
    kept(
        (60, 40),
        &format!("{CAVE}, widen(width: 5), locks(count: 2)"),
        15,
    );
}

#[test]
fn a_maze_stays_a_maze_whatever_is_put_in_it_before_widen() {
    for step in ["vaults", "locks", "spawns"] {
        for map in kept(
            (80, 50),
            &format!("maze, ends(start: edge, goal: edge), {step}, widen"),
            5,
        ) {
            assert!(open_tiles(&map).count() < 2300, "{step}");
        }
    }
}

#[test]
fn doors_keep_their_frames_and_come_whatever_the_order() {
    kept((30, 16), "bsp, widen, doors", 30);
    kept((50, 24), "bsp, widen(width: 3), doors", 30);
    kept(
        (50, 24),
        &format!("{ROOMS}, lakes(amount: count(3)), drunkard(floor: 0.1), connect"),
        30,
    );
    for map in kept((80, 50), "rooms, doors, corridors", 10) {
        assert!(map.doors().count() > 10);
    }
}

#[test]
fn a_lake_leaves_no_door_hanging_on_a_lone_pillar() {
    let on_pillars = |map: &Map| {
        let is_built = |pos| {
            map.get(pos)
                .is_some_and(|tile| tile == Tile::Wall || tile.is_door())
        };
        let is_lone = |jamb| SIDES.iter().filter(|&&side| is_built(jamb + side)).count() == 1;
        let jambs = map
            .doors()
            .flat_map(|door| SIDES.map(|side| door.pos + side));
        jambs
            .filter(|&pos| is_built(pos) && is_lone(pos))
            .collect::<Vec<_>>()
    };
    let dry = kept((80, 50), "bsp, doors", 10);
    let wet = kept((80, 50), "bsp, doors, lakes", 10);
    for (dry, wet) in dry.iter().zip(&wet).step_by(2) {
        assert!(
            on_pillars(wet)
                .iter()
                .all(|pos| on_pillars(dry).contains(pos)),
            "{wet}"
        );
    }
}

#[test]
fn distances_and_locks_hold_when_later_steps_dig() {
    kept(
        (80, 50),
        &format!("{CAVE}, spawns(amount: count(20), min_distance: 30), loops"),
        30,
    );
    kept(
        (80, 50),
        &format!("{LABYRINTH}, locks(count: 2), {}", vaults(1, (9, 7), "+")),
        30,
    );
}

#[test]
fn gates_are_doors_in_walls_and_keys_lie_away_from_them() {
    kept(
        (40, 25),
        "maze, ends(start: edge, goal: edge), locks(count: 4)",
        50,
    );
    kept((80, 50), &format!("{CAVE}, locks(count: 4)"), 50);
    kept(
        (40, 30),
        "noise(wall: 0.0), ends(start: at(1, 1), goal: at(38, 28)), locks(count: 3)",
        3,
    );
}

#[test]
fn large_maps_keep_their_promises_without_a_lucky_layout() {
    let steps = format!(
        "{CAVE}, spawns(min_distance: 30, amount: count(50)), widen, loops, {}, locks(count: 3)",
        vaults(30, (9, 7), "++")
    );
    kept((300, 200), &steps, 1);
}

#[test]
fn no_lower_floor_of_a_preset_is_a_stroll() {
    for (name, preset) in presets() {
        for (seed, size) in (0..40).zip(
            [(80, 50), (16, 16), (50, 50), (17, 203), (30, 20)]
                .into_iter()
                .cycle(),
        ) {
            let recipe = preset.clone().with_size(size.0, size.1);
            let map = recipe.generate_floor(seed, 1 + seed as u32 % 3).unwrap();
            assert_valid(&map, &recipe);
            assert_eq!(judge(&map, &recipe), Ok(()), "{name} {seed}");
        }
    }
}

#[test]
fn vaults_in_solid_rock_leave_lower_floors_as_long_as_the_top() {
    let maps = kept((80, 50), &format!("vaults, {ROOMS}, locks(count: 2)"), 20);
    let [top, lower] = [0, 1].map(|floor| {
        let on_floor = maps.iter().filter(|map| map.floor() == floor);
        on_floor
            .map(|map| distance(map, map.start(), map.goal()))
            .sum::<u32>()
    });
    assert!(lower * 10 > top * 7, "{lower} and {top}");
}

#[test]
fn rooms_with_one_way_in_serve_as_dead_ends() {
    for steps in [ROOMS, "bsp, doors", "maze, widen"] {
        for map in kept(
            (80, 50),
            &format!("{steps}, spawns(amount: count(3), place: dead_ends)"),
            10,
        ) {
            for spawn in map.spawns() {
                let room = map.rooms().iter().find(|room| room.contains(spawn.pos));
                assert!(room.is_none_or(|room| map.openings(room).count() == 1));
            }
        }
    }
}

#[test]
fn more_coverage_covers_more() {
    for aligned in [false, true] {
        let shares = [0.1, 0.2, 0.4, 0.5, 0.6, 0.8, 1.0].map(|coverage| {
            let maps = kept(
                (80, 50),
                &format!("rooms(coverage: {coverage}, aligned: {aligned}), corridors, doors"),
                3,
            );
            let rooms = maps.iter().flat_map(|map| map.rooms());
            assert!(
                rooms
                    .clone()
                    .all(|room| (4..=11).contains(&room.bounds.size().max_element()))
            );
            rooms.map(|room| room.positions().count()).sum::<usize>() as f32 / 4000.0 / 6.0
        });
        println!("{shares:?}");
        assert!(
            shares.is_sorted_by(|a, b| a + 0.02 < *b) && shares[6] > 0.55,
            "{shares:?}"
        );
    }
}

#[test]
fn recipes_that_suit_most_layouts_never_fail() {
    let boss = format!("{ROOMS}, spawns(amount: count(1), place: rooms, min_distance: 100)");
    let two_vaults = format!("{ROOMS}, {}", vaults(2, (15, 11), "+"));
    let pinned = format!(
        "{ROOMS}, {}, ends(start: at(40, 25))",
        vaults(2, (9, 7), "+")
    );
    for recipe in [
        recipe((80, 50), &boss),
        recipe((40, 25), &two_vaults),
        recipe((80, 50), &pinned),
    ] {
        for seed in 0..1000 {
            assert_eq!(
                recipe.generate_floor(seed, seed as u32 % 12).err(),
                None,
                "seed {seed}"
            );
        }
    }
}

#[test]
fn stairs_that_leave_vaults_no_room_move_and_still_line_up() {
    let recipe = recipe((40, 25), &format!("{ROOMS}, {}", vaults(2, (15, 11), "+")));
    let [above, crowded, below] = [2, 3, 4].map(|floor| recipe.generate_floor(519, floor).unwrap());
    assert_eq!(crowded.goal().x % 37, 1);
    assert_eq!(
        (above.goal(), crowded.goal()),
        (crowded.start(), below.start())
    );
}

/// Content with a share of its layouts, which it counts.
struct Fussy(f32, &'static AtomicU32);

impl CustomStep for Fussy {
    fn name(&self) -> &str {
        "fussy"
    }

    fn run(&self, _: &mut Draft, rng: &mut Rng) -> Result<(), StepError> {
        self.1.fetch_add(1, Ordering::Relaxed);
        rng.chance(self.0)
            .then_some(())
            .ok_or(StepError::new("mood", "not this one"))
    }
}

#[test]
fn a_recipe_that_suits_a_fifth_of_its_layouts_fails_on_no_seed() {
    static LAYOUTS: AtomicU32 = AtomicU32::new(0);
    let recipe = Recipe::maze()
        .with_size(7, 7)
        .with_step(Fussy(0.2, &LAYOUTS));
    assert!((0..100_000).all(|seed| recipe.generate(seed).is_ok()));
    assert!((490_000..510_000).contains(&LAYOUTS.swap(0, Ordering::Relaxed)));

    let error = Recipe::maze()
        .with_step(Fussy(0.0, &LAYOUTS))
        .generate(0)
        .unwrap_err();
    assert_eq!(
        error.to_string(),
        "step `fussy`, `mood`: not this one (128 layouts were tried)"
    );
    assert_eq!(LAYOUTS.swap(0, Ordering::Relaxed), MAX_LAYOUTS);

    // No layout can mend a parameter.
    let recipe = Recipe::maze()
        .with_step(Fussy(1.0, &LAYOUTS))
        .with_step(dungeon_gen::steps::Widen { width: 99 });
    assert!(recipe.generate(0).is_err() && LAYOUTS.load(Ordering::Relaxed) == 1);
}

#[test]
fn what_cannot_work_is_one_error_for_every_seed() {
    for (size, steps, advice) in [
        ((80, 50), "rooms, bsp", "make it the first step"),
        ((80, 50), "maze, doors", "put it after `rooms`"),
        (
            (80, 50),
            "bsp, doors, smooth, connect",
            "`smooth` erases rooms and doors",
        ),
        ((80, 50), "maze, locks, ends", "put `ends` before it"),
        (
            (80, 50),
            "maze, spawns(min_distance: 5000)",
            "5000 is out of range",
        ),
        (
            (8192, 8192),
            "maze, spawns(amount: count(3000000))",
            "at most 2097152 spawn points",
        ),
        (
            (1600, 1600),
            "noise(wall: 0.0), spawns(amount: density(1.0))",
            "at most 2097152 spawn points",
        ),
    ] {
        let errors: Vec<Error> = (0..5)
            .map(|seed| recipe(size, steps).generate(seed).unwrap_err())
            .collect();
        assert!(
            errors.iter().all(|error| *error == errors[0])
                && errors[0].to_string().contains(advice),
            "{}",
            errors[0]
        );
    }
}
