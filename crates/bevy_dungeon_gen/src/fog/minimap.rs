//! A small picture of what has been explored.

use bevy::{
    image::{ImageSampler, ToExtents},
    prelude::*,
};
use dungeon_gen::{Tile, TileRect, art::LOCK_COLORS};

use super::{DungeonFog, Fogged, MinimapMark, Sight};
use crate::{
    level::{DungeonMap, DungeonTheme, Level, LevelData},
    space::Locator,
};

/// What every GPU takes.
const MAX_SIDE: u32 = 2048;

/// Put this on a root, and its image shows the level with one pixel for each tile, in the colours of
/// the [`DungeonTheme`]. Show it with an `ImageNode` or a `Sprite`.
///
/// What the fog hides is transparent, secret doors look like wall, and each [`MinimapMark`] is a dot.
#[derive(Component, Reflect, Clone, Debug)]
#[reflect(Component)]
#[require(Marks)]
pub struct DungeonMinimap {
    /// The picture, which takes the size of what it shows.
    pub image: Handle<Image>,
    /// Of a larger level, it shows this much around the first viewer, or else around the arrival.
    /// The default is 64x48, and the most is 2048 a side.
    pub max_tiles: UVec2,
}

impl DungeonMinimap {
    /// With a new, crisp image.
    pub fn new(images: &mut Assets<Image>) -> Self {
        Self {
            image: images.add(Image {
                sampler: ImageSampler::nearest(),
                ..Image::transparent()
            }),
            max_tiles: UVec2::new(64, 48),
        }
    }
}

/// The dots that the image has, the topmost last, and whether it was painted with a fog.
#[derive(Component, Default, PartialEq)]
pub(super) struct Marks(Vec<(IVec2, [u8; 4])>, bool);

pub(super) fn paint(
    mut roots: Query<(
        LevelData,
        (Ref<DungeonMinimap>, Ref<DungeonMap>, Ref<DungeonTheme>),
        Option<Ref<DungeonFog>>,
        &mut Marks,
    )>,
    marked: Query<(Entity, &MinimapMark, Option<&Fogged>, &Transform)>,
    locator: Locator,
    mut images: If<ResMut<Assets<Image>>>,
) {
    for (level, (minimap, map, theme), fog, mut painted) in &mut roots {
        let Some(level) = Level::open(level) else {
            continue;
        };
        let sight = |pos| match &fog {
            Some(fog) if fog.enabled => fog.sight(pos),
            _ => Sight::Visible,
        };
        let marks = marked.iter().filter_map(|(entity, mark, fogged, place)| {
            let pos = locator.tile_under(entity, level.root(), level.grid)?;
            let is_shown = fogged.is_none_or(|fogged| sight(pos) >= fogged.needed_sight());
            is_shown.then(|| (place.translation.z, pos, mark.0.to_srgba().to_u8_array()))
        });
        let mut marks: Vec<_> = marks.collect();
        marks.sort_by(|a, b| a.0.total_cmp(&b.0));
        let marks = marks.into_iter().map(|(_, pos, color)| (pos, color));
        let is_stale = painted.set_if_neq(Marks(marks.collect(), fog.is_some()))
            || fog.as_ref().is_some_and(Ref::is_changed)
            || minimap.is_changed()
            || map.is_changed()
            || theme.is_changed();
        let Some(mut image) = is_stale.then(|| images.get_mut(&minimap.image)).flatten() else {
            continue;
        };

        let viewer = fog.as_ref().and_then(|fog| fog.viewers.first());
        let middle = viewer.map_or(level.arrival(), |&(pos, _)| pos);
        let area = around(middle, minimap.max_tiles, level.bounds());
        let color = |pos| match level.lock_at(pos) {
            Some(lock) if level.get(pos) == Some(Tile::Locked) => {
                LOCK_COLORS[lock % LOCK_COLORS.len()]
            }
            _ => theme.0.color_at(&level, pos),
        };
        let mut pixels = vec![[0; 4]; area.size().element_product() as usize];
        let mut put = |pos: IVec2, color| {
            let (column, row) = (pos.x - area.min.x, area.max.y - 1 - pos.y);
            pixels[(row * area.size().x + column) as usize] = color;
        };
        let put_tile = |pos| {
            let [r, g, b] = color(pos);
            put(pos, [r, g, b, u8::MAX]);
        };
        match fog.as_ref().filter(|fog| fog.enabled) {
            Some(fog) => fog.explored().within(area).for_each(put_tile),
            None => area.positions().for_each(put_tile),
        }
        for &(pos, color) in painted.0.iter().filter(|it| area.contains(it.0)) {
            put(pos, color);
        }
        image.texture_descriptor.size = area.size().as_uvec2().to_extents();
        image.data = Some(pixels.into_flattened());
    }
}

/// As much of `bounds` as fits in `most`, with `middle` as near its middle as can be.
fn around(middle: IVec2, most: UVec2, bounds: TileRect) -> TileRect {
    let most = most.clamp(UVec2::ONE, UVec2::splat(MAX_SIDE));
    let size = bounds.size().min(most.as_ivec2());
    TileRect::new(
        (middle - size / 2).clamp(bounds.min, bounds.max - size),
        size,
    )
}
