//! Places for the game's monsters and loot.

use glam::IVec2;

use crate::{
    MAX_SIDE,
    draft::{Draft, check_tag},
    error::StepError,
    grid::{Bits, Tile, TileRect},
    level::{Room, Spawn},
    rng::Rng,
    search::Flood,
    steps::{
        common::{Amount, Filter, can_block, leaves_gap, only_opening, promise_access},
        contract::{Contract, EndsUse, Turn},
    },
};

/// Scatters tagged [`Spawn`](crate::Spawn) points over free floor, outside the vaults unless
/// `only` names them.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
#[cfg_attr(feature = "reflect", derive(bevy_reflect::Reflect))]
pub struct Spawns {
    /// What the game should put there.
    pub tag: String,
    /// How many.
    pub amount: Amount,
    /// Which tiles may be used.
    pub place: Place,
    /// Any two of this step's points are at least this many tiles apart, across or up.
    pub spacing: u32,
    /// The fewest steps from the start.
    pub min_distance: u32,
    /// The most steps from the start.
    pub max_distance: Option<u32>,
    /// If any are given, only in rooms with one of these names or tags.
    #[cfg_attr(feature = "serde", serde(skip_serializing_if = "Vec::is_empty"))]
    pub only: Vec<String>,
    /// In no room with one of these.
    #[cfg_attr(feature = "serde", serde(skip_serializing_if = "Vec::is_empty"))]
    pub avoid: Vec<String>,
    /// Whether `amount` is for each room, and not for the map.
    #[cfg_attr(feature = "serde", serde(skip_serializing_if = "std::ops::Not::not"))]
    pub per_room: bool,
    /// If it has rows, each point draws its tag from those for the map's floor, and `tag` is not used.
    #[cfg_attr(feature = "serde", serde(skip_serializing_if = "Vec::is_empty"))]
    pub table: Vec<Odds>,
    /// Whether the points [block the way](crate::Tile::Solid). They then cut off no floor, stand at no door and
    /// leave room for `widen`.
    #[cfg_attr(feature = "serde", serde(skip_serializing_if = "std::ops::Not::not"))]
    pub solid: bool,
}

/// A row of a [`Spawns::table`].
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
#[cfg_attr(feature = "reflect", derive(bevy_reflect::Reflect))]
pub struct Odds {
    /// What the game should put there.
    pub tag: String,
    /// How often it is drawn, compared with the other rows.
    pub weight: u32,
    /// The first floor that it is on; the top floor is 0.
    pub min_floor: u32,
    /// The last.
    pub max_floor: Option<u32>,
}

impl Odds {
    /// On every floor.
    pub fn new(tag: impl Into<String>, weight: u32) -> Self {
        Self {
            tag: tag.into(),
            weight,
            min_floor: 0,
            max_floor: None,
        }
    }
}

impl Default for Odds {
    fn default() -> Self {
        Self::new("monster", 1)
    }
}

/// The tiles that [`Spawns`] may use.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
#[cfg_attr(feature = "reflect", derive(bevy_reflect::Reflect))]
pub enum Place {
    /// Any floor.
    #[default]
    Anywhere,
    /// Floor in a room.
    Rooms,
    /// Floor in no room.
    Corridors,
    /// Floor with only one way on. Where no corridor ends, rooms with one way in serve.
    DeadEnds,
}

impl Default for Spawns {
    fn default() -> Self {
        Self::new("monster", Amount::Density(0.01))
    }
}

impl Spawns {
    /// Points anywhere, with no further rule.
    pub fn new(tag: impl Into<String>, amount: Amount) -> Self {
        Self {
            tag: tag.into(),
            amount,
            place: Place::Anywhere,
            spacing: 1,
            min_distance: 0,
            max_distance: None,
            only: Vec::new(),
            avoid: Vec::new(),
            per_room: false,
            table: Vec::new(),
            solid: false,
        }
    }

    pub(crate) fn contract(&self) -> Contract {
        let ends = if self.measures_distance() {
            EndsUse::Needs
        } else {
            EndsUse::Follows
        };
        let is_unbound = self.place == Place::Anywhere
            && self.spacing <= 1
            && !self.measures_distance()
            && self.only.is_empty()
            && !self.per_room;
        let is_sure = is_unbound || self.amount.least() > 0;
        let base = match (self.solid, self.measures_distance()) {
            (true, false) => Contract::blocking(self.only.len() + self.avoid.len() > 0),
            (true, true) => Contract::blocking(true).using_ends(ends),
            (false, _) => Contract::FURNISHES.using_ends(ends).in_turn(Turn::People),
        };
        let contract = base.spawning(is_sure.then_some(self.amount));
        if self.place != Place::Rooms && !self.per_room {
            return contract;
        }
        let advice = "this map has no rooms; use `anywhere`, or a recipe that makes rooms";
        contract.needing_rooms_or("place", advice)
    }

    fn measures_distance(&self) -> bool {
        self.min_distance > 0 || self.max_distance.is_some()
    }

    pub(crate) fn run(&self, draft: &mut Draft, rng: &mut Rng) -> Result<(), StepError> {
        let (filter, tags) = (
            Filter::new(&self.only, &self.avoid, draft)?,
            self.tags(draft.floor())?,
        );
        let tiles = || {
            draft
                .in_focus(filter.narrow(draft, Bits::walkable(draft)))
                .count()
        };
        let target = self.amount.target_on(draft, tiles, rng)?;
        let (allowed, ground) = self.ground(draft);
        let cells = self.in_range(draft, &draft.in_focus(filter.narrow(draft, allowed)))?;
        let mut lots = vec![(target, cells)];
        if self.per_room {
            lots = self.by_room(draft, filter, &lots[0].1, rng)?;
        }
        let (first, mut too_near) = (draft.spawns.len(), Bits::empty(draft));
        // Those of the parts of an endless world around this one.
        let earlier = draft.spawns.iter().filter(|_| draft.focus.is_some());
        earlier
            .filter(|it| tags.iter().any(|tag| tag.1 == it.tag))
            .for_each(|it| self.keep_off(it.pos, draft, &mut too_near));
        for (target, cells) in lots.into_iter().filter(|_| !tags.is_empty()) {
            let placed = self.scatter(target, cells, &tags, &mut too_near, draft, rng)?;
            self.amount.met_by(
                draft,
                placed,
                "or relax `place`, `spacing` or the distances",
            )?;
        }
        if self.solid {
            promise_access(draft, first);
        }
        let (step, points) = (self.clone(), first..draft.spawns.len());
        let what = format!(
            "its `{:.64}` points in their places and at their distances",
            tags.first().map_or(&*self.tag, |it| it.1)
        );
        let holds = move |draft: &Draft| step.holds(draft, ground, &draft.spawns[points.clone()]);
        // Solid things may lengthen the walk to one another.
        if self.solid && self.max_distance.is_some() {
            draft.promises.owed(what, holds);
        } else {
            draft.promises.kept(what, holds);
        }
        Ok(())
    }

    /// The tags for `floor`, each after the sum of the weights up to it.
    fn tags(&self, floor: u32) -> Result<Vec<(u64, &str)>, StepError> {
        check_tag("tag", &self.tag)?;
        StepError::require("table", self.table.len(), 0..=1024)?;
        let (mut tags, mut sum) = (
            Vec::from_iter(self.table.is_empty().then_some((1, &*self.tag))),
            0,
        );
        for row in &self.table {
            check_tag("table", &row.tag)?;
            let last = row.max_floor.unwrap_or(u32::MAX);
            StepError::require("min_floor", row.min_floor, 0..=last)?;
            StepError::require("weight", row.weight, 1..=1_000_000)?;
            if (row.min_floor..=last).contains(&floor) {
                sum += u64::from(row.weight);
                tags.push((sum, &row.tag));
            }
        }
        Ok(tags)
    }

    fn in_range(&self, draft: &Draft, allowed: &Bits) -> Result<Vec<u32>, StepError> {
        if !self.measures_distance() {
            return Ok(allowed.iter().map(|cell| cell as u32).collect());
        }
        let farthest = self.max_distance.unwrap_or(u32::MAX);
        // No walk is longer than the map has tiles.
        let longest = farthest.min(draft.size().element_product());
        StepError::require("min_distance", self.min_distance, 0..=longest)?;
        let mut flood = Flood::default();
        flood.sweep(draft, [draft.end_cells().0]);
        let in_range = flood
            .between(self.min_distance as usize, farthest as usize)
            .iter();
        Ok(in_range
            .copied()
            .filter(|&cell| allowed.contains(cell as usize))
            .collect())
    }

    /// How many points each room gets, and where they may go. A room with no such place gets none.
    fn by_room(
        &self,
        draft: &Draft,
        filter: Filter,
        cells: &[u32],
        rng: &mut Rng,
    ) -> Result<Vec<(usize, Vec<u32>)>, StepError> {
        let allowed = Bits::of(draft, cells.iter().map(|&cell| cell as usize));
        let rooms = draft
            .rooms
            .iter()
            .filter(|room| filter.allows(room))
            .map(|room| {
                let cells = room
                    .positions()
                    .map(|pos| draft.cell(pos))
                    .filter(|&cell| allowed.contains(cell));
                (room, cells.map(|cell| cell as u32).collect::<Vec<_>>())
            });
        let lot = |(room, cells): (&Room, _)| {
            Ok((
                self.amount
                    .target_on(draft, || room.positions().count(), rng)?,
                cells,
            ))
        };
        rooms
            .filter(|(_, cells)| !cells.is_empty())
            .map(lot)
            .collect()
    }

    fn scatter(
        &self,
        target: usize,
        mut cells: Vec<u32>,
        tags: &[(u64, &str)],
        too_near: &mut Bits,
        draft: &mut Draft,
        rng: &mut Rng,
    ) -> Result<usize, StepError> {
        let mut placed = 0;
        while placed < target
            && let Some(cell) = rng.take(&mut cells)
        {
            let (cell, pos) = (cell as usize, draft.pos(cell as usize));
            if !too_near.contains(cell)
                && (!self.solid || can_block(draft, cell) && !leaves_gap(draft, cell))
            {
                if self.solid {
                    draft.put(cell, Tile::Solid);
                }
                let roll = if let [_, .., (sum, _)] = *tags {
                    rng.below(sum as usize) as u64
                } else {
                    0
                };
                draft.push_spawn(
                    pos,
                    tags[tags.partition_point(|it| it.0 <= roll)].1.to_owned(),
                )?;
                self.keep_off(pos, draft, too_near);
                placed += 1;
            }
        }
        Ok(placed)
    }

    fn keep_off(&self, pos: IVec2, draft: &Draft, too_near: &mut Bits) {
        let around = TileRect::tile(pos).grow(self.spacing.clamp(1, MAX_SIDE) as i32 - 1);
        draft
            .spans(around.intersect(draft.bounds()))
            .for_each(|row| too_near.insert_span(row));
    }

    /// The free floor of this step's place, and what kind of ground that is.
    fn ground(&self, draft: &Draft) -> (Bits, Ground) {
        let kinds: &[Ground] = match self.place {
            Place::Anywhere => &[|draft| Bits::walkable(draft)],
            Place::Rooms => &[Draft::room_cells],
            Place::Corridors => &[|draft| Bits::walkable(draft).without(&draft.room_cells())],
            Place::DeadEnds => &[
                |draft| Bits::walkable(draft).dead_ends(),
                dead_end_rooms,
                wide_dead_ends,
            ],
        };
        let free = if self.only.is_empty() {
            draft.free_floor()
        } else {
            draft.vacant_floor()
        };
        let mut found = kinds.iter().map(|&kind| (kind(draft).and(&free), kind));
        found
            .find(|(cells, _)| !cells.is_empty())
            .unwrap_or((Bits::empty(draft), kinds[0]))
    }

    fn holds(&self, draft: &Draft, ground: Ground, points: &[Spawn]) -> bool {
        let mut allowed = if self.solid {
            Bits::all(draft)
        } else {
            ground(draft)
        };
        if self.measures_distance() {
            let mut flood = Flood::default();
            flood.sweep(draft, [draft.end_cells().0]);
            let (nearest, farthest) = (
                self.min_distance as usize,
                self.max_distance.unwrap_or(u32::MAX) as usize,
            );
            // A solid point is a step beyond the nearest floor beside it.
            let nearer_than = |steps: usize| match steps.checked_sub(1 + usize::from(self.solid)) {
                Some(last) if self.solid => flood.set_between(draft, 0, last).touching(),
                Some(last) => flood.set_between(draft, 0, last),
                None => Bits::empty(draft),
            };
            allowed = allowed
                .and(&nearer_than(farthest.saturating_add(1)))
                .without(&nearer_than(nearest));
        }
        points
            .iter()
            .all(|point| allowed.contains(draft.cell(point.pos)))
    }
}

type Ground = fn(&Draft) -> Bits;

fn dead_end_rooms(draft: &Draft) -> Bits {
    draft.cells_of(|room| only_opening(draft, room).is_some())
}

/// The last square of each corridor that `widen` has left just wide enough.
fn wide_dead_ends(draft: &Draft) -> Bits {
    let width = draft.tunnel_width as usize;
    Bits::walkable(draft)
        .square_corners(width)
        .dead_ends()
        .squares(width)
}
