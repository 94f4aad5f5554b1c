//! PNG files.

use std::io::Write;

use glam::UVec2;

use super::{
    PictureError, Style,
    scale::{Budget, Scale},
    scene::Scene,
};
use crate::{
    art::{Sheet, Theme, source::CLEAR},
    level::Layout,
};

/// A picture is written one row of tiles at a time, so these limits are for whoever opens it.
const BUDGET: Budget = Budget {
    handy_area: 4096 * 4096,
    max_area: 16_384 * 16_384,
    max_side: u32::MAX,
};

pub(super) const TILESET_SIZE: UVec2 = UVec2::new(
    Sheet::SIZE,
    Sheet::PICTURES as u32 / Sheet::COLUMNS * Sheet::TILE_SIZE,
);

/// Writes a map as a PNG, holding no more than one row of tiles in memory.
///
/// [`Detail::Auto`](super::Detail::Auto) uses the tileset for up to 256x256 tiles.
///
/// # Errors
///
/// If `out` fails, or the tileset is asked for on more than 1024x1024 tiles.
pub fn write_png(
    out: impl Write,
    layout: &Layout,
    seed: u64,
    style: Style,
) -> Result<(), PictureError> {
    let scale = Scale::choose(layout.size(), style.detail, BUDGET)?;
    let layout = &layout.at_zero();
    let scene = Scene::new(layout, seed, style, scale);
    encode(encoder(out, scene.size(), style.theme), scene.bands())
}

/// Writes a theme's [`Sheet`], and below it the pictures of terrain and furniture, as a PNG with a transparent background.
///
/// # Errors
///
/// If `out` fails.
pub fn write_tileset(out: impl Write, theme: Theme) -> Result<(), PictureError> {
    let mut encoder = encoder(out, TILESET_SIZE, theme);
    let alphas = (0..=CLEAR).map(|ink| if ink == CLEAR { 0 } else { 255 });
    encoder.set_trns(alphas.collect::<Vec<u8>>());
    encode(encoder, [theme.sheet().inks()])
}

pub(super) fn encoder<W: Write>(out: W, size: UVec2, theme: Theme) -> png::Encoder<'static, W> {
    let mut encoder = png::Encoder::new(out, size.x, size.y);
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_palette(theme.sheet().palette.as_flattened());
    // Tiles repeat exactly, and a filter would only hide that from the compressor.
    encoder.set_filter(png::Filter::NoFilter);
    let small = size.as_u64vec2().element_product() <= 2048 * 2048;
    encoder.set_deflate_compression(png::DeflateCompression::Level(if small { 6 } else { 1 }));
    encoder
}

pub(super) fn encode(
    encoder: png::Encoder<'static, impl Write>,
    bands: impl IntoIterator<Item = Vec<u8>>,
) -> Result<(), PictureError> {
    let mut writer = encoder.write_header()?;
    let mut stream = writer.stream_writer_with_size(1 << 16)?;
    for band in bands {
        stream.write_all(&band)?;
    }
    stream.finish()?;
    Ok(writer.finish()?)
}
