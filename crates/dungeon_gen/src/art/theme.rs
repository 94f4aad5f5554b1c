//! The built-in themes.

use std::{fmt, str::FromStr, sync::OnceLock};

use glam::IVec2;

use super::{
    Sheet,
    colors::{BACKGROUND, flat_ink},
    decor::decor_ink,
    source::Source,
};
use crate::{grid::Tile, level::Layout};

/// A look for the built-in tileset. In all of them the floor is light and the walls are dark.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "reflect", derive(bevy_reflect::Reflect))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Theme {
    /// Brick walls with torches and banners, and flagstones.
    #[default]
    Castle,
    /// Boulders with crystals, and packed earth.
    Cavern,
    /// Flowering hedges, lawn and lily ponds.
    Garden,
    /// Ice hung with icicles, and snow.
    Glacier,
    /// Basalt columns and terracotta tiles. Its water is lava.
    Forge,
}

impl Theme {
    /// Every theme.
    pub const ALL: [Self; 5] = [
        Self::Castle,
        Self::Cavern,
        Self::Garden,
        Self::Glacier,
        Self::Forge,
    ];

    /// The lower-case name, which [`str::parse`] reads back.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Castle => "castle",
            Self::Cavern => "cavern",
            Self::Garden => "garden",
            Self::Glacier => "glacier",
            Self::Forge => "forge",
        }
    }

    /// The theme's tiles and figures, painted on first use.
    pub fn sheet(self) -> &'static Sheet {
        static SHEETS: [OnceLock<Sheet>; Theme::ALL.len()] = [const { OnceLock::new() }; _];
        SHEETS[self as usize].get_or_init(|| Sheet::paint(self.source()))
    }

    /// One sRGB colour that stands for a kind of tile, for minimaps and overviews.
    pub fn color(self, tile: Tile) -> [u8; 3] {
        self.sheet().palette[usize::from(flat_ink(tile))]
    }

    /// As [`Theme::color`], for the tile at `pos` with its terrain.
    pub fn color_at(self, layout: &Layout, pos: IVec2) -> [u8; 3] {
        self.sheet().palette
            [usize::from(decor_ink(layout, pos).unwrap_or(flat_ink(layout.at(pos))))]
    }

    /// The sRGB colour of solid rock, which a level blends into when it is the clear colour.
    pub fn background(self) -> [u8; 3] {
        self.sheet().palette[usize::from(BACKGROUND)]
    }

    pub(super) fn source(self) -> Source {
        Source(match self {
            Self::Castle => include_str!("pixels/castle.txt"),
            Self::Cavern => include_str!("pixels/cavern.txt"),
            Self::Garden => include_str!("pixels/garden.txt"),
            Self::Glacier => include_str!("pixels/glacier.txt"),
            Self::Forge => include_str!("pixels/forge.txt"),
        })
    }
}

impl fmt::Display for Theme {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Theme {
    type Err = UnknownTheme;

    fn from_str(name: &str) -> Result<Self, UnknownTheme> {
        let named = |theme: &Self| theme.name().eq_ignore_ascii_case(name);
        Self::ALL
            .into_iter()
            .find(named)
            .ok_or_else(|| UnknownTheme(name.to_owned()))
    }
}

/// A name that belongs to no [`Theme`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("there is no theme {0:?}; the themes are {names}", names = Theme::ALL.map(Theme::name).join(", "))]
pub struct UnknownTheme(String);
