//! Locked gates across the way to the goal, and their keys.
//!
//! Call a tile's *depth* the fewest narrow tiles that a walk from the start must pass to get there.
//! Every walk to the goal passes a narrow tile of each depth, so those of one depth that border on
//! the goal's side form a gate with no way round, however many loops the map has:
//!
//! ```text
//! ###########
//! #...0.1...#    depth 0 has a gate of two tiles,
//! #S..###..G#    and so has depth 1
//! #...0.1...#
//! ###########
//! ```

use crate::{Draft, Lock, MAX_LOCKS, Rng, StepError, Tile, bits::Bits, flood::Flood};

/// Bars the way to the goal with locks that must be opened one after another. Each key lies before
/// its gate, off the direct route. No wall moves.
///
/// Gates go in doorways and corridors where there are enough of them, and across open ground where
/// not. Put this after all steps that dig.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
#[cfg_attr(feature = "reflect", derive(bevy_reflect::Reflect))]
pub struct Locks {
    /// From 0 to [`MAX_LOCKS`].
    pub count: u32,
}

impl Default for Locks {
    fn default() -> Self {
        Self { count: 1 }
    }
}

impl Locks {
    pub(super) fn run(&self, draft: &mut Draft, _: &mut Rng) -> Result<(), StepError> {
        StepError::require("count", self.count, 0..=MAX_LOCKS as u32)?;
        if !draft.locks.is_empty() {
            let advice = "the map has locks already; keep one `locks` step and raise its count";
            return Err(StepError::new("steps", advice));
        }
        let count = self.count as usize;
        if count == 0 {
            return Ok(());
        }
        let route = route(draft)?;
        let too_short = || {
            let steps = route.len() - 1;
            let advice = format!(
                "a route of {steps} steps has no room for {count} locks and their keys; use fewer, \
                 or a larger size"
            );
            StepError::new("count", advice)
        };

        let (walkable, stride) = (Bits::walkable(draft), draft.stride());
        let narrow = |width: usize| {
            let wide = |step| {
                walkable
                    .run_starts(step, width + 1)
                    .extended(step, width + 1)
            };
            walkable.clone().without(&wide(1).and(&wide(stride)))
        };
        let (spread_out, width) = (route.len() / (3 * count + 3), draft.tunnel_width as usize);
        let gates_on = |tiles: Bits, gap: usize| {
            Cuts::new(draft, &route, &tiles.without(&draft.reserved)).choose(draft, count, gap)
        };
        let gates = [width, width + 2, width + 5]
            .into_iter()
            .find_map(|width| gates_on(narrow(width), spread_out.max(2)))
            .or_else(|| gates_on(walkable.clone(), 2))
            .ok_or_else(too_short)?;

        for &cell in gates.iter().flatten() {
            draft.put(cell, Tile::Locked);
            draft.reserved.insert(cell);
        }
        let keys = hide_keys(draft, &route, &gates).ok_or_else(too_short)?;
        for (key, gate) in keys.into_iter().zip(gates) {
            let (key, gate) = (
                draft.pos(key),
                gate.iter().map(|&cell| draft.pos(cell)).collect(),
            );
            draft.layout.locks.push(Lock { key, gate });
        }
        Ok(())
    }
}

/// Reserves a cell for each gate's key, in the zone that the gate before it opens, as far from the
/// route and from both gates as can be. If that zone is full, an earlier one serves.
fn hide_keys(draft: &mut Draft, route: &[u32], gates: &[Vec<usize>]) -> Option<Vec<usize>> {
    let (mut zones, mut remoteness) = (Flood::default(), Flood::default());
    zones.reset(draft, |tile| !tile.blocks_movement());

    let mut entrances = &[route[0] as usize][..];
    let mut keys = Vec::new();
    for gate in gates {
        let earlier_zones = zones.reached().len();
        entrances
            .iter()
            .for_each(|&cell| zones.set_open(cell, true));
        zones.spread(draft, entrances.iter().copied());
        let zone = zones.reached()[earlier_zones..]
            .iter()
            .map(|&cell| cell as usize);
        remoteness.reset(draft, |_| false);
        zone.chain(gate.iter().copied())
            .for_each(|cell| remoteness.set_open(cell, true));
        let doors = gate.iter().chain(entrances).copied();
        remoteness.spread(draft, route.iter().map(|&cell| cell as usize).chain(doors));
        let is_free = |cell| draft.is_free(draft.pos(cell));
        let (key, _) = remoteness
            .farthest(is_free)
            .or_else(|| zones.farthest(is_free))?;
        draft.reserved.insert(key);
        keys.push(key);
        entrances = gate;
    }
    Some(keys)
}

/// A shortest walk from start to goal.
fn route(draft: &Draft) -> Result<Vec<u32>, StepError> {
    let (start, goal) = draft.require_ends()?;
    let mut flood = Flood::default();
    flood.sweep(draft, [goal]);
    let route: Vec<u32> = flood
        .way_back(draft, start)
        .map(|cell| cell as u32)
        .collect();
    // A custom step may have walled up an end.
    if route.is_empty() || flood.missed().is_some() {
        return Err(super::not_connected());
    }
    Ok(route)
}

/// One possible gate.
struct Cut {
    /// How far along the route it is first passed.
    progress: usize,
    /// Its part of [`Cuts::cells`].
    cells: std::ops::Range<u32>,
}

/// The gate of every depth, from the start on.
struct Cuts {
    cuts: Vec<Cut>,
    cells: Vec<u32>,
    route_length: usize,
}

impl Cuts {
    fn new(draft: &Draft, route: &[u32], narrow: &Bits) -> Self {
        // One more than the depth, so that 0 is left for the cells to keep out of.
        let mut depths = vec![0u32; draft.cells.len()];
        let (mut current, mut behind_narrows) = (Vec::new(), Vec::new());
        depths[route[0] as usize] = 1;
        current.push(route[0]);
        for depth in 1.. {
            while let Some(cell) = current.pop() {
                for side in draft.sides(cell as usize) {
                    if draft.cells[side].is_walkable() && depths[side] == 0 {
                        depths[side] = depth;
                        let is_narrow = narrow.contains(side);
                        if is_narrow {
                            &mut behind_narrows
                        } else {
                            &mut current
                        }
                        .push(side as u32);
                    }
                }
            }
            if behind_narrows.is_empty() {
                break;
            }
            std::mem::swap(&mut current, &mut behind_narrows);
        }

        let goal = route[route.len() - 1];
        let mut cuts = Vec::new();
        for (progress, &cell) in route.iter().enumerate().skip(1) {
            if (cuts.len() as u32 + 1) < depths[cell as usize].min(depths[goal as usize]) {
                let (progress, cells) = (progress - 1, 0..0);
                cuts.push(Cut { progress, cells });
            }
        }

        // Flood back from the goal, one depth at a time. What stops each flood is a gate.
        let mut cells = Vec::new();
        current.push(goal);
        depths[goal as usize] = 0;
        for (depth, cut) in cuts.iter_mut().enumerate().rev() {
            let first = cells.len();
            while let Some(cell) = current.pop() {
                for side in draft.sides(cell as usize) {
                    match std::mem::take(&mut depths[side]) as usize {
                        0 => {}
                        found if found > depth + 1 => current.push(side as u32),
                        _ => cells.push(side as u32),
                    }
                }
            }
            cut.cells = first as u32..cells.len() as u32;
            current.extend(&cells[first..]);
        }
        Self {
            cuts,
            cells,
            route_length: route.len(),
        }
    }

    fn cells(&self, cut: &Cut) -> impl ExactSizeIterator<Item = usize> {
        cut.cells.clone().map(|n| self.cells[n as usize] as usize)
    }

    /// The cells of `count` gates that are at least `gap` steps from each other and from the start:
    /// spread evenly if possible, then small, then in doorways.
    fn choose(&self, draft: &Draft, count: usize, gap: usize) -> Option<Vec<Vec<usize>>> {
        // How late each gate may come and still leave room for the rest.
        let mut latest = vec![0; count];
        let mut limit = usize::MAX;
        for latest in latest.iter_mut().rev() {
            *latest = self
                .cuts
                .iter()
                .rfind(|cut| cut.progress <= limit)?
                .progress;
            limit = latest.checked_sub(gap)?;
        }
        let stretch = self.route_length / (count + 1);
        let mut earliest = gap;
        let gate = |(n, latest): (usize, usize)| {
            let allowed = earliest..=latest;
            let options = self
                .cuts
                .iter()
                .filter(|cut| allowed.contains(&cut.progress));
            let best = options.min_by_key(|cut| {
                let miss = cut.progress.abs_diff((n + 1) * stretch);
                let doors = self.cells(cut).filter(|&cell| draft.cells[cell].is_door());
                (
                    miss.max(stretch / 2),
                    cut.cells.len(),
                    usize::MAX - doors.count(),
                    miss,
                )
            })?;
            earliest = best.progress + gap;
            let mut cells: Vec<usize> = self.cells(best).collect();
            cells.sort_unstable();
            Some(cells)
        };
        latest.into_iter().enumerate().map(gate).collect()
    }
}
