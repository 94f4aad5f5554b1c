//! Why a run ends early.

use std::{fmt::Display, io, path::Path, process::ExitCode};

use dungeon_gen::{format::FormatError, picture::PictureError};

#[derive(Debug, thiserror::Error)]
pub enum Failure {
    /// The arguments make no sense together.
    #[error("{0}")]
    Usage(String),
    /// They do, but the work could not be done.
    #[error("{0}")]
    Failed(String),
    /// Whoever read our output, such as `head`, has had enough.
    #[error("the pipe is closed")]
    ClosedPipe,
}

impl Failure {
    pub fn usage(message: impl Into<String>) -> Self {
        Self::Usage(message.into())
    }

    pub fn in_file(path: &Path, cause: impl Display) -> Self {
        Self::Failed(format!("{}: {cause}", path.display()))
    }

    pub fn writing(path: &Path, error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Self::ClosedPipe,
            _ => Self::Failed(format!("cannot write {}: {error}", path.display())),
        }
    }

    /// 2 is also what clap gives for arguments that it refuses.
    pub fn status(&self) -> ExitCode {
        match self {
            Self::Usage(_) => ExitCode::from(2),
            _ => ExitCode::FAILURE,
        }
    }
}

impl From<FormatError> for Failure {
    fn from(error: FormatError) -> Self {
        Self::Failed(error.to_string())
    }
}

impl From<PictureError> for Failure {
    fn from(error: PictureError) -> Self {
        Self::Failed(error.to_string())
    }
}
