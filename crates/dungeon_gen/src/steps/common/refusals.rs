//! The errors that several steps give.

use crate::error::StepError;

/// Each point carries a copy of its tag.
const MAX_TAG_BYTES: usize = 256;

pub(crate) fn not_connected() -> StepError {
    let advice = "the floor is in separate parts; add a `connect` step after the digging";
    StepError::new("steps", advice)
}

/// Checks the `min_size` and `max_size` of a step that makes rooms or lakes.
pub(crate) fn size_range(min: u32, max: u32, smallest: u32) -> Result<(i32, i32), StepError> {
    const LARGEST: u32 = 256;
    StepError::require("min_size", min, smallest..=LARGEST)?;
    StepError::require("max_size", max, min..=LARGEST)?;
    Ok((min as i32, max as i32))
}

pub(crate) fn check_tag(parameter: &'static str, tag: &str) -> Result<(), StepError> {
    if tag.len() <= MAX_TAG_BYTES {
        return Ok(());
    }
    let advice = format!(
        "a name of {} bytes is too long; use at most {MAX_TAG_BYTES}",
        tag.len()
    );
    Err(StepError::new(parameter, advice))
}
