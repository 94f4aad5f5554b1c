//! The errors that several steps give.

use crate::error::StepError;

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
