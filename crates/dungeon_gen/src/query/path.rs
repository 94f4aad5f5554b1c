//! The shortest way between two tiles.

use glam::IVec2;

use super::{
    Moves,
    moves::{StepTable, standing},
};
use crate::{Layout, Tile};

/// Finds shortest paths. It keeps its memory, so repeated searches allocate nothing, and the time
/// taken follows the area searched, not the map.
///
/// ```
/// use dungeon_gen::{Recipe, query::{Moves, Pathfinder}};
///
/// let map = Recipe::maze().generate(7)?;
/// let mut finder = Pathfinder::new(Moves::Eight);
/// let boulder = map.route().unwrap()[5];
/// let path = finder.path(&map, map.start(), map.goal(), |pos, tile| {
///     !tile.blocks_movement() && pos != boulder
/// });
/// assert_eq!(path, None);
/// # Ok::<(), dungeon_gen::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Pathfinder {
    moves: Moves,
    limit: Option<u32>,
    table: StepTable,
    /// The open tiles of A*, by estimated path length modulo 4. A step adds at most 2 to the
    /// estimate, so these few stacks do the work of a heap.
    open: [Vec<IVec2>; 4],
    path: Vec<IVec2>,
}

impl Pathfinder {
    /// A pathfinder with no limit.
    pub fn new(moves: Moves) -> Self {
        Self {
            moves,
            ..Self::default()
        }
    }

    /// Gives up on paths of more than `steps`. Without a limit, a search for a tile that is cut off
    /// visits everything in reach.
    pub fn with_limit(mut self, steps: u32) -> Self {
        self.limit = Some(steps);
        self
    }

    /// A shortest path over `passable` tiles, with `from` first and `to` last. `None` if there is
    /// none, or if either end is off the map or not passable.
    ///
    /// [`passable`](super::passable) is the usual rule. It is asked only about tiles on the map.
    pub fn path(
        &mut self,
        layout: &Layout,
        from: IVec2,
        to: IVec2,
        passable: impl Fn(IVec2, Tile) -> bool,
    ) -> Option<&[IVec2]> {
        let first = standing(layout, from, &passable).ok()?;
        standing(layout, to, &passable).ok()?;
        self.table.begin(layout);
        self.open.iter_mut().for_each(Vec::clear);

        let (moves, base) = (self.moves, self.table.base);
        let marks = &mut self.table.marks[..layout.cells.len()];
        let mut length = moves.length(to - from);
        marks[first] = base;
        self.open[length as usize % 4].push(from);
        let found = loop {
            let Some(pos) = self.open[length as usize % 4].pop() else {
                length += 1;
                if self.open.iter().all(Vec::is_empty) {
                    break false;
                }
                continue;
            };
            if self.limit.is_some_and(|limit| length > limit) {
                break false;
            }
            if pos == to {
                break true;
            }
            let steps = length - moves.length(to - pos);
            if marks[layout.index(pos)] != base + steps {
                // A shorter way to this tile came up after it was queued.
                continue;
            }
            moves.each(layout, pos, &passable, |next, cell, legal| {
                // Marks of earlier searches wrap around to huge step counts.
                if legal & (marks[cell].wrapping_sub(base) > steps + 1) {
                    marks[cell] = base + steps + 1;
                    let estimate = steps + 1 + moves.length(to - next);
                    self.open[estimate as usize % 4].push(next);
                }
            });
        };
        self.table.top = base + length + 1;

        found.then(|| {
            let back = std::iter::successors(Some(to), |&pos| self.table.downhill(pos, moves));
            self.path.clear();
            self.path.extend(back);
            self.path.reverse();
            &self.path[..]
        })
    }
}

impl Layout {
    /// A shortest four-way path over floor and unlocked doors, with `from` first and `to` last.
    /// See [`Pathfinder`] for other rules and for repeated searches.
    pub fn path(&self, from: IVec2, to: IVec2) -> Option<Vec<IVec2>> {
        let mut finder = Pathfinder::default();
        finder.path(self, from, to, super::passable)?;
        Some(finder.path)
    }
}
