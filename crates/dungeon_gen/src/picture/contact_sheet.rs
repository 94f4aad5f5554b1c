//! Many maps in one PNG.

use std::io::Write;

use glam::UVec2;

use super::{
    PictureError, Style,
    canvas::Canvas,
    scale::{Budget, Scale},
    scene::Scene,
    still,
};
use crate::level::Layout;

const GAP: u32 = 8;
/// Room for six digits, however narrow the maps are.
const MIN_WIDTH: u32 = Canvas::caption_width(6);

/// A grid of maps of one size, each with its seed underneath. Maps are drawn as they are added, so
/// they need not be kept.
#[derive(Debug)]
pub struct ContactSheet {
    canvas: Canvas,
    style: Style,
    scale: Scale,
    map_size: UVec2,
    /// The pixels from one map's corner to the next one's.
    pitch: UVec2,
    columns: u32,
    added: u32,
    count: u32,
}

impl ContactSheet {
    /// The most maps on one sheet.
    pub const MAX_MAPS: usize = 10_000;

    /// An empty sheet for `count` maps of `map_size` tiles. The more maps, the smaller each is drawn.
    ///
    /// # Errors
    ///
    /// If `count` is 0 or above [`Self::MAX_MAPS`], or the tileset is asked for and does not fit.
    pub fn new(count: usize, map_size: UVec2, style: Style) -> Result<Self, PictureError> {
        if !(1..=Self::MAX_MAPS).contains(&count) {
            return Err(PictureError::MapCount(count));
        }
        let count = count as u32;
        let budget = Budget {
            handy_area: 4096 * 4096 / u64::from(count),
            max_area: 8192 * 8192 / u64::from(count),
            // Gaps and captions would dwarf a long, thin map.
            max_side: 16_384 / count.isqrt(),
        };
        let scale = Scale::choose(map_size, style.detail, budget)?;
        let picture = scale.apply(map_size).max(UVec2::X * MIN_WIDTH);
        let pitch = picture + UVec2::new(GAP, Canvas::CAPTION_HEIGHT + GAP / 2);

        // The grid that fits the smallest 3:2 screen.
        let grid = |columns: u32| UVec2::new(columns, count.div_ceil(columns));
        let screen_needed =
            |&columns: &u32| (grid(columns) * pitch * UVec2::new(2, 3)).max_element();
        let columns = (1..=count).min_by_key(screen_needed).unwrap_or(1);
        let canvas = Canvas::new(grid(columns) * pitch + GAP);
        Ok(Self {
            canvas,
            style,
            scale,
            map_size,
            pitch,
            columns,
            added: 0,
            count,
        })
    }

    /// Draws the next map. Below the top floor, its caption adds the floor, as in `7 F2`.
    ///
    /// # Errors
    ///
    /// If the sheet is full, or the map is larger than the size that the sheet was made for.
    pub fn add(&mut self, layout: &Layout, seed: u64, floor: u32) -> Result<(), PictureError> {
        if self.added == self.count || layout.size().cmpgt(self.map_size).any() {
            return Err(PictureError::NoRoom);
        }
        let place = UVec2::new(self.added % self.columns, self.added / self.columns);
        let corner = place * self.pitch + GAP;
        let layout = &layout.at_zero();
        let scene = Scene::new(layout, seed, self.style, self.scale);
        self.canvas.draw(corner, &scene);

        // Part of a seed would pass for another seed.
        let caption = match floor {
            0 => seed.to_string(),
            _ => format!("{seed} F{floor}"),
        };
        if Canvas::caption_width(caption.len() as u32) <= self.pitch.x {
            self.canvas
                .caption(corner + UVec2::Y * scene.size().y, self.pitch.x, &caption);
        }
        self.added += 1;
        Ok(())
    }

    /// Writes the sheet as a PNG.
    ///
    /// # Errors
    ///
    /// If `out` fails.
    pub fn write(self, out: impl Write) -> Result<(), PictureError> {
        let encoder = still::encoder(out, self.canvas.size, self.style.theme);
        still::encode(encoder, [self.canvas.inks])
    }
}
