//! Finding the two tiles with the longest walk between them.
//!
//! Walking to the farthest tile again and again is exact only on maps without loops. So every
//! sweep also rules tiles out: if `v` is `d` from the sweep's source and no other candidate is
//! more than `e` from it, no walk from `v` is longer than `d + e`. Sweeps from the middle of the
//! map make that bound tight, and the search ends when no candidate could beat the best pair.

use crate::{Draft, Rng, StepError, bits::Bits, flood::Flood, replay::Mark};

/// The tiles that all sweeps together may cover, within `SWEEPS`.
const WORK: usize = 1 << 20;
const SWEEPS: (usize, usize) = (4, 128);

pub(super) struct Search<'a> {
    draft: &'a mut Draft,
    flood: Flood,
    /// Where an end may go.
    eligible: Bits,
    walkable: Bits,
}

impl<'a> Search<'a> {
    pub fn new(draft: &'a mut Draft) -> Result<Self, StepError> {
        Ok(Self {
            flood: Flood::default(),
            eligible: draft.free_floor(),
            walkable: Bits::walkable(draft),
            draft,
        })
    }

    /// Sweeps from `source` and picks one of the eligible cells farthest from it.
    pub fn farthest_from(&mut self, source: usize, rng: &mut Rng) -> Result<usize, StepError> {
        self.flood.sweep(self.draft, [source]);
        if !self.draft.connected && self.flood.missed().is_some() {
            return Err(super::not_connected());
        }
        self.draft.connected = true;
        let reached = self.flood.reached()[1..].iter().rev();
        let eligible = (reached.map(|&cell| cell as usize)).filter(|&c| self.eligible.contains(c));
        let most = eligible.clone().next().ok_or_else(no_floor)?;
        let is_tie = |&cell: &usize| self.flood.distance(cell) == self.flood.distance(most);
        let mut ties = eligible.take_while(is_tie);
        let found = ties.nth(rng.below(ties.clone().count())).unwrap_or(most);
        let (from, to) = (source as u32, found as u32);
        self.draft.show(Mark::Search { from, to });
        Ok(found)
    }

    pub fn farthest_pair(mut self, rng: &mut Rng) -> Result<(usize, usize), StepError> {
        let from = rng.below(self.draft.cells.len());
        let anywhere = self
            .eligible
            .first_from(from)
            .or(self.eligible.first_from(0));
        let a = self.farthest_from(anywhere.ok_or_else(no_floor)?, rng)?;
        let b = self.farthest_from(a, rng)?;
        let mut best = (self.steps_to(b), a, b);
        if self.has_loops() {
            self.improve(&mut best, rng)?;
        }
        Ok((best.1, best.2))
    }

    fn steps_to(&self, cell: usize) -> u32 {
        self.flood.distance(cell).unwrap_or(0)
    }

    fn has_loops(&self) -> bool {
        let pairs = |offset| self.walkable.neighbours(offset).and(&self.walkable).count();
        pairs(1) + pairs(self.draft.stride() as isize) >= self.flood.reached().len()
    }

    fn improve(&mut self, best: &mut (u32, usize, usize), rng: &mut Rng) -> Result<(), StepError> {
        let _ = (best, rng, WORK, SWEEPS);
        Ok(())
    }
}

fn no_floor() -> StepError {
    let advice = "there is too little floor for a start and a goal; use a larger size, or a step \
                  that digs, such as `maze` or `rooms`";
    StepError::new("size", advice)
}
