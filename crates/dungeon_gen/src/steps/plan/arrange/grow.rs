//! Arranging by building outwards: each room goes beside one that is there, short loops first.
//!
//! This gives straight, short corridors and packs well, but may wall itself in.

use std::collections::VecDeque;

use glam::IVec2;

use super::{
    Net,
    board::{Board, Spot, Square, gaps},
    fit::Fitter,
    route::{BEND, STEP},
};
use crate::{
    grid::{SIDES, TileRect},
    rng::Rng,
};

/// The most that a link may cost: seven squares and two bends.
const LIMIT: i32 = 7 * STEP + 2 * BEND + 4;

struct Turn {
    room: usize,
    /// If it is part of a loop, the room at which that closes and the number of rooms still between.
    bound_for: Option<(usize, i32)>,
}

/// Says whether every room found a spot.
pub(super) fn grow(board: &mut Board, fitter: &mut Fitter) -> bool {
    let turns = order(board.net, fitter.rng);
    let (mut done, mut best, mut setbacks) = (0, 0, 0);
    for _ in 0..4 * turns.len() + 16 {
        let Some(turn) = turns.get(done) else {
            break;
        };
        if place(board, fitter, turn, done == 0) {
            done += 1;
            if done > best {
                (best, setbacks) = (done, 0);
            }
            continue;
        }
        // The longer it is stuck, the more it takes back.
        setbacks += 1;
        for _ in 0..fitter.rng.below(setbacks + 1).min(done) {
            done -= 1;
            board.lift(turns[done].room);
        }
    }
    done == turns.len()
}

fn place(board: &mut Board, fitter: &mut Fitter, turn: &Turn, is_first: bool) -> bool {
    let (net, room, middle) = (board.net, turn.room, board.bounds.max);
    if is_first {
        let body = board.needs[room].body(fitter.pressure, fitter.rng);
        let slack = middle - body.size;
        let spot = Spot::new(
            fitter.rng.position(TileRect::new(slack / 4, slack / 2 + 1)),
            body,
        );
        return board
            .is_free(spot.rect)
            .then(|| board.put(room, spot))
            .is_some();
    }
    let unmet = |board: &Board, room: usize| {
        net.around[room]
            .iter()
            .filter(|it| board.spots[it.0].is_none())
            .count()
    };
    // The rooms that will need space beside them once this one is placed.
    let waiting = |other: usize| unmet(board, other) - usize::from(net.are_linked(other, room));
    let near: Vec<_> = net.around[room]
        .iter()
        .filter_map(|it| board.spots[it.0])
        .map(|it| it.rect.grow(12))
        .collect();
    let open: Vec<(usize, TileRect, i32)> = (0..board.spots.len())
        .filter_map(|other| Some((other, board.spots[other]?.rect)))
        .filter(|&(_, rect)| near.iter().any(|near| !near.intersect(rect).is_empty()))
        .map(|(other, rect)| (other, rect, waiting(other) as i32))
        .filter(|it| it.2 > 0)
        .collect();
    let (own, reach) = (
        unmet(board, room) as i32,
        board.needs[room].wish.element_sum() / 2,
    );
    let target = turn
        .bound_for
        .and_then(|(other, between)| Some((board.spots[other]?.rect, between)));
    let worry = |rect: TileRect| {
        let crowding = open.iter().map(|&(_, other, waiting)| {
            let gaps = gaps(rect, other);
            (3 - gaps.max_element()).max(0) * (1 - gaps.min_element()).clamp(0, 3) * waiting.min(3)
                / 2
        });
        let astray = target.map_or(0, |(other, between)| {
            let apart = (gaps(rect, other) + 1).max(IVec2::ZERO).element_sum();
            2 * STEP * (apart - between * (reach + 1) + between / 2).max(0)
                + STEP * (between.min(3) + 1 - apart).max(0)
        });
        // Measured in parts of the map, so that a long map gets a long level.
        let outwards =
            ((rect.min + rect.max - middle).abs() * middle.min_element() / middle).element_sum();
        let to_edge = rect.min.min(middle - rect.max).min_element();
        crowding.sum::<i32>()
            + astray
            + if own == 0 {
                outwards / 4
            } else {
                own * (4 - to_edge).max(0)
            }
    };
    let placed = net.around[room].len() - own as usize;
    fitter.consider(board, room, if placed > 1 { 64 } else { 20 }, worry);
    let can_go_on = |board: &Board| {
        open.iter().map(|it| it.0).chain([room]).all(|other| {
            let is_free =
                |&(pos, side): &(IVec2, usize)| board.at(pos + SIDES[side]) == Some(Square::Free);
            let wanted = unmet(board, other);
            board.spots[other]
                .is_some_and(|spot| spot.ports().filter(is_free).take(wanted).count() == wanted)
        })
    };
    fitter.settle(board, room, LIMIT, i32::MAX, can_go_on)
}

/// The shortest loop that can be closed comes next, and if there is none, the largest branch.
fn order(net: &Net, rng: &mut Rng) -> Vec<Turn> {
    let rooms = net.around.len();
    let (weights, centre) = branch_weights(net, rng);
    let mut turns = vec![Turn {
        room: centre,
        bound_for: None,
    }];
    let mut is_placed = vec![false; rooms];
    is_placed[centre] = true;
    let mut may_have_loops = true;
    while turns.len() < rooms {
        let done = turns.len();
        match may_have_loops
            .then(|| shortest_ear(net, &turns, &is_placed))
            .flatten()
        {
            Some((ear, end)) => turns.extend(ear.iter().zip((0..ear.len() as i32).rev()).map(
                |(&room, between)| Turn {
                    room,
                    bound_for: (between > 0).then_some((end, between)),
                },
            )),
            None => {
                let beside = turns
                    .iter()
                    .flat_map(|turn| &net.around[turn.room])
                    .map(|it| it.0);
                let room = beside
                    .filter(|&it| !is_placed[it])
                    .max_by_key(|&it| weights[it]);
                let room = room.expect("a plan is connected");
                may_have_loops = weights[room] >= rooms;
                turns.push(Turn {
                    room,
                    bound_for: None,
                });
            }
        }
        turns[done..]
            .iter()
            .for_each(|turn| is_placed[turn.room] = true);
    }
    turns
}

/// How many rooms hang on each, or more than there are if it leads to a loop; and a room in the middle.
fn branch_weights(net: &Net, rng: &mut Rng) -> (Vec<usize>, usize) {
    let rooms = net.around.len();
    let mut degrees: Vec<_> = net.around.iter().map(Vec::len).collect();
    let mut leaves: VecDeque<_> = (0..rooms).filter(|&room| degrees[room] <= 1).collect();
    let (mut weights, mut last) = (vec![1; rooms], 0);
    while let Some(leaf) = leaves.pop_front() {
        (degrees[leaf], last) = (0, leaf);
        if let Some(&(stem, _)) = net.around[leaf].iter().find(|it| degrees[it.0] > 0) {
            weights[stem] += weights[leaf];
            degrees[stem] -= 1;
            leaves.extend((degrees[stem] == 1).then_some(stem));
        }
    }
    let looped = (0..rooms).filter(|&room| degrees[room] > 0);
    looped.clone().for_each(|room| weights[room] += rooms);
    let busiest = looped.max_by_key(|&room| {
        net.around[room]
            .iter()
            .map(|it| degrees[it.0])
            .sum::<usize>()
            + rng.below(3)
    });
    (weights, busiest.unwrap_or(last))
}

/// The fewest new rooms that lead from a placed one to a placed one, and the one that they lead to.
fn shortest_ear(net: &Net, placed: &[Turn], is_placed: &[bool]) -> Option<(Vec<usize>, usize)> {
    // For each new room: the room before it, the first new room of its way, and their number.
    let mut ways = vec![None; is_placed.len()];
    let mut queue = VecDeque::new();
    for turn in placed {
        for &(room, _) in net.around[turn.room].iter().filter(|it| !is_placed[it.0]) {
            if ways[room].replace((turn.room, room, 1)).is_some() {
                return Some((vec![room], turn.room));
            }
            queue.push_back(room);
        }
    }
    while let Some(room) = queue.pop_front() {
        let (_, first, length) = ways[room]?;
        for &(next, _) in net.around[room].iter().filter(|it| !is_placed[it.0]) {
            match ways[next] {
                None => {
                    ways[next] = Some((room, first, length + 1));
                    queue.push_back(next);
                }
                Some((_, other, _)) if other != first => {
                    let back =
                        |from| std::iter::successors(Some(from), |&it: &usize| Some(ways[it]?.0));
                    let mut ear: Vec<_> = back(room).take(length).collect();
                    ear.reverse();
                    ear.extend(back(next));
                    return ear.pop().map(|end| (ear, end));
                }
                Some(_) => {}
            }
        }
    }
    None
}
