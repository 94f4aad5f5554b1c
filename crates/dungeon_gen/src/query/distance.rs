//! How far every tile is from the nearest of some sources.

use glam::IVec2;

use super::{
    Moves, QueryError,
    moves::{StepTable, pack, slots, standing, unpack},
};
use crate::{grid::Tile, level::Layout};

/// The steps from each tile to the nearest source, also known as a Dijkstra map. One field steers
/// any number of monsters. It keeps its memory, so recomputing allocates nothing, and the time
/// taken follows the area reached, not the map.
///
/// ```
/// use dungeon_gen::{Recipe, query::{self, DistanceField, Moves}};
///
/// let map = Recipe::maze().generate(7)?;
/// let route = map.route().unwrap();
/// let (player, monster) = (route[0], route[10]);
/// let mut scent = DistanceField::new(Moves::Four).with_limit(20);
/// scent.compute(&map, [player], query::passable)?;
/// assert_eq!(scent.get(monster), Some(10));
/// assert_eq!(scent.downhill(monster), Some(route[9]));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct DistanceField {
    moves: Moves,
    limit: Option<u32>,
    table: StepTable,
    /// The tiles reached, followed by spare room.
    queue: Vec<u32>,
    reached: usize,
}

impl DistanceField {
    /// An empty field with no limit.
    pub fn new(moves: Moves) -> Self {
        Self {
            moves,
            ..Self::default()
        }
    }

    /// Leaves out tiles that are more than `steps` away.
    pub fn with_limit(mut self, steps: u32) -> Self {
        self.limit = Some(steps);
        self
    }

    /// Measures from `sources` over `passable` tiles, replacing what the field held.
    ///
    /// [`passable`](super::passable) is the usual rule. It is asked only about tiles on the map.
    ///
    /// # Errors
    ///
    /// If a source is off the map or not passable. The field is then empty.
    pub fn compute(
        &mut self,
        layout: &Layout,
        sources: impl IntoIterator<Item = IVec2>,
        passable: impl Fn(IVec2, Tile) -> bool,
    ) -> Result<(), QueryError> {
        self.clear(layout);
        for source in sources {
            let cell = standing(layout, source, &passable).inspect_err(|_| self.clear(layout))?;
            if self.table.marks[cell] < self.table.base {
                self.table.marks[cell] = self.table.base;
                slots(&mut self.queue, self.reached)[0] = pack(source);
                self.reached += 1;
            }
        }
        // Two copies of the loop, so that neither tests for diagonals.
        match self.moves {
            Moves::Four => self.spread(layout, Moves::Four, &passable),
            Moves::Eight => {
                self.spread(layout, Moves::Eight, &passable);
                self.table.count_diagonals(
                    self.queue[..self.reached]
                        .iter()
                        .map(|&packed| unpack(packed, layout.bounds().min)),
                );
            }
        }
        Ok(())
    }

    fn clear(&mut self, layout: &Layout) {
        self.table.begin(layout);
        self.reached = 0;
    }

    #[inline(always)]
    fn spread(&mut self, layout: &Layout, moves: Moves, passable: &impl Fn(IVec2, Tile) -> bool) {
        let (marks, base) = (
            &mut self.table.marks[..layout.cell_count()],
            self.table.base,
        );
        let last = base.saturating_add(self.limit.unwrap_or(u32::MAX));
        let (mut head, mut tail, mut next_mark) = (0, self.reached, base);
        while head < tail {
            let packed = self.queue[head];
            let pos = unpack(packed, layout.bounds().min);
            head += 1;
            next_mark = marks[layout.cell(pos)] + 1;
            if next_mark > last {
                break;
            }
            let (slots, mut kept) = (slots(&mut self.queue, tail), 0);
            // Whether a neighbour is new is a coin toss, so no branch asks.
            moves.each(layout, pos, passable, |step, cell, legal| {
                let new = legal & (marks[cell] < base);
                marks[cell] = std::hint::select_unpredictable(new, next_mark, marks[cell]);
                slots[kept] = packed.wrapping_add(pack(step));
                kept += usize::from(new);
            });
            tail += kept;
        }
        self.table.top = next_mark;
        self.reached = tail;
    }

    /// The steps from `pos` to the nearest source. `None` if it is blocked, cut off, past the limit
    /// or off the map.
    #[inline]
    pub fn get(&self, pos: IVec2) -> Option<u32> {
        self.table.get(pos)
    }

    /// The next tile on a shortest way from `pos` to the nearest source. `None` on a source, and
    /// where [`DistanceField::get`] is.
    pub fn downhill(&self, pos: IVec2) -> Option<IVec2> {
        self.table.next(pos, self.moves)
    }

    /// Every tile that has a distance, nearest first.
    pub fn reached(&self) -> impl DoubleEndedIterator<Item = IVec2> + ExactSizeIterator {
        self.queue[..self.reached]
            .iter()
            .map(|&packed| self.table.unpack(packed))
    }
}

impl Layout {
    /// The four-way steps from each tile to the nearest of `sources`, over floor and unlocked
    /// doors. See [`DistanceField`] for other rules and for repeated use.
    ///
    /// # Errors
    ///
    /// If a source is off the map or blocks movement.
    pub fn distances(
        &self,
        sources: impl IntoIterator<Item = IVec2>,
    ) -> Result<DistanceField, QueryError> {
        let mut field = DistanceField::default();
        field.compute(self, sources, super::passable)?;
        Ok(field)
    }
}
