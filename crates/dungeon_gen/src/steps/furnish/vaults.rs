//! Stamping hand-drawn rooms into the map.

use glam::IVec2;

use super::Vault;
use crate::{
    draft::Draft,
    drawing::Drawn,
    error::StepError,
    grid::{Bits, SIDES, Tile, TileRect},
    level::Room,
    rng::Rng,
    steps::{
        common::{Amount, doorways, tunnel},
        contract::{Contract, EndsUse, RoomsAfter},
    },
};

/// Stamps [`Vault`]s into the map, in the rock where it can, and digs a way to each entrance and
/// around each vault that blocks one. A vault never covers the start, the goal or anything else that
/// has been placed; a room that it cuts into is no longer listed.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
#[cfg_attr(feature = "reflect", derive(bevy_reflect::Reflect))]
pub struct Vaults {
    /// Up to 1024 drawings. None is used twice before all have been used.
    pub vaults: Vec<Vault>,
    /// How many to stamp in all.
    pub amount: Amount,
    /// Whether they may be turned by quarters.
    pub rotate: bool,
    /// Whether they may be flipped left to right.
    pub mirror: bool,
}

impl Default for Vaults {
    /// One small shrine.
    fn default() -> Self {
        Self::new([Vault::default()])
    }
}

/// How many random places a vault is offered, of which it takes the rockiest.
const OFFERS: usize = 24;

impl Vaults {
    /// Each of `vaults` once, turned and flipped at random.
    pub fn new(vaults: impl Into<Vec<Vault>>) -> Self {
        let vaults: Vec<Vault> = vaults.into();
        Self {
            amount: Amount::Count(vaults.len() as u32),
            vaults,
            rotate: true,
            mirror: true,
        }
    }

    pub(crate) fn contract(&self) -> Contract {
        let largest = self.vaults.iter().map(|vault| vault.drawing.len()).max();
        let count = match self.amount {
            Amount::Count(count) => count as usize,
            Amount::Density(_) => 0,
        };
        Contract::DIGS
            .taking(count.saturating_mul(largest.unwrap_or(0)))
            .connecting()
            .using_ends(EndsUse::AvoidsPinned)
            .with_rooms(RoomsAfter::AddedForGood)
    }

    pub(crate) fn run(&self, draft: &mut Draft, rng: &mut Rng) -> Result<(), StepError> {
        StepError::require("vaults", self.vaults.len(), 1..=1024)?;
        let drawings = self
            .vaults
            .iter()
            .map(|vault| Ok((vault, vault.read_or_blame()?)));
        let drawings = drawings.collect::<Result<Vec<_>, _>>()?;
        let target = self.amount.target(draft)?;
        stamp(draft, rng, |draft, rng| {
            let placed = self.set_aside(&drawings, target, draft, rng);
            self.amount.met_by(
                draft,
                placed.len(),
                "or use smaller vaults or a larger size",
            )?;
            Ok(placed)
        })
    }

    fn set_aside<'a>(
        &self,
        drawings: &'a [(&'a Vault, Drawn)],
        target: usize,
        draft: &mut Draft,
        rng: &mut Rng,
    ) -> Vec<Placed<'a>> {
        let turns = if self.rotate { 4 } else { 1 };
        let flips = &[false, true][..1 + usize::from(self.mirror)];
        let floor = Bits::walkable(draft);
        let mut probes_left = 16 * draft.cell_count().max(1 << 16);
        let (mut placed, mut round, mut next_round) =
            (Vec::new(), Vec::new(), Vec::from_iter(drawings));
        while placed.len() < target {
            if round.is_empty() {
                std::mem::swap(&mut round, &mut next_round);
            }
            let Some(entry @ (vault, drawn)) = rng.take(&mut round) else {
                break;
            };
            let (first_turn, flip) = (rng.below(turns), flips[rng.below(flips.len())]);
            // A quarter turn may fit where the first choice does not.
            let found = (0..turns.min(2)).find_map(|more| {
                let turn = (first_turn + more) % 4;
                let size = drawn.layout.bounds().max.rotate(QUARTERS[turn]).abs();
                let bounds = find_place(draft, &floor, size, &mut probes_left, rng)?;
                Some(Placed {
                    vault,
                    drawn,
                    bounds,
                    turn,
                    flip,
                })
            });
            let Some(found) = found else {
                continue;
            };
            found.wall_in(draft);
            placed.push(found);
            next_round.push(entry);
        }
        placed
    }
}

impl Draft {
    /// Stamps `vault` as it is drawn, with its bottom-left tile at `corner`, and digs ways to its
    /// entrances and around it, as the [`Vaults`] step does.
    ///
    /// # Errors
    ///
    /// If the vault is misdrawn, comes within two tiles of the map's edge, or touches something that
    /// has been placed.
    pub fn stamp_vault(
        &mut self,
        vault: &Vault,
        corner: IVec2,
        rng: &mut Rng,
    ) -> Result<(), StepError> {
        let drawn = &vault.read_or_blame()?;
        let bounds = TileRect::new(corner, drawn.layout.bounds().max);
        let around = bounds.grow(1);
        if around.intersect(self.interior()) != around
            || self.spans(around).any(|row| self.reserved.any_in(row))
        {
            let advice = format!(
                "{} does not fit at {corner}: it needs a free tile all round, inside the rim",
                vault.title()
            );
            return Err(StepError::new("corner", advice));
        }
        stamp(self, rng, |draft, _| {
            let placed = Placed {
                vault,
                drawn,
                bounds,
                turn: 0,
                flip: false,
            };
            placed.wall_in(draft);
            Ok(vec![placed])
        })
    }
}

/// The vaults that `wall_in` places stay solid until the map is whole again, so that it never depends
/// on them and every entrance leads somewhere.
fn stamp<'a>(
    draft: &mut Draft,
    rng: &mut Rng,
    wall_in: impl FnOnce(&mut Draft, &mut Rng) -> Result<Vec<Placed<'a>>, StepError>,
) -> Result<(), StepError> {
    let placed = doorways::rehang_after(draft, |draft| {
        let placed = wall_in(draft, rng)?;
        let covered = Bits::of(
            draft,
            placed
                .iter()
                .flat_map(Placed::tiles)
                .map(|(pos, _)| draft.cell(pos)),
        );
        let mut rooms = std::mem::take(&mut draft.layout.rooms);
        rooms.retain(|room| {
            !room
                .positions()
                .any(|pos| covered.contains(draft.cell(pos)))
        });
        draft.layout.rooms = rooms;
        tunnel(draft, rng)?;
        placed.iter().try_for_each(|placed| placed.furnish(draft))?;
        Ok(placed)
    })?;
    let tiles = placed.iter().flat_map(Placed::tiles);
    let tiles: Vec<_> = tiles
        .map(|(pos, tile)| (draft.cell(pos) as u32, tile))
        .collect();
    draft
        .promises
        .kept("its vaults as they are drawn", move |draft| {
            tiles
                .iter()
                .all(|&(cell, tile)| draft[cell as usize] == tile)
        });
    Ok(())
}

/// A place with the draft's clearance all round for tunnels. If no random one is free, all are tried in
/// turn while `probes_left` lasts.
fn find_place(
    draft: &Draft,
    floor: &Bits,
    size: IVec2,
    probes_left: &mut usize,
    rng: &mut Rng,
) -> Option<TileRect> {
    let ground = draft.interior().grow(-draft.clearance);
    let corners = TileRect::new(ground.min, ground.max - ground.min - size + 1);
    if corners.is_empty() {
        return None;
    }
    let at = |corner| TileRect::new(corner, size);
    let is_free = |place: &TileRect| {
        !draft
            .spans(place.grow(draft.clearance))
            .any(|row| draft.reserved.any_in(row))
    };
    let floor_lost = |&place: &TileRect| {
        draft
            .spans(place)
            .map(|row| floor.count_in(row))
            .sum::<u32>()
    };
    let offers = (0..OFFERS).map(|_| at(rng.position(corners)));
    offers.filter(is_free).min_by_key(floor_lost).or_else(|| {
        let all = corners.positions().take(*probes_left).map(at);
        all.inspect(|_| *probes_left -= 1).find(is_free)
    })
}

const QUARTERS: [IVec2; 4] = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];

struct Placed<'a> {
    vault: &'a Vault,
    drawn: &'a Drawn,
    bounds: TileRect,
    turn: usize,
    flip: bool,
}

impl Placed<'_> {
    /// Where a tile of the drawing lands.
    fn pos(&self, drawn: IVec2) -> IVec2 {
        // In half tiles from the middle, which stays put.
        let mut offset = 2 * drawn + 1 - self.drawn.layout.bounds().max;
        if self.flip {
            offset.x = -offset.x;
        }
        (offset.rotate(QUARTERS[self.turn]) + self.bounds.min + self.bounds.max - 1) / 2
    }

    /// The tiles that are not outside.
    fn tiles(&self) -> impl Iterator<Item = (IVec2, Tile)> {
        let Drawn {
            layout, outside, ..
        } = self.drawn;
        let tiles = layout
            .tiles()
            .filter(|&(drawn, _)| !outside.contains(layout.cell(drawn)));
        tiles.map(|(drawn, tile)| (self.pos(drawn), tile))
    }

    /// Makes the vault solid and digs a doorstep before each entrance.
    fn wall_in(&self, draft: &mut Draft) {
        for (pos, _) in self.tiles() {
            let cell = draft.cell(pos);
            draft.put(cell, Tile::Wall);
            draft.reserved.insert(cell);
            draft.sealed.insert(cell);
        }
        for (pos, _) in self.tiles().filter(|(_, tile)| tile.is_walkable()) {
            for step in SIDES.map(|side| draft.cell(pos + side)) {
                if !draft.sealed.contains(step) {
                    draft.dig(step);
                }
            }
        }
        draft.end_frame();
    }

    fn furnish(&self, draft: &mut Draft) -> Result<(), StepError> {
        self.tiles()
            .for_each(|(pos, tile)| draft.put(draft.cell(pos), tile));
        for (drawn, glyph) in &self.drawn.marks {
            draft.push_spawn(self.pos(*drawn), self.vault.markers[glyph].clone())?;
        }
        // The outermost tiles are its wall and entrances, unless they are all that it has.
        let (layout, outline) = (&self.drawn.layout, self.drawn.outline());
        let has_inside = !Bits::walkable(layout).without(&outline).is_empty();
        let mut room = Room::shaped(self.bounds, |_| false);
        for (drawn, tile) in layout.tiles() {
            let at = self.pos(drawn) - self.bounds.min;
            room.shape[(at.y * self.bounds.size().x + at.x) as usize] =
                tile != Tile::Wall && !(has_inside && outline.contains(layout.cell(drawn)));
        }
        room.vault = Some(self.vault.name.clone());
        draft.layout.rooms.push(room);
        draft.end_frame();
        Ok(())
    }
}
