//! Art that the user brings, as it is described.

mod file;
mod ron_file;
mod sheet;
mod tile_art;
#[cfg(feature = "tiled-tilesets")]
mod wang;

use std::fmt;

use bevy::{ecs::entity_disabling::Disabled, image::ImageSampler, prelude::*};
use dungeon_gen::{Passage, Tile, art::Figure};
pub use file::{DungeonTilesetFile, TilesetAsset};
pub(super) use file::{follow_files, hold_back, let_go, register};
pub(super) use sheet::Sheet;
pub use tile_art::TileArt;
pub(super) use tile_art::{Neighbours, Variant};

use crate::space::DungeonTileSize;

/// Put this on a root to draw it with your own art. A tile is then as large in the world as it is
/// in the sheet. Floor is drawn under whatever is transparent.
///
/// Water, doors, terrain, furniture, stairs and keys that are given no art come from the
/// [`DungeonTheme`](crate::DungeonTheme), scaled to fit. If a sheet is missing or does not fit,
/// the theme is shown and a [`DungeonFailed`](crate::DungeonFailed) says why.
#[derive(Component, Reflect, Clone, Debug, PartialEq, Eq)]
#[reflect(Component)]
pub struct DungeonTileset {
    pub(super) sheet: Sheet,
    smooth: bool,
    pub(super) art: Vec<(Subject, TileArt)>,
}

/// What a piece of art shows.
#[derive(Reflect, Clone, Debug, PartialEq, Eq)]
pub(super) enum Subject {
    Tile(Tile),
    /// With its width.
    Door(Tile, Passage, u32),
    Terrain(String),
    Solid(String),
    Figure(Figure),
}

impl fmt::Display for Subject {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Tile(tile) | Self::Door(tile, ..) => write!(f, "{tile:?}"),
            Self::Terrain(name) | Self::Solid(name) => write!(f, "`{name}`"),
            Self::Figure(figure) => write!(f, "{figure:?}"),
        }
    }
}

impl DungeonTileset {
    /// A sheet of tiles `tile_size` pixels wide and high. Until told otherwise, its first cell is
    /// the wall and its second the floor.
    pub fn new(sheet: Handle<Image>, tile_size: [u32; 2]) -> Self {
        Self::bare(Sheet::new(sheet, tile_size))
            .with(Tile::Wall, [0, 0])
            .with(Tile::Floor, [1, 0])
    }

    fn bare(sheet: Sheet) -> Self {
        Self {
            sheet,
            smooth: false,
            art: Vec::new(),
        }
    }

    /// Shows a kind of tile with one cell, or with any [`TileArt`]. Art for [`Tile::Locked`] is
    /// tinted in the colour of its key.
    pub fn with(self, tile: Tile, art: impl Into<TileArt>) -> Self {
        self.with_art(Subject::Tile(tile), art)
    }

    /// Shows a kind of door that faces one way and is `width` tiles wide, up to 8, with one picture. Doors of
    /// other widths have the art of width 1 on each tile, or else that of [`DungeonTileset::with`].
    pub fn with_door(
        self,
        tile: Tile,
        passage: Passage,
        width: u32,
        art: impl Into<TileArt>,
    ) -> Self {
        self.with_art(Subject::Door(tile, passage, width), art)
    }

    /// Shows the terrain with this name or tag.
    pub fn with_terrain(self, label: impl Into<String>, art: impl Into<TileArt>) -> Self {
        self.with_art(Subject::Terrain(label.into()), art)
    }

    /// Shows the solid spawn points with this tag.
    pub fn with_solid(self, tag: impl Into<String>, art: impl Into<TileArt>) -> Self {
        self.with_art(Subject::Solid(tag.into()), art)
    }

    /// Shows a figure, such as the stairs or a key, with one cell or the first picture of any [`TileArt`].
    pub fn with_figure(self, figure: Figure, art: impl Into<TileArt>) -> Self {
        self.with_art(Subject::Figure(figure), art)
    }

    fn with_art(mut self, subject: Subject, art: impl Into<TileArt>) -> Self {
        self.art.retain(|(other, _)| *other != subject);
        self.art.push((subject, art.into()));
        self
    }

    /// For a sheet with `margin` pixels around its cells and `spacing` pixels between them.
    pub fn with_gaps(mut self, margin: u32, spacing: u32) -> Self {
        (self.sheet.margin, self.sheet.spacing) = (margin, spacing);
        self
    }

    /// Blends pixels when the art is scaled. By default they stay crisp.
    pub fn smooth(self) -> Self {
        Self {
            smooth: true,
            ..self
        }
    }

    /// The size of a tile in pixels.
    pub fn tile_size(&self) -> UVec2 {
        self.sheet.cell_size
    }

    pub(super) fn sampler(&self) -> ImageSampler {
        if self.smooth {
            ImageSampler::linear()
        } else {
            ImageSampler::nearest()
        }
    }

    pub(super) fn images(&self) -> impl Iterator<Item = &Handle<Image>> {
        let others = self.art.iter().filter_map(|(_, art)| art.sheet.as_ref());
        others.chain([&self.sheet]).map(|sheet| &sheet.image)
    }
}

pub(super) fn set_tile_sizes(mut roots: Query<(&DungeonTileset, &mut DungeonTileSize)>) {
    for (tileset, mut size) in &mut roots {
        size.set_if_neq(DungeonTileSize(tileset.tile_size()));
    }
}

pub(super) fn reset_tile_size(
    removed: On<Remove, DungeonTileset>,
    mut roots: Query<&mut DungeonTileSize, Allow<Disabled>>,
) {
    if let Ok(mut size) = roots.get_mut(removed.entity) {
        *size = default();
    }
}
