//! Short cuts through thin walls.

use glam::IVec2;

use crate::{
    draft::{Draft, Mark},
    error::StepError,
    grid::{Bits, Tile},
    rng::Rng,
    search::Nearby,
    steps::{common::Amount, contract::Contract},
};

/// Digs straight short cuts between places that are close but a long walk apart.
///
/// The search for them stops after covering the map about 16 times.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
#[cfg_attr(feature = "reflect", derive(bevy_reflect::Reflect))]
pub struct Loops {
    /// How many.
    pub amount: Amount,
    /// The walk that a short cut saves is at least this many steps long.
    pub min_detour: u32,
    /// The thickest wall to dig through, from 1 to 64.
    pub max_length: u32,
}

impl Default for Loops {
    fn default() -> Self {
        Self {
            amount: Amount::Density(0.005),
            min_detour: 24,
            max_length: 3,
        }
    }
}

impl Loops {
    pub(crate) fn contract(&self) -> Contract {
        Contract::DIGS.keeping_connected().linking().at_any_scale()
    }

    pub(crate) fn run(&self, draft: &mut Draft, rng: &mut Rng) -> Result<(), StepError> {
        StepError::require("max_length", self.max_length, 1..=64)?;
        let target = self.amount.target(draft, rng)?;
        let floor = Bits::matching(draft, |tile| tile == Tile::Floor);
        let rock = Bits::matching(draft, |tile| tile == Tile::Wall).and(&draft.editable());
        // A cell and the axis to dig along from it, in one number.
        let mut mouths = Vec::new();
        for (axis, step) in IVec2::AXES.into_iter().enumerate() {
            let mut near_floor = floor.neighbours(step);
            for _ in 1..self.max_length {
                near_floor = near_floor.neighbours(step).or(&near_floor);
            }
            let cells = draft.in_focus(floor.neighbours(-step).and(&rock).and(&near_floor));
            mouths.extend(cells.iter().map(|cell| (2 * cell + axis) as u32));
        }

        let mut nearby = Nearby::new(draft);
        let (mut dug, mut work) = (0, 16 * draft.cell_count().max(1 << 16));
        while dug < target
            && work > 0
            && let Some(mouth) = rng.take(&mut mouths)
        {
            let (first, axis) = (mouth as usize / 2, mouth as usize % 2);
            let offset = |axis: usize| draft.numbering().offset(IVec2::AXES[axis]) as usize;
            let (step, across) = (offset(axis), offset(1 - axis));
            let is_buried = |&cell: &usize| {
                let row = [cell - across, cell, cell + across];
                rock.contains(cell) && row.iter().all(|&c| draft[c] == Tile::Wall)
            };
            let ray = (first..).step_by(step).take(self.max_length as usize);
            let length = ray.clone().take_while(is_buried).count();
            let beyond = first + length * step;
            if length == 0 || !floor.contains(beyond) {
                continue;
            }
            let within = self.min_detour.saturating_sub(1);
            let reached = nearby.within(draft, first - step, within, Some(beyond));
            work = work.saturating_sub(reached.len());
            if reached.last() != Some(&(beyond as u32)) {
                ray.take(length).for_each(|cell| draft.dig(cell));
                draft.show(Mark::Opened(first as u32));
                dug += 1;
            }
        }
        self.amount
            .met_by(draft, dug, "lower `min_detour` or raise `max_length`")
    }
}
