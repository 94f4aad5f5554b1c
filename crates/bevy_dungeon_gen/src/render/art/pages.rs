//! Spreading pictures over as many textures as they need.

use bevy::{image::ImageSampler, platform::collections::HashMap, prelude::*};

use super::{pixels::Pixels, texture::TileTexture};

/// What WebGL2 guarantees for a texture array.
pub(super) const LAYERS: usize = 256;

/// A picture of the size of a tile, as a place in a texture.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(in crate::render) struct Slice {
    pub page: usize,
    pub layer: u32,
    /// They follow each other from `layer` on.
    pub frames: u32,
    pub millis: u32,
    /// Whether what lies under it need not be drawn.
    pub hides: bool,
}

#[derive(Default)]
pub(super) struct Pages {
    pages: Vec<Vec<Pixels>>,
    known: HashMap<(Vec<Pixels>, u32), Slice>,
}

impl Pages {
    /// A picture is kept only once, and not at all if it is clear.
    pub fn add(&mut self, mut frames: Vec<Pixels>, millis: u32) -> Option<Slice> {
        frames.iter().flatten().find(|pixel| pixel[3] > 0)?;
        if frames.iter().all(|frame| *frame == frames[0]) {
            frames.truncate(1);
        }
        let key = (frames, millis);
        let slice = self
            .known
            .get(&key)
            .copied()
            .unwrap_or_else(|| self.push(key.0.clone(), millis));
        self.known.insert(key, slice);
        Some(slice)
    }

    fn push(&mut self, frames: Vec<Pixels>, millis: u32) -> Slice {
        if self
            .pages
            .last()
            .is_none_or(|page| page.len() + frames.len() > LAYERS)
        {
            self.pages.push(Vec::new());
        }
        let page = self.pages.len() - 1;
        let hides = frames.iter().flatten().all(|pixel| pixel[3] == u8::MAX);
        let slice = Slice {
            page,
            layer: self.pages[page].len() as u32,
            frames: frames.len() as u32,
            millis,
            hides,
        };
        self.pages[page].extend(frames);
        slice
    }

    pub fn into_textures(
        self,
        size: UVec2,
        sampler: &ImageSampler,
        mut add: impl FnMut(Image) -> Handle<Image>,
    ) -> Vec<TileTexture> {
        let texture = |layers| TileTexture::new(size, layers, sampler.clone(), &mut add);
        self.pages.into_iter().map(texture).collect()
    }
}
