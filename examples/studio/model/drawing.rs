//! Painting on drawings, which recipes keep as text.

use std::collections::BTreeMap;

use bevy::prelude::*;
use bevy_dungeon_gen::prelude::{
    dungeon_gen::{Error, Legend, Step, Symbol},
    steps::*,
    *,
};

/// The tag of a character that has been typed and not yet explained.
const UNEXPLAINED: &str = "marker";
/// Larger drawings are shown and edited as text only.
const MAX_PAINTED_SIDE: i32 = 256;

/// What a drawing is of.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Subject {
    Vault,
    Template,
    Map,
    Style,
    Furniture,
}

impl Subject {
    /// The characters that need no explaining, and that such a drawing may have.
    pub fn plain_glyphs(self) -> &'static str {
        match self {
            Self::Vault | Self::Template | Self::Map => "#.+?~SG",
            Self::Style => "#.+~",
            Self::Furniture => "#.~",
        }
    }

    pub fn max_side(self) -> i32 {
        match self {
            Self::Vault | Self::Map => MAX_PAINTED_SIDE,
            Self::Template => 120,
            Self::Style => 128,
            Self::Furniture => 32,
        }
    }
}

/// What a character paints.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Ink {
    Symbol(Symbol),
    Marker(String),
    Start,
    Goal,
    Unknown,
}

/// A drawing with what its characters mean, borrowed from whichever step has it.
pub struct Sketch<'a> {
    pub subject: Subject,
    pub text: &'a mut String,
    pub markers: &'a mut BTreeMap<char, String>,
    pub legend: &'a mut Legend,
}

/// The vaults or templates of `step`.
pub fn vaults_of(step: &mut Step) -> Option<(&mut Vec<Vault>, Subject)> {
    match step {
        Step::Vaults(step) => Some((&mut step.vaults, Subject::Vault)),
        Step::Plan(step) => Some((&mut step.templates, Subject::Template)),
        _ => None,
    }
}

/// Takes from each drawing the indentation that it had in its file.
pub fn unindent(steps: &mut [Step]) {
    for step in steps {
        if let Step::Area(area) = step {
            unindent(&mut area.steps);
        }
        for place in 0..vaults_of(step).map_or(1, |it| it.0.len()) {
            if let Some(sketch) = Sketch::of(step, place)
                && let Some(grid) = sketch.grid()
            {
                let rows = grid
                    .cells
                    .chunks(grid.size.x as usize)
                    .map(String::from_iter);
                let rows: Vec<_> = rows.map(|row| row.trim_end().to_owned()).collect();
                *sketch.text = rows.join("\n");
            }
        }
    }
}

impl<'a> Sketch<'a> {
    /// The step's own drawing, or the one at `place` among its vaults or templates.
    pub fn of(step: &'a mut Step, place: usize) -> Option<Self> {
        let (subject, text, markers, legend) = match step {
            Step::Drawing(it) => (
                Subject::Map,
                &mut it.drawing,
                &mut it.markers,
                &mut it.legend,
            ),
            Step::Imitate(it) => (
                Subject::Style,
                &mut it.drawing,
                &mut it.markers,
                &mut it.legend,
            ),
            Step::Furniture(it) => (
                Subject::Furniture,
                &mut it.drawing,
                &mut it.markers,
                &mut it.legend,
            ),
            _ => {
                let (vaults, subject) = vaults_of(step)?;
                let it = vaults.get_mut(place)?;
                (subject, &mut it.drawing, &mut it.markers, &mut it.legend)
            }
        };
        Some(Self {
            subject,
            text,
            markers,
            legend,
        })
    }

    pub fn ink(&self, glyph: char) -> Ink {
        if let Some(symbol) = self.legend.get(&glyph) {
            return Ink::Symbol(symbol.clone());
        }
        if let Some(tag) = self.markers.get(&glyph) {
            return Ink::Marker(tag.clone());
        }
        let has_ends = self.subject.plain_glyphs().contains('S');
        Ink::Symbol(match glyph {
            '#' => Symbol::Wall,
            '.' => Symbol::Floor,
            '+' => Symbol::Door,
            '?' => Symbol::Secret,
            '~' => Symbol::Water,
            ' ' => Symbol::Outside,
            'S' if has_ends => return Ink::Start,
            'G' if has_ends => return Ink::Goal,
            _ => return Ink::Unknown,
        })
    }

    /// There is only one of each end, so painting it moves it.
    pub fn is_single(&self, glyph: char) -> bool {
        matches!(self.ink(glyph), Ink::Start | Ink::Goal)
    }

    /// The characters that there are to paint with.
    pub fn palette(&self) -> Vec<char> {
        let is_own =
            |glyph: &char| self.legend.contains_key(glyph) || self.markers.contains_key(glyph);
        let plain = self.subject.plain_glyphs().chars().filter(|it| !is_own(it));
        let own = self.legend.keys().chain(self.markers.keys()).copied();
        let own = own.filter(|&glyph| self.ink(glyph) != Ink::Symbol(Symbol::Outside));
        let outside = (self.subject != Subject::Style).then_some(' ');
        plain.chain(outside).chain(own).collect()
    }

    /// The character for `ink`. A new one gets the initial of its name, if that is free.
    pub fn glyph_for(&mut self, ink: &Ink) -> char {
        let mut own = self.legend.keys().chain(self.markers.keys());
        if let Some(&known) = own.find(|&&glyph| glyph != ' ' && self.ink(glyph) == *ink) {
            return known;
        }
        let name = match ink {
            Ink::Marker(name) | Ink::Symbol(Symbol::Terrain(name) | Symbol::Solid(name)) => name,
            _ => "_",
        };
        let liked = name
            .chars()
            .filter(|&it| it.is_ascii_lowercase() || it == '_');
        let is_free = |&glyph: &char| self.ink(glyph) == Ink::Unknown && !self.text.contains(glyph);
        let letters = ('a'..).filter(|letter| letter.is_alphabetic());
        let glyph = liked.chain(letters).find(is_free).unwrap_or('_');
        match ink {
            Ink::Marker(tag) => _ = self.markers.insert(glyph, tag.clone()),
            Ink::Symbol(symbol) => _ = self.legend.insert(glyph, symbol.clone()),
            _ => {}
        }
        glyph
    }

    /// Takes a character off the palette, and leaves floor where it was drawn.
    pub fn remove_glyph(&mut self, glyph: char) {
        *self.text = self.text.replace(glyph, ".");
        self.markers.remove(&glyph);
        self.legend.remove(&glyph);
    }

    /// Makes markers of the characters that have been typed. One that has been given a tag keeps it
    /// while it is not drawn, so that it can be deleted and typed elsewhere.
    pub fn follow_typing(&mut self) {
        let text = &*self.text;
        self.markers
            .retain(|&glyph, tag| tag != UNEXPLAINED || text.contains(glyph));
        for glyph in text.chars().filter(|glyph| !glyph.is_whitespace()) {
            if self.ink(glyph) == Ink::Unknown {
                self.markers.insert(glyph, UNEXPLAINED.into());
            }
        }
    }

    /// `None` if it is too large to paint.
    pub fn grid(&self) -> Option<Grid> {
        Grid::read(self.text)
    }

    /// Writes `grid` back. The outside gets a character, since spaces would be taken for indentation.
    pub fn set_grid(&mut self, grid: &Grid) {
        let has_outside = grid.cells.contains(&' ');
        let outside = has_outside.then(|| self.glyph_for(&Ink::Symbol(Symbol::Outside)));
        let written = |&glyph: &char| outside.filter(|_| glyph == ' ').unwrap_or(glyph);
        let rows = grid.cells.chunks(grid.size.x as usize);
        let rows: Vec<String> = rows.map(|row| row.iter().map(written).collect()).collect();
        *self.text = rows.join("\n");
    }
}

/// A drawing as a rectangle of characters. Positions count from the top left, as in text.
#[derive(Clone, Debug, PartialEq)]
pub struct Grid {
    pub size: IVec2,
    cells: Vec<char>,
    /// How many columns and lines of the text come before the first cell.
    margin: IVec2,
}

impl Grid {
    fn read(text: &str) -> Option<Self> {
        let lines: Vec<_> = text.trim_end().lines().map(str::trim_end).collect();
        let above = lines.iter().take_while(|line| line.is_empty()).count();
        let rows = &lines[above..];
        let drawn = || rows.iter().filter(|row| !row.is_empty());
        let indents = drawn().map(|row| row.chars().take_while(|it| it.is_whitespace()).count());
        let indent = indents.min().unwrap_or(0);
        let width = drawn().map(|row| row.chars().count() - indent).max();
        let (width, height) = (width.unwrap_or(1), rows.len().max(1));
        if width.max(height) > MAX_PAINTED_SIDE as usize {
            return None;
        }
        let mut cells = vec![' '; width * height];
        for (cells, row) in cells.chunks_mut(width).zip(rows) {
            for (cell, glyph) in cells.iter_mut().zip(row.chars().skip(indent)) {
                *cell = glyph;
            }
        }
        Some(Self {
            size: ivec2(width as i32, height as i32),
            cells,
            margin: ivec2(indent as i32, above as i32),
        })
    }

    fn index(&self, pos: IVec2) -> Option<usize> {
        let is_inside = pos.cmpge(IVec2::ZERO).all() && pos.cmplt(self.size).all();
        is_inside.then(|| (pos.y * self.size.x + pos.x) as usize)
    }

    pub fn get(&self, pos: IVec2) -> Option<char> {
        Some(self.cells[self.index(pos)?])
    }

    /// Row by row.
    pub fn cells(&self) -> impl Iterator<Item = (IVec2, char)> {
        let pos = |index| ivec2(index % self.size.x, index / self.size.x);
        (0..).map(pos).zip(self.cells.iter().copied())
    }

    /// The cell that an error's line and column name.
    pub fn cell_at(&self, (line, column): (i32, i32)) -> IVec2 {
        ivec2(column, line) - 1 - self.margin
    }

    /// Does nothing off the grid.
    pub fn set(&mut self, pos: IVec2, glyph: char) {
        if let Some(index) = self.index(pos) {
            self.cells[index] = glyph;
        }
    }

    /// Paints a line that can be walked, with no diagonal step.
    pub fn line(&mut self, from: IVec2, to: IVec2, glyph: char) {
        let (span, mut done) = ((to - from).abs(), IVec2::ZERO);
        self.set(from, glyph);
        while done != span {
            let is_behind_in_x = (2 * done.x + 1) * span.y < (2 * done.y + 1) * span.x;
            done += if is_behind_in_x { IVec2::X } else { IVec2::Y };
            self.set(from + done * (to - from).signum(), glyph);
        }
    }

    /// Paints the rectangle between two corners, or only its outline.
    pub fn rectangle(&mut self, a: IVec2, b: IVec2, glyph: char, is_filled: bool) {
        let (min, max) = (a.min(b), a.max(b));
        for pos in (min.y..=max.y).flat_map(|y| (min.x..=max.x).map(move |x| ivec2(x, y))) {
            if is_filled || pos.cmpeq(min).any() || pos.cmpeq(max).any() {
                self.set(pos, glyph);
            }
        }
    }

    /// Paints all that is like the cell at `pos` and joined to it.
    pub fn flood(&mut self, pos: IVec2, glyph: char) {
        let Some(old) = self.get(pos).filter(|&old| old != glyph) else {
            return;
        };
        let mut open = vec![pos];
        while let Some(pos) = open.pop() {
            if self.get(pos) == Some(old) {
                self.set(pos, glyph);
                open.extend([IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y].map(|it| pos + it));
            }
        }
    }

    /// Leaves floor in place of `glyph`.
    pub fn erase(&mut self, glyph: char) {
        self.cells
            .iter_mut()
            .filter(|it| **it == glyph)
            .for_each(|it| *it = '.');
    }

    /// Grows and shrinks at the right and the bottom; for a room, inside its outer wall.
    pub fn resized(&self, size: IVec2, subject: Subject) -> Self {
        let is_walled = !matches!(subject, Subject::Style | Subject::Furniture)
            && self.size.min(size).min_element() > 1;
        let source = |at: i32, old: i32, new: i32| match is_walled {
            true if at == new - 1 => Some(old - 1),
            true => (at < old - 1).then_some(at),
            false => Some(at),
        };
        let cell = |pos: IVec2| {
            let old = source(pos.x, self.size.x, size.x).zip(source(pos.y, self.size.y, size.y));
            let is_rim = pos.cmpeq(IVec2::ZERO).any() || pos.cmpeq(size - 1).any();
            let new = if is_walled && is_rim { '#' } else { '.' };
            old.and_then(|(x, y)| self.get(ivec2(x, y))).unwrap_or(new)
        };
        let positions = (0..size.y).flat_map(|y| (0..size.x).map(move |x| ivec2(x, y)));
        Self {
            size,
            cells: positions.map(cell).collect(),
            margin: IVec2::ZERO,
        }
    }
}

/// What is wrong with a drawing.
#[derive(Clone, Debug, PartialEq)]
pub struct Fault {
    pub advice: String,
    /// The line and column, if one tile is to blame.
    pub place: Option<(i32, i32)>,
}

impl Fault {
    /// Of the drawing at `place` in `step`. `failure` is the advice with which that step has failed.
    pub fn find(
        step: &Step,
        place: usize,
        terrain: &[Terrain],
        failure: Option<&str>,
    ) -> Option<Self> {
        let vault = match step {
            Step::Vaults(step) => step.vaults.get(place)?,
            Step::Plan(step) => step.templates.get(place)?,
            _ => return Self::after("the drawing", failure?),
        };
        // Read on its own, so that it is marked even if it is unused or another error comes first.
        let mut probe = Recipe::new(4, 4).with_step(Vaults::new([vault.clone()]));
        probe.terrain = terrain.to_vec();
        let title = format!("vault `{:.64}`", vault.name);
        match probe.generate_until(0, "vaults") {
            Err(Error::Step { cause, .. }) if cause.parameter == "drawing" => {
                Self::after(&title, &cause.advice)
            }
            _ => Self::after(&title, failure?),
        }
    }

    /// Where the character at fault lies in the drawing's `text`.
    pub fn bytes_in(&self, text: &str) -> Option<std::ops::Range<usize>> {
        let (line, column) = self.place?;
        let mut lines = text.split_inclusive('\n');
        let start: usize = lines
            .by_ref()
            .take(usize::try_from(line - 1).ok()?)
            .map(str::len)
            .sum();
        let (at, glyph) = lines
            .next()?
            .char_indices()
            .nth(usize::try_from(column - 1).ok()?)?;
        Some(start + at..start + at + glyph.len_utf8())
    }

    /// Reads "TITLE, line 2, column 3: advice", or "TITLE: advice".
    fn after(title: &str, text: &str) -> Option<Self> {
        let (_, rest) = text.split_once(title)?;
        let placed = || {
            let (line, rest) = rest.strip_prefix(", line ")?.split_once(", column ")?;
            let (column, advice) = rest.split_once(": ")?;
            Some((advice, Some((line.parse().ok()?, column.parse().ok()?))))
        };
        let (advice, place) = placed().or_else(|| Some((rest.strip_prefix(": ")?, None)))?;
        let advice = advice.into();
        Some(Self { advice, place })
    }
}
