//! Paths and fields where steps have costs.
//!
//! Costs are whole numbers of small units, so a ring of buckets takes the place of a heap.

use std::hint::select_unpredictable;

use glam::IVec2;

use super::{
    Moves, QueryError,
    moves::{CORNERS, DIAGONAL, StepTable, UNIT, pack, slots, standing, unpack},
};
use crate::{
    grid::{SIDES, Tile},
    level::Layout,
};

/// Ways that cost more than about 4 million are out of reach.
const MOST: u32 = 1 << 29;

#[derive(Clone, Debug, Default)]
struct Search {
    moves: Moves,
    has_true_diagonals: bool,
    limit: Option<f32>,
    table: StepTable,
    /// Each with the number of its entries that are in use.
    buckets: Vec<(Vec<u32>, usize)>,
}

impl Search {
    /// The dearest step must not reach round the ring.
    fn begin(&mut self, layout: &Layout, ring: usize) {
        self.table.begin(layout);
        self.buckets.resize_with(ring, Default::default);
    }

    fn limit(&self) -> u32 {
        self.limit
            .map_or(MOST, |limit| ((limit * UNIT as f32) as u32).min(MOST))
    }

    fn diagonal(&self) -> u32 {
        if self.has_true_diagonals {
            DIAGONAL
        } else {
            UNIT
        }
    }

    fn push(&mut self, bucket: u32, pos: IVec2) {
        let ring = self.buckets.len();
        let (entries, count) = &mut self.buckets[bucket as usize & (ring - 1)];
        slots(entries, *count)[0] = pack(pos);
        *count += 1;
    }

    /// The next tile on the cheapest way down from `pos`, a straight step if that is as good.
    fn downhill(&self, pos: IVec2, cost: impl Fn(IVec2) -> u8) -> Option<IVec2> {
        let here = self.table.get(pos)?;
        let leads_down = |next: IVec2, length: u32| {
            self.table
                .get(next)
                .is_some_and(|below| below < here && below + length * u32::from(cost(next)) <= here)
        };
        // The search reached every passable tile beside a diagonal that it took.
        let is_legal = |next: IVec2| {
            self.moves == Moves::Eight
                && [next.with_x(pos.x), next.with_y(pos.y)]
                    .iter()
                    .all(|&it| self.table.get(it).is_some())
        };
        let (mut straight, mut diagonal) = (
            SIDES.iter().map(|side| pos + side),
            CORNERS.iter().map(|corner| pos + corner.0),
        );
        straight
            .find(|&next| leads_down(next, UNIT))
            .or_else(|| diagonal.find(|&next| leads_down(next, self.diagonal()) && is_legal(next)))
    }
}

/// Finds the cheapest paths. As with a [`Pathfinder`](super::Pathfinder), it keeps its memory and the
/// time follows the area searched.
///
/// A step costs what its rule says of the tile that it leads onto, from 1 to 255. 0 blocks the way.
///
/// ```
/// use dungeon_gen::{Recipe, query::{CostFinder, Moves}, steps::Patches};
///
/// let map = Recipe::cave().with_step(Patches::new("mud")).generate(7)?;
/// let mut finder = CostFinder::new(Moves::Eight).with_true_diagonals();
/// let (path, cost) = finder.path(&map, map.start(), map.goal(), map.costs()).unwrap();
/// assert!(cost > path.len() as f32);
/// # Ok::<(), dungeon_gen::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct CostFinder {
    search: Search,
    path: Vec<IVec2>,
}

impl CostFinder {
    /// With no limit, and diagonal steps that cost as much as straight ones.
    pub fn new(moves: Moves) -> Self {
        Self {
            search: Search {
                moves,
                ..Search::default()
            },
            path: Vec::new(),
        }
    }

    /// Makes diagonal steps cost 1.414 times as much.
    pub fn with_true_diagonals(mut self) -> Self {
        self.search.has_true_diagonals = true;
        self
    }

    /// Gives up on paths that cost more than `cost`.
    pub fn with_limit(mut self, cost: f32) -> Self {
        self.search.limit = Some(cost);
        self
    }

    /// A cheapest path, with `from` first and `to` last, and its cost. `None` if there is none, or if
    /// either end is off the map or blocked. [`Layout::costs`] is the usual rule.
    pub fn path(
        &mut self,
        layout: &Layout,
        from: IVec2,
        to: IVec2,
        cost: impl Fn(IVec2, Tile) -> u8,
    ) -> Option<(&[IVec2], f32)> {
        let passable = |pos, tile| cost(pos, tile) > 0;
        standing(layout, from, &passable)
            .and(standing(layout, to, &passable))
            .ok()?;
        // Two copies of the search, so that neither tests for diagonals.
        let total = match self.search.moves {
            Moves::Four => self.run(layout, Moves::Four, to, from, &cost),
            Moves::Eight => self.run(layout, Moves::Eight, to, from, &cost),
        }?;
        // The search ran backwards, so downhill is forwards.
        let next = |&pos: &IVec2| {
            self.search
                .downhill(pos, |pos| cost(pos, layout[layout.cell(pos)]))
        };
        self.path.clear();
        self.path.extend(std::iter::successors(Some(from), next));
        Some((&self.path, total as f32 / UNIT as f32))
    }

    /// A*, depth first within each bucket.
    #[inline(always)]
    fn run(
        &mut self,
        layout: &Layout,
        moves: Moves,
        from: IVec2,
        to: IVec2,
        cost: &impl Fn(IVec2, Tile) -> u8,
    ) -> Option<u32> {
        const WIDTH: u32 = 64;
        const RING: usize = 1024;
        let search = &mut self.search;
        search.begin(layout, RING);
        let (diagonal, base) = (search.diagonal(), search.table.base);
        let guess = |pos: IVec2| {
            let apart = (to - pos).abs().as_uvec2();
            match moves {
                Moves::Four => UNIT * apart.element_sum(),
                Moves::Eight => {
                    UNIT * apart.max_element() + (diagonal - UNIT) * apart.min_element()
                }
            }
        };
        let (mut bucket, mut waiting) = (guess(from) / WIDTH, 1);
        // Only a way that costs less than this is of interest.
        let (mut bound, mut found) = (search.limit() + 1, None);
        search.table.marks[layout.cell(from)] = base;
        search.push(bucket, from);
        let (marks, buckets) = (
            &mut search.table.marks[..layout.cell_count()],
            &mut search.buckets[..RING],
        );
        while waiting > 0 && bucket * WIDTH < bound {
            let (entries, count) = &mut buckets[bucket as usize % RING];
            if *count == 0 {
                bucket += 1;
                continue;
            }
            (*count, waiting) = (*count - 1, waiting - 1);
            let (packed, pos) = (
                entries[*count],
                unpack(entries[*count], layout.bounds().min),
            );
            let (cell, left) = (layout.cell(pos), guess(pos));
            let spent = marks[cell] - base;
            if (spent + left) / WIDTH != bucket || spent + left >= bound {
                continue;
            }
            if left == 0 {
                (bound, found) = (spent, Some(spent));
                continue;
            }
            let toll = u32::from(cost(pos, layout[cell]));
            // Whether a neighbour gets cheaper is a coin toss, so no branch asks.
            let (mut better, mut kept) = ([(0, 0); 8], 0);
            moves.each(
                layout,
                pos,
                &|pos, tile| cost(pos, tile) > 0,
                |step, cell, legal| {
                    let total = spent + toll * if step.x * step.y == 0 { UNIT } else { diagonal };
                    // Marks of earlier searches wrap around to huge costs.
                    let is_better = legal & (marks[cell].wrapping_sub(base) > total);
                    marks[cell] = select_unpredictable(is_better, base + total, marks[cell]);
                    better[kept % 8] = (packed.wrapping_add(pack(step)), total);
                    kept += usize::from(is_better);
                },
            );
            for &(packed, total) in &better[..kept] {
                let (entries, count) = &mut buckets[((total
                    + guess(unpack(packed, layout.bounds().min)))
                    / WIDTH) as usize
                    % RING];
                slots(entries, *count)[0] = packed;
                *count += 1;
            }
            waiting += kept;
        }
        for later in bucket as usize..bucket as usize + RING {
            if waiting == 0 {
                break;
            }
            waiting -= std::mem::take(&mut buckets[later % RING].1);
        }
        search.table.top = base + (bucket + RING as u32) * WIDTH;
        found
    }
}

/// What it costs to get from each tile to the best of some sources, by the rules of a [`CostFinder`].
/// One field steers any number of monsters, towards something or [away](CostField::flee).
///
/// ```
/// use dungeon_gen::{Recipe, query::{CostField, Moves}};
///
/// let map = Recipe::cave().generate(7)?;
/// let (mut chase, mut escape) = (CostField::new(Moves::Four), CostField::new(Moves::Four));
/// chase.compute(&map, [(map.start(), 0.0)], map.costs())?;
/// escape.flee(&map, &chase, map.costs());
/// let rat = map.route().unwrap()[3];
/// assert!(chase.get(chase.downhill(rat).unwrap()) < chase.get(escape.downhill(rat).unwrap()));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct CostField {
    search: Search,
    /// The cost of a step onto each cell that was reached.
    tolls: Vec<u8>,
    /// The tiles reached, cheapest first to within one step.
    reached: Vec<u32>,
    /// Likewise, the sources with their values.
    sources: Vec<(u32, IVec2)>,
    /// The value that 0 units stand for, and the most units that count.
    lowest: f32,
    limit: u32,
}

impl CostField {
    /// An empty field with no limit, and diagonal steps that cost as much as straight ones.
    pub fn new(moves: Moves) -> Self {
        Self {
            search: Search {
                moves,
                ..Search::default()
            },
            ..Self::default()
        }
    }

    /// Makes diagonal steps cost 1.414 times as much.
    pub fn with_true_diagonals(mut self) -> Self {
        self.search.has_true_diagonals = true;
        self
    }

    /// Leaves out tiles whose value is more than `cost` above the best source's.
    pub fn with_limit(mut self, cost: f32) -> Self {
        self.search.limit = Some(cost);
        self
    }

    /// Measures from `sources`, replacing what the field held. Each has a value, to which the cost of the
    /// way there is added: a source of -10 is worth going 10 further for than one of 0.
    ///
    /// # Errors
    ///
    /// If a source is off the map or blocked. The field is then empty.
    pub fn compute(
        &mut self,
        layout: &Layout,
        sources: impl IntoIterator<Item = (IVec2, f32)>,
        cost: impl Fn(IVec2, Tile) -> u8,
    ) -> Result<(), QueryError> {
        self.sources.clear();
        self.sources.extend(
            sources
                .into_iter()
                .map(|(pos, value)| (value.to_bits(), pos)),
        );
        let checked = self
            .sources
            .iter()
            .try_for_each(|it| standing(layout, it.1, &|pos, tile| cost(pos, tile) > 0).map(drop));
        self.sources
            .retain(|it| checked.is_ok() && f32::from_bits(it.0).is_finite());
        self.lowest = self
            .sources
            .iter()
            .map(|it| f32::from_bits(it.0))
            .fold(f32::MAX, f32::min);
        for (value, _) in &mut self.sources {
            *value = ((f32::from_bits(*value) - self.lowest) * UNIT as f32).round() as u32;
        }
        self.sources.sort_unstable_by_key(|it| it.0);
        self.spread(layout, Some(self.search.limit()), cost);
        checked
    }

    /// Makes a field whose way downhill leads away from the sources of `danger`, on the tiles that that has
    /// reached. Distant places count for more than the way there costs, so a monster that is driven
    /// towards a dead end turns off, or breaks out, while it can.
    pub fn flee(&mut self, layout: &Layout, danger: &Self, cost: impl Fn(IVec2, Tile) -> u8) {
        let lure = |units: u32| units + units / 5;
        let tiles = danger
            .reached
            .iter()
            .rev()
            .map(|&packed| danger.search.table.unpack(packed));
        let tiles = tiles.filter_map(|pos| Some((danger.units(pos)?, pos)));
        let farthest = tiles.clone().next().map_or(0, |it| lure(it.0 + UNIT));
        let is_open = |it: &(u32, IVec2)| layout.get(it.1).is_some_and(|tile| cost(it.1, tile) > 0);
        self.sources.clear();
        self.sources.extend(
            tiles
                .filter(is_open)
                .map(|(units, pos)| (farthest - lure(units), pos)),
        );
        self.lowest = -(farthest as f32) / UNIT as f32;
        self.spread(layout, None, cost);
    }

    /// With no `limit`, it keeps to the tiles of the sources.
    fn spread(&mut self, layout: &Layout, limit: Option<u32>, cost: impl Fn(IVec2, Tile) -> u8) {
        self.limit = limit.unwrap_or(2 * MOST);
        match (self.search.moves, limit.is_none()) {
            (Moves::Four, false) => self.run::<false>(layout, Moves::Four, &cost),
            (Moves::Four, true) => self.run::<true>(layout, Moves::Four, &cost),
            (Moves::Eight, false) => self.run::<false>(layout, Moves::Eight, &cost),
            (Moves::Eight, true) => self.run::<true>(layout, Moves::Eight, &cost),
        }
    }

    /// No step is cheaper than a bucket is wide, so the order within one does not matter.
    #[inline(always)]
    fn run<const KEEPS_TO_SOURCES: bool>(
        &mut self,
        layout: &Layout,
        moves: Moves,
        cost: &impl Fn(IVec2, Tile) -> u8,
    ) {
        const RING: usize = 512;
        let search = &mut self.search;
        search.begin(layout, RING);
        self.tolls
            .resize(self.tolls.len().max(layout.cell_count()), 0);
        self.reached.clear();
        let (base, diagonal, limit) = (search.table.base, search.diagonal(), self.limit);
        self.sources.retain(|it| it.0 <= limit);
        for &(value, pos) in &self.sources {
            let mark = &mut search.table.marks[layout.cell(pos)];
            *mark = base + mark.wrapping_sub(base).min(value);
        }
        let (mut sources, mut bucket, mut waiting, mut now) =
            (self.sources.iter().peekable(), 0, 0, Vec::new());
        while waiting > 0 || sources.peek().is_some() {
            if waiting == 0 {
                bucket = sources
                    .peek()
                    .map_or(0, |it| it.0 / UNIT)
                    .saturating_sub(2)
                    .max(bucket);
            }
            // A little ahead, since they are only nearly in order.
            while let Some(&(value, pos)) = sources.next_if(|it| it.0 / UNIT < bucket + 4) {
                if search.table.marks[layout.cell(pos)] == base + value {
                    search.push(value / UNIT, pos);
                    waiting += 1;
                }
            }
            let (marks, buckets) = (
                &mut search.table.marks[..layout.cell_count()],
                &mut search.buckets[..RING],
            );
            let (entries, count) = &mut buckets[bucket as usize % RING];
            let count = std::mem::take(count);
            std::mem::swap(entries, &mut now);
            waiting -= count;
            for &packed in &now[..count] {
                let pos = unpack(packed, layout.bounds().min);
                let (cell, mut open) = (layout.cell(pos), [(0, 0, false); 8]);
                let spent = marks[cell] - base;
                if spent / UNIT != bucket || spent > limit {
                    continue;
                }
                self.tolls[cell] = cost(pos, layout[cell]);
                self.reached.push(packed);
                let mut next = 0;
                moves.each(
                    layout,
                    pos,
                    &|pos, tile| cost(pos, tile) > 0,
                    |step, cell, legal| {
                        open[next] = (packed.wrapping_add(pack(step)), cell, legal);
                        next += 1;
                    },
                );
                // Whether a neighbour gets cheaper is a coin toss, so no branch asks.
                for (four, length) in open
                    .as_chunks::<4>()
                    .0
                    .iter()
                    .zip([UNIT, diagonal])
                    .take(next / 4)
                {
                    let total = spent + length * u32::from(self.tolls[cell]);
                    let (entries, count) = &mut buckets[(total / UNIT) as usize % RING];
                    let (slots, mut kept) = (slots(entries, *count), 0);
                    for &(packed, cell, legal) in four {
                        let old = marks[cell];
                        let is_better = legal
                            & if KEEPS_TO_SOURCES {
                                old > base + total
                            } else {
                                old.wrapping_sub(base) > total
                            };
                        marks[cell] = select_unpredictable(is_better, base + total, old);
                        slots[kept] = packed;
                        kept += usize::from(is_better);
                    }
                    (*count, waiting) = (*count + kept, waiting + kept);
                }
            }
            std::mem::swap(&mut buckets[bucket as usize % RING].0, &mut now);
            bucket += 1;
        }
        search.table.top = base + (bucket + RING as u32) * UNIT;
    }

    #[inline]
    fn units(&self, pos: IVec2) -> Option<u32> {
        self.search
            .table
            .get(pos)
            .filter(|&units| units <= self.limit)
    }

    /// The value at `pos`. `None` if it is blocked, cut off, past the limit or off the map.
    #[inline]
    pub fn get(&self, pos: IVec2) -> Option<f32> {
        Some(self.lowest + self.units(pos)? as f32 / UNIT as f32)
    }

    /// The next tile on the best way from `pos`. `None` where it is best to stay, and where
    /// [`CostField::get`] is.
    pub fn downhill(&self, pos: IVec2) -> Option<IVec2> {
        self.units(pos)?;
        self.search
            .downhill(pos, |pos| self.tolls[self.search.table.cell(pos)])
    }
}
