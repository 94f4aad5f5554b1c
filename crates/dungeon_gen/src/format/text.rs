//! Maps as text.

use std::{fmt, str::FromStr};

use glam::IVec2;

use super::{FormatError, MAX_MAP_BYTES, Problem, foreign, glyphs};
use crate::{
    MAX_LOCKS, MAX_SIDE,
    drawing::{Drawn, Fault, Legend, Pockets, Reader, Slant, rows},
    error::{Error, Flaw},
    grid::{Bits, Tile},
    level::{Layout, Lock, Map},
};

/// The [text format](crate::format), with no line end after the last row. Rooms, terrain and spawn
/// points do not show.
impl fmt::Display for Layout {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [width, height] = self.size().as_usizevec2().to_array();
        let mut text = Vec::with_capacity((width + 1) * height);
        for row in self.rows().rev() {
            text.extend(row.iter().map(|&tile| glyphs::typed_glyph(tile)));
            text.push(b'\n');
        }
        text.pop();
        for (pos, mark) in marks(&self.at_zero()) {
            let [x, y] = pos.as_usizevec2().to_array();
            text[(height - 1 - y) * (width + 1) + x] = mark;
        }
        f.write_str(str::from_utf8(&text).expect("glyphs are ASCII"))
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

/// Reads and checks a map in the [text format](crate::format). A byte-order mark, CRLF, common
/// indentation, trailing spaces and blank lines around the map make no difference.
impl FromStr for Map {
    type Err = FormatError;

    fn from_str(text: &str) -> Result<Self, FormatError> {
        Self::from_text(text, &Legend::new(), None)
    }
}

impl Map {
    /// As `text.parse()`, for a map that uses other characters or has floor out of reach.
    ///
    /// ```
    /// use dungeon_gen::{Legend, Map, Pockets, Symbol};
    ///
    /// let legend = Legend::from([('x', Symbol::Wall)]);
    /// let map = Map::from_text("S.x.G", &legend, Some(Pockets::Connect))?;
    /// assert_eq!(map.to_string(), "S...G");
    /// # Ok::<(), dungeon_gen::format::FormatError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// With line and column, if `text` is no valid map or is past the limits.
    pub fn from_text(
        text: &str,
        legend: &Legend,
        pockets: Option<Pockets>,
    ) -> Result<Self, FormatError> {
        Problem::limit(text, MAX_MAP_BYTES)?;
        let read = |slant| read(text, legend, pockets, slant).map_err(|error| foreign(text, error));
        let (_, is_in_doubt) = rows(text, MAX_SIDE as usize, Slant::Meant);
        if !is_in_doubt {
            return read(None);
        }
        // Where only one reading is a map, that is the one that was meant.
        match [Slant::Accidental, Slant::Meant].map(|slant| read(Some(slant))) {
            [Ok(_), Ok(_)] => read(None),
            [Err(_), Ok(map)] => Ok(map),
            [straight, Err(_)] => straight,
        }
    }
}

fn read(
    text: &str,
    legend: &Legend,
    pockets: Option<Pockets>,
    slant: Option<Slant>,
) -> Result<Map, FormatError> {
    let reader = Reader {
        legend,
        terrains: &[],
        is_mark: &|glyph| matches!(glyph, 'S' | 'G' | '/' | 'a'..='f' | 'A'..='F'),
        or_else: "or use # . ~ + / (open door), ? (secret door), S, G, a-f (keys) or A-F (their doors)",
        max_side: MAX_SIDE,
        slant,
    };
    let mut drawn = reader.read(text)?;
    let (start, goal) = ends(&drawn)?;
    let from_start = Bits::of(&drawn.layout, [drawn.layout.cell(start)]);
    if let Some(pockets) = pockets {
        let all = Bits::all(&drawn.layout);
        let rim = all
            .clone()
            .without(&Bits::rect(&drawn.layout, drawn.layout.bounds().grow(-1)));
        // The outer wall is dug through only where there is no other way.
        drawn.settle(&from_start, &all.clone().without(&rim), pockets);
        drawn.settle(&from_start, &all, pockets);
    }
    drawn.layout.ends = Some((start, goal));
    place_doors_and_keys(&mut drawn)?;
    Map::check(&mut drawn.layout).map_err(|flaw| explain(flaw, &drawn, &from_start))?;
    Ok(Map::checked(drawn.layout, 0, 0))
}

/// The one tile marked `letter`, which stands for `what`.
fn only(drawn: &Drawn, letter: char, what: &str) -> Result<Option<IVec2>, Fault> {
    let mut found = drawn
        .marks
        .iter()
        .filter(|mark| mark.1 == letter)
        .map(|mark| mark.0);
    let first = found.next();
    let second =
        |pos| Err(drawn.fault(pos, format!("this is a second {what} `{letter}`; keep one")));
    found.next().map_or(Ok(first), second)
}

fn ends(drawn: &Drawn) -> Result<(IVec2, IVec2), FormatError> {
    let find = |letter, what| -> Result<IVec2, FormatError> {
        let advice = format!("the map has no {what}; mark a tile with `{letter}`");
        Ok(only(drawn, letter, what)?.ok_or(Problem::Flawed {
            flaw: Flaw::NoEnds,
            advice,
        })?)
    };
    Ok((find('S', "start")?, find('G', "goal")?))
}

fn place_doors_and_keys(drawn: &mut Drawn) -> Result<(), Fault> {
    let mut gates: [Vec<IVec2>; MAX_LOCKS] = Default::default();
    for &(pos, glyph) in &drawn.marks {
        let cell = drawn.layout.cell(pos);
        match glyph {
            '/' => drawn.layout.grid[cell] = Tile::OpenDoor,
            'A'..='F' => {
                drawn.layout.grid[cell] = Tile::Locked;
                gates[glyph as usize - 'A' as usize].push(pos);
            }
            _ => {}
        }
    }
    for (letter, gate) in ('a'..).zip(gates) {
        let key = only(drawn, letter, "key")?;
        drawn.layout.locks.extend(key.map(|key| Lock {
            key,
            gate,
            optional: false,
        }));
    }
    Ok(())
}

/// Finds a flaw's tile in the text.
fn explain(flaw: Flaw, drawn: &Drawn, from_start: &Bits) -> FormatError {
    let letters = |pos| {
        let found = drawn
            .marks
            .iter()
            .find(|mark| mark.0 == pos)
            .map_or('?', |mark| mark.1);
        (found.to_ascii_lowercase(), found.to_ascii_uppercase())
    };
    let fault = match flaw {
        Flaw::NoKey(pos) => {
            let (key, door) = letters(pos);
            drawn.fault(
                pos,
                format!("the door `{door}` has no key; add `{key}`, or make it a `+`"),
            )
        }
        Flaw::NoGate(pos) => {
            let (key, door) = letters(pos);
            drawn.fault(
                pos,
                format!("the key `{key}` has no door; add `{door}`, or remove the key"),
            )
        }
        Flaw::KeyLockedAway(pos) => {
            let (key, _) = letters(pos);
            drawn.fault(pos, format!("the key `{key}` lies behind a door that cannot be opened first; move it nearer the start"))
        }
        Flaw::NotOnFloor(pos) => {
            drawn.fault(pos, "the goal lies in a pocket; set `pockets` to connect")
        }
        _ => match drawn.find_pocket(from_start, "the start") {
            Some(fault) => fault,
            None => return Problem::from(Error::from(flaw)).into(),
        },
    };
    let (line, column) = fault.place.unwrap_or_default();
    Problem::Flawed {
        flaw,
        advice: fault.advice,
    }
    .at(line, column)
}
