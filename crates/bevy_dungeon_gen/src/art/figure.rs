//! The built-in stairs, keys, hero, monsters and treasure as sprites.

use bevy::{
    ecs::system::SystemParam, image::ImageSampler, platform::collections::HashMap, prelude::*,
};
use dungeon_gen::art::{Figure, Sheet, Theme};

use super::{DungeonTheme, Skin, pixels};
use crate::{InDungeon, grid::Grid};

/// Shows a built-in picture, one tile large, in the art of the entity's [`InDungeon`] or else of
/// the first level.
///
/// It sets the image and size of the entity's `Sprite` and leaves the colour and flipping to you.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq, Eq)]
#[reflect(Component)]
#[require(Sprite)]
pub struct DungeonFigure {
    /// Which picture.
    pub figure: Figure,
    /// Which of its frames. They repeat, so this may count up for ever.
    pub frame: usize,
}

impl DungeonFigure {
    /// On its first frame.
    pub fn new(figure: Figure) -> Self {
        Self { figure, frame: 0 }
    }
}

#[derive(Resource, Default)]
pub(crate) struct FigureCache(HashMap<(Theme, u8), Handle<Image>>);

/// Images of the built-in figures, for UI nodes.
#[derive(SystemParam)]
pub struct FigureImages<'w> {
    cache: ResMut<'w, FigureCache>,
    images: Option<ResMut<'w, Assets<Image>>>,
}

impl FigureImages<'_> {
    /// A crisp 16x16 image of one frame of a figure.
    pub fn get(&mut self, theme: Theme, figure: Figure, frame: usize) -> Handle<Image> {
        let Some(images) = &mut self.images else {
            return default();
        };
        // An image each: in an atlas, neighbours bleed into the edges under multisampling.
        let cell = figure.frame(frame);
        let make = || {
            let size = UVec2::splat(Sheet::TILE_SIZE);
            images.add(pixels::image(
                size,
                &pixels::built_in(theme, [cell], size),
                ImageSampler::nearest(),
            ))
        };
        self.cache
            .0
            .entry((theme, cell))
            .or_insert_with(make)
            .clone()
    }
}

pub(crate) fn show_figures(
    mut figures: Query<(&DungeonFigure, Option<&InDungeon>, &mut Sprite)>,
    roots: Query<(&DungeonTheme, &Skin, &Grid)>,
    mut images: FigureImages,
) {
    for (&DungeonFigure { figure, frame }, owner, mut sprite) in &mut figures {
        let root = owner.map_or_else(|| roots.iter().next(), |owner| roots.get(owner.0).ok());
        let theme = root.map_or_else(default, |(theme, ..)| theme.0);
        let look = root.and_then(|(_, skin, _)| skin.0.as_ref());
        let own = look.and_then(|look| look.figures.iter().find(|(other, _)| *other == figure));
        let image = own.map_or_else(
            || images.get(theme, figure, frame),
            |(_, image)| image.clone(),
        );
        let size = root.map(|(.., grid)| grid.tile_size);
        if sprite.image != image || sprite.custom_size != size {
            sprite.image = image;
            sprite.custom_size = size;
        }
    }
}
