//! A sheet that the user brings.

use bevy::{ecs::entity_disabling::Disabled, image::ImageSampler, prelude::*};
use dungeon_gen::{Tile, art::Figure};

use super::{
    TileArt,
    pixels::{self, Pixels},
};
use crate::{level::TilesetError, space::DungeonTileSize};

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
        if tile.min_element() == 0 || tile.max_element() > TilesetError::MAX_TILE_SIDE {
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

pub(super) fn set_tile_sizes(mut roots: Query<(&DungeonTileset, &mut DungeonTileSize)>) {
    for (tileset, mut size) in &mut roots {
        size.set_if_neq(DungeonTileSize(tileset.tile_size));
    }
}

pub(super) fn reset_tile_size(
    removed: On<Remove, DungeonTileset>,
    mut roots: Query<&mut DungeonTileSize, Allow<Disabled>>,
) {
    if let Ok(mut size) = roots.get_mut(removed.entity) {
        *size = default();
    }
}
