//! Endless worlds.

use std::collections::HashSet;

use dungeon_gen::{
    Endless, IVec2, Map, Recipe, Rng, Step, Terrain, Tile, TileRect, Vec2, query::*, steps::*,
};

use crate::{checker::SIDES, presets::METHODS};

const FAR: IVec2 = IVec2::new(-999_999_123, 999_998_077);

fn furnished(base: Recipe) -> Recipe {
    let has_rooms = base.steps[0].name() == "rooms";
    let vaults = Vaults {
        amount: Amount::Density(0.0006),
        ..Vaults::default()
    };
    let barrels = Spawns {
        solid: true,
        ..Spawns::new("barrel", Amount::Density(0.01))
    };
    let orcs = Spawns {
        spacing: 6,
        ..Spawns::new("orc", Amount::Density(0.01))
    };
    let mut steps: Vec<Step> = vec![
        Lakes::default().into(),
        vaults.into(),
        Patches::new("pit").into(),
        Patches::new("bog").into(),
    ];
    if has_rooms {
        let shops = TagRooms {
            share: Some(0.2),
            ..TagRooms::new("shop", Pick::Any)
        };
        let keepers = Spawns {
            only: vec!["shop".into()],
            per_room: true,
            ..Spawns::new("keeper", Amount::Count(1))
        };
        steps.extend([
            shops.into(),
            keepers.into(),
            Cover::default().into(),
            Furniture::new("xx", Fit::Wall)
                .with_solid('x', "table")
                .into(),
        ]);
    }
    steps.extend([barrels.into(), orcs.into()]);
    steps
        .into_iter()
        .fold(base.with_terrain(Terrain::new("bog")), Recipe::with_step)
}

fn plain() -> Vec<Recipe> {
    let mazes = METHODS.map(|method| Recipe::new(9, 9).with_step(Maze { method }));
    [Recipe::labyrinth(), Recipe::cave(), Recipe::rooms()]
        .into_iter()
        .chain(mazes)
        .collect()
}

fn recipes() -> Vec<Recipe> {
    let sparse = Recipe::new(9, 9)
        .with_step(Noise { wall: 0.95 })
        .with_step(Smooth::default())
        .with_step(Connect {
            method: ConnectMethod::BreakWalls,
            min_region: 15,
        });
    let rock = Recipe::new(9, 9).with_step(Automaton {
        rule: 1023,
        sweeps: 9,
    });
    let bases = [
        Recipe::labyrinth(),
        Recipe::cave(),
        Recipe::rooms(),
        Recipe::maze(),
    ];
    plain()
        .into_iter()
        .chain(bases.map(furnished))
        .chain([sparse, rock])
        .collect()
}

fn square(middle: IVec2, reach: i32) -> TileRect {
    TileRect::tile(middle).grow(reach)
}

/// All that `map` says about `area`.
fn content(map: &Map, area: TileRect) -> impl PartialEq + use<> {
    let tiles: Vec<_> = area
        .positions()
        .map(|pos| {
            (
                map.get(pos),
                map.terrain_at(pos).cloned(),
                map.solid_at(pos).is_some(),
            )
        })
        .collect();
    let spawns: Vec<_> = map
        .spawns()
        .iter()
        .filter(|it| area.contains(it.pos))
        .cloned()
        .collect();
    let rooms: Vec<_> = map
        .rooms()
        .iter()
        .filter(|it| area.union(it.bounds) == area)
        .cloned()
        .collect();
    (tiles, spawns, rooms)
}

#[test]
fn a_window_is_the_same_whatever_was_made_before_and_on_any_threads() {
    for (recipe, seed) in recipes().iter().zip(0..) {
        let middle = [IVec2::ZERO, FAR][seed as usize % 2];
        let whole = recipe
            .endless(seed)
            .unwrap()
            .window(square(middle, 200))
            .unwrap();
        let shared = recipe.endless(seed).unwrap();
        std::thread::scope(|scope| {
            for mut rng in (0..3).map(Rng::new) {
                let (whole, shared) = (&whole, &shared);
                scope.spawn(move || {
                    for _ in 0..6 {
                        let area = square(rng.position(whole.bounds()), rng.between(0, 90))
                            .intersect(whole.bounds());
                        assert!(
                            content(&shared.window(area).unwrap(), area) == content(whole, area),
                            "{area:?} of {recipe:?}"
                        );
                    }
                });
            }
        });
        assert!(
            whole
                != recipe
                    .endless_floor(seed, 1)
                    .unwrap()
                    .window(whole.bounds())
                    .unwrap()
        );
    }
}

#[test]
fn a_long_strip_agrees_with_its_parts_after_they_have_been_dropped() {
    let world = furnished(Recipe::rooms()).endless(1).unwrap();
    let strip = world
        .window(TileRect::new(
            IVec2::new(-9000, -20),
            IVec2::new(18_000, 40),
        ))
        .unwrap();
    for x in [-9000, -1050, 0] {
        let area = TileRect::new(IVec2::new(x, -20), IVec2::new(90, 40));
        assert!(content(&world.window(area).unwrap(), area) == content(&strip, area));
    }
}

#[test]
fn tiles_within_100_are_joined_inside_400_around_them() {
    for (recipe, seed) in recipes().iter().zip(0..) {
        let middle = [FAR, IVec2::ZERO][seed as usize % 2];
        let map = recipe
            .endless(seed)
            .unwrap()
            .window(square(middle, 400))
            .unwrap();
        let near: Vec<_> = square(middle, 100)
            .positions()
            .filter(|&pos| map.is_walkable(pos))
            .collect();
        let place = |pos: IVec2| (pos - map.bounds().min).dot(IVec2::new(1, 801)) as usize;
        let (mut seen, mut next) = (vec![false; 801 * 801], vec![near[0]]);
        while let Some(pos) = next.pop() {
            if map.is_walkable(pos) && !std::mem::replace(&mut seen[place(pos)], true) {
                next.extend(SIDES.map(|side| pos + side));
            }
        }
        assert_eq!(
            near.iter().find(|&&pos| !seen[place(pos)]),
            None,
            "{recipe:?}"
        );
    }
}

/// Figures of a tile and its neighbours, each 0 or 1.
fn marks(map: &Map, pos: IVec2) -> [f64; 5] {
    let same = |x, y| map.is_walkable(pos) == map.is_walkable(pos + IVec2::new(x, y));
    [
        map.is_walkable(pos),
        same(1, 0),
        same(0, 1),
        same(1, -1),
        map.get(pos)
            .is_some_and(|tile| !matches!(tile, Tile::Floor | Tile::Wall)),
    ]
    .map(f64::from)
}

/// How far the oddest of `values` is from their mean, in standard deviations.
fn oddness(values: &[f64]) -> f64 {
    let mean = values.iter().sum::<f64>() / values.len() as f64;
    let spread =
        (values.iter().map(|it| (it - mean).powi(2)).sum::<f64>() / values.len() as f64).sqrt();
    values
        .iter()
        .map(|it| (it - mean).abs() / spread.max(1e-9))
        .fold(0.0, f64::max)
}

/// The oddest row or column of 1000x1000 tiles; and the oddest place in any period that blocks might have.
fn seams(map: &Map) -> [f64; 2] {
    let mut lines = [(); 2].map(|()| vec![[0.0; 5]; 1000]);
    for pos in map.bounds().grow(-1).positions() {
        let (place, marks) = (pos - map.bounds().min - 1, marks(map, pos));
        for (axis, mark) in [0, 1]
            .into_iter()
            .flat_map(|axis| (0..5).map(move |mark| (axis, mark)))
        {
            lines[axis][place[axis] as usize][mark] += marks[mark];
        }
    }
    let mut worst = [0.0_f64; 2];
    // A maze's even lines are not like its odd ones.
    for (lines, mark, parity) in lines
        .iter()
        .flat_map(|lines| (0..10).map(move |n| (lines, n / 2, n % 2)))
    {
        let values: Vec<_> = lines
            .iter()
            .skip(parity)
            .step_by(2)
            .map(|line| line[mark])
            .collect();
        worst[0] = worst[0].max(oddness(&values));
        for period in [48, 64] {
            let folded =
                (0..period).map(|first| values[first..].iter().step_by(period).take(7).sum());
            worst[1] = worst[1].max(oddness(&folded.collect::<Vec<_>>()));
        }
    }
    worst
}

#[test]
fn no_row_or_column_stands_out() {
    for recipe in plain()
        .into_iter()
        .chain([Recipe::cave(), Recipe::rooms()].map(furnished))
    {
        let mut map = recipe
            .endless(5)
            .unwrap()
            .window(TileRect::new(FAR, IVec2::splat(1002)))
            .unwrap();
        let [line, period] = seams(&map);
        assert!(
            line < 5.0 && period < 4.3,
            "{line} {period} {:?}",
            recipe.steps[0]
        );

        // The check does see a border at which a fifth of the floor is missing.
        let borders = map
            .bounds()
            .positions()
            .filter(|pos| pos.y % 128 < 2 && pos.x % 5 == 0);
        borders.for_each(|pos| _ = map.set_tile(pos, Tile::Wall));
        assert!(seams(&map)[1] > 4.3, "{:?}", recipe.steps[0]);
    }
}

#[test]
fn the_labyrinth_keeps_its_figures() {
    let means = |recipe: Recipe| {
        let map = recipe.endless(3).unwrap().window(square(FAR, 501)).unwrap();
        let all = map
            .bounds()
            .grow(-1)
            .positions()
            .map(|pos| marks(&map, pos));
        all.fold([0.0; 5], |sums, marks| {
            std::array::from_fn(|n| sums[n] + marks[n] / 1001.0 / 1001.0)
        })
    };
    let [floor, across, along, diagonal, _] = means(Recipe::labyrinth());
    // The original's finished maps of 80x50 have 0.5404 of floor, give or take 0.0036.
    assert!((floor - 0.5404).abs() < 0.0036, "{floor}");
    let finite = Recipe::labyrinth()
        .with_size(1003, 1003)
        .generate(3)
        .unwrap();
    let mean = |n: usize| {
        finite
            .bounds()
            .grow(-1)
            .positions()
            .map(|pos| marks(&finite, pos)[n])
            .sum::<f64>()
            / 1001.0
            / 1001.0
    };
    for (figure, wanted) in [(across, mean(1)), (along, mean(2)), (diagonal, mean(3))] {
        assert!((figure - wanted).abs() < 0.0126, "{figure} {wanted}");
    }
}

#[test]
fn what_is_placed_keeps_its_promises_across_borders() {
    for base in [
        Recipe::rooms(),
        Recipe::cave(),
        Recipe::labyrinth(),
        Recipe::maze(),
    ] {
        let world = furnished(base).endless(9).unwrap();
        let (map, inner) = (world.window(square(FAR, 300)).unwrap(), square(FAR, 280));
        let tagged = |tag| {
            Vec::from_iter(
                map.spawns()
                    .iter()
                    .filter(|it| it.tag == tag && inner.contains(it.pos))
                    .map(|it| it.pos),
            )
        };
        assert_eq!(
            map.spawns()
                .iter()
                .map(|it| it.pos)
                .collect::<HashSet<_>>()
                .len(),
            map.spawns().len()
        );
        let orcs = tagged("orc");
        let floor = inner
            .positions()
            .filter(|&pos| map.is_walkable(pos))
            .count();
        assert!(
            (0.008..0.012).contains(&(orcs.len() as f32 / floor as f32)),
            "{} on {floor}",
            orcs.len()
        );
        for (n, &orc) in orcs.iter().enumerate() {
            assert!(
                map.get(orc) == Some(Tile::Floor)
                    && orcs[..n].iter().all(|it| it.chebyshev_distance(orc) >= 6)
            );
        }
        for solid in [tagged("barrel"), tagged("table")].concat() {
            let around = SIDES.map(|side| map.get(solid + side).unwrap());
            assert!(
                map.get(solid) == Some(Tile::Solid)
                    && around.contains(&Tile::Floor)
                    && !around.contains(&Tile::Door),
                "{solid}"
            );
        }
        let rooms = map
            .rooms()
            .iter()
            .filter(|room| inner.union(room.bounds) == inner);
        let vaults: Vec<_> = rooms.clone().filter(|room| room.vault.is_some()).collect();
        assert!(vaults.len() > 20, "{}", vaults.len());
        for vault in vaults {
            let count = |tile| {
                vault
                    .bounds
                    .positions()
                    .filter(|&pos| map.get(pos) == Some(tile))
                    .count()
            };
            assert_eq!([Tile::Wall, Tile::Water, Tile::Door].map(count), [27, 6, 1]);
        }
        for room in rooms {
            let keepers = tagged("keeper")
                .into_iter()
                .filter(|&pos| room.contains(pos))
                .count();
            assert!(keepers <= usize::from(room.matches("shop")));
        }
        assert_eq!(
            world
                .window(square(world.start(), 0))
                .unwrap()
                .get(world.start()),
            Some(Tile::Floor)
        );
    }
}

#[test]
fn queries_answer_on_a_window_as_on_a_finite_map_with_its_tiles() {
    let window = Recipe::cave()
        .endless(2)
        .unwrap()
        .window(square(FAR, 70))
        .unwrap();
    let (by, mut finite) = (
        window.bounds().min,
        Recipe::maze().with_size(141, 141).generate(0).unwrap(),
    );
    window
        .tiles()
        .for_each(|(pos, tile)| _ = finite.set_tile(pos - by, tile));
    let answers = |map: &Map, a: IVec2, b: IVec2| {
        let by = map.bounds().min;
        let (from, to) = (a + by, b + by);
        let local = |tiles: &[IVec2]| Vec::from_iter(tiles.iter().map(|pos| pos - by));
        let (mut field, mut escape) = (CostField::new(Moves::Eight), CostField::new(Moves::Four));
        field.compute(map, [(from, 0.0)], map.costs()).unwrap();
        escape.flee(map, &field, map.costs());
        let paths = [
            Pathfinder::new(Moves::Four),
            Pathfinder::new(Moves::Eight),
            Pathfinder::new(Moves::Eight).with_true_diagonals(),
        ];
        let (start, line) = (a.as_vec2() + 0.5, (b - a).as_vec2());
        let (slide, regions) = (
            map.slide(start, Vec2::splat(0.5), line, solid),
            map.regions(),
        );
        (
            paths.map(|mut finder| finder.path(map, from, to, passable).map(local)),
            CostFinder::new(Moves::Eight)
                .path(map, from, to, map.costs())
                .map(|it| local(it.0)),
            (
                field.get(to),
                escape.get(to),
                local(&Vec::from_iter(map.distances([from]).unwrap().reached())),
            ),
            (
                local(map.field_of_view(from, 30).unwrap().tiles()),
                map.line_of_sight(start, start + line / 9.0),
            ),
            (
                map.cast_ray(start, start + line, solid)
                    .map(|hit| (hit.point, hit.tile - by)),
                slide.center,
                slide.bumps.map(|it| Some(it? - by)),
            ),
            (
                regions.at(to).map(|it| regions[it].center - by),
                local(&Vec::from_iter(
                    map.wall_rectangles().iter().map(|it| it.max),
                )),
                local(&map.outlines(map.bounds(), solid).concat()),
            ),
        )
    };
    let mut floor: Vec<_> = finite
        .bounds()
        .positions()
        .filter(|&pos| finite.is_walkable(pos))
        .collect();
    let mut rng = Rng::new(1);
    for _ in 0..10 {
        let [a, b] = [0; 2].map(|_| rng.take(&mut floor).unwrap());
        assert!(
            answers(&window, a, b) == answers(&finite, a, b),
            "{a} to {b}"
        );
    }
}

#[test]
fn any_step_works_or_says_why_not() {
    let mut worked = HashSet::new();
    for base in [
        Recipe::new(0, 0),
        Recipe::rooms(),
        Recipe::cave(),
        Recipe::maze(),
    ] {
        for step in Step::built_in() {
            match base.clone().with_step(step.clone()).endless(1) {
                Ok(world) => {
                    assert!(
                        world.window(square(Endless::BOUNDS.max - 41, 40)).is_ok()
                            && world.window(square(Endless::BOUNDS.min + 40, 40)).is_ok()
                    );
                    worked.insert(step.name().to_owned());
                }
                Err(error) => assert!(
                    error.to_string().contains(step.name()) || base.steps.is_empty(),
                    "{error}"
                ),
            }
        }
    }
    assert!(
        ["maze", "noise", "lakes", "doors", "spawns", "loops"]
            .iter()
            .all(|&name| worked.contains(name))
            && !worked.contains("locks")
    );
    let world = Recipe::maze().endless(0).unwrap();
    for area in [
        TileRect::default(),
        square(IVec2::ZERO, 5000),
        square(IVec2::MAX, 9),
        square(IVec2::ZERO, i32::MAX),
    ] {
        assert!(world.window(area).is_err());
    }
    let message = Recipe::cave()
        .with_step(Spawns::new("boss", Amount::Count(1)))
        .endless(0)
        .unwrap_err()
        .to_string();
    assert_eq!(
        message,
        "step `spawns`, `amount`: in an endless world, nothing can be counted; use a density"
    );
}

#[test]
fn memory_stays_flat_over_100_000_tiles() {
    let world = Recipe::cave()
        .with_step(Spawns::default())
        .endless(1)
        .unwrap();
    let walk = |from: i32, to: i32| {
        let windows = (from..to)
            .step_by(500)
            .map(|x| TileRect::new(IVec2::new(x, 0), IVec2::new(500, 50)));
        allocation_counter::measure(|| windows.for_each(|area| drop(world.window(area))))
            .bytes_current
    };
    let (first, rest) = (walk(0, 40_000), walk(40_000, 100_000));
    assert!(
        first < 100 << 20 && rest < first / 20,
        "{first} and then {rest} more"
    );
}
