//! A vault as it is typed, and reading it.

use std::collections::BTreeMap;

use glam::{IVec2, UVec2};

use crate::{
    error::StepError,
    grid::{Tile, text_rows},
    level::Layout,
    search::Flood,
    steps::common::check_tag,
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
    pub name: String,
    /// Rows of equal length from the top down, up to 256 each way: `#` wall, `.` floor, `+` door,
    /// `~` water, and markers. Every walkable tile on the outline is an entrance. Indentation and
    /// blank lines around the rows are ignored.
    pub drawing: String,
    /// The characters that stand for floor with a spawn point on it, each with its tag.
    #[cfg_attr(feature = "serde", serde(default))]
    pub markers: BTreeMap<char, String>,
}

impl Vault {
    /// A vault with no markers yet.
    pub fn new(name: impl Into<String>, drawing: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            drawing: drawing.into(),
            markers: BTreeMap::new(),
        }
    }

    /// Makes `glyph` stand for a spawn point with `tag`.
    #[must_use]
    pub fn with_marker(mut self, glyph: char, tag: impl Into<String>) -> Self {
        self.markers.insert(glyph, tag.into());
        self
    }

    /// Finds what the `vaults` step would refuse, while the place in a recipe file is still known.
    #[cfg(feature = "serde")]
    pub(crate) fn check(&self) -> Result<(), Fault> {
        Drawing::parse(self).map(drop)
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

const MAX_SIDE: usize = 256;

/// What is wrong with a vault.
pub(crate) struct Fault {
    pub cause: StepError,
    /// The line and column in the drawing, if one tile is to blame.
    pub place: Option<(usize, usize)>,
}

impl From<StepError> for Fault {
    fn from(cause: StepError) -> Self {
        Self { cause, place: None }
    }
}

impl Fault {
    /// Names the vault and the place in its drawing.
    pub fn of(self, vault: &Vault) -> StepError {
        let place = self
            .place
            .map(|(line, column)| format!(", line {line}, column {column}"));
        let (name, place) = (&vault.name, place.unwrap_or_default());
        let advice = format!("vault `{name:.64}`{place}: {}", self.cause.advice);
        StepError::new(self.cause.parameter, advice)
    }
}

/// A vault that has been read and found sound.
pub(super) struct Drawing<'a> {
    pub name: &'a str,
    pub size: IVec2,
    pub layout: Layout,
    pub markers: Vec<(IVec2, &'a str)>,
}

impl<'a> Drawing<'a> {
    pub fn read(vault: &'a Vault) -> Result<Self, StepError> {
        Self::parse(vault).map_err(|fault| fault.of(vault))
    }

    fn parse(vault: &'a Vault) -> Result<Self, Fault> {
        check_tag("name", &vault.name)?;
        let fault = |what: &str| Fault::from(StepError::new("drawing", what));
        for (&glyph, tag) in &vault.markers {
            check_tag("markers", tag)?;
            if Tile::from_glyph(glyph).is_some() {
                let advice = format!("{glyph:?} is a tile; use a character other than # . + ~");
                return Err(StepError::new("markers", advice).into());
            }
        }
        let rows: Vec<_> = text_rows::rows(&vault.drawing).take(MAX_SIDE + 1).collect();
        let width = rows.first().map_or(0, |row| row.text.chars().count());
        if width == 0 || width.max(rows.len()) > MAX_SIDE {
            return Err(fault(&format!("it needs 1 to {MAX_SIDE} rows and columns")));
        }
        let fault_at = |pos: IVec2, what: &str| {
            let row = &rows[rows.len() - 1 - pos.y as usize];
            let place = Some((row.line, row.column + pos.x as usize));
            Fault {
                place,
                ..fault(what)
            }
        };

        let mut layout = Layout::solid(UVec2::new(width as u32, rows.len() as u32));
        let mut markers = Vec::new();
        for (row, y) in rows.iter().zip((0..rows.len() as i32).rev()) {
            let length = row.text.chars().count();
            if length != width {
                let what = format!("this row has {length} tiles and the first has {width}");
                return Err(fault_at(IVec2::new(length.min(width) as i32, y), &what));
            }
            for (glyph, x) in row.text.chars().zip(0..) {
                let pos = IVec2::new(x, y);
                let marker = vault.markers.get(&glyph);
                markers.extend(marker.map(|tag| (pos, tag.as_str())));
                let Some(tile) = marker.map(|_| Tile::Floor).or(Tile::from_glyph(glyph)) else {
                    let what = format!("{glyph:?} is unknown; use # . + ~ or list it in `markers`");
                    return Err(fault_at(pos, &what));
                };
                let cell = layout.cell(pos);
                layout.grid[cell] = tile;
            }
        }

        let inner = layout.bounds().grow(-1);
        let entrances = layout
            .tiles()
            .filter(|&(pos, tile)| tile.is_walkable() && !inner.contains(pos));
        let mut flood = Flood::default();
        flood.sweep(&layout, entrances.map(|(pos, _)| layout.cell(pos)));
        if flood.reached().is_empty() {
            return Err(fault("it has no entrance; put a + or . in its outer wall"));
        }
        if let Some(cell) = flood.missed() {
            return Err(fault_at(
                layout.pos(cell),
                "this tile cannot be reached from an entrance",
            ));
        }
        Ok(Self {
            name: &vault.name,
            size: layout.size().as_ivec2(),
            layout,
            markers,
        })
    }
}
