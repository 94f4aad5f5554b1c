//! Running the ordinary steps on an endless plane.
//!
//! A block begins things only on its own tiles, but they may reach into a margin around it. Blocks take turns in
//! four layers, so that those of one layer are too far apart to meet.

use std::sync::Arc;

use glam::IVec2;

use super::{
    Luck,
    layer::{Layer, SIDE, Tiling, read},
    piece::{Kinds, Piece},
};
use crate::{
    draft::{Brief, Draft, Focus},
    error::StepError,
    grid::{Bits, Tile, TileRect},
    search::Components,
    steps::Step,
};

pub(super) const MARGIN: i32 = 32;
/// A step that has had bad luck this often is left out of the block.
const TRIES: u64 = 8;

pub(super) struct Furnishing {
    /// Each with its place in the recipe.
    pub steps: Vec<(usize, Step, Luck)>,
    pub brief: Brief,
    pub kinds: Kinds,
}

pub(super) struct Failure {
    pub place: usize,
    pub cause: StepError,
    pub is_unlucky: bool,
}

impl Furnishing {
    pub fn into_layers(self) -> Vec<Layer> {
        // Whether a tile gets a door depends on no other door, so blocks need not take turns.
        if self
            .steps
            .iter()
            .all(|it| matches!(&it.1, Step::Doors(step) if step.only.len() + step.avoid.len() == 0))
        {
            let make = move |below: &[Layer], block: TileRect| {
                self.make(below, block, block.grow(MARGIN)).cropped(block)
            };
            return vec![Layer::new(SIDE, MARGIN, Tiling::SideBySide, make)];
        }
        let shared = Arc::new(self);
        [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE]
            .map(|first| {
                let shared = shared.clone();
                Layer::new(SIDE, MARGIN, Tiling::Over(first), move |below, block| {
                    shared.make(below, block, block)
                })
            })
            .into()
    }

    fn make(&self, below: &[Layer], block: TileRect, own: TileRect) -> Piece {
        let mut failures = Vec::new();
        loop {
            match self.attempt(below, block, own, &failures) {
                Ok(piece) => return piece,
                Err(failure) => failures.push(failure.place),
            }
        }
    }

    /// Things are begun in `own`. `failures` are the places of the steps that earlier attempts failed at.
    pub fn attempt(
        &self,
        below: &[Layer],
        block: TileRect,
        own: TileRect,
        failures: &[usize],
    ) -> Result<Piece, Failure> {
        let area = block.grow(MARGIN);
        let around = read(below, area);
        let reserved = around.reserved();
        let mut draft = around.into_draft(&self.kinds);
        // A step cannot see what depends on the outermost tiles.
        let edge = Bits::all(&draft).without(&Bits::rect(&draft, draft.bounds().grow(-2)));
        draft.reserved = draft.reserved.clone().or(&edge);
        let for_now = draft.reserved.clone().without(&reserved);
        draft.brief = self.brief.clone();
        for (place, step, luck) in &self.steps {
            let tries = failures.iter().filter(|&it| it == place).count() as u64;
            if tries == TRIES {
                continue;
            }
            focus(&mut draft, own.moved(-area.min));
            draft.promises.step = *place;
            let mut rng = luck.at(block.min).nth(failures.len() as u64).rng();
            let outcome = match step {
                Step::Vaults(_) => on_largest_region(&mut draft, |draft| step.run(draft, &mut rng)),
                _ => step.run(&mut draft, &mut rng),
            };
            outcome.map_err(|cause| Failure {
                place: *place,
                cause,
                is_unlucky: draft.is_unlucky,
            })?;
        }
        draft.add_last_touches();
        if let Some((place, what)) = draft.broken_promise() {
            return Err(Failure {
                place,
                cause: StepError::new("steps", what),
                is_unlucky: true,
            });
        }
        draft.reserved = draft.reserved.clone().without(&for_now);
        Ok(Piece::of_draft(draft, area.min, &self.kinds))
    }
}

fn focus(draft: &mut Draft, area: TileRect) {
    let own = draft.cells_of(|room| area.contains(room.bounds.center()));
    let cells = Bits::rect(draft, area)
        .without(&draft.room_cells())
        .or(&own);
    draft.focus = Some(Focus { area, cells });
}

/// Hides the rest from a step that would join all it sees, though that is joined elsewhere.
fn on_largest_region<T>(draft: &mut Draft, step: impl FnOnce(&mut Draft) -> T) -> T {
    let regions = Components::of(draft);
    let largest = (0..regions.list.len()).max_by_key(|&region| regions.list[region].size);
    let others = Bits::of_bytes(draft, &regions.into_labels(), |label| {
        label != 0 && Some(label as usize) != largest
    });
    let tiles: Vec<_> = others.iter().map(|cell| (cell, draft[cell])).collect();
    // With their walls, so that nothing opens into them.
    let for_now = others
        .dilated()
        .without(&Bits::walkable(draft).without(&others))
        .without(&draft.reserved);
    let rooms = std::mem::take(&mut draft.layout.rooms);
    let (hidden, shown) = rooms
        .into_iter()
        .partition(|room| room.positions().any(|pos| others.contains(draft.cell(pos))));
    draft.layout.rooms = shown;
    tiles
        .iter()
        .for_each(|&(cell, _)| draft.put(cell, Tile::Wall));
    draft.reserved = draft.reserved.clone().or(&for_now);
    let outcome = step(draft);
    draft.reserved = draft.reserved.clone().without(&for_now);
    tiles
        .into_iter()
        .for_each(|(cell, tile)| draft.put(cell, tile));
    draft.layout.rooms.extend::<Vec<_>>(hidden);
    outcome
}
