//! Turning maps into tile entities, or into an overview where those would be too many.

mod chunks;
mod overview;
mod scene;

use bevy::prelude::*;
pub(crate) use chunks::{paint_chunks, place_chunks};
use dungeon_gen::{MAX_SIDE, TileRect};
pub(crate) use overview::paint_overviews;

use crate::{DungeonEdited, DungeonFog, DungeonPlayback, map::LevelOpened};

pub(crate) fn plugin(app: &mut App) {
    app.add_observer(repaint_all::<Remove, DungeonFog>)
        .add_observer(repaint_all::<Remove, DungeonPlayback>)
        .add_observer(repaint_all::<LevelOpened, ()>)
        .add_observer(repaint_around_edit);
}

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
        self.0 = vec![TileRect::new(IVec2::ZERO, IVec2::splat(MAX_SIDE as i32))];
    }

    /// The parts of `area` to paint.
    fn within(&self, area: TileRect) -> impl Iterator<Item = TileRect> {
        let parts = self.0.iter().map(move |stale| stale.intersect(area));
        parts.filter(|part| !part.is_empty())
    }
}

fn repaint_all<E: EntityEvent, B: Bundle>(event: On<E, B>, mut roots: Query<&mut Repaint>) {
    if let Ok(mut repaint) = roots.get_mut(event.event_target()) {
        repaint.everything();
    }
}

fn repaint_around_edit(edit: On<DungeonEdited>, mut roots: Query<&mut Repaint>) {
    if let Ok(mut repaint) = roots.get_mut(edit.entity) {
        repaint.add(TileRect::tile(edit.pos).grow(1));
    }
}

pub(crate) fn finish_painting(mut roots: Query<&mut Repaint>) {
    roots.iter_mut().for_each(|mut repaint| repaint.0.clear());
}
