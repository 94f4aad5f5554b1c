//! What can go wrong.

use std::sync::Arc;

use bevy::{asset::AssetLoadError, prelude::*};
use dungeon_gen::{Tile, format::FormatError};

/// Why there is no new level, art, replay, edit or save.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum DungeonError {
    /// The recipe gave no map, or the map refused an edit.
    #[error(transparent)]
    Map(#[from] dungeon_gen::Error),
    /// A recipe file is missing or is not text.
    #[error(transparent)]
    Load(Arc<AssetLoadError>),
    /// A recipe file holds no recipe.
    #[error("{path}: {cause}")]
    RecipeFile {
        /// The file's asset path.
        path: String,
        /// The line, the column and what is wrong there.
        cause: FormatError,
    },
    /// A `DungeonTileset` cannot be used, so the theme is shown instead.
    #[error(transparent)]
    Tileset(#[from] TilesetError),
    /// A replay or a journey was asked of a map that no [`Dungeon`](crate::Dungeon) accounts for.
    #[error("no recipe is known for this map; put the `Dungeon` that made it on its root")]
    NoRecipe,
    /// A replay was asked of an endless world.
    #[error("an endless world has no replay")]
    NoReplay,
    /// An edit or a save named an entity that has no level.
    #[error("{0} has no level; wait for `DungeonReady`")]
    NoLevel(Entity),
}

/// Why a `DungeonTileset` cannot be used.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum TilesetError {
    /// The file of a sheet or tileset is missing, or is not one.
    #[error("the tileset did not load: {0}")]
    Load(Arc<AssetLoadError>),
    /// The sheet's pixels cannot be read.
    #[error(
        "the tileset's pixels cannot be read; use an uncompressed image that stays in the main world"
    )]
    Unreadable,
    /// A side of a tile is 0 or too long.
    #[error("a tile cannot be {}x{} pixels; each side must be 1 to {}", .0.x, .0.y, Self::MAX_TILE_SIDE)]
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
    /// Something else is wrong with a piece of art.
    #[error("the art for {subject} {cause}")]
    Unfit {
        /// Whose art it is.
        subject: String,
        /// What is wrong, and what to do.
        cause: String,
    },
    /// The cells that are in use would take too much memory.
    #[error("the tileset uses more than {0} cells; leave out some variants")]
    TooManyCells(usize),
}

impl TilesetError {
    /// The longest side of a tile, which keeps the texture within every GPU's limits.
    pub(crate) const MAX_TILE_SIDE: u32 = 512;
}
