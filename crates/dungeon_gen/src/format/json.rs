//! Maps as JSON.

use std::{fmt, io};

use glam::{IVec2, UVec2};
use serde::{
    Deserialize, Deserializer, Serialize, Serializer,
    de::{self, SeqAccess, Visitor},
    ser,
};

use super::{FormatError, MAX_MAP_BYTES, Problem, foreign, glyphs, version::Version};
use crate::{
    MAX_SIDE, MAX_TERRAINS,
    error::{Error, Flaw},
    grid::{Bits, Tile, TileRect},
    level::{Layout, Lock, Map, Passage, Room, Spawn, Terrain, TerrainLayer},
};

impl Map {
    /// The whole map as JSON, with one row or feature a line.
    ///
    /// ```
    /// use dungeon_gen::{Map, Recipe};
    ///
    /// let map = Recipe::cave().generate(u64::MAX)?;
    /// assert_eq!(Map::from_json(&map.to_json()?)?, map);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If it would be too long to read back, which takes millions of spawn points or edits, or if it is a
    /// [window](crate::Endless::window).
    pub fn to_json(&self) -> Result<String, FormatError> {
        let mut json = Vec::with_capacity(self.cell_count() + 8 * self.size().y as usize + 256);
        let mut serializer = serde_json::Serializer::with_formatter(&mut json, Lines::default());
        let written = self.serialize(&mut serializer);
        written.map_err(|error| Problem::Malformed(error.to_string()))?;
        let json = String::from_utf8(json).expect("JSON is UTF-8");
        Problem::limit(&json, MAX_MAP_BYTES)?;
        Ok(json)
    }

    /// Reads what [`Map::to_json`] writes. The map is checked as it was before its edits.
    ///
    /// # Errors
    ///
    /// If `json` is no valid map or is past the limits.
    pub fn from_json(json: &str) -> Result<Self, FormatError> {
        if is_list(json) {
            return Err(Problem::Malformed("the file holds a list and not one map".into()).into());
        }
        Ok(parse::<MapFile>(json)?.into_map()?)
    }

    /// Reads a JSON list of maps, or one map.
    ///
    /// # Errors
    ///
    /// As [`Map::from_json`].
    pub fn list_from_json(json: &str) -> Result<Vec<Self>, FormatError> {
        if is_list(json) {
            parse(json)
        } else {
            Ok(vec![Self::from_json(json)?])
        }
    }
}

fn is_list(json: &str) -> bool {
    json.trim_start_matches('\u{feff}')
        .trim_start()
        .starts_with('[')
}

fn parse<T: de::DeserializeOwned>(json: &str) -> Result<T, FormatError> {
    Problem::limit(json, MAX_MAP_BYTES)?;
    serde_json::from_str(json.trim_start_matches('\u{feff}')).map_err(|error| {
        let (line, column) = (error.line(), error.column());
        let message = error.to_string();
        let message = message.trim_end_matches(&format!(" at line {line} column {column}"));
        foreign(
            json,
            Problem::Malformed(message.into()).at(line, column.max(1)),
        )
    })
}

impl Serialize for Map {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if self.is_window() {
            return Err(ser::Error::custom(
                "a window of an endless world is no whole map; keep its recipe and seed instead",
            ));
        }
        if serializer.is_human_readable() {
            return MapFile::new(self).serialize(serializer);
        }
        // Formats without field names could not tell the versions apart.
        self.to_json()
            .map_err(ser::Error::custom)?
            .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Map {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if !deserializer.is_human_readable() {
            return Self::from_json(&String::deserialize(deserializer)?).map_err(de::Error::custom);
        }
        let file = MapFile::deserialize(deserializer)?;
        file.into_map().map_err(de::Error::custom)
    }
}

/// A map as serde sees it.
#[derive(Deserialize, Serialize)]
#[serde(rename = "Map", expecting = "one map", deny_unknown_fields)]
struct MapFile {
    /// 1 if that version can hold the map.
    version: Version<2>,
    /// A string, because JavaScript rounds numbers past 2^53.
    #[serde(deserialize_with = "seed")]
    seed: String,
    #[serde(default)]
    floor: u32,
    size: UVec2,
    start: IVec2,
    goal: IVec2,
    /// As generated, so that the map can be checked whatever its edits did. Bottom row first.
    #[serde(deserialize_with = "rows")]
    tiles: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    terrain_kinds: Vec<Terrain>,
    /// As `tiles`, with a letter for each kind.
    #[serde(
        default,
        deserialize_with = "rows",
        skip_serializing_if = "Vec::is_empty"
    )]
    terrain: Vec<String>,
    #[serde(default)]
    rooms: Vec<RoomFile>,
    /// For other programs: the tiles say as much.
    #[serde(default)]
    doors: Vec<DoorFile>,
    #[serde(default)]
    locks: Vec<LockFile>,
    #[serde(default)]
    spawns: Vec<SpawnFile>,
    #[serde(default)]
    edits: Vec<EditFile>,
}

#[derive(Deserialize, Serialize)]
#[serde(expecting = "a room", deny_unknown_fields)]
struct RoomFile {
    /// The bottom-left tile of its bounds.
    pos: IVec2,
    size: IVec2,
    /// A `1` or `0` for each tile of the bounds.
    shape: Option<String>,
    vault: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    name: Option<Option<String>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    tags: Option<Vec<String>>,
}

#[derive(Deserialize, Serialize)]
#[serde(expecting = "a door", deny_unknown_fields)]
struct DoorFile {
    pos: IVec2,
    #[serde(with = "PassageFile")]
    passage: Passage,
}

#[derive(Deserialize, Serialize)]
#[serde(remote = "Passage", rename_all = "snake_case")]
enum PassageFile {
    NorthSouth,
    EastWest,
}

#[derive(Deserialize, Serialize)]
#[serde(expecting = "a lock", deny_unknown_fields)]
struct LockFile {
    key: IVec2,
    gate: Vec<IVec2>,
    /// For other programs: reading works it out.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    optional: Option<bool>,
}

#[derive(Deserialize, Serialize)]
#[serde(expecting = "a spawn point", deny_unknown_fields)]
struct SpawnFile {
    pos: IVec2,
    tag: String,
}

#[derive(Deserialize, Serialize)]
#[serde(expecting = "an edit", deny_unknown_fields)]
struct EditFile {
    pos: IVec2,
    tile: char,
}

impl MapFile {
    fn new(map: &Map) -> Self {
        let is_new = |tile| matches!(tile, Tile::Secret | Tile::Barred | Tile::Solid);
        let is_version_2 = map
            .rooms()
            .iter()
            .any(|room| room.name.is_some() || !room.tags.is_empty())
            || map.terrain.is_some()
            || map.locks().iter().any(|lock| lock.optional)
            || !Bits::matching(map, is_new).is_empty()
            || map.edits().any(|edit| is_new(edit.was));
        let mut edits = map.edits().peekable();
        let tiles = map.rows().zip(0..).map(|(row, y)| {
            let on_row = std::iter::from_fn(|| edits.next_if(|edit| edit.pos.y == y));
            glyphs::line(
                row,
                on_row.map(|edit| (edit.pos.x, glyphs::glyph(edit.was))),
            )
        });
        let doors = map.doors().map(|door| DoorFile {
            pos: door.pos,
            passage: door.passage,
        });
        let locks = (map.locks().iter().cloned()).map(
            |Lock {
                 key,
                 gate,
                 optional,
             }| LockFile {
                key,
                gate,
                optional: is_version_2.then_some(optional),
            },
        );
        let spawns =
            (map.spawns().iter().cloned()).map(|Spawn { pos, tag }| SpawnFile { pos, tag });
        let edits = map.edits().map(|edit| EditFile {
            pos: edit.pos,
            tile: glyphs::glyph(edit.now).into(),
        });
        Self {
            version: Version(1 + u32::from(is_version_2)),
            seed: map.seed().to_string(),
            floor: map.floor(),
            size: map.size(),
            start: map.start(),
            goal: map.goal(),
            tiles: tiles.collect(),
            terrain_kinds: map.terrains().to_vec(),
            terrain: terrain_rows(map),
            rooms: map
                .rooms()
                .iter()
                .map(|room| RoomFile::new(room, is_version_2))
                .collect(),
            doors: doors.collect(),
            locks: locks.collect(),
            spawns: spawns.collect(),
            edits: edits.collect(),
        }
    }

    fn into_map(self) -> Result<Map, Problem> {
        let seed = self.seed.parse().map_err(|_| {
            Problem::Malformed(format!("`seed` must be a number from 0 to {}", u64::MAX))
        })?;
        let mut layout = read_tiles(self.size, self.tiles)?;
        read_terrain(&mut layout, self.terrain_kinds, &self.terrain)?;
        layout.ends = Some((self.start, self.goal));
        let rooms = self.rooms.into_iter().map(RoomFile::into_room);
        layout.rooms = rooms.collect::<Result<_, _>>()?;
        let (locks, spawns) = (self.locks.into_iter(), self.spawns.into_iter());
        layout.locks = (locks.map(|LockFile { key, gate, .. }| Lock {
            key,
            gate,
            optional: false,
        }))
        .collect();
        layout.spawns = (spawns.map(|SpawnFile { pos, tag }| Spawn { pos, tag })).collect();
        Map::check(&mut layout).map_err(|flaw| match flaw {
            Flaw::Unreachable(pos) => Problem::Flawed {
                flaw,
                advice: format!(
                    "the tile {pos} cannot be reached from the start; a change that blocks the way \
                     belongs in `edits`"
                ),
            },
            _ => Error::from(flaw).into(),
        })?;
        let mut map = Map::checked(layout, seed, self.floor);
        for EditFile { pos, tile } in self.edits {
            let tile = u8::try_from(tile).ok().and_then(glyphs::tile);
            map.set_tile(pos, tile.ok_or_else(|| not_a_tile("edits", pos))?)?;
        }
        Ok(map)
    }
}

impl RoomFile {
    fn new(room: &Room, is_version_2: bool) -> Self {
        let digit = |&inside| if inside { '1' } else { '0' };
        Self {
            pos: room.bounds.min,
            size: room.bounds.size(),
            shape: (!room.shape.is_empty()).then(|| room.shape.iter().map(digit).collect()),
            vault: room.vault.clone(),
            name: is_version_2.then(|| room.name.clone()),
            tags: is_version_2.then(|| room.tags.clone()),
        }
    }

    fn into_room(self) -> Result<Room, Error> {
        let digits = self.shape.unwrap_or_default().into_bytes();
        if !digits.iter().all(|digit| b"01".contains(digit)) {
            return Err(Flaw::BadRoom(self.pos).into());
        }
        Ok(Room {
            bounds: TileRect::new(self.pos, self.size),
            shape: digits.into_iter().map(|digit| digit == b'1').collect(),
            vault: self.vault,
            name: self.name.flatten(),
            tags: self.tags.unwrap_or_default(),
        })
    }
}

/// Allocates nothing on the word of `size` alone.
fn read_tiles(size: UVec2, rows: Vec<String>) -> Result<Layout, Problem> {
    Layout::check_size(size)?;
    let [width, height] = size.as_usizevec2().to_array();
    if rows.len() != height {
        return Err(Problem::Malformed(format!(
            "`size` says {height} rows, but `tiles` has {}",
            rows.len()
        )));
    }
    if let Some(y) = rows.iter().position(|row| row.len() != width) {
        return Err(Problem::Malformed(format!(
            "`size` says {width} tiles a row, but `tiles[{y}]` has {} bytes",
            rows[y].len()
        )));
    }
    let mut layout = Layout::new(size)?;
    for (row, y) in rows.into_iter().zip(0..) {
        let span = layout.row(y);
        for ((cell, byte), x) in layout.grid[span].iter_mut().zip(row.bytes()).zip(0..) {
            *cell = glyphs::tile(byte).ok_or_else(|| not_a_tile("tiles", IVec2::new(x, y)))?;
        }
    }
    Ok(layout)
}

const TERRAIN_LETTERS: &[u8; MAX_TERRAINS + 1] =
    b".abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";

fn terrain_rows(layout: &Layout) -> Vec<String> {
    let Some(layer) = &layout.terrain else {
        return Vec::new();
    };
    let letter = |&number: &u8| char::from(TERRAIN_LETTERS[usize::from(number)]);
    layout
        .spans(layout.bounds())
        .map(|row| layer.cells[row].iter().map(letter).collect())
        .collect()
}

fn read_terrain(layout: &mut Layout, kinds: Vec<Terrain>, rows: &[String]) -> Result<(), Problem> {
    if kinds.is_empty() && rows.is_empty() {
        return Ok(());
    }
    let letters = TERRAIN_LETTERS
        .get(..=kinds.len())
        .ok_or(Error::from(Flaw::TooManyTerrains))?;
    if rows.len() != layout.size().y as usize
        || rows.iter().any(|row| row.len() != layout.size().x as usize)
    {
        return Err(Problem::Malformed(
            "`terrain` must have the size of `tiles`".into(),
        ));
    }
    let mut cells = vec![0; layout.cell_count()];
    for (cell, letter) in layout
        .spans(layout.bounds())
        .flatten()
        .zip(rows.iter().flat_map(|row| row.bytes()))
    {
        let number = letters.iter().position(|&it| it == letter).ok_or_else(|| {
            Problem::Malformed(format!("`terrain` has no kind at {}; use . or a letter for each of `terrain_kinds`, from a", layout.pos(cell)))
        });
        cells[cell] = number? as u8;
    }
    layout.terrain = Some(Box::new(TerrainLayer { kinds, cells }));
    Ok(())
}

fn not_a_tile(field: &str, pos: IVec2) -> Problem {
    Problem::Malformed(format!(
        "`{field}` has no tile at {pos}; use one of # . ~ + / = ? | o"
    ))
}

/// Takes a number too, as people and programs other than JavaScript write it.
fn seed<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    #[derive(Deserialize)]
    #[serde(
        untagged,
        expecting = "`seed` must be a whole number, 0 or more, or that in quotes"
    )]
    enum Seed {
        Text(String),
        Number(u64),
    }

    Ok(match Seed::deserialize(deserializer)? {
        Seed::Text(text) => text,
        Seed::Number(number) => number.to_string(),
    })
}

/// Stops at the limit: an empty row is three bytes in the file and eight times that in memory.
fn rows<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<String>, D::Error> {
    struct Rows;

    impl<'de> Visitor<'de> for Rows {
        type Value = Vec<String>;

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            write!(f, "a list of at most {MAX_SIDE} rows")
        }

        fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Self::Value, A::Error> {
            let mut rows = Vec::new();
            while let Some(row) = list.next_element()? {
                rows.push(row);
                if rows.len() > MAX_SIDE as usize {
                    return Err(de::Error::invalid_length(rows.len(), &self));
                }
            }
            Ok(rows)
        }
    }

    deserializer.deserialize_seq(Rows)
}

/// Starts a line for each field of the map and for each row or feature in its lists, so that the
/// file can be read and compared. The usual pretty printer takes four lines for a position.
#[derive(Default)]
struct Lines {
    depth: u32,
    in_broken_list: bool,
}

impl Lines {
    fn begin_item<W: io::Write + ?Sized>(&mut self, out: &mut W, with: &[u8]) -> io::Result<()> {
        if self.depth == 2 {
            self.in_broken_list = true;
            out.write_all(b"\n    ")?;
        }
        out.write_all(with)
    }
}

impl serde_json::ser::Formatter for Lines {
    fn begin_string<W: io::Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        self.begin_item(out, b"\"")
    }

    fn begin_object<W: io::Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        self.begin_item(out, b"{")?;
        self.depth += 1;
        Ok(())
    }

    fn begin_object_key<W: io::Write + ?Sized>(
        &mut self,
        out: &mut W,
        first: bool,
    ) -> io::Result<()> {
        out.write_all(if first { b"" } else { b"," })?;
        out.write_all(if self.depth == 1 { b"\n  " } else { b"" })
    }

    fn begin_object_value<W: io::Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        out.write_all(if self.depth == 1 { b": " } else { b":" })
    }

    fn end_object<W: io::Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        self.depth -= 1;
        out.write_all(if self.depth == 0 { b"\n}" } else { b"}" })
    }

    fn begin_array<W: io::Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        self.depth += 1;
        out.write_all(b"[")
    }

    fn end_array<W: io::Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        self.depth -= 1;
        let broken = self.depth == 1 && std::mem::take(&mut self.in_broken_list);
        out.write_all(if broken { b"\n  ]" } else { b"]" })
    }
}
