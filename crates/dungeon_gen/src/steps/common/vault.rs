//! A vault as it is typed, and reading it.

use std::collections::BTreeMap;

use crate::{
    draft::check_tag,
    drawing::{Drawn, Fault, Legend, Pockets, Symbol},
    error::StepError,
    grid::Bits,
    level::Terrain,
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
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields))]
#[cfg_attr(feature = "reflect", derive(bevy_reflect::Reflect))]
pub struct Vault {
    /// Ends up in [`Room::vault`](crate::Room::vault).
    #[cfg_attr(feature = "serde", serde(default))]
    pub name: String,
    /// Rows from the top down, up to 256 each way: `#` wall, `.` floor, `+` door, `~` water, `?`
    /// secret door, markers, and `S` and `G` for where [`End::Room`](crate::steps::End::Room) puts the ends. Spaces, and what a short row lacks, are outside the vault. Every walkable tile on the
    /// outline is an entrance. Blank lines around the rows and their common indentation are ignored.
    #[cfg_attr(feature = "serde", serde(default))]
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
        serde(
            default,
            deserialize_with = "crate::steps::common::by_glyph",
            skip_serializing_if = "BTreeMap::is_empty"
        )
    )]
    pub legend: Legend,
    /// What becomes of floor that no entrance leads to. `None` makes that an error.
    #[cfg_attr(
        feature = "serde",
        serde(default, skip_serializing_if = "Option::is_none")
    )]
    pub pockets: Option<Pockets>,
    /// Instead of a drawing: a Tiled map, an LDtk project for all its levels, or `project.ldtk#Level`.
    /// [`Recipe::load_files`](crate::Recipe::load_files) reads it. Without a `name`, each room is called
    /// after its map or level.
    #[cfg_attr(
        feature = "serde",
        serde(default, skip_serializing_if = "Option::is_none")
    )]
    pub file: Option<String>,
    /// What the file's layers, classes, terrains, values and entities stand for, where their names
    /// do not say.
    #[cfg_attr(
        feature = "serde",
        serde(default, skip_serializing_if = "BTreeMap::is_empty")
    )]
    pub names: BTreeMap<String, Symbol>,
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
            file: None,
            names: BTreeMap::new(),
        }
    }

    /// The rooms of an editor's [`file`](Vault::file).
    pub fn in_file(file: impl Into<String>) -> Self {
        Self {
            file: Some(file.into()),
            ..Self::new("", "")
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

    pub(crate) fn read_or_blame(&self, terrains: &[Terrain]) -> Result<Drawn, StepError> {
        self.read(terrains)
            .map_err(|fault| fault.blame(&self.title()))
    }

    pub(crate) fn read(&self, terrains: &[Terrain]) -> Result<Drawn, Fault> {
        if let Some(file) = &self.file {
            return Err(Fault::new(format!(
                "`{file}` has not been read; call `Recipe::load_files`"
            )));
        }
        if !self.names.is_empty() {
            return Err(Fault::new(
                "`names` are for a `file`; a drawing has a `legend`",
            ));
        }
        check_tag("name", &self.name).map_err(|error| Fault::new(error.advice))?;
        let mut drawn = read_marked(
            &self.drawing,
            &self.markers,
            &self.legend,
            terrains,
            "SG",
            MAX_SIDE,
        )?;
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
            let inside = drawn.inside();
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
