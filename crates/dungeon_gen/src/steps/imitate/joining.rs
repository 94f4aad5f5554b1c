//! Joining the regions without leaving the drawing's style.

use glam::IVec2;

use super::{
    filling::{Canvas, windows_on},
    patterns::loose,
    solver::{OPEN, Taste},
};
use crate::{
    draft::Draft,
    error::StepError,
    grid::{Bits, SIDES, Tile, TileRect},
    rng::Rng,
    steps::common::tunnel,
};

/// How far around a spoilt window the tiles are decided again, try by try.
const REACHES: [i32; 20] = [1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3, 4, 4, 4, 4, 6, 6, 6, 6];

impl Canvas<'_> {
    /// Returns the share of the counted windows that are no pattern, or an estimate once that is far too high.
    pub fn join(
        &mut self,
        is_careful: bool,
        draft: &mut Draft,
        rng: &mut Rng,
    ) -> Result<f32, StepError> {
        let side = self.solver.sets.patterns.side;
        let forced = self.open_walls(usize::from(is_careful) * side * side, draft, rng);
        let before = Bits::walkable(draft);
        let barred = plan_walls(draft).or(&draft.reserved);
        let reserved = std::mem::replace(&mut draft.reserved, barred);
        tunnel(draft, rng)?;
        draft.reserved = reserved;
        let dug = Bits::walkable(draft).without(&before).or(&forced);
        for cell in dug.iter() {
            self.looks[cell] = 1;
            draft.layout.mark_terrain(cell, 0);
        }
        let windows = self.windows.clone();
        let (mut work, mut spoilt) = (16 * draft.cell_count().max(1 << 12), 0);
        for window in windows_on(&dug, side).and(&windows).iter() {
            if self.excused.contains(window) || self.is_pattern(window) {
                continue;
            }
            if spoilt > 500 + window / 25 {
                return Ok(spoilt as f32 / window as f32);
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
        let suspects = windows_on(&self.drop_loose_doors(draft), side)
            .or(&self.excused)
            .and(&self.counted);
        let strangers = suspects.iter().filter(|&window| !self.is_pattern(window));
        Ok(strangers.count() as f32 / self.counted.count().max(1) as f32)
    }

    /// Makes floor of the doors that have no frame, unless the drawing has such doors. Returns their cells.
    fn drop_loose_doors(&mut self, draft: &mut Draft) -> Bits {
        if self.solver.sets.patterns.has_loose_doors {
            return Bits::empty(draft);
        }
        let doors = Bits::matching(draft, |tile| tile == Tile::Door).and(&self.free);
        let loose = loose(draft, &doors);
        for cell in loose.iter() {
            self.looks[cell] = 1;
            draft.put(cell, Tile::Floor);
        }
        loose
    }

    /// Decides the tiles around `spoilt` again, so that all their windows are patterns and every way stays.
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
                .filter(|&cell| self.free.contains(cell))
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
        let is_kept =
            |&pos: &IVec2| !self.free.contains(draft.cell(pos)) || !area.grow(-1).contains(pos);
        let sources: Vec<_> = area.positions().filter(is_kept).collect();
        let regions = |is_open: &dyn Fn(usize) -> bool| {
            let (mut labels, mut waiting) = (
                vec![0_u16; area.size().element_product() as usize],
                Vec::new(),
            );
            for (&source, label) in sources.iter().zip(1..) {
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
            regions(&|cell| draft[cell].is_walkable()),
            regions(&|cell| self.is_walkable(cell)),
        ];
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
