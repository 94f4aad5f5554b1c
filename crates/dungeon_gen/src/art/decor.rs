//! The pictures that lie on top of tiles: terrain and furniture. They follow the square part of a sheet.

use glam::IVec2;

use super::{
    Sheet,
    piece::{BLOBS, blob_rank, is_blob},
};
use crate::{
    grid::Tile,
    level::{Layout, Terrain},
};

/// The tags of the solid spawn points that every theme has a picture for.
pub const FURNISHINGS: [&str; 10] = [
    "bookshelf",
    "table",
    "counter",
    "barrel",
    "crate",
    "coffin",
    "pillar",
    "statue",
    "rack",
    "brazier",
];

/// The terrains that have an outline, each with the ink that stands for it.
pub(super) const SPREADS: [(&str, u8); 9] = [
    ("grass", b'n'),
    ("thicket", b'm'),
    ("mud", b'l'),
    ("rubble", b'1'),
    ("carpet", b'7'),
    ("ice", b'J'),
    ("lava", b'9'),
    ("pit", b'K'),
    ("glass", b'J'),
];
const RUBBLE: usize = 3;

const SPREAD: u16 = Sheet::TILES as u16;
const SPIKES: u16 = SPREAD + SPREADS.len() as u16 * BLOBS as u16;
const BRIDGE: u16 = SPIKES + 1;
const FURNISHING: u16 = BRIDGE + 2;
pub(super) const END: u16 = FURNISHING + FURNISHINGS.len() as u16;

#[derive(Clone, Copy)]
pub(super) enum Decor {
    Spread {
        kind: usize,
        mask: u8,
    },
    Spikes,
    /// Whether one crosses it going up the map.
    Bridge(bool),
    Furnishing(usize),
}

impl Decor {
    pub fn all() -> impl Iterator<Item = Self> {
        let masks = (0..=255).filter(|&mask| is_blob(mask));
        let spreads =
            masks.flat_map(|mask| (0..SPREADS.len()).map(move |kind| Self::Spread { kind, mask }));
        spreads
            .chain([Self::Spikes, Self::Bridge(false), Self::Bridge(true)])
            .chain((0..FURNISHINGS.len()).map(Self::Furnishing))
    }

    pub fn index(self) -> u16 {
        match self {
            Self::Spread { kind, mask } => {
                SPREAD + kind as u16 * u16::from(BLOBS) + u16::from(blob_rank(mask))
            }
            Self::Spikes => SPIKES,
            Self::Bridge(goes_up) => BRIDGE + u16::from(goes_up),
            Self::Furnishing(kind) => FURNISHING + kind as u16,
        }
    }

    /// By its name or else a tag. Other ground is rubble, and what blocks the way shows its base tile.
    pub fn of(terrain: &Terrain) -> Option<Self> {
        let named =
            [&terrain.name]
                .into_iter()
                .chain(&terrain.tags)
                .find_map(|label| match &**label {
                    "spikes" => Some(Self::Spikes),
                    "bridge" => Some(Self::Bridge(false)),
                    _ => SPREADS
                        .iter()
                        .position(|it| it.0 == label)
                        .map(|kind| Self::Spread { kind, mask: 0 }),
                });
        named.or((!terrain.blocks_walking).then_some(Self::Spread {
            kind: RUBBLE,
            mask: 0,
        }))
    }
}

/// Whether the themes draw `terrain` on floor. Otherwise it looks like its [base tile](Terrain::tile).
pub fn has_decor(terrain: &Terrain) -> bool {
    Decor::of(terrain).is_some()
}

/// Water runs on under it.
#[inline]
pub(super) fn is_bridge(layout: &Layout, pos: IVec2) -> bool {
    layout
        .terrain_at(pos)
        .is_some_and(|kind| kind.matches("bridge"))
}

/// The ink that stands for the terrain at `pos`, if that has art.
#[inline]
pub(crate) fn decor_ink(layout: &Layout, pos: IVec2) -> Option<u8> {
    Some(
        match Decor::of(
            layout
                .terrain_at(pos)
                .filter(|_| layout.at(pos) != Tile::Solid)?,
        )? {
            Decor::Spread { kind, .. } => SPREADS[kind].1,
            Decor::Spikes => b'M',
            Decor::Bridge(_) | Decor::Furnishing(_) => b'C',
        },
    )
}

/// The [pictures](Sheet::frames) to draw over the tile at `pos`: that of its terrain, and that of its
/// [furniture](FURNISHINGS). Like the tile's own, they depend on its 3x3 block.
#[inline]
pub fn decor_indices(layout: &Layout, pos: IVec2) -> [Option<u16>; 2] {
    let terrain = layout.terrain_number_at(pos).and_then(|number| {
        Some(match Decor::of(&layout.terrains()[number])? {
            Decor::Spread { kind, .. } => {
                let is_same = |other, _| {
                    layout.terrain_number_at(other) == Some(number)
                        || layout.at(pos) == Tile::Water && is_bridge(layout, other)
                };
                Decor::Spread {
                    kind,
                    mask: layout.blob_mask(pos, is_same)?,
                }
            }
            Decor::Bridge(_) => {
                let ways = |axis: IVec2| {
                    [axis, -axis]
                        .iter()
                        .filter(|&&side| layout.is_walkable(pos + side))
                        .count()
                };
                Decor::Bridge(ways(IVec2::Y) > ways(IVec2::X))
            }
            other => other,
        })
    });
    let tag = layout
        .solid_at(pos)
        .map(|spawn| &layout.spawns()[spawn].tag);
    let furniture = tag.and_then(|tag| FURNISHINGS.iter().position(|it| it == tag));
    [terrain, furniture.map(Decor::Furnishing)].map(|decor| decor.map(Decor::index))
}
