//! Breadth-first search over the walkable tiles, as the steps need it.
//!
//! Unlike a [`DistanceField`](crate::query::DistanceField), it keeps no distance for each tile and
//! asks no caller what is passable, which halves its time and memory.

use glam::IVec2;

use crate::grid::{Bits, Grid, SIDES, Tile};

/// The cells in order of their walking distance from some sources. Buffers are kept between sweeps.
#[derive(Default)]
pub(crate) struct Flood {
    /// 1 for each cell that can be walked on and has not been reached, else 0.
    open: Vec<u8>,
    queue: Vec<u32>,
    /// Where in `queue` the cells of each distance begin, and where the last end.
    rings: Vec<u32>,
}

impl Flood {
    /// Measures from `sources` over all walkable tiles.
    pub fn sweep(&mut self, grid: &Grid, sources: impl IntoIterator<Item = usize>) {
        self.reset(grid, Tile::is_walkable);
        self.spread(grid, sources);
    }

    /// Forgets what was reached and blocks the tiles that are not `open`.
    #[inline]
    pub fn reset(&mut self, grid: &Grid, open: impl Fn(Tile) -> bool) {
        self.open.clear();
        self.open
            .extend(grid[..].iter().map(|&tile| u8::from(open(tile))));
        if self.queue.len() < self.open.len() {
            // Zeroed memory costs nothing until the search gets to it.
            self.queue = vec![0; self.open.len()];
        }
        self.rings.clear();
        self.rings.push(0);
    }

    /// Measures from `sources` over the members of `open`, whatever their tiles.
    pub fn sweep_within(
        &mut self,
        grid: &Grid,
        open: &Bits,
        sources: impl IntoIterator<Item = usize>,
    ) {
        self.reset(grid, |_| false);
        open.iter().for_each(|cell| self.set_open(cell, true));
        self.spread(grid, sources);
    }

    /// The cells reached, as a set.
    pub fn reached_set(&self, grid: &Grid) -> Bits {
        self.set_between(grid, 0, usize::MAX)
    }

    /// The cells from `nearest` to `farthest` steps away, as a set.
    pub fn set_between(&self, grid: &Grid, nearest: usize, farthest: usize) -> Bits {
        Bits::of(
            grid,
            self.between(nearest, farthest)
                .iter()
                .map(|&cell| cell as usize),
        )
    }

    /// The steps to each cell; `u32::MAX` for those that were not reached.
    pub fn steps(&self, grid: &Grid) -> Vec<u32> {
        let mut steps = vec![u32::MAX; grid.cell_count()];
        for ring in 0..self.rings.len() - 1 {
            self.between(ring, ring)
                .iter()
                .for_each(|&cell| steps[cell as usize] = ring as u32);
        }
        steps
    }

    /// The steps to `cell`, if it was reached.
    pub fn steps_to(&self, cell: usize) -> Option<usize> {
        Some(self.farthest(|reached| reached == cell)?.1)
    }

    /// Lets the search into a cell that it has not reached, or keeps it out.
    pub fn set_open(&mut self, cell: usize, open: bool) {
        self.open[cell] = u8::from(open);
    }

    /// Carries on from those of `sources` that are still open.
    pub fn spread(&mut self, grid: &Grid, sources: impl IntoIterator<Item = usize>) {
        let mut head = self.reached().len();
        let mut tail = head;
        let (open, queue) = (&mut self.open[..], &mut self.queue[..]);
        for source in sources {
            queue[tail] = source as u32;
            tail += usize::from(std::mem::take(&mut open[source]));
        }
        // Which neighbours are new is a coin toss, so no branch asks. For each set of them, a table
        // holds their offsets, packed to the front, and their number.
        let offsets = SIDES.map(|side| grid.numbering().offset(side) as u32);
        let mut table = [([0; 4], 0); 16];
        for (set, (packed, count)) in table.iter_mut().enumerate() {
            for (side, offset) in offsets.into_iter().enumerate() {
                packed[*count] = offset;
                *count += set >> side & 1;
            }
        }
        let row = offsets[3].max(1) as usize;
        let sides = [row - 1, row + 1, 0, 2 * row];
        while head < tail {
            let ring = head..tail;
            head = tail;
            self.rings.push(tail as u32);
            for n in ring {
                let cell = queue[n];
                // One check of the bounds serves all four.
                let around = &mut open[cell as usize - row..][..=2 * row];
                let [left, right, down, up] =
                    sides.map(|side| usize::from(std::mem::take(&mut around[side])));
                let (packed, count) = table[(left + 2 * right + 4 * (down + 2 * up)) % 16];
                queue[tail..][..4].copy_from_slice(&packed.map(|by| cell.wrapping_add(by)));
                tail += count;
            }
        }
    }

    /// The cells reached, nearest first.
    pub fn reached(&self) -> &[u32] {
        self.between(0, usize::MAX)
    }

    /// The cells from `nearest` to `farthest` steps away, both included.
    pub fn between(&self, nearest: usize, farthest: usize) -> &[u32] {
        let place = |ring: usize| self.rings[ring.min(self.rings.len() - 1)] as usize;
        &self.queue[place(nearest)..place(farthest.saturating_add(1).max(nearest))]
    }

    /// The farthest reached cell that passes `test`, and its distance.
    pub fn farthest(&self, test: impl Fn(usize) -> bool) -> Option<(usize, usize)> {
        let place = self
            .reached()
            .iter()
            .rposition(|&cell| test(cell as usize))?;
        let distance = self.rings.partition_point(|&first| first as usize <= place) - 1;
        Some((self.queue[place] as usize, distance))
    }

    /// Whether `cell` is open and was not reached.
    pub fn has_missed(&self, cell: usize) -> bool {
        self.open[cell] == 1
    }

    /// An open cell that was not reached.
    pub fn missed(&self) -> Option<usize> {
        // The first test is a fast search for one byte.
        self.open
            .contains(&1)
            .then(|| self.open.iter().position(|&open| open == 1))?
    }

    /// A shortest way from `cell` back to a source; nothing if it was not reached. Over open
    /// ground it keeps near the straight line.
    pub fn way_back(&self, grid: &Grid, cell: usize) -> impl Iterator<Item = usize> {
        let first = self.farthest(|reached| reached == cell);
        let way = std::iter::successors(first, |&(cell, distance)| {
            let nearer = distance.checked_sub(1)?;
            let mut ring = self.between(nearer, nearer).iter();
            let (cell, row) = (cell as u32, grid.numbering().offset(IVec2::Y) as u32);
            let is_beside = |&&other: &&u32| {
                let apart = other.abs_diff(cell);
                (apart == 1) | (apart == row)
            };
            let next = if distance % 2 == 0 {
                ring.find(is_beside)
            } else {
                ring.rfind(is_beside)
            };
            Some((*next? as usize, nearer))
        });
        way.map(|(cell, _)| cell)
    }
}

/// Small searches whose cost follows what they reach, not the size of the map.
pub(crate) struct Nearby {
    /// All false between searches.
    seen: Vec<bool>,
    cells: Vec<u32>,
}

impl Nearby {
    pub fn new(grid: &Grid) -> Self {
        Self {
            seen: vec![false; grid.cell_count()],
            cells: vec![0],
        }
    }

    /// The cells within `steps` of `first`, nearest first. The list ends early at `until`.
    pub fn within(
        &mut self,
        grid: &Grid,
        first: usize,
        steps: u32,
        until: Option<usize>,
    ) -> &[u32] {
        let (seen, tiles) = (&mut self.seen[..], &grid[..]);
        (self.cells[0], seen[first]) = (first as u32, true);
        let mut ring = 0..1;
        for _ in 0..steps {
            let mut tail = ring.end;
            if self.cells.len() <= tail + 4 * ring.len() {
                self.cells.resize(2 * (tail + 4 * ring.len()), 0);
            }
            let cells = &mut self.cells[..];
            for n in ring.clone() {
                for side in grid.sides(cells[n] as usize) {
                    let is_new = tiles[side].is_walkable() & !seen[side];
                    seen[side] |= is_new;
                    cells[tail] = side as u32;
                    tail += usize::from(is_new);
                }
            }
            ring = ring.end..tail;
            if ring.is_empty() || until.is_some_and(|until| until != first && seen[until]) {
                break;
            }
        }
        let cells = &self.cells[..ring.end];
        cells.iter().for_each(|&cell| seen[cell as usize] = false);
        let last = cells[ring.clone()]
            .iter()
            .position(|&cell| Some(cell as usize) == until);
        &cells[..last.map_or(ring.end, |place| ring.start + place + 1)]
    }
}
