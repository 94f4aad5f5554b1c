//! Trying many seeds, for the sheet and for the check. The work is done on a thread or in a web
//! worker, so both the job and its results can be written as JSON.

use bevy::prelude::*;
use bevy_dungeon_gen::prelude::{dungeon_gen::report::Figures, *};
use serde::{Deserialize, Serialize};

/// The longest side of a thumbnail, in pixels.
const THUMBNAIL_SIDE: u32 = 320;
const ROUTE: [u8; 3] = [224, 112, 24];
const START: [u8; 3] = [47, 140, 255];
const GOAL: [u8; 3] = [255, 46, 136];

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Job {
    pub recipe: Recipe,
    pub first_seed: u64,
    pub seeds: u32,
    pub floors: std::ops::RangeInclusive<u32>,
    /// The colours of the thumbnails, if any are wanted.
    pub theme: Option<Theme>,
}

#[derive(Serialize, Deserialize)]
pub struct Trial {
    pub seed: u64,
    pub floor: u32,
    pub outcome: Result<Figures, String>,
    pub thumbnail: Option<Thumbnail>,
}

/// Flat colours, with the route and its ends.
#[derive(Serialize, Deserialize)]
pub struct Thumbnail {
    pub size: [usize; 2],
    /// From the top left.
    pub pixels: Vec<[u8; 3]>,
}

impl Job {
    /// Makes each map when it is asked for.
    pub fn trials(&self) -> impl Iterator<Item = Trial> {
        let seeds = (0..self.seeds).map(|place| self.first_seed.wrapping_add(place.into()));
        let levels = seeds.flat_map(|seed| self.floors.clone().map(move |floor| (seed, floor)));
        levels.map(|(seed, floor)| {
            let map = self.recipe.generate_floor(seed, floor);
            let pictured = map.as_ref().ok().zip(self.theme);
            Trial {
                seed,
                floor,
                thumbnail: pictured.map(|(map, theme)| Thumbnail::of(map, theme)),
                outcome: map
                    .map(|map| Figures::of(&map))
                    .map_err(|it| it.to_string()),
            }
        })
    }
}

impl Thumbnail {
    fn of(map: &Map, theme: Theme) -> Self {
        let stride = map.size().max_element().div_ceil(THUMBNAIL_SIDE) as i32;
        let size = (map.size().as_ivec2() + stride - 1) / stride;
        let top_down = (0..size.y)
            .rev()
            .flat_map(|y| (0..size.x).map(move |x| ivec2(x, y)));
        let mut pixels: Vec<_> = top_down
            .map(|at| theme.color_at(map, at * stride))
            .collect();
        let mut mark = |pos: IVec2, radius, color| {
            for at in TileRect::tile(pos / stride).grow(radius).positions() {
                let at = at.clamp(IVec2::ZERO, size - 1);
                pixels[((size.y - 1 - at.y) * size.x + at.x) as usize] = color;
            }
        };
        for pos in map.route().unwrap_or_default() {
            mark(pos, 0, ROUTE);
        }
        let radius = (size.max_element() + 30) / 80;
        mark(map.start(), radius, START);
        mark(map.goal(), radius, GOAL);
        Self {
            size: size.to_array().map(|side| side as usize),
            pixels,
        }
    }
}
