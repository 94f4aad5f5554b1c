//! Fitting a drawn room onto the board's squares, and finding the lanes that lead to its doors.

use glam::IVec2;

use super::arrange::Body;
use crate::{
    draft::Brief,
    drawing::Drawn,
    error::StepError,
    grid::{Bits, SIDES, Tile, TileRect},
    steps::{
        Vault,
        common::{Orientation, Stamp},
    },
};

pub(super) struct Template<'a> {
    pub vault: &'a Vault,
    /// With the places for doors walled up.
    pub drawn: Drawn,
    pub looks: Vec<Look>,
}

/// One way to put a template down. Positions are in tiles from its first square.
pub(super) struct Look {
    pub body: Body,
    pub orientation: Orientation,
    pub corner: IVec2,
    pub lanes: Vec<Lane>,
    /// Whether it has a margin, in which a lane can step aside to a door that is off the squares.
    pub is_roomy: bool,
}

/// The way from a side of the squares to a door.
pub(super) struct Lane {
    pub side: usize,
    /// Which square along that side.
    pub square: i32,
    pub door: TileRect,
    pub passage: [TileRect; 2],
}

/// A place for a door: its side, its tiles, and which gap of the drawing it is in.
type Slot = (usize, TileRect, usize);

impl<'a> Template<'a> {
    pub fn new(
        vault: &'a Vault,
        orientations: &[Orientation],
        brief: &Brief,
    ) -> Result<Self, StepError> {
        let (mut drawn, width) = (vault.read_or_blame(&brief.terrains)?, brief.width);
        let refuse =
            |advice: String| StepError::new("templates", format!("{}{advice}", vault.title()));
        if drawn.layout.size().max_element() > super::MAX_ROOM_SIDE {
            return Err(refuse(format!(
                " has a side of more than {} tiles",
                super::MAX_ROOM_SIDE
            )));
        }
        let outline = drawn.outline();
        let places = Bits::walkable(&drawn.layout).and(&outline);
        outline
            .iter()
            .for_each(|cell| drawn.layout.grid[cell] = Tile::Wall);
        let first = Bits::of(&drawn.layout, Bits::walkable(&drawn.layout).first_from(0));
        if let Some(pockets) = vault.pockets {
            drawn.settle(&first, &drawn.inside().without(&outline), pockets);
        }
        let mut things = drawn
            .marks
            .iter()
            .map(|mark| mark.0)
            .chain(drawn.layout.spawns.iter().map(|spawn| spawn.pos));
        let walled_up = things.find(|&pos| drawn.layout.at(pos) == Tile::Wall);
        let walled_up = walled_up
            .map(|pos| drawn.fault(pos, "this marker is in the outer wall; move it inside"));
        if let Some(fault) = walled_up.or_else(|| drawn.find_pocket(&first, "the rest of the room"))
        {
            return Err(refuse(fault.within("")));
        }
        let mut looks = Vec::new();
        for &orientation in orientations {
            let stamp = Stamp::new(&drawn, orientation, IVec2::ZERO);
            let fitting = Fitting {
                slots: slots(&stamp, &places, width),
                stamp,
                width,
            };
            let tight = fitting.look(false);
            let gaps = fitting.slots.last().map_or(0, |slot| slot.2 + 1);
            let is_served = |gap| {
                fitting
                    .slots
                    .iter()
                    .any(|slot| slot.2 == gap && tight.has_lane_to(slot))
            };
            looks.extend((!(0..gaps).all(is_served)).then(|| fitting.look(true)));
            looks.push(tight);
        }
        looks
            .iter_mut()
            .enumerate()
            .for_each(|(place, look)| look.body.look = place);
        Ok(Self {
            vault,
            drawn,
            looks,
        })
    }

    /// The bodies that have `doors` ports: those without a margin, if there are any.
    pub fn bodies(&self, doors: usize) -> Vec<Body> {
        let enough = self.looks.iter().filter(|look| look.lanes.len() >= doors);
        let must_be_roomy = enough.clone().all(|look| look.is_roomy);
        enough
            .filter(|look| look.is_roomy == must_be_roomy)
            .map(|look| look.body)
            .collect()
    }
}

impl Look {
    fn has_lane_to(&self, slot: &Slot) -> bool {
        self.lanes
            .iter()
            .any(|lane| lane.side == slot.0 && lane.door == slot.1.moved(self.corner))
    }
}

/// Every row of `width` places with floor behind and nothing before, in order along each side.
fn slots(stamp: &Stamp, places: &Bits, width: i32) -> Vec<Slot> {
    let layout = &stamp.drawn.layout;
    let mut places: Vec<_> = places
        .iter()
        .map(|cell| stamp.pos(layout.pos(cell)))
        .collect();
    let mut slots = Vec::<Slot>::new();
    for (side, out) in SIDES.into_iter().enumerate() {
        let along = IVec2::ONE - out.abs();
        places.sort_by_cached_key(|pos| (pos.dot(out), pos.dot(along)));
        let is_usable = |pos: &IVec2| {
            let mut before = (1..)
                .map(|n| pos + out * n)
                .take_while(|&pos| stamp.bounds.contains(pos));
            stamp.get(pos - out).is_some_and(Tile::is_walkable)
                && before.all(|pos| stamp.get(pos).is_none())
        };
        let usable: Vec<_> = places.iter().copied().filter(is_usable).collect();
        for gap in usable.chunk_by(|&a, &b| a + along == b) {
            let number = slots.last().map_or(0, |slot| slot.2 + 1);
            let doors = gap
                .windows(width as usize)
                .map(|row| TileRect::new(row[0], out.abs() + along * width));
            slots.extend(doors.map(|door| (side, door, number)));
        }
    }
    slots
}

struct Fitting<'a> {
    stamp: Stamp<'a>,
    slots: Vec<Slot>,
    width: i32,
}

impl Fitting<'_> {
    fn look(&self, is_roomy: bool) -> Look {
        let (pitch, size) = (self.width + 1, self.stamp.bounds.size());
        let margin = pitch * i32::from(is_roomy);
        // At -1, the outer wall lies on the line between two squares.
        let corner = IVec2::from_array([0, 1].map(|axis| {
            let worth = |&corner: &i32| {
                let aligned = self
                    .slots
                    .iter()
                    .filter(|slot| slot.0 / 2 != axis && (slot.1.min[axis] + corner) % pitch == 0);
                let mut gaps: Vec<_> = aligned.map(|slot| slot.2).collect();
                gaps.dedup();
                (gaps.len(), -corner)
            };
            margin + (-1..self.width).max_by_key(worth).unwrap_or(-1)
        }));
        let squares = (corner + size + margin + pitch - 1) / pitch;
        let mut look = Look {
            body: Body {
                size: squares,
                ..Body::default()
            },
            orientation: self.stamp.orientation,
            corner,
            lanes: Vec::new(),
            is_roomy,
        };
        for may_turn in [false, true].into_iter().take(1 + usize::from(is_roomy)) {
            for slot in &self.slots {
                let is_served = || {
                    self.slots
                        .iter()
                        .any(|other| other.2 == slot.2 && look.has_lane_to(other))
                };
                let is_straight = (slot.1.min + corner)[1 - slot.0 / 2] % pitch == 0;
                if (if may_turn { !is_served() } else { is_straight })
                    && let Some(lane) = self.lane(&look, slot)
                {
                    look.body.ports[lane.side] |= 1 << lane.square;
                    look.lanes.push(lane);
                }
            }
        }
        look
    }

    /// `None` if it would run into the drawing or touch another lane.
    fn lane(&self, look: &Look, &(side, door, _): &Slot) -> Option<Lane> {
        let (pitch, out, axis) = (self.width + 1, SIDES[side], side / 2);
        let door = door.moved(look.corner);
        let square = (door.min[1 - axis] / pitch).min(look.body.size[1 - axis] - 1);
        let aside = IVec2::AXES[1 - axis] * (square * pitch - door.min[1 - axis]);
        let inside = TileRect::new(IVec2::ZERO, look.body.size * pitch - 1);
        let before = |depth: i32| door.moved(out).union(door.moved(out * depth));
        let straight = before(2 * super::MAX_ROOM_SIDE as i32)
            .moved(aside)
            .intersect(inside);
        let doorstep = if aside == IVec2::ZERO {
            straight
        } else {
            before(self.width).union(before(self.width).moved(aside))
        };
        let lane = Lane {
            side,
            square,
            door,
            passage: [straight, doorstep],
        };
        let parts = |lane: &Lane| {
            [lane.door, lane.passage[0], lane.passage[1]]
                .into_iter()
                .filter(|it| !it.is_empty())
        };
        let is_clear = |other: &Lane| {
            let touches = |a: TileRect| parts(other).any(|b| !a.grow(1).intersect(b).is_empty());
            // Two doors may share the corner of a room.
            lane.passage
                .iter()
                .chain(&other.passage)
                .all(|it| it.is_empty())
                || !parts(&lane).any(touches)
        };
        let is_outside = |pos| self.stamp.get(pos - look.corner).is_none();
        (lane
            .passage
            .iter()
            .all(|part| part.positions().all(is_outside))
            && look.lanes.iter().all(is_clear))
        .then_some(lane)
    }
}
