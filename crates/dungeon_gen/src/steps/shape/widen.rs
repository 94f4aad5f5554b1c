//! Making room for big sprites.

use crate::{
    draft::Draft,
    error::StepError,
    grid::Bits,
    rng::Rng,
    steps::{
        common::{doorways, keep_width, out_of_reach},
        contract::{Contract, Scale},
    },
};

/// Makes every way wide enough for a square body of `width` tiles. Vaults stay as drawn.
///
/// Rooms and caves get their narrow places dug out. The walls of a maze or labyrinth are too thin
/// for that, so the steps before this one make a smaller map, which is then magnified. That happens
/// when those steps include `maze` or `automaton`, place no rooms and are not your own. Vaults, locks
/// and spawn points among them wait for the magnified map.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
#[cfg_attr(feature = "reflect", derive(bevy_reflect::Reflect))]
pub struct Widen {
    /// From 1 to 8.
    pub width: u32,
}

impl Default for Widen {
    fn default() -> Self {
        Self { width: 2 }
    }
}

const MAX_WIDTH: u32 = 8;

impl Widen {
    pub(crate) fn contract(&self) -> Contract {
        let factor = if self.width <= MAX_WIDTH {
            self.width
        } else {
            1
        };
        Contract::DIGS
            .keeping_connected()
            .at_scale(Scale::Magnifies(factor))
    }

    pub(crate) fn run(&self, draft: &mut Draft, _: &mut Rng) -> Result<(), StepError> {
        StepError::require("width", self.width, 1..=MAX_WIDTH)?;
        if let Some(zoom) = draft.zoom.take() {
            zoom.magnify(draft);
        }
        draft.require_size(self.width + 2)?;
        draft.tunnel_width = draft.tunnel_width.max(self.width as i32);
        // A plan is built wide.
        if draft.planned.is_none() {
            doorways::rehang_after(draft, dig_narrows);
        }
        draft.promises.mend_by(keep_width);
        let what = format!("room for a body of {0}x{0} on every way", self.width);
        draft
            .promises
            .owed(what, |draft| out_of_reach(draft).is_empty());
        Ok(())
    }
}

/// Think of the body as standing with its bottom-left tile on a walkable one. Digging out every
/// such place would do, but would also grow the rooms. So first drop the places that are inside
/// wide ground already, as far as the rest stay connected.
fn dig_narrows(draft: &mut Draft) {
    let width = draft.tunnel_width as usize;
    let mut places = Bits::walkable(draft);
    let fits = places.square_corners(width);
    let wide = fits.squares(width);
    let mut spare: Vec<u32> = wide.without(&fits).iter().map(|cell| cell as u32).collect();
    for _ in 0..2 * width {
        spare.reverse();
        spare.retain(|&cell| {
            let needed = draft.is_bridge(cell as usize, |cell| places.contains(cell));
            if !needed {
                places.remove(cell as usize);
            }
            needed
        });
    }
    let interior = draft.interior();
    for cell in places.without(&fits).iter() {
        let pos = draft.pos(cell);
        // The nearest square would touch a corner of the map only diagonally.
        if (pos.cmpge(interior.min) & pos.cmplt(interior.max)).any() {
            draft.clear_square(pos);
        }
    }
}
