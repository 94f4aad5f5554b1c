//! A new plan of loops, locks and keys for each seed.
//!
//! The way to the throne is a row of *acts*. Each is a loop that ends at a gate and hides its key:
//!
//! ```text
//! two ways        there and back      a spur
//!  o-k-o            o-k-o              o-o-k
//!  |   |            |   |              | |
//!  *-o-o=>          o-*-o              *-o=>        * where it begins
//!                     =>                            k the key, => the gate
//! ```

use super::{CONTRACT, Link, Plan, PlanRoom, RoomShape, Way};
use crate::{MAX_LOCKS, draft::Draft, error::StepError, rng::Rng, steps::contract::Contract};

/// Starts with a [`Plan`] that is new for each seed: loops that end at locked gates, a short cut
/// back, a locked treasure room and a secret one.
///
/// The rooms called `gate`, `throne`, `treasury` and `cache` are always there. The others are tagged
/// `hall`, `library`, `crypt`, `armoury` or `cellar`; those that hold a key also `guarded`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
#[cfg_attr(feature = "reflect", derive(bevy_reflect::Reflect))]
pub struct Quest {
    /// About how many rooms, from 6 to 400. `None` goes by the size of the map.
    pub rooms: Option<u32>,
    /// How many gates bar the way, from 1 to 4. `None` goes by the number of rooms.
    pub gates: Option<u32>,
}

/// The short cut and the treasury have the other locks.
const MAX_GATES: u32 = MAX_LOCKS as u32 - 2;
const USES: [(&str, RoomShape, u32, u32); 6] = [
    ("hall", RoomShape::Rectangle, 5, 9),
    ("hall", RoomShape::Cross, 7, 11),
    ("library", RoomShape::Rectangle, 5, 9),
    ("crypt", RoomShape::Any, 5, 9),
    ("armoury", RoomShape::Rectangle, 3, 7),
    ("cellar", RoomShape::Oval, 5, 9),
];

impl Quest {
    pub(crate) fn contract(&self) -> Contract {
        CONTRACT
    }

    pub(crate) fn run(&self, draft: &mut Draft, rng: &mut Rng) -> Result<(), StepError> {
        let pitch = draft.brief.width as u32 + 1;
        // Loops need breadth, so a strip gets no more than a map six times as long as it is wide.
        let breadth = draft.size().min_element();
        let by_size =
            draft.size().element_product().min(6 * breadth * breadth) / (160 + 16 * pitch * pitch);
        let rooms = self.rooms.unwrap_or(by_size.clamp(6, 400));
        StepError::require("rooms", rooms, 6..=400)?;
        let gates = self.gates.unwrap_or((rooms / 7).clamp(1, MAX_GATES));
        StepError::require("gates", gates, 1..=MAX_GATES)?;
        let labels = USES.map(|it| it.0).into_iter().chain(["guarded"]);
        draft.labels.declare(labels);
        let plan = Story {
            plan: Plan {
                shrink: true,
                ..Plan::new([], [])
            },
            rng,
        }
        .tell(rooms as usize, gates as usize);
        plan.run(draft, rng)
    }
}

struct Story<'a> {
    plan: Plan,
    rng: &'a mut Rng,
}

impl Story<'_> {
    fn tell(mut self, rooms: usize, gates: usize) -> Plan {
        let mut entry = self.add(PlanRoom::new("gate").with_size(5, 7));
        let (mut acts, share) = (Vec::new(), ((rooms - 3) / gates).max(3));
        for act in 1..=gates {
            acts.push(entry);
            let (exit, key) = self.act(entry, share);
            let shape = [RoomShape::Cross, RoomShape::Oval][self.rng.below(2)];
            entry = if act == gates {
                self.add(PlanRoom::new("throne").with_size(9, 13).with_shape(shape))
            } else {
                self.any()
            };
            self.lock(exit, entry, key);
        }
        // One link more keeps a row of loops planar. It leads from deep in the last act back to the one before.
        let beyond = if gates == 1 {
            entry
        } else {
            acts[gates - 1] + 2
        };
        let back = acts[gates.saturating_sub(2)];
        let is_apart = |&room: &usize| !self.are_linked(room, beyond);
        let back = (back..back + 3).find(is_apart).unwrap_or(back);
        self.lock(back, beyond, beyond);

        let mut hosts = Vec::from_iter((0..entry).filter(|&room| room != back));
        let [a, b] = [(); 2].map(|()| self.rng.take(&mut hosts).unwrap_or(0));
        let cache = self.add(PlanRoom::new("cache").with_tag("secret").with_size(3, 5));
        self.link(a, cache, Way::Secret);
        let treasury = self.add(
            PlanRoom::new("treasury")
                .with_tag("treasure")
                .with_size(5, 7),
        );
        let key = if self.rng.chance(0.3) {
            None
        } else {
            self.rng.take(&mut hosts)
        };
        self.lock(b, treasury, key.unwrap_or(cache));
        self.plan
    }

    /// Adds rooms to `entry` until there are `rooms`. Gives the room of the gate and that of its key.
    fn act(&mut self, entry: usize, rooms: usize) -> (usize, usize) {
        let last = self.plan.rooms.len() + rooms - 1;
        let length = self.rng.between(4, 6).min(rooms as i32) as usize;
        let ring = self.row(entry, length - 1);
        self.join(ring[length - 1], entry);
        let (exit, key) = match self.rng.below(3) {
            0 if length > 3 => (ring[length / 2 + 1], ring[1]),
            1 if length > 3 => (entry, ring[length / 2]),
            _ if rooms > length => (ring[length - 1], self.row(ring[length / 2], 1)[1]),
            _ => (ring[length - 1], ring[1]),
        };
        // Wings: dead ends, and more loops where there is space.
        while let Some(left) = last.checked_sub(self.plan.rooms.len() + 1) {
            let host = entry + self.rng.below(self.plan.rooms.len() - entry);
            let name = &self.plan.rooms[host].name;
            if self
                .plan
                .links
                .iter()
                .filter(|link| link.from == *name || link.to == *name)
                .count()
                > 2
                && self.rng.chance(0.97)
            {
                continue;
            }
            let length = 1 + self.rng.below(left.min(3) + 1);
            let wing = self.row(host, length);
            if length > 2 {
                self.join(wing[length], host);
            }
        }
        self.plan.rooms[key].tags.push("guarded".into());
        (exit, key)
    }

    /// `from` and `count` new rooms in a row.
    fn row(&mut self, from: usize, count: usize) -> Vec<usize> {
        let mut row = vec![from];
        for last in 0..count {
            row.push(self.any());
            self.join(row[last], row[last + 1]);
        }
        row
    }

    fn any(&mut self) -> usize {
        let (tag, shape, min, max) = USES[self.rng.below(USES.len())];
        let name = format!("{tag} {}", self.plan.rooms.len());
        self.add(
            PlanRoom::new(name)
                .with_tag(tag)
                .with_shape(shape)
                .with_size(min, max),
        )
    }

    fn add(&mut self, room: PlanRoom) -> usize {
        self.plan.rooms.push(room);
        self.plan.rooms.len() - 1
    }

    fn are_linked(&self, from: usize, to: usize) -> bool {
        let [from, to] = [from, to].map(|room| &self.plan.rooms[room].name);
        self.plan
            .links
            .iter()
            .any(|link| link.from == *from && link.to == *to)
    }

    fn join(&mut self, from: usize, to: usize) {
        let way = if self.rng.chance(0.2) {
            Way::Open
        } else {
            Way::Door
        };
        self.link(from, to, way);
    }

    fn lock(&mut self, from: usize, to: usize, key: usize) {
        self.link(from, to, Way::locked(&self.plan.rooms[key].name));
    }

    fn link(&mut self, from: usize, to: usize, way: Way) {
        let [from, to] = [from, to].map(|room| &self.plan.rooms[room].name);
        self.plan.links.push(Link::new(from, to).by(way));
    }
}
