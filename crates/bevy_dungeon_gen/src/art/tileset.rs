//! A sheet that the user brings.

use std::sync::Arc;

use bevy::{asset::AssetLoadError, image::ImageSampler, prelude::*};
use dungeon_gen::{Tile, art::Figure};

use super::{
    TileArt,
    pixels::{self, Pixels},
};

/// The longest side of a tile, which keeps the texture within every GPU's limits.
const MAX_TILE_SIDE: u32 = 512;

/// Put this on a root to draw it with your own sheet. A tile is then as large in the world as it is
/// in the sheet.
///
/// Water, doors, stairs and keys that are given no cell come from the
/// [`DungeonTheme`](crate::DungeonTheme), scaled to fit. If the sheet is missing or does not fit,
/// the theme is shown and a [`DungeonFailed`](crate::DungeonFailed) says why.
#[derive(Component, Reflect, Clone, Debug, PartialEq, Eq)]
#[reflect(Component)]
pub struct DungeonTileset {
    pub(super) sheet: Handle<Image>,
    tile_size: UVec2,
    margin: u32,
    spacing: u32,
    smooth: bool,
    pub(super) tiles: Vec<(Tile, TileArt)>,
    pub(super) figures: Vec<(Figure, UVec2)>,
}

impl DungeonTileset {
    /// A sheet of tiles `tile_size` pixels wide and high. Until told otherwise, its first cell is
    /// the wall and its second the floor.
    pub fn new(sheet: Handle<Image>, tile_size: [u32; 2]) -> Self {
        Self {
            sheet,
            tile_size: tile_size.into(),
            margin: 0,
            spacing: 0,
            smooth: false,
            tiles: vec![(Tile::Wall, [0, 0].into()), (Tile::Floor, [1, 0].into())],
            figures: Vec::new(),
        }
    }

    /// Shows a kind of tile with one cell, or with any [`TileArt`]. Art for [`Tile::Locked`] is
    /// tinted in the colour of its key.
    pub fn with(mut self, tile: Tile, art: impl Into<TileArt>) -> Self {
        self.tiles.retain(|(other, _)| *other != tile);
        self.tiles.push((tile, art.into()));
        self
    }

    /// Shows a figure, such as the stairs or a key, with one cell.
    pub fn with_figure(mut self, figure: Figure, cell: [u32; 2]) -> Self {
        self.figures.retain(|(other, _)| *other != figure);
        self.figures.push((figure, cell.into()));
        self
    }

    /// For a sheet with `margin` pixels around its cells and `spacing` pixels between them.
    pub fn with_gaps(self, margin: u32, spacing: u32) -> Self {
        Self {
            margin,
            spacing,
            ..self
        }
    }

    /// Blends pixels when the art is scaled. By default they stay crisp.
    pub fn smooth(self) -> Self {
        Self {
            smooth: true,
            ..self
        }
    }

    /// The size of a tile in pixels.
    pub fn tile_size(&self) -> UVec2 {
        self.tile_size
    }

    pub(super) fn sampler(&self) -> ImageSampler {
        if self.smooth {
            ImageSampler::linear()
        } else {
            ImageSampler::nearest()
        }
    }

    /// Checks that `sheet` is a whole number of cells, and returns how many.
    pub(super) fn measure(&self, sheet: &Image) -> Result<UVec2, TilesetError> {
        let (sheet, tile) = (sheet.size(), self.tile_size);
        if tile.min_element() == 0 || tile.max_element() > MAX_TILE_SIDE {
            return Err(TilesetError::TileSize(tile));
        }
        let [margin, spacing] = [self.margin, self.spacing].map(i64::from);
        let (room, pitch) = (
            sheet.as_i64vec2() - 2 * margin + spacing,
            tile.as_i64vec2() + spacing,
        );
        // Some sheets end with a gap and some do not.
        if room.cmplt(pitch).any() || (room % pitch).max_element() > spacing {
            return Err(TilesetError::SheetSize { sheet, tile });
        }
        Ok((room / pitch).as_uvec2())
    }

    pub(super) fn cut(&self, sheet: &Image, cell: UVec2) -> Result<Pixels, TilesetError> {
        let cells = self.measure(sheet)?;
        if cell.cmpge(cells).any() {
            return Err(TilesetError::NoSuchCell { cell, cells });
        }
        let corner = self.margin + cell * self.tile_size + cell * self.spacing;
        pixels::cut(sheet, corner, self.tile_size).ok_or(TilesetError::Unreadable)
    }
}

/// Why a [`DungeonTileset`] cannot be used.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum TilesetError {
    /// The sheet's file is missing or is no image.
    #[error("the tileset's sheet did not load: {0}")]
    Load(Arc<AssetLoadError>),
    /// The sheet's pixels cannot be read.
    #[error(
        "the tileset's pixels cannot be read; use an uncompressed image that stays in the main world"
    )]
    Unreadable,
    /// A side of a tile is 0 or too long.
    #[error("a tile cannot be {}x{} pixels; each side must be 1 to {MAX_TILE_SIDE}", .0.x, .0.y)]
    TileSize(UVec2),
    /// The tiles do not fill the sheet.
    #[error(
        "a sheet of {}x{} pixels is not a whole number of {}x{} tiles; check the tile size, and \
         use `with_gaps` if it has gaps", .sheet.x, .sheet.y, .tile.x, .tile.y
    )]
    SheetSize {
        /// The sheet's size in pixels.
        sheet: UVec2,
        /// The tile size that was given.
        tile: UVec2,
    },
    /// A cell lies outside the sheet.
    #[error("the sheet has no cell {cell}: it has {} columns and {} rows", .cells.x, .cells.y)]
    NoSuchCell {
        /// The column and row that were asked for.
        cell: UVec2,
        /// The sheet's columns and rows.
        cells: UVec2,
    },
    /// A table leaves out a mask, or gives all its cells the weight 0.
    #[error("the art for {tile:?} has no cell with a weight above 0 for mask {mask}")]
    MissingMask {
        /// Whose art it is.
        tile: Tile,
        /// The first mask without a cell.
        mask: u8,
    },
    /// A table has a mask that no tile can have.
    #[error("the art for {tile:?} has mask {mask}, which no tile can have")]
    ImpossibleMask {
        /// Whose art it is.
        tile: Tile,
        /// The mask.
        mask: u8,
    },
    /// More cells are in use than a texture array is sure to hold.
    #[error("the tileset uses more than {0} cells; leave out some variants")]
    TooManyCells(usize),
}
