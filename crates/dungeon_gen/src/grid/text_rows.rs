//! Grids as people type them, for maps and vaults alike.

/// One row of a typed grid.
pub(crate) struct Row<'a> {
    /// The line that it stands on, from 1.
    pub line: usize,
    /// The column of its first character, from 1.
    pub column: usize,
    pub text: &'a str,
}

/// The rows of `text` without the byte-order mark, line ends, indentation, trailing spaces and
/// blank lines around them. A blank line between rows comes out as an empty row.
pub(crate) fn rows(text: &str) -> impl Iterator<Item = Row<'_>> + Clone {
    let lines = text.trim_start_matches('\u{feff}').trim_end().lines();
    let rows = lines.zip(1..).map(|(text, line)| Row {
        line,
        column: text.chars().take_while(|c| c.is_whitespace()).count() + 1,
        text: text.trim(),
    });
    rows.skip_while(|row| row.text.is_empty())
}
