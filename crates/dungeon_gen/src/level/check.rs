//! The checks that stand between a layout and a map.

use glam::IVec2;

use crate::{
    MAX_LOCKS,
    error::Flaw,
    grid::{Bits, Tile},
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
    let spawns = layout.spawns.iter().map(|spawn| spawn.pos);
    for pos in [start, goal].into_iter().chain(keys).chain(spawns) {
        if claim(pos)? != Tile::Floor {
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
        let bounds = room.bounds;
        let fits = !bounds.is_empty() && bounds.intersect(layout.bounds()) == bounds;
        if !fits || ![0, bounds.size().element_product() as usize].contains(&room.shape.len()) {
            return Err(Flaw::BadRoom(bounds.min));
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
    let mut held = [false; MAX_LOCKS];
    let mut flood = Flood::default();
    while let Some(missing) = (0..layout.locks.len()).find(|&lock| !held[lock]) {
        explore(layout, &mut flood, |lock| held[lock])?;
        let before = held;
        for (held, lock) in held.iter_mut().zip(&layout.locks) {
            *held = !flood.has_missed(layout.cell(lock.key));
        }
        if held == before {
            return Err(Flaw::KeyLockedAway(layout.locks[missing].key));
        }
    }
    Ok(())
}

/// No lock can be left shut on the way to the goal.
pub(crate) fn locks_are_needed(layout: &Layout) -> Result<(), Flaw> {
    let (_, goal) = layout.ends.ok_or(Flaw::NoEnds)?;
    let mut flood = Flood::default();
    for (shut, lock) in layout.locks.iter().enumerate() {
        explore(layout, &mut flood, |lock| lock != shut)?;
        if !flood.has_missed(layout.cell(goal)) {
            return Err(Flaw::LockNotNeeded(lock.key));
        }
    }
    Ok(())
}

/// Floods from the start through the locks that are `open`.
fn explore(layout: &Layout, flood: &mut Flood, open: impl Fn(usize) -> bool) -> Result<(), Flaw> {
    let (start, _) = layout.ends.ok_or(Flaw::NoEnds)?;
    flood.reset(layout, Tile::is_walkable);
    for (_, lock) in (layout.locks.iter().enumerate()).filter(|&(lock, _)| !open(lock)) {
        for &door in &lock.gate {
            flood.set_open(layout.cell(door), false);
        }
    }
    flood.spread(layout, [layout.cell(start)]);
    Ok(())
}
