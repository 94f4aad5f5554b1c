//! Keeping every way wide enough, after whatever has been dug or built since `widen`.

use glam::IVec2;

use crate::{
    draft::Draft,
    grid::{Bits, Tile, TileRect},
    rng::Rng,
    search::body_reach,
    steps::common::{doorways, tunnel},
};

/// The walkable tiles outside vaults, and the ends and keys in them, that a body of the tunnel width cannot get to.
pub(crate) fn out_of_reach(draft: &Draft) -> Bits {
    let walkable = Bits::walkable(draft);
    let wanted = walkable
        .clone()
        .without(&draft.sealed)
        .or(&draft.needed_tiles());
    let first = || wanted.first_from(0).map(|cell| draft.pos(cell));
    let from = draft
        .ends
        .map(|(start, _)| start)
        .or_else(first)
        .unwrap_or_default();
    wanted.without(&body_reach(draft, &walkable, draft.tunnel_width, from))
}

/// Digs until the body gets everywhere, and says whether it had to.
pub(crate) fn keep_width(draft: &mut Draft, rng: &mut Rng) -> bool {
    if draft.tunnel_width == 1 || out_of_reach(draft).is_empty() {
        return false;
    }
    doorways::rehang_after(draft, |draft| {
        cover_narrows(draft);
        join_places(draft, rng);
    });
    true
}

/// Gives each tile a square to lie in. One that is squeezed between vaults is filled instead.
fn cover_narrows(draft: &mut Draft) {
    let (walkable, width) = (Bits::walkable(draft), draft.tunnel_width);
    let wide = walkable
        .square_corners(width as usize)
        .squares(width as usize);
    for cell in walkable.without(&wide).without(&draft.sealed).iter() {
        let (pos, side) = (draft.pos(cell), IVec2::splat(width));
        let squares = TileRect::new(pos - side + 1, side)
            .positions()
            .map(|corner| TileRect::new(corner, side));
        let cost = |square: TileRect| {
            let rock = square.positions().filter(|&pos| !draft.is_walkable(pos));
            let on_rim = rock.clone().filter(|&pos| !draft.interior().contains(pos));
            (on_rim.count(), rock.count())
        };
        let is_allowed = |&square: &TileRect| {
            square.is_within(draft.bounds())
                && !draft.spans(square).any(|row| draft.sealed.any_in(row))
        };
        match squares
            .filter(is_allowed)
            .min_by_key(|&square| cost(square))
        {
            Some(square) => draft.dig_all(square),
            None if !draft.reserved.contains(cell) => draft.put(cell, Tile::Wall),
            None => {}
        }
    }
}

/// Draws the body's places, each by its bottom-left tile, as a map of their own. Tunnels that join
/// that map are wide tunnels on this one.
fn join_places(draft: &mut Draft, rng: &mut Rng) {
    let width = draft.tunnel_width;
    let corners = |tiles: Bits| tiles.without(&draft.sealed).square_corners(width as usize);
    let (there, possible) = (
        corners(Bits::walkable(draft)),
        corners(Bits::rect(draft, draft.interior())),
    );
    let mut places = Draft::new(draft.size(), None, None);
    there.unpack(&mut places.layout.grid);
    places.reserved = Bits::all(draft).without(&possible);
    // What stays apart is found when the promise is tested.
    _ = tunnel(&mut places, rng);
    for corner in Bits::walkable(&places).without(&there).iter() {
        draft.dig_all(TileRect::new(draft.pos(corner), IVec2::splat(width)));
    }
}
