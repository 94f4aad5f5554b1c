//! Making room for big sprites.

use glam::{IVec2, UVec2};

use super::{Step, doors, lakes::is_bridge};
use crate::{Draft, Layout, Rng, StepError, bits::Bits};

/// Makes every way wide enough for a square body of `width` tiles. Vaults stay as drawn.
///
/// Rooms and caves get their narrow places dug out. The walls of a maze or labyrinth are too thin
/// for that, so the steps before this one make a smaller map, which is then magnified. That happens
/// when those steps include `maze` or `automaton` and place no rooms, locks or spawn points, and
/// none is your own.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
#[cfg_attr(feature = "reflect", derive(bevy_reflect::Reflect))]
pub struct Widen {
    /// From 1 to 8.
    pub width: u32,
}

impl Default for Widen {
    fn default() -> Self {
        Self { width: 2 }
    }
}

const MAX_WIDTH: u32 = 8;

impl Widen {
    pub(super) fn run(&self, draft: &mut Draft, _: &mut Rng) -> Result<(), StepError> {
        StepError::require("width", self.width, 1..=MAX_WIDTH)?;
        if let Some(zoom) = draft.zoom.take() {
            zoom.magnify(draft);
        }
        draft.require_size(self.width + 2)?;
        draft.tunnel_width = self.width as i32;
        doors::rehang_after(draft, dig_narrows);
        Ok(())
    }
}

/// Think of the body as standing with its bottom-left tile on a walkable one. Digging out every
/// such place would do, but would also grow the rooms. So first drop the places that are inside
/// wide ground already, as far as the rest stay connected.
fn dig_narrows(draft: &mut Draft) {
    let (width, stride) = (draft.tunnel_width as usize, draft.stride());
    let mut places = Bits::walkable(draft);
    let fits = places.run_starts(1, width).run_starts(stride, width);
    let wide = fits.extended(1, width).extended(stride, width);
    let mut spare: Vec<u32> = wide.without(&fits).iter().map(|cell| cell as u32).collect();
    for _ in 0..2 * width {
        spare.reverse();
        spare.retain(|&cell| {
            let needed = is_bridge(cell as usize, stride, |cell| places.contains(cell));
            if !needed {
                places.remove(cell as usize);
            }
            needed
        });
    }
    let interior = draft.interior();
    for cell in places.without(&fits).iter() {
        let pos = draft.pos(cell);
        // The nearest square would touch a corner of the map only diagonally.
        if (pos.cmpge(interior.min) & pos.cmplt(interior.max)).any() {
            draft.clear_square(pos);
        }
    }
}

/// How a small draft relates to the map that it will be magnified to. The rim stays one tile thick.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Zoom {
    pub size: UVec2,
    factor: u32,
    /// Start and goal on the magnified map, where the recipe fixed them.
    pub pinned: [Option<IVec2>; 2],
}

impl Zoom {
    /// The magnification that the first `widen` of `steps` calls for, if any.
    pub fn planned(size: UVec2, steps: &[Step]) -> Option<Self> {
        use Step::*;
        let mut has_thin_walls = false;
        for step in steps {
            match step {
                Automaton(_) | Maze(_) => has_thin_walls = true,
                Rim | Connect(_) | Loops(_) | Prune(_) | Diagonals | Lakes(_) | Doors(_)
                | Ends(_) => {}
                &Widen(self::Widen { width }) => {
                    let fits = (2..=MAX_WIDTH).contains(&width) && size.min_element() >= width + 2;
                    return (has_thin_walls && fits).then_some(Self {
                        size,
                        factor: width,
                        pinned: [None; 2],
                    });
                }
                _ => break,
            }
        }
        None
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

    fn magnify(self, draft: &mut Draft) {
        let small = std::mem::replace(&mut draft.layout, Layout::solid(self.size));
        if let Some(recorder) = &mut draft.recorder {
            // The replay shows the small map in the corner of the large one.
            recorder.transplant(&small, &draft.layout);
            for (pos, tile) in small.tiles() {
                let cell = draft.layout.index(pos);
                draft.layout.cells[cell] = tile;
            }
        }
        let (connected, size) = (draft.connected, self.size.as_ivec2());
        let columns = (0..size.x).map(|x| self.shrink(IVec2::new(x, 0)).x as usize);
        let columns: Vec<usize> = columns.collect();
        draft.rewrite(|large| {
            for y in 0..size.y {
                let source = &small.cells[small.row(self.shrink(IVec2::new(0, y)).y)];
                let row = large.row(y);
                for (tile, &column) in large.cells[row].iter_mut().zip(&columns) {
                    *tile = source[column];
                }
            }
        });
        draft.connected = connected;
        draft.reserved = Bits::empty(draft);
        if let Some((start, goal)) = small.ends {
            let place = |end: usize, pos| self.pinned[end].unwrap_or(self.enlarge(pos));
            draft.place_ends(place(0, start), place(1, goal));
        }
    }
}
