//! What can be seen from a tile, by Albert Ford's symmetric shadowcasting.

use glam::{IVec2, ivec2};

use super::QueryError;
use crate::{
    MAX_SIDE,
    grid::{Tile, TileRect},
    level::Layout,
};

/// The tiles in sight of one tile. Sight is symmetric: of two tiles that don't block it, each sees
/// the other or neither does. Blockers are seen themselves, so rooms show their walls. Sight
/// does not pass between two that touch at a corner, as no move does.
///
/// It keeps its memory, so recomputing allocates nothing. Time and memory follow the radius, not
/// the map.
///
/// ```
/// use dungeon_gen::{Recipe, query::{self, FieldOfView}};
///
/// let map = Recipe::maze().generate(7)?;
/// let mut view = FieldOfView::default();
/// view.compute(&map, map.start(), 8, query::opaque)?;
/// assert!(view.contains(map.start()) && !view.contains(map.goal()));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct FieldOfView {
    tiles: Vec<IVec2>,
    /// The part of the map within the radius, and which of its tiles are in `tiles`.
    window: TileRect,
    seen: Vec<bool>,
    beams: Vec<Beam>,
}

/// Light that reaches the row `depth` tiles ahead between two slopes.
#[derive(Clone, Copy, Debug)]
struct Beam {
    depth: i32,
    from: Slope,
    to: Slope,
}

/// Tiles sideways per tile ahead, as an exact fraction.
#[derive(Clone, Copy, Debug)]
struct Slope {
    sideways: i64,
    ahead: i64,
}

impl Slope {
    /// Through the middle of the edge between `column` and the one before it.
    fn before(column: i32, depth: i32) -> Self {
        let (sideways, ahead) = (2 * i64::from(column) - 1, 2 * i64::from(depth));
        Self { sideways, ahead }
    }

    fn mirrored(self) -> Self {
        let sideways = -self.sideways;
        Self { sideways, ..self }
    }

    /// For a beam that starts at this slope: the first column that it touches in a row, and the
    /// first whose centre it covers.
    #[inline]
    fn first_columns(self, depth: i32) -> (i32, i32) {
        let crossing = i64::from(depth) * self.sideways;
        let touched = (2 * crossing + self.ahead).div_euclid(2 * self.ahead);
        let covered = touched + i64::from(touched * self.ahead < crossing);
        (touched as i32, covered as i32)
    }
}

impl FieldOfView {
    /// Looks around from `origin`, replacing what the view held. A tile is in range if its distance
    /// rounds to `radius` or less, which makes a circle with no spikes.
    ///
    /// [`opaque`](super::opaque) is the usual rule. It is asked only about tiles on the map, and
    /// not about `origin`, so one can see out of a doorway.
    ///
    /// # Errors
    ///
    /// If `origin` is off the map or in a wall. The view is then empty.
    pub fn compute(
        &mut self,
        layout: &Layout,
        origin: IVec2,
        radius: u32,
        opaque: impl Fn(IVec2, Tile) -> bool,
    ) -> Result<(), QueryError> {
        for pos in self.tiles.drain(..) {
            self.seen[place(self.window, pos)] = false;
        }
        if layout.get(origin).ok_or(QueryError::OffMap(origin))? == Tile::Wall {
            return Err(QueryError::Blocked(origin));
        }
        let radius = radius.min(2 * MAX_SIDE) as i32;
        let square = TileRect::tile(origin).grow(radius);
        self.window = square.intersect(layout.bounds());
        let area = place(self.window, self.window.max - 1) + 1;
        if self.seen.len() < area {
            self.seen = vec![false; area];
        }
        self.reveal(origin);
        for ahead in [IVec2::X, IVec2::NEG_X, IVec2::Y, IVec2::NEG_Y] {
            self.scan_quarter(layout, origin, ahead, radius.into(), &opaque);
        }
        Ok(())
    }

    fn scan_quarter(
        &mut self,
        layout: &Layout,
        origin: IVec2,
        ahead: IVec2,
        radius: i64,
        opaque: &impl Fn(IVec2, Tile) -> bool,
    ) {
        let sideways = ivec2(ahead.y, ahead.x).abs();
        let (low, high) = (self.window.min - origin, self.window.max - 1 - origin);
        let last_depth = low.dot(ahead).max(high.dot(ahead));
        let diagonal = Slope {
            sideways: 1,
            ahead: 1,
        };
        self.beams.push(Beam {
            depth: 1,
            from: diagonal.mirrored(),
            to: diagonal,
        });
        while let Some(mut beam) = self.beams.pop() {
            while beam.depth <= last_depth {
                let depth = beam.depth;
                let (first, first_covered) = beam.from.first_columns(depth);
                let (last, last_covered) = beam.to.mirrored().first_columns(depth);
                let covered = first_covered..=-last_covered;
                // What is out of range casts no shadow on what is in range.
                let half_width = ((radius * (radius + 1) - i64::from(depth).pow(2)) as f64).sqrt();
                let first = first.max(-half_width as i32).max(low.dot(sideways));
                let last = (-last).min(half_width as i32).min(high.dot(sideways));

                let mut lit = false;
                beam.depth += 1;
                for column in first..last + 1 {
                    let pos = origin + ahead * depth + sideways * column;
                    let is_opaque = |pos| opaque(pos, layout[layout.cell(pos)]);
                    let is_wall = is_opaque(pos);
                    // Behind two walls that touch at a corner, all light came through that corner.
                    let blocks = is_wall
                        || column != 0
                            && is_opaque(pos - ahead)
                            && is_opaque(pos - sideways * column.signum());
                    if is_wall || !blocks && covered.contains(&column) {
                        self.reveal(pos);
                    }
                    let edge = Slope::before(column, depth);
                    if lit && blocks {
                        self.beams.push(Beam { to: edge, ..beam });
                    } else if !lit && !blocks && column > first {
                        beam.from = edge;
                    }
                    lit = !blocks;
                }
                if !lit {
                    break;
                }
            }
        }
    }

    #[inline]
    fn reveal(&mut self, pos: IVec2) {
        if !std::mem::replace(&mut self.seen[place(self.window, pos)], true) {
            self.tiles.push(pos);
        }
    }

    /// Whether `pos` is in sight.
    #[inline]
    pub fn contains(&self, pos: IVec2) -> bool {
        self.window.contains(pos) && self.seen[place(self.window, pos)]
    }

    /// The tiles in sight, each once, starting with the origin.
    pub fn tiles(&self) -> &[IVec2] {
        &self.tiles
    }
}

#[inline]
fn place(window: TileRect, pos: IVec2) -> usize {
    let pos = pos - window.min;
    // Rows a power of two apart would evict each other from the cache when a column is scanned.
    let stride = (window.max.x - window.min.x) | 64;
    (pos.y * stride + pos.x) as usize
}

impl Layout {
    /// What can be seen from `origin` within `radius`, when walls, shut doors and terrain block sight. See
    /// [`FieldOfView`] for other rules and for repeated use.
    ///
    /// # Errors
    ///
    /// If `origin` is off the map or in a wall.
    pub fn field_of_view(&self, origin: IVec2, radius: u32) -> Result<FieldOfView, QueryError> {
        let mut view = FieldOfView::default();
        view.compute(self, origin, radius, self.opacity())?;
        Ok(view)
    }
}
