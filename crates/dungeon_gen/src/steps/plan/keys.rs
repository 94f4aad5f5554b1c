//! Playing a plan through, to put each key where it can be fetched.

use super::{
    Way,
    graph::{Graph, Outline},
};
use crate::{error::StepError, rng::Rng};

pub(super) struct Walkthrough {
    /// Each locked link with the room of its key, in an order in which they can be opened.
    pub keys: Vec<(usize, usize)>,
    /// For each room, how many are reached before it.
    pub order: Vec<usize>,
}

/// Where a key has a choice of rooms, it takes one that needs no secret door.
pub(super) fn walk_through(
    outline: &Outline,
    graph: &Graph,
    rng: &mut Rng,
) -> Result<Walkthrough, StepError> {
    let Graph { net, ways, .. } = graph;
    let mut is_open: Vec<bool> = ways
        .iter()
        .map(|it| matches!(it.0, Way::Door | Way::Open))
        .collect();
    let mut locks: Vec<(usize, &str)> = (ways.iter().enumerate())
        .filter_map(|(link, way)| match way.0 {
            Way::Locked { key_in } => Some((link, &**key_in)),
            _ => None,
        })
        .collect();
    let (mut reached, mut order) = (vec![graph.start], vec![usize::MAX; net.around.len()]);
    order[graph.start] = 0;
    let (mut keys, mut knows_secrets) = (Vec::<(usize, usize)>::new(), false);
    loop {
        let mut next = 0;
        while let Some(&room) = reached.get(next) {
            next += 1;
            for &(other, link) in &net.around[room] {
                if is_open[link] && order[other] == usize::MAX {
                    order[other] = reached.len();
                    reached.push(other);
                }
            }
        }
        let is_reached = |room: &usize| order[*room] != usize::MAX;
        let mut at_hand = locks
            .iter()
            .enumerate()
            .filter(|(_, lock)| net.links[lock.0].iter().any(is_reached));
        let found = at_hand.clone().find_map(|(place, &(link, label))| {
            let rooms = outline
                .matching(label, &graph.kinds)
                .into_iter()
                .filter(is_reached);
            let worth = |room: &usize| {
                (
                    !net.links[link].contains(room),
                    keys.iter().all(|key| key.1 != *room),
                    rng.bits(),
                )
            };
            Some((place, rooms.max_by_key(worth)?))
        });
        if let Some((place, room)) = found {
            let (link, _) = locks.remove(place);
            is_open[link] = true;
            keys.push((link, room));
        } else if !std::mem::replace(&mut knows_secrets, true) {
            for (is_open, way) in is_open.iter_mut().zip(ways) {
                *is_open |= *way.0 == Way::Secret;
            }
        } else if let Some((_, &(link, label))) = at_hand.next() {
            let fault = if outline.matching(label, &graph.kinds).is_empty() {
                "may not appear"
            } else {
                "cannot be reached first"
            };
            let advice = format!(
                "the lock {} cannot be opened: its key is in `{label}`, which {fault}; move the key, or add another way there",
                ways[link].1.title()
            );
            return Err(StepError::new("links", advice));
        } else {
            return Ok(Walkthrough { keys, order });
        }
    }
}
