//! The terrain pictures that a sheet holds, and where each lies in it.

use crate::MAX_LOCKS;

pub(super) const N: u8 = 1;
pub(super) const NE: u8 = 2;
pub(super) const E: u8 = 4;
pub(super) const SE: u8 = 8;
pub(super) const S: u8 = 16;
pub(super) const SW: u8 = 32;
pub(super) const W: u8 = 64;
pub(super) const NW: u8 = 128;
/// The blob mask of a tile whose eight neighbours are all like it.
pub(super) const SURROUNDED: u8 = 255;

/// Looks of the floor: first the plain ones, then as many with litter on them.
pub(super) const FLOORS: u8 = 8;
pub(super) const ORNAMENTS: u8 = 3;
/// Looks of solid rock and of open water, besides the one that the blob set has.
pub(super) const FILLS: u8 = 2;

pub(super) const BLOBS: u8 = 47;
/// Blob masks that are open to the south, where a wall shows its face.
const FACES: u8 = 13;
const DOORS: u8 = 3 + MAX_LOCKS as u8;

const FLOOR: u8 = 0;
const WALL: u8 = FLOOR + 8 * FLOORS;
const ORNAMENT: u8 = WALL + BLOBS + FILLS;
pub(super) const WATER: u8 = ORNAMENT + ORNAMENTS * FACES;
const DOOR: u8 = WATER + BLOBS + FILLS;
/// The first cell after the terrain.
pub(super) const END: u8 = DOOR + 2 * DOORS;

/// One terrain picture. `look` 0 is the plain one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Piece {
    /// `walls` has the bits `N`, `W` and `NW`: the neighbours that cast a shadow here.
    Floor { walls: u8, look: u8 },
    /// Other looks exist for faces, which get an ornament, and for solid rock.
    Wall { mask: u8, look: u8 },
    /// Other looks exist for open water.
    Water { mask: u8, look: u8 },
    /// `in_row` when the wall that holds the door runs from west to east.
    Door { in_row: bool, leaf: Leaf },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Leaf {
    Shut,
    Open,
    Locked(u8),
    Barred,
}

impl Piece {
    pub fn all() -> impl Iterator<Item = Self> {
        let floors = [0, N, W, N | W, NW, NW | N, NW | W, NW | N | W]
            .into_iter()
            .flat_map(|walls| (0..FLOORS).map(move |look| Self::Floor { walls, look }));
        let blobs = (0..=255).filter(|&mask| is_blob(mask)).flat_map(|mask| {
            let fills = if mask == SURROUNDED { FILLS } else { 0 };
            let wall_looks = if mask & S == 0 { ORNAMENTS } else { fills };
            let walls = (0..=wall_looks).map(move |look| Self::Wall { mask, look });
            walls.chain((0..=fills).map(move |look| Self::Water { mask, look }))
        });
        let doors = [Leaf::Shut, Leaf::Open, Leaf::Barred]
            .into_iter()
            .chain((0..MAX_LOCKS as u8).map(Leaf::Locked))
            .flat_map(|leaf| [false, true].map(|in_row| Self::Door { in_row, leaf }));
        floors.chain(blobs).chain(doors)
    }

    #[inline]
    pub fn index(self) -> u8 {
        match self {
            // `W` and `NW` are the top two bits, and `N` is the lowest.
            Self::Floor { walls, look } => FLOOR + (walls >> 5 | walls & N) * FLOORS + look,
            Self::Wall { mask, look } if look > 0 && mask != SURROUNDED => {
                ORNAMENT + (look - 1) * FACES + blob_rank(mask)
            }
            // `SURROUNDED` ranks last, so its other looks follow it.
            Self::Wall { mask, look } => WALL + blob_rank(mask) + look,
            Self::Water { mask, look } => WATER + blob_rank(mask) + look,
            Self::Door { in_row, leaf } => {
                let leaf = match leaf {
                    Leaf::Shut => 0,
                    Leaf::Open => 1,
                    Leaf::Locked(lock) => 2 + lock,
                    Leaf::Barred => DOORS - 1,
                };
                DOOR + u8::from(in_row) * DOORS + leaf
            }
        }
    }
}

/// The index of each terrain picture, and a word for what it shows.
#[cfg(feature = "tiled")]
pub(crate) fn terrain_classes() -> impl Iterator<Item = (u8, &'static str)> {
    let classes = [
        (FLOOR..WALL, "floor"),
        (WALL..WATER, "wall"),
        (WATER..DOOR, "water"),
        (DOOR..END, "door"),
    ];
    classes
        .into_iter()
        .flat_map(|(indices, class)| indices.map(move |index| (index, class)))
}

/// Whether each corner in the mask has both its edges.
pub(super) const fn is_blob(mask: u8) -> bool {
    let supported = mask.rotate_left(1) & mask.rotate_right(1);
    mask & (NE | SE | SW | NW) & !supported == 0
}

#[inline]
pub(super) fn blob_rank(mask: u8) -> u8 {
    BLOB_RANKS[usize::from(mask)]
}

/// The place of each blob mask among the 47, those with a face first.
const BLOB_RANKS: [u8; 256] = {
    let mut ranks = [0; 256];
    let mut next = [0, FACES];
    let mut mask = 0;
    while mask < 256 {
        if is_blob(mask as u8) {
            let group = (mask as u8 & S != 0) as usize;
            ranks[mask] = next[group];
            next[group] += 1;
        }
        mask += 1;
    }
    ranks
};
