//! Outlines for rooms and lakes.

use std::ops::Range;

use glam::IVec2;

use crate::{grid::TileRect, level::Room, rng::Rng};

/// One connected piece that touches all four sides of its box, with one run of tiles in each row.
pub(crate) struct Shape {
    pub size: IVec2,
    rows: Vec<Range<i32>>,
}

impl Shape {
    /// A rectangle, cross, oval or ragged blob.
    pub fn any(size: IVec2, rng: &mut Rng) -> Self {
        match rng.below(10) {
            _ if size.min_element() < 5 => Self::rectangle(size),
            0..2 => Self::rectangle(size),
            2..6 => Self::cross(size, rng),
            6..8 => Self::oval(size, || 0),
            _ => Self::blob(size, rng),
        }
    }

    fn rectangle(size: IVec2) -> Self {
        let rows = vec![0..size.x; size.y as usize];
        Self { size, rows }
    }

    /// Two bars that cross, as in a plus, a T or an L.
    fn cross(size: IVec2, rng: &mut Rng) -> Self {
        let mut bar = |side: i32| {
            let trim = rng.between(1, (side - 3) / 2);
            let first = trim * [0, 1, 1, 2][rng.below(4)];
            first..first + side - 2 * trim
        };
        Self::bars(size, bar(size.x), bar(size.y))
    }

    /// Two bars that cross in the middle.
    pub fn plus(size: IVec2, rng: &mut Rng) -> Self {
        let trim = rng.between(1, (size.min_element() - 1) / 4);
        Self::bars(size, trim..size.x - trim, trim..size.y - trim)
    }

    fn bars(size: IVec2, columns: Range<i32>, full_rows: Range<i32>) -> Self {
        let row = |y| {
            if full_rows.contains(&y) {
                0..size.x
            } else {
                columns.clone()
            }
        };
        let rows = (0..size.y).map(row).collect();
        Self { size, rows }
    }

    pub fn blob(size: IVec2, rng: &mut Rng) -> Self {
        Self::oval(size, || rng.between(-1, 1))
    }

    pub fn oval(size: IVec2, mut jitter: impl FnMut() -> i32) -> Self {
        let [width, height] = size.as_i64vec2().to_array();
        let row = |y: i32| {
            let off_middle = 2 * i64::from(y) + 1 - height;
            // At these sizes the root is exact, and the same everywhere.
            let square = width * width * (height * height - off_middle * off_middle);
            let chord = ((square as f64).sqrt() / height as f64) as i64;
            let trim = (width - chord) as i32 / 2;
            // Every row keeps the middle column, which holds the shape together.
            let mut side = || (trim + jitter()).clamp(0, (size.x - 1) / 2);
            if y == size.y / 2 {
                0..size.x
            } else {
                side()..size.x - side()
            }
        };
        let rows = (0..size.y).map(row).collect();
        Self { size, rows }
    }

    /// Each row, with the box's bottom-left corner at `corner`.
    pub fn rows(&self, corner: IVec2) -> impl Iterator<Item = TileRect> {
        self.rows.iter().zip(0..).map(move |(row, y)| TileRect {
            min: corner + IVec2::new(row.start, y),
            max: corner + IVec2::new(row.end, y + 1),
        })
    }

    /// A random tile of the shape on the side of its box that faces `side`.
    pub fn tile_facing(&self, side: IVec2, rng: &mut Rng) -> IVec2 {
        let far = (self.size - 1) * side.max(IVec2::ZERO);
        if side.x == 0 {
            let row = &self.rows[far.y as usize];
            return far.with_x(rng.between(row.start, row.end - 1));
        }
        let reaches = |row: &Range<i32>| usize::from((row.start <= far.x) & (far.x < row.end));
        let pick = rng.below(self.rows.iter().map(reaches).sum());
        // The rows before it are counted, which takes no branch.
        let (mut passed, mut y) = (0, 0);
        for row in &self.rows {
            passed += reaches(row);
            y += i32::from(passed <= pick);
        }
        far.with_y(if passed > 0 { y } else { self.size.y / 2 })
    }

    pub fn room(&self, corner: IVec2) -> Room {
        let mut room = Room::new(TileRect::new(corner, self.size));
        if self.rows.iter().any(|row| row.len() < self.size.x as usize) {
            room.shape = vec![false; self.size.element_product() as usize];
            for (tiles, row) in room.shape.chunks_mut(self.size.x as usize).zip(&self.rows) {
                tiles[row.start as usize..row.end as usize].fill(true);
            }
        }
        room
    }
}
