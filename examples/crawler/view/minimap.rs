//! A small map of what has been explored.

use bevy::{
    image::{ImageSampler, ToExtents},
    prelude::*,
};
use bevy_dungeon_gen::prelude::{dungeon_gen::art::LOCK_COLORS, *};

use super::PANEL;
use crate::game::{At, hero::Hero};

/// Of a larger level, the part around the hero is shown.
const MAX_TILES: IVec2 = IVec2::new(72, 48);
/// Tiles are as large as they can be within this many pixels.
const MAX_SIZE: IVec2 = IVec2::new(216, 144);

pub fn plugin(app: &mut App) {
    app.add_systems(Update, draw);
}

#[derive(Component)]
struct Minimap;

/// It hangs below the right end of its parent.
pub fn minimap(images: &mut Assets<Image>) -> impl Bundle + use<> {
    let image = images.add(Image {
        sampler: ImageSampler::nearest(),
        ..default()
    });
    (
        Minimap,
        ImageNode::new(image),
        Node {
            position_type: PositionType::Absolute,
            top: percent(100),
            right: px(0),
            margin: px(12).into(),
            ..default()
        },
        BackgroundColor(PANEL),
        Outline::new(px(1), px(0), Color::srgb(0.35, 0.37, 0.5)),
    )
}

fn draw(
    minimap: Single<(&ImageNode, &mut Node), With<Minimap>>,
    root: Single<(
        &DungeonMap,
        &DungeonTheme,
        Ref<DungeonFog>,
        Has<DungeonPlayback>,
    )>,
    hero: Single<&At, With<Hero>>,
    keys: Query<&DungeonKey>,
    mut images: ResMut<Assets<Image>>,
) -> Result {
    let ((picture, mut node), (map, theme, fog, replaying)) =
        (minimap.into_inner(), root.into_inner());
    let display = if fog.enabled && !replaying {
        Display::Flex
    } else {
        Display::None
    };
    node.reborrow()
        .map_unchanged(|node| &mut node.display)
        .set_if_neq(display);
    if !fog.is_changed() {
        return Ok(());
    }

    let size = map.bounds().size().min(MAX_TILES);
    let corner = (hero.0 - size / 2).clamp(IVec2::ZERO, map.bounds().size() - size);
    let pixels = size * (MAX_SIZE / size).min_element();
    (node.width, node.height) = (px(pixels.x), px(pixels.y));
    let color = |pos: IVec2, tile| match keys.iter().find(|key| key.pos == pos) {
        _ if pos == hero.0 => [255, 40, 120],
        _ if pos == map.goal() => [255, 230, 0],
        Some(key) => LOCK_COLORS[key.lock],
        None if tile == Tile::Locked => LOCK_COLORS[map.lock_at(pos).unwrap_or(0)],
        None => theme.0.color(tile),
    };

    let mut image = images
        .get_mut(&picture.image)
        .ok_or("the minimap has lost its image")?;
    image.resize(size.as_uvec2().to_extents());
    image.clear(&[0; 4]);
    for pos in TileRect::new(corner, size).positions() {
        if let Some(tile) = map.get(pos).filter(|_| fog.sight(pos) != Sight::Hidden) {
            let (pixel, [r, g, b]) = (pos - corner, color(pos, tile));
            image.set_color_at(
                pixel.x as u32,
                (size.y - 1 - pixel.y) as u32,
                Color::srgb_u8(r, g, b),
            )?;
        }
    }
    Ok(())
}
