//! Hanging doors in the openings of rooms.

use glam::IVec2;

use crate::{
    draft::Draft,
    error::StepError,
    grid::{Bits, Grid, SIDES, Tile},
    level::{Door, Passage},
    rng::Rng,
    steps::{
        common::{
            Filter,
            doorways::{self, Frame},
        },
        contract::{Contract, Turn},
    },
};

/// Puts doors in the openings of rooms that have a wall on either side. One that later steps
/// leave without a frame, or with a short way round, is taken down again.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
#[cfg_attr(feature = "reflect", derive(bevy_reflect::Reflect))]
pub struct Doors {
    /// The share of those openings that get one, from 0 to 1.
    pub share: f32,
    /// If any are given, only rooms with one of these names or tags get doors.
    #[cfg_attr(feature = "serde", serde(skip_serializing_if = "Vec::is_empty"))]
    pub only: Vec<String>,
    /// Rooms with one of these get none.
    #[cfg_attr(feature = "serde", serde(skip_serializing_if = "Vec::is_empty"))]
    pub avoid: Vec<String>,
}

impl Default for Doors {
    fn default() -> Self {
        Self::new(1.0)
    }
}

impl Doors {
    /// In this share of the openings of all rooms.
    pub fn new(share: f32) -> Self {
        Self {
            share,
            only: Vec::new(),
            avoid: Vec::new(),
        }
    }

    pub(crate) fn contract(&self) -> Contract {
        Contract::FURNISHES
            .using_rooms()
            .at_any_scale()
            .in_turn(Turn::Fit)
    }

    pub(crate) fn run(&self, draft: &mut Draft, rng: &mut Rng) -> Result<(), StepError> {
        StepError::require("share", self.share, 0.0..=1.0)?;
        let openings = openings(draft, Filter::new(&self.only, &self.avoid, draft)?);
        for (cells, passage) in &openings {
            for cell in cells.iter() {
                let (pos, passage) = (draft.pos(cell), *passage);
                if draft[cell] == Tile::Floor && rng.chance(self.share) {
                    doorways::hang(draft, Door { pos, passage });
                }
            }
        }
        let are_none =
            |openings: &[(Bits, Passage)]| openings.iter().all(|(cells, _)| cells.is_empty());
        if are_none(&openings)
            && self.share > 0.0
            && draft.rooms.len() > 1
            && draft.doors().next().is_none()
        {
            let (what, Self { only, avoid, .. }) = ("doors in the openings of rooms", self.clone());
            draft.promises.kept(what, move |draft| {
                are_none(&self::openings(
                    draft,
                    Filter {
                        only: &only,
                        avoid: &avoid,
                    },
                ))
            });
        }
        mind_doors(draft);
        Ok(())
    }
}

/// Has those of the doors so far that later steps spoil taken down in the end.
pub(crate) fn mind_doors(draft: &mut Draft) {
    let (as_hung, changes) = (draft.grid.clone(), draft.promises.changes());
    draft.promises.finish_with(move |draft| {
        if draft.tunnel_width > 1 {
            take_down_useless(draft, None);
        } else if draft.promises.changes() != changes && as_hung.numbering() == draft.numbering() {
            take_down_useless(draft, Some(&as_hung));
        }
    });
}

/// The free floor just outside rooms, by the direction in which it leads in.
fn openings(draft: &Draft, filter: Filter) -> [(Bits, Passage); 2] {
    let rooms = draft.room_cells().and(&Bits::walkable(draft));
    let mut outside = draft.free_floor().without(&rooms);
    if !filter.avoid.is_empty() {
        outside = outside.without(&draft.cells_of(|room| filter.shuns(room)).touching());
    }
    let rooms = draft.in_focus(filter.narrow(draft, rooms));
    let axes = [
        (IVec2::X, Passage::EastWest),
        (IVec2::Y, Passage::NorthSouth),
    ];
    axes.map(|(axis, passage)| (rooms.beside(axis).and(&outside), passage))
}

/// A door is no use if one can walk round it in this many steps: on a plain map, and a widened one.
const DETOURS: [i32; 2] = [8, 16];

/// Takes down the doors that shut nothing. With the tiles `as_hung`, only those that are the worse
/// for what has changed since.
fn take_down_useless(draft: &mut Draft, as_hung: Option<&Grid>) {
    let detour = DETOURS[usize::from(as_hung.is_none())];
    let mut suspects = match as_hung {
        Some(as_hung) => Bits::of(
            draft,
            (0..draft.cell_count()).filter(|&cell| draft[cell] != as_hung[cell]),
        ),
        None => Bits::walkable(draft),
    };
    // Each door that goes may open a way round another.
    while !suspects.is_empty() {
        let near =
            (0..detour / 2 + draft.tunnel_width - 1).fold(suspects, |cells, _| cells.dilated());
        let doors = Bits::matching(draft, |tile| tile == Tile::Door)
            .without(&draft.reserved)
            .and(&near);
        let is_spoilt = |&cell: &usize| {
            let pos = draft.pos(cell);
            worth(draft, pos, detour)
                < as_hung.map_or(Worth::Useful, |grid| worth(grid, pos, detour))
        };
        suspects = Bits::of(draft, doors.iter().filter(is_spoilt));
        suspects
            .iter()
            .for_each(|cell| draft.put(cell, Tile::Floor));
    }
}

#[derive(PartialEq, PartialOrd)]
enum Worth {
    NoFrame,
    /// It hangs on a lone pillar, or has a short way round.
    Useless,
    Useful,
}

fn worth(grid: &Grid, pos: IVec2, detour: i32) -> Worth {
    let is_door = |pos| grid.at(pos) == Tile::Door;
    let Some(frame) = Frame::around(grid, pos, 16, is_door).filter(|_| is_door(pos)) else {
        return Worth::NoFrame;
    };
    // The other tiles of a wide door go when its first has left them without a frame.
    let through = frame.through;
    let is_useful = pos != frame.gap.min
        || frame.jambs().into_iter().all(|(jamb, away)| {
            let mut around = [away, through, -through]
                .into_iter()
                .map(|side| grid.at(jamb + side));
            let last = jamb - away;
            around.any(|tile| tile == Tile::Wall || tile.is_door())
                && !is_short_walk(grid, last + through, last - through, detour)
        });
    if is_useful {
        Worth::Useful
    } else {
        Worth::Useless
    }
}

/// Whether at most `steps`, which is under 32, lead over plain floor from `from` to `to`.
fn is_short_walk(grid: &Grid, from: IVec2, to: IVec2, steps: i32) -> bool {
    let mut seen = [0u64; 64];
    let mut queue = Vec::with_capacity(128);
    queue.push((from, steps as u32));
    let mut next = 0;
    while let Some(&(pos, left)) = queue.get(next) {
        next += 1;
        if pos == to {
            return true;
        }
        for side in SIDES.map(|side| pos + side) {
            let (row, bit) = (&mut seen[side.y as usize % 64], 1 << (side.x as u32 % 64));
            if side.manhattan_distance(to) < left && *row & bit == 0 && grid.at(side) == Tile::Floor
            {
                *row |= bit;
                queue.push((side, left - 1));
            }
        }
    }
    false
}
