//! The places where a gate bars every way to the goal.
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

use crate::{draft::Draft, grid::Bits};

/// The fewest steps from the start to the first gate, and from each to the next.
#[derive(Clone, Copy)]
pub(super) struct Spacing {
    pub first: usize,
    pub gap: usize,
}

/// One possible gate.
struct Cut {
    /// How far along the route it is first passed.
    progress: usize,
    /// Its part of [`Cuts::cells`].
    cells: std::ops::Range<u32>,
}

/// The gate of every depth, from the start on.
pub(super) struct Cuts {
    cuts: Vec<Cut>,
    cells: Vec<u32>,
    route_length: usize,
}

impl Cuts {
    pub fn new(draft: &Draft, route: &[u32], narrow: &Bits) -> Self {
        let depths = depths(draft, route[0], narrow);
        let mut cuts = Self {
            cuts: crossings(route, &depths),
            cells: Vec::new(),
            route_length: route.len(),
        };
        cuts.collect_cells(draft, route[route.len() - 1], depths);
        cuts
    }

    /// Floods back from the goal, one depth at a time. What stops each flood is a gate.
    fn collect_cells(&mut self, draft: &Draft, goal: u32, mut depths: Vec<u32>) {
        let mut current = vec![goal];
        depths[goal as usize] = 0;
        for (depth, cut) in self.cuts.iter_mut().enumerate().rev() {
            let first = self.cells.len();
            while let Some(cell) = current.pop() {
                for side in draft.sides(cell as usize) {
                    match std::mem::take(&mut depths[side]) as usize {
                        0 => {}
                        found if found > depth + 1 => current.push(side as u32),
                        _ => self.cells.push(side as u32),
                    }
                }
            }
            cut.cells = first as u32..self.cells.len() as u32;
            current.extend(&self.cells[first..]);
        }
    }

    fn cells(&self, cut: &Cut) -> impl ExactSizeIterator<Item = usize> {
        cut.cells.clone().map(|n| self.cells[n as usize] as usize)
    }

    /// The cells of `count` gates, among those that are `fit`:
    /// spread evenly if possible, then small, then in doorways.
    pub fn choose(
        &self,
        draft: &Draft,
        count: usize,
        spacing: Spacing,
        is_fit: impl Fn(&[u32]) -> bool,
    ) -> Option<Vec<Vec<usize>>> {
        let Spacing { first, gap } = spacing;
        let cells = |cut: &Cut| &self.cells[cut.cells.start as usize..cut.cells.end as usize];
        let cuts: Vec<&Cut> = self.cuts.iter().filter(|cut| is_fit(cells(cut))).collect();
        // How late each gate may come and still leave room for the rest.
        let mut latest = vec![0; count];
        let mut limit = usize::MAX;
        for latest in latest.iter_mut().rev() {
            *latest = cuts.iter().rfind(|cut| cut.progress <= limit)?.progress;
            limit = latest.checked_sub(gap)?;
        }
        let stretch = self.route_length / (count + 1);
        let mut earliest = first;
        let gate = |(n, latest): (usize, usize)| {
            let allowed = earliest..=latest;
            let options = cuts.iter().filter(|cut| allowed.contains(&cut.progress));
            let best = options.min_by_key(|cut| {
                let miss = cut.progress.abs_diff((n + 1) * stretch);
                let doors = self.cells(cut).filter(|&cell| draft[cell].is_door());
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

/// One more than the depth of each cell, so that 0 is left for the cells to keep out of.
fn depths(draft: &Draft, start: u32, narrow: &Bits) -> Vec<u32> {
    let mut depths = vec![0; draft.cell_count()];
    let (mut current, mut behind_narrows) = (vec![start], Vec::new());
    let mut depth = 1;
    depths[start as usize] = depth;
    while !current.is_empty() {
        while let Some(cell) = current.pop() {
            for side in draft.sides(cell as usize) {
                if draft[side].is_walkable() && depths[side] == 0 {
                    depths[side] = depth;
                    let list = if narrow.contains(side) {
                        &mut behind_narrows
                    } else {
                        &mut current
                    };
                    list.push(side as u32);
                }
            }
        }
        std::mem::swap(&mut current, &mut behind_narrows);
        depth += 1;
    }
    depths
}

/// A cut, with no cells yet, wherever `route` first gets to a new depth.
fn crossings(route: &[u32], depths: &[u32]) -> Vec<Cut> {
    let deepest = depths[route[route.len() - 1] as usize];
    let mut cuts = Vec::new();
    for (progress, &next) in route[1..].iter().enumerate() {
        if (cuts.len() as u32 + 1) < depths[next as usize].min(deepest) {
            cuts.push(Cut {
                progress,
                cells: 0..0,
            });
        }
    }
    cuts
}
