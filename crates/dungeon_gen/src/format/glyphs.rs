//! The characters that stand for tiles, in text and in JSON.

use crate::grid::Tile;

/// A locked door in JSON. Text has the letter of its lock instead.
const LOCKED: u8 = b'=';
/// In JSON. Text has a door and floor instead.
const BARRED: u8 = b'|';
const SOLID: u8 = b'o';

/// The ASCII character for `tile`.
#[inline]
pub(super) const fn glyph(tile: Tile) -> u8 {
    // A sum and not a `match`, which would be a table look-up and could not be vectorised.
    const fn when(tile: Tile, case: Tile, glyph: u8) -> u8 {
        (tile as u8 == case as u8) as u8 * glyph
    }
    when(tile, Tile::Wall, b'#')
        | when(tile, Tile::Floor, b'.')
        | when(tile, Tile::Water, b'~')
        | when(tile, Tile::Door, b'+')
        | when(tile, Tile::OpenDoor, b'/')
        | when(tile, Tile::Locked, LOCKED)
        | when(tile, Tile::Secret, b'?')
        | when(tile, Tile::Barred, BARRED)
        | when(tile, Tile::Solid, SOLID)
}

/// The character for `tile` in a text map.
#[inline]
pub(super) const fn typed_glyph(tile: Tile) -> u8 {
    let glyph = glyph(tile);
    glyph - (glyph == BARRED) as u8 * (BARRED - b'+') - (glyph == SOLID) as u8 * (SOLID - b'.')
}

/// The tile whose [`glyph`] is `byte`.
#[cfg(feature = "serde")]
#[inline]
pub(super) fn tile(byte: u8) -> Option<Tile> {
    // A table, because on a real map a branch for each tile is as good as random.
    static TILES: [Option<Tile>; 256] = {
        let mut tiles = [None; 256];
        let mut byte = 0;
        while byte < u8::MAX {
            tiles[byte as usize] = Tile::from_glyph(byte as char);
            byte += 1;
        }
        tiles[glyph(Tile::OpenDoor) as usize] = Some(Tile::OpenDoor);
        tiles[LOCKED as usize] = Some(Tile::Locked);
        tiles[glyph(Tile::Secret) as usize] = Some(Tile::Secret);
        tiles[BARRED as usize] = Some(Tile::Barred);
        tiles[SOLID as usize] = Some(Tile::Solid);
        tiles
    };
    TILES[usize::from(byte)]
}

/// The glyphs of a row of tiles, with some replaced by the `marks` for their columns.
#[cfg(feature = "serde")]
pub(super) fn line(row: &[Tile], marks: impl Iterator<Item = (i32, u8)>) -> String {
    let mut line: Vec<u8> = row.iter().map(|&tile| glyph(tile)).collect();
    for (x, mark) in marks {
        line[x as usize] = mark;
    }
    String::from_utf8(line).expect("glyphs are ASCII")
}
