//! Giving rooms their roles.

use glam::IVec2;

use crate::{
    MAX_LOCKS,
    draft::{Draft, check_tag},
    error::StepError,
    grid::{Bits, Tile, TileRect},
    level::{Room, check},
    rng::Rng,
    search::Flood,
    steps::{
        common::{Filter, KEY_DISTANCE, away_from, doorways::Frame, only_opening},
        contract::{Contract, Turn},
    },
};

/// Tags the rooms that a rule picks, for later steps and the game to go by.
///
/// ```
/// use dungeon_gen::{Recipe, steps::*};
///
/// let orcs = Spawns { avoid: vec!["safe".into()], ..Spawns::default() };
/// let recipe = Recipe::rooms().with_step(TagRooms::new("safe", Pick::Start)).with_step(orcs);
/// assert_eq!(recipe.generate(1)?.rooms().iter().filter(|room| room.matches("safe")).count(), 1);
/// # Ok::<(), dungeon_gen::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
#[cfg_attr(feature = "reflect", derive(bevy_reflect::Reflect))]
pub struct TagRooms {
    /// What to add to [`Room::tags`].
    pub tag: String,
    /// Which rooms.
    pub pick: Pick,
    /// Exactly so many of them. With neither this nor `share`, it is all of them, or one where the
    /// rule ranks rooms.
    pub count: Option<u32>,
    /// This share of them, from 0 to 1, and at least one.
    pub share: Option<f32>,
    /// If any are given, only rooms with one of these names or tags.
    #[cfg_attr(feature = "serde", serde(skip_serializing_if = "Vec::is_empty"))]
    pub only: Vec<String>,
    /// No room with one of these.
    #[cfg_attr(feature = "serde", serde(skip_serializing_if = "Vec::is_empty"))]
    pub avoid: Vec<String>,
    /// Shuts the rooms off. Only dead ends that hold no start, goal or key are then picked.
    pub seal: Option<Seal>,
}

/// The rooms that [`TagRooms`] chooses among.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
#[cfg_attr(feature = "reflect", derive(bevy_reflect::Reflect))]
pub enum Pick {
    /// All.
    #[default]
    Any,
    /// The start's, or the nearest to it.
    Start,
    /// The goal's, or the nearest to it.
    Goal,
    /// Those with the longest walk from the start.
    Farthest,
    /// Those with the most ground.
    Largest,
    /// Those with the least.
    Smallest,
    /// Those with one way in.
    DeadEnds,
    /// Those that the [route](crate::Layout::route) passes.
    OnRoute,
    /// Those that it does not.
    OffRoute,
}

/// How [`TagRooms`] shuts a room off.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
#[cfg_attr(feature = "reflect", derive(bevy_reflect::Reflect))]
pub enum Seal {
    /// With an optional lock, whose key lies elsewhere.
    #[default]
    Locked,
    /// With a secret door.
    Secret,
}

impl Default for TagRooms {
    fn default() -> Self {
        Self::new("lair", Pick::Largest)
    }
}

impl TagRooms {
    /// With no further rule.
    pub fn new(tag: impl Into<String>, pick: Pick) -> Self {
        Self {
            tag: tag.into(),
            pick,
            count: None,
            share: None,
            only: Vec::new(),
            avoid: Vec::new(),
            seal: None,
        }
    }

    pub(crate) fn contract(&self) -> Contract {
        let contract = Contract::FURNISHES.needing_rooms();
        match self.pick {
            Pick::Any | Pick::Largest | Pick::Smallest | Pick::DeadEnds if self.seal.is_none() => {
                contract.in_turn(Turn::Fit)
            }
            _ => contract
                .needing_ends()
                .needing_connected()
                .in_turn(Turn::Lock),
        }
    }

    pub(crate) fn run(&self, draft: &mut Draft, rng: &mut Rng) -> Result<(), StepError> {
        check_tag("tag", &self.tag)?;
        let filter = Filter::new(&self.only, &self.avoid, draft)?;
        let taken = self.seal.map(|_| draft.needed_tiles());
        let is_eligible = |room: &Room| {
            filter.allows(room)
                && draft.owns(room)
                && taken
                    .as_ref()
                    .is_none_or(|taken| gate_of(draft, room, taken).is_some())
        };
        let ranks = self
            .pick
            .ranks(draft)
            .into_iter()
            .zip(&draft.rooms)
            .enumerate();
        let ranks = ranks.filter_map(|(index, (rank, room))| {
            Some((rank.filter(|_| is_eligible(room))?, rng.bits(), index))
        });
        let mut ranks: Vec<_> = ranks.collect();
        ranks.sort_unstable();
        let wanted = self.wanted(ranks.len(), draft.locks.len())?;
        if ranks.len() < wanted {
            let advice = format!(
                "only {} of {wanted} rooms suit `{}`; ask for fewer, relax the rule, or use a larger size",
                ranks.len(),
                self.tag
            );
            return Err(draft.bad_luck(StepError::new("pick", advice)));
        }
        let rooms: Vec<usize> = ranks.into_iter().map(|it| it.2).collect();
        draft.labels.declare([&*self.tag]);
        for &room in &rooms[..wanted] {
            draft.layout.rooms[room].tags.push(self.tag.clone());
        }
        if let Some((seal, taken)) = self.seal.zip(taken) {
            let gates = rooms[..wanted]
                .iter()
                .filter_map(|&room| gate_of(draft, &draft.rooms[room], &taken));
            seal.shut(gates.collect(), draft, rng)?;
        }
        self.promise(draft, &rooms, wanted);
        Ok(())
    }

    fn wanted(&self, eligible: usize, locks: usize) -> Result<usize, StepError> {
        use Pick::*;
        let wanted = match (self.count, self.share) {
            (Some(_), Some(_)) => {
                return Err(StepError::new(
                    "share",
                    "give a `count` or a `share`, not both",
                ));
            }
            (Some(count), None) => count as usize,
            (None, Some(share)) => {
                StepError::require("share", share, 0.0..=1.0)?;
                ((eligible as f32 * share).round() as usize).max(usize::from(share > 0.0))
            }
            _ if matches!(self.pick, Start | Goal | Farthest | Largest | Smallest) => 1,
            _ => eligible.max(1),
        };
        if self.seal == Some(Seal::Locked) && self.count.is_none() {
            return Ok(wanted.min(MAX_LOCKS.saturating_sub(locks).max(1)));
        }
        Ok(wanted)
    }

    /// The first `chosen` of the `eligible` rooms stay the best, and stay shut.
    fn promise(&self, draft: &mut Draft, eligible: &[usize], chosen: usize) {
        let eligible: Vec<TileRect> = eligible
            .iter()
            .map(|&room| draft.rooms[room].bounds)
            .collect();
        let (pick, is_sealed) = (self.pick, self.seal.is_some());
        let what = format!("its `{}` rooms where the rule puts them", self.tag);
        draft.promises.kept(what, move |draft| {
            let key = |rect: TileRect| (rect.min.to_array(), rect.max.to_array());
            let ranked = draft.rooms.iter().zip(pick.ranks(draft));
            let now: std::collections::BTreeMap<_, _> = ranked
                .filter_map(|(room, rank)| Some((key(room.bounds), (rank?, room))))
                .collect();
            let find = |&bounds: &TileRect| now.get(&key(bounds));
            let next_best = eligible[chosen..]
                .iter()
                .filter_map(find)
                .map(|it| it.0)
                .min();
            let is_shut = |room| {
                only_opening(draft, room)
                    .is_some_and(|gate| gate.iter().all(|&pos| draft.at(pos).blocks_movement()))
            };
            eligible[..chosen].iter().all(|bounds| {
                find(bounds).is_some_and(|&(rank, room)| {
                    next_best.is_none_or(|next| rank <= next) && (!is_sealed || is_shut(room))
                })
            })
        });
    }
}

impl Pick {
    /// For each room, `None` if the rule excludes it, and else the lower the better.
    fn ranks(self, draft: &Draft) -> Vec<Option<i64>> {
        let each = |rank: &dyn Fn(&Room) -> Option<i64>| draft.rooms.iter().map(rank).collect();
        let ground = |room: &Room| room.positions().count() as i64;
        let steps_from = |cell, sign: i64| {
            let mut flood = Flood::default();
            flood.sweep(draft, [cell]);
            let steps = flood.steps(draft);
            each(&|room| {
                Some(sign * i64::from(room.positions().map(|pos| steps[draft.cell(pos)]).min()?))
            })
        };
        match self {
            Self::Any => each(&|_| Some(0)),
            Self::Start => steps_from(draft.end_cells().0, 1),
            Self::Goal => steps_from(draft.end_cells().1, 1),
            Self::Farthest => steps_from(draft.end_cells().0, -1),
            Self::Largest => each(&|room| Some(-ground(room))),
            Self::Smallest => each(&|room| Some(ground(room))),
            Self::DeadEnds => each(&|room| only_opening(draft, room).map(|_| 0)),
            Self::OnRoute | Self::OffRoute => {
                let route = Bits::of(
                    draft,
                    draft
                        .route()
                        .into_iter()
                        .flatten()
                        .map(|pos| draft.cell(pos)),
                );
                let is_passed =
                    |room: &Room| room.positions().any(|pos| route.contains(draft.cell(pos)));
                each(&|room| (is_passed(room) == (self == Self::OnRoute)).then_some(0))
            }
        }
    }
}

/// The doorway of a dead end that holds nothing `needed`.
fn gate_of(draft: &Draft, room: &Room, needed: &Bits) -> Option<Vec<IVec2>> {
    let gate = only_opening(draft, room)?;
    Frame::around(draft, gate[0], draft.tunnel_width.max(3), |pos| {
        gate.contains(&pos)
    })?;
    let is_free = gate
        .iter()
        .all(|&pos| !draft.reserved.contains(draft.cell(pos)) && !draft.at(pos).blocks_movement());
    (is_free && !room.positions().any(|pos| needed.contains(draft.cell(pos)))).then_some(gate)
}

impl Seal {
    fn shut(
        self,
        gates: Vec<Vec<IVec2>>,
        draft: &mut Draft,
        rng: &mut Rng,
    ) -> Result<(), StepError> {
        let tile = if self == Self::Secret {
            Tile::Secret
        } else {
            Tile::Locked
        };
        if self == Self::Locked && draft.locks.len() + gates.len() > MAX_LOCKS {
            return Err(StepError::new(
                "count",
                format!("a map has at most {MAX_LOCKS} locks; lock fewer rooms"),
            ));
        }
        for &pos in gates.iter().flatten() {
            draft.put(draft.cell(pos), tile);
            draft.reserved.insert(draft.layout.cell(pos));
        }
        // A secret door may have been a short cut, or the only way to a key.
        draft.locks_held_at = None;
        if self == Self::Secret {
            return Ok(());
        }
        let open = check::reach_without_byways(draft);
        for gate in gates {
            let tiles = draft.free_floor().and(&open).and(&draft.room_cells());
            let doors = gate.iter().map(|&door| draft.cell(door));
            let tiles = away_from(draft, tiles, doors, KEY_DISTANCE);
            let Some(key) = tiles.iter().nth(rng.below(tiles.count())) else {
                return Err(draft.bad_luck(StepError::new(
                    "seal",
                    "no other room has space for the key; use a larger size",
                )));
            };
            draft.push_lock(draft.pos(key), gate, true);
        }
        Ok(())
    }
}
