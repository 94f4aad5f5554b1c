//! What a level should look like, worked out from the map and the sheet without the plugin.

use bevy::prelude::*;
use bevy_dungeon_gen::{
    dungeon_gen::art::{Sheet, decor_indices, terrain_index},
    prelude::*,
};
use image::{Rgb, RgbImage};

/// Bevy's default clear colour.
pub const BACKGROUND: Rgb<u8> = Rgb([43, 44, 47]);

/// Stands for a pixel that changes from frame to frame.
const MOVING: Rgb<u8> = Rgb([255, 0, 255]);

/// `map`, centred on the world's origin, as seen at one pixel a unit by a camera at `eye`.
pub fn level(map: &Map, theme: Theme, eye: IVec2, (width, height): (u32, u32)) -> RgbImage {
    const SIDE: i32 = Sheet::TILE_SIZE as i32;
    let sheet: Vec<_> = (0..Sheet::PICTURES)
        .map(|index| theme.sheet().frames(index))
        .collect();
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
            map.bounds().min + at.div_euclid(IVec2::splat(SIDE)),
            at.rem_euclid(IVec2::splat(SIDE)),
        );
        if map.get(pos).is_none() {
            return BACKGROUND;
        }
        let pixel = |index: u16| {
            let (frames, place) = (
                &sheet[usize::from(index)],
                ((SIDE - 1 - within.y) * SIDE + within.x) as usize,
            );
            let [r, g, b, a] = frames[0][place];
            let moves = frames.iter().any(|frame| frame[place] != frames[0][place]);
            moves
                .then_some(MOVING)
                .or((a > 0).then_some(Rgb([r, g, b])))
        };
        let figure = figures
            .iter()
            .find(|(place, _)| *place == pos)
            .map(|it| it.1.index().into());
        let [terrain, furniture] = decor_indices(map, pos);
        let tile = Some(terrain_index(map, pos, map.seed()).into());
        [figure, furniture, terrain, tile]
            .into_iter()
            .flatten()
            .find_map(pixel)
            .unwrap()
    })
}

/// Whether two colours are the same, but for rounding on the way through the GPU.
pub fn alike(a: Rgb<u8>, b: Rgb<u8>) -> bool {
    [a, b].contains(&MOVING) || a.0.iter().zip(b.0).all(|(a, b)| a.abs_diff(b) <= 2)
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
