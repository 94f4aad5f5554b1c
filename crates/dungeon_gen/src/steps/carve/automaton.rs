//! The random-order cellular automaton behind the labyrinth.
//!
//! The map is cut into up to 16x16 blocks, and each block gets one bit lane of a 256-bit vector:
//! element = row of blocks, bit = column of blocks. One random update then rewrites the same site
//! of every block. Those cells are never neighbours, so it equals that many updates in a row.

use fearless_simd::{Level, Simd, dispatch, prelude::*, u8x32, u16x16};
use glam::IVec2;

use crate::{
    draft::Draft,
    error::StepError,
    grid::{Tile, add},
    level::Layout,
    rng::{Rng, scale},
    steps::contract::{Contract, NoFloor, Scale},
};

/// Fills the map with coin tosses, then rewrites one random tile after another by a rule. Edges
/// wrap around.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
#[cfg_attr(feature = "reflect", derive(bevy_reflect::Reflect))]
pub struct Automaton {
    /// 0 to 1023. A tile becomes wall when bit *n* is set, where *n* counts the walls in its 3x3
    /// block. The default, 24, gives winding corridors.
    pub rule: u16,
    /// Updates for each tile of the map, up to 100.
    pub sweeps: u32,
}

impl Default for Automaton {
    fn default() -> Self {
        Self {
            rule: 24,
            sweeps: 30,
        }
    }
}

/// Blocks share their order of updates, and smaller ones than this would come out alike.
const MIN_BLOCK: usize = 10;
const MAX_BLOCKS: usize = 16;

type Lanes = [u16; MAX_BLOCKS];

impl Automaton {
    pub(crate) fn contract(&self) -> Contract {
        // With the defaults, only the size can be at fault.
        let no_floor = (*self != Self::default()).then_some(NoFloor {
            parameter: "rule",
            value: self.rule.into(),
            instead: "another rule, such as 24,",
        });
        Contract::DIGS
            .replacing()
            .at_scale(Scale::ThinWalls)
            .blamed_for(no_floor)
    }

    pub(crate) fn run(&self, draft: &mut Draft, rng: &mut Rng) -> Result<(), StepError> {
        StepError::require("rule", self.rule, 0..=1023)?;
        StepError::require("sweeps", self.sweeps, 0..=100)?;
        draft.clear()?;
        let mut grid = Grid::random(draft, rng);
        for sweep in 0..self.sweeps {
            // Most of the picture forms in the first sweeps.
            if draft.recorder.is_some() && (sweep < 4 || sweep.is_power_of_two()) {
                draft.rewrite(|layout| grid.write(layout));
            }
            dispatch!(Level::new(), simd => grid.sweep(simd, self.rule, rng));
        }
        draft.rewrite(|layout| grid.write(layout));
        Ok(())
    }

    /// Fills `layout`, which has 16 whole blocks each way. `toss` gives the first state of one site in each block
    /// of a row of blocks. Layouts that agree in that and in `order` agree but near their edges.
    pub(crate) fn run_with(
        &self,
        layout: &mut Layout,
        toss: impl Fn(usize, usize) -> u16,
        mut order: Rng,
    ) {
        let mut grid = Grid::new(layout, |site| std::array::from_fn(|row| toss(site, row)));
        for _ in 0..self.sweeps {
            dispatch!(Level::new(), simd => grid.sweep(simd, self.rule, &mut order));
        }
        grid.write(layout);
    }
}

/// How one side of the map is cut. The first `long` blocks have `side` tiles, the rest one fewer.
#[derive(Clone, Copy)]
struct Cut {
    blocks: usize,
    side: usize,
    long: usize,
}

impl Cut {
    fn new(tiles: usize) -> Self {
        let blocks = (tiles / MIN_BLOCK).clamp(1, MAX_BLOCKS);
        let side = tiles.div_ceil(blocks);
        let long = tiles - blocks * (side - 1);
        Self { blocks, side, long }
    }

    /// Each block's first tile and length.
    fn spans(self) -> impl Iterator<Item = (usize, usize)> {
        (0..self.blocks).map(move |block| {
            let first = block * (self.side - 1) + block.min(self.long);
            (first, self.side - usize::from(block >= self.long))
        })
    }

    /// Whether some block's neighbour keeps a copy of `site`.
    #[inline(always)]
    fn is_copied(self, site: usize) -> bool {
        (site == 1) | (site + usize::from(self.long < self.blocks) >= self.side)
    }
}

/// The sites of all blocks, 1 to `side` each way, with a set bit for wall. The ring around them
/// holds copies of the neighbouring blocks' edges; for a short block, so does site `side`.
struct Grid {
    across: Cut,
    up: Cut,
    sites: Vec<Lanes>,
}

impl Grid {
    fn random(layout: &Layout, rng: &mut Rng) -> Self {
        Self::new(layout, |_| {
            let words = [(); 4].map(|()| rng.bits());
            std::array::from_fn(|lane| (words[lane / 4] >> (lane % 4 * 16)) as u16)
        })
    }

    fn new(layout: &Layout, toss: impl FnMut(usize) -> Lanes) -> Self {
        let [across, up] = layout.size().to_array().map(|n| Cut::new(n as usize));
        let sites = (0..(across.side + 2) * (up.side + 2)).map(toss).collect();
        let mut grid = Self { across, up, sites };
        dispatch!(Level::new(), simd => {
            let edges = Edges::new(simd, &grid);
            (1..=up.side).for_each(|y| edges.copy_row(&mut grid.sites, y));
            (0..across.side + 2).for_each(|x| edges.copy_column(&mut grid.sites, x));
        });
        grid
    }

    /// One update for each site.
    #[inline(always)]
    fn sweep<S: Simd>(&mut self, simd: S, rule: u16, rng: &mut Rng) {
        let (across, up, stride) = (self.across, self.up, self.across.side + 2);
        let edges = Edges::new(simd, self);
        let mut outcomes = [u16x16::splat(simd, 0); 10];
        for (walls, outcome) in outcomes.iter_mut().enumerate() {
            *outcome = u16x16::splat(simd, (rule >> walls & 1) * u16::MAX);
        }
        let sites = &mut self.sites[..];
        for _ in 0..across.side * up.side {
            let bits = rng.bits();
            let x = 1 + scale(bits & 0xffff_ffff, across.side as u64) as usize;
            let y = 1 + scale(bits >> 32, up.side as u64) as usize;
            let corner = (y - 1) * stride + x - 1;
            let (ones_a, twos_a) = add_row(simd, &sites[corner..]);
            let (ones_b, twos_b) = add_row(simd, &sites[corner + stride..]);
            let (ones_c, twos_c) = add_row(simd, &sites[corner + 2 * stride..]);
            let (one, carry) = add(ones_a, ones_b, ones_c);
            let (twos, fours) = add(twos_a, twos_b, twos_c);
            let (two, carry) = (twos ^ carry, twos & carry);
            let (four, eight) = (fours ^ carry, fours & carry);

            let [w0, w1, w2, w3, w4, w5, w6, w7, w8, w9] = outcomes;
            let under_four = pick(two, pick(one, w3, w2), pick(one, w1, w0));
            let under_eight = pick(two, pick(one, w7, w6), pick(one, w5, w4));
            let wall = pick(
                eight,
                pick(one, w9, w8),
                pick(four, under_eight, under_four),
            );
            sites[y * stride + x] = wall.into();

            let copied_across = across.is_copied(x);
            if copied_across {
                edges.copy_row(sites, y);
            }
            if up.is_copied(y) {
                edges.copy_column(sites, x);
                if copied_across {
                    for x in [0, across.side, across.side + 1] {
                        edges.copy_column(sites, x);
                    }
                }
            }
        }
    }

    fn write(&self, layout: &mut Layout) {
        let mut blocks = vec![0; self.across.side];
        for y in 0..self.up.side {
            let sites = &self.sites[(y + 1) * (self.across.side + 2) + 1..];
            for (lane, (bottom, height)) in self.up.spans().enumerate() {
                if y == height {
                    continue;
                }
                for (blocks, site) in blocks.iter_mut().zip(sites) {
                    *blocks = site[lane];
                }
                let row = layout.cell(IVec2::new(0, (bottom + y) as i32));
                for (bit, (left, width)) in self.across.spans().enumerate() {
                    let tiles = &mut layout.grid[row + left..][..width];
                    for (tile, blocks) in tiles.iter_mut().zip(&blocks) {
                        let wall = blocks >> bit & 1 == 1;
                        *tile = if wall { Tile::Wall } else { Tile::Floor };
                    }
                }
            }
        }
    }
}

/// Keeps the copies around each block up to date. That also undoes an update of the site that a
/// short block lacks.
struct Edges<S: Simd> {
    simd: S,
    across: Cut,
    up: Cut,
    long_across: u16x16<S>,
    long_up: u16x16<S>,
    from_below: u8x32<S>,
    from_above: u8x32<S>,
}

impl<S: Simd> Edges<S> {
    #[inline(always)]
    fn new(simd: S, grid: &Grid) -> Self {
        let Grid { across, up, .. } = *grid;
        let (mut long_up, mut from_below, mut from_above) = ([0; 16], [0; 32], [0; 32]);
        long_up[..up.long].fill(u16::MAX);
        let aboves = (2..2 * up.blocks).chain(0..2);
        for (byte, above) in aboves.enumerate() {
            from_above[byte] = above as u8;
            from_below[above] = byte as u8;
        }
        Self {
            simd,
            across,
            up,
            long_across: u16x16::splat(simd, u16::MAX >> (16 - across.long)),
            long_up: long_up.simd_into(simd),
            from_below: from_below.simd_into(simd),
            from_above: from_above.simd_into(simd),
        }
    }

    #[inline(always)]
    fn copy_row(&self, sites: &mut [Lanes], y: usize) {
        let Cut { side, blocks, .. } = self.across;
        let row = &mut sites[y * (side + 2)..][..side + 2];
        let (used, top) = (u16::MAX >> (16 - blocks), blocks as u32 - 1);
        let [first, before_last, last] = self.load([row[1], row[side - 1], row[side]]);
        let (first, own_last) = (
            first & used,
            pick(self.long_across, last, before_last) & used,
        );
        let next_first = first >> 1 | first << top;
        row[0] = (own_last << 1 | own_last >> top).into();
        row[side] = pick(self.long_across, last, next_first).into();
        row[side + 1] = next_first.into();
    }

    #[inline(always)]
    fn copy_column(&self, sites: &mut [Lanes], x: usize) {
        let stride = self.across.side + 2;
        let top = self.up.side * stride + x;
        let [first, before_last, last] =
            self.load([sites[stride + x], sites[top - stride], sites[top]]);
        let next_first = first.swizzle_dyn(self.from_above);
        let own_last = pick(self.long_up, last, before_last);
        sites[x] = own_last.swizzle_dyn(self.from_below).into();
        sites[top] = pick(self.long_up, last, next_first).into();
        sites[top + stride] = next_first.into();
    }

    #[inline(always)]
    fn load(&self, [a, b, c]: [Lanes; 3]) -> [u16x16<S>; 3] {
        let simd = self.simd;
        [a.simd_into(simd), b.simd_into(simd), c.simd_into(simd)]
    }
}

/// Takes each bit from `set` or `clear`, as `choice` says.
#[inline(always)]
fn pick<S: Simd>(choice: u16x16<S>, set: u16x16<S>, clear: u16x16<S>) -> u16x16<S> {
    clear ^ (choice & (set ^ clear))
}

/// The sum of the first three sites of `row`.
#[inline(always)]
fn add_row<S: Simd>(simd: S, row: &[Lanes]) -> (u16x16<S>, u16x16<S>) {
    let row = &row[..3];
    let (a, b) = (row[0].simd_into(simd), row[1].simd_into(simd));
    add(a, b, row[2].simd_into(simd))
}

#[cfg(test)]
mod tests {
    use glam::UVec2;

    use super::*;

    /// Rewrites one tile at a time, in the order that the lanes stand for.
    fn sweep_literally(layout: &mut Layout, grid: &Grid, rule: u16, rng: &mut Rng) {
        let size = layout.size().as_ivec2();
        for _ in 0..grid.across.side * grid.up.side {
            let sides = IVec2::new(grid.across.side as i32, grid.up.side as i32);
            let site = rng.position(crate::grid::TileRect::new(IVec2::ZERO, sides));
            let along = |cut: Cut, site: i32| {
                let blocks = cut.spans().filter(move |&(_, length)| site < length as i32);
                blocks.map(move |(first, _)| first as i32 + site)
            };
            for y in along(grid.up, site.y) {
                for x in along(grid.across, site.x) {
                    let pos = IVec2::new(x, y);
                    let block = crate::grid::TileRect::new(pos - 1, IVec2::splat(3)).positions();
                    let walls = block.filter(|near| !layout.is_walkable(near.rem_euclid(size)));
                    let tile = [Tile::Floor, Tile::Wall][usize::from(rule >> walls.count() & 1)];
                    let cell = layout.cell(pos);
                    layout.grid[cell] = tile;
                }
            }
        }
    }

    #[test]
    fn lanes_equal_single_updates_on_a_torus_with_every_instruction_set() {
        let best = Level::new();
        let mut levels = vec![best, Level::baseline()];
        #[cfg(target_arch = "x86_64")]
        levels.extend(
            best.as_avx2()
                .map(Level::Avx2)
                .into_iter()
                .chain(best.as_sse4_2().map(Level::Sse4_2)),
        );
        let mut rng = Rng::new(1);
        for rule in 0..1024 {
            let longest = if rule % 64 == 24 { 200 } else { 45 };
            let size = UVec2::from([(); 2].map(|()| rng.between(1, longest) as u32));
            let (mut literal, mut lanes) = (Layout::solid(size), Layout::solid(size));
            let mut grid = Grid::random(&literal, &mut rng);
            grid.write(&mut literal);
            for &level in &levels {
                sweep_literally(&mut literal, &grid, rule, &mut rng.clone());
                dispatch!(level, simd => grid.sweep(simd, rule, &mut rng));
                grid.write(&mut lanes);
                assert!(lanes == literal, "rule {rule} at {size} with {level:?}");
            }
        }
    }
}
