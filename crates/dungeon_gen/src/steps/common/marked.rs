//! What vaults, furniture and the `drawing` step share: a drawing with markers.

use std::collections::BTreeMap;

use crate::{
    draft::check_tag,
    drawing::{Drawn, Fault, Legend, Reader},
    grid::Tile,
    level::{Spawn, Terrain},
};

/// Reads a drawing in which `markers`, and the characters of `also`, stand on floor. Only the
/// latter are left as marks.
pub(crate) fn read_marked(
    text: &str,
    markers: &BTreeMap<char, String>,
    legend: &Legend,
    terrains: &[Terrain],
    also: &str,
    max_side: u32,
) -> Result<Drawn, Fault> {
    for (&glyph, tag) in markers {
        check_tag("markers", tag).map_err(|error| Fault::new(error.advice))?;
        if Tile::from_glyph(glyph).is_some() || legend.contains_key(&glyph) {
            return Err(Fault::new(format!(
                "the marker {glyph:?} is a tile; use a character other than # . + ~ and those of `legend`"
            )));
        }
    }
    let reader = Reader {
        legend,
        terrains,
        is_mark: &|glyph| markers.contains_key(&glyph) || also.contains(glyph),
        or_else: "as in `legend: {'x': wall}`; if it is floor with a spawn point, list it in `markers`",
        max_side,
        slant: None,
    };
    let mut drawn = reader.read(text)?;
    let points = drawn.marks.iter().filter_map(|(pos, glyph)| {
        Some(Spawn {
            pos: *pos,
            tag: markers.get(glyph)?.clone(),
        })
    });
    drawn.layout.spawns.extend(points);
    drawn.marks.retain(|mark| !markers.contains_key(&mark.1));
    Ok(drawn)
}

/// Reads a map from characters, whether they are written `'$'` or `"$"`.
#[cfg(feature = "serde")]
pub(crate) fn by_glyph<'de, D, V>(deserializer: D) -> Result<BTreeMap<char, V>, D::Error>
where
    D: serde::Deserializer<'de>,
    V: serde::Deserialize<'de>,
{
    use serde::Deserialize;

    #[derive(Deserialize, PartialEq, Eq, PartialOrd, Ord)]
    #[serde(untagged, expecting = "expected one character, such as '$'")]
    enum Glyph {
        One(char),
    }

    let map = BTreeMap::<Glyph, V>::deserialize(deserializer)?;
    Ok(map
        .into_iter()
        .map(|(Glyph::One(glyph), value)| (glyph, value))
        .collect())
}
