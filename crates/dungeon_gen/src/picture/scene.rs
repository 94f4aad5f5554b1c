//! A map with what is drawn over it, turned into pixels one row of tiles at a time.

use std::iter;

use glam::{IVec2, UVec2};

use super::{
    Style,
    canvas::FONT,
    labels::{Print, labels},
    scale::Scale,
};
use crate::{
    art::{
        Figure, Sheet,
        colors::{SHADED, dye, flat_ink, highlight_ink},
        decor_indices, decor_ink,
        sheet::{Cell, side_by_side},
        source::{CLEAR, Picture},
        terrain_index,
    },
    draft::Highlight,
    grid::{Bits, Tile, TileRect},
    level::{Layout, Lock},
};

const SIDE: usize = Sheet::TILE_SIZE as usize;

#[derive(Clone, Copy)]
enum Mark {
    /// The route comes into the tile and leaves it by these sides.
    Route([[i8; 2]; 2]),
    Print(Print),
    Figure(Figure),
    Highlight(Highlight),
}

pub(super) struct Scene<'a> {
    layout: &'a Layout,
    seed: u64,
    sheet: &'static Sheet,
    font: Vec<Picture>,
    scale: Scale,
    /// Sorted from the top row down, and within a tile in the order of drawing.
    marks: Vec<(IVec2, Mark)>,
}

/// What stands on a map, in the order of drawing, each with its name.
pub(super) fn figures(layout: &Layout) -> impl Iterator<Item = (IVec2, Figure, &str)> {
    let spawns = layout
        .spawns()
        .iter()
        .map(|spawn| (spawn.pos, Figure::for_tag(&spawn.tag), &*spawn.tag));
    let keys = layout.locks().iter().enumerate();
    let keys = keys.map(|(lock, Lock { key, .. })| (*key, Figure::Key(lock), lock_name(lock)));
    let ends = layout.ends().into_iter();
    let ends = ends.flat_map(|(start, goal)| {
        [
            (start, Figure::Start, "start"),
            (goal, Figure::Goal, "goal"),
        ]
    });
    let secrets = Vec::from_iter(Bits::matching(layout, |tile| tile == Tile::Secret).iter());
    let secrets = secrets
        .into_iter()
        .map(|cell| (layout.pos(cell), Figure::Secret, "secret"));
    spawns.chain(secrets).chain(keys).chain(ends)
}

/// Such a spawn point is drawn with the tiles.
fn is_furniture(layout: &Layout, pos: IVec2) -> bool {
    layout.at(pos) == Tile::Solid && decor_indices(layout, pos)[1].is_some()
}

/// The letter that a lock's key has in a text map.
pub(super) fn lock_name(lock: usize) -> &'static str {
    &"abcdef"[lock..=lock]
}

impl<'a> Scene<'a> {
    pub fn new(layout: &'a Layout, seed: u64, style: Style, scale: Scale) -> Self {
        let route = style
            .route
            .then(|| layout.route())
            .flatten()
            .unwrap_or_default();
        let route = route.windows(3).map(|steps| {
            let sides = [steps[0], steps[2]].map(|other| (other - steps[1]).as_i8vec2().to_array());
            (steps[1], Mark::Route(sides))
        });
        let figures = figures(layout)
            .filter(|it| !is_furniture(layout, it.0))
            .map(|(pos, figure, _)| (pos, Mark::Figure(figure)));
        let sheet = style.theme.sheet();
        let prints = if scale == Scale::TILESET {
            labels(layout)
        } else {
            Vec::new()
        };
        let scene = Self {
            font: if prints.is_empty() {
                Vec::new()
            } else {
                FONT.pictures("font")
            },
            layout,
            seed,
            sheet,
            scale,
            marks: Vec::new(),
        };
        let rings = scene.rings();
        let prints = prints
            .into_iter()
            .map(|(pos, print)| (pos, Mark::Print(print)));
        scene.with_marks(route.chain(prints).chain(figures).chain(rings))
    }

    pub fn with_highlights(self, highlights: Vec<(IVec2, Highlight)>) -> Self {
        self.with_marks(
            highlights
                .into_iter()
                .map(|(pos, highlight)| (pos, Mark::Highlight(highlight))),
        )
    }

    fn with_marks(mut self, marks: impl Iterator<Item = (IVec2, Mark)>) -> Self {
        self.marks.extend(marks);
        self.marks.sort_by_key(|(pos, _)| -pos.y);
        self
    }

    /// Rings around start and goal, where a block is too small to be found.
    fn rings(&self) -> Vec<(IVec2, Mark)> {
        let Some((start, goal)) = self.layout.ends().filter(|_| self.scale.pixels <= 4) else {
            return Vec::new();
        };
        let radius = (self.size().max_element().min(4096) / 100 / self.scale.pixels).max(3) as i32;
        let on_ring =
            |at: &IVec2| (radius * radius / 2..radius * radius).contains(&at.length_squared());
        let ring = TileRect::tile(IVec2::ZERO)
            .grow(radius)
            .positions()
            .filter(on_ring);
        let around = |center: IVec2, figure| {
            ring.clone()
                .map(move |at| (center + at * self.scale.step as i32, Mark::Figure(figure)))
        };
        let marks = around(start, Figure::Start).chain(around(goal, Figure::Goal));
        marks
            .filter(|&(pos, _)| self.layout.bounds().contains(pos))
            .collect()
    }

    /// In pixels.
    pub fn size(&self) -> UVec2 {
        self.scale.apply(self.layout.size())
    }

    /// The inks of each row of tiles, top row first.
    pub fn bands(&self) -> impl Iterator<Item = Vec<u8>> {
        let mut marks = &self.marks[..];
        let rows = self
            .layout
            .rows()
            .enumerate()
            .step_by(self.scale.step as usize);
        rows.rev().map(move |(y, tiles)| {
            let y = y as i32;
            let here;
            (here, marks) = marks.split_at(marks.partition_point(|(pos, _)| pos.y >= y));
            match self.scale {
                Scale::TILESET => self.tileset_band(y, here),
                _ => self.block_band(y, tiles, here),
            }
        })
    }

    fn tileset_band(&self, y: i32, marks: &[(IVec2, Mark)]) -> Vec<u8> {
        let cell = |index: u8| self.sheet.cells[usize::from(index)];
        let row = (0..self.layout.size().x as i32)
            .map(|x| terrain_index(self.layout, IVec2::new(x, y), self.seed));
        let mut cells: Vec<_> = row.map(cell).collect();
        if self.layout.terrain.is_some() || !self.layout.solids.is_empty() {
            for (cell, x) in cells.iter_mut().zip(0..) {
                for index in decor_indices(self.layout, IVec2::new(x, y))
                    .into_iter()
                    .flatten()
                {
                    draw_over(
                        cell.as_flattened_mut(),
                        &self.sheet.cells[usize::from(index)],
                    );
                }
            }
        }
        for &(pos, mark) in marks {
            let inks = cells[pos.x as usize].as_flattened_mut();
            match mark {
                Mark::Route(_) if self.layout.door(pos).is_some() => {}
                Mark::Route(sides) => draw_route(inks, sides),
                Mark::Print(print) => print.draw(&self.font, inks),
                Mark::Figure(figure) => draw_over(inks, &cell(figure.index())),
                Mark::Highlight(highlight) => {
                    inks.iter_mut()
                        .for_each(|ink| *ink = *ink & SHADED | highlight_ink(highlight as u8));
                }
            }
        }
        side_by_side(&cells)
    }

    fn block_band(&self, y: i32, tiles: &[Tile], marks: &[(IVec2, Mark)]) -> Vec<u8> {
        let Scale { pixels, step } = self.scale;
        let lock_ink = |lock: usize| dye(b'Y', lock as u8);
        // Locks come in a pass of their own: a branch on each tile is as good as random.
        let shown = || tiles.chunks(step as usize).map(|run| run[0]);
        let mut blocks: Vec<u8> = shown().map(flat_ink).collect();
        for (block, x) in blocks
            .iter_mut()
            .zip((0..).step_by(step as usize))
            .filter(|_| self.layout.terrain.is_some())
        {
            *block = decor_ink(self.layout, IVec2::new(x, y)).unwrap_or(*block);
        }
        if !self.layout.locks().is_empty() {
            for (x, _) in (0..).zip(shown()).filter(|&(_, tile)| tile == Tile::Locked) {
                let lock = self.layout.lock_at(IVec2::new(x * step as i32, y));
                blocks[x as usize] = lock_ink(lock.unwrap_or(0));
            }
        }
        for &(pos, mark) in marks {
            blocks[pos.x as usize / step as usize] = match mark {
                Mark::Route(_) => b'R',
                Mark::Figure(Figure::Start) => highlight_ink(Highlight::SearchFrom as u8),
                Mark::Figure(Figure::Goal) => highlight_ink(Highlight::SearchTo as u8),
                Mark::Figure(Figure::Key(lock)) => lock_ink(lock),
                Mark::Figure(Figure::Secret) => b'W',
                Mark::Figure(_) | Mark::Print(_) => b'O',
                Mark::Highlight(highlight) => highlight_ink(highlight as u8),
            };
        }
        if pixels == 1 {
            return blocks;
        }
        let line = blocks
            .iter()
            .flat_map(|&ink| iter::repeat_n(ink, pixels as usize));
        line.collect::<Vec<_>>().repeat(pixels as usize)
    }
}

fn draw_over(inks: &mut [u8], picture: &Cell) {
    let pairs = inks.iter_mut().zip(picture.as_flattened());
    pairs
        .filter(|&(_, &top)| top != CLEAR)
        .for_each(|(ink, &top)| *ink = top);
}

/// Draws a golden line with dark edges from the middle of a tile to two of its sides.
fn draw_route(inks: &mut [u8], sides: [[i8; 2]; 2]) {
    const GOLD: u8 = b'G';
    for (paint, middle) in [(b'A', 6..10), (GOLD, 7..9)] {
        let span = |direction: i8| match direction {
            ..0 => 0..middle.end,
            0 => middle.clone(),
            1.. => middle.start..SIDE,
        };
        for [dx, dy] in sides {
            for y in span(-dy) {
                // The route may have come this way before.
                let line = inks[y * SIDE..][span(dx)].iter_mut();
                line.filter(|ink| **ink != GOLD)
                    .for_each(|ink| *ink = paint);
            }
        }
    }
}
