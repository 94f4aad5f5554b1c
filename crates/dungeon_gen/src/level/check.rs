//! The checks that stand between a layout and a map.

use glam::IVec2;

use crate::{
    MAX_LOCKS,
    error::Flaw,
    grid::{Bits, SIDES, Tile},
    level::Layout,
    search::Flood,
};

/// Everything stands on the map, on the right kind of tile and alone. The other checks rely on
/// this one.
pub(crate) fn features(layout: &Layout) -> Result<(), Flaw> {
    let (start, goal) = layout.ends.ok_or(Flaw::NoEnds)?;
    if layout.locks.len() > MAX_LOCKS {
        return Err(Flaw::TooManyLocks);
    }
    let mut taken = Bits::empty(layout);
    let mut claim = |pos: IVec2| {
        let tile = layout.get(pos).ok_or(Flaw::OffMap(pos))?;
        let free = taken.insert(layout.cell(pos));
        free.then_some(tile).ok_or(Flaw::Overlap(pos))
    };
    let keys = layout.locks.iter().map(|lock| lock.key);
    let needed = [start, goal]
        .into_iter()
        .chain(keys)
        .map(|pos| (pos, Tile::Floor));
    for (pos, or_else) in needed.chain(layout.spawns.iter().map(|spawn| (spawn.pos, Tile::Solid))) {
        if ![Tile::Floor, or_else].contains(&claim(pos)?) {
            return Err(Flaw::NotOnFloor(pos));
        }
    }
    for lock in &layout.locks {
        let mut whole = !lock.gate.is_empty();
        for &door in &lock.gate {
            whole &= claim(door)? == Tile::Locked;
        }
        if !whole {
            return Err(Flaw::NoGate(lock.key));
        }
    }
    let keyless = Bits::matching(layout, |tile| tile == Tile::Locked).without(&taken);
    if let Some(door) = keyless.iter().next() {
        return Err(Flaw::NoKey(layout.pos(door)));
    }
    for room in &layout.rooms {
        if !room.fits(layout.bounds()) {
            return Err(Flaw::BadRoom(room.bounds.min));
        }
    }
    Ok(())
}

/// Every walkable tile can be reached from the start. The goal is named first if it cannot.
pub(crate) fn connected(layout: &Layout) -> Result<(), Flaw> {
    let (start, goal) = layout.ends.ok_or(Flaw::NoEnds)?;
    let mut flood = Flood::default();
    flood.sweep(layout, [layout.cell(start)]);
    if flood.has_missed(layout.cell(goal)) {
        return Err(Flaw::Unreachable(goal));
    }
    let missed = flood.missed();
    missed.map_or(Ok(()), |index| Err(Flaw::Unreachable(layout.pos(index))))
}

/// A player who picks up every key in reach ends up with all of them.
pub(crate) fn keys_can_be_fetched(layout: &Layout) -> Result<(), Flaw> {
    if layout.locks.is_empty() {
        return Ok(());
    }
    let play = Play::new(layout, true, |_| true);
    let missed = layout.locks.iter().find(|lock| !play.has_reached(lock.key));
    missed.map_or(Ok(()), |lock| Err(Flaw::KeyLockedAway(lock.key)))
}

/// Sets each lock's `optional` by playing without it.
pub(crate) fn note_optional_locks(layout: &mut Layout) {
    for lock in 0..layout.locks.len() {
        layout.locks[lock].optional = is_optional(layout, lock);
    }
}

fn is_optional(layout: &Layout, lock: usize) -> bool {
    Play::new(layout, true, |other| other != lock).has_won()
}

pub(crate) fn can_be_won_without_secrets(layout: &Layout) -> bool {
    Play::new(layout, false, |_| true).has_won()
}

/// The tiles that take no secret door to get to from `start`, keys included.
pub(crate) fn reach_without_secrets(layout: &Layout, start: usize) -> Bits {
    Play::from(layout, Some(start), false, |_| true)
        .flood
        .reached_set(layout)
}

/// The tiles that take no secret door and no optional lock to get to.
pub(crate) fn reach_without_byways(layout: &Layout) -> Bits {
    let is_needed: Vec<_> = (0..layout.locks.len())
        .map(|lock| !is_optional(layout, lock))
        .collect();
    Play::new(layout, false, |lock| is_needed[lock])
        .flood
        .reached_set(layout)
}

/// How far a player gets.
struct Play<'a> {
    layout: &'a Layout,
    flood: Flood,
    finds_secrets: bool,
    is_open: [bool; MAX_LOCKS],
}

impl<'a> Play<'a> {
    fn new(layout: &'a Layout, finds_secrets: bool, may_open: impl Fn(usize) -> bool) -> Self {
        let start = layout.ends.map(|(start, _)| layout.cell(start));
        Self::from(layout, start, finds_secrets, may_open)
    }

    fn from(
        layout: &'a Layout,
        start: Option<usize>,
        finds_secrets: bool,
        may_open: impl Fn(usize) -> bool,
    ) -> Self {
        let mut play = Self {
            layout,
            flood: Flood::default(),
            finds_secrets,
            is_open: [false; MAX_LOCKS],
        };
        play.flood
            .reset(layout, |tile| is_passable(tile, finds_secrets));
        play.flood.spread(layout, start);
        while let Some(lock) = (0..layout.locks.len()).find(|&lock| {
            !play.is_open[lock] && may_open(lock) && play.has_reached(layout.locks[lock].key)
        }) {
            let gate = &layout.locks[lock].gate;
            let is_at_hand =
                |pos: &&IVec2| SIDES.iter().any(|&side| play.has_reached(**pos + side));
            let at_hand: Vec<_> = gate
                .iter()
                .filter(is_at_hand)
                .map(|&pos| layout.cell(pos))
                .collect();
            gate.iter()
                .for_each(|&pos| play.flood.set_open(layout.cell(pos), true));
            play.is_open[lock] = true;
            play.flood.spread(layout, at_hand);
        }
        play
    }

    fn has_reached(&self, pos: IVec2) -> bool {
        let is_open = match self.layout.at(pos) {
            Tile::Locked => self
                .layout
                .lock_at(pos)
                .is_some_and(|lock| self.is_open[lock]),
            tile => is_passable(tile, self.finds_secrets),
        };
        is_open && !self.flood.has_missed(self.layout.cell(pos))
    }

    fn has_won(&self) -> bool {
        self.layout
            .ends
            .is_some_and(|(_, goal)| self.has_reached(goal))
    }
}

#[inline]
fn is_passable(tile: Tile, finds_secrets: bool) -> bool {
    tile.is_walkable() & (tile != Tile::Locked) & (finds_secrets | (tile != Tile::Secret))
}
