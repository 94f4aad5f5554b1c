//! What has to be drawn again.

use bevy::prelude::*;
use dungeon_gen::{Endless, TileRect};

/// The parts of a root's map that no longer look as they are drawn.
#[derive(Component, Default)]
pub(crate) struct Repaint(Vec<TileRect>);

impl Repaint {
    /// Beyond this many, one rectangle around them all is less work.
    const MAX_AREAS: usize = 32;

    pub fn add(&mut self, area: TileRect) {
        if self.0.iter().any(|known| known.union(area) == *known) {
            return;
        }
        if self.0.len() < Self::MAX_AREAS {
            self.0.push(area);
        } else {
            self.0 = vec![self.0.drain(..).fold(area, TileRect::union)];
        }
    }

    pub fn everything(&mut self) {
        self.0 = vec![Endless::BOUNDS];
    }

    #[cfg(feature = "render")]
    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// The parts of `area` to paint, with art that may `reach` beyond its tile.
    #[cfg(feature = "render")]
    pub fn within(&self, area: TileRect, reach: i32) -> impl Iterator<Item = TileRect> {
        let near = self
            .0
            .iter()
            .map(move |stale| stale.intersect(area.grow(reach)));
        let near = near.filter(|part| !part.is_empty());
        let parts = near.map(move |part| part.grow(reach).intersect(area));
        parts.filter(|part| !part.is_empty())
    }
}
