//! An endless maze: perfect mazes of ragged outline, each with a way to the next on its right and to one above.
//!
//! ```text
//!   _/\__|  _/\_/|\_       The mazes lie in bands, which rise and fall by their own height, and each band has
//!  |     \_/     |  \_/    its cuts elsewhere. So no row or column has more of the outlines than another, and an
//!  \_/\_  |  _/\_/\_       outline looks like any other long wall of a maze.
//! ```
//!
//! Lengths are in junctions.

use glam::IVec2;

use super::{
    Luck,
    layer::{Layer, Tiling},
    piece::Piece,
};
use crate::{
    draft::Draft,
    grid::TileRect,
    steps::{Digger, MazeMethod},
};

const PITCH: i32 = 48;
const MIDDLE: i32 = PITCH / 2;
/// How far an outline strays, besides one junction of roughness, and the distance between its turns.
const STRAY: i32 = 6;
const STRIDE: i32 = 8;

/// How far the bands have risen at `x`: a triangle wave of one pitch.
fn rise(x: i32) -> i32 {
    (x.rem_euclid(6 * PITCH) - 3 * PITCH).abs() / 3 - MIDDLE
}

fn stray(luck: Luck, along: i32) -> i32 {
    let between = |luck: Luck, most: i32| (luck.0 % (2 * most as u64 + 1)) as i32 - most;
    let turn = |n: i32| between(luck.at(IVec2::new(n, 0)), STRAY);
    let (last, past) = (along.div_euclid(STRIDE), along.rem_euclid(STRIDE));
    (turn(last) * (STRIDE - past) + turn(last + 1) * past) / STRIDE
        + between(luck.at(IVec2::new(along, 1)), 1)
}

pub(super) fn layer(method: MazeMethod, luck: Luck) -> Layer {
    const FRINGE: i32 = STRAY + 1;
    Layer::new(
        2 * PITCH,
        2 * (MIDDLE + FRINGE + 1),
        Tiling::Interlocking,
        move |_, block| {
            let place = block.min / (2 * PITCH);
            let left =
                place.x * PITCH + (luck.nth(place.y as u64).0 % PITCH as u64) as i32 - MIDDLE;
            // For each column: the band's zero, and its edges from there.
            let columns: Vec<_> = (left - FRINGE..left + PITCH + FRINGE)
                .map(|x| {
                    let edge = |n: i32| n * PITCH + stray(luck.nth((place.y + n) as u64), x);
                    (x, place.y * PITCH + rise(x), edge(0)..edge(1))
                })
                .collect();
            // For each height in the band. The cuts are straight in the middle, so that all is connected there.
            let cuts: Vec<_> = (-FRINGE..PITCH + FRINGE)
                .map(|height| {
                    let height = if (height - MIDDLE).abs() <= 1 {
                        MIDDLE
                    } else {
                        height
                    };
                    let cut =
                        |n: i32| left + n * PITCH + stray(luck.at(place + IVec2::X * n), height);
                    cut(0)..cut(1)
                })
                .collect();
            let outline = columns.iter().map(|(x, zero, band)| TileRect {
                min: IVec2::new(*x, zero + band.start),
                max: IVec2::new(x + 1, zero + band.end),
            });
            let bounds = outline.reduce(TileRect::union).unwrap_or_default();
            let junction = |x: i32, height: i32| {
                IVec2::new(x, columns[(x - left + FRINGE) as usize].1 + height) - bounds.min
            };

            let mut draft = Draft::new((2 * bounds.size() + 1).as_uvec2(), None, None);
            let (mut digger, mut rng) = (Digger::new(&mut draft), luck.at(place).rng());
            let mut outlying = Vec::new();
            for (x, _, band) in &columns {
                let is_inside = |height: i32| cuts[(height + FRINGE) as usize].contains(x);
                // Only what a cut parts from the middle of its column can be cut off.
                let mut is_parted = false;
                for height in (MIDDLE..band.end).chain((band.start..=MIDDLE).rev()) {
                    if is_inside(height) {
                        digger.admit_one(junction(*x, height));
                        if is_parted && height != MIDDLE {
                            outlying.push((*x, height));
                        }
                    }
                    is_parted = !is_inside(height);
                }
            }
            let middle = cuts[(MIDDLE + FRINGE) as usize].clone();
            digger.dig_from(
                junction(rng.between(middle.start, middle.end - 1), MIDDLE),
                method,
                &mut rng,
            );
            // A scrap is joined to the maze that lies between it and the middle.
            outlying.sort_by_cached_key(|(_, height)| (height - MIDDLE).abs());
            for (x, height) in outlying {
                if digger.is_undug(junction(x, height)) {
                    digger.dig_from(junction(x, height), method, &mut rng);
                    digger.break_out(junction(x, height), IVec2::Y * (MIDDLE - height).signum());
                }
            }
            digger.break_out(junction(middle.end - 1, MIDDLE), IVec2::X);
            let (x, _, band) = &columns[rng.between(2 * FRINGE, PITCH - 1) as usize];
            digger.break_out(junction(*x, band.end - 1), IVec2::Y);
            Piece::of(draft.layout, 2 * bounds.min)
        },
    )
}
