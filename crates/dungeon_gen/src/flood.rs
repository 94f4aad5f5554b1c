//! Breadth-first search over the walkable tiles, as the steps need it.

use crate::{Layout, Tile, bits::Bits};

const UNSEEN: u32 = u32::MAX;

/// Walking distances from some sources, with buffers that are kept between sweeps.
#[derive(Default)]
pub(crate) struct Flood {
    /// For each cell: 0 if it is blocked, `UNSEEN`, or one more than its distance.
    marks: Vec<u32>,
    queue: Vec<u32>,
    reached: usize,
}

impl Flood {
    /// Measures from `sources` over all walkable tiles.
    pub fn sweep(&mut self, layout: &Layout, sources: impl IntoIterator<Item = usize>) {
        self.reset(layout, Tile::is_walkable);
        self.spread(layout, sources);
    }

    /// Forgets all distances and blocks the tiles that are not `open`.
    #[inline]
    pub fn reset(&mut self, layout: &Layout, open: impl Fn(Tile) -> bool) {
        self.marks.clear();
        let marks = layout.cells.iter();
        self.marks
            .extend(marks.map(|&tile| if open(tile) { UNSEEN } else { 0 }));
        if self.queue.len() < self.marks.len() {
            // Zeroed memory costs nothing until the search gets to it.
            self.queue = vec![0; self.marks.len()];
        }
        self.reached = 0;
    }

    /// Keeps the search out of one more cell.
    pub fn block(&mut self, index: usize) {
        self.marks[index] = 0;
    }

    /// Carries on from more sources, which may be blocked tiles, into what is still unseen.
    pub fn spread(&mut self, layout: &Layout, sources: impl IntoIterator<Item = usize>) {
        let (marks, queue) = (&mut self.marks[..], &mut self.queue[..]);
        let (mut head, mut tail) = (self.reached, self.reached);
        for source in sources {
            if matches!(marks[source], 0 | UNSEEN) {
                marks[source] = 1;
                queue[tail] = source as u32;
                tail += 1;
            }
        }
        let stride = layout.stride();
        while head < tail {
            let index = queue[head] as usize;
            head += 1;
            let next = marks[index] + 1;
            // Whether a neighbour is new is a coin toss, so no branch asks.
            for side in [index - 1, index + 1, index - stride, index + stride] {
                let mark = marks[side];
                marks[side] = if mark == UNSEEN { next } else { mark };
                queue[tail] = side as u32;
                tail += usize::from(mark == UNSEEN);
            }
        }
        self.reached = tail;
    }

    /// The steps from the nearest source, if `index` was reached.
    #[inline]
    pub fn distance(&self, index: usize) -> Option<u32> {
        let mark = self.marks[index];
        (!matches!(mark, 0 | UNSEEN)).then(|| mark - 1)
    }

    /// The cells reached, nearest first.
    pub fn reached(&self) -> &[u32] {
        &self.queue[..self.reached]
    }

    /// An open cell that was not reached.
    pub fn missed(&self) -> Option<usize> {
        self.marks.iter().position(|&mark| mark == UNSEEN)
    }

    /// A shortest way from `index`, which was reached, back to a source.
    pub fn way_back(&self, layout: &Layout, index: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(index), |&at| {
            let nearer = self.distance(at)?.checked_sub(1);
            let sides = layout.sides(at).into_iter();
            sides
                .filter(|_| nearer.is_some())
                .find(|&side| self.distance(side) == nearer)
        })
    }
}

/// Small searches whose cost follows what they reach, not the size of the map.
pub(crate) struct Nearby {
    /// Empty between searches.
    seen: Bits,
    cells: Vec<u32>,
}

impl Nearby {
    pub fn new(layout: &Layout) -> Self {
        Self {
            seen: Bits::empty(layout),
            cells: Vec::new(),
        }
    }

    /// The cells within `steps` of `first`, nearest first. The list ends early at `until`.
    pub fn within(
        &mut self,
        layout: &Layout,
        first: usize,
        steps: u32,
        until: Option<usize>,
    ) -> &[u32] {
        self.cells.clear();
        self.cells.push(first as u32);
        self.seen.insert(first);
        let mut ring = 0..1;
        'search: for _ in 0..steps {
            for n in ring.clone() {
                for side in layout.sides(self.cells[n] as usize) {
                    if layout.cells[side].is_walkable() && self.seen.insert(side) {
                        self.cells.push(side as u32);
                        if Some(side) == until {
                            break 'search;
                        }
                    }
                }
            }
            ring = ring.end..self.cells.len();
            if ring.is_empty() {
                break;
            }
        }
        for &cell in &self.cells {
            self.seen.remove(cell as usize);
        }
        &self.cells
    }
}
