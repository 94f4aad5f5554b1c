//! Stamping hand-drawn rooms into the map.

use glam::IVec2;

use super::{Vault, drawing::Drawing};
use crate::{
    draft::Draft,
    error::StepError,
    grid::{Bits, SIDES, Tile, TileRect},
    level::{Room, Spawn},
    rng::Rng,
    steps::{
        common::{Amount, doorways, tunnel},
        contract::{Contract, EndsUse},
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
        Contract::DIGS
            .connecting()
            .using_ends(EndsUse::AvoidsPinned)
    }

    pub(crate) fn run(&self, draft: &mut Draft, rng: &mut Rng) -> Result<(), StepError> {
        StepError::require("vaults", self.vaults.len(), 1..=1024)?;
        let drawings = self.vaults.iter().map(Drawing::read);
        let drawings = drawings.collect::<Result<Vec<_>, _>>()?;
        let target = self.amount.target(draft)?;
        doorways::rehang_after(draft, |draft| {
            // Vaults stay solid until the map is whole again, so that it never depends on them and
            // every entrance leads somewhere.
            let placed = self.set_aside(&drawings, target, draft, rng);
            self.amount
                .met_by(placed.len(), "or use smaller vaults or a larger size")?;
            tunnel(draft, rng)?;
            placed.iter().for_each(|placed| placed.furnish(draft));
            Ok(())
        })
    }

    fn set_aside<'a>(
        &self,
        drawings: &'a [Drawing],
        target: usize,
        draft: &mut Draft,
        rng: &mut Rng,
    ) -> Vec<Placed<'a>> {
        let turns = if self.rotate { 4 } else { 1 };
        let flips = &[false, true][..1 + usize::from(self.mirror)];
        let (floor, mut covered) = (Bits::walkable(draft), Bits::empty(draft));
        let mut probes_left = 16 * draft.cell_count().max(1 << 16);
        let (mut placed, mut round, mut next_round) =
            (Vec::new(), Vec::new(), Vec::from_iter(drawings));
        while placed.len() < target {
            if round.is_empty() {
                std::mem::swap(&mut round, &mut next_round);
            }
            let Some(drawing) = rng.take(&mut round) else {
                break;
            };
            let (first_turn, flip) = (rng.below(turns), flips[rng.below(flips.len())]);
            // A quarter turn may fit where the first choice does not.
            let found = (0..turns.min(2)).find_map(|more| {
                let turn = (first_turn + more) % 4;
                let size = drawing.size.rotate(QUARTERS[turn]).abs();
                let bounds = find_place(draft, &floor, size, &mut probes_left, rng)?;
                Some(Placed {
                    drawing,
                    bounds,
                    turn,
                    flip,
                })
            });
            let Some(found) = found else {
                continue;
            };
            found.wall_in(draft);
            draft
                .spans(found.bounds)
                .for_each(|row| covered.insert_span(row));
            placed.push(found);
            next_round.push(drawing);
        }
        let mut rooms = std::mem::take(&mut draft.layout.rooms);
        rooms.retain(|room| {
            !room
                .positions()
                .any(|pos| covered.contains(draft.cell(pos)))
        });
        draft.layout.rooms = rooms;
        placed
    }
}

/// A place with a tile of space all round for tunnels. If no random one is free, all are tried in
/// turn while `probes_left` lasts.
fn find_place(
    draft: &Draft,
    floor: &Bits,
    size: IVec2,
    probes_left: &mut usize,
    rng: &mut Rng,
) -> Option<TileRect> {
    let ground = draft.interior().grow(-1);
    let corners = TileRect::new(ground.min, ground.max - ground.min - size + 1);
    if corners.is_empty() {
        return None;
    }
    let at = |corner| TileRect::new(corner, size);
    let is_free = |place: &TileRect| {
        !draft
            .spans(place.grow(1))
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
    drawing: &'a Drawing<'a>,
    bounds: TileRect,
    turn: usize,
    flip: bool,
}

impl Placed<'_> {
    /// Where a tile of the drawing lands.
    fn pos(&self, drawn: IVec2) -> IVec2 {
        // In half tiles from the middle, which stays put.
        let mut offset = 2 * drawn + 1 - self.drawing.size;
        if self.flip {
            offset.x = -offset.x;
        }
        (offset.rotate(QUARTERS[self.turn]) + self.bounds.min + self.bounds.max - 1) / 2
    }

    fn tiles(&self) -> impl Iterator<Item = (IVec2, Tile)> {
        self.drawing
            .layout
            .tiles()
            .map(|(drawn, tile)| (self.pos(drawn), tile))
    }

    /// Makes the vault solid and digs a doorstep before each entrance.
    fn wall_in(&self, draft: &mut Draft) {
        draft.fill(self.bounds, Tile::Wall);
        draft
            .spans(self.bounds)
            .for_each(|row| draft.reserved.insert_span(row));
        for (pos, _) in self.tiles().filter(|(_, tile)| tile.is_walkable()) {
            for step in SIDES.map(|side| pos + side) {
                if !self.bounds.contains(step) {
                    draft.dig(draft.cell(step));
                }
            }
        }
        draft.end_frame();
    }

    fn furnish(&self, draft: &mut Draft) {
        self.tiles()
            .for_each(|(pos, tile)| draft.put(draft.cell(pos), tile));
        for &(drawn, tag) in &self.drawing.markers {
            let (pos, tag) = (self.pos(drawn), tag.to_owned());
            draft.layout.spawns.push(Spawn { pos, tag });
        }
        // The outermost tiles are its wall and entrances, unless they are all that it has.
        let inner = self.bounds.grow(-1);
        let has_inside = inner.positions().any(|pos| draft.is_walkable(pos));
        let is_ground =
            |pos| draft.get(pos) != Some(Tile::Wall) && (inner.contains(pos) || !has_inside);
        let shape = self.bounds.positions().map(is_ground).collect();
        draft.layout.rooms.push(Room {
            bounds: self.bounds,
            shape,
            vault: Some(self.drawing.name.to_owned()),
        });
        draft.end_frame();
    }
}
