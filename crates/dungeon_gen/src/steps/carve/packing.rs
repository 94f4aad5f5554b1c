//! Filling a map that is scattered with rooms more tightly.

use glam::IVec2;

use crate::{
    draft::Draft,
    grid::{Bits, SIDES, Tile, TileRect},
    rng::Rng,
};

pub(super) struct Packing {
    pub ground: TileRect,
    pub min: i32,
    pub max: IVec2,
    /// Rooms grow and lie by this many tiles.
    pub step: i32,
}

/// The rooms as they would be, and each change that has led there.
struct Plan {
    rooms: Vec<TileRect>,
    taken: Bits,
    /// A room's place in `rooms`, and the tiles that it gains.
    gains: Vec<(usize, TileRect)>,
}

impl Packing {
    /// Plans until the map is full, and then digs a `share` of that, so that more is always more.
    /// Only the rooms from `first` on may grow.
    pub fn pack(&self, draft: &mut Draft, first: usize, share: f32, rng: &mut Rng) {
        let mut plan = Plan {
            rooms: draft.rooms[first..]
                .iter()
                .map(|room| room.bounds)
                .collect(),
            taken: draft.room_cells().or(&draft.reserved),
            gains: Vec::new(),
        };
        for gap in [3, 1] {
            self.grow(draft, &mut plan, gap, rng);
            self.add(draft, &mut plan, gap, rng);
            self.grow(draft, &mut plan, gap, rng);
        }
        let area = |rect: TileRect| rect.size().element_product();
        let all: i32 = plan.gains.iter().map(|&(_, gain)| area(gain)).sum();
        let mut left = (all as f32 * share).ceil() as i32;
        for (place, gain) in plan.gains {
            if left <= 0 {
                break;
            }
            left -= area(gain);
            match draft.layout.rooms.get_mut(first + place) {
                Some(room) => {
                    room.bounds = room.bounds.union(gain);
                    draft.fill(gain, Tile::Floor);
                    draft.end_frame();
                }
                None => draft.add_room(gain),
            }
        }
    }

    /// Moves each room's walls out in turn, for as long as any can.
    fn grow(&self, draft: &Draft, plan: &mut Plan, gap: i32, rng: &mut Rng) {
        let mut growing: Vec<usize> = (0..plan.rooms.len()).collect();
        while !growing.is_empty() {
            let mut next = Vec::new();
            while let Some(place) = rng.take(&mut growing) {
                let (room, turn) = (plan.rooms[place], rng.below(4));
                let gain =
                    (0..4).find_map(|n| self.gain(draft, plan, room, SIDES[(turn + n) % 4], gap));
                if let Some(gain) = gain {
                    plan.rooms[place] = room.union(gain);
                    plan.take(draft, place, gain);
                    next.push(place);
                }
            }
            growing = next;
        }
    }

    /// The strip along one `side` of `room`, if the room may have it.
    fn gain(
        &self,
        draft: &Draft,
        plan: &Plan,
        room: TileRect,
        side: IVec2,
        gap: i32,
    ) -> Option<TileRect> {
        let strip = |depth: i32| TileRect {
            min: IVec2::select(side.cmpgt(IVec2::ZERO), room.max, room.min + side * depth),
            max: IVec2::select(side.cmplt(IVec2::ZERO), room.min, room.max + side * depth),
        };
        let (gain, along) = (strip(self.step), (IVec2::ONE - side.abs()) * gap);
        let (size, clear) = (room.union(gain).size(), strip(self.step + gap));
        let clear = TileRect {
            min: clear.min - along,
            max: clear.max + along,
        };
        let is_sound = size.cmple(self.max).all() && size.max_element() <= 2 * size.min_element();
        (is_sound && gain.is_within(self.ground) && plan.is_clear(draft, clear)).then_some(gain)
    }

    /// Puts the smallest rooms wherever they fit, in random order.
    fn add(&self, draft: &Draft, plan: &mut Plan, gap: i32, rng: &mut Rng) {
        let at = |corner| TileRect::new(corner, IVec2::splat(self.min));
        let corners = TileRect::new(self.ground.min, self.ground.size() - self.min + 1).positions();
        let corners =
            corners.filter(|&corner| (corner - self.ground.min) % self.step == IVec2::ZERO);
        let mut corners: Vec<_> = corners
            .filter(|&corner| plan.is_clear(draft, at(corner).grow(gap)))
            .collect();
        while let Some(corner) = rng.take(&mut corners) {
            if plan.is_clear(draft, at(corner).grow(gap)) {
                plan.take(draft, plan.rooms.len(), at(corner));
                plan.rooms.push(at(corner));
            }
        }
    }
}

impl Plan {
    fn is_clear(&self, draft: &Draft, rect: TileRect) -> bool {
        !draft
            .spans(rect.intersect(draft.bounds()))
            .any(|row| self.taken.any_in(row))
    }

    fn take(&mut self, draft: &Draft, place: usize, gain: TileRect) {
        draft
            .spans(gain)
            .for_each(|row| self.taken.insert_span(row));
        self.gains.push((place, gain));
    }
}
