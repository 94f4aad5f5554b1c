//! The palette of a sheet.
//!
//! Pictures are kept as *inks*, which are places in the palette. Most inks are the letter that the
//! source uses; the values below the letters are the shades of the locks and the highlights.

use super::{
    sheet::DECOR,
    source::{Source, rgb},
};
use crate::{MAX_LOCKS, draft::Highlight, grid::Tile};

/// The sRGB colour of each lock and its key: red, blue, yellow, green, violet and white.
pub const LOCK_COLORS: [[u8; 3]; MAX_LOCKS] = [
    rgb(0xe5383b),
    rgb(0x2f8cff),
    rgb(0xffc91f),
    rgb(0x35c24a),
    rgb(0xc24fe8),
    rgb(0xd8dee9),
];

/// The colours of the highlights, in the order of their declaration.
const HIGHLIGHT_COLORS: [u32; 7] = [
    0xffd84d, 0xff4d5e, 0x7fd6b4, 0xc24fe8, 0xff9447, 0x2f8cff, 0xff2e88,
];

/// Added to an ink, gives its colour in shadow.
pub(crate) const SHADED: u8 = 128;
/// The ink of solid rock.
pub(crate) const BACKGROUND: u8 = b'a';

impl Highlight {
    /// The sRGB colour in which replays show it.
    pub const fn color(self) -> [u8; 3] {
        rgb(HIGHLIGHT_COLORS[self as usize])
    }
}

/// The ink of the highlight with this discriminant.
pub(crate) const fn highlight_ink(highlight: u8) -> u8 {
    3 * MAX_LOCKS as u8 + highlight
}

/// The one ink that stands for a kind of tile.
#[inline]
pub(crate) const fn flat_ink(tile: Tile) -> u8 {
    match tile {
        Tile::Wall | Tile::Secret => b'c',
        Tile::Floor => b'3',
        Tile::Water => b'v',
        Tile::Door => b'B',
        Tile::Solid => b'A',
        Tile::OpenDoor => b'1',
        Tile::Locked => b'V',
        Tile::Barred => b'M',
    }
}

/// Turns the letters `X`, `Y` and `Z` into the dark, middle and light shade of a lock.
pub(crate) const fn dye(letter: u8, lock: u8) -> u8 {
    match letter {
        b'X'..=b'Z' => 3 * lock + (letter - b'X'),
        _ => letter,
    }
}

pub(super) fn palette(theme: Source, shared: Source) -> [[u8; 3]; 256] {
    let locks = (0..).zip(LOCK_COLORS).flat_map(|(lock, color)| {
        let light = color.map(|channel| channel / 2 + 128);
        let shades = [(b'X', shade(color)), (b'Y', color), (b'Z', light)];
        shades.map(|(letter, color)| (dye(letter, lock), color))
    });
    let highlights = (0..).map(highlight_ink).zip(HIGHLIGHT_COLORS.map(rgb));
    let letters = shared
        .palette()
        .chain(DECOR.palette())
        .chain(theme.palette());

    let mut palette = [[0; 3]; 256];
    for (ink, color) in letters.chain(locks).chain(highlights) {
        palette[usize::from(ink)] = color;
        palette[usize::from(ink | SHADED)] = shade(color);
    }
    palette
}

/// Shadows lean towards blue, which looks livelier than grey.
fn shade([r, g, b]: [u8; 3]) -> [u8; 3] {
    [(r, 68), (g, 69), (b, 79)].map(|(channel, percent)| (u16::from(channel) * percent / 100) as u8)
}
