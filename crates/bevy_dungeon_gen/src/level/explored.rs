//! The tiles that have been seen.

use bevy::{platform::collections::HashMap, prelude::*};
use dungeon_gen::TileRect;
use serde::{Deserialize, Serialize};

/// A set of tiles whose memory follows what it holds, not the size of the map.
#[derive(Reflect, Serialize, Deserialize, Clone, Debug, Default, PartialEq, Eq)]
#[reflect(opaque, Serialize, Deserialize, Default, Clone)]
#[serde(from = "SavedBlocks", into = "SavedBlocks")]
pub struct Explored(HashMap<IVec2, u32>);

/// Column, row and bits of each block, sorted. 32 bits survive JavaScript's numbers.
type SavedBlocks = Vec<(i32, i32, u32)>;

impl Explored {
    const BLOCK: IVec2 = IVec2::new(8, 4);

    fn block_and_bit(pos: IVec2) -> (IVec2, u32) {
        let within = pos.rem_euclid(Self::BLOCK);
        (
            pos.div_euclid(Self::BLOCK),
            1 << (within.y * Self::BLOCK.x + within.x),
        )
    }

    /// Whether it holds `pos`.
    pub fn contains(&self, pos: IVec2) -> bool {
        let (block, bit) = Self::block_and_bit(pos);
        self.0.get(&block).is_some_and(|bits| bits & bit != 0)
    }

    /// Adds `pos`, as a magic map would.
    pub fn insert(&mut self, pos: IVec2) {
        let (block, bit) = Self::block_and_bit(pos);
        *self.0.entry(block).or_default() |= bit;
    }

    /// Its tiles, in no particular order.
    pub fn iter(&self) -> impl Iterator<Item = IVec2> {
        self.0
            .iter()
            .flat_map(|(&block, &bits)| Self::tiles(block, bits))
    }

    /// Its tiles in `area`, in a time that follows the smaller of the two.
    #[cfg(feature = "render")]
    pub(crate) fn within(&self, area: TileRect) -> impl Iterator<Item = IVec2> {
        let [min, last] = [area.min, area.max - 1].map(|pos| Self::block_and_bit(pos).0);
        let blocks = TileRect { min, max: last + 1 };
        let blocks: Vec<_> = if crate::space::tile_count(blocks) < self.0.len() as u64 {
            blocks
                .positions()
                .filter_map(|block| self.0.get_key_value(&block))
                .collect()
        } else {
            self.0.iter().filter(|it| blocks.contains(*it.0)).collect()
        };
        let tiles = blocks
            .into_iter()
            .flat_map(|(&block, &bits)| Self::tiles(block, bits));
        tiles.filter(move |&pos| area.contains(pos))
    }

    fn tiles(block: IVec2, bits: u32) -> impl Iterator<Item = IVec2> {
        let all = TileRect::new(block.saturating_mul(Self::BLOCK), Self::BLOCK).positions();
        let held = all.zip(0..).filter(move |(_, bit)| bits >> bit & 1 == 1);
        held.map(|(pos, _)| pos)
    }
}

impl From<SavedBlocks> for Explored {
    fn from(saved: SavedBlocks) -> Self {
        Self(
            saved
                .into_iter()
                .map(|(x, y, bits)| (IVec2::new(x, y), bits))
                .collect(),
        )
    }
}

impl From<Explored> for SavedBlocks {
    fn from(explored: Explored) -> Self {
        let mut saved: Self = explored
            .0
            .into_iter()
            .map(|(at, bits)| (at.x, at.y, bits))
            .collect();
        saved.sort();
        saved
    }
}
