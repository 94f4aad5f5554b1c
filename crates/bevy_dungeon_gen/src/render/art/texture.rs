//! The texture that tilemaps draw from.
//!
//! Any crate in a game's build can switch on bevy_ecs_tilemap's `atlas` feature, which takes array
//! textures away. No `cfg` can see that, so the variant for them is looked up by reflection.

use bevy::{
    image::ImageSampler,
    prelude::*,
    reflect::{
        Typed,
        enums::{DynamicEnum, DynamicVariant},
        tuple::DynamicTuple,
    },
    render::render_resource::TextureUsages,
};
use bevy_ecs_tilemap::prelude::*;

use super::pixels::{Pixels, image, reading_order};

#[derive(Clone, Default)]
pub(in crate::render) struct TileTexture {
    pub texture: TilemapTexture,
    /// A layer for each tile. It is what `texture` has, unless that is an atlas.
    pub array: Handle<Image>,
    /// The size of a cell, if the texture is an atlas. A tilemap's tiles must then have it.
    pub cell: Option<Vec2>,
}

impl TileTexture {
    /// Around each cell of an atlas, so that its neighbours never bleed in.
    const BORDER: u32 = 1;

    pub fn new(
        size: UVec2,
        tiles: Vec<Pixels>,
        sampler: ImageSampler,
        mut add: impl FnMut(Image) -> Handle<Image>,
    ) -> Self {
        let array = add(tile_array(size, tiles.clone(), sampler.clone()));
        if let Some(texture) = as_array(array.clone()) {
            return Self {
                texture,
                array,
                cell: None,
            };
        }
        // The atlas shader moves a sample at a tile's edge by half a texel, which may land on the next
        // one. With each pixel doubled that is still the same pixel. In large tiles nobody would see.
        let zoom = if size.max_element() <= 128 && sampler == ImageSampler::nearest() {
            2
        } else {
            1
        };
        Self {
            texture: TilemapTexture::Single(add(atlas(size, zoom, &tiles, sampler))),
            array,
            cell: Some((size * zoom).as_vec2()),
        }
    }

    pub fn spacing(&self) -> TilemapSpacing {
        let gap = self.cell.map_or(0.0, |_| 2.0 * Self::BORDER as f32);
        TilemapSpacing::new(gap, gap)
    }
}

fn as_array(image: Handle<Image>) -> Option<TilemapTexture> {
    const VARIANT: &str = "TextureContainer";
    // `from_reflect` panics on a variant that does not exist.
    TilemapTexture::type_info()
        .as_enum()
        .ok()?
        .variant(VARIANT)?;
    let mut fields = DynamicTuple::default();
    fields.insert(image);
    TilemapTexture::from_reflect(&DynamicEnum::new(VARIANT, DynamicVariant::Tuple(fields)))
}

/// One layer for each tile, which leaves no neighbour to bleed in at the edges.
fn tile_array(size: UVec2, mut layers: Vec<Pixels>, sampler: ImageSampler) -> Image {
    // OpenGL takes one layer for a plain texture, and a multiple of six for a cube map.
    if layers.len() == 1 || layers.len().is_multiple_of(6) {
        layers.push(layers[0].clone());
    }
    let mut image = image(size, &layers, sampler);
    // bevy_ecs_tilemap would add this a frame later, and draw nothing until then.
    image.texture_descriptor.usage |= TextureUsages::COPY_SRC;
    image
}

/// The tiles in rows, with a gap before each and after the last. A tile's edge pixels are repeated
/// into its half of the gap.
fn atlas(art: UVec2, zoom: u32, tiles: &[Pixels], sampler: ImageSampler) -> Image {
    let (size, border, count) = (art * zoom, TileTexture::BORDER, tiles.len() as u32);
    let (columns, pitch) = (count.saturating_sub(1).isqrt() + 1, size + 2 * border);
    let whole = UVec2::new(columns, count.div_ceil(columns)) * pitch + 2 * border;
    let pixel = |at: UVec2| {
        let at = at.saturating_sub(UVec2::splat(border));
        let (cell, within) = (
            at / pitch,
            (at % pitch).clamp(UVec2::splat(border), size + border - 1) - border,
        );
        let tile = tiles
            .get((cell.y * columns + cell.x) as usize)
            .filter(|_| cell.x < columns);
        tile.map_or([0; 4], |tile| {
            tile[(within.y / zoom * art.x + within.x / zoom) as usize]
        })
    };
    image(whole, &[reading_order(whole).map(pixel).collect()], sampler)
}
