//! Joining the regions without leaving the drawing's style.

use glam::IVec2;

use super::{
    filling::{Canvas, windows_on},
    solver::{OPEN, Taste},
};
use crate::{
    draft::Draft,
    error::StepError,
    grid::{Bits, SIDES, Tile, TileRect},
    rng::Rng,
    search::Components,
    steps::common::tunnel,
};

/// How far around a spoilt window the tiles are decided again, try by try.
const REACHES: [i32; 20] = [1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3, 4, 4, 4, 4, 6, 6, 6, 6];

impl Canvas<'_> {
    /// Returns the share of windows that are no pattern, not counting those on fixed tiles.
    pub fn join(&mut self, draft: &mut Draft, rng: &mut Rng) -> Result<f32, StepError> {
        self.open_walls(draft, rng);
        let before = Bits::walkable(draft);
        let barred = plan_walls(draft).or(&draft.reserved);
        let reserved = std::mem::replace(&mut draft.reserved, barred);
        tunnel(draft, rng)?;
        draft.reserved = reserved;
        let dug = Bits::walkable(draft).without(&before);
        for cell in dug.iter() {
            self.looks[cell] = 1;
            draft.layout.mark_terrain(cell, 0);
        }
        let (windows, side) = (self.windows.clone(), self.solver.sets.patterns.side);
        let (mut work, mut spoilt) = (16 * draft.cell_count().max(1 << 12), 0);
        for window in windows_on(&dug, side).and(&windows).iter() {
            if self.excused.contains(window) || self.is_pattern(window) {
                continue;
            }
            // Hopeless.
            if spoilt > 500 + window / 25 {
                return Ok(0.04);
            }
            // With the whole of a tunnel that begins there.
            let square = TileRect::new(draft.pos(window), IVec2::splat(self.side()));
            let near = square.grow(self.side()).intersect(self.bounds).positions();
            let area = near
                .filter(|&pos| dug.contains(draft.cell(pos)))
                .map(TileRect::tile)
                .fold(square, TileRect::union);
            // The costly tries are for when the promise is at stake.
            let tries = if 80 * spoilt < window {
                4
            } else {
                REACHES.len()
            };
            if !self.mend(area, &dug, tries, &mut work, draft, rng) {
                for window in draft
                    .spans(area)
                    .flatten()
                    .filter(|&it| windows.contains(it))
                {
                    if !self.is_pattern(window) && !self.excused.contains(window) {
                        self.excused.insert(window);
                        spoilt += 1;
                    }
                }
            }
        }
        let counted = windows.without(&self.on_fixed);
        let excused = self.excused.clone().and(&counted);
        let strangers = excused.iter().filter(|&window| !self.is_pattern(window));
        Ok(strangers.count() as f32 / counted.count().max(1) as f32)
    }

    /// Opens walls between regions, wherever the drawing has such an opening.
    fn open_walls(&mut self, draft: &mut Draft, rng: &mut Rng) {
        let (mut regions, walkable) = (Components::of(draft), Bits::walkable(draft));
        if regions.count <= 1 {
            return;
        }
        let walls = Bits::rect(draft, self.bounds)
            .without(&self.fixed)
            .without(&walkable);
        let mut mouths = Vec::new();
        for (axis, step) in IVec2::AXES.into_iter().enumerate() {
            for first in walkable.neighbours(-step).and(&walls).iter() {
                let cell = |n: i32| draft.step(first, step * n);
                let length = (1..=3)
                    .find(|&n| !walls.contains(cell(n)))
                    .filter(|&n| walkable.contains(cell(n)));
                mouths.extend(
                    length
                        .filter(|&n| regions.at(cell(-1)) != regions.at(cell(n)))
                        .map(|length| (first as u32, axis as u8, length as u8)),
                );
            }
        }
        let looks = &self.solver.sets.patterns.looks;
        // Doors first.
        let mut ways: Vec<u8> = (0..looks.len() as u8)
            .filter(|&n| looks[usize::from(n)].tile.is_walkable())
            .collect();
        ways.sort_by_key(|&n| looks[usize::from(n)].tile != Tile::Door);
        while regions.count > 1
            && let Some((first, axis, length)) = rng.take(&mut mouths)
        {
            let step = IVec2::AXES[usize::from(axis)];
            let cell = |n: i32| draft.step(first as usize, step * n);
            let (from, to, cells) = (
                regions.at(cell(-1)),
                regions.at(cell(length.into())),
                (0..length.into()).map(cell),
            );
            if from == to || cells.clone().any(|cell| self.is_walkable(cell)) {
                continue;
            }
            let way = TileRect::tile(draft.pos(cell(0)))
                .union(TileRect::tile(draft.pos(cell(i32::from(length) - 1))));
            let windows = TileRect {
                min: way.min - (self.side() - 1),
                ..way
            }
            .intersect(TileRect {
                max: self.bounds.max - (self.side() - 1),
                ..self.bounds
            });
            let old = [0, 1, 2].map(|n| self.looks[cell(n.min(length.into()))]);
            let fits = ways.iter().any(|&look| {
                cells.clone().for_each(|cell| self.looks[cell] = look);
                draft
                    .spans(windows)
                    .flatten()
                    .all(|window| self.is_pattern(window))
            });
            if fits {
                regions.merge(from, to);
                self.show(way, draft);
            } else {
                cells
                    .zip(old)
                    .for_each(|(cell, look)| self.looks[cell] = look);
            }
        }
    }

    /// Decides the tiles around `window` again, so that all their windows are patterns and every way stays.
    fn mend(
        &mut self,
        spoilt: TileRect,
        dug: &Bits,
        tries: usize,
        work: &mut usize,
        draft: &mut Draft,
        rng: &mut Rng,
    ) -> bool {
        for (reach, attempt) in REACHES.into_iter().zip(0..tries) {
            let area = spoilt.grow(reach).intersect(draft.interior());
            let Some(left) = work.checked_sub(area.size().element_product() as usize) else {
                return false;
            };
            *work = left;
            let cells: Vec<_> = draft
                .spans(area)
                .flatten()
                .filter(|&cell| !self.fixed.contains(cell))
                .collect();
            // In turn: as little change as can be, any change round the tunnel, more floor, and more wall.
            let (is_timid, keeps_tunnel) = (attempt % 4 == 0, attempt % 4 < 2);
            let old: Vec<_> = cells
                .iter()
                .map(|&cell| {
                    let any = if keeps_tunnel && dug.contains(cell) {
                        self.solver.walkable()
                    } else {
                        OPEN
                    };
                    std::mem::replace(&mut self.looks[cell], any)
                })
                .collect();
            let (mut whim, numbering) = (Rng::new(rng.bits()), self.numbering);
            let mut wished = |pos| {
                Some(old[cells.binary_search(&numbering.cell(pos)).ok()?])
                    .filter(|_| is_timid || whim.below(2) > 0)
            };
            let looks = self.solver.sets.patterns.looks.iter();
            let favour: Vec<_> = looks
                .map(|look| {
                    if look.tile.is_walkable() == (attempt % 4 != 3) {
                        16
                    } else {
                        1
                    }
                })
                .collect();
            let taste = Taste {
                wished: &mut wished,
                favour: &favour,
                patience: 32,
            };
            if self.decide(area, taste, rng).is_ok() && self.keeps_ways(area.grow(1), draft) {
                self.show(area, draft);
                return true;
            }
            cells
                .iter()
                .zip(old)
                .for_each(|(&cell, look)| self.looks[cell] = look);
        }
        false
    }

    /// Whether the new looks inside `area` join all on its edge that the draft joins there, and leave nothing cut off.
    fn keeps_ways(&self, area: TileRect, draft: &Draft) -> bool {
        let place = |pos: IVec2| (pos - area.min).dot(IVec2::new(1, area.size().x)) as usize;
        let edge = || {
            area.positions()
                .filter(|&pos| !area.grow(-1).contains(pos) || self.fixed.contains(draft.cell(pos)))
        };
        let regions = |is_open: &dyn Fn(usize) -> bool,
                       sources: &mut dyn Iterator<Item = IVec2>| {
            let (mut labels, mut waiting) = (
                vec![0_u16; area.size().element_product() as usize],
                Vec::new(),
            );
            for (source, label) in sources.zip(1..) {
                waiting.push(source);
                while let Some(pos) = waiting.pop() {
                    if area.contains(pos) && labels[place(pos)] == 0 && is_open(draft.cell(pos)) {
                        labels[place(pos)] = label;
                        waiting.extend(SIDES.map(|side| pos + side));
                    }
                }
            }
            labels
        };
        let [old, new] = [
            regions(&|cell| draft[cell].is_walkable(), &mut edge()),
            regions(&|cell| self.is_walkable(cell), &mut edge()),
        ];
        let sources: Vec<_> = edge().collect();
        let stays_joined = |&pos: &IVec2| {
            old[place(pos)]
                .checked_sub(1)
                .is_none_or(|first| new[place(sources[usize::from(first)])] == new[place(pos)])
        };
        // A new way might lead round a lock of the plan.
        let stays_apart =
            |&pos: &IVec2| draft.planned.is_none() || old[place(pos)] == new[place(pos)];
        sources
            .iter()
            .all(|pos| stays_joined(pos) && stays_apart(pos))
            && area
                .positions()
                .all(|pos| new[place(pos)] > 0 || !self.is_walkable(draft.cell(pos)))
    }
}

/// The tiles of a plan through which a tunnel might link two of its parts: all but the straight outer walls.
fn plan_walls(draft: &Draft) -> Bits {
    let Some(plan) = &draft.planned else {
        return Bits::empty(draft);
    };
    let floor = plan
        .tiles
        .clone()
        .and(&Bits::matching(draft, |tile| tile == Tile::Floor));
    let (walls, rest) = (
        plan.tiles.clone().without(&Bits::walkable(draft)),
        Bits::rect(draft, draft.interior()).without(&plan.tiles),
    );
    SIDES.into_iter().fold(plan.tiles.clone(), |barred, side| {
        let wall = walls
            .clone()
            .and(&floor.neighbours(side))
            .and(&rest.neighbours(-side));
        let middle = wall
            .neighbours(side.perp())
            .and(&wall.neighbours(-side.perp()))
            .and(&wall);
        barred.without(&middle)
    })
}
