//! The rooms and links that a plan comes to for one seed.

use std::collections::BTreeMap;

use super::{Link, Plan, Way, arrange::Net};
use crate::{
    MAX_LOCKS, MAX_PLAN_ROOMS, draft::check_tag, error::StepError, rng::Rng, search::UnionFind,
};

/// How the plan's ranges and chances are settled.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Draw {
    Least,
    Most,
    /// By the seed, keeping so many eighths of the copies.
    Random(u32),
}

pub(super) struct Graph<'a> {
    pub net: Net,
    /// For each room, the place in the plan of what it is a copy of.
    pub kinds: Vec<usize>,
    /// For each link, what it is like and the link of the plan that it is a part of.
    pub ways: Vec<(&'a Way, &'a Link)>,
    pub start: usize,
}

/// A plan whose names have been looked up.
pub(super) struct Outline<'a> {
    pub plan: &'a Plan,
    /// The places of the rooms that answer to each name or tag.
    pub labels: BTreeMap<&'a str, Vec<usize>>,
    /// For each room, how many links pass through it.
    passes: Vec<usize>,
    /// What the recipe calls the rooms of start and goal.
    ends: [Option<&'a str>; 2],
}

fn refuse<T>(parameter: &'static str, advice: String) -> Result<T, StepError> {
    Err(StepError::new(parameter, advice))
}

impl<'a> Outline<'a> {
    pub fn new(plan: &'a Plan, ends: [Option<&'a str>; 2]) -> Result<Self, StepError> {
        StepError::require("rooms", plan.rooms.len(), 1..=MAX_PLAN_ROOMS)?;
        StepError::require("links", plan.links.len(), 0..=3 * MAX_PLAN_ROOMS)?;
        let mut labels = BTreeMap::<_, Vec<_>>::new();
        for (place, room) in plan.rooms.iter().enumerate() {
            if labels.insert(&*room.name, vec![place]).is_some() {
                return refuse(
                    "rooms",
                    format!(
                        "two rooms are called `{:.64}`; rename one, or give one a `count`",
                        room.name
                    ),
                );
            }
        }
        for (place, room) in plan.rooms.iter().enumerate() {
            room.tags
                .iter()
                .chain([&room.name])
                .try_for_each(|it| check_tag("rooms", it))?;
            StepError::require("chance", room.chance, 0.0..=1.0)?;
            StepError::require(
                "count",
                room.count.1,
                room.count.0.clamp(1, MAX_PLAN_ROOMS as u32)..=MAX_PLAN_ROOMS as u32,
            )?;
            StepError::require("count", room.count.0, 0..=room.count.1)?;
            for tag in room.tags.iter().filter(|&tag| *tag != room.name) {
                labels.entry(tag).or_default().push(place);
            }
        }
        let mut outline = Self {
            plan,
            passes: vec![0; plan.rooms.len()],
            // Others may be a vault's, or be given later.
            ends: ends.map(|end| end.filter(|label| labels.contains_key(label))),
            labels,
        };
        plan.links.iter().try_for_each(|link| outline.note(link))?;
        let copies = plan.rooms.iter().zip(&outline.passes);
        let copies: u64 = copies
            .map(|(room, &passes)| u64::from(room.count.1) * passes.max(1) as u64)
            .sum();
        StepError::require("rooms", copies, 1..=MAX_PLAN_ROOMS as u64)?;
        Ok(outline)
    }

    fn note(&mut self, link: &Link) -> Result<(), StepError> {
        let key = match &link.way {
            Way::Locked { key_in } => Some(key_in),
            _ => None,
        };
        for label in [&link.from, &link.to]
            .into_iter()
            .chain(key)
            .chain(&link.through)
        {
            if !self.labels.contains_key(&**label) {
                return Err(StepError::unknown_label(
                    "links",
                    label,
                    self.labels.keys().copied(),
                ));
            }
        }
        if let Some(filler) = &link.through {
            let Some(kind) = self.named(filler) else {
                return refuse(
                    "through",
                    format!("`{filler}` is a tag; give the name of a room"),
                );
            };
            self.passes[kind] += 1;
        }
        Ok(())
    }

    fn named(&self, label: &str) -> Option<usize> {
        Some(self.labels[label][0]).filter(|&kind| self.plan.rooms[kind].name == label)
    }

    /// Whether the seed has any say in the rooms and links.
    pub fn varies(&self) -> bool {
        let is_tag = |label: &String| self.labels[&**label].len() > 1;
        self.plan
            .rooms
            .iter()
            .any(|room| room.count != (1, 1) || room.chance < 1.0)
            || self
                .plan
                .links
                .iter()
                .any(|link| is_tag(&link.from) || is_tag(&link.to))
    }

    /// Whether it has any in where start and goal are.
    pub fn ends_vary(&self) -> bool {
        self.ends
            .iter()
            .flatten()
            .any(|label| self.labels[label].len() > 1)
    }

    /// The rooms of `kinds` that answer to `label`.
    pub fn matching(&self, label: &str, kinds: &[usize]) -> Vec<usize> {
        let wanted = &self.labels[label];
        (0..kinds.len())
            .filter(|&room| wanted.contains(&kinds[room]))
            .collect()
    }

    pub fn expand(&self, draw: Draw, rng: &mut Rng) -> Result<Graph<'a>, StepError> {
        let mut growth = Growth {
            outline: self,
            graph: Graph {
                net: Net::default(),
                kinds: Vec::new(),
                ways: Vec::new(),
                start: 0,
            },
            copies: vec![Vec::new(); self.plan.rooms.len()],
            parts: UnionFind::new(MAX_PLAN_ROOMS),
            draw,
            rng,
        };
        for kind in (0..self.plan.rooms.len()).filter(|&kind| self.passes[kind] == 0) {
            growth.add_copies(kind);
        }
        // A link that can choose its room waits until there are rooms to choose from.
        let has_choice = |label: &str| match self.labels[label][..] {
            [kind] => self.passes[kind] > 0 || self.plan.rooms[kind].count.1 > 1,
            _ => true,
        };
        let mut links = Vec::from_iter(&self.plan.links);
        links.sort_by_cached_key(|link| has_choice(&link.from) || has_choice(&link.to));
        links.into_iter().try_for_each(|link| growth.add(link))?;
        growth.finish()
    }
}

struct Growth<'a, 'b> {
    outline: &'b Outline<'a>,
    graph: Graph<'a>,
    copies: Vec<Vec<usize>>,
    parts: UnionFind,
    draw: Draw,
    rng: &'b mut Rng,
}

impl<'a> Growth<'a, '_> {
    fn add_copies(&mut self, kind: usize) -> Vec<usize> {
        let room = &self.outline.plan.rooms[kind];
        let (least, most) = room.count;
        let count = match self.draw {
            Draw::Least if room.chance < 1.0 => 0,
            Draw::Least => least,
            Draw::Most => most,
            Draw::Random(_) if !self.rng.chance(room.chance) => 0,
            Draw::Random(eighths) => {
                (self.rng.between(least as i32, most as i32) as u32 * eighths / 8).max(least.min(1))
            }
        };
        let rooms: Vec<_> = (0..count).map(|_| self.graph.net.add_room()).collect();
        self.graph.kinds.resize(self.graph.net.around.len(), kind);
        self.copies[kind].extend(&rooms);
        rooms
    }

    fn all(&self, label: &str) -> Vec<usize> {
        self.outline.labels[label]
            .iter()
            .flat_map(|&kind| &self.copies[kind])
            .copied()
            .collect()
    }

    fn add(&mut self, link: &'a Link) -> Result<(), StepError> {
        let targets = match self.outline.named(&link.to) {
            Some(kind) if self.outline.passes[kind] == 0 => self.copies[kind].clone(),
            _ => {
                let other = Some(self.all(&link.from)).filter(|rooms| rooms.len() == 1);
                Vec::from_iter(self.choose(&link.to, other.map(|rooms| rooms[0])))
            }
        };
        for to in targets {
            let Some(from) = self.choose(&link.from, Some(to)) else {
                continue;
            };
            let filler = link
                .through
                .as_ref()
                .and_then(|name| self.outline.named(name));
            let mut row = filler.map_or(Vec::new(), |kind| self.add_copies(kind));
            row.insert(0, from);
            row.push(to);
            for pair in row.windows(2) {
                let is_plain = pair[1] != to && link.way != Way::Open;
                self.join(
                    [pair[0], pair[1]],
                    if is_plain { &Way::Door } else { &link.way },
                    link,
                )?;
            }
        }
        Ok(())
    }

    /// A room for a link to `other`: one that is in reach already if possible, and has few links.
    fn choose(&mut self, label: &str, other: Option<usize>) -> Option<usize> {
        let (rooms, net) = (self.all(label), &self.graph.net);
        let worth = |&room: &usize| {
            let is_new = other.is_none_or(|other| other != room && !net.are_linked(room, other));
            let is_in_reach = self.parts.find(room as u32) == 0;
            (
                is_new,
                is_in_reach,
                self.rng.between(0, 5) - 2 * net.around[room].len() as i32,
            )
        };
        rooms.into_iter().max_by_key(worth)
    }

    fn join(&mut self, [a, b]: [usize; 2], way: &'a Way, link: &'a Link) -> Result<(), StepError> {
        if a == b || self.graph.net.are_linked(a, b) {
            let fault = if a == b {
                "leads back into its room"
            } else {
                "is there twice"
            };
            return refuse(
                "links",
                format!(
                    "the link {} {fault}; drop it, or lead it `through` more rooms",
                    link.title()
                ),
            );
        }
        // A corridor behind a secret door would give it away.
        self.graph
            .net
            .add_link([a, b], if *way == Way::Secret { 4 } else { 1 });
        self.graph.ways.push((way, link));
        self.parts.join(a as u32, b as u32);
        Ok(())
    }

    /// Drops the rooms that hung on ones that did not appear.
    fn finish(mut self) -> Result<Graph<'a>, StepError> {
        let plan = self.outline.plan;
        let missing = |label: &str| {
            let advice = format!(
                "`{label}` holds the start or the goal, but may not appear; make it, and the rooms on the way to it, certain"
            );
            StepError::new("rooms", advice)
        };
        let first = self.outline.ends[0].unwrap_or(&plan.rooms[0].name);
        let start = self
            .rng
            .take(&mut self.all(first))
            .ok_or_else(|| missing(first))?;
        let (old, main) = (self.graph, self.parts.find(start as u32));
        let mut graph = Graph {
            net: Net::default(),
            kinds: Vec::new(),
            ways: Vec::new(),
            start: 0,
        };
        let mut numbers = Vec::new();
        for (room, &kind) in old.kinds.iter().enumerate() {
            let stays = self.parts.find(room as u32) == main;
            if !stays && (self.draw == Draw::Most || !self.outline.varies()) {
                return refuse(
                    "links",
                    format!(
                        "no link leads from `{first}` to `{}`; add one",
                        plan.rooms[kind].name
                    ),
                );
            }
            numbers.push(stays.then(|| graph.net.add_room()));
            graph.kinds.extend(stays.then_some(kind));
        }
        for (link, way) in old.ways.into_iter().enumerate() {
            if let [Some(a), Some(b)] = old.net.links[link].map(|room| numbers[room]) {
                graph.net.add_link([a, b], old.net.weights[link]);
                graph.ways.push(way);
            }
        }
        graph.start = numbers[start].unwrap_or(0);
        if let Some(goal) =
            self.outline.ends[1].filter(|goal| self.outline.matching(goal, &graph.kinds).is_empty())
        {
            return Err(missing(goal));
        }
        let locks = graph
            .ways
            .iter()
            .filter(|it| matches!(it.0, Way::Locked { .. }))
            .count();
        if locks > MAX_LOCKS {
            return refuse(
                "links",
                format!("{locks} links are locked; a map has at most {MAX_LOCKS} locks"),
            );
        }
        Ok(graph)
    }
}
