//! What each tile of a root should look like in this frame.

use bevy::{ecs::query::ROQueryItem, prelude::*};
use dungeon_gen::Layout;

use super::art::{Art, CurrentArt, Layer};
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

    /// What to multiply `layer` by.
    pub fn color(&self, layer: &Layer) -> Color {
        let tint = self.tint(layer.owner).unwrap_or(Color::WHITE);
        layer.dye.map_or(tint, |dye| tinted(dye, tint).into())
    }

    /// A function from a tile's place to one sRGB colour for it.
    pub fn flat_colors(&self) -> impl FnMut(IVec2) -> [u8; 4] {
        // By tile and terrain, as they are met.
        let mut palette = vec![[None; 16]; self.layout.terrains().len() + 1];
        move |pos| {
            let tile = self.layout.get(pos).unwrap_or_default();
            let terrain = self
                .layout
                .terrain_number_at(pos)
                .map_or(0, |number| number + 1);
            let [r, g, b] = *palette[terrain][tile as usize]
                .get_or_insert_with(|| self.art.color(self.layout, pos));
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
