//! Keeping a step to, or out of, the rooms with some names or tags.

use glam::IVec2;

use crate::{
    draft::Draft,
    error::StepError,
    grid::Bits,
    level::{Layout, Room},
};

#[derive(Clone, Copy)]
pub(crate) struct Filter<'a> {
    pub only: &'a [String],
    pub avoid: &'a [String],
}

impl<'a> Filter<'a> {
    /// Refuses a label that no step so far can give.
    pub fn new(only: &'a [String], avoid: &'a [String], draft: &Draft) -> Result<Self, StepError> {
        only.iter()
            .try_for_each(|label| draft.labels.require("only", label))?;
        avoid
            .iter()
            .try_for_each(|label| draft.labels.require("avoid", label))?;
        Ok(Self { only, avoid })
    }

    pub fn allows(self, room: &Room) -> bool {
        (self.only.is_empty() || has_any(room, self.only)) && !self.shuns(room)
    }

    pub fn shuns(self, room: &Room) -> bool {
        has_any(room, self.avoid)
    }

    /// What is left of `cells`.
    pub fn narrow(self, draft: &Draft, mut cells: Bits) -> Bits {
        // Rooms outside the focus may not have their tags yet.
        if self.only.len() + self.avoid.len() > 0 {
            cells = draft.in_focus(cells);
        }
        if !self.only.is_empty() {
            cells = cells.and(&draft.cells_of(|room| self.allows(room)));
        }
        if !self.avoid.is_empty() {
            cells = cells.without(&draft.cells_of(|room| self.shuns(room)));
        }
        cells
    }
}

fn has_any(room: &Room, labels: &[String]) -> bool {
    labels.iter().any(|label| room.matches(label))
}

/// The tiles of the only way into `room`, if it has just one.
pub(crate) fn only_opening(layout: &Layout, room: &Room) -> Option<Vec<IVec2>> {
    // The tiles of a wide opening come in row order, each just after or above another.
    let openings: Vec<_> = layout.openings(room).collect();
    let is_first = |pos: &&IVec2| {
        !IVec2::AXES
            .iter()
            .any(|&axis| openings.contains(&(**pos - axis)))
    };
    (openings.iter().filter(is_first).count() == 1).then_some(openings)
}
