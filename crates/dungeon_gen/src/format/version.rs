//! The field that every recipe and JSON map begins with.

use serde::{Deserialize, Serialize};

/// A version of the formats that can be read. It is written first, so a newer file is refused for
/// its version and not for whatever is new in it.
#[derive(Clone, Copy, Deserialize, Serialize)]
#[serde(try_from = "u32")]
#[serde(into = "u32")]
pub(super) struct Version<const NEWEST: u32>(pub u32);

impl<const NEWEST: u32> From<Version<NEWEST>> for u32 {
    fn from(version: Version<NEWEST>) -> Self {
        version.0
    }
}

impl<const NEWEST: u32> TryFrom<u32> for Version<NEWEST> {
    type Error = String;

    fn try_from(found: u32) -> Result<Self, String> {
        if (1..=NEWEST).contains(&found) {
            return Ok(Self(found));
        }
        Err(format!(
            "the file has format version {found}, and this release of dungeon_gen reads up to version {NEWEST}"
        ))
    }
}
