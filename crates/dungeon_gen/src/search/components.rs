//! Labelling the separate regions of a grid, and merging them.

use glam::IVec2;

use crate::{
    grid::{Bits, Grid, TileRect},
    search::UnionFind,
};

#[derive(Clone, Copy, Default)]
pub(crate) struct Component {
    pub size: u32,
    /// One of its cells.
    pub cell: u32,
    pub bounds: TileRect,
}

/// The four-way connected regions of walkable tiles. They are numbered from 1; 0 stands for none.
pub(crate) struct Components {
    /// For each cell, the region that it was put in, which may since have been merged; or 0.
    labels: Vec<u32>,
    sets: UnionFind,
    pub list: Vec<Component>,
    /// How many have not been merged away or removed.
    pub count: usize,
}

impl Components {
    pub fn of(grid: &Grid) -> Self {
        let walkable = Bits::walkable(grid);
        let (mut run, mut previous) = (0, 0);
        // First each run of walkable tiles in a row gets a label of its own.
        let mut labels: Vec<u32> = (grid[..].iter())
            .map(|tile| {
                let here = u32::from(tile.is_walkable());
                run += here & !previous;
                previous = here;
                run & here.wrapping_neg()
            })
            .collect();

        let mut joined = UnionFind::new(run as usize + 1);
        let stacked = walkable.neighbours(IVec2::NEG_Y).and(&walkable);
        let further_right = stacked.neighbours(IVec2::NEG_X);
        stacked.without(&further_right).iter().for_each(|cell| {
            joined.join(labels[cell], labels[grid.step(cell, IVec2::NEG_Y)]);
        });

        // A run's parent comes before it, so one pass can turn parents into region numbers.
        let mut region_of_run = joined.parents;
        let mut list = vec![Component::default()];
        let edges = walkable
            .neighbours(IVec2::NEG_X)
            .with(&walkable, |a, b| a ^ b);
        let mut edges = edges.iter();
        let (mut y, mut row) = (-1, 1);
        for run in 1..region_of_run.len() {
            let (Some(first), Some(end)) = (edges.next(), edges.next()) else {
                break;
            };
            while first >= grid.step(row, IVec2::Y) {
                (y, row) = (y + 1, grid.step(row, IVec2::Y));
            }
            let length = (end - first) as u32;
            let bounds = TileRect {
                min: IVec2::new((first - row) as i32, y),
                max: IVec2::new((end - row) as i32, y + 1),
            };
            let parent = region_of_run[run] as usize;
            if parent == run {
                region_of_run[run] = list.len() as u32;
                list.push(Component {
                    size: length,
                    cell: first as u32,
                    bounds,
                });
            } else {
                region_of_run[run] = region_of_run[parent];
                let region = &mut list[region_of_run[run] as usize];
                region.size += length;
                region.bounds = region.bounds.union(bounds);
            }
        }
        labels
            .iter_mut()
            .for_each(|label| *label = region_of_run[*label as usize]);
        Self {
            labels,
            sets: UnionFind::new(list.len()),
            count: list.len() - 1,
            list,
        }
    }

    /// The region of each cell, if none have been merged.
    pub fn into_labels(self) -> Vec<u32> {
        self.labels
    }

    /// The region that `cell` is in now, or 0.
    #[inline]
    pub fn at(&mut self, cell: usize) -> u32 {
        self.sets.find(self.labels[cell])
    }

    /// Whether `cell` is in any region.
    #[inline]
    pub fn has(&self, cell: usize) -> bool {
        self.labels[cell] != 0
    }

    /// Puts `cell` in the region of `like`, without counting it.
    #[inline]
    pub fn claim(&mut self, cell: usize, like: usize) {
        self.labels[cell] = self.labels[like];
    }

    pub fn release(&mut self, cell: usize) {
        self.labels[cell] = 0;
    }

    /// Makes one region of two that are apart, and returns its number. The other's size becomes 0.
    #[inline]
    pub fn merge(&mut self, a: u32, b: u32) -> u32 {
        self.sets.join(a, b);
        self.count -= 1;
        let gone = std::mem::take(&mut self.list[a.max(b) as usize]);
        let kept = &mut self.list[a.min(b) as usize];
        kept.size += gone.size;
        kept.bounds = kept.bounds.union(gone.bounds);
        a.min(b)
    }
}
