//! Straight and bent corridors between neighbouring rooms.

use glam::IVec2;

use crate::{
    draft::Draft,
    error::StepError,
    grid::{Bits, Tile, TileRect},
    rng::Rng,
    search::UnionFind,
    steps::{common::tunnel, contract::Contract},
};

/// Joins the rooms by corridors with at most one bend, shortest first. Corridors keep a wall
/// between them and all else. Whatever is still apart after that is joined by a tunnel.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
#[cfg_attr(feature = "reflect", derive(bevy_reflect::Reflect))]
pub struct Corridors {
    /// The share of the possible further corridors, from 0 to 1, that are dug to make loops.
    pub loops: f32,
}

impl Default for Corridors {
    fn default() -> Self {
        Self { loops: 0.3 }
    }
}

impl Corridors {
    pub(crate) fn contract(&self) -> Contract {
        Contract::DIGS.linking().connecting()
    }

    pub(crate) fn run(&self, draft: &mut Draft, rng: &mut Rng) -> Result<(), StepError> {
        StepError::require("loops", self.loops, 0.0..=1.0)?;
        let is_rooms_only = draft.rooms.iter().all(|room| room.shape.is_empty())
            && Bits::walkable(draft).words == draft.room_cells().words;
        let mut loops_owed = 0.7;
        let parts = dig(draft, |from, to, makes_loop, is_clear| {
            let legs = (0..4)
                .filter_map(|_| propose(from, to, rng))
                .find(is_clear)?;
            if makes_loop {
                loops_owed += self.loops;
                if loops_owed < 1.0 {
                    return None;
                }
                loops_owed -= 1.0;
            }
            Some(legs)
        });
        if is_rooms_only && parts == 1 {
            Ok(())
        } else {
            tunnel(draft, rng)
        }
    }

    /// The corridors of a part of an endless plane. Each pair of rooms has its own `luck`, so drafts that overlap
    /// nearly agree.
    pub(crate) fn run_with(
        &self,
        draft: &mut Draft,
        luck: impl Fn(TileRect, TileRect) -> Rng,
    ) -> Vec<[TileRect; 2]> {
        let mut corridors = Vec::new();
        dig(draft, |from, to, makes_loop, is_clear| {
            let mut rng = luck(from, to);
            let tries = if rng.chance(self.loops) || !makes_loop {
                4
            } else {
                0
            };
            let legs = (0..tries)
                .filter_map(|_| propose(from, to, &mut rng))
                .find(is_clear)?;
            corridors.push(legs.map(|leg| leg.floor));
            Some(legs)
        });
        corridors
    }
}

/// Digs what `choose` gives for each pair of rooms, which is told whether that would make a loop and how to test
/// a corridor. Returns the number of groups of rooms that are still apart.
fn dig(
    draft: &mut Draft,
    mut choose: impl FnMut(TileRect, TileRect, bool, &dyn Fn(&[Leg; 2]) -> bool) -> Option<[Leg; 2]>,
) -> usize {
    let plain = draft.rooms.iter().filter(|room| room.vault.is_none());
    let rooms: Vec<_> = plain.map(|room| room.bounds).collect();
    let mut used = Bits::matching(draft, |tile| tile != Tile::Wall).or(&draft.reserved);
    let (mut joined, mut parts) = (UnionFind::new(rooms.len()), rooms.len());
    for (a, b) in neighbours(&rooms, draft.bounds()) {
        let is_clear = |legs: &[Leg; 2]| legs.iter().all(|leg| leg.is_clear(draft, &used));
        let Some(legs) = choose(
            rooms[a as usize],
            rooms[b as usize],
            joined.find(a) == joined.find(b),
            &is_clear,
        ) else {
            continue;
        };
        parts -= usize::from(joined.join(a, b));
        for leg in legs {
            draft.spans(leg.floor).for_each(|row| used.insert_span(row));
            draft.fill(leg.floor, Tile::Floor);
        }
        draft.end_frame();
    }
    parts
}

/// Pairs of rooms that are near each other, nearest first.
fn neighbours(rooms: &[TileRect], map: TileRect) -> impl Iterator<Item = (u32, u32)> + use<> {
    /// Keeps the work linear if a custom step piles rooms up.
    const MOST_PER_BUCKET: usize = 16;
    let area_per_room = map.size().element_product() / rooms.len().max(1) as i32;
    let side = (2 * area_per_room.isqrt()).max(area_per_room * 2 / map.size().min_element());
    let side = side.max(1);
    let columns = map.size().x / side + 3;
    let mut buckets = vec![Vec::new(); (columns * (map.size().y / side + 3)) as usize];
    let mut pairs = Vec::new();
    for (room, a) in rooms.iter().zip(0u32..) {
        let home = room.center() / side + 1;
        let bucket = |at: IVec2| (at.y * columns + at.x) as usize;
        for near in TileRect::new(home - 1, IVec2::splat(3)).positions() {
            for &b in buckets[bucket(near)].iter().take(MOST_PER_BUCKET) {
                let other: TileRect = rooms[b as usize];
                let gap = (room.min - other.max).max(other.min - room.max);
                // A bend counts for a few tiles, so that straight corridors go first.
                let bend = if gap.min_element() >= 0 { 4 } else { 0 };
                let length = gap.max(IVec2::ZERO).element_sum() + bend;
                if length <= side {
                    pairs.push((length, a, b));
                }
            }
        }
        buckets[bucket(home)].push(a);
    }
    pairs.sort_by_key(|&(length, ..)| length);
    pairs.into_iter().map(|(_, a, b)| (a, b))
}

/// A straight stretch of corridor.
#[derive(Clone, Copy, Default)]
struct Leg {
    floor: TileRect,
    /// The floor with the walls that it needs.
    walled: TileRect,
}

impl Leg {
    /// From `from` to `to` along `axis`, both included, and `beyond` more tiles of wall.
    fn new(from: IVec2, to: IVec2, axis: usize, beyond: IVec2) -> Self {
        let span = |a: IVec2, b: IVec2| TileRect {
            min: a.min(b),
            max: a.max(b) + 1,
        };
        let across = IVec2::AXES[1 - axis];
        Self {
            floor: span(from, to),
            walled: span(from - across, to + beyond - across)
                .union(span(from + across, to + across)),
        }
    }

    fn is_clear(&self, draft: &Draft, used: &Bits) -> bool {
        !draft.spans(self.walled).any(|row| used.any_in(row))
    }
}

/// A random corridor from the wall of `a` to the wall of `b`, if the draw allows one.
fn propose(a: TileRect, b: TileRect, rng: &mut Rng) -> Option<[Leg; 2]> {
    // Doors look better away from corners.
    let mut along = |rect: TileRect, axis: usize| {
        let inset = i32::from(rect.max[axis] - rect.min[axis] > 2);
        rng.between(rect.min[axis] + inset, rect.max[axis] - 1 - inset)
    };
    let outside = |room: TileRect, toward: IVec2| toward.clamp(room.min - 1, room.max);
    let shared = a.intersect(b);
    match (shared.size().x > 0, shared.size().y > 0) {
        (true, true) => None,
        (false, false) => {
            let bend = IVec2::new(along(b, 0), along(a, 1));
            let other_bend = IVec2::new(along(a, 0), along(b, 1));
            let (bend, a, b) = if rng.chance(0.5) {
                (bend, a, b)
            } else {
                (other_bend, b, a)
            };
            let leg = |room, axis| {
                let door = outside(room, bend);
                (door != bend).then(|| Leg::new(door, bend, axis, (bend - door).signum()))
            };
            Some([leg(a, 0)?, leg(b, 1)?])
        }
        (_, side_by_side) => {
            let axis = usize::from(!side_by_side);
            let (mut from, mut to) = (shared.max, shared.min - 1);
            from[1 - axis] = along(shared, 1 - axis);
            to[1 - axis] = from[1 - axis];
            let leg = Leg::new(from, to, axis, IVec2::ZERO);
            (from[axis] <= to[axis]).then_some([leg, Leg::default()])
        }
    }
}
