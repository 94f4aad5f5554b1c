//! Locked gates across the way to the goal, and their keys.

use glam::IVec2;

use super::cuts::Cuts;
use crate::{
    MAX_LOCKS,
    draft::Draft,
    error::StepError,
    grid::{Bits, Tile},
    level::Lock,
    rng::Rng,
    search::Flood,
    steps::{
        common::not_connected,
        contract::{Contract, EndsUse},
    },
};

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
    pub(crate) fn contract(&self) -> Contract {
        if self.count == 0 {
            return Contract::FURNISHES.using_ends(EndsUse::Follows);
        }
        Contract::FURNISHES.needing_ends().needing_connected()
    }

    pub(crate) fn run(&self, draft: &mut Draft, _: &mut Rng) -> Result<(), StepError> {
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

        let walkable = Bits::walkable(draft);
        let narrow = |width: usize| {
            let wide = |step| {
                walkable
                    .run_starts(step, width + 1)
                    .extended(step, width + 1)
            };
            walkable
                .clone()
                .without(&wide(IVec2::X).and(&wide(IVec2::Y)))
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
    let (start, goal) = draft.end_cells();
    let mut flood = Flood::default();
    flood.sweep(draft, [goal]);
    let route: Vec<u32> = flood
        .way_back(draft, start)
        .map(|cell| cell as u32)
        .collect();
    // A custom step may have walled up an end.
    if route.is_empty() {
        return Err(not_connected());
    }
    Ok(route)
}
