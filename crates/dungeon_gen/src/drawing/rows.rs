//! Telling a drawing's indentation from its shape.

/// One row of a drawing.
#[derive(Clone, Copy)]
pub(crate) struct Row<'a> {
    /// The line that it stands on, from 1.
    pub line: usize,
    /// The column of its first character, from 1.
    pub column: usize,
    pub text: &'a str,
}

/// What rows of one length mean by being indented unevenly.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Slant {
    Meant,
    Accidental,
}

/// The rows of `text` without the byte-order mark, line ends, trailing spaces, blank lines around
/// them and the indentation that they share. It stops after `most` of them.
///
/// Also says whether the reading rests on `slant`.
pub(crate) fn rows(text: &str, most: usize, slant: Slant) -> (Vec<Row<'_>>, bool) {
    let lines = text
        .trim_start_matches('\u{feff}')
        .trim_end()
        .lines()
        .map(str::trim_end);
    let lines: Vec<_> = lines
        .zip(1..)
        .skip_while(|(text, _)| text.is_empty())
        .take(most)
        .collect();
    let drawn = || {
        lines
            .iter()
            .map(|(text, _)| *text)
            .filter(|text| !text.is_empty())
    };
    let indents: Vec<&str> = drawn().map(indent).collect();
    let shared = indents
        .iter()
        .copied()
        .reduce(common_start)
        .unwrap_or_default();

    let mut widths = drawn().map(|text| text.trim_start().chars().count());
    let is_uneven = indents.iter().any(|&indent| indent != shared);
    let could_be_straight = is_uneven
        && widths
            .next()
            .is_some_and(|first| widths.all(|width| width == first));
    let is_in_doubt = could_be_straight && !is_a_slip(&indents, lines[0].1 == 1);
    let is_straight = could_be_straight && (!is_in_doubt || slant == Slant::Accidental);

    let rows = lines.iter().map(|&(text, line)| {
        let margin = if is_straight || text.is_empty() {
            indent(text)
        } else {
            shared
        };
        Row {
            line,
            column: margin.chars().count() + 1,
            text: &text[margin.len()..],
        }
    });
    (rows.collect(), is_in_doubt)
}

/// Nobody draws with tabs, or by shifting one row of many. And a first row may well follow its
/// opening quote.
fn is_a_slip(indents: &[&str], starts_at_once: bool) -> bool {
    let strays = |usual: &str| indents.iter().filter(|&&indent| indent != usual).count();
    indents.iter().any(|indent| indent.contains('\t'))
        || (indents.len() > 2 || starts_at_once) && strays(indents[0]).min(strays(indents[1])) == 1
}

fn indent(text: &str) -> &str {
    &text[..text.len() - text.trim_start().len()]
}

fn common_start<'a>(a: &'a str, b: &str) -> &'a str {
    let same = a.chars().zip(b.chars()).take_while(|(a, b)| a == b);
    &a[..same.map(|(c, _)| c.len_utf8()).sum()]
}
