//! The generators, each in a form that does not depend on where a block begins.

use glam::{IVec2, UVec2};

use super::{
    Luck,
    layer::{Layer, SIDE, Tiling, read},
    piece::{Kinds, Piece},
};
use crate::{
    draft::Draft,
    grid::{Tile, TileRect, row_order},
    level::{Layout, Room},
    rng::Rng,
    steps::{Automaton, Corridors, Noise, ROOM_GAP, Rooms, Smooth},
};

/// The longest side of a room.
pub(super) const MAX_ROOM: i32 = 24;
/// How far around a block corridors are worked out.
const MARGIN: i32 = 32;
/// How far a corridor may reach from the block that has its middle.
const CORRIDOR_REACH: i32 = 24;

/// The whole plane has one order of updates, which repeats every `PERIOD` tiles. What a wrong edge changes does
/// not get far, so a margin of one period is made and thrown away.
pub(super) fn automaton(step: Automaton, luck: Luck) -> Layer {
    const PERIOD: i32 = 32;
    Layer::new(14 * PERIOD, 0, Tiling::SideBySide, move |_, block| {
        let first = block.min / PERIOD - 1;
        let toss = |site: usize, row: usize| {
            let word = |column| {
                u128::from(
                    luck.nth(site as u64)
                        .at(IVec2::new(column, first.y + row as i32))
                        .0,
                )
            };
            ((word(first.x >> 6) | word((first.x >> 6) + 1) << 64) >> (first.x & 63)) as u16
        };
        let mut layout = Layout::solid(UVec2::splat(16 * PERIOD as u32));
        step.run_with(&mut layout, toss, luck.rng());
        Piece::of(layout, first * PERIOD).cropped(block)
    })
}

pub(super) fn noise(step: Noise, luck: Luck) -> Layer {
    const PATCH: i32 = 16;
    const CLEARING: i32 = 4;
    Layer::new(SIDE, CLEARING, Tiling::SideBySide, move |_, block| {
        let (mut piece, mut rng) = (Piece::solid(block), luck.at(block.min).rng());
        for row in piece.layout.spans(block) {
            for tiles in piece.layout.grid[row].as_chunks_mut::<64>().0 {
                let bits = step.floor_bits(|| rng.bits());
                *tiles = std::array::from_fn(|n| {
                    if bits >> n & 1 == 1 {
                        Tile::Floor
                    } else {
                        Tile::Wall
                    }
                });
            }
        }
        let clearing = |patch| TileRect::new(rng.position(patch), IVec2::splat(CLEARING));
        piece.dug = block.patches(PATCH).map(clearing).collect();
        piece
    })
}

pub(super) fn smooth(step: Smooth, kinds: Kinds) -> Layer {
    Layer::new(SIDE, 0, Tiling::SideBySide, move |below, block| {
        let area = block.grow(step.passes as i32 + 1);
        let mut draft = read(below, area).into_draft(&kinds);
        step.run(&mut draft, &mut Rng::new(0))
            .expect("its parameters have been checked");
        Piece::of(draft.layout, area.min).cropped(block)
    })
}

/// Neighbouring blocks nearly agree about the rooms between them. Where they do not, the upper room gives way.
pub(super) fn rooms(step: Rooms, luck: Luck) -> [Layer; 2] {
    let proposed = Layer::new(2 * SIDE, MAX_ROOM, Tiling::SideBySide, move |_, block| {
        let area = block.grow(MAX_ROOM + ROOM_GAP);
        let mut draft = Draft::new(area.size().as_uvec2(), None, None);
        step.run_with(&mut draft, area.min, |patch, attempt| {
            luck.at(patch).nth(attempt as u64).0
        });
        Piece::of(draft.layout, area.min).cropped(block)
    });
    let settled = Layer::new(SIDE, MAX_ROOM, Tiling::SideBySide, |below, block| {
        let all = read(below, block.grow(MAX_ROOM + ROOM_GAP)).layout.rooms;
        let order = |room: &Room| row_order(room.bounds.min);
        let foreign: Vec<_> = all
            .iter()
            .filter(|room| !block.contains(room.bounds.min))
            .collect();
        let gives_way = |room: &Room| {
            foreign.iter().any(|other| {
                order(other) < order(room)
                    && !other
                        .bounds
                        .intersect(room.bounds.grow(ROOM_GAP))
                        .is_empty()
            })
        };
        let mut piece = Piece::solid(block);
        piece.layout.rooms.extend(
            all.iter()
                .filter(|room| block.contains(room.bounds.min) && !gives_way(room))
                .cloned(),
        );
        piece.dug = piece.layout.rooms.iter().map(|room| room.bounds).collect();
        piece
    });
    let settled = settled.staggered_on(std::slice::from_ref(&proposed));
    [proposed, settled]
}

/// A block digs the corridors that have their middle in it.
pub(super) fn corridors(step: Corridors, luck: Luck, kinds: Kinds) -> Layer {
    Layer::new(
        SIDE,
        CORRIDOR_REACH,
        Tiling::SideBySide,
        move |below, block| {
            let area = block.grow(MARGIN);
            let around = read(below, area);
            let mut piece = around.cropped(block);
            let mut draft = around.into_draft(&kinds);
            draft
                .layout
                .rooms
                .sort_by_cached_key(|room| row_order(room.bounds.min));
            let corridors = step.run_with(&mut draft, |a, b| {
                luck.at(a.min + area.min).at(b.min + area.min).rng()
            });
            for legs in corridors {
                let legs = legs
                    .into_iter()
                    .filter(|leg| !leg.is_empty())
                    .map(|leg| leg.moved(area.min));
                let bounds = legs.clone().reduce(TileRect::union).unwrap_or_default();
                if block.contains(bounds.center())
                    && bounds.size().max_element() < 2 * CORRIDOR_REACH
                {
                    piece.dug.extend(legs);
                }
            }
            piece
        },
    )
}
