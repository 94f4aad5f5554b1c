//! What a map holds besides its tiles.

use glam::IVec2;

use crate::grid::TileRect;

/// An area that a generator made as one piece. [`Layout::openings`](crate::Layout::openings) lists
/// its ways in.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "reflect", derive(bevy_reflect::Reflect))]
pub struct Room {
    /// The rectangle around the room's ground; for a vault, around its whole drawing.
    pub bounds: TileRect,
    /// Which tiles of `bounds` belong to the room, row by row from the bottom left. Empty when all
    /// do.
    pub shape: Vec<bool>,
    /// The vault's name, if the room is one.
    pub vault: Option<String>,
    /// What the step that made it calls it.
    pub name: Option<String>,
    /// What it is for, such as `"shop"`.
    pub tags: Vec<String>,
}

impl Room {
    /// A plain rectangular room.
    pub fn new(bounds: TileRect) -> Self {
        Self {
            bounds,
            shape: Vec::new(),
            vault: None,
            name: None,
            tags: Vec::new(),
        }
    }

    /// A room of any shape: the tiles of `bounds` that are `inside`.
    pub fn shaped(bounds: TileRect, inside: impl FnMut(IVec2) -> bool) -> Self {
        Self {
            shape: bounds.positions().map(inside).collect(),
            ..Self::new(bounds)
        }
    }

    /// With a name.
    #[must_use]
    pub fn with_name(mut self, name: impl Into<String>) -> Self {
        self.name = Some(name.into());
        self
    }

    /// With one more tag.
    #[must_use]
    pub fn with_tag(mut self, tag: impl Into<String>) -> Self {
        self.tags.push(tag.into());
        self
    }

    /// Whether `label` is its name, its vault's name or one of its tags.
    pub fn matches(&self, label: &str) -> bool {
        self.name
            .iter()
            .chain(&self.vault)
            .chain(&self.tags)
            .any(|own| own == label)
    }

    /// Whether `pos` belongs to the room.
    pub fn contains(&self, pos: IVec2) -> bool {
        self.bounds.contains(pos) && {
            let at = pos.wrapping_sub(self.bounds.min).as_uvec2().as_u64vec2();
            let index = at.y * self.bounds.size().x as u64 + at.x;
            self.shape.get(index as usize).copied().unwrap_or(true)
        }
    }

    /// Whether it has bounds within `map`, and a shape of their size.
    pub(crate) fn fits(&self, map: TileRect) -> bool {
        !self.bounds.is_empty()
            && self.bounds.is_within(map)
            && [0, self.bounds.size().element_product() as usize].contains(&self.shape.len())
    }

    /// The room's tiles. A lake may cover some of them.
    pub fn positions(&self) -> impl Iterator<Item = IVec2> {
        self.bounds.positions().filter(|&pos| self.contains(pos))
    }
}

/// A key and the gate that it opens. Its place in [`Layout::locks`](crate::Layout::locks) is its
/// colour and its letter: `a` opens `A`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "reflect", derive(bevy_reflect::Reflect))]
pub struct Lock {
    /// Where the key lies.
    pub key: IVec2,
    /// The locked doors. Where the map has loops, every way onward has one.
    pub gate: Vec<IVec2>,
    /// Whether the level can be finished without opening it.
    pub optional: bool,
}

/// A place for something of the game's own.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "reflect", derive(bevy_reflect::Reflect))]
pub struct Spawn {
    /// Floor, or [`Tile::Solid`](crate::Tile::Solid) if it blocks the way. It holds no other spawn point, key, start or goal.
    pub pos: IVec2,
    /// The name given in the recipe, such as `"goblin"`.
    pub tag: String,
}

/// A door, whether shut, open, locked or barred.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "reflect", derive(bevy_reflect::Reflect))]
pub struct Door {
    /// Its tile.
    pub pos: IVec2,
    /// Which way one walks through it.
    pub passage: Passage,
}

/// The direction of travel through a door.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "reflect", derive(bevy_reflect::Reflect))]
pub enum Passage {
    /// Up and down the map; the wall runs left to right.
    NorthSouth,
    /// Left and right; the wall runs up and down.
    EastWest,
}
