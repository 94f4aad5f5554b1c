//! Picks the picture for each tile of a map.

use glam::IVec2;

use super::decor::{has_decor, is_bridge};
use super::piece::{FILLS, FLOORS, Leaf, N, NW, ORNAMENTS, Piece, S, SURROUNDED, W};
use crate::{
    grid::Tile,
    level::{Layout, Passage},
};

/// The index in any theme's [`Sheet`](super::Sheet) of the opaque picture for the tile at `pos`.
/// Everything off the map is solid rock, and a secret door is wall.
///
/// `seed` picks among floor tiles and ornaments. Apart from that the result depends on the tile,
/// its eight neighbours and the lock that it belongs to, so an edit changes a 3x3 block at most.
#[inline]
pub fn terrain_index(layout: &Layout, pos: IVec2, seed: u64) -> u8 {
    let roll = roll(pos, seed);
    // The plain look, except that one tile in `rarity` has one of `count` others.
    let look = |rarity: u32, count: u8| match roll % rarity {
        0 => 1 + (roll / rarity % u32::from(count)) as u8,
        _ => 0,
    };
    let door = |leaf| Piece::Door {
        in_row: layout
            .door(pos)
            .is_some_and(|door| door.passage == Passage::NorthSouth),
        leaf,
    };
    // Terrain with art of its own lies on floor.
    let hides_any = layout.terrains().iter().any(|kind| kind.blocks_walking);
    let seen = |pos, tile: Tile| {
        let is_covered = hides_any && layout.terrain_at(pos).is_some_and(has_decor);
        if is_covered {
            Tile::Floor
        } else {
            tile.as_seen()
        }
    };
    let is_wall = |pos| seen(pos, layout.at(pos)) == Tile::Wall;
    let blob = |kind| {
        layout
            .blob_mask(pos, |pos, tile| {
                seen(pos, tile) == kind || kind == Tile::Water && is_bridge(layout, pos)
            })
            .unwrap_or(SURROUNDED)
    };

    let piece = match seen(pos, layout.at(pos)) {
        Tile::Wall | Tile::Secret => {
            let mask = blob(Tile::Wall);
            let look = match mask {
                SURROUNDED => look(3, FILLS),
                _ if mask & S == 0 => look(6, ORNAMENTS),
                _ => 0,
            };
            Piece::Wall { mask, look }
        }
        Tile::Water => {
            let mask = blob(Tile::Water);
            let look = if mask == SURROUNDED {
                look(4, FILLS)
            } else {
                0
            };
            Piece::Water { mask, look }
        }
        Tile::Floor | Tile::Solid => {
            let casts = |bit: u8, x, y| {
                if is_wall(pos + IVec2::new(x, y)) {
                    bit
                } else {
                    0
                }
            };
            let walls = casts(N, 0, 1) | casts(W, -1, 0) | casts(NW, -1, 1);
            let plain = (roll >> 30) as u8;
            let littered = roll.is_multiple_of(11);
            Piece::Floor {
                walls,
                look: plain + u8::from(littered) * FLOORS / 2,
            }
        }
        Tile::Door => door(Leaf::Shut),
        Tile::OpenDoor => door(Leaf::Open),
        Tile::Barred => door(Leaf::Barred),
        Tile::Locked => door(Leaf::Locked(layout.lock_at(pos).unwrap_or(0) as u8)),
    };
    piece.index()
}

/// Random bits that belong to a place.
#[inline]
fn roll(pos: IVec2, seed: u64) -> u32 {
    const ODD: u64 = 0x9e37_79b9_7f4a_7c15;
    let mix = |bits: u64| (bits ^ bits >> 32).wrapping_mul(ODD);
    let place = u64::from(pos.x as u32) << 20 ^ u64::from(pos.y as u32);
    (mix(mix(mix(seed) ^ place)) >> 32) as u32
}
