//! Placing start and goal.

use glam::IVec2;

use super::lodging::lodge;
use crate::{
    draft::Draft,
    error::StepError,
    grid::{Bits, Junctions, Tile},
    level::check::can_be_won_without_secrets,
    rng::Rng,
    search::Flood,
    steps::{
        common::{Search, behind_secrets, tunnel},
        contract::{Contract, Turn},
    },
};

/// Places start and goal. Later steps leave them where they are.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
#[cfg_attr(feature = "reflect", derive(bevy_reflect::Reflect))]
pub struct Ends {
    /// Where the start goes.
    pub start: End,
    /// Where the goal goes.
    pub goal: End,
}

/// Where the start or the goal goes.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
#[cfg_attr(feature = "reflect", derive(bevy_reflect::Reflect))]
pub enum End {
    /// As long a walk from the other end as there is, outside any vault.
    ///
    /// With both ends free, the search stops when it has proved that no pair is farther apart, or
    /// after 2<sup>20</sup> / tiles passes over the map, but no fewer than 6 and no more than 128.
    /// The walk is then still at least half the longest, and nearly always the longest.
    ///
    /// It is never behind a secret door. In a [`Plan`](crate::steps::Plan), the start is in the first
    /// room, and the goal in the room farthest from it.
    #[default]
    Farthest,
    /// In the outer wall: the start at the top of the left side, the goal at the bottom of the right.
    Edge,
    /// On this tile. If that is in the rock, a tunnel is dug to it.
    At(IVec2),
    /// In the middle of a room with this name or tag, or of a vault with this name; or on its `S` or
    /// `G`. Of several, the goal takes the farthest from a start that is in a room too.
    Room(String),
}

impl End {
    /// In a room with this name or tag.
    pub fn room(label: impl Into<String>) -> Self {
        Self::Room(label.into())
    }

    pub(crate) fn label(&self) -> Option<&str> {
        match self {
            Self::Room(label) => Some(label),
            _ => None,
        }
    }
}

impl Ends {
    /// The two ends of the longest walk.
    pub const FARTHEST: Self = Self {
        start: End::Farthest,
        goal: End::Farthest,
    };
    /// An entrance and an exit in the outer wall.
    pub const EDGES: Self = Self {
        start: End::Edge,
        goal: End::Edge,
    };

    /// At these tiles, and as far away as can be for an end that has none.
    pub(crate) fn at(places: [Option<IVec2>; 2]) -> Self {
        let [start, goal] = places.map(|place| place.map_or(End::Farthest, End::At));
        Self { start, goal }
    }

    pub(crate) fn contract(&self) -> Contract {
        let is_open = [&self.start, &self.goal].map(|end| !matches!(end, End::Edge | End::At(_)));
        let base = match is_open {
            [true, true] if self.names_a_room() => Contract::FURNISHES.needing_connected(),
            [true, true] => Contract::FURNISHES,
            _ => Contract::DIGS,
        };
        let turn = if is_open == [false; 2] {
            Turn::Dig
        } else {
            Turn::Fit
        };
        let contract = base.connecting().placing_ends().in_turn(turn);
        if self.names_a_room() {
            contract.needing_rooms()
        } else {
            contract.at_any_scale()
        }
    }

    pub(crate) fn names_a_room(&self) -> bool {
        self.start.label().or(self.goal.label()).is_some()
    }

    pub(crate) fn run(&self, draft: &mut Draft, rng: &mut Rng) -> Result<(), StepError> {
        draft.require_no_ends()?;
        let [housed_start, housed_goal] = lodge(self, draft, rng)?;
        let size = draft.size().as_ivec2();
        let lowest_junction = Junctions::of(draft.size()).tile(IVec2::ZERO).y;
        let start = pin(&self.start, 0, IVec2::new(0, size.y - 2), draft)?;
        let goal = pin(
            &self.goal,
            1,
            IVec2::new(size.x - 1, lowest_junction),
            draft,
        )?;
        if start.or(goal).is_some() || housed_start.and(housed_goal).is_some() {
            tunnel(draft, rng)?;
        }
        let (start, goal) = (start.or(housed_start), goal.or(housed_goal));
        if start.xor(goal).is_some() {
            // The other end is measured on the ways as they will stay.
            draft.mend(&mut rng.clone());
        }
        let found = match (start, goal) {
            (Some(start), Some(goal)) => Ok((start, goal)),
            (Some(start), None) => Search::on(draft)
                .farthest_from(start, rng)
                .map(|it| (start, it.to)),
            (None, Some(goal)) => Search::on(draft)
                .farthest_from(goal, rng)
                .map(|it| (it.to, goal)),
            (None, None) => Search::on(draft).farthest_pair(rng),
        };
        if start.and(goal).is_none() {
            let (ends, earlier_spawns) = (self.clone(), draft.spawns.len());
            let what = "start and goal as far apart as can be";
            draft
                .promises
                .kept(what, move |draft| ends.are_farthest(draft, earlier_spawns));
        }
        // The locks of an `area` were placed with other ends in mind.
        if *self == Self::FARTHEST && !draft.locks.is_empty() {
            draft.promise(
                "a way to its goal that needs no secret door",
                can_be_won_without_secrets,
            );
        }
        let (start, goal) = found.map_err(|error| draft.bad_luck(error))?;
        // The longest walk may end in a doorway.
        [start, goal]
            .into_iter()
            .for_each(|cell| draft.put(cell, Tile::Floor));
        draft.place_ends(draft.pos(start), draft.pos(goal));
        Ok(())
    }

    fn are_farthest(&self, draft: &Draft, earlier_spawns: usize) -> bool {
        let (start, goal) = draft.end_cells();
        let (from, to) = if self.goal == End::Farthest {
            (start, goal)
        } else {
            (goal, start)
        };
        let spawns = draft.spawns[..earlier_spawns]
            .iter()
            .map(|spawn| draft.cell(spawn.pos));
        let eligible = Bits::walkable(draft)
            .without(&draft.sealed)
            .without(&behind_secrets(draft))
            .without(&Bits::of(draft, spawns));
        let mut flood = Flood::default();
        flood.sweep(draft, [from]);
        let steps = flood.steps_to(to).unwrap_or(0);
        let is_large = draft.size().element_product() > MAX_EXACT_TILES;
        let enough = steps + if is_large { steps / 20 } else { 0 };
        let reach = flood.farthest(|cell| eligible.contains(cell));
        reach.is_none_or(|(_, reach)| reach <= enough)
            && (*self != Self::FARTHEST || !Search::finds_longer(draft, eligible, enough))
    }
}

/// On a larger map, a later step may leave the ends a twentieth short of the farthest pair.
const MAX_EXACT_TILES: u32 = 128 * 128;

/// Digs out and reserves the cell of the start (`which` is 0) or goal (1), if it has a fixed place.
fn pin(
    end: &End,
    which: usize,
    on_edge: IVec2,
    draft: &mut Draft,
) -> Result<Option<usize>, StepError> {
    let name = ["start", "goal"][which];
    let pos = match *end {
        End::Farthest | End::Room(_) => return Ok(None),
        End::Edge => draft.require_size(3).map(|()| on_edge)?,
        End::At(pos) => {
            let size = draft.zoom.map_or(draft.size(), |zoom| zoom.size);
            if pos.as_uvec2().cmpge(size).any() {
                let advice = format!("{pos} is off the map; use [0, 0] to {}", size - 1);
                return Err(StepError::new(name, advice));
            }
            draft.zoom.as_mut().map_or(pos, |zoom| {
                zoom.pinned[which] = Some(pos);
                zoom.shrink(pos)
            })
        }
    };
    let cell = draft.cell(pos);
    if !draft.reserved.insert(cell) {
        let advice = format!("{pos} is taken; choose another tile, or put `ends` before `vaults`");
        return Err(draft.bad_luck(StepError::new(name, advice)));
    }
    // Tunnels never enter the rim, so an end on it is led inside first.
    let (interior, mut at) = (draft.interior(), pos);
    let (was_connected, mut joined) = (draft.is_known_connected(), draft.is_walkable(pos));
    draft.put(cell, Tile::Floor);
    while !joined {
        let cell = draft.cell(at);
        draft.dig(cell);
        // The tile that the way came from is one exit.
        joined = draft.exits(cell) > usize::from(at != pos) && draft.tunnel_width == 1;
        let inward = (at.min(interior.max - 1).max(interior.min) - at).signum();
        if interior.is_empty() || inward == IVec2::ZERO {
            break;
        }
        at += if inward.x == 0 {
            inward
        } else {
            inward.with_y(0)
        };
    }
    if was_connected && joined {
        draft.vouch_connected();
    }
    draft.end_frame();
    Ok(Some(cell))
}
