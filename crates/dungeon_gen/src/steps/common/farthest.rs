//! Finding the two tiles with the longest walk between them.
//!
//! Walking to the farthest tile again and again is exact only on maps without loops. So every
//! sweep also rules tiles out: if `v` is `d` from the sweep's source and no other candidate is
//! more than `e` from it, no walk from `v` is longer than `d + e`. Sweeps from the middle of the
//! map make that bound tight, and the search ends when no candidate could beat the best pair.

use glam::IVec2;

use crate::{
    draft::{Draft, Mark, Recorder},
    error::StepError,
    grid::{Bits, Grid, Tile},
    rng::Rng,
    search::Flood,
};

/// The tiles that all sweeps together may cover, within `SWEEPS`.
const WORK: usize = 1 << 20;
const SWEEPS: (usize, usize) = (6, 128);

/// A shortest walk between two cells.
#[derive(Clone, Copy)]
pub(crate) struct Walk {
    from: usize,
    pub to: usize,
    steps: usize,
}

pub(crate) struct Search<'a> {
    grid: &'a Grid,
    recorder: Option<&'a mut Recorder>,
    is_connected: bool,
    flood: Flood,
    /// Where an end may go.
    eligible: Bits,
}

impl<'a> Search<'a> {
    /// For placing ends, as the replay shows it.
    pub fn on(draft: &'a mut Draft) -> Self {
        Self {
            is_connected: draft.is_known_connected(),
            flood: Flood::default(),
            eligible: Bits::walkable(draft)
                .without(&draft.reserved)
                .without(&behind_secrets(draft)),
            grid: &draft.layout,
            recorder: draft.recorder.as_mut(),
        }
    }

    /// Whether two of the `eligible` tiles are found to be more than `steps` apart.
    pub fn finds_longer(grid: &'a Grid, eligible: Bits, steps: usize) -> bool {
        let search = Self {
            grid,
            recorder: None,
            is_connected: true,
            flood: Flood::default(),
            eligible,
        };
        search
            .longest(Some(steps), &mut Rng::new(0))
            .is_ok_and(|walk| walk.steps > steps)
    }

    /// Sweeps from `from` and picks one of the eligible cells farthest from it.
    pub fn farthest_from(&mut self, from: usize, rng: &mut Rng) -> Result<Walk, StepError> {
        self.flood.sweep(self.grid, [from]);
        if !self.is_connected && self.flood.missed().is_some() {
            return Err(super::not_connected());
        }
        self.is_connected = true;
        let farthest = self
            .flood
            .farthest(|cell| cell != from && self.eligible.contains(cell));
        let (one, steps) = farthest.ok_or_else(no_floor)?;
        let ring = self
            .flood
            .between(steps, steps)
            .iter()
            .map(|&cell| cell as usize);
        let mut ties = ring.filter(|&cell| self.eligible.contains(cell));
        let to = ties.nth(rng.below(ties.clone().count())).unwrap_or(one);
        if let Some(recorder) = &mut self.recorder {
            recorder.end_frame(Mark::Search {
                from: from as u32,
                to: to as u32,
            });
        }
        Ok(Walk { from, to, steps })
    }

    pub fn farthest_pair(self, rng: &mut Rng) -> Result<(usize, usize), StepError> {
        self.longest(None, rng).map(|walk| (walk.from, walk.to))
    }

    /// With a number of steps `to_beat`, it is content to find out whether any walk does.
    fn longest(mut self, to_beat: Option<usize>, rng: &mut Rng) -> Result<Walk, StepError> {
        let first = self.eligible.first_from(rng.below(self.grid.cell_count()));
        let first = first.or(self.eligible.first_from(0)).ok_or_else(no_floor)?;
        let outer = self.farthest_from(first, rng)?.to;
        let mut best = self.farthest_from(outer, rng)?;
        if !self.has_loops() {
            return Ok(best);
        }

        let mut candidates = self.eligible.clone();
        candidates.remove(best.from);
        let mut latest = best;
        let sweeps = (WORK / self.grid.cell_count()).clamp(SWEEPS.0, SWEEPS.1);
        for rounds_left in (0..sweeps / 2 - 1).rev() {
            if to_beat.is_some_and(|steps| best.steps > steps) {
                break;
            }
            let middle = self
                .flood
                .way_back(self.grid, latest.to)
                .nth(latest.steps / 2);
            self.flood.sweep(self.grid, middle);
            let Some(outer) = self.rule_out(&mut candidates, to_beat.unwrap_or(best.steps)) else {
                break;
            };
            latest = self.farthest_from(outer, rng)?;
            if latest.steps > best.steps {
                best = latest;
            }
            candidates.remove(outer);
            if rounds_left == 0
                || self
                    .rule_out(&mut candidates, to_beat.unwrap_or(best.steps))
                    .is_none()
            {
                break;
            }
        }
        Ok(best)
    }

    fn has_loops(&self) -> bool {
        let walkable = Bits::walkable(self.grid);
        let pairs = |axis| walkable.neighbours(axis).and(&walkable).count();
        pairs(IVec2::X) + pairs(IVec2::Y) >= self.flood.reached().len()
    }

    /// Drops the candidates that the last sweep shows to have no walk longer than `to_beat`. If
    /// a pair is left, returns the candidate farthest from the sweep's source.
    fn rule_out(&self, candidates: &mut Bits, to_beat: usize) -> Option<usize> {
        let (outermost, reach) = self.flood.farthest(|cell| candidates.contains(cell))?;
        let nearest = (to_beat + 1).saturating_sub(reach);
        let (all, rest) = (
            self.flood.reached(),
            self.flood.between(nearest, usize::MAX),
        );
        let too_near = &all[..all.len() - rest.len()];
        // Whichever list is shorter.
        if too_near.len() < rest.len() {
            too_near
                .iter()
                .for_each(|&cell| candidates.remove(cell as usize));
        } else {
            *candidates = self
                .flood
                .set_between(self.grid, nearest, usize::MAX)
                .and(candidates);
        }
        candidates.iter().nth(1).map(|_| outermost)
    }
}

/// The secret doors, and what lies behind them as seen from the largest part of the map.
pub(crate) fn behind_secrets(grid: &Grid) -> Bits {
    let secrets = Bits::matching(grid, |tile| tile == Tile::Secret);
    if secrets.is_empty() {
        return secrets;
    }
    let (walkable, mut flood, mut largest) = (Bits::walkable(grid), Flood::default(), 0..0);
    flood.reset(grid, |tile| tile.as_seen().is_walkable());
    for cell in secrets.touching().iter() {
        let first = flood.reached().len();
        flood.spread(grid, [cell]);
        largest = std::cmp::max_by_key(largest, first..flood.reached().len(), |part| part.len());
    }
    walkable.without(&Bits::of(
        grid,
        flood.reached()[largest].iter().map(|&cell| cell as usize),
    ))
}

fn no_floor() -> StepError {
    let advice = "there is too little floor for a start and a goal; use a larger size, such as \
                  16x16, or a step that digs, such as `maze` or `rooms`";
    StepError::new("size", advice)
}
