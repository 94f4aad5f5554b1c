//! Layers, and putting a rectangle together from their blocks.

use std::{
    collections::BTreeMap,
    sync::{Arc, Mutex, PoisonError},
};

use glam::IVec2;

use super::piece::Piece;
use crate::grid::TileRect;

/// The usual side of a block.
pub(super) const SIDE: i32 = 128;
/// Each layer keeps the blocks of about this many tiles.
const KEPT_TILES: i32 = 1 << 23;
/// A large rectangle is read in squares of this side, so that what its blocks need is still kept.
const SWEEP: i32 = 1024;

/// How the pieces of a layer make up the plane.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Tiling {
    /// Each has the tiles of its block, and may dig beyond.
    SideBySide,
    /// Each adds its floor to solid rock.
    Interlocking,
    /// Only every second block each way has one, from this on. It replaces what the layer below has.
    Over(IVec2),
}

type Make = dyn Fn(&[Layer], TileRect) -> Piece + Send + Sync;

pub(super) struct Layer {
    side: i32,
    /// Where its first block begins.
    shift: i32,
    /// How far a piece may reach beyond its block.
    reach: i32,
    tiling: Tiling,
    /// From the layers below and a block.
    make: Box<Make>,
    kept: Mutex<Kept>,
}

#[derive(Default)]
struct Kept {
    /// Each with the time of its last use.
    pieces: BTreeMap<[i32; 2], (Arc<Piece>, u64)>,
    now: u64,
}

impl Layer {
    pub fn new(
        side: i32,
        reach: i32,
        tiling: Tiling,
        make: impl Fn(&[Self], TileRect) -> Piece + Send + Sync + 'static,
    ) -> Self {
        Self {
            side,
            shift: 0,
            reach,
            tiling,
            make: Box::new(make),
            kept: Mutex::default(),
        }
    }

    /// Puts its blocks half a block off those of `below`. Each then needs four of those, where it would need nine.
    pub fn staggered_on(self, below: &[Self]) -> Self {
        Self {
            shift: below
                .last()
                .map_or(0, |last| (last.shift + SIDE / 2) % SIDE),
            ..self
        }
    }

    /// Two threads may make the same piece, and get the same.
    fn piece(&self, below: &[Self], block: IVec2) -> Arc<Piece> {
        let lock = || self.kept.lock().unwrap_or_else(PoisonError::into_inner);
        let known = lock().pieces.get(&block.to_array()).map(|it| it.0.clone());
        let piece = known.unwrap_or_else(|| {
            Arc::new((self.make)(
                below,
                TileRect::new(block * self.side + self.shift, IVec2::splat(self.side)),
            ))
        });
        let mut kept = lock();
        let now = kept.now + 1;
        kept.now = now;
        kept.pieces.insert(block.to_array(), (piece.clone(), now));
        let share = if matches!(self.tiling, Tiling::Over(_)) {
            4
        } else {
            1
        };
        if kept.pieces.len() as i32 > KEPT_TILES / self.side.pow(2) / share {
            let oldest = kept.pieces.iter().min_by_key(|it| it.1.1).map(|it| *it.0);
            kept.pieces.remove(&oldest.unwrap_or_default());
        }
        piece
    }
}

/// `area` as the last of `layers` leaves it, with every room that touches it.
pub(super) fn read(layers: &[Layer], area: TileRect) -> Piece {
    if area.size().max_element() <= SWEEP {
        return read_part(layers, area);
    }
    let mut whole = Piece::solid(area);
    for square in area.squares(SWEEP).positions() {
        let square = TileRect::new(square * SWEEP, IVec2::splat(SWEEP)).intersect(area);
        let mut part = read_part(layers, square);
        part.layout
            .rooms
            .retain(|room| square.contains(room.bounds.intersect(area).min));
        whole.copy_tiles(&part);
        whole.copy_features(&part);
    }
    whole
}

fn read_part(layers: &[Layer], area: TileRect) -> Piece {
    let Some((layer, below)) = layers.split_last() else {
        return Piece::solid(area);
    };
    let blocks = area
        .grow(layer.reach)
        .moved(IVec2::splat(-layer.shift))
        .squares(layer.side)
        .positions();
    let blocks =
        blocks.filter(|&block| !matches!(layer.tiling, Tiling::Over(first) if block & 1 != first));
    let pieces: Vec<_> = blocks.map(|block| layer.piece(below, block)).collect();
    let mut whole = match layer.tiling {
        Tiling::Over(_) => read_part(below, area),
        _ => Piece::solid(area),
    };
    if let Tiling::Over(_) = layer.tiling {
        // Those of one layer lie apart, in a grid.
        let piece_around = |pos: IVec2| {
            let pitch = IVec2::splat(2 * layer.side);
            let first = pieces.first()?.layout.bounds();
            Some(first.moved((pos - first.min).div_euclid(pitch) * pitch))
        };
        whole.layout.rooms.retain(|room| {
            piece_around(room.bounds.min).is_none_or(|area| !room.bounds.is_within(area))
        });
        whole
            .layout
            .spawns
            .retain(|spawn| piece_around(spawn.pos).is_none_or(|area| !area.contains(spawn.pos)));
    }
    for piece in &pieces {
        match layer.tiling {
            Tiling::Interlocking => whole.copy_floor(piece),
            _ => whole.copy_tiles(piece),
        }
        whole.copy_features(piece);
    }
    pieces
        .iter()
        .flat_map(|piece| &piece.dug)
        .for_each(|&dug| whole.dig(dug));
    whole
}
