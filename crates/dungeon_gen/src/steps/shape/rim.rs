//! The solid ring around a map.

use crate::{
    draft::Draft,
    grid::{Bits, Tile},
    steps::contract::Contract,
};

pub(crate) const CONTRACT: Contract = Contract::DIGS.at_any_scale();

pub(crate) fn run(draft: &mut Draft) {
    let ring = Bits::all(draft).without(&Bits::rect(draft, draft.interior()));
    for cell in ring.without(&draft.reserved).iter() {
        draft.put(cell, Tile::Wall);
    }
}
