//! Why a file cannot be read or written.

use std::fmt;

use crate::{
    drawing::Fault,
    error::{Error, Flaw},
};

/// Why a map or recipe cannot be read or written, and where in the file.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct FormatError {
    /// The character at fault, if there is one.
    pub place: Option<Place>,
    /// What is wrong.
    pub problem: Problem,
}

/// A place in a file, as an editor counts it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    /// From 1.
    pub line: usize,
    /// From 1.
    pub column: usize,
}

/// What is wrong with a file.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Problem {
    /// The file has more than this many bytes.
    #[error("the file is longer than the limit of {} MiB", .0 >> 20)]
    TooLong(usize),
    /// The file does not follow its format. The text says what would work.
    #[error("{0}")]
    Malformed(String),
    /// The file is well formed, but what it shows is no valid map.
    #[error("{advice}")]
    Flawed {
        /// The rule that is broken, with the tile that breaks it.
        flaw: Flaw,
        /// The same in the terms of the file.
        advice: String,
    },
    /// The recipe holds the [`CustomStep`](crate::CustomStep) of this name.
    #[error(
        "the custom step `{0}` cannot be written to a file; register it and name it there, or add it after loading"
    )]
    CustomStep(String),
}

impl Problem {
    pub(super) fn at(self, line: usize, column: usize) -> FormatError {
        FormatError {
            place: Some(Place { line, column }),
            problem: self,
        }
    }

    /// Refuses `text` if it has more than `limit` bytes.
    pub(super) fn limit(text: &str, limit: usize) -> Result<(), Self> {
        if text.len() > limit {
            return Err(Self::TooLong(limit));
        }
        Ok(())
    }
}

impl From<Error> for Problem {
    fn from(error: Error) -> Self {
        let advice = error.to_string();
        match error {
            Error::Invalid(flaw) => Self::Flawed { flaw, advice },
            _ => Self::Malformed(advice),
        }
    }
}

impl From<Problem> for FormatError {
    fn from(problem: Problem) -> Self {
        let place = None;
        Self { place, problem }
    }
}

impl From<Fault> for FormatError {
    fn from(Fault { advice, place }: Fault) -> Self {
        let place = place.map(|(line, column)| Place { line, column });
        Self {
            place,
            problem: Problem::Malformed(advice),
        }
    }
}

/// `error`, unless `text` is the file of an editor, which is then named instead.
pub(super) fn foreign(text: &str, error: FormatError) -> FormatError {
    let head = &text[..text.floor_char_boundary(4096)];
    let editors = [
        ("a Tiled map (TMX)", head.contains("<map ")),
        ("a Tiled tileset", head.contains("<tileset ")),
        (
            "an LDtk project",
            head.contains("\"LDtk") || head.contains("\"jsonVersion\""),
        ),
        (
            "a Tiled map",
            head.contains("\"compressionlevel\"") || text.contains("\"tiledversion\""),
        ),
    ];
    let Some((editor, _)) = editors.into_iter().find(|&(_, is_its)| is_its) else {
        return error;
    };
    let advice = format!(
        "this is {editor}, which is no map or recipe of ours; to use it as a room, name it as a `file` in a recipe"
    );
    Problem::Malformed(advice).into()
}

impl fmt::Display for FormatError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(Place { line, column }) = self.place {
            write!(f, "line {line}, column {column}: ")?;
        }
        self.problem.fmt(f)
    }
}
