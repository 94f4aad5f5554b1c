//! Finding a link's way between two rooms on the board.

use std::{cmp::Reverse, collections::BinaryHeap};

use glam::IVec2;

use super::board::{Board, Spot, Square, gaps};
use crate::grid::{SIDES, TileRect};

/// What a square of corridor costs, and a bend.
pub(super) const STEP: i32 = 4;
pub(super) const BEND: i32 = 6;

/// What a door costs for lying away from the middle of its wall.
pub(super) fn off_centre(rect: TileRect, pos: IVec2, along: usize) -> i32 {
    let (twice, side) = (
        (2 * pos + 1 - rect.min - rect.max)[along].abs(),
        rect.size()[along],
    );
    twice / 2 + if twice == side - 1 && side > 2 { 2 } else { 0 }
}

/// What `route` costs, where it is laid for `link`.
pub(super) fn cost(board: &Board, link: usize) -> i32 {
    let (route, [a, b]) = (&board.routes[link], board.ends(link));
    let bends = route
        .windows(3)
        .filter(|it| it[1] - it[0] != it[2] - it[1])
        .count();
    let door = |spot: &Spot, inside: usize, outside: usize| {
        off_centre(
            spot.rect,
            route[inside],
            usize::from(route[inside].y == route[outside].y),
        )
    };
    let last = route.len() - 1;
    STEP * (last as i32 - 1) + BEND * bends as i32 + door(a, 0, 1) + door(b, last, last - 1)
}

/// The straight way for `link` that is nearest the middles of its rooms, if there is one.
pub(super) fn straight(board: &Board, link: usize) -> Option<Vec<IVec2>> {
    let [a, b] = board.ends(link);
    let axis = usize::from(gaps(a.rect, b.rect).x < 0);
    let (low, high) = if a.rect.min[axis] < b.rect.min[axis] {
        (a, b)
    } else {
        (b, a)
    };
    let (step, along, shared) = (IVec2::AXES[axis], 1 - axis, a.rect.intersect(b.rect));
    let length = high.rect.min[axis] - low.rect.max[axis];
    let firsts = (shared.min[along]..shared.max[along])
        .map(|lane| step * (low.rect.max[axis] - 1) + IVec2::AXES[along] * lane);
    let is_open = |&first: &IVec2| {
        low.has_port(first, 2 * axis + 1)
            && high.has_port(first, 2 * axis)
            && (1..=length).all(|n| board.at(first + step * n) == Some(Square::Free))
    };
    let ugliness = |&pos: &IVec2| off_centre(a.rect, pos, along) + off_centre(b.rect, pos, along);
    let first = firsts.filter(is_open).min_by_key(ugliness)?;
    Some((0..length + 2).map(|n| first + step * n).collect())
}

/// An A* search whose tables are kept from one link to the next.
#[derive(Default)]
pub(super) struct Router {
    /// For each square: the search that reached it, the cost, and the direction of the last step.
    seen: Vec<(u32, i32, u8)>,
    search: u32,
    open: BinaryHeap<Reverse<(i32, i32, [i16; 2])>>,
}

impl Router {
    /// The cheapest way for `link` that costs at most `limit`. `toll` is what it costs besides to step
    /// from one square onto another that is no room's, or `None` if that is barred.
    pub fn find(
        &mut self,
        board: &Board,
        link: usize,
        limit: i32,
        toll: impl Fn(IVec2, IVec2, Square) -> Option<i32>,
    ) -> Option<Vec<IVec2>> {
        let [from, to] = board.ends(link);
        let target = Square::Room(board.net.links[link][1] as u16);
        self.seen
            .resize(board.bounds.max.element_product() as usize, (0, 0, 0));
        self.search += 1;
        self.open.clear();
        let step = |router: &mut Self, pos: IVec2, side: usize, cost: i32| {
            let next = pos + SIDES[side];
            let cost = cost
                + match board.at(next)? {
                    square if square == target => to
                        .has_port(next, side ^ 1)
                        .then(|| off_centre(to.rect, next, 1 - side / 2))?,
                    Square::Room(_) => return None,
                    square => STEP + toll(pos, next, square)?,
                };
            let left = (gaps(TileRect::tile(next), to.rect) + 1).max(IVec2::ZERO);
            let guess = STEP * (left.element_sum() - 1).max(0) + BEND * left.min_element().min(1);
            let seen = &mut router.seen[board.index(next)];
            (cost + guess <= limit && (seen.0 != router.search || cost < seen.1)).then(|| {
                *seen = (router.search, cost, side as u8);
                router
                    .open
                    .push(Reverse((cost + guess, -cost, next.as_i16vec2().to_array())));
            })
        };
        for (pos, side) in from.ports() {
            step(self, pos, side, off_centre(from.rect, pos, 1 - side / 2));
        }
        while let Some(Reverse((_, cost, [x, y]))) = self.open.pop() {
            let pos = IVec2::new(x.into(), y.into());
            let (_, best, heading) = self.seen[board.index(pos)];
            if -cost > best {
                continue;
            }
            if to.rect.contains(pos) {
                let back = |&pos: &IVec2| {
                    (!from.rect.contains(pos))
                        .then(|| pos - SIDES[usize::from(self.seen[board.index(pos)].2)])
                };
                return Some(std::iter::successors(Some(pos), back).collect());
            }
            for side in 0..4 {
                step(
                    self,
                    pos,
                    side,
                    best + BEND * i32::from(side != usize::from(heading)),
                );
            }
        }
        None
    }

    /// A way over free squares: straight if it can be.
    pub fn free_way(&mut self, board: &Board, link: usize, limit: i32) -> Option<Vec<IVec2>> {
        straight(board, link).or_else(|| {
            self.find(board, link, limit, |_, _, square| {
                (square == Square::Free).then_some(0)
            })
        })
    }
}
