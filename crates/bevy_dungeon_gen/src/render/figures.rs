//! The built-in stairs, keys, hero, monsters and treasure as sprites.

use bevy::{
    ecs::system::SystemParam, image::ImageSampler, platform::collections::HashMap, prelude::*,
};
use dungeon_gen::art::{Figure, Sheet, Theme};

use super::art::{CurrentArt, image};
use crate::{
    entities::DungeonFigure,
    level::DungeonTheme,
    space::{Grid, InDungeon},
};

#[derive(Resource, Default)]
pub(super) struct FigureCache(HashMap<(Theme, u8), Handle<Image>>);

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
            images.add(image(
                size,
                &theme.sheet().frames(cell.into()),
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

pub(super) fn show_figures(
    mut figures: Query<(&DungeonFigure, Option<&InDungeon>, &mut Sprite)>,
    roots: Query<(&DungeonTheme, &CurrentArt, &Grid)>,
    mut images: FigureImages,
) {
    for (&DungeonFigure { figure, frame }, owner, mut sprite) in &mut figures {
        let root = owner.map_or_else(|| roots.iter().next(), |owner| roots.get(owner.0).ok());
        let theme = root.map_or_else(default, |(theme, ..)| theme.0);
        let art = root.and_then(|(_, current, _)| current.0.as_ref());
        let own = art.and_then(|art| art.figures.iter().find(|own| own.0 == figure));
        let image = own.map_or_else(
            || images.get(theme, figure, frame),
            |(_, frames, _)| frames[frame % frames.len()].clone(),
        );
        let size = root.map(|(.., grid)| grid.tile_size * own.map_or(Vec2::ONE, |own| own.2));
        if sprite.image != image || sprite.custom_size != size {
            sprite.image = image;
            sprite.custom_size = size;
        }
    }
}
