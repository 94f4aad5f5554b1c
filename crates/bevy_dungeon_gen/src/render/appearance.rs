//! What each tile of a root should look like in this frame.

use bevy::{ecs::query::ROQueryItem, prelude::*};
use dungeon_gen::{Layout, Tile, TileRect};

use super::art::{Art, CurrentArt, Layer};
use crate::{
    fog::DungeonFog,
    level::{Level, LevelData},
    replay::DungeonPlayback,
    space::tile_count,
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
    /// The fog, if it turns what nobody has seen plain black.
    darkness: Option<&'a DungeonFog>,
}

impl<'a> Appearance<'a> {
    pub fn new(
        (level, current, fog, playback): ROQueryItem<'a, '_, AppearanceData>,
    ) -> Option<Self> {
        let level = Level::open(level)?;
        let fog = fog.filter(|fog| fog.enabled);
        let is_black = |fog: &&DungeonFog| fog.hidden.to_linear() == LinearRgba::BLACK;
        Some(Self {
            level,
            art: current.0.as_deref()?,
            layout: playback.map_or(level.map(), |playback| playback),
            fog,
            playback,
            darkness: fog.filter(is_black).filter(|_| playback.is_none()),
        })
    }

    /// Fills `layers` for `pos`, which may be off the map. In the dark all of a theme's tiles look alike,
    /// so they share a picture, and a new level changes few.
    #[inline]
    pub fn stack(&self, pos: IVec2, layers: &mut Vec<Layer>) {
        let is_unseen =
            |fog: &DungeonFog| self.layout.bounds().contains(pos) && !fog.explored().contains(pos);
        match self
            .art
            .stand_in(pos)
            .filter(|_| self.darkness.is_some_and(is_unseen))
        {
            Some(layer) => {
                layers.clear();
                layers.push(layer);
            }
            None => self.art.stack(self.layout, pos, self.level.seed(), layers),
        }
    }

    /// Whether whatever nobody has seen is black.
    pub fn is_dark(&self) -> bool {
        self.darkness.is_some()
    }

    /// What to multiply `layer` by.
    pub fn color(&self, layer: &Layer) -> Color {
        let tint = self.tint(layer.owner).unwrap_or(Color::WHITE);
        layer.dye.map_or(tint, |dye| tinted(dye, tint).into())
    }

    /// Visits those tiles of `area` whose tint may differ from that of the unseen, and perhaps more.
    pub fn for_each_tinted(&self, area: TileRect, visit: impl FnMut(IVec2)) {
        let is_inside = |pos: &IVec2| area.contains(*pos);
        match (self.playback, self.fog) {
            (None, None) => {}
            (Some(_), _) if tile_count(area) <= 4096 => area.positions().for_each(visit),
            (Some(playback), _) => playback
                .highlights
                .keys()
                .copied()
                .filter(is_inside)
                .for_each(visit),
            (None, Some(fog)) => fog.explored().within(area).for_each(visit),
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

/// One sRGB colour for each tile.
pub(super) struct FlatColors<'a> {
    appearance: &'a Appearance<'a>,
    /// By terrain and tile, as they are met: plain, and as where nobody has been.
    palette: Vec<[Option<[[u8; 4]; 2]>; 16]>,
    has_terrain: bool,
}

impl<'a> FlatColors<'a> {
    pub fn new(appearance: &'a Appearance<'a>) -> Self {
        Self {
            appearance,
            palette: vec![[None; 16]; appearance.layout.terrains().len() + 1],
            has_terrain: !appearance.layout.terrains().is_empty(),
        }
    }

    #[inline(always)]
    fn both(&mut self, pos: IVec2, tile: Tile) -> [[u8; 4]; 2] {
        let Appearance {
            art,
            layout,
            fog,
            playback,
            ..
        } = self.appearance;
        let terrain = if self.has_terrain {
            layout.terrain_number_at(pos)
        } else {
            None
        };
        *self.palette[terrain.map_or(0, |number| number + 1)][tile as usize].get_or_insert_with(
            || {
                let [r, g, b] = art.color(layout, pos);
                let unseen = fog
                    .filter(|_| playback.is_none())
                    .map_or(Color::WHITE, |fog| fog.hidden);
                [Vec4::ONE, unseen.to_srgba().to_vec4()]
                    .map(|tint| dimmed([r, g, b, u8::MAX], tint))
            },
        )
    }

    /// Where nobody has been, and nothing is highlighted.
    #[inline(always)]
    pub fn usual(&mut self, pos: IVec2, tile: Tile) -> [u8; 4] {
        self.both(pos, tile)[1]
    }

    pub fn tinted(&mut self, pos: IVec2, srgb: &mut impl FnMut(Color) -> Vec4) -> [u8; 4] {
        let tint = srgb(self.appearance.tint(pos).unwrap_or(Color::WHITE));
        let tile = self.appearance.layout.get(pos).unwrap_or_default();
        dimmed(self.both(pos, tile)[0], tint)
    }
}

/// Multiplying in sRGB is close enough for flat colours, and spares a million conversions.
fn dimmed(color: [u8; 4], tint: Vec4) -> [u8; 4] {
    Srgba::from_vec4(Srgba::from_u8_array(color).to_vec4() * tint).to_u8_array()
}

/// `convert`, which is slow, for colours that mostly repeat.
pub(super) fn remembering<T: Copy>(convert: fn(Color) -> T) -> impl FnMut(Color) -> T {
    let mut last = (Color::WHITE, convert(Color::WHITE));
    move |color| {
        if color != last.0 {
            last = (color, convert(color));
        }
        last.1
    }
}

fn tinted([r, g, b]: [u8; 3], tint: Color) -> LinearRgba {
    LinearRgba::from_vec4(
        Color::srgb_u8(r, g, b).to_linear().to_vec4() * tint.to_linear().to_vec4(),
    )
}
