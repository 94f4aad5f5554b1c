//! What an editor's layers come to, and making a drawing of that.

use std::collections::{BTreeMap, BTreeSet};

use glam::{IVec2, Vec2};

use crate::{
    drawing::Symbol,
    grid::{SIDES, TileRect},
    level::Terrain,
    steps::Vault,
};

const MAX_SIDE: i32 = 256;
const MAX_MARKERS: usize = 4096;

/// Positions count from the top left, as in the editors.
pub(super) struct Sketch<'a> {
    wording: &'a Vault,
    tiles: BTreeMap<[i32; 2], Symbol>,
    markers: Vec<(IVec2, String)>,
    /// The names that meant nothing, for an error.
    unknown: BTreeSet<String>,
}

impl<'a> Sketch<'a> {
    pub fn new(wording: &'a Vault) -> Self {
        Self {
            wording,
            tiles: BTreeMap::new(),
            markers: Vec::new(),
            unknown: BTreeSet::new(),
        }
    }

    /// What the first of `names` that means anything stands for. The vault's own `names` come first.
    pub fn meaning(&mut self, names: &[&str]) -> Option<Symbol> {
        let own = names
            .iter()
            .find_map(|&name| self.wording.names.get(name).cloned());
        let found = own.or_else(|| names.iter().find_map(|name| usual_meaning(name)));
        if found.is_none() && self.unknown.len() < 12 {
            self.unknown.extend(
                names
                    .iter()
                    .filter(|name| !name.is_empty())
                    .map(|name| format!("{name:.64}")),
            );
        }
        found
    }

    /// A tile with no meaning is floor, unless it only decorates something else.
    pub fn paint(&mut self, pos: IVec2, symbol: Option<Symbol>) -> Result<(), String> {
        let tile = self.tiles.entry(pos.to_array()).or_insert(Symbol::Floor);
        if let Some(symbol) = symbol {
            *tile = symbol;
        }
        if self.tiles.len() > (MAX_SIDE * MAX_SIDE) as usize {
            return Err(too_large());
        }
        Ok(())
    }

    /// An object or entity, with its corner and size in tiles. Its `names` make it tiles, or else the
    /// first is its tag.
    pub fn place(&mut self, corner: Vec2, size: Vec2, names: &[&str]) -> Result<(), String> {
        let far = Vec2::splat(1e6);
        let middle = (corner + size / 2.0).clamp(-far, far).floor().as_ivec2();
        let Some(symbol) = self.meaning(names) else {
            let tag = names
                .iter()
                .find(|name| !name.is_empty())
                .unwrap_or(&"marker");
            self.markers.push((middle, (*tag).to_owned()));
            return Ok(());
        };
        let [min, max] = [corner, corner + size].map(|it| it.clamp(-far, far).round().as_ivec2());
        let area = TileRect { min, max }.union(TileRect::tile(middle));
        area.positions()
            .try_for_each(|pos| self.paint(pos, Some(symbol.clone())))
    }

    pub fn into_vault(mut self, name: &str) -> Result<Vault, String> {
        self.tiles.retain(|_, symbol| *symbol != Symbol::Outside);
        if !self.tiles.values().any(|symbol| *symbol == Symbol::Wall) {
            let names = Vec::from_iter(self.unknown).join(", ");
            return Err(format!(
                "`{name}` has no wall; call a layer, class or value `wall`, or say which is, as in `names: {{\"Rocks\": wall}}`. It has [{names}]"
            ));
        }
        let bounds = self
            .tiles
            .keys()
            .map(|&pos| TileRect::tile(pos.into()))
            .reduce(TileRect::union);
        let bounds = bounds
            .filter(|it| it.size().max_element() <= MAX_SIDE)
            .ok_or_else(too_large)?;
        let mut vault = Vault::new(
            if self.wording.name.is_empty() {
                name
            } else {
                &self.wording.name
            },
            "",
        );
        vault.pockets = self.wording.pockets;
        vault.legend.insert('_', Symbol::Outside);
        let marks = self.marks(&mut vault)?;
        let mut unused = '\u{3400}'..;
        let mut glyph = |pos: [i32; 2]| match self.tiles.get(&pos) {
            Some(Symbol::Wall) => '#',
            _ if marks.contains_key(&pos) => marks[&pos],
            Some(Symbol::Floor) => '.',
            Some(Symbol::Water) => '~',
            Some(Symbol::Door) => '+',
            Some(Symbol::Secret) => '?',
            Some(Symbol::Outside) | None => '_',
            Some(other) => {
                let known = vault.legend.iter().find(|it| it.1 == other).map(|it| *it.0);
                let glyph = known.or_else(|| unused.next()).unwrap_or_default();
                vault.legend.entry(glyph).or_insert_with(|| other.clone());
                glyph
            }
        };
        let row = |y| String::from_iter((bounds.min.x..bounds.max.x).map(|x| glyph([x, y])));
        vault.drawing = Vec::from_iter((bounds.min.y..bounds.max.y).map(row)).join("\n");
        // The recipe's own kinds are not known here, and pass for floor until it is run.
        let kinds = vault.legend.values().filter_map(|symbol| match symbol {
            Symbol::Terrain(name) => Terrain::built_in(name).or(Some(Terrain::new(name))),
            _ => None,
        });
        vault.read(&Vec::from_iter(kinds)).map_err(|fault| {
            fault
                .within(&format!("`{name}`"))
                .replace(", line ", ", row ")
        })?;
        Ok(vault)
    }

    /// Gives each marker a character, and the nearest floor that has none: editors let them share a
    /// tile, or lie in a wall or in water.
    fn marks(&self, vault: &mut Vault) -> Result<BTreeMap<[i32; 2], char>, String> {
        if self.markers.len() > MAX_MARKERS {
            return Err(format!("a room has at most {MAX_MARKERS} objects"));
        }
        let (mut marks, mut glyphs) = (BTreeMap::new(), BTreeMap::new());
        let mut unused = ('a'..='z').chain('\u{4e00}'..);
        for (wanted, tag) in &self.markers {
            let is_free = |pos: &IVec2| {
                self.tiles.get(&pos.to_array()).is_some_and(is_ground)
                    && SIDES
                        .iter()
                        .all(|&side| self.tiles.contains_key(&(pos + side).to_array()))
                    && !marks.contains_key(&pos.to_array())
            };
            let pos = [0, 3, 24].into_iter().find_map(|reach| {
                let near = TileRect::tile(*wanted)
                    .grow(reach)
                    .positions()
                    .filter(is_free);
                near.min_by_key(|pos| pos.distance_squared(*wanted))
            });
            let pos = pos.ok_or(format!(
                "`{tag:.64}` at column {}, row {} has no floor near it; move it into the room",
                wanted.x, wanted.y
            ))?;
            let glyph = match &*tag.to_lowercase() {
                "start" => 'S',
                "goal" => 'G',
                _ => *glyphs
                    .entry(tag)
                    .or_insert_with(|| unused.next().unwrap_or_default()),
            };
            marks.insert(pos.to_array(), glyph);
        }
        vault.markers = glyphs
            .into_iter()
            .map(|(tag, glyph)| (glyph, tag.clone()))
            .collect();
        Ok(marks)
    }
}

fn is_ground(symbol: &Symbol) -> bool {
    match symbol {
        Symbol::Terrain(name) => Terrain::built_in(name).is_some_and(|kind| !kind.blocks_walking),
        other => *other == Symbol::Floor,
    }
}

fn too_large() -> String {
    format!("a room has at most {MAX_SIDE} tiles a side")
}

/// Goes by the last word, as in `InnerWalls` or `wall_2`: a `wall torch` is a torch.
fn usual_meaning(name: &str) -> Option<Symbol> {
    let name = name.trim_end_matches(|c: char| !c.is_alphabetic());
    let pairs = name.char_indices().skip(1).zip(name.chars());
    let starts = pairs.filter(|&((_, this), last)| {
        !last.is_alphabetic() || last.is_lowercase() && this.is_uppercase()
    });
    let (before, word) = name.split_at(starts.last().map_or(0, |((place, _), _)| place));
    Some(match word.to_lowercase().trim_end_matches('s') {
        "door" | "wall" if before.to_lowercase().contains("secret") => Symbol::Secret,
        "wall" | "collision" | "collider" | "collide" | "solid" => Symbol::Wall,
        "door" | "doorway" => Symbol::Door,
        "water" => Symbol::Water,
        "floor" | "ground" => Symbol::Floor,
        word => {
            let kind = Terrain::BUILT_IN
                .into_iter()
                .find(|kind| kind.trim_end_matches('s') == word)?;
            Symbol::Terrain(kind.into())
        }
    })
}
