//! Rays and boxes, for games without a grid.
//!
//! Points are in tiles: tile (x, y) spans x..x + 1 and y..y + 1. All off the map is solid. In a window of an
//! endless world they count from the window's corner, since `f32` is too coarse far out.

use glam::{DVec2, IVec2, Vec2};

use crate::{
    grid::{Tile, TileRect},
    level::Layout,
};

/// A box may overlap a tile by this much without touching it, which absorbs rounding.
const SLACK: f64 = 1.0 / 128.0;

/// Where a ray meets a solid tile.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    /// On the tile's edge; or the ray's start, if that is inside.
    pub point: Vec2,
    /// The direction that the edge faces; zero if the ray starts inside.
    pub normal: Vec2,
    /// The tile, which may be just off the map.
    pub tile: IVec2,
}

/// Where a box gets to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Slide {
    /// Its middle.
    pub center: Vec2,
    /// The tile that stopped it along x, and along y.
    pub bumps: [Option<IVec2>; 2],
}

impl Layout {
    /// The first `solid` tile on the line from `from` to `to`. A ray does not pass between two that touch at a
    /// corner. The time follows its length. Points are in tiles from the corner of [`Layout::bounds`].
    pub fn cast_ray(
        &self,
        from: Vec2,
        to: Vec2,
        solid: impl Fn(IVec2, Tile) -> bool,
    ) -> Option<Hit> {
        let origin = self.bounds().min;
        let is_solid = |pos: IVec2| {
            self.get(pos.saturating_add(origin))
                .is_none_or(|tile| solid(pos + origin, tile))
        };
        let mut tile = from.floor().as_ivec2();
        if !from.is_finite() || !to.is_finite() || is_solid(tile) {
            return Some(Hit {
                point: from,
                normal: Vec2::ZERO,
                tile: tile.saturating_add(origin),
            });
        }
        let (start, line) = (from.as_dvec2(), to.as_dvec2() - from.as_dvec2());
        let step = sign(line);
        loop {
            let (axis, time) = first_crossing(tile + step.max(IVec2::ZERO), start, line);
            if time > 1.0 {
                return None;
            }
            tile[axis] += step[axis];
            if is_solid(tile) {
                let mut point = (start + line * time).as_vec2();
                point[axis] = (tile - step.min(IVec2::ZERO))[axis] as f32;
                return Some(Hit {
                    point,
                    normal: (-step * IVec2::AXES[axis]).as_vec2(),
                    tile: tile + origin,
                });
            }
        }
    }

    /// Whether nothing that [blocks sight](Layout::opacity) lies between two points. Their own tiles do not
    /// count, so each sees the other or neither does.
    pub fn line_of_sight(&self, a: Vec2, b: Vec2) -> bool {
        let (ends, opaque) = (
            [a, b].map(|point| point.floor().as_ivec2().saturating_add(self.bounds().min)),
            self.opacity(),
        );
        let (from, to) = if a.to_array() < b.to_array() {
            (a, b)
        } else {
            (b, a)
        };
        self.cast_ray(from, to, |pos, tile| {
            !ends.contains(&pos) && opaque(pos, tile)
        })
        .is_none()
    }

    /// Moves an upright box by `motion`, sliding along the `solid` tiles that it meets. However far that is,
    /// it passes through none, and it never catches where two meet. It can leave tiles that it overlaps already.
    pub fn slide(
        &self,
        center: Vec2,
        size: Vec2,
        motion: Vec2,
        solid: impl Fn(IVec2, Tile) -> bool,
    ) -> Slide {
        let mut bumps = [None; 2];
        if !center.is_finite()
            || self
                .get(center.floor().as_ivec2().saturating_add(self.bounds().min))
                .is_none()
            || !size.is_finite()
            || !motion.is_finite()
        {
            return Slide { center, bumps };
        }
        // No box needs to be larger than the map, or go farther than across it.
        let half =
            (size.abs().as_dvec2() / 2.0).clamp(DVec2::splat(2.0 * SLACK), self.size().as_dvec2());
        let covered = |at: DVec2| TileRect {
            min: (at - half + SLACK).floor().as_ivec2(),
            max: (at + half - SLACK).ceil().as_ivec2(),
        };
        let (mut at, mut left) = (center.as_dvec2(), motion.as_dvec2());
        let (mut tiles, step) = (covered(at), sign(left));
        while left != DVec2::ZERO {
            let front = IVec2::select(step.cmpgt(IVec2::ZERO), tiles.max, tiles.min);
            // It enters a row only when it is about to overlap it.
            let (axis, time) = first_crossing(front, at + (half - SLACK) * step.as_dvec2(), left);
            let time = time.clamp(0.0, 1.0);
            (at, left) = (at + left * time, left * (1.0 - time));
            if time == 1.0 {
                break;
            }
            let now = covered(at);
            tiles.min = IVec2::select(
                step.cmpgt(IVec2::ZERO),
                now.min.min(tiles.max - 1),
                tiles.min,
            );
            tiles.max = IVec2::select(
                step.cmplt(IVec2::ZERO),
                now.max.max(tiles.min + 1),
                tiles.max,
            );
            let mut row = tiles;
            row.min[axis] = front[axis] + step[axis].min(0);
            row.max[axis] = row.min[axis].saturating_add(1);
            bumps[axis] = row
                .moved(self.bounds().min)
                .positions()
                .find(|&pos| self.get(pos).is_none_or(|tile| solid(pos, tile)));
            if bumps[axis].is_some() || row.is_empty() {
                (at[axis], left[axis]) = (
                    f64::from(front[axis]) - half[axis] * f64::from(step[axis]),
                    0.0,
                );
                tiles = tiles.union(covered(at));
            } else {
                tiles = tiles.union(row);
            }
        }
        Slide {
            center: at.as_vec2(),
            bumps,
        }
    }
}

fn sign(line: DVec2) -> IVec2 {
    IVec2::from(line.cmpgt(DVec2::ZERO)) - IVec2::from(line.cmplt(DVec2::ZERO))
}

/// Which of the grid lines `edges` a point at `start` gets to first, and after what part of `line`.
fn first_crossing(edges: IVec2, start: DVec2, line: DVec2) -> (usize, f64) {
    let times = DVec2::select(
        line.cmpeq(DVec2::ZERO),
        DVec2::INFINITY,
        (edges.as_dvec2() - start) / line,
    );
    (usize::from(times.y < times.x), times.min_element())
}
