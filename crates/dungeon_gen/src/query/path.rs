//! The shortest way between two tiles.

use std::hint::select_unpredictable;

use glam::IVec2;

use super::{
    Moves,
    jumps::Jumps,
    moves::{StepTable, pack, slots, standing, unpack},
};
use crate::{grid::Tile, level::Layout};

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
    /// With true diagonals.
    jumps: Option<Jumps>,
    table: StepTable,
    stacks: [Vec<u32>; 2],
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

    /// Makes a diagonal step count as 1.414, towards the limit too.
    pub fn with_true_diagonals(mut self) -> Self {
        self.jumps = (self.moves == Moves::Eight).then(Jumps::default);
        self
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
        let moves = self.moves;
        standing(layout, from, &passable).ok()?;
        standing(layout, to, &passable).ok()?;
        if let Some(jumps) = &mut self.jumps {
            let limit = self.limit.unwrap_or(u32::MAX);
            let is_found = jumps.path(
                (layout, &mut self.table),
                [from, to],
                limit,
                &passable,
                &mut self.path,
            );
            return is_found.then_some(&self.path);
        }
        if moves == Moves::Eight && self.is_clear_line(layout, from, to, &passable) {
            return Some(&self.path);
        }
        // Two copies of the search, so that neither tests for diagonals.
        let found = match moves {
            Moves::Four => self.search(layout, Moves::Four, to, from, &passable),
            Moves::Eight => self.search(layout, Moves::Eight, to, from, &passable),
        };
        // The search ran backwards, so downhill is forwards.
        found.then(|| {
            if moves == Moves::Eight {
                self.table.count_diagonals_from(from, &mut self.path);
            }
            self.path.clear();
            self.path.extend(std::iter::successors(Some(from), |&pos| {
                self.table.next(pos, moves)
            }));
            &self.path[..]
        })
    }

    /// Tries the tiles along the straight line, which no path can beat.
    fn is_clear_line(
        &mut self,
        layout: &Layout,
        from: IVec2,
        to: IVec2,
        passable: &impl Fn(IVec2, Tile) -> bool,
    ) -> bool {
        let (offset, steps) = (
            (to - from).as_i64vec2(),
            i64::from(from.chebyshev_distance(to)),
        );
        let is_open = |pos| passable(pos, layout[layout.cell(pos)]);
        self.path.clear();
        self.path.push(from);
        steps <= self.limit.unwrap_or(u32::MAX).into()
            && (1..=steps).all(|n| {
                let last = self.path[self.path.len() - 1];
                let next =
                    from + ((2 * offset * n + offset.signum() * steps) / (2 * steps)).as_ivec2();
                self.path.push(next);
                [next, next.with_x(last.x), next.with_y(last.y)]
                    .into_iter()
                    .all(is_open)
            })
    }

    /// A* without a heap: it tries for a path of each length in turn.
    #[inline(always)]
    fn search(
        &mut self,
        layout: &Layout,
        moves: Moves,
        from: IVec2,
        to: IVec2,
        passable: &impl Fn(IVec2, Tile) -> bool,
    ) -> bool {
        self.table.begin(layout);
        let (marks, base) = (
            &mut self.table.marks[..layout.cell_count()],
            self.table.base,
        );
        marks[layout.cell(from)] = base;
        let [now, later] = self.stacks.each_mut();
        slots(now, 0)[0] = pack(from);
        let mut round = Round {
            marks,
            base,
            now,
            later,
            waiting: 1,
            length: moves.length(to - from),
        };

        let mut found = false;
        while !found && round.waiting > 0 && round.length <= self.limit.unwrap_or(u32::MAX) {
            found = round.run(layout, moves, to, passable);
            std::mem::swap(&mut round.now, &mut round.later);
            // With four moves, every step away must be made up for by another.
            round.length += if moves == Moves::Four { 2 } else { 1 };
        }
        self.table.top = base + round.length;
        found
    }
}

/// The search for a path of one length.
struct Round<'a> {
    marks: &'a mut [u32],
    base: u32,
    /// The tiles to go on from, and those that can only be on a longer path.
    now: &'a mut Vec<u32>,
    later: &'a mut Vec<u32>,
    /// How many there are of the first before a run, and of the second after it.
    waiting: usize,
    length: u32,
}

impl Round<'_> {
    /// Goes depth first, and says whether it got to `to`. With eight moves it marks every path of
    /// this length, for the straightest to be chosen.
    #[inline(always)]
    fn run(
        &mut self,
        layout: &Layout,
        moves: Moves,
        to: IVec2,
        passable: &impl Fn(IVec2, Tile) -> bool,
    ) -> bool {
        let (marks, base, length) = (&mut *self.marks, self.base, self.length);
        let (mut now_len, mut later_len, mut found) = (self.waiting, 0, false);
        while now_len > 0 && !(found && moves == Moves::Four) {
            now_len -= 1;
            let (now, later) = (slots(self.now, now_len), slots(self.later, later_len));
            let pos = unpack(now[0], layout.bounds().min);
            let (steps, left) = (marks[layout.cell(pos)] - base, moves.length(to - pos));
            if steps + left != length {
                // It is too early for this tile, or a shorter way to it has been followed.
                later[0] = now[0];
                later_len += usize::from(steps + left > length);
                continue;
            }
            if left == 0 {
                found = true;
                continue;
            }
            let (packed, mut nearer, mut farther) = (now[0], 0, 0);
            moves.each(layout, pos, passable, |step, cell, legal| {
                // Marks of earlier searches wrap around to huge step counts.
                let better = legal & (marks[cell].wrapping_sub(base) > steps + 1);
                let nears = moves.nears(to - pos, step);
                marks[cell] = select_unpredictable(better, base + steps + 1, marks[cell]);
                let next = packed.wrapping_add(pack(step));
                (now[nearer], later[farther]) = (next, next);
                nearer += usize::from(better & nears);
                farther += usize::from(better & !nears);
            });
            (now_len, later_len) = (now_len + nearer, later_len + farther);
        }
        self.waiting = later_len;
        found
    }
}

impl Layout {
    /// A shortest four-way path over floor and unlocked doors, with `from` first and `to` last.
    /// See [`Pathfinder`] for other rules and for repeated searches.
    pub fn shortest_path(&self, from: IVec2, to: IVec2) -> Option<Vec<IVec2>> {
        let mut finder = Pathfinder::default();
        finder.path(self, from, to, super::passable)?;
        Some(finder.path)
    }
}
