//! Opening thin walls between regions, where that spoils the fewest windows.

use glam::IVec2;

use super::filling::Canvas;
use crate::{
    draft::Draft,
    grid::{Bits, Tile, TileRect},
    rng::Rng,
    search::Components,
};

/// A straight way through at most three tiles of wall.
#[derive(Clone, Copy)]
struct Mouth {
    first: u32,
    axis: u8,
    length: u8,
}

impl Mouth {
    /// Its `n`th cell; those before the first and after the last are walkable.
    fn cell(self, n: i32, draft: &Draft) -> usize {
        draft.step(self.first as usize, IVec2::AXES[usize::from(self.axis)] * n)
    }

    fn regions(self, regions: &mut Components, draft: &Draft) -> [u32; 2] {
        [-1, self.length.into()].map(|n| regions.at(self.cell(n, draft)))
    }

    fn tiles(self, draft: &Draft) -> TileRect {
        let [first, last] =
            [0, i32::from(self.length) - 1].map(|n| TileRect::tile(draft.pos(self.cell(n, draft))));
        first.union(last)
    }
}

impl Canvas<'_> {
    /// Opens those that spoil no window first, and then those that spoil up to `most`. Returns the cells of the latter.
    pub fn open_walls(&mut self, most: usize, draft: &mut Draft, rng: &mut Rng) -> Bits {
        let (mut regions, mut forced) = (Components::of(draft), Bits::empty(draft));
        let mut mouths = self.mouths(&mut regions, draft);
        let looks = &self.solver.sets.patterns.looks;
        let mut ways: Vec<u8> = (0..looks.len() as u8)
            .filter(|&n| looks[usize::from(n)].tile.is_walkable())
            .collect();
        ways.sort_by_cached_key(|&n| looks[usize::from(n)].tile != Tile::Door);
        for limit in 0..=most {
            let mut left = Vec::new();
            while regions.count > 1
                && let Some(mouth) = rng.take(&mut mouths)
            {
                let [from, to] = mouth.regions(&mut regions, draft);
                if from == to {
                    continue;
                }
                let way = mouth.tiles(draft);
                let ways = if limit == 0 { &ways[..] } else { &[1] };
                if ways.iter().any(|&look| self.open(way, look, limit, draft)) {
                    regions.merge(from, to);
                    self.show(way, draft);
                    if limit > 0 {
                        draft.spans(way).for_each(|row| forced.insert_span(row));
                    }
                } else if limit < most {
                    left.push(mouth);
                }
            }
            mouths = left;
        }
        forced
    }

    fn mouths(&self, regions: &mut Components, draft: &Draft) -> Vec<Mouth> {
        let (mut mouths, walkable) = (Vec::new(), Bits::walkable(draft));
        if regions.count <= 1 {
            return mouths;
        }
        let walls = self.free.clone().without(&walkable);
        for (step, axis) in IVec2::AXES.into_iter().zip(0..) {
            for first in walkable.neighbours(-step).and(&walls).iter() {
                let cell = |n: u8| draft.step(first, step * i32::from(n));
                let length = (1..=3)
                    .find(|&n| !walls.contains(cell(n)))
                    .filter(|&n| walkable.contains(cell(n)));
                let first = first as u32;
                let mouth = length.map(|length| Mouth {
                    first,
                    axis,
                    length,
                });
                mouths.extend(mouth.filter(|mouth| {
                    let [from, to] = mouth.regions(regions, draft);
                    from != to
                }));
            }
        }
        mouths
    }

    /// Gives `look` to the walls of `way`, if that spoils at most `limit` windows.
    fn open(&mut self, way: TileRect, look: u8, limit: usize, draft: &Draft) -> bool {
        let cells = || draft.spans(way).flatten();
        if cells().any(|cell| self.is_walkable(cell)) {
            return false;
        }
        let mut old = [0; 3];
        for (cell, old) in cells().zip(&mut old) {
            *old = std::mem::replace(&mut self.looks[cell], look);
        }
        let around = TileRect {
            min: way.min - (self.side() - 1),
            ..way
        };
        let mut spoilt = draft
            .spans(around.intersect(self.bounds))
            .flatten()
            .filter(|&window| {
                let counts = if limit == 0 {
                    &self.windows
                } else {
                    &self.counted
                };
                counts.contains(window) && !self.is_pattern(window)
            });
        let fits = spoilt.nth(limit).is_none();
        if !fits {
            cells()
                .zip(old)
                .for_each(|(cell, look)| self.looks[cell] = look);
        }
        fits
    }
}
