//! A rectangle of one layer.

use std::sync::Arc;

use glam::IVec2;

use crate::{
    draft::Draft,
    grid::{Bits, Tile, TileRect},
    level::{Layout, Terrain, TerrainLayer},
};

// What a mark holds besides the number of a kind of terrain.
const RESERVED: u8 = 64;
const SEALED: u8 = 128;

/// Every kind that a world may have, so that all its pieces number them alike.
#[derive(Clone)]
pub(super) struct Kinds(Arc<[Terrain]>);

impl Kinds {
    pub fn new(declared: &[Terrain]) -> Self {
        Self(
            declared
                .iter()
                .cloned()
                .chain(Terrain::BUILT_IN.into_iter().filter_map(Terrain::built_in))
                .collect(),
        )
    }
}

pub(super) struct Piece {
    /// In the world's positions, with no terrain. Its rooms may reach off it.
    pub layout: Layout,
    /// For each cell, or empty if all are 0.
    marks: Vec<u8>,
    /// Floor that it has on top of its own tiles and its neighbours'.
    pub dug: Vec<TileRect>,
}

impl Piece {
    pub fn solid(area: TileRect) -> Self {
        Self::of(Layout::solid(area.size().as_uvec2()), area.min)
    }

    pub fn of(mut layout: Layout, corner: IVec2) -> Self {
        layout.move_to(corner);
        Self {
            layout,
            marks: Vec::new(),
            dug: Vec::new(),
        }
    }

    /// The tiles of `area`, and the rooms that begin there.
    pub fn cropped(&self, area: TileRect) -> Self {
        let mut part = Self::solid(area);
        part.copy_tiles(self);
        part.layout.rooms.extend(
            self.layout
                .rooms
                .iter()
                .filter(|room| area.contains(room.bounds.min))
                .cloned(),
        );
        part
    }

    fn shared_rows(
        &self,
        other: &Self,
    ) -> impl Iterator<Item = (std::ops::Range<usize>, std::ops::Range<usize>)> + use<> {
        let shared = self.layout.bounds().intersect(other.layout.bounds());
        self.layout.spans(shared).zip(other.layout.spans(shared))
    }

    pub fn copy_tiles(&mut self, other: &Self) {
        if !other.marks.is_empty() {
            self.marks.resize(self.layout.cell_count(), 0);
        }
        for (to, from) in self.shared_rows(other) {
            self.layout.grid[to.clone()].copy_from_slice(&other.layout[from.clone()]);
            if !other.marks.is_empty() {
                self.marks[to].copy_from_slice(&other.marks[from]);
            }
        }
    }

    /// Adds the floor of `other`.
    pub fn copy_floor(&mut self, other: &Self) {
        for (to, from) in self.shared_rows(other) {
            for (own, &other) in self.layout.grid[to].iter_mut().zip(&other.layout[from]) {
                *own = if other == Tile::Wall { *own } else { other };
            }
        }
    }

    /// Adds the rooms and spawn points of `other` that touch it.
    pub fn copy_features(&mut self, other: &Self) {
        let area = self.layout.bounds();
        self.layout.rooms.extend(
            other
                .layout
                .rooms
                .iter()
                .filter(|room| !room.bounds.intersect(area).is_empty())
                .cloned(),
        );
        self.layout.spawns.extend(
            other
                .layout
                .spawns
                .iter()
                .filter(|spawn| area.contains(spawn.pos))
                .cloned(),
        );
    }

    pub fn dig(&mut self, area: TileRect) {
        self.layout
            .spans(area.intersect(self.layout.bounds()))
            .for_each(|row| self.layout.grid[row].fill(Tile::Floor));
    }

    /// With its terrain, and the rooms that are wholly on it.
    pub fn into_layout(self, kinds: &Kinds) -> Layout {
        let (mut layout, mut numbers) = (self.layout, [0; RESERVED as usize]);
        let area = layout.bounds();
        layout.rooms.retain(|room| room.bounds.is_within(area));
        let used = self
            .marks
            .iter()
            .fold(0_u64, |used, mark| used | 1 << (mark % RESERVED));
        let mut listed = Vec::new();
        for (number, kind) in (1..).zip(kinds.0.iter()).filter(|it| used >> it.0 & 1 == 1) {
            listed.push(kind.clone());
            numbers[number] = listed.len() as u8;
        }
        let cells = || {
            self.marks
                .iter()
                .map(|mark| numbers[usize::from(mark % RESERVED)])
                .collect()
        };
        layout.terrain = (!listed.is_empty()).then(|| {
            Box::new(TerrainLayer {
                kinds: listed,
                cells: cells(),
            })
        });
        layout
    }

    pub fn reserved(&self) -> Bits {
        Bits::of_bytes(&self.layout, &self.marks, |mark| mark & RESERVED != 0)
    }

    /// At (0, 0), as steps expect. Rooms that reach off it are not listed, but reserved.
    pub fn into_draft(self, kinds: &Kinds) -> Draft {
        let sealed = Bits::of_bytes(&self.layout, &self.marks, |mark| mark & SEALED != 0);
        let (mut reserved, area) = (self.reserved(), self.layout.bounds());
        for room in self
            .layout
            .rooms
            .iter()
            .filter(|room| !room.bounds.is_within(area))
        {
            self.layout
                .spans(room.bounds.grow(1).intersect(area))
                .for_each(|row| reserved.insert_span(row));
        }
        let mut layout = self.into_layout(kinds);
        layout.move_to(IVec2::ZERO);
        let mut draft = Draft::on(layout);
        (draft.reserved, draft.sealed) = (reserved, sealed);
        draft
    }

    pub fn of_draft(mut draft: Draft, corner: IVec2, kinds: &Kinds) -> Self {
        let mut marks = vec![0; draft.cell_count()];
        if let Some(layer) = draft.layout.terrain.take() {
            let number = |kind| {
                kinds
                    .0
                    .iter()
                    .position(|it| it == kind)
                    .map_or(0, |place| place as u8 + 1)
            };
            let numbers: Vec<_> = [0]
                .into_iter()
                .chain(layer.kinds.iter().map(number))
                .collect();
            marks = layer
                .cells
                .iter()
                .map(|&own| numbers[usize::from(own)])
                .collect();
        }
        draft
            .reserved
            .iter()
            .for_each(|cell| marks[cell] |= RESERVED);
        draft.sealed.iter().for_each(|cell| marks[cell] |= SEALED);
        Self {
            marks,
            ..Self::of(draft.layout, corner)
        }
    }
}
