//! Pixels, and images made of them.

use bevy::{
    asset::RenderAssetUsages,
    image::ImageSampler,
    math::U64Vec4,
    prelude::*,
    render::render_resource::{Extent3d, TextureDimension, TextureFormat},
};

/// The sRGB pixels of one tile, top row first.
pub(super) type Pixels = Vec<[u8; 4]>;

pub(super) fn reading_order(size: UVec2) -> impl Iterator<Item = UVec2> {
    (0..size.y).flat_map(move |y| (0..size.x).map(move |x| UVec2::new(x, y)))
}

pub(super) fn average(pixels: &Pixels) -> [u8; 3] {
    let weighted =
        |pixel: &[u8; 4]| U64Vec4::from(pixel.map(u64::from)).with_w(1) * u64::from(pixel[3]);
    let sum: U64Vec4 = pixels.iter().map(weighted).sum();
    (sum.xyz() / sum.w.max(1))
        .to_array()
        .map(|channel| channel as u8)
}

/// An image with a sampler of its own, so that it is crisp whatever the app's default.
pub(in crate::render) fn image(size: UVec2, layers: &[Pixels], sampler: ImageSampler) -> Image {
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
