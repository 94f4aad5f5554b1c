//! Art that is ready to draw with.

use bevy::{image::ImageSampler, platform::collections::HashMap, prelude::*};
use dungeon_gen::{
    Layout, Rng, Tile,
    art::{Figure, LOCK_COLORS, Sheet, Theme, terrain_index},
};

use super::{
    DungeonTileset, TileArt,
    pixels::{self, Pixels},
    texture::TileTexture,
    tile_art::Neighbours,
};
use crate::level::TilesetError;

/// What WebGL2 guarantees for a texture array.
const MAX_LAYERS: usize = 256;

/// A theme, or a user's sheet over a theme.
#[derive(Clone, Default)]
pub(super) struct Art {
    theme: Theme,
    /// One layer for each tile. With a user's sheet, the theme's water and doors come first.
    pub texture: TileTexture,
    own: Vec<Terrain>,
    pub figures: Vec<(Figure, Handle<Image>)>,
    /// Why this is a theme, though a sheet was asked for.
    pub error: Option<TilesetError>,
}

/// A user's art for one kind of tile.
#[derive(Clone)]
struct Terrain {
    tile: Tile,
    neighbours: Neighbours,
    /// For each mask, its layers with their weights.
    choices: Vec<Vec<(u32, usize)>>,
    color: [u8; 3],
}

impl Art {
    pub(super) fn built_in(theme: Theme, images: Option<&mut Assets<Image>>) -> Self {
        let texture = images.map(|images| {
            let size = UVec2::splat(Sheet::TILE_SIZE);
            let layers = pixels::built_in(theme, 0..=u8::MAX, size);
            TileTexture::new(size, layers, ImageSampler::nearest(), |image| {
                images.add(image)
            })
        });
        Self {
            theme,
            texture: texture.unwrap_or_default(),
            ..default()
        }
    }

    pub(super) fn own(
        theme: Theme,
        tileset: &DungeonTileset,
        sheet: &Image,
        mut add: impl FnMut(Image) -> Handle<Image>,
    ) -> Result<Self, TilesetError> {
        tileset.measure(sheet)?;
        let size = tileset.tile_size();
        let mut layers = Layers {
            pixels: pixels::built_in(theme, Sheet::WATER_AND_DOORS, size),
            by_cell: default(),
        };
        let cut = |cell| tileset.cut(sheet, cell);
        let own = tileset
            .tiles
            .iter()
            .map(|(tile, art)| Terrain::new(*tile, art, &mut layers, cut));
        let own = own.collect::<Result<_, _>>()?;
        let figures = tileset.figures.iter().map(|&(figure, cell)| {
            Ok((
                figure,
                add(pixels::image(size, &[cut(cell)?], tileset.sampler())),
            ))
        });
        let figures = figures.collect::<Result<_, TilesetError>>()?;
        let texture = TileTexture::new(size, layers.pixels, tileset.sampler(), add);
        Ok(Self {
            theme,
            texture,
            own,
            figures,
            error: None,
        })
    }

    fn terrain(&self, tile: Tile) -> Option<&Terrain> {
        self.own.iter().find(|terrain| terrain.tile == tile)
    }

    /// The layer of the texture that shows `tile`, which is at `pos`, and a colour to tint it with.
    pub fn picture(
        &self,
        layout: &Layout,
        pos: IVec2,
        tile: Tile,
        seed: u64,
    ) -> (u32, Option<[u8; 3]>) {
        let Some(terrain) = self.terrain(tile) else {
            let first = if self.own.is_empty() {
                0
            } else {
                Sheet::WATER_AND_DOORS.start
            };
            return (
                terrain_index(layout, pos, seed)
                    .saturating_sub(first)
                    .into(),
                None,
            );
        };
        let lock = (tile == Tile::Locked)
            .then(|| layout.lock_at(pos))
            .flatten();
        (
            terrain.layer(layout, pos, seed),
            lock.map(|lock| LOCK_COLORS[lock]),
        )
    }

    /// One sRGB colour that stands for a kind of tile.
    pub fn color(&self, tile: Tile) -> [u8; 3] {
        self.terrain(tile)
            .map_or_else(|| self.theme.color(tile), |terrain| terrain.color)
    }
}

/// Only cells that are in use go to the GPU, so a sheet may hold any number.
struct Layers {
    pixels: Vec<Pixels>,
    by_cell: HashMap<UVec2, u32>,
}

impl Terrain {
    fn new(
        tile: Tile,
        art: &TileArt,
        layers: &mut Layers,
        cut: impl Fn(UVec2) -> Result<Pixels, TilesetError>,
    ) -> Result<Self, TilesetError> {
        let mut choices = vec![Vec::new(); 256];
        for variant in art.variants.iter().filter(|variant| variant.weight > 0) {
            let mask = variant.mask;
            if !art.neighbours.allows(mask) {
                return Err(TilesetError::ImpossibleMask { tile, mask });
            }
            let next = layers.pixels.len() as u32;
            let layer = *layers.by_cell.entry(variant.cell).or_insert(next);
            if layer as usize >= MAX_LAYERS {
                return Err(TilesetError::TooManyCells(
                    MAX_LAYERS - Sheet::WATER_AND_DOORS.len(),
                ));
            }
            if layer == next {
                layers.pixels.push(cut(variant.cell)?);
            }
            choices[usize::from(mask)].push((layer, variant.weight.into()));
        }
        let mut surrounded = 0;
        for mask in (0..=u8::MAX).filter(|&mask| art.neighbours.allows(mask)) {
            let first = choices[usize::from(mask)].first();
            (surrounded, _) = *first.ok_or(TilesetError::MissingMask { tile, mask })?;
        }
        let color = pixels::average(&layers.pixels[surrounded as usize]);
        Ok(Self {
            tile,
            neighbours: art.neighbours,
            choices,
            color,
        })
    }

    fn layer(&self, layout: &Layout, pos: IVec2, seed: u64) -> u32 {
        let same = |_, other: Tile| {
            other.as_seen() == self.tile || self.tile == Tile::Wall && other.is_door()
        };
        let mask = match self.neighbours {
            Neighbours::Ignored => None,
            Neighbours::Edges => layout.edge_mask(pos, same),
            Neighbours::Blob => layout.blob_mask(pos, same),
        };
        let choices = &self.choices[usize::from(mask.unwrap_or(0))];
        let place = (pos.y as u64) << 32 | pos.x as u64;
        let mut rng = Rng::new(Rng::new(seed).bits() ^ place);
        let mut ticket = rng.below(choices.iter().map(|(_, weight)| weight).sum());
        for &(layer, weight) in choices {
            match ticket.checked_sub(weight) {
                Some(rest) => ticket = rest,
                None => return layer,
            }
        }
        unreachable!("the ticket is below the sum of the weights")
    }
}
