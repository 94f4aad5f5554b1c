//! Locked gates across the way to the goal, and their keys.

use glam::IVec2;

use super::{
    cuts::{Cuts, Spacing},
    gatehouse::{self, is_framed},
};
use crate::{
    MAX_LOCKS,
    draft::Draft,
    error::StepError,
    grid::{Bits, Tile},
    level::{Lock, check},
    rng::Rng,
    search::{Flood, body_reach},
    steps::{
        common::{KEY_DISTANCE, away_from, not_connected},
        contract::{Contract, EndsUse, Turn},
    },
};

/// Bars the way to the goal with locks that must be opened one after another. Each key lies before
/// its gate, off the direct route and at least 8 steps from it, if the route has 10 steps and 3 for
/// each lock.
///
/// A gate is a door in a wall, at most 3 tiles long or as long as `widen` needs. Gates go in doorways
/// and corridors where there are enough of them, and where not, a wall is built across open ground.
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
            return Contract::FURNISHES
                .using_ends(EndsUse::Follows)
                .in_turn(Turn::Lock);
        }
        Contract::FURNISHES
            .needing_ends()
            .needing_connected()
            .in_turn(Turn::Lock)
    }

    pub(crate) fn run(&self, draft: &mut Draft, _: &mut Rng) -> Result<(), StepError> {
        StepError::require("count", self.count, 0..=MAX_LOCKS as u32)?;
        if draft.locks.iter().any(|lock| !lock.optional) {
            let advice = "the map has locks already; keep one `locks` step and raise its count";
            return Err(StepError::new("steps", advice));
        }
        let (count, first) = (self.count as usize, draft.locks.len());
        if first + count > MAX_LOCKS {
            let advice =
                format!("the map has {first} of its {MAX_LOCKS} locks already; ask for fewer");
            return Err(draft.bad_luck(StepError::new("count", advice)));
        }
        if count == 0 {
            return Ok(());
        }
        let route = route(draft).map_err(|error| draft.bad_luck(error))?;
        let key_distance = key_distance(route.len() - 1, count);
        let job = Job {
            draft,
            route: &route,
            count,
            key_distance,
        };
        let Some(locked) = job.search() else {
            let advice = format!(
                "a route of {} steps has no room for {count} locks and their keys; use fewer, or a \
                 larger size",
                route.len() - 1
            );
            return Err(draft.bad_luck(StepError::new("count", advice)));
        };
        // Before the trial is adopted, so that gates with new walls are checked.
        let has_secrets = draft[..].contains(&Tile::Secret);
        draft.locks_held_at = (first == 0 && !has_secrets).then_some(draft.promises.changes());
        if has_secrets && check::can_be_won_without_secrets(draft) {
            let what = "a way to the goal that needs no secret door";
            draft
                .promises
                .owed(what, |draft| check::can_be_won_without_secrets(draft));
        }
        let what = "gates that are doors in a wall, with their keys away from them";
        draft.promises.kept(what, move |draft| {
            let steps = self::route(draft).map_or(0, |route| route.len() - 1);
            (first..first + count)
                .all(|lock| is_sound(draft, lock, self::key_distance(steps, count)))
        });
        draft.adopt(locked);
        Ok(())
    }
}

/// The fewest steps from a key to its own gate, where the route has `steps`.
fn key_distance(steps: usize, locks: usize) -> u32 {
    if steps >= 10 + 3 * locks {
        KEY_DISTANCE
    } else {
        0
    }
}

struct Job<'a> {
    draft: &'a Draft,
    route: &'a [u32],
    count: usize,
    key_distance: u32,
}

impl Job<'_> {
    /// Tries ever wider places for the gates: as they are, and only then with walls built.
    fn search(&self) -> Option<Draft> {
        let (draft, width) = (self.draft, self.draft.tunnel_width as usize);
        let spread_out = (self.route.len() / (3 * self.count + 3)).max(2);
        let spacing = |gap: usize| Spacing {
            first: gap.max(self.key_distance as usize + 1),
            gap,
        };
        let has_frames = |cut: &[u32]| {
            let in_cut = |cell| cut.contains(&(cell as u32));
            cut.iter()
                .all(|&cell| is_framed(draft, cell as usize, in_cut))
        };
        let mut levels = Vec::new();
        for narrow in [Some(width), Some(width + 2), Some(width + 5), None] {
            let cuts = Cuts::new(draft, self.route, &gate_tiles(draft, narrow));
            let gap = if narrow.is_some() { spread_out } else { 2 };
            let best = cuts.choose(draft, self.count, Spacing { first: gap, gap }, |_| true);
            let framed = || cuts.choose(draft, self.count, spacing(spread_out), has_frames);
            let locked = best.and_then(|gates| self.lock(draft.trial(), gates));
            if let Some(locked) = locked.or_else(|| self.lock(draft.trial(), framed()?)) {
                return Some(locked);
            }
            levels.push(cuts);
        }
        let built = |cuts: &Cuts, gap| {
            let mut trial = draft.trial();
            let gates = gatehouse::build(
                &mut trial,
                cuts.choose(draft, self.count, spacing(gap), |_| true)?,
            )?;
            self.lock(trial, gates)
        };
        let squeezed = |cuts: &Cuts| {
            self.lock(
                draft.trial(),
                cuts.choose(draft, self.count, spacing(2), has_frames)?,
            )
        };
        let mut gaps = [spread_out.max(2 * width + 2), 2 * width + 1, 2].into_iter();
        let built = gaps.find_map(|gap| levels.iter().find_map(|cuts| built(cuts, gap)));
        built.or_else(|| levels.iter().find_map(squeezed))
    }

    /// Locks `gates` on `trial` and hides their keys, if they all have frames and room for that.
    fn lock(&self, mut trial: Draft, gates: Vec<Vec<usize>>) -> Option<Draft> {
        for gate in &gates {
            let in_gate = |cell| gate.binary_search(&cell).is_ok();
            gate.iter()
                .all(|&cell| is_framed(&trial, cell, in_gate))
                .then_some(())?;
        }
        for &cell in gates.iter().flatten() {
            trial.put(cell, Tile::Locked);
            trial.reserved.insert(cell);
        }
        let keys = self.hide_keys(&mut trial, &gates)?;
        for (key, gate) in keys.into_iter().zip(gates) {
            let (key, gate) = (
                trial.pos(key),
                gate.iter().map(|&cell| trial.pos(cell)).collect(),
            );
            trial.layout.locks.push(Lock {
                key,
                gate,
                optional: false,
            });
        }
        Some(trial)
    }

    /// Reserves a cell for each gate's key, in the zone that the gate before it opens, as far from
    /// the route and from both gates as can be. If that zone has no room, an earlier one serves.
    fn hide_keys(&self, draft: &mut Draft, gates: &[Vec<usize>]) -> Option<Vec<usize>> {
        let (mut zones, mut remoteness) = (Flood::default(), Flood::default());
        zones.reset(draft, |tile| !tile.blocks_movement());

        let mut entrances = &[self.route[0] as usize][..];
        let mut keys = Vec::new();
        for (lock, gate) in gates.iter().enumerate() {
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
            remoteness.spread(
                draft,
                self.route.iter().map(|&cell| cell as usize).chain(doors),
            );

            let shut = gates[lock..].iter().flatten().copied();
            let allowed = key_tiles(draft, gate, shut, self.key_distance);
            let is_fit = |cell| allowed.contains(cell) && draft.is_free(draft.pos(cell));
            let (key, _) = remoteness
                .farthest(is_fit)
                .or_else(|| zones.farthest(is_fit))?;
            draft.reserved.insert(key);
            keys.push(key);
            entrances = gate;
        }
        Some(keys)
    }
}

/// The tiles that a gate may take: those in ways no wider than `narrow`, or else all.
fn gate_tiles(draft: &Draft, narrow: Option<usize>) -> Bits {
    let walkable = Bits::walkable(draft);
    let open_ground = narrow.map_or(Bits::empty(draft), |width| {
        let wide = |axis| {
            walkable
                .run_starts(axis, width + 1)
                .extended(axis, width + 1)
        };
        wide(IVec2::X).and(&wide(IVec2::Y))
    });
    walkable.without(&open_ground).without(&draft.reserved)
}

/// The tiles `distance` or more from `gate` that a wide body can get to while the `shut` ones are.
fn key_tiles(
    draft: &Draft,
    gate: &[usize],
    shut: impl Iterator<Item = usize>,
    distance: u32,
) -> Bits {
    let mut tiles = Bits::walkable(draft).without(&Bits::of(draft, shut));
    if draft.tunnel_width > 1 {
        tiles = body_reach(
            draft,
            &tiles,
            draft.tunnel_width,
            draft.pos(draft.end_cells().0),
        );
    }
    away_from(draft, tiles, gate.iter().copied(), distance)
}

fn is_sound(draft: &Draft, lock: usize, key_distance: u32) -> bool {
    let cells = |lock: &Lock| {
        lock.gate
            .iter()
            .map(|&pos| draft.cell(pos))
            .collect::<Vec<_>>()
    };
    let (gate, shut) = (
        cells(&draft.locks[lock]),
        draft.locks[lock..]
            .iter()
            .filter(|it| !it.optional)
            .flat_map(cells),
    );
    let in_gate = |cell| gate.binary_search(&cell).is_ok();
    gate.iter().all(|&cell| is_framed(draft, cell, in_gate))
        && key_tiles(draft, &gate, shut, key_distance).contains(draft.cell(draft.locks[lock].key))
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
