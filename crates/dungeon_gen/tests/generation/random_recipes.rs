//! Any recipe gives an error, or a valid map that keeps every promise. `PROPTEST_CASES` turns this
//! into the soak run, and `PROPTEST_RNG_SEED` picks other cases.

use std::cell::Cell;

use dungeon_gen::{
    CustomStep, Draft, Error, Flaw, IVec2, Recipe, Rng, Step, StepError, Terrain, Tile, TileRect,
    steps::*,
};
use proptest::{
    collection::vec,
    option,
    prelude::*,
    sample::select,
    test_runner::{RngSeed, TestRunner},
};

use crate::{checker::assert_valid, game_recipes::game_recipe, presets::METHODS, promises::judge};

/// Mostly a number up to `usual`, now and then an absurd one.
fn number(usual: u32) -> impl Strategy<Value = u32> + Clone {
    prop_oneof![30 => 0..=usual, 1 => select(vec![255, 256, 257, 65_536, 1 << 31, u32::MAX])]
}

fn share() -> impl Strategy<Value = f32> + Clone {
    prop_oneof![20 => 0f32..1.0, 3 => select(vec![0.0, 1.0]), 1 => select(vec![-1.0, 1e30, f32::NAN])]
}

fn amount() -> impl Strategy<Value = Amount> {
    prop_oneof![
        number(3).prop_map(Amount::Count),
        (number(2), number(4)).prop_map(|(least, most)| Amount::Between(least, most)),
        share().prop_map(|s| Amount::Density(s * s * s))
    ]
}

fn sizes() -> impl Strategy<Value = (u32, u32)> {
    (number(6), number(12)).prop_map(|(min, more)| (min, min.saturating_add(more)))
}

fn end() -> impl Strategy<Value = End> {
    let at = (number(20), number(20)).prop_map(|(x, y)| End::At(IVec2::new(x as i32, y as i32)));
    prop_oneof![
        Just(End::Farthest),
        Just(End::Edge),
        at,
        select(vec!["lair", "shrine"]).prop_map(End::room)
    ]
}

fn kind() -> impl Strategy<Value = String> {
    select(vec!["mud", "thicket", "lava", "pit", "crystal"]).prop_map(String::from)
}

fn vault() -> impl Strategy<Value = Vault> {
    let tile = || select(vec!['.', '.', '.', '.', '#', '+', '~', '$', '?']);
    let rows = (1..6usize)
        .prop_flat_map(move |width| vec(vec(tile(), width).prop_map(String::from_iter), 1..5));
    let drawn =
        rows.prop_map(|rows| Vault::new("scrawl", rows.join("\n")).with_marker('$', "loot"));
    prop_oneof![Just(Vault::default()), drawn]
}

/// A careless custom step, which draws over anything and off the map.
struct Scribble;

impl CustomStep for Scribble {
    fn name(&self) -> &str {
        "scribble"
    }

    fn run(&self, draft: &mut Draft, rng: &mut Rng) -> Result<(), StepError> {
        use Tile::*;
        let corner = rng.position(draft.bounds().grow(8));
        let rect = TileRect::new(corner, IVec2::ONE).grow(rng.between(-1, 12));
        match [Wall, Floor, Water, Door, OpenDoor, Locked].get(rng.below(8)) {
            Some(&tile) => draft.fill(rect, tile),
            None => draft.add_room(rect),
        }
        Ok(())
    }
}

fn step() -> impl Strategy<Value = Step> {
    use ConnectMethod::*;
    let flag = any::<bool>;
    let places = vec![
        Place::Anywhere,
        Place::Rooms,
        Place::Corridors,
        Place::DeadEnds,
    ];
    prop_oneof![
        6 => select(Step::built_in()),
        3 => Just(Scribble.into()),
        1 => (0..1030u16, number(5)).prop_map(|(rule, sweeps)| Automaton { rule, sweeps }.into()),
        1 => select(METHODS.to_vec()).prop_map(|method| Maze { method }.into()),
        1 => share().prop_map(|wall| Noise { wall }.into()),
        1 => number(5).prop_map(|passes| Smooth { passes }.into()),
        1 => (sizes(), share(), flag()).prop_map(|((min_size, max_size), coverage, aligned)| Rooms { min_size, max_size, coverage, aligned, count: None }.into()),
        1 => (number(9), number(12)).prop_map(|count| Rooms { count: Some(count), ..Rooms::default() }.into()),
        3 => (select(vec![Pick::Any, Pick::Start, Pick::Farthest, Pick::Largest, Pick::DeadEnds, Pick::OffRoute]), option::of(number(2)), option::weighted(0.3, select(vec![Seal::Locked, Seal::Secret]))).prop_map(|(pick, count, seal)| TagRooms { count, seal, ..TagRooms::new("lair", pick) }.into()),
        1 => share().prop_map(|loops| Corridors { loops }.into()),
        1 => (sizes(), share()).prop_map(|((min_size, max_size), loops)| Bsp { min_size, max_size, loops }.into()),
        1 => (select(vec!["....\n.##.\n....\n....", "#.##\n...+\n#.##\n#.#~", "#", "..\n.."]), number(5), flag(), flag()).prop_map(|(drawing, pattern, rotate, wrap)| Imitate { pattern, rotate, wrap, ..Imitate::new(drawing) }.into()),
        1 => share().prop_map(|floor| Drunkard { floor }.into()),
        1 => (sizes(), share()).prop_map(|((min_size, max_size), hallways)| Accretion { min_size, max_size, hallways }.into()),
        3 => (select(vec![BreakWalls, Tunnel, Winding]), number(12)).prop_map(|(method, min_region)| Connect { method, min_region }.into()),
        2 => (amount(), number(30), number(5)).prop_map(|(amount, min_detour, max_length)| Loops { amount, min_detour, max_length }.into()),
        2 => share().prop_map(|share| Prune { share }.into()),
        2 => number(4).prop_map(|width| Widen { width }.into()),
        2 => (amount(), sizes(), option::of(kind())).prop_map(|(amount, (min_size, max_size), kind)| Lakes { amount, min_size, max_size, kind }.into()),
        2 => (amount(), sizes(), kind()).prop_map(|(amount, (min_size, max_size), kind)| Patches { amount, min_size, max_size, ..Patches::new(kind) }.into()),
        1 => (number(3), kind()).prop_map(|(margin, kind)| Cover { margin, ..Cover::new(kind) }.into()),
        1 => (number(3), number(5), option::of(kind())).prop_map(|(count, width, kind)| Rivers { count, width, kind, ..Rivers::default() }.into()),
        2 => (select(vec!["x", "xx\n..", "x~x", "#x\nx"]), select(vec![Fit::Wall, Fit::Corner, Fit::Rows, Fit::Middle, Fit::Anywhere]), number(30)).prop_map(|(drawing, fit, most)| Furniture { most, ..Furniture::new(drawing, fit).with_solid('x', "table") }.into()),
        1 => (number(30), number(20), number(3), number(3), vec(select(Step::built_in()), 1..3)).prop_map(|(width, height, entrances, clearing, steps)| Area { entrances, clearing, ..Area::new(width, height, steps) }.into()),
        2 => (vec(vault(), 1..3), amount(), flag(), flag()).prop_map(|(vaults, amount, rotate, mirror)| Vaults { vaults, amount, rotate, mirror, ..Vaults::default() }.into()),
        1 => share().prop_map(|share| Doors::new(share).into()),
        2 => (end(), end()).prop_map(|(start, goal)| Ends { start, goal }.into()),
        3 => number(6).prop_map(|count| Locks { count }.into()),
        2 => (amount(), select(places), number(5), number(9), option::of(number(60)), flag()).prop_map(
            |(amount, place, spacing, min_distance, max_distance, solid)| Spawns { tag: "x".into(), solid, amount, place, spacing, min_distance, max_distance, ..Spawns::default() }.into()
        ),
    ]
}

fn recipe() -> impl Strategy<Value = Recipe> {
    let side = || prop_oneof![3 => 0..12u32, 12 => 12..50u32, 1 => 50..150u32];
    let preset = option::weighted(0.8, select(Recipe::PRESETS.to_vec()));
    (preset, side(), side(), vec(step(), 0..5)).prop_map(|(preset, width, height, steps)| {
        let base = preset.map_or(Recipe::new(0, 0), |name| Recipe::preset(name).unwrap());
        let base = base.with_terrain(Terrain {
            blocks_walking: true,
            blocks_sight: true,
            ..Terrain::new("crystal")
        });
        // The judge tells the steps' points apart by their tags.
        let tagged = steps.into_iter().enumerate().map(|(n, step)| match step {
            Step::Spawns(step) => Spawns {
                tag: n.to_string(),
                ..step
            }
            .into(),
            other => other,
        });
        tagged.fold(base.with_size(width, height), Recipe::with_step)
    })
}

fn config() -> ProptestConfig {
    let mut config = ProptestConfig {
        failure_persistence: None,
        max_shrink_iters: 200,
        ..ProptestConfig::default()
    };
    if config.rng_seed == RngSeed::Random {
        config.rng_seed = RngSeed::Fixed(1);
    }
    config.cases = config.cases.max(2000);
    config
}

#[test]
fn any_recipe_of_a_game_gives_a_map_that_keeps_every_promise() {
    let result = TestRunner::new(config()).run(&(any::<u64>(), 0..3u32), |(seed, floor)| {
        let recipe = game_recipe(&mut Rng::new(seed));
        let map = recipe
            .generate_floor(seed, floor)
            .map_err(|error| TestCaseError::fail(format!("{error}: {recipe:?}")))?;
        assert_valid(&map, &recipe);
        judge(&map, &recipe)
            .map_err(|what| TestCaseError::fail(format!("{what}: {recipe:?}\n{map}")))?;
        let (recorded, replay) = recipe.record(seed, floor).unwrap();
        let mut playback = replay.play();
        playback.seek(usize::MAX, |_| {});
        assert!(recorded == map && *playback == *map);
        Ok(())
    });
    result.unwrap_or_else(|failure| panic!("{failure}"));
}

#[test]
fn any_recipe_gives_a_valid_map_or_an_error() {
    let config = config();
    let (cases, maps) = (config.cases, Cell::new(0));
    let floor = prop_oneof![4 => Just(0), 1 => number(3)];
    let result =
        TestRunner::new(config).run(&(recipe(), any::<u64>(), floor), |(recipe, seed, floor)| {
            match recipe.generate_floor(seed, floor) {
                Ok(map) => {
                    assert_valid(&map, &recipe);
                    // Doors that are drawn by hand are promised no frame.
                    if !recipe
                        .steps
                        .iter()
                        .any(|step| ["scribble", "drawing"].contains(&step.name()))
                    {
                        judge(&map, &recipe).map_err(|what| {
                            TestCaseError::fail(format!("{what}: {recipe:?}\n{map}"))
                        })?;
                    }
                    let (recorded, replay) = recipe.record(seed, floor).unwrap();
                    let mut playback = replay.play();
                    playback.seek(usize::MAX, |_| {});
                    assert!(recorded == map && *playback == *map);
                    maps.set(maps.get() + 1);
                }
                // These come from the order of steps. Any other flaw is a built-in step's fault.
                Err(Error::Invalid(flaw)) => {
                    use Flaw::*;
                    let is_scribbled = recipe.steps.iter().any(|step| step.name() == "scribble");
                    assert!(
                        is_scribbled
                            || matches!(flaw, Unreachable(_) | LockNotNeeded(_) | KeyLockedAway(_)),
                        "{flaw}"
                    );
                }
                Err(_) => {}
            }
            Ok(())
        });
    result.unwrap_or_else(|failure| panic!("{failure}"));
    println!(
        "{} valid maps and {} errors",
        maps.get(),
        cases - maps.get()
    );
    assert!(maps.get() > cases / 4, "too few recipes give a map to test");
}
