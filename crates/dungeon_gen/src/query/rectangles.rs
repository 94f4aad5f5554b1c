//! Solid tiles merged into rectangles, so that physics needs few colliders.

use glam::{IVec2, ivec2};

use crate::{
    grid::{Tile, TileRect},
    level::Layout,
};

impl Layout {
    /// Rectangles that cover every wall and secret door once, and nothing else.
    pub fn wall_rectangles(&self) -> Vec<TileRect> {
        self.rectangles(self.bounds(), |_, tile| tile.as_seen() == Tile::Wall)
    }

    /// Rectangles that cover every `solid` tile of `area` once, and nothing else. The part of
    /// `area` that is off the map is left out, and the time taken follows the rest.
    ///
    /// From the bottom left, each is made as wide and then as tall as it can be. That gives few
    /// rectangles, though not always the fewest.
    pub fn rectangles(&self, area: TileRect, solid: impl Fn(IVec2, Tile) -> bool) -> Vec<TileRect> {
        let area = area.intersect(self.bounds());
        let mut rectangles = Vec::new();
        if area.is_empty() {
            return rectangles;
        }
        let is_solid = |x, y| solid(ivec2(x, y), self[self.cell(ivec2(x, y))]);
        // For each column, the first row above the rectangles made so far.
        let mut covered = vec![area.min.y; area.size().x as usize];
        let column = |x: i32| (x - area.min.x) as usize;
        for y in area.min.y..area.max.y {
            let mut x = area.min.x;
            while x < area.max.x {
                let left = x;
                while x < area.max.x && covered[column(x)] <= y && is_solid(x, y) {
                    x += 1;
                }
                if x > left {
                    let gap = (y + 1..area.max.y).find(|&y| !(left..x).all(|x| is_solid(x, y)));
                    let (min, max) = (ivec2(left, y), ivec2(x, gap.unwrap_or(area.max.y)));
                    covered[column(left)..column(x)].fill(max.y);
                    rectangles.push(TileRect { min, max });
                }
                x += 1;
            }
        }
        rectangles
    }
}
