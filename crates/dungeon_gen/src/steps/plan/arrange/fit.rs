//! Finding a room a good spot beside the rooms that it is linked to.

use glam::IVec2;

use super::{
    board::{Board, Spot, gaps},
    route::{self, BEND, Router, STEP, off_centre},
};
use crate::{grid::TileRect, rng::Rng};

/// How many of the best spots are tried before giving up.
const TRIES: usize = 4;

pub(super) struct Fitter<'a> {
    router: Router,
    pub rng: &'a mut Rng,
    /// From 0 to 16: how far rooms give up their wishes and close up.
    pub pressure: i32,
    neighbours: Vec<(Spot, usize)>,
    offers: Vec<(i32, Spot)>,
}

impl<'a> Fitter<'a> {
    pub fn new(rng: &'a mut Rng, pressure: i32) -> Self {
        Self {
            router: Router::default(),
            rng,
            pressure,
            neighbours: Vec::new(),
            offers: Vec::new(),
        }
    }

    /// Thinks of `count` spots for `room`, which is off the board. `worry` is what else a spot costs.
    pub fn consider(
        &mut self,
        board: &Board,
        room: usize,
        count: usize,
        worry: impl Fn(TileRect) -> i32,
    ) {
        let around = board.net.around[room].iter();
        self.neighbours.clear();
        self.neighbours
            .extend(around.filter_map(|&(other, link)| Some((board.spots[other]?, link))));
        self.offers.clear();
        for _ in 0..count {
            let spot = self.imagine(board, room);
            let is_new = || {
                self.offers
                    .iter()
                    .all(|(_, other)| other.rect != spot.rect || other.body.look != spot.body.look)
            };
            if board.is_free(spot.rect) && is_new() {
                let links = self
                    .neighbours
                    .iter()
                    .map(|(other, link)| guess(&spot, other) * board.net.weights[*link]);
                let cost = links.sum::<i32>()
                    + board.needs[room].regret(spot.body.size)
                    + worry(spot.rect);
                self.offers.push((cost, spot));
            }
        }
    }

    /// Puts `room` on the best of those spots whose links can be laid for `limit` each, and that
    /// `is_good` with them. Spots that are expected to cost `most` or more are not tried.
    pub fn settle(
        &mut self,
        board: &mut Board,
        room: usize,
        limit: i32,
        most: i32,
        is_good: impl Fn(&Board) -> bool,
    ) -> bool {
        for _ in 0..TRIES {
            let best = (0..self.offers.len()).min_by_key(|&place| self.offers[place].0);
            let Some((_, spot)) = best
                .map(|place| self.offers.swap_remove(place))
                .filter(|it| it.0 < most)
            else {
                break;
            };
            board.put(room, spot);
            self.neighbours
                .sort_by_key(|(other, _)| guess(&spot, other));
            let is_linked = self.neighbours.iter().all(|&(_, link)| {
                let way = self.router.free_way(board, link, limit);
                way.map(|way| board.lay(link, way)).is_some()
            });
            if is_linked && is_good(board) {
                return true;
            }
            board.lift(room);
        }
        false
    }

    /// Gives `link` a cheaper way, if there is one.
    pub fn shorten(&mut self, board: &mut Board, link: usize) {
        let before = route::cost(board, link);
        if before > 4 * STEP + BEND {
            let old = board.rip(link);
            board.lay(
                link,
                self.router.free_way(board, link, before - 1).unwrap_or(old),
            );
        }
    }

    /// Moves or resizes `room` if that makes it and its links cheaper.
    pub fn improve(&mut self, board: &mut Board, room: usize, count: usize) {
        let (net, Some(spot)) = (board.net, board.spots[room]) else {
            return;
        };
        let cost = |board: &Board| {
            let links = net.around[room]
                .iter()
                .map(|&(_, link)| route::cost(board, link) * net.weights[link]);
            links.sum::<i32>()
                + board.spots[room].map_or(0, |spot| board.needs[room].regret(spot.body.size))
        };
        let before = cost(board);
        if before <= 2 * STEP * net.around[room].len() as i32 - STEP {
            return;
        }
        let routes: Vec<_> = net.around[room]
            .iter()
            .map(|&(_, link)| (link, board.rip(link)))
            .collect();
        board.lift(room);
        self.consider(board, room, count, |_| 0);
        if !self.settle(board, room, before, before, |board| cost(board) < before) {
            board.put(room, spot);
            routes
                .into_iter()
                .for_each(|(link, route)| board.lay(link, route));
        }
    }

    /// A spot that faces one neighbour, and perhaps another along the other axis.
    fn imagine(&mut self, board: &Board, room: usize) -> Spot {
        let rng = &mut *self.rng;
        let body = board.needs[room].body(self.pressure, rng);
        let [first, second] = [(); 2].map(|()| rng.below(self.neighbours.len()));
        let axis = rng.below(2);
        let mut corner = IVec2::ZERO;
        for (axis, neighbour, is_beside) in [
            (axis, first, true),
            (1 - axis, second, first != second && rng.chance(0.6)),
        ] {
            let (other, size) = (self.neighbours[neighbour].0.rect, body.size[axis]);
            let (low, high) = (other.min[axis] - size, other.max[axis]);
            let gap = [0, 0, 1, 1, 1, 2, 2, 3][rng.below(8 - self.pressure as usize / 4)];
            corner[axis] = match rng.below(8) {
                0..4 if is_beside => low - gap,
                _ if is_beside => high + gap,
                0..3 => (low + high + rng.between(0, 1)) >> 1,
                3 => other.min[axis],
                4 => high - size,
                _ => rng.between(low + 1, high - 1),
            };
        }
        Spot::new(corner, body)
    }
}

/// What a link between two spots will cost if nothing is in the way.
fn guess(a: &Spot, b: &Spot) -> i32 {
    let gaps = gaps(a.rect, b.rect);
    if gaps.min_element() >= 0 {
        return STEP * (gaps.element_sum() + 2) + BEND + 4;
    }
    let (along, shared) = (usize::from(gaps.y < 0), a.rect.intersect(b.rect));
    let lane = (shared.min + shared.max - 1) >> 1_i32;
    let side = 2 * (1 - along) + usize::from(a.rect.min[1 - along] < b.rect.min[1 - along]);
    let lanes =
        |spot: &Spot, side: usize| spot.body.ports[side] >> (shared.min - spot.rect.min)[along];
    let detour = if lanes(a, side) & lanes(b, side ^ 1) == 0 {
        2 * (BEND + STEP)
    } else {
        0
    };
    STEP * gaps.max_element()
        + off_centre(a.rect, lane, along)
        + off_centre(b.rect, lane, along)
        + detour
}
