//! Deciding the tiles of a small rectangle.
//!
//! Each window has the set of patterns that it may still be. When one has few left, its four neighbours lose those that
//! overlap none of them. A choice that leaves a window nothing is taken back.

use glam::IVec2;

use super::{
    patterns::Patterns,
    sets::{EMPTY, Set, Sets},
};
use crate::{grid::TileRect, rng::Rng};

/// In place of a look: any.
pub(super) const OPEN: u8 = u8::MAX;
/// In place of a set: the window need be no pattern.
const OFF: Set = Set::MAX;

/// What a tile should get, where it can.
pub(super) struct Taste<'a> {
    pub wished: &'a mut dyn FnMut(IVec2) -> Option<u8>,
    /// Failing that, a look is drawn by how often it goes with the tiles before it, times this.
    pub favour: &'a [u32],
    /// How many choices may be taken back.
    pub patience: u32,
}

pub(super) struct Solver<'a> {
    pub sets: Sets<'a>,
    /// What it works on, with a margin below and to the left for windows that are off.
    area: TileRect,
    /// From a window, which is named by its bottom-left tile, to each of its tiles.
    offsets: Vec<usize>,
    tiles: Vec<u8>,
    windows: Vec<Set>,
    /// Each change to a window, with the set before. Those from `spread` on have not reached the neighbours.
    trail: Vec<(u32, Set)>,
    spread: usize,
    /// If not `None`, a window that can be no pattern is listed here, and is no failure.
    pub given_up: Option<Vec<IVec2>>,
}

impl<'a> Solver<'a> {
    pub fn new(patterns: &'a Patterns) -> Self {
        Self {
            sets: Sets::new(patterns),
            area: TileRect::default(),
            offsets: vec![0; patterns.side.pow(2)],
            tiles: Vec::new(),
            windows: Vec::new(),
            trail: Vec::new(),
            spread: 0,
            given_up: None,
        }
    }

    /// In place of a look: any that is walkable.
    pub fn walkable(&self) -> u8 {
        self.sets.patterns.looks.len() as u8
    }

    #[inline(always)]
    fn index(&self, pos: IVec2) -> usize {
        (pos - self.area.min).dot(IVec2::new(1, self.area.max.x - self.area.min.x)) as usize
    }

    fn pos(&self, index: usize) -> IVec2 {
        let width = self.area.size().x;
        self.area.min + IVec2::new(index as i32 % width, index as i32 / width)
    }

    /// What has been decided for `pos`.
    #[inline]
    pub fn look(&self, pos: IVec2) -> Option<u8> {
        Some(self.tiles[self.index(pos)]).filter(|&look| look < self.walkable())
    }

    /// Takes up `area` of a map with `bounds`. The error, here and below, is a window that can be no pattern.
    pub fn begin(
        &mut self,
        area: TileRect,
        bounds: TileRect,
        look: impl Fn(IVec2) -> u8,
        counts: impl Fn(IVec2) -> bool,
    ) -> Result<(), IVec2> {
        self.sets.forget_if_many();
        let (side, walkable) = (self.sets.patterns.side, self.walkable());
        let rest = side as i32 - 1;
        self.area = TileRect {
            min: area.min - rest,
            ..area
        };
        let (width, count) = (
            self.area.size().x as usize,
            self.area.size().element_product() as usize,
        );
        self.offsets
            .iter_mut()
            .zip(0..)
            .for_each(|(offset, place)| *offset = place / side * width + place % side);
        self.tiles.resize(count, 0);
        self.windows.clear();
        self.windows.resize(count, OFF);
        self.trail.clear();
        self.spread = 0;
        for pos in area.positions() {
            let index = self.index(pos);
            self.tiles[index] = look(pos);
        }
        let inside = TileRect {
            min: bounds.min + 1,
            max: bounds.max - rest - 1,
        };
        for pos in (TileRect {
            max: area.max - rest,
            ..area
        })
        .positions()
        {
            let window = self.index(pos);
            let looks = self
                .offsets
                .iter()
                .map(|offset| self.tiles[window + offset]);
            let (least, most) = looks.clone().fold((OPEN, 0), |(least, most), look| {
                (look.min(least), look.max(most))
            });
            if most < walkable || !counts(pos) {
                continue;
            }
            let mut set = if inside.contains(pos) {
                self.sets.inner
            } else {
                self.sets.all
            };
            if least != OPEN {
                for (place, look) in looks.enumerate().filter(|it| it.1 != OPEN) {
                    set = self.sets.both(set, self.sets.having(look, place));
                }
            }
            self.windows[window] = self.sets.inner;
            self.change(window, set)?;
        }
        self.settle()
    }

    #[inline(always)]
    fn change(&mut self, window: usize, set: Set) -> Result<(), IVec2> {
        if set == EMPTY {
            let pos = self.pos(window);
            self.given_up.as_mut().ok_or(pos)?.push(pos);
            self.windows[window] = OFF;
        } else if set != self.windows[window] {
            self.trail.push((
                window as u32,
                std::mem::replace(&mut self.windows[window], set),
            ));
        }
        Ok(())
    }

    #[inline(always)]
    fn narrow(&mut self, window: usize, to: Set) -> Result<(), IVec2> {
        if self.windows[window] == OFF {
            return Ok(());
        }
        let set = self.sets.both(self.windows[window], to);
        self.change(window, set)
    }

    fn settle(&mut self) -> Result<(), IVec2> {
        let width = self.area.size().x as usize;
        while let Some(&(window, _)) = self.trail.get(self.spread) {
            let window = window as usize;
            self.spread += 1;
            if self.windows[window] != OFF && self.sets.is_few(self.windows[window]) {
                let [right, left, above, below] = self.sets.beside(self.windows[window]);
                self.narrow(window + 1, right)?;
                self.narrow(window - 1, left)?;
                self.narrow(window + width, above)?;
                self.narrow(window - width, below)?;
            }
        }
        Ok(())
    }

    /// Decides the open tiles of `area`, row by row. If it fails, it says on which window and at which tile.
    pub fn solve(
        &mut self,
        area: TileRect,
        taste: &mut Taste,
        rng: &mut Rng,
    ) -> Result<(), [IVec2; 2]> {
        let open: Vec<_> = area
            .positions()
            .filter(|&pos| self.look(pos).is_none())
            .collect();
        // For each tile so far: its look before, the looks that are left to try, and how long the trail was.
        let mut choices: Vec<(u8, u32, usize)> = Vec::with_capacity(open.len());
        let mut left = None;
        while let Some(&pos) = open.get(choices.len()) {
            let (tile, mark) = (self.index(pos), self.trail.len());
            let place = (0..self.offsets.len())
                .rfind(|&place| self.windows[tile - self.offsets[place]] != OFF);
            let (look, others) =
                self.choose(pos, place, left.take().unwrap_or(u32::MAX), taste, rng);
            choices.push((std::mem::replace(&mut self.tiles[tile], look), others, mark));
            let Err(window) = self.put(tile, look, place) else {
                continue;
            };
            let stuck = [window, pos];
            while left.is_none() {
                let (before, others, mark) = choices.pop().ok_or(stuck)?;
                let tile = self.index(open[choices.len()]);
                self.tiles[tile] = before;
                taste.patience = taste
                    .patience
                    .checked_sub(u32::from(others != 0))
                    .ok_or(stuck)?;
                self.trail
                    .drain(mark..)
                    .rev()
                    .for_each(|(window, set)| self.windows[window as usize] = set);
                (self.spread, left) = (mark, (others != 0).then_some(others));
            }
        }
        Ok(())
    }

    /// One of the looks `among` for the tile at `pos`, which has `place` in a window, and the others that it could get.
    #[inline(always)]
    fn choose(
        &mut self,
        pos: IVec2,
        place: Option<usize>,
        among: u32,
        taste: &mut Taste,
        rng: &mut Rng,
    ) -> (u8, u32) {
        let tile = self.index(pos);
        let (mut chosen, mut possible, mut total) = (1, 0_u32, 0);
        let Some(place) = place else {
            return (
                (taste.wished)(pos)
                    .unwrap_or(0)
                    .max(u8::from(self.tiles[tile] != OPEN)),
                0,
            );
        };
        let set = self.windows[tile - self.offsets[place]];
        for look in (0..self.walkable()).filter(|look| among >> look & 1 == 1) {
            let set = self.sets.both(set, self.sets.having(look, place));
            if set != EMPTY {
                let weight =
                    self.sets.weight(set) as usize * taste.favour[usize::from(look)] as usize;
                total += weight;
                // Each in turn takes the place of the others, by its share so far.
                if possible == 0 || rng.below(total) < weight {
                    chosen = look;
                }
                possible |= 1 << look;
            }
        }
        if !possible.is_power_of_two() {
            chosen = (taste.wished)(pos)
                .filter(|look| possible >> look & 1 == 1)
                .unwrap_or(chosen);
        }
        (chosen, possible & !(1 << chosen))
    }

    #[inline(always)]
    fn put(&mut self, tile: usize, look: u8, place: Option<usize>) -> Result<(), IVec2> {
        let Some(last) = place else { return Ok(()) };
        for place in (0..=last).rev() {
            self.narrow(tile - self.offsets[place], self.sets.having(look, place))?;
        }
        self.settle()
    }
}
