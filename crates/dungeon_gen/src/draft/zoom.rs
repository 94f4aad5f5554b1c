//! Drafts that are made small and then magnified.

use glam::{IVec2, UVec2};

use crate::{draft::Draft, grid::Bits, level::Layout};

/// How a small draft relates to the map that it will be magnified to. The rim stays one tile thick.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Zoom {
    pub size: UVec2,
    factor: u32,
    /// Start and goal on the magnified map, where the recipe fixed them.
    pub pinned: [Option<IVec2>; 2],
}

impl Zoom {
    /// `None` if `factor` changes nothing, or the map is too small for it.
    pub fn new(size: UVec2, factor: u32) -> Option<Self> {
        let fits = factor > 1 && size.min_element().saturating_sub(2) >= factor;
        fits.then_some(Self {
            size,
            factor,
            pinned: [None; 2],
        })
    }

    pub fn small_size(self) -> UVec2 {
        (self.size - 2) / self.factor + 2
    }

    /// The side that the magnified map needs for the small one to have `side`.
    pub fn large_side(self, side: u32) -> u32 {
        side.saturating_sub(2) * self.factor + 2
    }

    /// The small tile that `pos` is a part of. The last inner row and column take up what is over.
    pub fn shrink(self, pos: IVec2) -> IVec2 {
        let (factor, last) = (self.factor as i32, self.small_size().as_ivec2() - 1);
        let inner = ((pos + factor - 1) / factor).min(last - 1);
        IVec2::select(pos.cmpeq(self.size.as_ivec2() - 1), last, inner)
    }

    fn enlarge(self, pos: IVec2) -> IVec2 {
        let inner = ((pos - 1) * self.factor as i32 + 1).max(IVec2::ZERO);
        let on_far_rim = pos.cmpeq(self.small_size().as_ivec2() - 1);
        IVec2::select(on_far_rim, self.size.as_ivec2() - 1, inner)
    }

    pub fn magnify(self, draft: &mut Draft) {
        let small = std::mem::replace(&mut draft.layout, Layout::solid(self.size));
        if let Some(recorder) = &mut draft.recorder {
            // The replay shows the small map in the corner of the large one.
            recorder.transplant(&small, &draft.layout);
            for (pos, tile) in small.tiles() {
                let cell = draft.layout.cell(pos);
                draft.layout.grid[cell] = tile;
            }
        }
        let size = self.size.as_ivec2();
        let columns = (0..size.x).map(|x| self.shrink(IVec2::new(x, 0)).x as usize);
        let columns: Vec<usize> = columns.collect();
        draft.rewrite(|large| {
            for y in 0..size.y {
                let source = &small[small.row(self.shrink(IVec2::new(0, y)).y)];
                let row = large.row(y);
                for (tile, &column) in large.grid[row].iter_mut().zip(&columns) {
                    *tile = source[column];
                }
            }
        });
        (draft.reserved, draft.sealed) = (Bits::empty(draft), Bits::empty(draft));
        if let Some((start, goal)) = small.ends {
            let place = |end: usize, pos| self.pinned[end].unwrap_or(self.enlarge(pos));
            draft.place_ends(place(0, start), place(1, goal));
        }
    }
}
