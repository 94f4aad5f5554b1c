//! What each tile of a root should look like in this frame.

use bevy::{ecs::query::ROQueryItem, prelude::*};
use dungeon_gen::{Layout, Tile};

use super::{art::Art, art_cache::CurrentArt};
use crate::{
    fog::DungeonFog,
    level::{Level, LevelData},
    replay::DungeonPlayback,
};

/// Tints multiply the art, so highlights need more than full strength to stand out.
const HIGHLIGHT_GAIN: f32 = 2.0;

pub(super) type AppearanceData = (
    LevelData,
    &'static CurrentArt,
    Option<&'static DungeonFog>,
    Option<&'static DungeonPlayback>,
);

pub(super) struct Appearance<'a> {
    pub level: Level<'a>,
    pub art: &'a Art,
    /// The map, or the frame of its replay.
    pub layout: &'a Layout,
    fog: Option<&'a DungeonFog>,
    playback: Option<&'a DungeonPlayback>,
}

impl<'a> Appearance<'a> {
    pub fn new(
        (level, current, fog, playback): ROQueryItem<'a, '_, AppearanceData>,
    ) -> Option<Self> {
        let level = Level::open(level)?;
        Some(Self {
            level,
            art: current.0.as_deref()?,
            layout: playback.map_or(level.map(), |playback| playback),
            fog: fog.filter(|fog| fog.enabled),
            playback,
        })
    }

    /// The texture layer and the colour of the tile at `pos`, or `None` off the map.
    pub fn picture(&self, pos: IVec2) -> Option<(u32, Color)> {
        let tile = self.layout.get(pos)?.as_seen();
        let (layer, dye) = self.art.picture(self.layout, pos, tile, self.level.seed());
        let color = match (dye, self.tint(pos)) {
            (Some(dye), tint) => tinted(dye, tint.unwrap_or(Color::WHITE)).into(),
            (None, tint) => tint.unwrap_or(Color::WHITE),
        };
        Some((layer, color))
    }

    /// A function from a tile's place to one sRGB colour for it.
    pub fn flat_colors(&self) -> impl Fn(IVec2) -> [u8; 4] {
        let mut palette = [[0; 3]; 256];
        for tile in [
            Tile::Wall,
            Tile::Floor,
            Tile::Water,
            Tile::Door,
            Tile::OpenDoor,
            Tile::Locked,
            Tile::Barred,
        ] {
            palette[tile as usize] = self.art.color(tile);
        }
        move |pos| {
            let [r, g, b] = palette[self.layout.get(pos).unwrap_or_default().as_seen() as usize];
            self.tint(pos).map_or([r, g, b, u8::MAX], |tint| {
                // Multiplying in sRGB is close enough here, and spares a million conversions.
                let color = Srgba::rgb_u8(r, g, b).to_vec4() * tint.to_srgba().to_vec4();
                Srgba::from_vec4(color).to_u8_array()
            })
        }
    }

    #[inline]
    fn tint(&self, pos: IVec2) -> Option<Color> {
        let Some(playback) = self.playback else {
            return self.fog.map(|fog| fog.tint(pos));
        };
        let gain = LinearRgba::from_vec3(Vec3::splat(HIGHLIGHT_GAIN));
        playback
            .highlights
            .get(&pos)
            .map(|highlight| tinted(highlight.color(), gain.into()).into())
    }
}

fn tinted([r, g, b]: [u8; 3], tint: Color) -> LinearRgba {
    LinearRgba::from_vec4(
        Color::srgb_u8(r, g, b).to_linear().to_vec4() * tint.to_linear().to_vec4(),
    )
}
