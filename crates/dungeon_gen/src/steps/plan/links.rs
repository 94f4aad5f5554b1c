//! Reading the links between rooms back from the tiles.

use crate::{
    grid::Bits,
    level::{Layout, Room},
};

/// Each pair of `rooms` that a corridor joins, in rising order. `None` if a corridor
/// joins more than two.
pub(super) fn links_between(layout: &Layout, rooms: &[Room]) -> Option<Vec<[usize; 2]>> {
    let mut owners = vec![0u16; layout.cell_count()];
    let mut unseen = Bits::walkable(layout);
    for (room, number) in rooms.iter().zip(1..) {
        for cell in room.positions().map(|pos| layout.cell(pos)) {
            owners[cell] = number * u16::from(layout[cell].is_walkable());
            unseen.remove(cell);
        }
    }
    let (mut links, mut next) = (Vec::new(), 0);
    while let Some(first) = unseen.first_from(next) {
        let (mut corridor, mut ends) = (vec![first], Vec::new());
        unseen.remove(first);
        while let Some(cell) = corridor.pop() {
            for side in layout.sides(cell) {
                if unseen.contains(side) {
                    unseen.remove(side);
                    corridor.push(side);
                }
                ends.extend(
                    usize::from(owners[side])
                        .checked_sub(1)
                        .filter(|room| !ends.contains(room)),
                );
            }
        }
        match ends[..] {
            [] | [_] => {}
            [a, b] => links.push([a.min(b), a.max(b)]),
            _ => return None,
        }
        next = first;
    }
    links.sort_unstable();
    Some(links)
}
