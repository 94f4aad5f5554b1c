//! Maps as text.

use std::{fmt, str::FromStr};

use glam::{IVec2, UVec2};

use super::{FormatError, MAX_MAP_BYTES, Problem, glyphs};
use crate::{
    MAX_LOCKS, MAX_SIDE,
    error::{Error, Flaw},
    grid::{
        Tile,
        text_rows::{self, Row},
    },
    level::{Layout, Lock, Map},
};

/// The [text format](crate::format), with no line end after the last row. Rooms and spawn points
/// do not show.
impl fmt::Display for Layout {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut marks = marks(self);
        marks.sort_by_key(|(pos, _)| -pos.y);
        let mut marks = marks.into_iter().peekable();
        for (y, row) in self.rows().enumerate().rev() {
            let on_row = std::iter::from_fn(|| marks.next_if(|(pos, _)| pos.y == y as i32));
            f.write_str(&glyphs::line(row, on_row.map(|(pos, mark)| (pos.x, mark))))?;
            if y > 0 {
                f.write_str("\n")?;
            }
        }
        Ok(())
    }
}

impl fmt::Display for Map {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Layout::fmt(self, f)
    }
}

/// The letters that are written over the tiles.
fn marks(layout: &Layout) -> Vec<(IVec2, u8)> {
    let mut marks = Vec::new();
    for (lock, letter) in layout.locks().iter().zip(b'a'..) {
        let is_locked = |door: &&IVec2| layout.get(**door) == Some(Tile::Locked);
        let mut doors = lock.gate.iter().filter(is_locked).peekable();
        // Once its gate is open, a key has been used.
        if doors.peek().is_some() {
            marks.push((lock.key, letter));
        }
        marks.extend(doors.map(|&door| (door, letter.to_ascii_uppercase())));
    }
    if let Some((start, goal)) = layout.ends() {
        marks.extend([(start, b'S'), (goal, b'G')]);
    }
    marks
}

/// Reads and checks a map in the [text format](crate::format). A byte-order mark, CRLF,
/// indentation, trailing spaces and blank lines around the map make no difference.
impl FromStr for Map {
    type Err = FormatError;

    fn from_str(text: &str) -> Result<Self, FormatError> {
        Problem::limit(text, MAX_MAP_BYTES)?;
        let mut layout = Layout::new(measure(text)?).map_err(Problem::from)?;
        let top = layout.size().y as i32 - 1;
        let mut letters = Letters::default();
        for (row, y) in text_rows::rows(text).zip((0..=top).rev()) {
            let span = layout.row(y);
            for (x, (cell, byte)) in
                (layout.grid[span].iter_mut().zip(row.text.bytes())).enumerate()
            {
                *cell = match glyphs::tile(byte) {
                    Some(tile) if tile != Tile::Locked => tile,
                    _ => letters.read(&row, x, y)?,
                };
            }
        }
        letters.place_on(&mut layout)?;
        Self::new(layout, 0, 0).map_err(|flaw| explain(flaw, text, top))
    }
}

/// The size of the map, if its rows are all as long. Nothing is allocated before that is known.
fn measure(text: &str) -> Result<UVec2, FormatError> {
    let rows = text_rows::rows(text);
    let Some(first) = rows.clone().next() else {
        return Err(Problem::Malformed("the file holds no map".into()).into());
    };
    let width = first.text.len();
    let mut size = UVec2::new(width as u32, 0);
    for row in rows {
        if row.text.len() != width {
            return Err(ragged(&first, &row));
        }
        size.y += 1;
        if size.y > MAX_SIDE {
            return Err(complaint(
                &row,
                0,
                format!("a map has at most {MAX_SIDE} rows"),
            ));
        }
    }
    Ok(size)
}

/// Why `row` is not as long as the `first`.
fn ragged(first: &Row, row: &Row) -> FormatError {
    // A title or a character of several bytes is the likelier cause, and the better message.
    for row in [first, row] {
        if let Some(x) = row.text.find(|c| !GLYPHS.contains(c)) {
            return unknown_character(row, x);
        }
    }
    let (expected, found) = (first.text.len(), row.text.len());
    let message = match found {
        0 => "a blank line ends the map, but more follows; a file holds one map".into(),
        _ => format!("this row has {found} tiles and the first has {expected}; make them equal"),
    };
    complaint(row, found.min(expected), message)
}

const GLYPHS: &str = "#.~+/SGabcdefABCDEF";

fn unknown_character(row: &Row, x: usize) -> FormatError {
    let found = row.text[x..].chars().next().unwrap_or_default();
    let message = format!(
        "{found:?} is not a tile; use # wall, . floor, ~ water, + door, / open door, S start, \
         G goal, a-f keys or A-F their doors"
    );
    complaint(row, x, message)
}

fn complaint(row: &Row, x: usize, message: String) -> FormatError {
    Problem::Malformed(message).at(row.line, row.column + x)
}

/// Where the letters of a map stand.
#[derive(Default)]
struct Letters {
    start: Option<IVec2>,
    goal: Option<IVec2>,
    keys: [Option<IVec2>; MAX_LOCKS],
    gates: [Vec<IVec2>; MAX_LOCKS],
}

impl Letters {
    /// Notes the letter at `x` in `row`, and returns the tile under it.
    #[cold]
    fn read(&mut self, row: &Row, x: usize, y: i32) -> Result<Tile, FormatError> {
        let (letter, pos) = (row.text.as_bytes()[x], IVec2::new(x as i32, y));
        let (slot, what) = match letter {
            b'S' => (&mut self.start, "start"),
            b'G' => (&mut self.goal, "goal"),
            b'a'..=b'f' => (&mut self.keys[usize::from(letter - b'a')], "key"),
            b'A'..=b'F' => {
                self.gates[usize::from(letter - b'A')].push(pos);
                return Ok(Tile::Locked);
            }
            _ => return Err(unknown_character(row, x)),
        };
        if slot.replace(pos).is_some() {
            let message = format!("this is a second {what} `{}`; keep one", letter as char);
            return Err(complaint(row, x, message));
        }
        Ok(Tile::Floor)
    }

    fn place_on(self, layout: &mut Layout) -> Result<(), Problem> {
        let missing = |what: &str, letter: char| Problem::Flawed {
            flaw: Flaw::NoEnds,
            advice: format!("the map has no {what}; mark a tile with `{letter}`"),
        };
        let start = self.start.ok_or_else(|| missing("start", 'S'))?;
        let goal = self.goal.ok_or_else(|| missing("goal", 'G'))?;
        layout.ends = Some((start, goal));
        let locks = self.keys.into_iter().zip(self.gates);
        layout.locks = (locks.filter_map(|(key, gate)| Some(Lock { key: key?, gate }))).collect();
        Ok(())
    }
}

/// Finds a flaw's tile in `text`, whose first row is row `top` of the map.
fn explain(flaw: Flaw, text: &str, top: i32) -> FormatError {
    let (Flaw::Unreachable(pos) | Flaw::NoKey(pos) | Flaw::NoGate(pos) | Flaw::KeyLockedAway(pos)) =
        flaw
    else {
        return Problem::from(Error::from(flaw)).into();
    };
    let row = text_rows::rows(text).nth((top - pos.y) as usize);
    let (row, x) = (row.expect("the flaw is on the map"), pos.x as usize);
    let found = char::from(row.text.as_bytes()[x]);
    let (key, door) = (found.to_ascii_lowercase(), found.to_ascii_uppercase());
    let advice = match flaw {
        Flaw::NoKey(_) => format!("the door `{door}` has no key; add `{key}`, or make it a `+`"),
        Flaw::NoGate(_) => format!("the key `{key}` has no door; add `{door}`, or remove the key"),
        Flaw::KeyLockedAway(_) => format!(
            "the key `{key}` lies behind a door that cannot be opened first; move it nearer the \
             start"
        ),
        _ if found == 'G' => {
            "the goal cannot be reached from the start; open a way with no diagonal step".into()
        }
        _ => "this tile cannot be reached from the start; open a way with no diagonal step, or \
              fill it with `#`"
            .into(),
    };
    Problem::Flawed { flaw, advice }.at(row.line, row.column + x)
}
