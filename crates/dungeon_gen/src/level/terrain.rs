//! Kinds of ground that a game declares, laid over the tiles.

use std::num::NonZeroU8;

use glam::IVec2;

use super::Layout;
use crate::{MAX_TERRAINS, error::Flaw, grid::Tile};

/// A kind of ground, such as mud or lava. It lies on a [base tile](Terrain::tile), through which all
/// that goes by tiles knows whether it blocks the way.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields))]
#[cfg_attr(feature = "reflect", derive(bevy_reflect::Reflect))]
pub struct Terrain {
    /// What steps, drawings and tilesets call it.
    pub name: String,
    /// Whether nobody can walk on it.
    #[cfg_attr(feature = "serde", serde(default))]
    pub blocks_walking: bool,
    /// Whether it hides what lies behind it.
    #[cfg_attr(feature = "serde", serde(default))]
    pub blocks_sight: bool,
    /// How many times as long a step onto it takes, from 1 to 255.
    #[cfg_attr(feature = "serde", serde(default = "usual_cost"))]
    pub cost: u8,
    /// For the game. One that names a built-in kind also lends it that kind's art.
    #[cfg_attr(feature = "serde", serde(default))]
    pub tags: Vec<String>,
}

const fn usual_cost() -> u8 {
    1
}

impl Terrain {
    /// The kinds that need no declaring, and that every theme has art for.
    pub const BUILT_IN: [&'static str; 11] = [
        "grass", "thicket", "mud", "rubble", "carpet", "ice", "spikes", "bridge", "lava", "pit",
        "glass",
    ];

    /// Ground like any floor.
    pub fn new(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            blocks_walking: false,
            blocks_sight: false,
            cost: usual_cost(),
            tags: Vec::new(),
        }
    }

    /// One of [`Terrain::BUILT_IN`]. Lava, pits and glass block walking, and thickets sight. Thickets and
    /// rubble cost 2, mud 3 and spikes 8.
    pub fn built_in(name: &str) -> Option<Self> {
        Self::BUILT_IN.contains(&name).then(|| Self {
            blocks_walking: matches!(name, "lava" | "pit" | "glass"),
            blocks_sight: name == "thicket",
            cost: match name {
                "thicket" | "rubble" => 2,
                "mud" => 3,
                "spikes" => 8,
                _ => 1,
            },
            ..Self::new(name)
        })
    }

    /// What lies under it: floor; or water if it blocks walking; or wall if it also blocks sight.
    #[inline]
    pub fn tile(&self) -> Tile {
        match (self.blocks_walking, self.blocks_sight) {
            (false, _) => Tile::Floor,
            (true, false) => Tile::Water,
            (true, true) => Tile::Wall,
        }
    }

    /// Whether `label` is its name or one of its tags.
    pub fn matches(&self, label: &str) -> bool {
        self.name == label || self.tags.iter().any(|tag| tag == label)
    }

    /// Whether it neither slows nor hides, so that it may lie under the ends and keys.
    pub(crate) fn is_harmless(&self) -> bool {
        self.cost <= 1 && !self.blocks_sight
    }

    /// The kind called `name`, or else advice.
    pub(crate) fn find(name: &str, declared: &[Self]) -> Result<Self, String> {
        let own = declared.iter().rfind(|kind| kind.name == name).cloned();
        own.or_else(|| Self::built_in(name)).ok_or_else(|| {
            let names: Vec<_> = declared.iter().map(|kind| &*kind.name).chain(Self::BUILT_IN).collect();
            format!("there is no terrain `{name:.64}`; declare it in the recipe's `terrain`, or use one of {}", names.join(", "))
        })
    }
}

impl Default for Terrain {
    fn default() -> Self {
        Self::new("ground")
    }
}

/// The terrain of a layout that has any. A cell's kind counts only while the cell has its base tile, so
/// whatever digs or builds need not know of terrain.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct TerrainLayer {
    pub kinds: Vec<Terrain>,
    /// 0 for none, and else one more than a place in `kinds`.
    pub cells: Vec<u8>,
}

impl Layout {
    /// The kinds of terrain that have been laid on it.
    pub fn terrains(&self) -> &[Terrain] {
        self.terrain.as_ref().map_or(&[], |layer| &layer.kinds)
    }

    /// The terrain at `pos`, if there is any.
    #[inline]
    pub fn terrain_at(&self, pos: IVec2) -> Option<&Terrain> {
        Some(&self.terrains()[self.terrain_number_at(pos)?])
    }

    /// The place in [`Layout::terrains`] of the terrain at `pos`.
    #[inline]
    pub fn terrain_number_at(&self, pos: IVec2) -> Option<usize> {
        let (layer, cell) = (self.terrain.as_ref()?, self.numbering().checked_cell(pos)?);
        let number = usize::from(layer.cells[cell]).checked_sub(1)?;
        let tile = if self[cell] == Tile::Solid {
            Tile::Floor
        } else {
            self[cell]
        };
        (layer.kinds[number].tile() == tile).then_some(number)
    }

    /// The usual rule for sight, terrain included, as [`FieldOfView`](crate::query::FieldOfView) takes it.
    #[inline]
    pub fn opacity(&self) -> impl Fn(IVec2, Tile) -> bool + Copy {
        let has_any = self.terrains().iter().any(|kind| kind.blocks_sight);
        move |pos, tile| {
            tile.blocks_sight()
                || has_any && self.terrain_at(pos).is_some_and(|kind| kind.blocks_sight)
        }
    }

    /// The usual costs of walking, as [`CostFinder`](crate::query::CostFinder) takes them: 0 where the way
    /// is blocked, and else the terrain's or 1.
    #[inline]
    pub fn costs(&self) -> impl Fn(IVec2, Tile) -> u8 + Copy {
        // Never 0, so that a search which asks only what blocks need not look at terrain.
        let mut costs = [NonZeroU8::MIN; 64];
        for (cost, kind) in costs[1..]
            .iter_mut()
            .zip(self.terrains())
            .filter(|it| !it.1.blocks_walking)
        {
            *cost = NonZeroU8::new(kind.cost).unwrap_or(NonZeroU8::MIN);
        }
        let (cells, numbering) = (
            self.terrain.as_ref().map_or(&[][..], |layer| &layer.cells),
            self.numbering(),
        );
        move |pos, tile| {
            let kind = numbering
                .checked_cell(pos)
                .and_then(|cell| cells.get(cell))
                .filter(|_| tile == Tile::Floor);
            let cost = costs[usize::from(*kind.unwrap_or(&0)) % 64].get();
            if tile.blocks_movement() { 0 } else { cost }
        }
    }

    /// [`Layout::costs`] for someone who holds the keys to these places in [`Layout::locks`].
    #[inline]
    pub fn costs_with_keys(&self, keys: &[usize]) -> impl Fn(IVec2, Tile) -> u8 + Copy {
        let usual = self.costs();
        move |pos, tile| match tile {
            Tile::Locked => self
                .lock_at(pos)
                .is_some_and(|it| keys.contains(&it))
                .into(),
            _ => usual(pos, tile),
        }
    }

    /// The number under which cells have `kind`.
    pub(crate) fn enter_terrain(&mut self, kind: &Terrain) -> Result<u8, Flaw> {
        let cells = self.cell_count();
        let layer = self.terrain.get_or_insert_with(|| {
            Box::new(TerrainLayer {
                kinds: Vec::new(),
                cells: vec![0; cells],
            })
        });
        let place = layer
            .kinds
            .iter()
            .position(|other| other == kind)
            .unwrap_or(layer.kinds.len());
        if place == MAX_TERRAINS {
            return Err(Flaw::TooManyTerrains);
        }
        layer
            .kinds
            .extend((place == layer.kinds.len()).then(|| kind.clone()));
        Ok(place as u8 + 1)
    }

    /// It leaves the tile as it is.
    #[inline]
    pub(crate) fn mark_terrain(&mut self, cell: usize, number: u8) {
        if let Some(layer) = &mut self.terrain {
            layer.cells[cell] = number;
        }
    }

    /// The place in [`Layout::spawns`] of the solid spawn point that stands at `pos`.
    pub fn solid_at(&self, pos: IVec2) -> Option<usize> {
        let cell = self
            .numbering()
            .checked_cell(pos)
            .filter(|&cell| self[cell] == Tile::Solid)?;
        let place = self
            .solids
            .binary_search_by_key(&(cell as u32), |it| it.0)
            .ok()?;
        Some(self.solids[place].1 as usize)
    }

    pub(crate) fn list_solids(&mut self) {
        let cells = self
            .spawns
            .iter()
            .map(|spawn| self.cell(spawn.pos) as u32)
            .zip(0..);
        self.solids = cells
            .filter(|it| self[it.0 as usize] == Tile::Solid)
            .collect();
        self.solids.sort_unstable();
    }
}
