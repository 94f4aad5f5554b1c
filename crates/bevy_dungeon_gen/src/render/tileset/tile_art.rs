//! Which cells of a sheet show a kind of tile.

use bevy::prelude::*;

use super::Sheet;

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

const DUAL_GRID: [u8; 16] = [4, 3, 14, 6, 10, 7, 15, 13, 1, 9, 11, 12, 0, 2, 5, 8];

/// The cells of a [`DungeonTileset`](crate::DungeonTileset) that show one kind of tile, terrain or furniture.
///
/// A cell is a column and a row, counted from the top left of the sheet; `[2, 0]` converts to the
/// art of that one cell. A *mask* says which neighbours are of the same kind. Doors and the world
/// beyond the map count as wall.
#[derive(Reflect, Clone, Debug, PartialEq, Eq)]
pub struct TileArt {
    pub(in crate::render) neighbours: Neighbours,
    pub(in crate::render) variants: Vec<Variant>,
    /// `None` for the tileset's own.
    pub(in crate::render) sheet: Option<Sheet>,
    /// The cells that one picture covers.
    pub(in crate::render) span: UVec2,
    /// The number of frames, the cells from each to the next, and the milliseconds of each.
    pub(in crate::render) animation: (u32, UVec2, u32),
}

#[derive(Reflect, Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::render) enum Neighbours {
    Ignored,
    Edges,
    Blob,
    /// Pictures lie on the points where four tiles meet.
    Corners,
    /// As `Blob`, with each picture put together from quarters of a block of 2x3 cells.
    Quarters,
}

#[derive(Reflect, Clone, Debug, PartialEq, Eq)]
pub(in crate::render) struct Variant {
    pub cell: UVec2,
    /// How many pictures on from `cell` it is in a table.
    pub place: UVec2,
    pub mask: u8,
    pub weight: u16,
    /// Its own animation, as cells with their milliseconds.
    pub frames: Vec<(UVec2, u32)>,
}

impl Neighbours {
    /// Whether a tile can have this mask.
    pub fn allows(self, mask: u8) -> bool {
        match self {
            Self::Ignored => mask == 0,
            Self::Edges | Self::Corners => mask < 16,
            Self::Blob | Self::Quarters => GAME_MAKER_47.contains(&mask),
        }
    }
}

impl TileArt {
    pub(super) fn new(neighbours: Neighbours) -> Self {
        Self {
            neighbours,
            variants: Vec::new(),
            sheet: None,
            span: UVec2::ONE,
            animation: (1, UVec2::ZERO, 0),
        }
    }

    /// Cells with weights, chosen between by the seed and the place.
    pub fn weighted(cells: impl IntoIterator<Item = ([u32; 2], u16)>) -> Self {
        let none = Self::new(Neighbours::Ignored);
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

    /// 16 tiles that lie half a tile off the map's grid and go by their corners: 4 columns and 4 rows
    /// from `corner`, in the order of Godot's 2x2 template and of most "dual grid" sheets.
    pub fn dual_grid(corner: [u32; 2]) -> Self {
        Self::corner_table(corner, 4, DUAL_GRID.map(Some))
    }

    /// One of RPG Maker's blocks of quarter tiles (VX to MZ): 2 columns and 3 rows from `corner`.
    pub fn rpg_maker(corner: [u32; 2]) -> Self {
        GAME_MAKER_47
            .into_iter()
            .fold(Self::new(Neighbours::Quarters), |art, mask| {
                art.with_variant(mask, corner, 100)
            })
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

    /// As [`TileArt::dual_grid`], in any order: NE=1 SE=2 SW=4 NW=8. Mask 0 is never drawn.
    pub fn corner_table(
        corner: [u32; 2],
        columns: u32,
        masks: impl IntoIterator<Item = Option<u8>>,
    ) -> Self {
        Self::table(Neighbours::Corners, corner.into(), columns, masks)
    }

    /// Takes its cells from another sheet, in which they are `cell_size` pixels wide and high.
    pub fn with_sheet(self, sheet: Handle<Image>, cell_size: [u32; 2]) -> Self {
        Self {
            sheet: Some(Sheet::new(sheet, cell_size)),
            ..self
        }
    }

    /// As [`DungeonTileset::with_gaps`](crate::DungeonTileset::with_gaps), after [`TileArt::with_sheet`].
    pub fn with_gaps(self, margin: u32, spacing: u32) -> Self {
        Self {
            sheet: self.sheet.map(|sheet| Sheet {
                margin,
                spacing,
                ..sheet
            }),
            ..self
        }
    }

    /// Makes each picture this many cells wide and high, such as `[1, 2]` for tall walls.
    ///
    /// A picture that is larger than a tile, up to 8 each way, stands on the middle of its tile's lower
    /// edge. What rises above the tile is drawn over everything up to z = 100.
    pub fn with_span(self, cells: [u32; 2]) -> Self {
        Self {
            span: UVec2::from(cells).max(UVec2::ONE),
            ..self
        }
    }

    /// Animates it with `count` frames, up to 64, of `millis` milliseconds. Each is `step` cells on from
    /// the one before.
    pub fn with_frames(self, count: u32, step: [u32; 2], millis: u32) -> Self {
        Self {
            animation: (count, step.into(), millis),
            ..self
        }
    }

    /// The cells of the frames of `variant`, and the milliseconds of each. `None` if there are too many or few.
    pub(in crate::render) fn frames(&self, variant: &Variant) -> Option<(Vec<UVec2>, u32)> {
        const MOST: u32 = 64;
        let (count, step, millis) = self.animation;
        let Some(shortest) = variant.frames.iter().map(|frame| frame.1.max(1)).min() else {
            let first = variant
                .cell
                .saturating_add(variant.place.saturating_mul(self.span));
            let cells =
                (0..count).map(|n| first.saturating_add(step.saturating_mul(UVec2::splat(n))));
            return (1..=MOST)
                .contains(&count)
                .then(|| (cells.collect(), millis));
        };
        // The GPU shows all frames equally long, so longer ones are repeated.
        let total = variant
            .frames
            .iter()
            .fold(0, |sum: u32, frame| sum.saturating_add(frame.1));
        let millis = shortest.max(total.div_ceil(MOST / 2));
        let repeated = |&(cell, time): &(UVec2, u32)| {
            std::iter::repeat_n(
                cell,
                (time.saturating_add(millis / 2) / millis).max(1) as usize,
            )
        };
        let cells: Vec<_> = variant.frames.iter().flat_map(repeated).collect();
        (cells.len() <= MOST as usize).then_some((cells, millis))
    }

    /// Adds another look for one mask. Each cell of a table has the weight 100.
    pub fn with_variant(mut self, mask: u8, cell: [u32; 2], weight: u16) -> Self {
        self.variants.push(Variant {
            cell: cell.into(),
            place: UVec2::ZERO,
            frames: Vec::new(),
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
            Some(Variant {
                cell: corner,
                place: UVec2::new(index % columns, index / columns),
                frames: Vec::new(),
                mask: mask?,
                weight: 100,
            })
        };
        let variants = (0..).zip(masks).filter_map(variant).collect();
        Self {
            variants,
            ..Self::new(neighbours)
        }
    }
}

impl From<[u32; 2]> for TileArt {
    fn from(cell: [u32; 2]) -> Self {
        Self::weighted([(cell, 100)])
    }
}
