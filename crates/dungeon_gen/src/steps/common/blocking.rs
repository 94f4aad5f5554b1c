//! Taking floor away without spoiling any way.

use glam::IVec2;

use crate::{
    draft::Draft,
    grid::{Tile, TileRect},
};

/// Whether the free floor at `cell` can be blocked: that cuts off no floor and nothing solid, is not at a
/// door, and leaves room for the body that `widen` asks for.
pub(crate) fn can_block(draft: &Draft, cell: usize) -> bool {
    let mut around = [draft.sides(cell), draft.corners(cell)]
        .into_iter()
        .flatten();

    draft[cell] == Tile::Floor
        && !draft.reserved.contains(cell)
        && draft.exits(cell) > 0
        && !around.any(|near| draft[near].is_door() || draft[near] == Tile::Secret)
        && !draft.is_bridge(cell, |near| draft[near].is_walkable())
        && !is_last_way_to_solid(draft, cell)
        && (draft.brief.width == 1 || leaves_width(draft, draft.pos(cell)))
}

/// Whether a door, secret or not, is on one of the four sides of `cell`.
pub(crate) fn is_at_door(draft: &Draft, cell: usize) -> bool {
    let is_door = |side: usize| draft[side].is_door() || draft[side] == Tile::Secret;
    draft.sides(cell).into_iter().any(is_door)
}

/// Whether something solid can be walked up to only on `cell`.
pub(crate) fn is_last_way_to_solid(draft: &Draft, cell: usize) -> bool {
    draft
        .sides(cell)
        .into_iter()
        .any(|side| draft[side] == Tile::Solid && draft.exits(side) == 1)
}

/// Promises that the solid ones among the spawn points from `first` on stay so, can be walked up to, and
/// block no door.
pub(crate) fn promise_access(draft: &mut Draft, first: usize) {
    let cells = draft.spawns[first..]
        .iter()
        .map(|spawn| draft.cell(spawn.pos));
    let solids: Vec<_> = cells.filter(|&cell| draft[cell] == Tile::Solid).collect();
    draft.promises.owed(
        "a way to each solid thing, and none in the way",
        move |draft| {
            solids.iter().all(|&cell| {
                draft[cell] == Tile::Solid && draft.exits(cell) > 0 && !is_at_door(draft, cell)
            })
        },
    );
}

/// Whether blocking `cell` would leave floor that touches only at a corner, and looks like a way.
pub(crate) fn leaves_gap(draft: &Draft, cell: usize) -> bool {
    let [left, right, below, above] = draft.sides(cell).map(|side| draft[side].is_walkable());
    let beside = [left & below, right & below, left & above, right & above];
    draft
        .corners(cell)
        .into_iter()
        .zip(beside)
        .any(|(corner, is_open)| is_open && !draft[corner].is_walkable())
}

/// A body's place is that of its bottom-left tile. Those that cover `pos` must go without parting the rest.
fn leaves_width(draft: &Draft, pos: IVec2) -> bool {
    let side = IVec2::splat(draft.brief.width);
    let body = |place: IVec2| TileRect::new(place, side);
    let fits = |place: IVec2| body(place).positions().all(|pos| draft.is_walkable(pos));
    let covering = |pos: IVec2| body(pos - side + 1).positions();
    let (mut going, mut gone): (Vec<_>, Vec<_>) =
        (covering(pos).filter(|&it| fits(it)).collect(), Vec::new());
    while let Some(next) = going.iter().position(|&place| {
        !draft.is_bridge(draft.cell(place), |near| {
            fits(draft.pos(near)) && !gone.contains(&draft.pos(near))
        })
    }) {
        gone.push(going.swap_remove(next));
    }
    let is_covered = |tile: IVec2| {
        tile == pos || covering(tile).any(|place| !body(place).contains(pos) && fits(place))
    };
    going.is_empty()
        && gone
            .iter()
            .flat_map(|&place| body(place).positions())
            .all(is_covered)
}
