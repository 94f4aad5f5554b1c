//! Starting from a hand-made map.

use std::collections::BTreeMap;

use glam::IVec2;

use crate::{
    MAX_SIDE,
    draft::Draft,
    drawing::{Drawn, Fault, Legend, Pockets, Symbol},
    error::StepError,
    grid::Bits,
    level::Terrain,
    rng::Rng,
    search::Components,
    steps::{
        common::{Orientation, Stamp, read_marked},
        contract::Contract,
    },
};

/// Starts with a hand-made map, in the bottom left corner, for other steps to connect, lock and
/// people.
///
/// ```
/// use dungeon_gen::{Recipe, steps::{Connect, Drawing}};
///
/// let drawing = Drawing::new("#########\n#S..#..G#\n#########");
/// let map = Recipe::new(9, 3).with_step(drawing).with_step(Connect::default()).generate(1)?;
/// assert_eq!(map.to_string().lines().nth(1), Some("#S.....G#"));
/// # Ok::<(), dungeon_gen::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields))]
#[cfg_attr(feature = "reflect", derive(bevy_reflect::Reflect))]
pub struct Drawing {
    /// Rows from the top down, as for a vault. `S` and `G` pin start and goal, unless the recipe has
    /// an `ends` step.
    #[cfg_attr(feature = "serde", serde(default = "usual"))]
    pub drawing: String,
    /// The characters that stand for floor with a spawn point on it, each with its tag.
    #[cfg_attr(
        feature = "serde",
        serde(default, deserialize_with = "crate::steps::common::by_glyph")
    )]
    pub markers: BTreeMap<char, String>,
    /// What other characters stand for.
    #[cfg_attr(
        feature = "serde",
        serde(default, deserialize_with = "crate::steps::common::by_glyph")
    )]
    pub legend: Legend,
    /// What becomes of floor that is cut off from `S`, or else from the largest part. `None` leaves
    /// it for a `connect` step.
    #[cfg_attr(feature = "serde", serde(default))]
    pub pockets: Option<Pockets>,
}

fn usual() -> String {
    [
        "###########",
        "#....#....#",
        "#....+....#",
        "#....#....#",
        "###########",
    ]
    .join("\n")
}

impl Default for Drawing {
    /// Two rooms and a door.
    fn default() -> Self {
        Self::new(usual())
    }
}

impl Drawing {
    /// With no markers and no legend yet.
    pub fn new(drawing: impl Into<String>) -> Self {
        Self {
            drawing: drawing.into(),
            markers: BTreeMap::new(),
            legend: Legend::new(),
            pockets: None,
        }
    }

    /// Makes `glyph` stand for a spawn point with `tag`.
    #[must_use]
    pub fn with_marker(mut self, glyph: char, tag: impl Into<String>) -> Self {
        self.markers.insert(glyph, tag.into());
        self
    }

    /// Makes `glyph` stand for a tile, or for the outside.
    #[must_use]
    pub fn with_symbol(mut self, glyph: char, symbol: Symbol) -> Self {
        self.legend.insert(glyph, symbol);
        self
    }

    /// Says what becomes of floor that is out of reach.
    #[must_use]
    pub fn with_pockets(mut self, pockets: Pockets) -> Self {
        self.pockets = Some(pockets);
        self
    }

    pub(crate) fn contract(&self) -> Contract {
        Contract::DIGS.replacing()
    }

    /// Where `S` and `G` are drawn.
    pub(crate) fn ends(&self, terrains: &[Terrain]) -> [Option<IVec2>; 2] {
        self.read(terrains).map_or([None; 2], |drawn| {
            ['S', 'G'].map(|end| find(&drawn, end).next())
        })
    }

    pub(crate) fn read(&self, terrains: &[Terrain]) -> Result<Drawn, Fault> {
        let mut drawn = read_marked(
            &self.drawing,
            &self.markers,
            &self.legend,
            terrains,
            "SG",
            MAX_SIDE,
        )?;
        for end in ['S', 'G'] {
            if let Some(second) = find(&drawn, end).nth(1) {
                return Err(drawn.fault(second, format!("this is a second `{end}`; keep one")));
            }
        }
        if let Some(pockets) = self.pockets {
            let grid = &drawn.layout;
            let largest = Components::of(grid)
                .list
                .into_iter()
                .max_by_key(|part| part.size);
            let largest = largest
                .filter(|part| part.size > 0)
                .map(|part| part.cell as usize);
            let start = find(&drawn, 'S').next().map(|pos| grid.cell(pos));
            let (sources, all) = (Bits::of(grid, start.or(largest)), Bits::all(grid));
            let goal = find(&drawn, 'G').next();
            drawn.settle(&sources, &all, pockets);
            if let Some(goal) = goal.filter(|&goal| !drawn.layout.is_walkable(goal)) {
                return Err(
                    drawn.fault(goal, "the goal lies in a pocket; set `pockets` to connect")
                );
            }
        }
        Ok(drawn)
    }

    pub(crate) fn run(&self, draft: &mut Draft, _: &mut Rng) -> Result<(), StepError> {
        let drawn = self
            .read(&draft.brief.terrains)
            .map_err(|fault| fault.blame("the drawing"))?;
        let size = drawn.layout.size();
        if size.cmpgt(draft.size()).any() {
            let advice = format!(
                "the drawing is {0}x{1}; use {0}x{1} or more",
                size.x, size.y
            );
            return Err(StepError::new("size", advice));
        }
        draft.clear()?;
        draft.rewrite(|layout| {
            for (row, y) in drawn.layout.rows().zip(0..) {
                let first = layout.row(y).start;
                layout.grid[first..first + row.len()].copy_from_slice(row);
            }
        });
        Stamp::new(&drawn, Orientation::default(), IVec2::ZERO).put_things(draft)
    }
}

fn find(drawn: &Drawn, end: char) -> impl Iterator<Item = IVec2> {
    let marks = drawn.marks.iter().filter(move |mark| mark.1 == end);
    marks.map(|&(pos, _)| pos)
}
