//! How many pixels a tile gets.

use glam::UVec2;

use super::{Detail, PictureError};
use crate::art::Sheet;

const LARGEST_BLOCK: u32 = 8;

/// The sizes that one kind of picture keeps to, in pixels.
#[derive(Clone, Copy)]
pub(super) struct Budget {
    /// What is pleasant to open and to share.
    pub handy_area: u64,
    /// What may be reached when the tileset is asked for, or by blocks of one pixel.
    pub max_area: u64,
    pub max_side: u32,
}

/// `pixels` pixels show every `step`th tile. One of the two is 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Scale {
    pub pixels: u32,
    pub step: u32,
}

impl Scale {
    pub const TILESET: Self = Self {
        pixels: Sheet::TILE_SIZE,
        step: 1,
    };

    pub fn choose(size: UVec2, detail: Detail, budget: Budget) -> Result<Self, PictureError> {
        let fits = |scale: Self, area: u64| {
            let picture = scale.apply(size);
            picture.as_u64vec2().element_product() <= area
                && picture.max_element() <= budget.max_side
        };
        match detail {
            Detail::Auto if fits(Self::TILESET, budget.handy_area) => Ok(Self::TILESET),
            Detail::Tileset if fits(Self::TILESET, budget.max_area) => Ok(Self::TILESET),
            Detail::Tileset => Err(PictureError::TooLarge(size)),
            Detail::Auto | Detail::Blocks => {
                let mut blocks = (2..=LARGEST_BLOCK)
                    .rev()
                    .map(|pixels| Self { pixels, step: 1 });
                // Odd steps, because an even one would see only the pillars of a maze.
                let mut samples = (1..).step_by(2).map(|step| Self { pixels: 1, step });
                let scale = blocks
                    .find(|&scale| fits(scale, budget.handy_area))
                    .or_else(|| samples.find(|&scale| fits(scale, budget.max_area)));
                Ok(scale.expect("a single pixel fits any budget"))
            }
        }
    }

    /// The size in pixels of a map of `size` tiles.
    pub fn apply(self, size: UVec2) -> UVec2 {
        size.map(|side| side.div_ceil(self.step).saturating_mul(self.pixels))
    }
}
