//! What a level looks like: built-in themes, and sheets that users bring.

mod figure;
mod look;
mod pixels;
mod skin;
mod tile_art;
mod tileset;

use bevy::prelude::*;
use dungeon_gen::art::Theme;
pub(crate) use figure::show_figures;
pub use figure::{DungeonFigure, FigureImages};
pub(crate) use look::Look;
pub(crate) use pixels::image;
pub(crate) use skin::{Skin, choose_skins};
pub use tile_art::TileArt;
pub use tileset::{DungeonTileset, TilesetError};

pub(crate) fn plugin(app: &mut App) {
    app.register_type::<DungeonTheme>()
        .register_type::<DungeonTileset>()
        .register_type::<DungeonFigure>()
        .init_resource::<skin::Looks>()
        .init_resource::<figure::FigureCache>();
}

/// On a root: which built-in art it wears. Change it at any time; the level stays.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, Deref, DerefMut, PartialEq, Eq)]
#[reflect(Component, Default)]
pub struct DungeonTheme(pub Theme);
