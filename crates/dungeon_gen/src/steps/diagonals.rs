//! Opening the places where two walkable tiles touch only at a corner.

use crate::{Draft, Rng, Tile, bits::Bits};

pub(super) fn run(draft: &mut Draft, rng: &mut Rng) {
    let (stride, editable) = (draft.stride(), draft.editable());
    // Each 2x2 block is known by its bottom-left cell.
    let walkable = Bits::walkable(draft);
    let differs = |offset: usize| {
        walkable
            .neighbours(offset as isize)
            .with(&walkable, |a, b| a ^ b)
    };
    let checkered = differs(1)
        .and(&differs(stride))
        .without(&differs(stride + 1));
    let mut blocks: Vec<usize> = checkered.iter().collect();
    while let Some(block) = blocks.pop() {
        let cells = [block, block + 1, block + stride, block + stride + 1];
        let mut corners = match cells.map(|cell| draft.cells[cell].is_walkable()) {
            [true, false, false, true] => [cells[1], cells[2]],
            [false, true, true, false] => [cells[0], cells[3]],
            _ => continue,
        };
        corners.swap(0, rng.below(2));
        // A map with no rim may have gaps that only a tile of the outermost ring can open.
        corners.sort_by_key(|&cell| !editable.contains(cell));
        if let Some(cell) = corners.into_iter().find(|&c| !draft.reserved.contains(c)) {
            draft.put(cell, Tile::Floor);
            blocks.extend([cell, cell - 1, cell - stride, cell - stride - 1]);
        }
    }
}
