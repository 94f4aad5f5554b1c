//! Small drawn patterns that find their places in rooms.

use std::collections::BTreeMap;

use glam::IVec2;

use crate::{
    draft::Draft,
    drawing::{Drawn, Fault, Legend, Symbol},
    error::StepError,
    grid::{Tile, TileRect},
    level::{Room, Terrain},
    rng::Rng,
    steps::{
        common::{Filter, Orientation, Stamp, can_block, leaves_gap, promise_access, read_marked},
        contract::Contract,
    },
};

/// Puts copies of a small drawing in each room; a map without rooms counts as one. No copy cuts off any
/// floor, stands at a door or breaks `widen`.
///
/// ```
/// use dungeon_gen::{Recipe, steps::{Fit, Furniture}};
///
/// let shelves = Furniture::new("bbb", Fit::Wall).with_solid('b', "bookshelf");
/// assert!(Recipe::rooms().with_step(shelves).generate(1)?.spawns().len() > 30);
/// # Ok::<(), dungeon_gen::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
#[cfg_attr(feature = "reflect", derive(bevy_reflect::Reflect))]
pub struct Furniture {
    /// Rows from the top down, up to 32 each way, as for a vault but without doors. All of it must lie on free
    /// floor, and `.` is floor that stays free.
    pub drawing: String,
    /// The characters that stand for floor with a spawn point on it, each with its tag.
    #[cfg_attr(
        feature = "serde",
        serde(
            deserialize_with = "crate::steps::common::by_glyph",
            skip_serializing_if = "BTreeMap::is_empty"
        )
    )]
    pub markers: BTreeMap<char, String>,
    /// What other characters stand for, such as `solid("table")`.
    #[cfg_attr(
        feature = "serde",
        serde(deserialize_with = "crate::steps::common::by_glyph")
    )]
    pub legend: Legend,
    /// Where it goes; in the corners if a file does not say.
    pub fit: Fit,
    /// The fewest copies that a room may have.
    pub least: u32,
    /// The most. A room gets as many as fit, up to this.
    pub most: u32,
    /// Whether it may be turned and flipped.
    pub rotate: bool,
    /// If any are given, only in rooms with one of these names or tags.
    #[cfg_attr(feature = "serde", serde(skip_serializing_if = "Vec::is_empty"))]
    pub only: Vec<String>,
    /// In no room with one of these.
    #[cfg_attr(feature = "serde", serde(skip_serializing_if = "Vec::is_empty"))]
    pub avoid: Vec<String>,
}

/// Where [`Furniture`] goes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
#[cfg_attr(feature = "reflect", derive(bevy_reflect::Reflect))]
pub enum Fit {
    /// With its top against a wall.
    #[default]
    Wall,
    /// With its top and its left side against walls.
    Corner,
    /// In even rows, clear of the walls.
    Rows,
    /// As near the middle as it can be, clear of the walls.
    Middle,
    /// Anywhere.
    Anywhere,
}

impl Default for Furniture {
    /// A pillar of wall in each corner.
    fn default() -> Self {
        Self::new("#", Fit::Corner)
    }
}

impl Furniture {
    /// Up to 4 copies in every room, turned any way.
    pub fn new(drawing: impl Into<String>, fit: Fit) -> Self {
        Self {
            drawing: drawing.into(),
            markers: BTreeMap::new(),
            legend: Legend::new(),
            fit,
            least: 0,
            most: 4,
            rotate: true,
            only: Vec::new(),
            avoid: Vec::new(),
        }
    }

    /// Makes `glyph` stand for a solid spawn point with `tag`.
    #[must_use]
    pub fn with_solid(mut self, glyph: char, tag: impl Into<String>) -> Self {
        self.legend.insert(glyph, Symbol::Solid(tag.into()));
        self
    }

    pub(crate) fn contract(&self) -> Contract {
        Contract::blocking(self.only.len() + self.avoid.len() > 0)
    }

    pub(crate) fn read(&self, terrains: &[Terrain]) -> Result<Drawn, Fault> {
        let drawn = read_marked(&self.drawing, &self.markers, &self.legend, terrains, "", 32)?;
        let door = drawn
            .layout
            .tiles()
            .find(|(_, tile)| matches!(tile, Tile::Door | Tile::Secret));
        match door {
            Some((pos, _)) => Err(drawn.fault(pos, "furniture has no doors; use `vaults`")),
            None => Ok(drawn),
        }
    }

    pub(crate) fn run(&self, draft: &mut Draft, rng: &mut Rng) -> Result<(), StepError> {
        StepError::require("most", self.most, self.least.max(1)..=u32::MAX)?;
        let filter = Filter::new(&self.only, &self.avoid, draft)?;
        let drawn = self
            .read(&draft.brief.terrains)
            .map_err(|fault| fault.blame("the drawing"))?;
        let mut rooms: Vec<_> = draft
            .rooms
            .iter()
            .filter(|room| room.vault.is_none() && filter.allows(room) && draft.owns(room))
            .cloned()
            .collect();
        if self.only.is_empty() && draft.rooms.iter().all(|room| room.vault.is_some()) {
            rooms.push(Room::new(
                draft
                    .focus
                    .as_ref()
                    .map_or(draft.interior(), |focus| focus.area),
            ));
        }
        let first = draft.spawns.len();
        for room in &rooms {
            let (mut places, mut placed) = (self.places(&drawn, room, draft, rng), 0);
            while placed < self.most
                && let Some((orientation, corner)) = places.pop()
            {
                let stamp = Stamp::new(&drawn, orientation, corner);
                if try_place(&stamp, room, draft) {
                    stamp.put_things(draft)?;
                    stamp
                        .tiles()
                        .for_each(|(pos, _)| _ = draft.reserved.insert(draft.layout.cell(pos)));
                    placed += 1;
                }
            }
            draft.end_frame();
            if placed < self.least {
                let advice = format!(
                    "only {placed} of {} fit in a room; ask for fewer, or use larger rooms",
                    self.least
                );
                return Err(draft.bad_luck(StepError::new("least", advice)));
            }
        }
        promise_access(draft, first);
        Ok(())
    }

    /// The places that suit its fit, the best last.
    fn places(
        &self,
        drawn: &Drawn,
        room: &Room,
        draft: &Draft,
        rng: &mut Rng,
    ) -> Vec<(Orientation, IVec2)> {
        let mut orientations = Orientation::all(self.rotate, self.rotate);
        if matches!(self.fit, Fit::Rows | Fit::Middle) {
            orientations = Vec::from_iter(rng.take(&mut orientations));
        }
        let (bounds, gap, mut places) = (room.bounds, draft.brief.width, Vec::new());
        let is_wall = |rect: TileRect| rect.positions().all(|pos| draft.at(pos) == Tile::Wall);
        for orientation in orientations {
            let size = orientation.size_of(drawn);
            let (slack, pitch) = (bounds.size() - size, size + gap);
            // Rows lie alike on both sides of the middle.
            let first_row = gap + (slack - 2 * gap).max(IVec2::ZERO) % pitch / 2;
            for offset in TileRect::new(IVec2::ZERO, slack + 1).positions() {
                let rect = TileRect::new(bounds.min + offset, size);
                let beyond = |side: IVec2| rect.moved(side).intersect(rect.moved(side * size));
                let [up, left] =
                    [IVec2::Y, IVec2::NEG_X].map(|side| beyond(orientation.apply(side)));
                let is_clear = || {
                    rect.grow(1)
                        .positions()
                        .all(|pos| room.contains(pos) && draft.is_walkable(pos))
                };
                let suits = match self.fit {
                    Fit::Wall => is_wall(up),
                    Fit::Corner => is_wall(up) && is_wall(left),
                    Fit::Rows => (offset - first_row) % pitch == IVec2::ZERO && is_clear(),
                    Fit::Middle => (2 * offset - slack).abs().max_element() <= 8 && is_clear(),
                    Fit::Anywhere => true,
                };
                if suits && room.contains(rect.center()) {
                    let rank = match self.fit {
                        Fit::Rows => (2 * offset - slack).as_i64vec2().length_squared(),
                        Fit::Middle => -(2 * offset - slack).as_i64vec2().length_squared(),
                        _ => rng.bits() as i64,
                    };
                    places.push((rank, orientation, rect.min));
                }
            }
        }
        places.sort_by_cached_key(|place| place.0);
        places
            .into_iter()
            .map(|(_, orientation, corner)| (orientation, corner))
            .collect()
    }
}

/// Blocks the tiles of `stamp`, unless one of them cannot be.
fn try_place(stamp: &Stamp, room: &Room, draft: &mut Draft) -> bool {
    if !stamp
        .tiles()
        .all(|(pos, _)| room.contains(pos) && draft.is_free(pos))
    {
        return false;
    }
    let blocks = stamp.tiles().filter(|(_, tile)| !tile.is_walkable());
    let blocks: Vec<_> = blocks.map(|(pos, tile)| (draft.cell(pos), tile)).collect();
    // On the quiet, so that a replay does not show what is taken back.
    let mut waiting = blocks.clone();
    while let Some(next) = waiting.iter().position(|it| can_block(draft, it.0)) {
        let (cell, tile) = waiting.remove(next);
        draft.layout.grid[cell] = tile;
    }
    let fits = waiting.is_empty() && !blocks.iter().any(|it| leaves_gap(draft, it.0));
    for (cell, tile) in blocks {
        draft.layout.grid[cell] = Tile::Floor;
        draft.put(cell, if fits { tile } else { Tile::Floor });
    }
    fits
}
