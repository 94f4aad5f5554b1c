//! Steps that spread terrain.

mod cover;
mod patches;
mod rivers;

pub use cover::Cover;
pub use patches::Patches;
pub use rivers::Rivers;

use super::common::can_block;
use crate::{
    draft::{Draft, Kind},
    grid::Tile,
};

/// Lays `kind` on the floor among `cells` where that spoils nothing, and leaves the others in the list.
fn spread(draft: &mut Draft, kind: Kind, cells: &mut Vec<usize>) {
    // A tile that holds a way open may be spare once its neighbours are gone.
    for _ in 0..if kind.tile == Tile::Floor { 1 } else { 4 } {
        cells.retain(|&cell| {
            let can_take = match kind.tile {
                Tile::Floor => {
                    matches!(draft[cell], Tile::Floor | Tile::Solid)
                        && !draft.sealed.contains(cell)
                        && (kind.is_harmless || !draft.reserved.contains(cell))
                }
                _ => can_block(draft, cell),
            };
            if can_take {
                draft.lay(cell, kind);
            }
            !can_take
        });
    }
    draft.end_frame();
}
