//! A plan as a graph: its nodes, where they lie, and edits that leave no link dangling.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use bevy::prelude::*;
use bevy_dungeon_gen::prelude::{dungeon_gen::Step, steps::*, *};

use super::{
    names::{Names, unused},
    work::Places,
};

/// The length that a link is laid out with, across and down. Nodes are wider than they are high.
const SPACING: Vec2 = vec2(150.0, 95.0);
/// How far apart two nodes must be, across or down.
const CLEARANCE: Vec2 = vec2(120.0, 56.0);
/// Relaxing takes the square of the nodes, so larger plans stay a tree.
const MAX_RELAXED_NODES: usize = 120;

/// The names of the rooms, in their order, and then the tags that links lead from or to.
pub fn nodes(plan: &Plan) -> Vec<String> {
    let mut nodes: Vec<_> = plan.rooms.iter().map(|room| room.name.clone()).collect();
    let mut known: BTreeSet<_> = plan.rooms.iter().map(|room| &room.name).collect();
    let others = plan
        .links
        .iter()
        .flat_map(stops)
        .filter(|it| known.insert(it));
    nodes.extend(others.cloned());
    nodes
}

/// What a link can name: the rooms, and then their tags.
pub fn labels(plan: &Plan) -> Vec<String> {
    let tags: BTreeSet<_> = plan.rooms.iter().flat_map(|room| &room.tags).collect();
    let names = plan.rooms.iter().map(|room| &room.name);
    names.chain(tags).cloned().collect()
}

/// The nodes that a link passes.
pub fn stops(link: &Link) -> Vec<&String> {
    [&link.from]
        .into_iter()
        .chain(&link.through)
        .chain([&link.to])
        .collect()
}

/// Each tag that is a node, with each room that has it.
pub fn memberships(plan: &Plan) -> Vec<[&String; 2]> {
    let linked: BTreeSet<_> = plan.links.iter().flat_map(stops).collect();
    let pairs = plan
        .rooms
        .iter()
        .flat_map(|room| room.tags.iter().map(|tag| [tag, &room.name]));
    pairs.filter(|[tag, _]| linked.contains(tag)).collect()
}

/// A place for each node: the one that it has been given, or else one that keeps links short.
pub fn arranged(plan: &Plan, given: &Places) -> Places {
    let nodes = nodes(plan);
    let mut places = given.clone();
    let known: BTreeSet<_> = nodes.iter().collect();
    places.retain(|name, _| known.contains(name));
    if places.len() == known.len() {
        return places;
    }
    let numbers: BTreeMap<_, _> = nodes.iter().zip(0..).collect();
    let mut around = vec![Vec::new(); nodes.len()];
    let legs = plan.links.iter().map(stops);
    let legs = legs.flat_map(|stops| (1..stops.len()).map(move |at| [stops[at - 1], stops[at]]));
    for [a, b] in legs
        .chain(memberships(plan))
        .map(|ends| ends.map(|it| numbers[it]))
    {
        around[a].push(b);
        around[b].push(a);
    }
    let mut points = tree(&around);
    let is_fixed: Vec<_> = nodes.iter().map(|it| places.contains_key(it)).collect();
    for (point, name) in points.iter_mut().zip(&nodes) {
        *point = places
            .get(name)
            .map_or(*point, |&at| IVec2::from(at).as_vec2() / SPACING);
    }
    if nodes.len() <= MAX_RELAXED_NODES {
        relax(&mut points, &around, &is_fixed);
    }
    for (name, point) in nodes.into_iter().zip(points) {
        if !places.contains_key(&name) {
            let at = free_place((point * SPACING).as_ivec2(), &places);
            places.insert(name, at);
        }
    }
    places
}

/// `wanted`, or else the first place on a spiral round it where a node covers no other.
fn free_place(wanted: IVec2, places: &Places) -> [i32; 2] {
    let turn = |step: u8| Vec2::from_angle(f32::from(step)) * f32::from(step) * 4.0;
    let mut spiral = (0..100).map(|step| wanted.saturating_add(turn(step).as_ivec2()));
    let is_apart = |a: Vec2, b: Vec2| (a - b).abs().cmpgt(CLEARANCE).any();
    let is_free = |at: &IVec2| {
        places
            .values()
            .all(|&other| is_apart(at.as_vec2(), IVec2::from(other).as_vec2()))
    };
    spiral.find(is_free).unwrap_or(wanted).into()
}

/// The links on the way from `from` to each node that can be reached.
fn distances(around: &[Vec<usize>], from: usize) -> Vec<Option<usize>> {
    let (mut found, mut open) = (vec![None; around.len()], VecDeque::from([(from, 0)]));
    while let Some((node, distance)) = open.pop_front() {
        if found[node].is_none() {
            found[node] = Some(distance);
            open.extend(around[node].iter().map(|&next| (next, distance + 1)));
        }
    }
    found
}

/// A row for each distance from the first node.
fn tree(around: &[Vec<usize>]) -> Vec<Vec2> {
    let mut widths = BTreeMap::<usize, f32>::new();
    // Nodes that are exactly in line stay so, and a loop must open.
    let has_loops = around.iter().map(Vec::len).sum::<usize>() >= 2 * around.len();
    let stagger = if has_loops { 0.05 } else { 0.0 };
    let place = |row: Option<usize>| {
        let row = row.unwrap_or(0);
        let width = widths.entry(row).or_default();
        *width += 1.0;
        vec2(*width + stagger * (row % 3) as f32, row as f32)
    };
    distances(around, 0).into_iter().map(place).collect()
}

/// Stress majorisation: each node moves to where it is as far from the others as it is by links.
fn relax(points: &mut [Vec2], around: &[Vec<usize>], is_fixed: &[bool]) {
    let wanted: Vec<_> = (0..points.len())
        .map(|node| distances(around, node))
        .collect();
    for _ in 0..150 {
        for node in (0..points.len()).filter(|&node| !is_fixed[node]) {
            let (mut sum, mut weights) = (Vec2::ZERO, 0.0);
            for other in (0..points.len()).filter(|&other| other != node) {
                let length = wanted[node][other].unwrap_or(2) as f32;
                let away = (points[node] - points[other]).normalize_or(Vec2::X);
                sum += (points[other] + away * length) / length.powi(2);
                weights += length.powi(-2);
            }
            if weights > 0.0 {
                points[node] = sum / weights;
            }
        }
    }
}

/// Adds a room with a name of its own, which it returns, and a door to it from `from`.
pub fn add_room(plan: &mut Plan, from: Option<&str>, names: &Names) -> String {
    let name = unused("room", |name| names.has_room(name));
    plan.rooms.push(PlanRoom::new(&name));
    plan.links.extend(from.map(|from| Link::new(from, &name)));
    name
}

/// The place of the link between two nodes, which is added unless there is one.
pub fn link(plan: &mut Plan, from: &str, to: &str) -> usize {
    let joins = |link: &Link| [[from, to], [to, from]].contains(&[&*link.from, &*link.to]);
    let known = plan
        .links
        .iter()
        .position(|it| it.through.is_none() && joins(it));
    known.unwrap_or_else(|| {
        plan.links.push(Link::new(from, to));
        plan.links.len() - 1
    })
}

/// Removes a node with its links, and with those of a tag that only it had. A key that lay there
/// moves to the room before its gate.
pub fn remove_node(plan: &mut Plan, name: &str) {
    let place = plan.rooms.iter().position(|room| room.name == name);
    let mut gone = place.map_or(Vec::new(), |place| plan.rooms.remove(place).tags);
    gone.retain(|tag| {
        !plan
            .rooms
            .iter()
            .any(|it| it.name == *tag || it.tags.contains(tag))
    });
    gone.push(name.into());
    plan.links
        .retain(|link| !gone.contains(&link.from) && !gone.contains(&link.to));
    for link in &mut plan.links {
        link.through.take_if(|filler| gone.contains(filler));
        if matches!(&link.way, Way::Locked { key_in } if gone.contains(key_in)) {
            link.way = Way::locked(&link.from);
        }
    }
}

/// Where the recipe puts start and goal.
pub fn ends(recipe: &Recipe) -> [End; 2] {
    let said = recipe.steps.iter().find_map(|step| match step {
        Step::Ends(ends) => Some([ends.start.clone(), ends.goal.clone()]),
        _ => None,
    });
    said.unwrap_or([End::Farthest, End::Farthest])
}

/// Says where they go.
pub fn set_ends(recipe: &mut Recipe, [start, goal]: [End; 2]) {
    let ends = Ends { start, goal };
    match recipe
        .steps
        .iter_mut()
        .find(|it| matches!(it, Step::Ends(_)))
    {
        Some(step) => *step = ends.into(),
        None => *recipe = recipe.clone().with_ends(ends),
    }
}
