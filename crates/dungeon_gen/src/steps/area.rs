//! A part of the map with steps of its own.

use glam::{IVec2, UVec2};

use super::{
    Bsp, Doors, Step,
    common::{doorways, tunnel},
    contract::{Contract, EndsUse, RoomsAfter, Scale},
};
use crate::{
    MAX_LOCKS, MAX_STEPS,
    draft::{Brief, Draft},
    error::StepError,
    grid::{Bits, SIDES, Tile, TileRect},
    level::Room,
    rng::Rng,
    search::Flood,
};

/// Makes a small map with its own steps and sets it into this one, such as a keep in a cave. It keeps its
/// outer wall, and is joined to the rest by its entrances.
///
/// ```
/// use dungeon_gen::{Recipe, steps::Area};
///
/// let map = Recipe::cave().with_step(Area::new(40, 30, Recipe::bsp().steps)).generate(1)?;
/// assert!(map.rooms().len() > 5);
/// # Ok::<(), dungeon_gen::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
#[cfg_attr(
    feature = "reflect",
    derive(bevy_reflect::Reflect),
    reflect(no_field_bounds)
)]
pub struct Area {
    /// Its bottom-left tile; `None` centres it.
    pub at: Option<IVec2>,
    /// Its width and height, with its own rim.
    pub size: UVec2,
    /// How many ways lead in, from 1 to 16. Those of a plan lead into its first room.
    pub entrances: u32,
    /// How much open ground it gets all round, up to 16 tiles.
    pub clearing: u32,
    /// Any but `area`, `widen`, `ends` and those that need the ends, which belong to the whole map.
    #[cfg_attr(
        feature = "serde",
        serde(deserialize_with = "super::list::inner_steps")
    )]
    pub steps: Vec<Step>,
}

impl Default for Area {
    /// A building.
    fn default() -> Self {
        Self::new(24, 16, [Bsp::default().into(), Doors::default().into()])
    }
}

impl Area {
    /// In the middle of the map, with one entrance and no clearing.
    pub fn new(width: u32, height: u32, steps: impl Into<Vec<Step>>) -> Self {
        Self {
            at: None,
            size: UVec2::new(width, height),
            entrances: 1,
            clearing: 0,
            steps: steps.into(),
        }
    }

    pub(crate) fn contract(&self) -> Contract {
        Contract::DIGS
            .connecting()
            .taking(self.size.as_u64vec2().element_product().min(1 << 30) as usize)
            .using_ends(EndsUse::AvoidsPinned)
            .with_rooms(RoomsAfter::AddedForGood)
    }

    pub(crate) fn run(&self, draft: &mut Draft, rng: &mut Rng) -> Result<(), StepError> {
        StepError::require("entrances", self.entrances, 1..=16)?;
        StepError::require("clearing", self.clearing, 0..=16)?;
        let size = self.size.min(UVec2::splat(1 << 20)).as_ivec2();
        let bounds = TileRect::new(self.at.unwrap_or((draft.bounds().max - size) / 2), size);
        if size.min_element() < 3 || !bounds.is_within(draft.bounds()) {
            let advice = format!(
                "{}x{} at {} does not fit the map; use 3x3 or more, inside it",
                size.x, size.y, bounds.min
            );
            return Err(StepError::new("size", advice));
        }
        let mut part = Draft::new(self.size, None, None);
        part.brief = Brief {
            ends: [None, None],
            ..draft.brief.clone()
        };
        let made = self.make(&mut part, rng).and_then(|()| {
            let footprint = footprint(&part);
            let doorsteps = self.open(
                &mut part,
                &footprint,
                draft.interior().moved(-bounds.min),
                rng,
            )?;
            Ok((footprint, doorsteps))
        });
        draft.is_unlucky |= part.is_unlucky;
        let (footprint, doorsteps) = made?;
        let tiles = Bits::of(
            draft,
            footprint
                .iter()
                .map(|cell| draft.cell(part.pos(cell) + bounds.min)),
        );
        if !tiles.clone().and(&draft.reserved).is_empty()
            || draft.locks.len() + part.locks.len() > MAX_LOCKS
        {
            let advice = "something else has been placed there, or the map has too many locks; move the area, or make it earlier";
            return Err(draft.bad_luck(StepError::new("at", advice)));
        }
        doorways::rehang_after(draft, |draft| {
            self.make_way(
                draft,
                &tiles,
                doorsteps.iter().map(|&pos| pos + bounds.min),
                rng,
            )
        })?;
        paste(part, &footprint, bounds.min, draft)
    }

    fn make(&self, part: &mut Draft, rng: &mut Rng) -> Result<(), StepError> {
        StepError::require("steps", self.steps.len(), 1..=MAX_STEPS)?;
        for (place, step) in self.steps.iter().enumerate() {
            let (contract, name) = (step.contract(), step.name());
            if matches!(contract.ends, EndsUse::Places | EndsUse::Needs)
                || matches!(contract.scale, Scale::Magnifies(_))
                || matches!(step, Step::Area(_))
            {
                return Err(StepError::new(
                    "steps",
                    format!("`{name}` belongs to the whole map; move it after the area"),
                ));
            }
            if contract.replaces && place > 0 {
                return Err(StepError::new(
                    "steps",
                    format!("`{name}` replaces the whole area; make it the first step"),
                ));
            }
            step.run(part, &mut Rng::new(rng.bits()))
                .map_err(|cause| StepError::new("steps", format!("step `{name}`, {cause}")))?;
        }
        tunnel(part, rng)?;
        part.add_last_touches();
        match part
            .broken_promise()
            .map(|(_, what)| format!("the area does not have {what}; put the steps that dig first"))
        {
            Some(advice) => Err(part.bad_luck(StepError::new("steps", advice))),
            None => Ok(()),
        }
    }

    /// Digs the entrances straight through the outer wall, and gives the tiles before them.
    fn open(
        &self,
        part: &mut Draft,
        footprint: &Bits,
        land: TileRect,
        rng: &mut Rng,
    ) -> Result<Vec<IVec2>, StepError> {
        let inside =
            |part: &Draft, pos| part.bounds().contains(pos) && footprint.contains(part.cell(pos));
        let mut floor = part.free_floor();
        if let Some(plan) = &part.planned {
            floor = floor.and(&part.cells_of(|room| *room == part.rooms[plan.entrance]));
        }
        let ways = floor
            .iter()
            .flat_map(|cell| SIDES.map(|side| (part.pos(cell) + side, side)));
        let mut ways: Vec<_> = ways
            .filter(|&(pos, _)| part.at(pos) == Tile::Wall)
            .collect();
        let mut doorsteps = Vec::new();
        while doorsteps.len() < self.entrances as usize {
            let Some((first, side)) = rng.take(&mut ways) else {
                let advice = "there is no place for them in the outer wall; ask for fewer, or leave the area some space";
                return Err(part.bad_luck(StepError::new("entrances", advice)));
            };
            let length = (0..4)
                .take_while(|&n| inside(part, first + side * n))
                .count() as i32;
            let (way, beyond) = (
                TileRect::tile(first).union(TileRect::tile(first + side * (length - 1))),
                first + side * length,
            );
            let with_walls = way.moved(side.perp()).union(way.moved(-side.perp()));
            let is_rock = |pos| {
                part.at(pos) == Tile::Wall
                    && !(way.contains(pos) && part.reserved.contains(part.cell(pos)))
            };
            if !inside(part, beyond) && land.contains(beyond) && with_walls.positions().all(is_rock)
            {
                part.fill(way, Tile::Floor);
                if !part.rooms.is_empty() && part.brief.width == 1 {
                    part.set(first, Tile::Door);
                }
                doorsteps.push(beyond);
            }
        }
        Ok(doorsteps)
    }

    /// Makes `tiles` solid, and the rest of the map whole around them.
    fn make_way(
        &self,
        draft: &mut Draft,
        tiles: &Bits,
        doorsteps: impl Iterator<Item = IVec2>,
        rng: &mut Rng,
    ) -> Result<(), StepError> {
        tiles.iter().for_each(|cell| draft.put(cell, Tile::Wall));
        draft.reserved = draft.reserved.clone().or(tiles);
        let clearing = (0..self.clearing)
            .fold(tiles.clone(), |cells, _| cells.dilated())
            .and(&draft.editable());
        let doorsteps = Bits::of(draft, doorsteps.map(|pos| draft.cell(pos)));
        if doorsteps
            .iter()
            .any(|cell| draft.reserved.contains(cell) && !draft[cell].is_walkable())
        {
            return Err(draft.bad_luck(StepError::new(
                "at",
                "its entrance is blocked; leave the area some space",
            )));
        }
        clearing
            .or(&doorsteps)
            .iter()
            .for_each(|cell| draft.dig(cell));
        let is_whole = |room: &Room| !room.positions().any(|pos| tiles.contains(draft.cell(pos)));
        draft.layout.rooms = draft
            .rooms
            .iter()
            .filter(|room| is_whole(room))
            .cloned()
            .collect();
        draft.end_frame();
        tunnel(draft, rng)
    }
}

/// The ground of `part` with its walls, and all that they enclose.
fn footprint(part: &Draft) -> Bits {
    let all = Bits::all(part);
    let rock = all
        .clone()
        .without(&Bits::matching(part, |tile| tile != Tile::Wall).dilated());
    let mut flood = Flood::default();
    flood.sweep_within(
        part,
        &rock,
        rock.clone()
            .without(&Bits::rect(part, part.interior()))
            .iter(),
    );
    all.without(&flood.reached_set(part))
}

fn paste(part: Draft, footprint: &Bits, corner: IVec2, draft: &mut Draft) -> Result<(), StepError> {
    for own in footprint.iter() {
        let cell = draft.cell(part.pos(own) + corner);
        draft.copy_tile(cell, &part, part.pos(own))?;
        // Its walls stay reserved, so that nothing else digs into it.
        if part[own].is_walkable() && !part.reserved.contains(own) {
            draft.reserved.remove(cell);
        }
        if part.sealed.contains(own) {
            draft.sealed.insert(cell);
        }
    }
    let moved = |tiles: &[IVec2]| Vec::from_iter(tiles.iter().map(|&pos| pos + corner));
    for lock in &part.locks {
        draft.push_lock(lock.key + corner, moved(&lock.gate), true);
    }
    for spawn in &part.spawns {
        draft.push_spawn(spawn.pos + corner, spawn.tag.clone())?;
    }
    draft
        .drawn_ends
        .iter_mut()
        .zip(&part.drawn_ends)
        .for_each(|(all, own)| all.extend(moved(own)));
    draft.nooks.extend(moved(&part.nooks));
    draft
        .layout
        .rooms
        .extend(part.rooms.iter().map(|room| Room {
            bounds: room.bounds.moved(corner),
            ..room.clone()
        }));
    draft.labels.adopt(part.labels);
    Ok(())
}
