//! The field that every recipe and JSON map begins with.

use serde::{Deserialize, Serialize};

/// A version of the formats that can be read. It is written first, so a newer file is refused for
/// its version and not for whatever is new in it.
#[derive(Clone, Copy, Deserialize, Serialize)]
#[serde(try_from = "u32")]
#[serde(into = "u32")]
pub(super) struct Version(u32);

impl Version {
    pub const CURRENT: Self = Self(1);
}

impl From<Version> for u32 {
    fn from(version: Version) -> Self {
        version.0
    }
}

impl TryFrom<u32> for Version {
    type Error = String;

    fn try_from(found: u32) -> Result<Self, String> {
        let known = Self::CURRENT.0;
        if found == known {
            return Ok(Self(found));
        }
        Err(format!(
            "the file has format version {found}, and this release of dungeon_gen reads version \
             {known}"
        ))
    }
}
