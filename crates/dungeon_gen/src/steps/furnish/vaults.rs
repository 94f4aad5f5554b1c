//! Stamping hand-drawn rooms into the map.

use glam::IVec2;

use crate::{
    draft::Draft,
    drawing::Drawn,
    error::StepError,
    grid::{Bits, SIDES, TileRect},
    level::Room,
    rng::Rng,
    steps::{
        common::{Amount, Filter, Orientation, Stamp, Vault, doorways, tunnel},
        contract::{Contract, EndsUse, RoomsAfter, Turn},
    },
};

/// Stamps [`Vault`]s into the map, in the rock where it can, and digs a way to each entrance and
/// around each vault that blocks one. A vault never covers the start, the goal or anything else that
/// has been placed, nor a room with a name or tag. Another room that it cuts into is no longer listed.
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
    /// If any are given, vaults stand inside the rooms with one of these names or tags.
    #[cfg_attr(feature = "serde", serde(skip_serializing_if = "Vec::is_empty"))]
    pub only: Vec<String>,
    /// They open into no room with one of these.
    #[cfg_attr(feature = "serde", serde(skip_serializing_if = "Vec::is_empty"))]
    pub avoid: Vec<String>,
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
            only: Vec::new(),
            avoid: Vec::new(),
        }
    }

    pub(crate) fn contract(&self) -> Contract {
        let largest = self.vaults.iter().map(|vault| vault.drawing.len()).max();
        let (count, goes_by_tags) = (
            self.amount.least() as usize,
            self.only.len() + self.avoid.len() > 0,
        );
        Contract::DIGS
            .taking(count.saturating_mul(largest.unwrap_or(0)))
            .connecting()
            .using_ends(EndsUse::AvoidsPinned)
            .in_turn(if goes_by_tags { Turn::Lock } else { Turn::Dig })
            .with_rooms(RoomsAfter::AddedForGood)
    }

    pub(crate) fn run(&self, draft: &mut Draft, rng: &mut Rng) -> Result<(), StepError> {
        StepError::require("vaults", self.vaults.len(), 1..=1024)?;
        let drawings = self
            .vaults
            .iter()
            .map(|vault| Ok((vault, vault.read_or_blame(&draft.brief.terrains)?)));
        let drawings = drawings.collect::<Result<Vec<_>, _>>()?;
        let target = self.amount.target(draft, rng)?;
        let filter = Filter::new(&self.only, &self.avoid, draft)?;
        draft
            .labels
            .declare(self.vaults.iter().map(|vault| &*vault.name));
        let site = Site::new(draft, filter);
        // Tunnels keep off what is reserved.
        let shunned = draft
            .cells_of(|room| filter.shuns(room))
            .dilated()
            .without(&draft.reserved);
        draft.reserved = draft.reserved.clone().or(&shunned);
        stamp(draft, rng, !self.only.is_empty(), |draft, rng| {
            let placed = self.set_aside(&drawings, target, &site, draft, rng);
            let advice = if self.only.is_empty() {
                "or use smaller vaults or a larger size"
            } else {
                "or use smaller vaults or larger rooms"
            };
            self.amount.met_by(draft, placed.len(), advice)?;
            Ok(placed)
        })?;
        draft.reserved = draft.reserved.clone().without(&shunned);
        Ok(())
    }

    fn set_aside<'a>(
        &self,
        drawings: &'a [(&'a Vault, Drawn)],
        target: usize,
        site: &Site,
        draft: &mut Draft,
        rng: &mut Rng,
    ) -> Vec<(&'a Vault, Stamp<'a>)> {
        let turns = if self.rotate { 4 } else { 1 };
        let flips = &[false, true][..1 + usize::from(self.mirror)];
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
                let orientation = Orientation {
                    turn: (first_turn + more) % 4,
                    flip,
                };
                let corner =
                    site.find_place(draft, orientation.size_of(drawn), &mut probes_left, rng)?;
                Some((*vault, Stamp::new(drawn, orientation, corner)))
            });
            let Some(found) = found else {
                continue;
            };
            wall_in(&found.1, draft);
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
        let drawn = &vault.read_or_blame(&self.brief.terrains)?;
        let bounds = TileRect::new(corner, drawn.layout.bounds().max);
        let around = bounds.grow(1);
        if !around.is_within(self.interior())
            || self.spans(around).any(|row| self.reserved.any_in(row))
        {
            let advice = format!(
                "{} does not fit at {corner}: it needs a free tile all round, inside the rim",
                vault.title()
            );
            return Err(StepError::new("corner", advice));
        }
        stamp(self, rng, false, |draft, _| {
            let placed = Stamp::new(drawn, Orientation::default(), corner);
            wall_in(&placed, draft);
            Ok(vec![(vault, placed)])
        })
    }
}

/// The vaults that `wall_in` places stay solid until the map is whole again, so that it never depends
/// on them and every entrance leads somewhere.
fn stamp<'a>(
    draft: &mut Draft,
    rng: &mut Rng,
    keeps_rooms: bool,
    wall_in: impl FnOnce(&mut Draft, &mut Rng) -> Result<Vec<(&'a Vault, Stamp<'a>)>, StepError>,
) -> Result<(), StepError> {
    let placed = doorways::rehang_after(draft, |draft| {
        let placed = wall_in(draft, rng)?;
        let covered = Bits::of(
            draft,
            placed
                .iter()
                .flat_map(|it| it.1.tiles())
                .map(|(pos, _)| draft.cell(pos)),
        );
        let mut rooms = std::mem::take(&mut draft.layout.rooms);
        rooms.retain_mut(|room| {
            let is_covered = |pos| covered.contains(draft.cell(pos));
            let is_cut = room.positions().any(is_covered);
            if is_cut && keeps_rooms {
                room.shape =
                    Room::shaped(room.bounds, |pos| room.contains(pos) && !is_covered(pos)).shape;
            }
            !is_cut || keeps_rooms
        });
        draft.layout.rooms = rooms;
        tunnel(draft, rng)?;
        for (vault, placed) in &placed {
            let room = placed.furnish(&vault.name, draft)?;
            draft.layout.rooms.push(room);
            draft.end_frame();
        }
        Ok(placed)
    })?;
    let tiles = placed.iter().flat_map(|it| it.1.tiles());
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

/// Where vaults may go.
struct Site {
    floor: Bits,
    /// Besides what is reserved.
    barred: Bits,
    /// The bounds of the rooms that they must lie in, or else the whole map.
    areas: Vec<TileRect>,
}

impl Site {
    fn new(draft: &Draft, filter: Filter) -> Self {
        let floor = Bits::walkable(draft);
        if filter.only.is_empty() {
            let mut barred = draft.cells_of(|room| room.name.is_some() || !room.tags.is_empty());
            if let Some(planned) = &draft.planned {
                barred = barred.or(&planned.tiles);
            }
            return Self {
                floor,
                barred,
                areas: vec![draft.interior()],
            };
        }
        let rooms = draft
            .rooms
            .iter()
            .filter(|room| filter.allows(room) && draft.owns(room));
        Self {
            barred: Bits::all(draft).without(&filter.narrow(draft, floor.clone())),
            areas: rooms.map(|room| room.bounds).collect(),
            floor,
        }
    }

    /// The corner of a place with the draft's clearance all round for tunnels. If no random one is free,
    /// all are tried in turn while `probes_left` lasts.
    fn find_place(
        &self,
        draft: &Draft,
        size: IVec2,
        probes_left: &mut usize,
        rng: &mut Rng,
    ) -> Option<IVec2> {
        let clearance = draft.clearance;
        let corners = |area: &TileRect| {
            let corners =
                TileRect::new(area.min + clearance, area.size() - 2 * clearance - size + 1);
            let focus = draft.focus.as_ref().filter(|_| *area == draft.interior());
            focus.map_or(corners, |focus| {
                corners.intersect(focus.area.moved(-size / 2))
            })
        };
        let corners: Vec<_> = self
            .areas
            .iter()
            .map(corners)
            .filter(|it| !it.is_empty())
            .collect();
        let is_free = |&corner: &IVec2| {
            let mut rows = draft.spans(TileRect::new(corner, size).grow(clearance));
            !rows.any(|row| draft.reserved.any_in(row.clone()) || self.barred.any_in(row))
        };
        let floor_lost = |&corner: &IVec2| {
            let rows = draft.spans(TileRect::new(corner, size));
            rows.map(|row| self.floor.count_in(row)).sum::<u32>()
        };
        let offers = (0..OFFERS).filter_map(|_| {
            let area = if corners.len() > 1 {
                rng.below(corners.len())
            } else {
                0
            };
            Some(rng.position(*corners.get(area)?))
        });
        offers.filter(is_free).min_by_key(floor_lost).or_else(|| {
            let all = corners
                .iter()
                .flat_map(|area| area.positions())
                .take(*probes_left);
            all.inspect(|_| *probes_left -= 1).find(is_free)
        })
    }
}

/// Makes the vault solid and digs a doorstep before each entrance.
fn wall_in(stamp: &Stamp, draft: &mut Draft) {
    stamp.seal(draft);
    let ways = stamp.tiles().filter(|(_, tile)| tile.is_walkable());
    let mut steps: Vec<_> = ways
        .flat_map(|(pos, _)| SIDES.map(|side| pos + side))
        .collect();
    steps.retain(|&pos| !draft.sealed.contains(draft.cell(pos)));
    // A tunnel from each would add links to a plan.
    if draft.planned.is_some() && steps.len() > draft.tunnel_width as usize {
        steps.extend(
            stamp
                .bounds
                .grow(1)
                .positions()
                .filter(|&pos| !stamp.bounds.contains(pos)),
        );
    }
    steps.into_iter().for_each(|pos| draft.dig(draft.cell(pos)));
    draft.end_frame();
}
