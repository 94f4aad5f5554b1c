//! Hanging doors where they have a frame.

use glam::IVec2;

use crate::{
    draft::Draft,
    grid::{Bits, Tile, TileRect},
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
