//! A theme's pictures, gathered in one image.

use std::{array, fmt, ops::Range};

use super::{
    Figure,
    colors::{dye, palette},
    figure::FIGURES,
    paint::Painter,
    piece::{self, Piece},
    source::{CLEAR, Source},
};
use crate::MAX_LOCKS;

pub(super) const SHARED: Source = Source(include_str!("pixels/shared.txt"));
const SIDE: usize = Sheet::TILE_SIZE as usize;

/// One picture as inks, top row first.
pub(crate) type Cell = [[u8; SIDE]; SIDE];

/// A square image of 16 by 16 tiles. Index 0 is at the top left, and indices run along the rows.
pub struct Sheet {
    pub(crate) cells: Vec<Cell>,
    pub(crate) palette: [[u8; 3]; 256],
}

impl Sheet {
    /// The width and height of a tile in pixels.
    pub const TILE_SIZE: u32 = 16;
    /// The number of columns, and of rows.
    pub const COLUMNS: u32 = 16;
    /// The number of tiles. The last few are empty.
    pub const TILES: u32 = Self::COLUMNS * Self::COLUMNS;
    /// The width and height of the image in pixels.
    pub const SIZE: u32 = Self::COLUMNS * Self::TILE_SIZE;
    /// The indices of all water and door tiles, for a tileset of one's own that lacks them.
    pub const WATER_AND_DOORS: Range<u8> = piece::WATER..piece::END;

    /// The image as 8-bit sRGB with alpha, top row first. Alpha is 0 or 255.
    pub fn rgba(&self) -> Vec<u8> {
        let pixels = self.inks().into_iter().map(|ink| {
            let [r, g, b] = self.palette[usize::from(ink)];
            [r, g, b, if ink == CLEAR { 0 } else { 255 }]
        });
        pixels.collect::<Vec<_>>().into_flattened()
    }

    /// The image as inks, top row first.
    pub(crate) fn inks(&self) -> Vec<u8> {
        let rows = self.cells.chunks(Self::COLUMNS as usize);
        rows.map(side_by_side).collect::<Vec<_>>().concat()
    }

    pub(super) fn paint(theme: Source) -> Self {
        let mut cells = vec![[[CLEAR; SIDE]; SIDE]; Self::TILES as usize];
        let painter = Painter::new(theme, SHARED);
        for piece in Piece::all() {
            cells[usize::from(piece.index())] = painter.paint(piece);
        }
        for (figure, name, _) in FIGURES {
            for (n, picture) in SHARED.pictures(name).iter().enumerate() {
                cells[usize::from(figure.frame(n))] = cell(|x, y| picture.at(x, y));
            }
        }
        let key = SHARED.picture("key");
        for lock in 0..MAX_LOCKS {
            cells[usize::from(Figure::Key(lock).index())] =
                cell(|x, y| dye(key.at(x, y), lock as u8));
        }
        Self {
            cells,
            palette: palette(theme, SHARED),
        }
    }
}

impl fmt::Debug for Sheet {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Sheet").finish_non_exhaustive()
    }
}

/// Fills a cell from a function of x and y, with y down.
pub(super) fn cell(ink: impl Fn(i32, i32) -> u8) -> Cell {
    array::from_fn(|y| array::from_fn(|x| ink(x as i32, y as i32)))
}

/// The inks of a row of cells, top line first.
pub(crate) fn side_by_side(cells: &[Cell]) -> Vec<u8> {
    let mut lines = Vec::with_capacity(SIDE * cells.len());
    for y in 0..SIDE {
        lines.extend(cells.iter().map(|cell| cell[y]));
    }
    lines.into_flattened()
}
