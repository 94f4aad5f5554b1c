//! Art that is ready to draw with.

mod autotile;
mod cache;
mod cutting;
mod pages;
mod pixels;
mod stack;
mod texture;

use autotile::Autotile;
use bevy::{image::ImageSampler, prelude::*};
pub(super) use cache::{ArtCache, CurrentArt, choose_art};
use cutting::Cutter;
use dungeon_gen::{
    Layout, Terrain, Tile,
    art::{Figure, Sheet, Theme},
};
use pages::LAYERS;
pub(super) use pages::Slice;
use pixels::Pixels;
pub(super) use pixels::image;
pub(super) use stack::Layer;
pub(super) use texture::TileTexture;

use super::tileset::{DungeonTileset, Neighbours, Subject};
use crate::level::TilesetError;

/// A theme, or a user's tileset over a theme.
#[derive(Clone, Default)]
pub(super) struct Art {
    theme: Theme,
    /// Textures, each with the frames that it shows in turn. The user's come first, and have one.
    pub pages: Vec<Vec<TileTexture>>,
    /// Where the theme's begin. They have its pictures in order.
    theme_page: usize,
    own: Vec<Autotile>,
    /// The ways from a large picture's tile to those that it covers, in the order of drawing.
    overhangs: Vec<IVec2>,
    /// How many tiles away an edit, or the fog, can change what a tile shows, beyond the next one.
    pub reach: i32,
    /// Each with its frames, and their size in tiles.
    pub figures: Vec<(Figure, Vec<Handle<Image>>, Vec2)>,
    /// Why this is a theme, though a tileset was asked for.
    pub error: Option<TilesetError>,
}

impl Art {
    fn built_in(theme: Theme, mut images: Option<&mut Assets<Image>>) -> Self {
        let pictures: Vec<_> = (0..Sheet::PICTURES)
            .map(|index| theme.sheet().frames(index))
            .collect();
        let page = |pictures: &[Vec<Pixels>]| {
            let texture = |frame: usize| {
                let layers = pictures
                    .iter()
                    .map(|frames| frames[frame % frames.len()].clone());
                let add = |image| {
                    images
                        .as_mut()
                        .map_or_else(default, |images| images.add(image))
                };
                TileTexture::new(
                    UVec2::splat(Sheet::TILE_SIZE),
                    layers.collect(),
                    ImageSampler::nearest(),
                    add,
                )
            };
            (0..pictures.iter().map(Vec::len).max().unwrap_or(1))
                .map(texture)
                .collect()
        };
        Self {
            theme,
            pages: pictures.chunks(LAYERS).map(page).collect(),
            ..default()
        }
    }

    /// A picture of the theme's sheet.
    #[inline]
    fn borrowed(&self, index: u16) -> Slice {
        let index = usize::from(index);
        Slice {
            page: self.theme_page + index / LAYERS,
            layer: (index % LAYERS) as u32,
            frames: 1,
            ..default()
        }
    }

    /// This theme with `tileset` over it, all of whose sheets have loaded.
    fn with_own(
        &self,
        tileset: &DungeonTileset,
        images: &mut Assets<Image>,
    ) -> Result<Self, TilesetError> {
        let (mut cutter, mut art, mut figures) =
            (Cutter::new(tileset, images)?, self.clone(), Vec::new());
        let mut entries: Vec<_> = tileset.art.iter().collect();
        // The first page is the cheapest to draw.
        entries.sort_by_cached_key(|entry| {
            !matches!(entry.0, Subject::Tile(Tile::Floor | Tile::Wall))
        });
        for (subject, own) in entries {
            match *subject {
                Subject::Figure(figure) => figures.push((figure, cutter.figure(subject, own)?)),
                _ => art.own.push(cutter.autotile(subject, own)?),
            }
        }
        let (tile, sampler) = (tileset.tile_size(), tileset.sampler());
        let pages = cutter
            .pages
            .into_textures(tile, &sampler, |image| images.add(image));
        art.theme_page = pages.len();
        art.pages
            .splice(..0, pages.into_iter().map(|page| vec![page]));
        for (figure, (frames, size)) in figures {
            let frames = frames
                .into_iter()
                .map(|frame| images.add(image(size, &[frame], sampler.clone())));
            art.figures
                .push((figure, frames.collect(), size.as_vec2() / tile.as_vec2()));
        }

        let standing = art
            .own
            .iter()
            .filter(|own| own.neighbours != Neighbours::Corners);
        let parts = standing
            .flat_map(|own| &own.pictures)
            .flat_map(|picture| &picture.parts);
        art.overhangs = parts
            .map(|part| part.0)
            .filter(|&offset| offset != IVec2::ZERO)
            .collect();
        art.overhangs
            .sort_by_key(|offset| (offset.y, offset.x != 0, offset.x));
        art.overhangs.dedup();
        let widest = art.own.iter().map(|own| match own.subject {
            Subject::Door(.., width) => width as i32 - 1,
            _ => 0,
        });
        let farthest = art
            .overhangs
            .iter()
            .map(|offset| offset.abs().max_element());
        art.reach = widest.max().unwrap_or(0) + farthest.max().unwrap_or(0);
        Ok(art)
    }

    fn of(&self, is_it: impl Fn(&Subject) -> bool) -> Option<&Autotile> {
        self.own.iter().find(|own| is_it(&own.subject))
    }

    fn of_tile(&self, tile: Tile) -> Option<&Autotile> {
        self.of(|subject| matches!(subject, Subject::Tile(other) if *other == tile))
    }

    fn of_terrain(&self, terrain: &Terrain) -> Option<&Autotile> {
        let mut labels = [&terrain.name].into_iter().chain(&terrain.tags);
        labels.find_map(|label| {
            self.of(|subject| matches!(subject, Subject::Terrain(other) if other == label))
        })
    }

    /// One sRGB colour that stands for the tile at `pos` with its terrain.
    pub fn color(&self, layout: &Layout, pos: IVec2) -> [u8; 3] {
        let tile = layout.get(pos).unwrap_or_default().as_seen();
        let own = match layout.terrain_at(pos).filter(|_| tile != Tile::Solid) {
            Some(terrain) => self.of_terrain(terrain),
            None => self.of_tile(tile),
        };
        own.map_or_else(|| self.theme.color_at(layout, pos), |own| own.color)
    }
}
