//! Cutting sheets into images.

use bevy::{
    asset::RenderAssetUsages,
    image::ImageSampler,
    prelude::*,
    render::render_resource::{Extent3d, TextureDimension, TextureFormat},
};
use dungeon_gen::art::{Sheet, Theme};

/// The sRGB pixels of one tile, top row first.
pub(super) type Pixels = Vec<[u8; 4]>;

/// Cells of a theme's sheet, scaled to `size`.
pub(super) fn built_in(
    theme: Theme,
    cells: impl IntoIterator<Item = u8>,
    size: UVec2,
) -> Vec<Pixels> {
    let sheet = theme.sheet().rgba();
    let (sheet, _) = sheet.as_chunks();
    let cut = |cell: u8| {
        let cell = u32::from(cell);
        let corner = UVec2::new(cell % Sheet::COLUMNS, cell / Sheet::COLUMNS) * Sheet::TILE_SIZE;
        let sources = reading_order(size).map(|at| corner + at * Sheet::TILE_SIZE / size);
        sources
            .map(|at| sheet[(at.y * Sheet::SIZE + at.x) as usize])
            .collect()
    };
    cells.into_iter().map(cut).collect()
}

/// `None` if the image is compressed or its pixels are on the GPU alone.
pub(super) fn cut(sheet: &Image, corner: UVec2, size: UVec2) -> Option<Pixels> {
    let pixel = |at: UVec2| {
        Some(
            sheet
                .get_color_at(at.x, at.y)
                .ok()?
                .to_srgba()
                .to_u8_array(),
        )
    };
    reading_order(size).map(|at| pixel(corner + at)).collect()
}

pub(super) fn reading_order(size: UVec2) -> impl Iterator<Item = UVec2> {
    (0..size.y).flat_map(move |y| (0..size.x).map(move |x| UVec2::new(x, y)))
}

pub(super) fn average(pixels: &Pixels) -> [u8; 3] {
    let sum = |channel: usize| {
        pixels
            .iter()
            .map(|pixel| u64::from(pixel[channel]))
            .sum::<u64>()
    };
    [0, 1, 2].map(|channel| (sum(channel) / pixels.len() as u64) as u8)
}

/// An image with a sampler of its own, so that it is crisp whatever the app's default.
pub(super) fn image(size: UVec2, layers: &[Pixels], sampler: ImageSampler) -> Image {
    let extent = Extent3d {
        width: size.x,
        height: size.y,
        depth_or_array_layers: layers.len() as u32,
    };
    let (data, format) = (
        layers.concat().into_flattened(),
        TextureFormat::Rgba8UnormSrgb,
    );
    let image = Image::new(
        extent,
        TextureDimension::D2,
        data,
        format,
        RenderAssetUsages::all(),
    );
    Image { sampler, ..image }
}
