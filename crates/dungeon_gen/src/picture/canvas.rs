//! A picture held in memory, with captions.

use glam::UVec2;

use super::scene::Scene;
use crate::art::{colors::BACKGROUND, source::Source};

pub(super) const FONT: Source = Source(include_str!("font.txt"));
/// The room for one character, in the font's pixels.
const GLYPH: UVec2 = UVec2::new(4, 5);
/// How many pixels wide one of the font's is.
const ZOOM: u32 = 2;
const PADDING: u32 = 4;

/// Inks in rows, top row first. Positions count from the top left.
#[derive(Clone, Debug)]
pub(super) struct Canvas {
    pub size: UVec2,
    pub inks: Vec<u8>,
}

impl Canvas {
    pub const CAPTION_HEIGHT: u32 = GLYPH.y * ZOOM + 2 * PADDING;

    pub fn new(size: UVec2) -> Self {
        let inks = vec![BACKGROUND; size.element_product() as usize];
        Self { size, inks }
    }

    /// The width that a caption of this many characters takes.
    pub const fn caption_width(characters: u32) -> u32 {
        characters * GLYPH.x * ZOOM + 2 * PADDING
    }

    /// Draws a scene, which must fit, with its top left corner `at`.
    pub fn draw(&mut self, at: UVec2, scene: &Scene) {
        let (size, stride) = (scene.size(), self.size.x as usize);
        for (y, band) in scene.bands().enumerate() {
            let first = at.y as usize + y * band.len() / size.x as usize;
            for (line, y) in band.chunks(size.x as usize).zip(first..) {
                self.inks[y * stride + at.x as usize..][..line.len()].copy_from_slice(line);
            }
        }
    }

    /// Writes as much of `text` as fits into `width`. Only digits and Latin letters show.
    pub fn caption(&mut self, at: UVec2, width: u32, text: &str) {
        let glyphs = FONT.pictures("font");
        for (character, column) in text.chars().zip(0..) {
            let Some(glyph) = character.to_digit(36).map(|digit| &glyphs[digit as usize]) else {
                continue;
            };
            if Self::caption_width(column + 1) > width {
                return;
            }
            let corner = at + PADDING + UVec2::X * column * GLYPH.x * ZOOM;
            for y in 0..GLYPH.y * ZOOM {
                for x in 0..GLYPH.x * ZOOM {
                    let ink = glyph.over((x / ZOOM) as i32, (y / ZOOM) as i32, BACKGROUND);
                    self.inks[((corner.y + y) * self.size.x + corner.x + x) as usize] = ink;
                }
            }
        }
    }
}
