//! Rays, sliding boxes and outlines.

use dungeon_gen::{IVec2, Map, Rng, TileRect, Vec2, query::solid};

use crate::{is_blocked, maps, spot};

/// Often on a grid line, where the mistakes are.
fn offset(rng: &mut Rng, reach: i32) -> Vec2 {
    let parts = [1, 2, 1000][rng.below(3)];
    IVec2::new(
        rng.between(-reach * parts, reach * parts),
        rng.between(-reach * parts, reach * parts),
    )
    .as_vec2()
        / parts as f32
}

/// When a line first enters the square of `tile` grown by `margin`.
fn entry(from: Vec2, line: Vec2, tile: IVec2, margin: f32) -> Option<f32> {
    let [a, b] = [-margin, 1.0 + margin].map(|edge| (tile.as_vec2() + edge - from) / line);
    let (enters, leaves) = (
        a.min(b).max_element().max(0.0),
        a.max(b).min_element().min(1.0),
    );
    (enters <= leaves).then_some(enters)
}

#[test]
fn a_ray_stops_at_the_first_solid_square() {
    for (map, mut rng) in maps() {
        let walls: Vec<_> = map
            .bounds()
            .grow(1)
            .positions()
            .filter(|&pos| is_blocked(&map, pos))
            .collect();
        for _ in 0..200 {
            let (from, line) = (
                spot(&map, &mut rng).as_vec2() + 0.5 + 0.49 * offset(&mut rng, 1),
                offset(&mut rng, 6),
            );
            let first = |margin| {
                walls
                    .iter()
                    .filter_map(|&tile| entry(from, line, tile, margin))
                    .fold(2.0, f32::min)
            };
            let hit = map.cast_ray(from, from + line, solid);
            let time = hit.map_or(2.0, |hit| hit.point.distance(from) / line.length());
            assert!(
                (first(1e-3)..=first(-1e-3)).contains(&time),
                "{from} {line} {hit:?}"
            );
            if let Some(hit) = hit {
                assert!(is_blocked(&map, hit.tile) && hit.normal.dot(line) < 0.0);
                assert_eq!((hit.point - hit.tile.as_vec2() - 0.5).dot(hit.normal), 0.5);
            }
            assert_eq!(
                map.line_of_sight(from, from + line),
                map.line_of_sight(from + line, from)
            );
        }
    }
}

#[test]
fn nothing_slips_between_corners_and_any_number_is_safe() {
    let map: Map = "S#G.\n.#..\n..#.\n....".parse().unwrap();
    let (from, to) = (Vec2::new(1.5, 1.5), Vec2::new(2.5, 2.5));
    assert!(map.cast_ray(from, to, solid).is_some() && !map.line_of_sight(from, to));
    assert_eq!(
        map.slide(from, Vec2::splat(0.1), to - from, solid)
            .center
            .floor(),
        Vec2::ONE
    );
    for odd in [
        f32::NAN,
        f32::INFINITY,
        f32::MAX,
        f32::MIN,
        0.0,
        f32::MIN_POSITIVE,
    ]
    .map(Vec2::splat)
    {
        for [a, b, c] in [[odd, to, to], [from, odd, to], [from, to, odd], [odd; 3]] {
            assert!(map.slide(a, b, c, solid).center.is_finite() || !a.is_finite());
            assert!(
                map.cast_ray(a, c, solid)
                    .is_none_or(|hit| hit.normal.is_finite())
            );
        }
    }
}

fn overlaps(map: &Map, center: Vec2, size: Vec2) -> bool {
    let [min, max] =
        [center - size / 2.0 + 0.01, center + size / 2.0 - 0.01].map(|it| it.floor().as_ivec2());
    TileRect { min, max: max + 1 }
        .positions()
        .any(|pos| is_blocked(map, pos))
}

#[test]
fn a_box_ends_where_many_small_steps_would_take_it_at_any_speed() {
    let (mut moves, mut others) = (0, 0);
    for (map, mut rng) in maps() {
        for size in [
            Vec2::splat(0.3),
            Vec2::new(0.7, 0.9),
            Vec2::ONE,
            Vec2::new(1.6, 0.5),
        ] {
            let mut at = spot(&map, &mut rng).as_vec2() + 0.5;
            for reach in [1, 3, 40].repeat(if overlaps(&map, at, size) { 0 } else { 8 }) {
                let motion = offset(&mut rng, reach);
                let steps = (motion.length() * 500.0).ceil();
                let (mut crept, mut stride) = (at.as_dvec2(), (motion / steps).as_dvec2());
                for axis in [0, 1].repeat(steps as usize) {
                    let mut next = crept;
                    next[axis] += stride[axis];
                    if overlaps(&map, next.as_vec2(), size) {
                        stride[axis] = 0.0;
                    } else {
                        crept = next;
                    }
                }
                let slide = map.slide(at, size, motion, solid);
                assert!(!overlaps(&map, slide.center, size), "{at} {size} {motion}");
                assert!(
                    slide
                        .bumps
                        .iter()
                        .flatten()
                        .all(|&tile| is_blocked(&map, tile))
                );
                let is_free = slide.bumps == [None; 2];
                assert!(!is_free || slide.center.distance(at + motion) < 1e-3);
                others += usize::from(slide.center.distance(crept.as_vec2()) > 0.05);
                (at, moves) = (slide.center, moves + 1);
            }
        }
    }
    // One that meets a corner exactly may go either way.
    assert!(others * 50 < moves, "{others} of {moves}");
}

#[test]
fn a_box_glides_along_a_wall_and_down_a_corridor_of_its_own_width() {
    let map: Map = format!("{0}\nS{1}G\n{0}", "#".repeat(4000), ".".repeat(3998))
        .parse()
        .unwrap();
    for (size, push) in [(1.0, 0.0), (1.0, 0.3), (0.6, -0.7)] {
        let mut at = Vec2::new(0.5, 1.5);
        for _ in 0..10_000 {
            let slide = map.slide(at, Vec2::splat(size), Vec2::new(0.37, push), solid);
            assert_eq!(slide.bumps[0], None, "at {at}");
            at = slide.center;
        }
        assert!((at.x - 3700.5).abs() < 2.0, "{at}");
    }
}

#[test]
fn outlines_wind_once_round_each_open_tile_and_round_no_other() {
    for (map, mut rng) in maps() {
        let part = TileRect::new(rng.position(map.bounds()) - 5, IVec2::splat(20));
        for area in [map.bounds(), part] {
            let polygons = map.outlines(area, solid);
            let edges = polygons
                .iter()
                .flat_map(|corners| corners.iter().zip(corners.iter().cycle().skip(1)));
            assert!(edges.clone().all(|(a, b)| (a.x == b.x) != (a.y == b.y)));
            for pos in map.bounds().positions() {
                let crossed = edges
                    .clone()
                    .filter(|(a, b)| a.x > pos.x && (a.y > pos.y) != (b.y > pos.y));
                let winding: i32 = crossed.map(|(a, b)| (b.y - a.y).signum()).sum();
                assert_eq!(
                    winding,
                    i32::from(area.contains(pos) && !is_blocked(&map, pos))
                );
            }
        }
    }
}
