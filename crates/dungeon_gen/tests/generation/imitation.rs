//! `imitate`, judged by comparing squares of characters.

use std::collections::HashSet;

use dungeon_gen::{Error, IVec2, Map, Recipe, Rng, Step, Symbol, Tile, TileRect, steps::*};

use crate::checker::{SIDES, assert_valid, is_open, open_tiles, valid, walk};
use crate::promises::judge;

const DRAWINGS: [&str; 5] = [
    include_str!("drawings/caves.txt"),
    include_str!("drawings/islands.txt"),
    include_str!("drawings/maze.txt"),
    include_str!("drawings/offices.txt"),
    include_str!("drawings/pillars.txt"),
];

type Rows = Vec<Vec<u8>>;

fn ruins() -> Imitate {
    let Step::Imitate(step) = Recipe::ruins().steps.remove(0) else {
        panic!("it begins otherwise")
    };
    step
}

fn steps() -> impl Iterator<Item = Imitate> + Clone {
    DRAWINGS
        .map(Imitate::new)
        .into_iter()
        .chain([ruins(), Imitate::default()])
}

fn squares(rows: &Rows, side: usize) -> impl Iterator<Item = Vec<u8>> {
    rows.windows(side).flat_map(move |band| {
        (0..=band[0].len() - side).map(move |x| {
            band.iter()
                .flat_map(|row| &row[x..x + side])
                .copied()
                .collect()
        })
    })
}

fn allowed(step: &Imitate) -> HashSet<Vec<u8>> {
    let side = step.pattern as usize;
    let mut rows: Rows = step
        .drawing
        .lines()
        .map(|row| row.repeat(1 + usize::from(step.wrap)).into())
        .collect();
    if step.wrap {
        rows.extend(rows.clone());
    }
    let mut all = HashSet::new();
    for _ in 0..if step.rotate { 4 } else { 1 } {
        all.extend(squares(&rows, side));
        if step.mirror {
            all.extend(squares(
                &rows
                    .iter()
                    .map(|row| row.iter().rev().copied().collect())
                    .collect(),
                side,
            ));
        }
        rows = (0..rows[0].len())
            .map(|x| rows.iter().rev().map(|row| row[x]).collect())
            .collect();
    }
    all
}

/// Inside the rim, from the top down. What is in a room is a space.
fn rows(map: &Map) -> Rows {
    let glyph = |pos| match map.get(pos).unwrap() {
        _ if map
            .rooms()
            .iter()
            .any(|room| room.bounds.grow(1).contains(pos)) =>
        {
            b' '
        }
        Tile::Wall => b'#',
        Tile::Water => b'~',
        Tile::Door => b'+',
        Tile::Solid => b'I',
        _ if map.terrain_at(pos).is_some() => b',',
        _ => b'.',
    };
    let inside: TileRect = map.bounds().grow(-1);
    (inside.min.y..inside.max.y)
        .rev()
        .map(|y| {
            (inside.min.x..inside.max.x)
                .map(|x| glyph(IVec2::new(x, y)))
                .collect()
        })
        .collect()
}

fn assert_alike(map: &Map, step: &Imitate) {
    let (allowed, rows) = (allowed(step), rows(map));
    let all: Vec<_> = squares(&rows, step.pattern as usize)
        .filter(|square| !square.contains(&b' '))
        .collect();
    let strangers = all
        .iter()
        .filter(|&square| !allowed.contains(square))
        .count();
    assert!(
        50 * strangers <= all.len(),
        "{strangers} of {} for {step:?}\n{map}",
        all.len()
    );
}

#[test]
fn maps_are_joined_and_made_of_the_drawings_squares_with_its_share_of_floor() {
    for step in steps() {
        let tiles = step.drawing.replace('\n', "");
        let share = tiles.matches(['.', '+', ',']).count() as f32 / tiles.len() as f32;
        for (pattern, wrap) in [(3, false), (3, true), (2, false)] {
            let step = Imitate {
                pattern,
                wrap,
                ..step.clone()
            };
            for (seed, (width, height)) in (0..).zip([(80, 50), (33, 71), (150, 120)]) {
                let map = valid(&Recipe::new(width, height).with_step(step.clone()), seed);
                assert_alike(&map, &step);
                let floor = open_tiles(&map).count() as f32 / ((width - 2) * (height - 2)) as f32;
                assert!(
                    (-0.05..0.18).contains(&(floor - share)),
                    "{floor} for {share} of {step:?}"
                );
            }
        }
    }
}

#[test]
fn small_and_narrow_maps_never_fail() {
    for step in steps() {
        for (seed, (width, height)) in (0..40).zip(
            [(16, 16), (24, 13), (11, 90), (200, 12)]
                .into_iter()
                .cycle(),
        ) {
            assert_alike(
                &valid(&Recipe::new(width, height).with_step(step.clone()), seed),
                &step,
            );
        }
    }
}

#[test]
fn a_drawing_that_is_hard_to_join_works_on_every_seed() {
    // Its squares like to form stripes, with no way from one to the next.
    let step = Imitate::new("..........\n.##.##....\n.#...#.##.\n.#####.##.\n..........");
    let recipe = Recipe::new(60, 30).with_step(step.clone());
    let maps: HashSet<_> = (0..30)
        .map(|seed| {
            let map = valid(&recipe, seed);
            assert_alike(&map, &step);
            rows(&map)
        })
        .collect();
    assert!(maps.len() >= 20, "{} different maps", maps.len());
}

#[test]
fn copied_doors_keep_their_frames() {
    for drawing in [
        "#.##\n...+\n#.##\n#.#~",
        &ruins().drawing.replace(['I', ','], "."),
    ] {
        for (pattern, seed) in [2, 3].into_iter().cycle().zip(0..12) {
            let step = Imitate {
                pattern,
                ..Imitate::new(drawing)
            };
            let mut recipe = Recipe::rooms().with_step(step);
            // Rooms that are dug later take frames away.
            recipe.steps.rotate_right(usize::from(seed >= 6));
            if let Ok(map) = recipe.generate(seed) {
                assert_eq!(judge(&map, &recipe), Ok(()), "{map}");
            } else {
                assert!(pattern == 3 && drawing.len() < 20);
            }
        }
    }
}

#[test]
fn squares_are_turned_and_flipped_only_if_asked() {
    let drawing = "........\n........\n..###...\n..#.....\n........\n........";
    let mut counts = Vec::new();
    for (rotate, mirror) in [(false, false), (false, true), (true, false), (true, true)] {
        let step = Imitate {
            rotate,
            mirror,
            ..Imitate::new(drawing)
        };
        let map = valid(&Recipe::new(90, 60).with_step(step.clone()), 1);
        assert_alike(&map, &step);
        counts.push(squares(&rows(&map), 3).collect::<HashSet<_>>().len());
    }
    assert!(counts.is_sorted_by(|a, b| a < b), "{counts:?}");
}

#[test]
fn terrain_solid_things_and_markers_are_copied() {
    let map = valid(&Recipe::ruins(), 1);
    assert!(rows(&map).concat().contains(&b','));
    let pillars: Vec<_> = map
        .tiles()
        .filter(|it| it.1 == Tile::Solid)
        .map(|it| (it.0, "pillar"))
        .collect();
    assert!(!pillars.is_empty());
    assert_eq!(
        pillars,
        map.spawns()
            .iter()
            .map(|it| (it.pos, &*it.tag))
            .collect::<Vec<_>>()
    );

    let step = Imitate {
        markers: [('$', "gold".into())].into(),
        ..Imitate::new(".......\n.......\n...#...\n...$...\n.......\n.......")
    };
    let map = valid(&Recipe::new(40, 30).with_step(step), 1);
    let inner: Vec<_> = map
        .spawns()
        .iter()
        .filter(|it| map.bounds().grow(-2).contains(it.pos))
        .collect();
    assert!(inner.len() > 5);
    for spawn in inner {
        let mut near = SIDES.iter().map(|&side| map.get(spawn.pos + side));
        assert!(spawn.tag == "gold" && near.any(|tile| tile == Some(Tile::Wall)));
    }
}

#[test]
fn it_fills_round_a_vault() {
    let den = Vault::new("den", "#######\n#.~.~.#\n#.....#\n###+###");
    let vaults = Vaults {
        amount: Amount::Count(1),
        rotate: false,
        ..Vaults::new([den])
    };
    for (step, seed) in steps().zip(0..) {
        let map = valid(
            &Recipe::new(80, 50)
                .with_step(vaults.clone())
                .with_step(step.clone()),
            seed,
        );
        assert_alike(&map, &step);
        assert_eq!(map.rooms().len(), 1);
        assert!(open_tiles(&map).count() > 800);
        for room in map.rooms() {
            assert_eq!(
                room.bounds
                    .positions()
                    .filter(|&pos| map.get(pos) == Some(Tile::Water))
                    .count(),
                2
            );
        }
    }
}

#[test]
fn it_fills_round_a_plan_and_adds_no_link_to_it() {
    let bare = Recipe::new(110, 80).with_step(Quest {
        rooms: Some(10),
        gates: Some(2),
    });
    for (step, seed) in steps().cycle().zip(0..14) {
        let recipe = bare.clone().with_step(step);
        let (map, replay) = recipe.record(seed, 0).unwrap();
        assert_valid(&map, &recipe);
        let mut plan = replay.play();
        plan.seek(replay.stages()[0].frames.end - 1, |_| {});
        let mut added: HashSet<_> = open_tiles(&map)
            .filter(|&pos| !is_open(&plan, pos))
            .collect();
        assert!(
            added.len() > 800 && open_tiles(&plan).all(|pos| is_open(&map, pos)),
            "{map}"
        );
        while let Some(&first) = added.iter().next() {
            let part: Vec<_> = walk(&map, first, |pos| added.contains(&pos))
                .into_iter()
                .map(|it| it.0)
                .collect();
            let mouths = part
                .iter()
                .flat_map(|&pos| SIDES.map(|side| pos + side))
                .filter(|&pos| is_open(&plan, pos));
            let span = mouths.map(TileRect::tile).reduce(TileRect::union).unwrap();
            assert!(span.size().max_element() <= 3, "{span:?} in\n{map}");
            part.iter().for_each(|pos| assert!(added.remove(pos)));
        }
    }
}

#[test]
fn a_replay_shows_the_map_filling_up() {
    let (map, replay) = Recipe::ruins().record(2, 0).unwrap();
    let (mut playback, all) = (replay.play(), open_tiles(&map).count());
    let tenths: HashSet<_> = (0..replay.frame_count())
        .map(|frame| {
            playback.seek(frame, |_| {});
            10 * open_tiles(&playback).count() / all
        })
        .collect();
    assert!((0..10).all(|tenth| tenths.contains(&tenth)), "{tenths:?}");
}

#[test]
fn a_drawing_that_allows_no_map_is_refused_with_what_to_change() {
    let mut rng = Rng::new(1);
    let noise: Vec<String> = (0..60)
        .map(|_| (0..60).map(|_| ['#', '.', '~'][rng.below(3)]).collect())
        .collect();
    let cells = "####\n#..#\n#..#\n####";
    for (step, advice) in [
        (
            Imitate::new(noise.join("\n")),
            "more than 2048 different squares",
        ),
        (Imitate::new("###\n###\n###"), "floor"),
        (Imitate::new("#.\n.#"), "draw more"),
        (Imitate::new("###\n#.#\n###"), "draw more"),
        (
            Imitate {
                wrap: true,
                ..Imitate::new(cells)
            },
            "draw doors or gaps",
        ),
        (
            Imitate {
                pattern: 6,
                ..ruins()
            },
            "pattern",
        ),
        (ruins().with_symbol('+', Symbol::Secret), "draw a door"),
    ] {
        for (width, height) in [(80, 50), (2048, 2048)] {
            let error = Recipe::new(width, height)
                .with_step(step.clone())
                .generate(1)
                .unwrap_err();
            assert!(
                matches!(error, Error::Step { .. }) && error.to_string().contains(advice),
                "{error}"
            );
        }
    }
}
