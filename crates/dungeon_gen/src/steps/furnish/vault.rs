//! A vault as it is typed, and reading it.

use std::collections::BTreeMap;

use crate::{
    draft::check_tag,
    drawing::{Drawn, Fault, Legend, Pockets, Symbol},
    error::StepError,
    grid::Bits,
    steps::common::read_marked,
};

/// A room drawn as text, for the [`Vaults`](crate::steps::Vaults) step.
///
/// ```
/// use dungeon_gen::{Recipe, steps::{Vault, Vaults}};
///
/// let cell = Vault::new("cell", "###+###\n#..$..#\n#######").with_marker('$', "treasure");
/// let map = Recipe::cave().with_step(Vaults::new([cell])).generate(1)?;
/// assert_eq!(map.spawns()[0].tag, "treasure");
/// # Ok::<(), dungeon_gen::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields))]
#[cfg_attr(feature = "reflect", derive(bevy_reflect::Reflect))]
pub struct Vault {
    /// Ends up in [`Room::vault`](crate::Room::vault).
    pub name: String,
    /// Rows from the top down, up to 256 each way: `#` wall, `.` floor, `+` door, `~` water, and
    /// markers. Spaces, and what a short row lacks, are outside the vault. Every walkable tile on the
    /// outline is an entrance. Blank lines around the rows and their common indentation are ignored.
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
    /// What becomes of floor that no entrance leads to. `None` makes that an error.
    #[cfg_attr(feature = "serde", serde(default))]
    pub pockets: Option<Pockets>,
}

impl Vault {
    /// A vault with no markers yet.
    pub fn new(name: impl Into<String>, drawing: impl Into<String>) -> Self {
        Self {
            name: name.into(),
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

    /// How errors name it.
    pub(crate) fn title(&self) -> String {
        format!("vault `{:.64}`", self.name)
    }

    pub(super) fn read_or_blame(&self) -> Result<Drawn, StepError> {
        self.read()
            .map_err(|fault| StepError::new("drawing", fault.within(&self.title())))
    }

    pub(crate) fn read(&self) -> Result<Drawn, Fault> {
        check_tag("name", &self.name).map_err(|error| Fault::new(error.advice))?;
        let mut drawn = read_marked(&self.drawing, &self.markers, &self.legend, "", MAX_SIDE)?;
        drawn.fill_courtyards();
        let outline = drawn.outline();
        let entrances = |drawn: &Drawn| Bits::walkable(&drawn.layout).and(&outline);
        if self.pockets == Some(Pockets::Connect) && entrances(&drawn).is_empty() {
            drawn.open_entrance(&outline);
        }
        let entrances = entrances(&drawn);
        if entrances.is_empty() {
            return Err(Fault::new(
                "it has no entrance; put a + or . in its outer wall, or set `pockets` to connect",
            ));
        }
        if let Some(pockets) = self.pockets {
            let inside = Bits::rect(&drawn.layout, drawn.layout.bounds()).without(&drawn.outside);
            // The outer wall is broken only for what cannot be reached otherwise.
            for diggable in [inside.clone().without(&outline), inside] {
                drawn.settle(&entrances, &diggable, pockets);
            }
        }
        drawn
            .find_pocket(&entrances, "an entrance")
            .map_or(Ok(drawn), Err)
    }
}

/// Text leaves out a legend and pockets that are not used, as files of version 1 have none.
#[cfg(feature = "serde")]
impl serde::Serialize for Vault {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        use serde::ser::SerializeStruct;

        let is_plain =
            serializer.is_human_readable() && self.legend.is_empty() && self.pockets.is_none();
        let mut fields = serializer.serialize_struct("Vault", if is_plain { 3 } else { 5 })?;
        fields.serialize_field("name", &self.name)?;
        fields.serialize_field("drawing", &self.drawing)?;
        fields.serialize_field("markers", &self.markers)?;
        if !is_plain {
            fields.serialize_field("legend", &self.legend)?;
            fields.serialize_field("pockets", &self.pockets)?;
        }
        fields.end()
    }
}

impl Default for Vault {
    /// A shrine with treasure between two pools.
    fn default() -> Self {
        let rows = [
            "#########",
            "#~~...~~#",
            "#~..$..~#",
            "#.#...#.#",
            "#.......#",
            "####+####",
        ];
        Self::new("shrine", rows.join("\n")).with_marker('$', "treasure")
    }
}

const MAX_SIDE: u32 = 256;
