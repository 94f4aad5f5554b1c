//! Keeping keys away from their gates.

use crate::{
    grid::{Bits, Grid},
    search::Nearby,
};

/// The fewest steps from a key to its own gate, where there is room for that.
pub(crate) const KEY_DISTANCE: u32 = 8;

/// Those of `tiles` that are `distance` or more steps from every cell of `gate`, and not on it.
pub(crate) fn away_from(
    grid: &Grid,
    mut tiles: Bits,
    gate: impl IntoIterator<Item = usize>,
    distance: u32,
) -> Bits {
    let mut nearby = Nearby::new(grid);
    for door in gate {
        for &cell in nearby.within(grid, door, distance.saturating_sub(1), None) {
            tiles.remove(cell as usize);
        }
    }
    tiles
}
