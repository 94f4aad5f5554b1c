//! An image that is divided into cells.

use bevy::prelude::*;

use crate::level::TilesetError;

#[derive(Reflect, Clone, Debug, Default, PartialEq, Eq)]
pub(in crate::render) struct Sheet {
    pub image: Handle<Image>,
    pub cell_size: UVec2,
    pub margin: u32,
    pub spacing: u32,
    /// Whether pixels may be left over after the last cell, as Tiled allows.
    pub is_ragged: bool,
}

impl Sheet {
    pub fn new(image: Handle<Image>, cell_size: [u32; 2]) -> Self {
        Self {
            image,
            cell_size: cell_size.into(),
            ..default()
        }
    }

    /// Checks that `image` is a whole number of cells, and returns how many.
    pub fn measure(&self, image: &Image) -> Result<UVec2, TilesetError> {
        let (sheet, tile) = (image.size(), self.cell_size);
        if tile.min_element() == 0 || tile.max_element() > TilesetError::MAX_TILE_SIDE {
            return Err(TilesetError::TileSize(tile));
        }
        let [margin, spacing] = [self.margin, self.spacing].map(i64::from);
        let (room, pitch) = (
            sheet.as_i64vec2() - 2 * margin + spacing,
            tile.as_i64vec2() + spacing,
        );
        // Some sheets end with a gap and some do not.
        if room.cmplt(pitch).any() || !self.is_ragged && (room % pitch).max_element() > spacing {
            return Err(TilesetError::SheetSize { sheet, tile });
        }
        Ok((room / pitch).as_uvec2())
    }

    /// The sRGB pixels of `span` cells from `first`, top row first and without the gaps.
    pub fn cut(
        &self,
        image: &Image,
        first: UVec2,
        span: UVec2,
    ) -> Result<Vec<[u8; 4]>, TilesetError> {
        let (cells, cell) = (self.measure(image)?, first.saturating_add(span - 1));
        if cell.cmpge(cells).any() {
            return Err(TilesetError::NoSuchCell { cell, cells });
        }
        let size = span * self.cell_size;
        let pixel = |n: u32| {
            let at = first * self.cell_size + UVec2::new(n % size.x, n / size.x);
            let at = self.margin + at + at / self.cell_size * self.spacing;
            let color = image
                .get_color_at(at.x, at.y)
                .or(Err(TilesetError::Unreadable))?;
            Ok(color.to_srgba().to_u8_array())
        };
        (0..size.element_product()).map(pixel).collect()
    }
}
