//! Levels in the style of a drawing: the overlapping model of wave function collapse.
//!
//! Every square of the drawing is a *pattern*, and every square of the map, a *window*, should be one of them. The map
//! is filled a block at a time, its regions are joined, and what that has spoilt is filled in again.

mod filling;
mod joining;
mod openings;
mod patterns;
mod sets;
mod solver;
mod tries;

use std::collections::BTreeMap;

use patterns::Patterns;

use super::{common::read_marked, contract::Contract, furnish::mind_doors};
use crate::{
    draft::Draft,
    drawing::{Drawn, Fault, Legend, Symbol},
    error::StepError,
    grid::Tile,
    level::Terrain,
    rng::Rng,
};

/// Fills the rock with what looks like a small drawing, and joins it all. It leaves what earlier steps have placed.
///
/// At least 98% of the squares of `pattern` tiles a side occur in the drawing, not counting those on the rim or on what
/// was there before.
///
/// ```
/// use dungeon_gen::{Recipe, steps::Imitate};
///
/// let rows = [
///     ".........",
///     ".........",
///     "..##.##..",
///     "..#...#..",
///     "..#...#..",
///     "..#####..",
///     ".........",
///     ".........",
/// ];
/// let map = Recipe::new(60, 30).with_step(Imitate::new(rows.join("\n"))).generate(1)?;
/// assert!(map.route().is_some());
/// # Ok::<(), dungeon_gen::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
#[cfg_attr(feature = "reflect", derive(bevy_reflect::Reflect))]
pub struct Imitate {
    /// Rows from the top down, up to 128 each way, as for a vault but without secret doors.
    pub drawing: String,
    /// The side of the squares that are copied, from 2 to 5. Larger ones keep closer to the drawing.
    pub pattern: u32,
    /// Whether they may be turned by quarters.
    pub rotate: bool,
    /// Whether they may be flipped left to right.
    pub mirror: bool,
    /// Whether the drawing goes on at its opposite edges, as a wallpaper does.
    pub wrap: bool,
    /// The characters that stand for floor with a spawn point on it, each with its tag.
    #[cfg_attr(
        feature = "serde",
        serde(
            deserialize_with = "crate::steps::common::by_glyph",
            skip_serializing_if = "BTreeMap::is_empty"
        )
    )]
    pub markers: BTreeMap<char, String>,
    /// What other characters stand for.
    #[cfg_attr(
        feature = "serde",
        serde(
            deserialize_with = "crate::steps::common::by_glyph",
            skip_serializing_if = "BTreeMap::is_empty"
        )
    )]
    pub legend: Legend,
}

impl Default for Imitate {
    /// Rooms and passages.
    fn default() -> Self {
        #[rustfmt::skip]
        let rows = [
            "################",
            "################",
            "##....####...###",
            "##...........###",
            "##....####...###",
            "##....#####.####",
            "###.#######.####",
            "###.#######.####",
            "###.........####",
            "#######.########",
            "#######.########",
            "#####......#####",
            "#####......#####",
            "#####......#####",
            "################",
            "################",
        ];
        Self::new(rows.join("\n"))
    }
}

impl Imitate {
    /// With squares of 3, turned and flipped.
    pub fn new(drawing: impl Into<String>) -> Self {
        Self {
            drawing: drawing.into(),
            pattern: 3,
            rotate: true,
            mirror: true,
            wrap: false,
            markers: BTreeMap::new(),
            legend: Legend::new(),
        }
    }

    /// Makes `glyph` stand for a tile, for terrain or for something solid.
    #[must_use]
    pub fn with_symbol(mut self, glyph: char, symbol: Symbol) -> Self {
        self.legend.insert(glyph, symbol);
        self
    }

    pub(crate) fn contract(&self) -> Contract {
        Contract::DIGS.connecting()
    }

    pub(crate) fn read(&self, terrains: &[Terrain]) -> Result<Drawn, Fault> {
        let drawn = read_marked(
            &self.drawing,
            &self.markers,
            &self.legend,
            terrains,
            "",
            128,
        )?;
        let secret = drawn.layout.tiles().find(|(_, tile)| *tile == Tile::Secret);
        match secret {
            Some((pos, _)) => {
                Err(drawn.fault(pos, "the way might need a secret door; draw a door"))
            }
            None => Ok(drawn),
        }
    }

    pub(crate) fn run(&self, draft: &mut Draft, rng: &mut Rng) -> Result<(), StepError> {
        StepError::require("pattern", self.pattern, 2..=5)?;
        let drawn = self
            .read(&draft.brief.terrains)
            .map_err(|fault| fault.blame("the drawing"))?;
        let patterns = Patterns::of(&drawn, self)?;
        draft.require_size(self.pattern + 2)?;
        tries::imitate(&patterns, &drawn, draft, rng)?;
        if patterns.looks.iter().any(|look| look.tile == Tile::Door) {
            mind_doors(draft);
        }
        Ok(())
    }
}
