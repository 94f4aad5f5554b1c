//! Arranging from a drawing: rooms go to their points, and links keep to the squares nearest their lines.
//!
//! A link may push through others, which then look for new ways. Each time makes that dearer, until
//! all have found space.

use std::collections::VecDeque;

use glam::{DVec2, IVec2};

use super::{
    board::{Board, Body, Spot, Square},
    route::{self, Router, STEP},
    spread::Drawing,
};
use crate::grid::{SIDES, TileRect};

/// Says whether all found a place. `trouble` counts how often each link was pushed away.
pub(super) fn wire(
    board: &mut Board,
    bodies: &[Body],
    drawing: &Drawing,
    trouble: &mut [i32],
) -> bool {
    let mut rooms = Vec::from_iter(0..bodies.len());
    rooms.sort_by_cached_key(|&room| std::cmp::Reverse(board.net.around[room].len()));
    rooms
        .into_iter()
        .all(|room| land(board, room, bodies[room], drawing.point(room)))
        && lay_links(board, drawing, trouble)
}

/// Puts `room` as near `point` as there is space.
fn land(board: &mut Board, room: usize, body: Body, point: DVec2) -> bool {
    let corner = (point - body.size.as_dvec2() / 2.0 + 0.5).as_ivec2();
    let spot = (0..6).find_map(|reach| {
        let near = TileRect::tile(corner)
            .grow(reach)
            .positions()
            .map(|corner| Spot::new(corner, body));
        near.filter(|spot| board.is_free(spot.rect))
            .min_by_key(|spot| spot.rect.min.distance_squared(corner))
    });
    spot.map(|spot| board.put(room, spot)).is_some()
}

/// For each square near a line, one more than the number of the nearest.
fn lanes(board: &Board, drawing: &Drawing) -> Vec<u16> {
    let mut lanes = vec![(0, u8::MAX); board.bounds.max.element_product() as usize];
    for link in 0..board.net.links.len() {
        for [from, to] in drawing.line(link) {
            let steps = (from.distance(to) * 1.5) as i32 + 1;
            for point in
                (0..=steps).map(|step| from + (to - from) * f64::from(step) / f64::from(steps))
            {
                let near = SIDES
                    .into_iter()
                    .chain([IVec2::ZERO])
                    .map(|side| point.as_ivec2() + side);
                for pos in near.filter(|&pos| board.bounds.contains(pos)) {
                    let (lane, off) = (
                        &mut lanes[board.index(pos)],
                        (32.0 * point.distance_squared(pos.as_dvec2() + 0.5)) as u8,
                    );
                    if off < lane.1 {
                        *lane = (link as u16 + 1, off);
                    }
                }
            }
        }
    }
    lanes.into_iter().map(|lane| lane.0).collect()
}

fn lay_links(board: &mut Board, drawing: &Drawing, trouble: &mut [i32]) -> bool {
    let (links, lanes, mut router) = (
        board.net.links.len(),
        lanes(board, drawing),
        Router::default(),
    );
    let mut waiting = VecDeque::from_iter(0..links);
    let (mut quarrels, mut has_failed) = (vec![0; lanes.len()], false);
    while let Some(link) = waiting.pop_front() {
        let stray = |pos| match usize::from(lanes[board.index(pos)]) {
            0 => 2,
            lane if lane == link + 1 => 0,
            lane if board.routes[lane - 1].is_empty() => 4 * STEP,
            _ => 3,
        };
        let toll = |last: IVec2, pos: IVec2, square| {
            let push = match square {
                Square::Link(other) if board.at(last) != Some(square) => {
                    8 * STEP + STEP * trouble[usize::from(other)]
                }
                _ => 0,
            };
            Some(push + quarrels[board.index(pos)] + stray(pos))
        };
        let is_in_lane =
            |way: &Vec<IVec2>| way[1..way.len() - 1].iter().all(|&pos| stray(pos) < STEP);
        let easy = route::straight(board, link).filter(|way| trouble[link] == 0 && is_in_lane(way));
        let way = easy.or_else(|| router.find(board, link, i32::MAX, toll));
        let Some(way) = way else {
            (trouble[link], has_failed) = (8, true);
            continue;
        };
        for &pos in &way {
            if let Some(Square::Link(other)) = board.at(pos) {
                let other = usize::from(other);
                quarrels[board.index(pos)] += STEP;
                trouble[other] += 1;
                board.rip(other);
                // The others are still laid, to find all the trouble.
                has_failed |= trouble[other] > 12;
                if trouble[other] < if has_failed { 4 } else { 13 } {
                    waiting.push_front(other);
                }
            }
        }
        board.lay(link, way);
    }
    !has_failed
}
