//! Graphs that are planar by construction, as plans.

use std::collections::BTreeSet;

use dungeon_gen::{
    Recipe, Rng,
    steps::{Link, Plan, PlanRoom},
};

pub type Graph = Vec<[usize; 2]>;

/// The graphs that Edgar is measured on, with its median time in milliseconds. The first four are from
/// Ondřej Nepožitek's thesis, some of them after Ma et al. 2014.
pub fn reference() -> [(Graph, f64); 5] {
    let read = |text: &str| {
        let numbers: Vec<_> = text
            .split([' ', '-'])
            .map(|it| it.parse().unwrap())
            .collect();
        numbers.as_chunks().0.to_vec()
    };
    [
        (read("0-1 0-3 1-2 1-4 1-5 2-3 3-6 4-5 6-7 6-8 7-8"), 8.3),
        (
            read(
                "0-1 1-2 1-7 1-10 2-3 2-5 3-4 4-5 4-6 6-11 7-8 8-9 9-16 10-11 10-13 11-12 12-13 12-14 14-15 15-16",
            ),
            16.3,
        ),
        (
            read(
                "1-4 2-4 3-4 4-5 5-6 6-8 6-9 7-8 9-10 9-11 9-12 9-14 13-15 14-15 14-16 16-17 17-18 17-21 18-19 18-20 21-0",
            ),
            1.5,
        ),
        (
            read(
                "0-2 0-3 1-2 1-9 2-5 3-6 4-7 4-8 5-6 5-10 6-11 7-12 8-13 9-10 11-12 11-18 12-19 12-20 13-14 13-20 14-15 15-26 16-22 17-22 18-19 18-23 21-24 22-23 22-27 22-28 22-29 23-24 24-30 25-26 26-32 31-32 32-33 32-35 34-35 35-36 35-38 37-38 38-39 39-40",
            ),
            24.9,
        ),
        (lattice(25, 0.0, &mut Rng::new(0)), 61.7),
    ]
}

pub fn room_count(graph: &Graph) -> usize {
    graph.iter().flatten().max().map_or(1, |last| last + 1)
}

/// In a map of 350 tiles a room, three wide to two high.
pub fn recipe(graph: &Graph) -> Recipe {
    let rooms: Vec<_> = (0..room_count(graph))
        .map(|room| PlanRoom::new(room.to_string()))
        .collect();
    let links: Vec<_> = graph
        .iter()
        .map(|[a, b]| Link::new(a.to_string(), b.to_string()))
        .collect();
    let height = (350 * rooms.len() as u32 * 2 / 3).isqrt();
    Recipe::new(350 * rooms.len() as u32 / height, height).with_step(Plan::new(rooms, links))
}

/// With this share of its cells crossed by one diagonal.
pub fn lattice(rooms: usize, diagonals: f32, rng: &mut Rng) -> Graph {
    let (side, mut graph) = (rooms.isqrt(), Graph::new());
    for room in 0..rooms {
        let (has_left, has_above) = (room % side > 0, room >= side);
        graph.extend(has_left.then(|| [room, room - 1]));
        graph.extend(has_above.then(|| [room, room - side]));
        if has_left && has_above && rng.chance(diagonals) {
            graph.push([[room, room - side - 1], [room - 1, room - side]][rng.below(2)]);
        }
    }
    graph
}

pub fn tree(rooms: usize, rng: &mut Rng) -> Graph {
    (1..rooms).map(|room| [room, rng.below(room)]).collect()
}

/// As many links as there can be: each room is put into a triangle, and then diagonals are flipped
/// while no room gets more than 12.
pub fn triangulation(rooms: usize, rng: &mut Rng) -> Graph {
    let (mut faces, mut degrees) = (vec![[0, 1, 2], [2, 1, 0]], vec![2; 3]);
    let sides = |[a, b, c]: [usize; 3]| [[a, b, c], [b, c, a], [c, a, b]];
    for room in 3..rooms {
        let places = (0..20).map(|_| rng.below(faces.len()));
        let place = places
            .min_by_key(|&it| faces[it].map(|it| degrees[it].max(10)).iter().sum::<i32>())
            .unwrap();
        let face = faces.swap_remove(place);
        face.iter().for_each(|&it| degrees[it] += 1);
        degrees.push(3);
        faces.extend(sides(face).map(|[a, b, _]| [a, b, room]));
        for _ in 0..3 {
            let first = rng.below(faces.len());
            let [a, b, c] = sides(faces[first])[rng.below(3)];
            let across = |a, b| {
                (0..faces.len()).find_map(|it| {
                    Some((it, sides(faces[it]).iter().find(|it| it[..2] == [a, b])?[2]))
                })
            };
            let (second, d) = across(b, a).unwrap();
            if c != d && across(c, d).is_none() && degrees[c].max(degrees[d]) < 11 {
                (faces[first], faces[second]) = ([c, a, d], [d, b, c]);
                [(a, -1), (b, -1), (c, 1), (d, 1)]
                    .iter()
                    .for_each(|&(it, by)| degrees[it] += by);
            }
        }
    }
    let links = faces
        .into_iter()
        .flat_map(sides)
        .map(|[a, b, _]| [a.min(b), a.max(b)]);
    BTreeSet::from_iter(links).into_iter().collect()
}

/// A random spanning tree of `graph` and this share of its other links, with the rooms renumbered.
pub fn thinned(mut graph: Graph, share: f32, rng: &mut Rng) -> Graph {
    let mut parts = Vec::from_iter(0..room_count(&graph));
    let mut unused = parts.clone();
    let numbers: Vec<_> = std::iter::from_fn(|| rng.take(&mut unused)).collect();
    let mut kept = Graph::new();
    while let Some(link) = rng.take(&mut graph) {
        let [a, b] = link.map(|room| parts[room]);
        if a != b || rng.chance(share) {
            parts
                .iter_mut()
                .filter(|part| **part == a)
                .for_each(|part| *part = b);
            kept.push(link.map(|room| numbers[room]));
        }
    }
    kept
}

pub fn wheel(spokes: usize) -> Graph {
    (1..=spokes)
        .flat_map(|room| [[0, room], [room, room % spokes + 1]])
        .collect()
}

/// Two hubs that share all other rooms.
pub fn spindle(between: usize) -> Graph {
    (2..between + 2)
        .flat_map(|room| [[0, room], [1, room]])
        .collect()
}

/// Triangles, each inside the last.
pub fn onion(layers: usize) -> Graph {
    let around = (0..3 * layers).map(|room| [room, room / 3 * 3 + (room + 1) % 3]);
    around
        .chain((3..3 * layers).map(|room| [room, room - 3]))
        .collect()
}
