//! Jump point search: shortest eight-way paths with true diagonals, where every tile costs the same.
//!
//! Of all the shortest ways across open ground it tries only the one that goes diagonally first. So it
//! runs along rows and columns without writing anything down, until a wall beside it ends.

use std::{cmp::Reverse, collections::BinaryHeap};

use glam::IVec2;

use super::moves::{CORNERS, DIAGONAL, StepTable, UNIT, pack, unpack};
use crate::{
    grid::{SIDES, Tile},
    level::Layout,
};

/// No run is longer, so that a short path on a wide plain stays cheap.
const LONGEST_RUN: i32 = 24;

#[derive(Clone, Debug, Default)]
pub(super) struct Jumps {
    /// The estimate for the whole way, and the tile.
    waiting: BinaryHeap<Reverse<u64>>,
    /// For each cell that the search has stopped on, the stop before it.
    before: Vec<u32>,
}

fn length(offset: IVec2) -> u32 {
    let offset = offset.abs().as_uvec2();
    UNIT * offset.max_element() + (DIAGONAL - UNIT) * offset.min_element()
}

/// One step along the longer axis of `offset`, or along both if they are alike.
#[inline]
fn heading(offset: IVec2) -> IVec2 {
    let apart = offset.abs();
    let is_longest = apart.cmpeq(IVec2::splat(apart.max_element()));
    IVec2::select(is_longest, offset.signum(), IVec2::ZERO)
}

impl Jumps {
    /// Fills `path` with a shortest one of at most `limit` tiles' length, and says whether there is any.
    pub fn path(
        &mut self,
        (layout, table): (&Layout, &mut StepTable),
        [from, to]: [IVec2; 2],
        limit: u32,
        passable: &impl Fn(IVec2, Tile) -> bool,
        path: &mut Vec<IVec2>,
    ) -> bool {
        table.begin(layout);
        if self.before.len() < layout.cell_count() {
            self.before = vec![0; layout.cell_count()];
        }
        self.waiting.clear();
        let limit = limit.saturating_mul(UNIT).min(1 << 30);
        // It runs backwards, so that the stops lead forwards.
        let mut search = Search {
            jumps: self,
            table,
            layout,
            passable,
            goal: from,
            limit,
            stop: to,
            spent: 0,
        };
        search.add_stop(to);
        let is_found = search.run();
        path.clear();
        path.push(from);
        let mut pos = from;
        while is_found && pos != to {
            let stop = unpack(self.before[layout.cell(pos)], layout.bounds().min);
            while pos != stop {
                pos += heading(stop - pos);
                path.push(pos);
            }
        }
        is_found
    }
}

struct Search<'a, Rule> {
    jumps: &'a mut Jumps,
    table: &'a mut StepTable,
    layout: &'a Layout,
    passable: &'a Rule,
    goal: IVec2,
    limit: u32,
    /// Where the runs begin, and the length of the way there.
    stop: IVec2,
    spent: u32,
}

impl<Rule: Fn(IVec2, Tile) -> bool> Search<'_, Rule> {
    fn run(&mut self) -> bool {
        while let Some(Reverse(entry)) = self.jumps.waiting.pop() {
            let (pos, estimate) = (self.table.unpack(entry as u32), (entry >> 32) as u32);
            let cell = self.layout.cell(pos);
            (self.stop, self.spent) = (pos, self.table.marks[cell] - self.table.base);
            if pos == self.goal {
                return true;
            }
            if self.spent + length(self.goal - pos) == estimate {
                self.go_on(pos, pos - self.table.unpack(self.jumps.before[cell]));
            }
        }
        false
    }

    fn go_on(&mut self, pos: IVec2, came: IVec2) {
        let (apart, ahead) = (came.abs(), heading(came));
        if ahead == IVec2::ZERO {
            SIDES.into_iter().for_each(|side| self.straight(pos, side));
            CORNERS
                .into_iter()
                .for_each(|corner| self.diagonal(pos, corner.0));
        } else if apart.x == apart.y {
            self.diagonal(pos, ahead);
        } else {
            self.straight(pos, ahead);
            for side in [ahead.perp(), -ahead.perp()] {
                if self.is_open(pos + side) && !self.is_open(pos + side - ahead) {
                    self.straight(pos, side);
                    self.diagonal(pos, ahead + side);
                }
            }
        }
    }

    #[inline]
    fn is_open(&self, pos: IVec2) -> bool {
        self.layout
            .get(pos)
            .is_some_and(|tile| (self.passable)(pos, tile))
    }

    #[inline(always)]
    fn straight(&mut self, from: IVec2, ahead: IVec2) {
        let (layout, side) = (self.layout, ahead.perp());
        let room = IVec2::select(
            ahead.cmpgt(IVec2::ZERO),
            layout.bounds().max - 1 - from,
            from - layout.bounds().min,
        )
        .dot(ahead.abs());
        let to_goal = (self.goal - from).dot(ahead);
        let last = if (self.goal - from).dot(side) == 0 && to_goal > 0 {
            to_goal.min(LONGEST_RUN)
        } else {
            LONGEST_RUN
        };
        let sides = [side, -side].map(|side| (side, layout.bounds().contains(from + side)));
        let beside = |pos: IVec2, cell: usize| {
            let [left, right] = sides.map(|(side, is_on_map)| {
                is_on_map && (self.passable)(pos + side, layout[layout.step(cell, side)])
            });
            u8::from(left) | u8::from(right) << 1
        };
        let (mut pos, mut cell) = (from, layout.cell(from));
        let mut was_open = beside(pos, cell);
        for steps in 1..=room {
            (pos, cell) = (pos + ahead, layout.step(cell, ahead));
            if !(self.passable)(pos, layout[cell]) {
                return;
            }
            let is_open = beside(pos, cell);
            if is_open & !was_open != 0 || steps == last {
                return self.add_stop(pos);
            }
            was_open = is_open;
        }
    }

    fn diagonal(&mut self, mut pos: IVec2, ahead: IVec2) {
        let (across, along) = (ahead.with_y(0), ahead.with_x(0));
        for _ in 0..LONGEST_RUN {
            if !(self.is_open(pos + across)
                && self.is_open(pos + along)
                && self.is_open(pos + ahead))
            {
                return;
            }
            pos += ahead;
            self.straight(pos, across);
            self.straight(pos, along);
            if pos == self.goal {
                break;
            }
        }
        self.add_stop(pos);
    }

    fn add_stop(&mut self, pos: IVec2) {
        let (cell, spent, base) = (
            self.layout.cell(pos),
            self.spent + length(pos - self.stop),
            self.table.base,
        );
        let estimate = spent + length(self.goal - pos);
        // Marks of earlier searches wrap around to huge lengths.
        if self.table.marks[cell].wrapping_sub(base) > spent && estimate <= self.limit {
            (self.table.marks[cell], self.jumps.before[cell]) = (base + spent, pack(self.stop));
            self.table.top = self.table.top.max(base + spent);
            self.jumps
                .waiting
                .push(Reverse(u64::from(estimate) << 32 | u64::from(pack(pos))));
        }
    }
}
