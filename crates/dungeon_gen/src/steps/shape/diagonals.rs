//! Opening the places where two walkable tiles touch only at a corner.

use glam::IVec2;

use crate::{
    draft::Draft,
    grid::{Bits, Tile},
    rng::Rng,
    steps::contract::Contract,
};

/// The tiles of a 2x2 block, which is known by the first.
const BLOCK: [IVec2; 4] = [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE];

pub(crate) const CONTRACT: Contract = Contract::DIGS.keeping_connected().at_any_scale();

pub(crate) fn run(draft: &mut Draft, rng: &mut Rng) {
    open_gaps(draft, rng);
    draft.promises.mend_by(open_gaps);
    draft
        .promises
        .kept("a way through wherever tiles touch at a corner", |draft| {
            gaps(draft).is_empty()
        });
}

/// The blocks with two walkable tiles on one diagonal and none on the other.
fn checkered(draft: &Draft) -> Bits {
    let walkable = Bits::walkable(draft);
    let differs = |step| walkable.neighbours(step).with(&walkable, |a, b| a ^ b);
    differs(IVec2::X)
        .and(&differs(IVec2::Y))
        .without(&differs(IVec2::ONE))
}

/// Those of them with some rock that may be dug.
fn gaps(draft: &Draft) -> Bits {
    let walkable = Bits::walkable(draft);
    let rock = Bits::all(draft).without(&walkable).without(&draft.reserved);
    checkered(draft).and(&BLOCK.iter().fold(rock.clone(), |blocks, &step| {
        blocks.or(&rock.neighbours(step))
    }))
}

/// Says whether there were any.
fn open_gaps(draft: &mut Draft, rng: &mut Rng) -> bool {
    let editable = draft.editable();
    let mut blocks: Vec<usize> = checkered(draft).iter().collect();
    let mut has_dug = false;
    while let Some(block) = blocks.pop() {
        let cells = BLOCK.map(|step| draft.step(block, step));
        let mut corners = match cells.map(|cell| draft[cell].is_walkable()) {
            [true, false, false, true] => [cells[1], cells[2]],
            [false, true, true, false] => [cells[0], cells[3]],
            _ => continue,
        };
        corners.swap(0, rng.below(2));
        // A map with no rim may have gaps that only a tile of the outermost ring can open.
        if corners.map(|cell| editable.contains(cell)) == [false, true] {
            corners.reverse();
        }
        if let Some(cell) = corners.into_iter().find(|&c| !draft.reserved.contains(c)) {
            draft.put(cell, Tile::Floor);
            has_dug = true;
            blocks.extend(BLOCK.map(|step| draft.step(cell, -step)));
        }
    }
    has_dug
}
