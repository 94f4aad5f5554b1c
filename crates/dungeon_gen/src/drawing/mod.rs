//! Reading tiles as people draw them, for maps, vaults and the `drawing` step alike.

mod pockets;
mod rows;

use std::collections::{BTreeMap, BTreeSet};

use glam::{IVec2, UVec2};
pub(crate) use rows::{Slant, rows};

use crate::{
    error::StepError,
    grid::{Bits, Tile},
    level::{Layout, Spawn, Terrain},
    search::Flood,
};

/// What a character of a drawing stands for, where that is not the usual.
pub type Legend = BTreeMap<char, Symbol>;

/// What a [`Legend`] can make of a character.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
#[cfg_attr(feature = "reflect", derive(bevy_reflect::Reflect))]
#[non_exhaustive]
pub enum Symbol {
    /// As `#`.
    #[default]
    Wall,
    /// As `.`.
    Floor,
    /// As `~`.
    Water,
    /// As `+`.
    Door,
    /// As `?`: a secret door.
    Secret,
    /// As a space: no part of a vault, and rock in a map.
    Outside,
    /// The [`Terrain`] of this name.
    Terrain(String),
    /// A spawn point with this tag that blocks the way.
    Solid(String),
}

/// What becomes of floor that a drawing leaves out of reach.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
#[cfg_attr(feature = "reflect", derive(bevy_reflect::Reflect))]
pub enum Pockets {
    /// The shortest way is dug to it. A vault with no entrance gets one.
    #[default]
    Connect,
    /// It becomes wall, and its markers go.
    Fill,
}

impl Symbol {
    /// If there is no more to it than that.
    fn tile(&self) -> Option<Tile> {
        Some(match self {
            Self::Wall => Tile::Wall,
            Self::Floor => Tile::Floor,
            Self::Water => Tile::Water,
            Self::Door => Tile::Door,
            Self::Secret => Tile::Secret,
            Self::Outside | Self::Terrain(_) | Self::Solid(_) => return None,
        })
    }
}

/// What is wrong with a drawing.
#[derive(Clone, Debug)]
pub(crate) struct Fault {
    pub advice: String,
    /// The line and column, if one tile is to blame.
    pub place: Option<(usize, usize)>,
}

impl Fault {
    pub fn new(advice: impl Into<String>) -> Self {
        Self {
            advice: advice.into(),
            place: None,
        }
    }

    /// The advice, after the drawing's `title` and the place in it.
    pub fn within(self, title: &str) -> String {
        let place = self
            .place
            .map(|(line, column)| format!(", line {line}, column {column}"));
        format!("{title}{}: {}", place.unwrap_or_default(), self.advice)
    }

    /// As an error of a step's `drawing`.
    pub fn blame(self, title: &str) -> StepError {
        StepError::new("drawing", self.within(title))
    }

    fn at(line: usize, column: usize, advice: impl Into<String>) -> Self {
        Self {
            advice: advice.into(),
            place: Some((line, column)),
        }
    }
}

/// How to read one kind of drawing.
pub(crate) struct Reader<'a> {
    pub legend: &'a Legend,
    /// Those that the recipe declares.
    pub terrains: &'a [Terrain],
    /// Whether a character stands for something on the floor, which the caller will place.
    pub is_mark: &'a dyn Fn(char) -> bool,
    /// What else to do about an unknown character, after `legend`.
    pub or_else: &'a str,
    pub max_side: u32,
    /// How to read a slant that may be an accident. `None` refuses it.
    pub slant: Option<Slant>,
}

/// A drawing that has been read.
pub(crate) struct Drawn {
    /// With its terrain and spawn points.
    pub layout: Layout,
    pub outside: Bits,
    pub marks: Vec<(IVec2, char)>,
    /// Where each row begins in the text, from the top down.
    origins: Vec<(usize, usize)>,
}

impl Reader<'_> {
    pub fn read(&self, text: &str) -> Result<Drawn, Fault> {
        let (rows, is_in_doubt) = rows(
            text,
            self.max_side as usize + 1,
            self.slant.unwrap_or(Slant::Meant),
        );
        let size = self.measure(&rows)?;
        if is_in_doubt && self.slant.is_none() {
            let row = rows
                .iter()
                .find(|row| row.text.starts_with(' '))
                .unwrap_or(&rows[0]);
            let advice = "the rows are of one length but their indentation differs; indent them alike, \
                          or draw the slant with a character that `legend` calls outside";
            return Err(Fault::at(row.line, row.column, advice));
        }
        let layout = Layout::new(size).map_err(|error| Fault::new(error.to_string()))?;
        let origins = rows.iter().map(|row| (row.line, row.column)).collect();
        let mut drawn = Drawn {
            outside: Bits::empty(&layout),
            layout,
            marks: Vec::new(),
            origins,
        };

        // A table, because on a real map a branch for each tile is as good as random.
        let plain: [Option<Tile>; 128] =
            std::array::from_fn(|code| self.symbol(char::from(code as u8))?.tile());
        let mut grounds = BTreeMap::new();
        for (&glyph, symbol) in self.legend {
            if let Symbol::Terrain(name) = symbol {
                let kind = Terrain::find(name, self.terrains).map_err(Fault::new)?;
                let number = drawn
                    .layout
                    .enter_terrain(&kind)
                    .map_err(|flaw| Fault::new(flaw.to_string()))?;
                grounds.insert(glyph, (number, kind.tile()));
            }
        }
        for (row, y) in rows.iter().zip((0..size.y as i32).rev()) {
            let (cells, mut x) = (drawn.layout.row(y), 0);
            for glyph in row.text.chars() {
                drawn.layout.grid[cells.start + x] = match plain.get(glyph as usize) {
                    Some(&Some(tile)) => tile,
                    _ => self
                        .read_rare(glyph, IVec2::new(x as i32, y), &grounds, &mut drawn)
                        .ok_or_else(|| {
                            Fault::at(row.line, row.column + x, self.explain(glyph, &rows))
                        })?,
                };
                x += 1;
            }
            drawn.outside.insert_span(cells.start + x..cells.end);
        }
        Ok(drawn)
    }

    fn measure(&self, rows: &[rows::Row]) -> Result<UVec2, Fault> {
        let most = self.max_side as usize;
        if let Some(row) = rows.iter().find(|row| row.text.is_empty()) {
            return Err(Fault::at(
                row.line,
                1,
                "a blank line ends the drawing, but more follows",
            ));
        }
        let width = rows
            .iter()
            .map(|row| row.text.chars().count())
            .max()
            .unwrap_or(0);
        if width == 0 || width > most || rows.len() > most {
            let advice = format!(
                "a drawing needs 1 to {most} rows and columns, and this one has {width} columns"
            );
            let place = rows.get(most).map(|row| (row.line, row.column));
            let advice = if place.is_some() {
                format!("a drawing has at most {most} rows")
            } else {
                advice
            };
            return Err(Fault { advice, place });
        }
        Ok(UVec2::new(width as u32, rows.len() as u32))
    }

    fn symbol(&self, glyph: char) -> Option<&Symbol> {
        self.legend.get(&glyph).or(match glyph {
            '#' => Some(&Symbol::Wall),
            '.' => Some(&Symbol::Floor),
            '~' => Some(&Symbol::Water),
            '+' => Some(&Symbol::Door),
            '?' if !(self.is_mark)('?') => Some(&Symbol::Secret),
            ' ' if !(self.is_mark)(' ') => Some(&Symbol::Outside),
            _ => None,
        })
    }

    #[cold]
    fn read_rare(
        &self,
        glyph: char,
        pos: IVec2,
        grounds: &BTreeMap<char, (u8, Tile)>,
        drawn: &mut Drawn,
    ) -> Option<Tile> {
        let cell = drawn.layout.cell(pos);
        match self.symbol(glyph) {
            None => {
                drawn.marks.push((pos, glyph));
                (self.is_mark)(glyph).then_some(Tile::Floor)
            }
            Some(Symbol::Outside) => {
                drawn.outside.insert(cell);
                Some(Tile::Wall)
            }
            Some(Symbol::Terrain(_)) => {
                drawn.layout.mark_terrain(cell, grounds[&glyph].0);
                Some(grounds[&glyph].1)
            }
            Some(Symbol::Solid(tag)) => {
                drawn.layout.spawns.push(Spawn {
                    pos,
                    tag: tag.clone(),
                });
                Some(Tile::Solid)
            }
            Some(plain) => plain.tile(),
        }
    }

    /// Names the other unknown characters too, so that one edit will do.
    fn explain(&self, glyph: char, rows: &[rows::Row]) -> String {
        if glyph == '\t' {
            return "a tab is no tile; indent every row alike, and draw with spaces".into();
        }
        let glyphs = rows.iter().flat_map(|row| row.text.chars()).take(1 << 16);
        let is_unknown = |&other: &char| {
            other != glyph && self.symbol(other).is_none() && !(self.is_mark)(other)
        };
        let others: BTreeSet<char> = glyphs.filter(is_unknown).collect();
        let others: Vec<_> = others
            .iter()
            .take(12)
            .map(|other| format!("{other:?}"))
            .collect();
        let others = if others.is_empty() {
            String::new()
        } else {
            format!(" (nor {})", others.join(", "))
        };
        format!(
            "{glyph:?} is not a tile{others}; say in `legend` whether it is wall, floor, water, door, secret or outside, {}",
            self.or_else
        )
    }
}

impl Drawn {
    /// Blames the tile at `pos`.
    pub fn fault(&self, pos: IVec2, advice: impl Into<String>) -> Fault {
        let (line, column) = self.origins[self.origins.len() - 1 - pos.y as usize];
        Fault::at(line, column + pos.x as usize, advice)
    }

    /// Makes rock of the spaces that the drawing encloses, so that only what surrounds it is outside.
    pub fn fill_courtyards(&mut self) {
        let (grid, mut flood) = (&self.layout, Flood::default());
        let inner = Bits::rect(grid, grid.bounds().grow(-1));
        flood.sweep_within(
            grid,
            &self.outside,
            self.outside.clone().without(&inner).iter(),
        );
        self.outside = flood.reached_set(grid);
    }

    /// The tiles that are not outside.
    pub fn inside(&self) -> Bits {
        Bits::all(&self.layout).without(&self.outside)
    }

    /// The tiles of the drawing that lie at its edge or next to the outside.
    pub fn outline(&self) -> Bits {
        let inside = self.inside();
        let core = inside.run_starts(IVec2::X, 3).neighbours(IVec2::NEG_X);
        let core = core.and(&inside.run_starts(IVec2::Y, 3).neighbours(IVec2::NEG_Y));
        inside.without(&core)
    }
}
