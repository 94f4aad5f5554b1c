//! Hanging doors where they have a frame.

use glam::IVec2;

use crate::{
    draft::Draft,
    grid::{Bits, Grid, Tile, TileRect},
    level::{Door, Passage},
};

/// Takes down the doors outside vaults, runs `dig`, and puts back those that still have a frame.
pub(crate) fn rehang_after<T>(draft: &mut Draft, dig: impl FnOnce(&mut Draft) -> T) -> T {
    let shut = Bits::matching(draft, |tile| tile == Tile::Door).without(&draft.reserved);
    let doors: Vec<Door> = shut
        .iter()
        .filter_map(|cell| draft.door(draft.pos(cell)))
        .collect();
    shut.iter().for_each(|cell| draft.put(cell, Tile::Floor));
    let result = dig(draft);
    doors.into_iter().for_each(|door| hang(draft, door));
    result
}

/// Fills the gap in the wall at `door`, if it is no wider than a tunnel and has floor before and
/// behind it.
pub(crate) fn hang(draft: &mut Draft, door: Door) {
    let through = match door.passage {
        Passage::EastWest => IVec2::X,
        Passage::NorthSouth => IVec2::Y,
    };
    let along = IVec2::ONE - through;
    let is_doorway = |pos: IVec2| {
        let is_floor = |pos| draft.get(pos) == Some(Tile::Floor);
        draft.is_free(pos) && is_floor(pos + through) && is_floor(pos - through)
    };
    let jamb = |step: IVec2| {
        let mut tiles = (1..=draft.tunnel_width).map(|n| door.pos + step * n);
        let end = tiles.find(|&pos| !is_doorway(pos));
        end.filter(|&pos| draft.get(pos) == Some(Tile::Wall))
    };
    if is_doorway(door.pos)
        && let Some(low) = jamb(-along)
        && let Some(high) = jamb(along)
    {
        let gap = TileRect {
            min: low + along,
            max: high + through,
        };
        for cell in draft.spans(gap).flatten() {
            draft.put(cell, Tile::Door);
        }
    }
}

/// A row of door tiles with wall at both ends, and a way before and behind each.
#[derive(Clone, Copy)]
pub(crate) struct Frame {
    pub gap: TileRect,
    /// The direction of travel.
    pub through: IVec2,
}

impl Frame {
    /// The frame of the door at `pos`, whose tiles are those that are `part` of it.
    pub fn around(
        grid: &Grid,
        pos: IVec2,
        longest: i32,
        is_part: impl Fn(IVec2) -> bool,
    ) -> Option<Self> {
        IVec2::AXES.into_iter().find_map(|through| {
            let along = IVec2::ONE - through;
            let jamb = |step: IVec2| {
                let end = (1..=longest)
                    .map(|n| pos + step * n)
                    .find(|&pos| !is_part(pos));
                end.filter(|&pos| grid.at(pos) == Tile::Wall)
            };
            let gap = TileRect {
                min: jamb(-along)? + along,
                max: jamb(along)? + through,
            };
            let is_way = |pos| grid.at(pos).is_walkable() && !is_part(pos);
            let leads_on = gap
                .positions()
                .all(|pos| is_way(pos + through) && is_way(pos - through));
            (leads_on && gap.size().max_element() <= longest).then_some(Self { gap, through })
        })
    }

    /// The wall tile at each end, with the direction away from the door.
    pub fn jambs(self) -> [(IVec2, IVec2); 2] {
        let along = IVec2::ONE - self.through;
        [
            (self.gap.min - along, -along),
            (self.gap.max - self.through, along),
        ]
    }
}
