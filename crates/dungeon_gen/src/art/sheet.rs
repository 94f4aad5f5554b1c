//! A theme's pictures, gathered in one image.

use std::{array, collections::BTreeMap, fmt, ops::Range};

use super::{
    Figure,
    colors::{dye, palette},
    decor::{self, Decor},
    figure::FIGURES,
    paint::Painter,
    piece::{self, Piece},
    source::{CLEAR, Source},
};
use crate::MAX_LOCKS;

pub(super) const SHARED: Source = Source(include_str!("pixels/shared.txt"));
pub(super) const DECOR: Source = Source(include_str!("pixels/decor.txt"));
const SIDE: usize = Sheet::TILE_SIZE as usize;

const FRAMES: usize = 4;

/// One picture as inks, top row first.
pub(crate) type Cell = [[u8; SIDE]; SIDE];

/// A square image of 16 by 16 tiles. Index 0 is at the top left, and indices run along the rows.
/// Further [pictures](Sheet::frames), for terrain and furniture, are numbered on from there.
pub struct Sheet {
    /// All the frames of the pictures that move.
    moving: BTreeMap<u16, [Cell; FRAMES]>,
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

    /// The number of pictures, those of [terrain and furniture](super::decor_indices) included.
    pub const PICTURES: u16 =
        (decor::END + (piece::END - piece::WATER) as u16).next_multiple_of(Self::COLUMNS as u16);
    /// How long a frame of water, lava or fire lasts.
    pub const FRAME_SECONDS: f32 = 0.22;

    /// The picture of a tile among [`Sheet::WATER_AND_DOORS`] with no floor under it, or else the tile itself.
    pub fn without_floor(index: u8) -> u16 {
        match Self::WATER_AND_DOORS.contains(&index) {
            true => decor::END + u16::from(index - piece::WATER),
            false => index.into(),
        }
    }

    /// The image as 8-bit sRGB with alpha, top row first. Alpha is 0 or 255.
    pub fn rgba(&self) -> Vec<u8> {
        let square = &self.inks()[..(Self::SIZE * Self::SIZE) as usize];
        self.colored(square).into_flattened()
    }

    /// The pixels of each frame of a picture, as in [`Sheet::rgba`]. Most have one frame, and one past
    /// [`Sheet::PICTURES`] has none.
    pub fn frames(&self, index: u16) -> Vec<Vec<[u8; 4]>> {
        let still = self
            .cells
            .get(usize::from(index))
            .map_or(&[][..], std::slice::from_ref);
        let frames = self.moving.get(&index).map_or(still, |frames| frames);
        frames
            .iter()
            .map(|cell| self.colored(cell.as_flattened()))
            .collect()
    }

    fn colored(&self, inks: &[u8]) -> Vec<[u8; 4]> {
        let color = |&ink: &u8| {
            let [r, g, b] = self.palette[usize::from(ink)];
            [r, g, b, if ink == CLEAR { 0 } else { 255 }]
        };
        inks.iter().map(color).collect()
    }

    /// All pictures as inks, top row first.
    pub(crate) fn inks(&self) -> Vec<u8> {
        let rows = self.cells.chunks(Self::COLUMNS as usize);
        rows.map(side_by_side).collect::<Vec<_>>().concat()
    }

    pub(super) fn paint(theme: Source) -> Self {
        let mut cells = vec![[[CLEAR; SIDE]; SIDE]; Self::PICTURES.into()];
        let (painter, mut moving) = (Painter::new(theme, SHARED, DECOR), BTreeMap::new());
        let mut keep = |index: u16, may_move: bool, paint: &dyn Fn(usize) -> Cell| {
            let first = paint(0);
            cells[usize::from(index)] = first;
            if may_move && paint(1) != first {
                moving.insert(index, array::from_fn(paint));
            }
        };
        for piece in Piece::all() {
            let may_move = matches!(piece, Piece::Water { .. } | Piece::Wall { look: 1.., .. });
            keep(piece.index().into(), may_move, &|frame| {
                painter.paint(piece, frame, true)
            });
            if Self::WATER_AND_DOORS.contains(&piece.index()) {
                keep(Self::without_floor(piece.index()), may_move, &|frame| {
                    painter.paint(piece, frame, false)
                });
            }
        }
        for decor in Decor::all() {
            keep(decor.index(), true, &|frame| painter.decorate(decor, frame));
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
            moving,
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
