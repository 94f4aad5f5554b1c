//! Filling the map a block at a time. Where that gets stuck, the tiles around are taken back and decided again.

use glam::IVec2;

use super::{
    patterns::Patterns,
    sets::EMPTY,
    solver::{OPEN, Solver, Taste},
};
use crate::{
    draft::{Draft, Kind},
    drawing::Drawn,
    error::StepError,
    grid::{Bits, Numbering, Tile, TileRect},
    rng::Rng,
};

/// The share of floor may be this much above the drawing's. To hold it lower would crowd the walls and close rooms.
const LEEWAY: f32 = 0.07;
const BLOCK: IVec2 = IVec2::new(32, 12);
/// After this many failures in a block, windows that can be no pattern are left so.
const FAILURES: i32 = 48;

pub(super) struct Canvas<'a> {
    pub solver: Solver<'a>,
    pub bounds: TileRect,
    pub numbering: Numbering,
    /// For each cell of the draft.
    pub looks: Vec<u8>,
    /// All but the rim and what was there before.
    pub free: Bits,
    /// The windows that lie wholly on the map.
    pub windows: Bits,
    /// Those that have only free tiles.
    pub counted: Bits,
    /// Those that need be no pattern.
    pub excused: Bits,
    kinds: Vec<Kind>,
}

impl<'a> Canvas<'a> {
    pub fn new(
        patterns: &'a Patterns,
        drawn: &Drawn,
        draft: &mut Draft,
    ) -> Result<Self, StepError> {
        let kinds = patterns.looks.iter().map(|look| match look.terrain {
            Some(number) => draft.enter(&drawn.layout.terrains()[number]),
            None => Ok(Kind::bare(look.tile)),
        });
        let kinds = kinds.collect::<Result<_, _>>()?;
        let mut free = draft
            .editable()
            .and(&Bits::matching(draft, |tile| tile == Tile::Wall));
        if let Some(plan) = &draft.planned {
            // Each nook between its rooms would need a hole in one of them.
            free = free.without(&plan.tiles).square_corners(5).squares(5);
        }
        let (fixed, mut looks) = (
            Bits::all(draft).without(&free),
            vec![OPEN; draft.cell_count()],
        );
        fixed
            .iter()
            .for_each(|cell| looks[cell] = u8::from(draft[cell].is_walkable()));
        let corners = TileRect {
            max: draft.bounds().max - (patterns.side as i32 - 1),
            ..draft.bounds()
        };
        let windows = Bits::rect(draft, corners);
        Ok(Self {
            solver: Solver::new(patterns),
            bounds: draft.bounds(),
            numbering: draft.numbering(),
            looks,
            free,
            counted: windows.clone().without(&windows_on(&fixed, patterns.side)),
            windows,
            excused: Bits::empty(draft),
            kinds,
        })
    }

    pub fn side(&self) -> i32 {
        self.solver.sets.patterns.side as i32
    }

    #[inline]
    pub fn is_walkable(&self, cell: usize) -> bool {
        self.kinds
            .get(usize::from(self.looks[cell]))
            .is_some_and(|kind| kind.tile.is_walkable())
    }

    /// Decides every tile that is not fixed, with `opening` more than the drawing's share of floor. Returns whether the patterns fit well enough.
    pub fn fill(&mut self, opening: f32, draft: &mut Draft, rng: &mut Rng) -> bool {
        self.free.iter().for_each(|cell| self.looks[cell] = OPEN);
        self.excused = Bits::empty(draft);
        for window in self.windows.clone().without(&self.counted).iter() {
            // Nothing in the drawing looks like this, or looking like it may be what kept an earlier try from opening up.
            if opening > 0.0 || !self.is_pattern(window) {
                self.excused.insert(window);
            }
        }
        // A small map needs as many chances to correct its share.
        let size = BLOCK.with_y((self.bounds.max.y / 8).clamp(2, BLOCK.y));
        // How far the walkable tiles so far are from the drawing's share.
        let (mut too_many, mut too_few, mut given_up, mut filled) = (0.0_f32, 0.0_f32, 0, 0);
        let mut favour = vec![1; self.kinds.len()];
        for block in TileRect::new(IVec2::ZERO, (self.bounds.max + size - 1) / size).positions() {
            let block = TileRect::new(block * size, size).intersect(self.bounds);
            let (area, lost) = self.fill_block(block, &favour, rng);
            let cells = draft
                .spans(block)
                .flatten()
                .filter(|&cell| self.free.contains(cell));
            let (walkable, count) = cells.fold((0.0, 0.0), |(walkable, count), cell| {
                (walkable + f32::from(self.is_walkable(cell)), count + 1.0)
            });
            let floor = self.solver.sets.patterns.floor + opening;
            too_many = (too_many + walkable - count * (floor + LEEWAY)).clamp(0.0, 200.0);
            too_few = (too_few + count * floor - walkable).clamp(0.0, 600.0);
            for (favour, kind) in favour.iter_mut().zip(&self.kinds) {
                *favour = 48
                    + match kind.tile {
                        // They take the place of walls, and join rooms.
                        Tile::Door => 2.0 * too_many + 48.0,
                        tile if tile.is_walkable() => too_few,
                        _ => too_many,
                    } as u32;
            }
            if draft.recorder.is_some() {
                (area.min.y..area.max.y).for_each(|y| {
                    self.show(
                        TileRect::new(area.min.with_y(y), area.size().with_y(1)),
                        draft,
                    )
                });
            }
            (given_up, filled) = (
                given_up + lost,
                filled + block.size().element_product() as usize,
            );
            if given_up > 400 + filled / 20 {
                return false;
            }
        }
        self.show(self.bounds, draft);
        let expected = self.free.count() as f32 * self.solver.sets.patterns.floor;
        Bits::walkable(draft).and(&self.free).count() as f32 >= expected / 2.0 - 8.0
    }

    /// Returns all that it has decided, and how many windows it has left as no pattern.
    fn fill_block(&mut self, block: TileRect, favour: &[u32], rng: &mut Rng) -> (TileRect, usize) {
        let (mut area, mut last, mut repeats, mut failures) = (block, IVec2::MIN / 2, 0, 0);
        while let Err([window, tile]) = self.decide(
            area,
            Taste {
                wished: &mut |_| None,
                favour,
                patience: 8,
            },
            rng,
        ) {
            repeats = if window.chebyshev_distance(last) <= 8 {
                repeats + 1
            } else {
                0
            };
            (last, failures) = (window, failures + 1);
            self.solver.given_up = (failures >= FAILURES).then(Vec::new);
            let stuck =
                TileRect::new(window, IVec2::splat(self.side())).union(TileRect::tile(tile));
            let around = stuck
                .grow((repeats / 2).min(8))
                .intersect(block.grow(12))
                .intersect(self.bounds);
            for cell in around.positions().map(|pos| self.numbering.cell(pos)) {
                if self.free.contains(cell) {
                    self.looks[cell] = OPEN;
                }
                // The drawing may have nothing that fits along what is fixed.
                if repeats >= 6 && !self.counted.contains(cell) {
                    self.excused.insert(cell);
                }
            }
            area = area.union(around);
        }
        let lost = self.solver.given_up.take().unwrap_or_default();
        lost.iter().for_each(|&pos| {
            self.excused.insert(self.numbering.cell(pos));
        });
        (
            area,
            lost.iter()
                .filter(|&&pos| self.counted.contains(self.numbering.cell(pos)))
                .count(),
        )
    }

    /// Decides the open tiles of `area`, as far as it gets. If it fails, it says on which window and at which tile.
    pub fn decide(
        &mut self,
        area: TileRect,
        mut taste: Taste,
        rng: &mut Rng,
    ) -> Result<(), [IVec2; 2]> {
        let (numbering, side) = (self.numbering, self.side());
        // Further where tiles are still open, so that they can be decided later.
        let around = TileRect {
            min: area.min - (side - 1),
            max: area.max + side,
        }
        .intersect(self.bounds);
        let begun = self.solver.begin(
            around,
            self.bounds,
            |pos| self.looks[numbering.cell(pos)],
            |pos| !self.excused.contains(numbering.cell(pos)),
        );
        begun.map_err(|window| [window; 2])?;
        let solved = self.solver.solve(area, &mut taste, rng);
        for pos in area.positions() {
            self.looks[numbering.cell(pos)] = self.solver.look(pos).unwrap_or(OPEN);
        }
        solved
    }

    #[inline]
    pub fn is_pattern(&mut self, window: usize) -> bool {
        let sets = &mut self.solver.sets;
        let (side, mut set) = (sets.patterns.side, sets.all);
        for y in 0..side {
            let row = &self.looks[window + y * self.numbering.offset(IVec2::Y) as usize..][..side];
            row.iter()
                .zip(y * side..)
                .filter(|it| *it.0 != OPEN)
                .for_each(|(&look, place)| set = sets.both(set, sets.having(look, place)));
        }
        set != EMPTY
    }

    /// Puts `area` on the draft, as a frame.
    pub fn show(&self, area: TileRect, draft: &mut Draft) {
        for cell in draft
            .spans(area)
            .flatten()
            .filter(|&cell| self.free.contains(cell))
        {
            self.kinds
                .get(usize::from(self.looks[cell]))
                .into_iter()
                .for_each(|&kind| draft.replace(cell, kind));
        }
        draft.end_frame();
    }

    pub fn place_spawns(&self, draft: &mut Draft) -> Result<(), StepError> {
        let looks = &self.solver.sets.patterns.looks;
        let has_tag = |look: u8| {
            looks
                .get(usize::from(look))
                .is_some_and(|look| look.tag.is_some())
        };
        for cell in Bits::of_bytes(draft, &self.looks, has_tag).iter() {
            draft.push_spawn(
                draft.pos(cell),
                looks[usize::from(self.looks[cell])]
                    .tag
                    .clone()
                    .unwrap_or_default(),
            )?;
        }
        Ok(())
    }
}

/// The windows that have one of `tiles`.
pub(super) fn windows_on(tiles: &Bits, side: usize) -> Bits {
    tiles
        .extended(IVec2::NEG_X, side)
        .extended(IVec2::NEG_Y, side)
}
