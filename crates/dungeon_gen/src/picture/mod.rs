//! Maps as PNG pictures, replays as animated GIFs, and export for the Tiled editor.
//!
//! ```
//! use dungeon_gen::{Recipe, art::Theme, picture::{self, Style}};
//!
//! let map = Recipe::maze().generate(7)?;
//! let style = Style { theme: Theme::Garden, route: true, ..Style::default() };
//! let mut png = Vec::new();
//! picture::write_png(&mut png, &map, map.seed(), style)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The `seed` that the writers take picks the floor tiles and ornaments. With the map's own seed,
//! a picture matches what the Bevy plugin shows.

mod animation;
mod canvas;
mod contact_sheet;
mod labels;
mod scale;
mod scene;
mod still;
#[cfg(feature = "tiled")]
mod tmx;

use std::io;

pub use animation::write_gif;
pub use contact_sheet::ContactSheet;
pub use still::{write_png, write_tileset};
#[cfg(feature = "tiled")]
pub use tmx::write_tmx;

use glam::UVec2;

use crate::art::Theme;

/// How a picture looks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Style {
    /// The tileset, or the colours of the blocks.
    pub theme: Theme,
    /// Tiles or blocks.
    pub detail: Detail,
    /// Whether to draw the way from start to goal.
    pub route: bool,
}

/// What a tile is drawn as.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Detail {
    /// The tileset while the picture stays a handy size, and blocks beyond that.
    #[default]
    Auto,
    /// The 16-pixel tileset.
    Tileset,
    /// A square of one colour, 1 to 8 pixels wide. The start is blue and the goal pink, with a
    /// ring around each where the squares are small.
    Blocks,
}

/// Why a picture could not be written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum PictureError {
    /// The writer failed.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// [`Detail::Tileset`] was asked for where only blocks fit.
    #[error("a {}x{} map is too large for the tileset in this picture; draw blocks instead", .0.x, .0.y)]
    TooLarge(UVec2),
    /// A contact sheet was asked to hold no maps, or too many.
    #[error("a contact sheet holds 1 to {max} maps, not {0}", max = ContactSheet::MAX_MAPS)]
    MapCount(usize),
    /// A map was added to a contact sheet that has no place for it.
    #[error("the contact sheet is full, or was made for smaller maps")]
    NoRoom,
    /// A tag or name holds a character that XML has no way to write.
    #[error("{0:?} holds a control character, which a TMX file cannot store")]
    ControlCharacter(String),
}

// The encoders' other errors are about their settings, which are ours.
impl From<png::EncodingError> for PictureError {
    fn from(error: png::EncodingError) -> Self {
        match error {
            png::EncodingError::IoError(error) => error.into(),
            other => io::Error::other(other).into(),
        }
    }
}

impl From<gif::EncodingError> for PictureError {
    fn from(error: gif::EncodingError) -> Self {
        match error {
            gif::EncodingError::Io(error) => error.into(),
            other => io::Error::other(other).into(),
        }
    }
}
