//! A map split into rooms, chambers and corridors.

use std::ops::Deref;

use glam::IVec2;

use super::chambers;
use crate::{
    grid::{Bits, Tile, TileRect},
    level::Layout,
};

/// A narrow part of up to this many tiles beside a chamber is a nook of that chamber.
const MAX_NOOK: usize = 4;

/// Every walkable tile of a map, each in one [`Region`]. It dereferences to the list of them.
///
/// ```
/// use dungeon_gen::{Recipe, query::RegionKind};
///
/// let map = Recipe::maze().generate(7)?;
/// let regions = map.regions();
/// let here = regions.at(map.start()).unwrap();
/// assert_eq!(regions[here].kind, RegionKind::Corridor);
/// # Ok::<(), dungeon_gen::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Regions {
    list: Vec<Region>,
    bounds: TileRect,
    /// For each tile, row by row: one more than its place in `list`, or 0.
    labels: Vec<u32>,
}

/// A part of a map that a player would call one place.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Region {
    /// What sort of place it is.
    pub kind: RegionKind,
    /// The smallest rectangle around it.
    pub bounds: TileRect,
    /// Its tile nearest to the middle of `bounds`.
    pub center: IVec2,
    /// How many tiles it has.
    pub area: u32,
    /// The regions that one step leads to, in rising order.
    pub neighbours: Vec<usize>,
}

/// What sort of place a [`Region`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum RegionKind {
    /// The walkable tiles of the room at this place in [`Layout::rooms`]. Where rooms overlap, the
    /// later one has the tile.
    Room(usize),
    /// Open ground outside rooms, at least three tiles wide. Chambers end where the cave narrows.
    Chamber,
    /// Connected passages under three tiles wide, with their doors.
    Corridor,
}

impl Regions {
    /// The place in the list of the region that holds `pos`. `None` unless `pos` is walkable.
    pub fn at(&self, pos: IVec2) -> Option<usize> {
        let place = || (pos - self.bounds.min).dot(IVec2::new(1, self.bounds.size().x)) as usize;
        let label = self.bounds.contains(pos).then(|| self.labels[place()])?;
        (label as usize).checked_sub(1)
    }

    /// The tiles of one region, row by row; none if there is no such region.
    pub fn positions(&self, region: usize) -> impl Iterator<Item = IVec2> {
        let bounds = self.get(region).map(|region| region.bounds);
        let around = bounds.unwrap_or_default().positions();
        around.filter(move |&pos| self.at(pos) == Some(region))
    }
}

impl Deref for Regions {
    type Target = [Region];

    fn deref(&self) -> &[Region] {
        &self.list
    }
}

impl Layout {
    /// Splits the walkable tiles into rooms, chambers and corridors, and finds which touch.
    pub fn regions(&self) -> Regions {
        // A cell's label is its place in `kinds`, where 0 stands for none.
        let mut labels = vec![0; self.cell_count()];
        let mut kinds = vec![None];
        let mut open = Bits::matching(self, |tile| tile == Tile::Floor);
        for (number, room) in self.rooms.iter().enumerate() {
            for pos in room.positions().filter(|&pos| self.is_walkable(pos)) {
                labels[self.cell(pos)] = kinds.len() as u32;
                open.remove(self.cell(pos));
            }
            kinds.push(Some(RegionKind::Room(number)));
        }
        let chambers = chambers::label(self, &open, &mut labels, kinds.len() as u32);
        kinds.resize(kinds.len() + chambers, Some(RegionKind::Chamber));
        label_corridors(self, &mut labels, &mut kinds);
        describe(self, labels, &kinds)
    }
}

/// Gives a label to each connected piece of what is left.
fn label_corridors(layout: &Layout, labels: &mut [u32], kinds: &mut Vec<Option<RegionKind>>) {
    let mut piece = Vec::new();
    for first in Bits::walkable(layout).iter() {
        if labels[first] != 0 {
            continue;
        }
        labels[first] = kinds.len() as u32;
        piece.clear();
        piece.push(first as u32);
        let mut next = 0;
        while let Some(&cell) = piece.get(next) {
            next += 1;
            for side in layout.sides(cell as usize) {
                if layout[side].is_walkable() & (labels[side] == 0) {
                    labels[side] = kinds.len() as u32;
                    piece.push(side as u32);
                }
            }
        }
        let cells = piece.iter().map(|&cell| cell as usize);
        let is_nook = piece.len() <= MAX_NOOK && !cells.clone().any(|c| layout[c].is_door());
        let chamber = is_nook.then(|| {
            let beside = cells.clone().flat_map(|cell| layout.sides(cell));
            let is_chamber =
                |&label: &u32| kinds.get(label as usize) == Some(&Some(RegionKind::Chamber));
            beside.map(|side| labels[side]).find(is_chamber)
        });
        match chamber.flatten() {
            Some(chamber) => cells.for_each(|cell| labels[cell] = chamber),
            None => kinds.push(Some(RegionKind::Corridor)),
        }
    }
}

/// Numbers the labels in use in the order in which their tiles appear, and measures each.
fn describe(layout: &Layout, mut labels: Vec<u32>, kinds: &[Option<RegionKind>]) -> Regions {
    let bounds = layout.bounds();
    let (size, width) = (bounds.size(), bounds.size().x as usize);
    for y in 0..size.y {
        labels.copy_within(layout.row(y), y as usize * width);
    }
    labels.truncate(width * size.y as usize);

    let mut list = Vec::new();
    let mut renamed = vec![0; kinds.len()];
    for (row, y) in labels.chunks_exact_mut(width).zip(0..) {
        let mut min = bounds.min + IVec2::new(0, y);
        for run in row.chunk_by_mut(u32::eq) {
            let tiles = TileRect::new(min, IVec2::new(run.len() as i32, 1));
            min.x = tiles.max.x;
            let Some(kind) = kinds[run[0] as usize] else {
                continue;
            };
            let label = &mut renamed[run[0] as usize];
            if *label == 0 {
                list.push(Region {
                    kind,
                    bounds: tiles,
                    center: tiles.min,
                    area: 0,
                    neighbours: Vec::new(),
                });
                *label = list.len() as u32;
            }
            run.fill(*label);
            let region = &mut list[*label as usize - 1];
            region.bounds = region.bounds.union(tiles);
            region.area += run.len() as u32;
        }
    }

    for (place, &label) in labels.iter().enumerate().filter(|(_, label)| **label != 0) {
        let here = label as usize - 1;
        let pos = bounds.min + IVec2::new(place as i32 % size.x, place as i32 / size.x);
        let region = &mut list[here];
        let middle = region.bounds.center().as_i64vec2();
        let distance = |pos: IVec2| pos.as_i64vec2().distance_squared(middle);
        if distance(pos) < distance(region.center) {
            region.center = pos;
        }
        let left = if pos.x > bounds.min.x {
            labels[place - 1]
        } else {
            0
        };
        let below = if pos.y > bounds.min.y {
            labels[place - width]
        } else {
            0
        };
        for other in [left, below] {
            if (other != 0) & (other != label) {
                list[here].neighbours.push(other as usize - 1);
                list[other as usize - 1].neighbours.push(here);
            }
        }
    }
    for region in &mut list {
        region.neighbours.sort_unstable();
        region.neighbours.dedup();
    }
    Regions {
        list,
        bounds,
        labels,
    }
}
