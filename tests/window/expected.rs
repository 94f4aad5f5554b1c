//! What a level should look like, worked out from the map and the sheet without the plugin.

use bevy::prelude::*;
use bevy_dungeon_gen::{
    dungeon_gen::art::{Sheet, terrain_index},
    prelude::*,
};
use image::{Rgb, RgbImage};

/// Bevy's default clear colour.
pub const BACKGROUND: Rgb<u8> = Rgb([43, 44, 47]);

/// `map`, centred on the world's origin, as seen at one pixel a unit by a camera at `eye`.
pub fn level(map: &Map, theme: Theme, eye: IVec2, (width, height): (u32, u32)) -> RgbImage {
    const SIDE: i32 = Sheet::TILE_SIZE as i32;
    let sheet = theme.sheet().rgba();
    let keys = map
        .locks()
        .iter()
        .enumerate()
        .map(|(index, lock)| (lock.key, Figure::Key(index)));
    let ends = [(map.start(), Figure::Start), (map.goal(), Figure::Goal)];
    let figures: Vec<_> = keys.chain(ends).collect();
    let top_left =
        eye + map.size().as_ivec2() * SIDE / 2 + IVec2::new(-(width as i32), height as i32) / 2;

    RgbImage::from_fn(width, height, |x, y| {
        let at = top_left + IVec2::new(x as i32, -1 - y as i32);
        let (pos, within) = (
            at.div_euclid(IVec2::splat(SIDE)),
            at.rem_euclid(IVec2::splat(SIDE)),
        );
        if map.get(pos).is_none() {
            return BACKGROUND;
        }
        let pixel = |cell: u8| {
            let (column, row) = (i32::from(cell) % 16, i32::from(cell) / 16);
            let (x, y) = (column * SIDE + within.x, row * SIDE + SIDE - 1 - within.y);
            let [r, g, b, a] = sheet.as_chunks().0[(y * Sheet::SIZE as i32 + x) as usize];
            (a > 0).then_some(Rgb([r, g, b]))
        };
        let figure = figures.iter().find(|(place, _)| *place == pos);
        let on_top = figure.and_then(|(_, figure)| pixel(figure.index()));
        on_top
            .or_else(|| pixel(terrain_index(map, pos, map.seed())))
            .unwrap()
    })
}

/// Whether two colours are the same, but for rounding on the way through the GPU.
pub fn alike(a: Rgb<u8>, b: Rgb<u8>) -> bool {
    a.0.iter().zip(b.0).all(|(a, b)| a.abs_diff(b) <= 2)
}

/// How many pixels differ, leaving out the first `skipped` rows.
pub fn differences(a: &RgbImage, b: &RgbImage, skipped: u32) -> usize {
    assert_eq!(a.dimensions(), b.dimensions());
    let pairs = a
        .pixels()
        .zip(b.pixels())
        .skip((skipped * a.width()) as usize);
    pairs.filter(|(a, b)| !alike(**a, **b)).count()
}
