//! Which cells of a sheet show a kind of tile.

use bevy::prelude::*;

#[rustfmt::skip]
const GODOT_47: [i16; 48] = [
    16, 20, 84, 80, 213,  92, 116,  87,  28, 125, 124, 112,
    17, 21, 85, 81,  29, 127, 253, 113,  31, 119,  -1, 245,
     1,  5, 69, 65,  23, 223, 247, 209,  95, 255, 221, 241,
     0,  4, 68, 64, 117,  71, 197,  93,   7, 199, 215, 193,
];

#[rustfmt::skip]
const GAME_MAKER_47: [u8; 47] = [
    255, 127, 253, 125, 247, 119, 245, 117, 223, 95, 221, 93, 215, 87, 213, 85,
     31,  29,  23,  21, 124, 116,  92,  84, 241, 209, 113, 81, 199, 71, 197, 69,
     17,  68,  28,  20, 112,  80, 193,  65,   7,   5,  16,  4,   1, 64,   0,
];

const GODOT_16: [u8; 16] = [4, 6, 14, 12, 5, 7, 15, 13, 1, 3, 11, 9, 0, 2, 10, 8];

/// The cells of a [`DungeonTileset`](crate::DungeonTileset) that show one kind of tile.
///
/// A cell is a column and a row, counted from the top left of the sheet; `[2, 0]` converts to the
/// art of that one cell. A *mask* says which neighbours are of the same kind. Doors and the world
/// beyond the map count as wall.
#[derive(Reflect, Clone, Debug, PartialEq, Eq)]
pub struct TileArt {
    pub(super) neighbours: Neighbours,
    pub(super) variants: Vec<Variant>,
}

#[derive(Reflect, Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Neighbours {
    Ignored,
    Edges,
    Blob,
}

#[derive(Reflect, Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Variant {
    pub cell: UVec2,
    pub mask: u8,
    pub weight: u16,
}

impl Neighbours {
    /// Whether a tile can have this mask.
    pub fn allows(self, mask: u8) -> bool {
        match self {
            Self::Ignored => mask == 0,
            Self::Edges => mask < 16,
            Self::Blob => GAME_MAKER_47.contains(&mask),
        }
    }
}

impl TileArt {
    /// Cells with weights, chosen between by the seed and the place.
    pub fn weighted(cells: impl IntoIterator<Item = ([u32; 2], u16)>) -> Self {
        let none = Self {
            neighbours: Neighbours::Ignored,
            variants: Vec::new(),
        };
        cells.into_iter().fold(none, |art, (cell, weight)| {
            art.with_variant(0, cell, weight)
        })
    }

    /// 47 tiles in Godot's 3x3 minimal order: 12 columns and 4 rows from the cell `corner`.
    pub fn godot_47(corner: [u32; 2]) -> Self {
        Self::blob_table(corner, 12, GODOT_47.map(|mask| u8::try_from(mask).ok()))
    }

    /// 47 tiles in GameMaker's order after a blank cell, in rows of `columns` from `corner`.
    pub fn game_maker_47(corner: [u32; 2], columns: u32) -> Self {
        Self::blob_table(
            corner,
            columns,
            [None].into_iter().chain(GAME_MAKER_47.map(Some)),
        )
    }

    /// 16 tiles in Godot's order: 4 columns and 4 rows from the cell `corner`.
    pub fn godot_16(corner: [u32; 2]) -> Self {
        Self::edge_table(corner, 4, GODOT_16.map(Some))
    }

    /// 16 tiles in the order of their masks, in rows of `columns` from `corner`.
    pub fn binary_16(corner: [u32; 2], columns: u32) -> Self {
        Self::edge_table(corner, columns, (0..16).map(Some))
    }

    /// 47 tiles in any order: the mask of each cell, or `None` to skip one, in rows of `columns`
    /// from `corner`. N=1 NE=2 E=4 SE=8 S=16 SW=32 W=64 NW=128, and a corner counts only with both
    /// its edges.
    pub fn blob_table(
        corner: [u32; 2],
        columns: u32,
        masks: impl IntoIterator<Item = Option<u8>>,
    ) -> Self {
        Self::table(Neighbours::Blob, corner.into(), columns, masks)
    }

    /// As [`TileArt::blob_table`], for 16 tiles: N=1 E=2 S=4 W=8.
    pub fn edge_table(
        corner: [u32; 2],
        columns: u32,
        masks: impl IntoIterator<Item = Option<u8>>,
    ) -> Self {
        Self::table(Neighbours::Edges, corner.into(), columns, masks)
    }

    /// Adds another look for one mask. Each cell of a table has the weight 100.
    pub fn with_variant(mut self, mask: u8, cell: [u32; 2], weight: u16) -> Self {
        self.variants.push(Variant {
            cell: cell.into(),
            mask,
            weight,
        });
        self
    }

    fn table(
        neighbours: Neighbours,
        corner: UVec2,
        columns: u32,
        masks: impl IntoIterator<Item = Option<u8>>,
    ) -> Self {
        let columns = columns.max(1);
        let variant = |(index, mask): (u32, Option<u8>)| {
            let cell = corner.saturating_add(UVec2::new(index % columns, index / columns));
            Some(Variant {
                cell,
                mask: mask?,
                weight: 100,
            })
        };
        let variants = (0..).zip(masks).filter_map(variant).collect();
        Self {
            neighbours,
            variants,
        }
    }
}

impl From<[u32; 2]> for TileArt {
    fn from(cell: [u32; 2]) -> Self {
        Self::weighted([(cell, 100)])
    }
}
