//! Connecting an endless plane.
//!
//! Each block joins all floor that touches it, by ways within a margin around it, and any two neighbours share
//! some floor. That connects everything, with short detours. The walls to open are ranked by their place alone, so
//! neighbours mostly choose the same ones, and a border has no more openings than anywhere else.

use glam::IVec2;

use super::{
    Luck,
    layer::{Layer, SIDE, Tiling, read},
};
use crate::{
    grid::{Bits, Grid, Tile, TileRect},
    search::{Components, UnionFind},
    steps::{Connect, ConnectMethod},
};

/// The least margin. A block sees that many tiles of any region that it touches, or all of them.
pub(super) const MARGIN: i32 = 16;

pub(super) fn layer(step: Connect, margin: i32, luck: Luck) -> Layer {
    Layer::new(SIDE, margin, Tiling::SideBySide, move |below, block| {
        let around = read(below, block.grow(margin));
        let (grid, mut piece) = (&around.layout.grid, around.cropped(block));
        let mut joiner = Joiner::new(grid, step.min_region);
        if step.min_region > 1 {
            for (own, all) in piece.layout.spans(block).zip(grid.spans(block)) {
                let tiles = piece.layout.grid[own].iter_mut().zip(&joiner.labels[all]);
                tiles
                    .for_each(|(tile, &label)| *tile = if label == 0 { Tile::Wall } else { *tile });
            }
        }
        let mut dug = joiner.share_floor(block, luck);
        let mut is_needed = vec![false; joiner.sets.parents.len()];
        grid.spans(block.grow(1)).for_each(|row| {
            joiner.labels[row]
                .iter()
                .for_each(|&label| is_needed[label as usize] = true)
        });
        let inside = Bits::rect(grid, block.grow(margin - 1));
        if step.method == ConnectMethod::BreakWalls {
            joiner.break_walls(&inside, luck);
        }
        joiner.tunnel(&inside, &is_needed);
        dug.extend(joiner.needed_ways(&is_needed));
        for cell in dug {
            // Each side of a winding tunnel is cut back three times in four.
            let bits = if step.method == ConnectMethod::Winding {
                luck.at(grid.pos(cell)).0
            } else {
                0
            };
            let sides = grid
                .sides(cell)
                .into_iter()
                .zip(0..)
                .filter(|it| bits >> (2 * it.1) & 3 != 0);
            piece.dug.extend(
                sides
                    .map(|it| it.0)
                    .chain([cell])
                    .map(|cell| TileRect::tile(grid.pos(cell))),
            );
        }
        piece
    })
}

struct Joiner<'a> {
    grid: &'a Grid,
    /// The region that each cell is in, or has been reached from; 0 for rock.
    labels: Vec<u32>,
    sets: UnionFind,
    sizes: Vec<u32>,
    /// A forest: two regions, and the places in `cells` of the way between them.
    ways: Vec<([u32; 2], std::ops::Range<usize>)>,
    cells: Vec<usize>,
}

impl<'a> Joiner<'a> {
    /// Regions smaller than `least` count as rock.
    fn new(grid: &'a Grid, least: u32) -> Self {
        let regions = Components::of(grid);
        let mut sizes: Vec<_> = regions.list.iter().map(|region| region.size).collect();
        let mut labels = regions.into_labels();
        if least > 1 {
            labels
                .iter_mut()
                .for_each(|label| *label *= u32::from(sizes[*label as usize] >= least));
        }
        // For the tiles of `share_floor`.
        sizes.extend([0; 4]);
        Self {
            grid,
            labels,
            sets: UnionFind::new(sizes.len()),
            sizes,
            ways: Vec::new(),
            cells: Vec::new(),
        }
    }

    /// Puts a tile of floor on each edge of `block` that has none on either side, and returns those.
    fn share_floor(&mut self, block: TileRect, luck: Luck) -> Vec<usize> {
        let edges = IVec2::AXES.into_iter().flat_map(|axis| {
            [0, SIDE].map(|far| {
                TileRect::new(block.min + axis * (far - 1), 2 * axis + SIDE * (1 - axis))
            })
        });
        let bare: Vec<_> = edges
            .filter(|&edge| {
                self.grid
                    .spans(edge)
                    .flatten()
                    .all(|cell| self.labels[cell] == 0)
            })
            .collect();
        let place = |edge: &TileRect| {
            self.grid
                .cell(luck.at(edge.min).at(edge.max).rng().position(*edge))
        };
        let cells: Vec<_> = bare.iter().map(place).collect();
        cells
            .iter()
            .zip(self.sizes.len() as u32 - 4..)
            .for_each(|(&cell, label)| self.labels[cell] = label);
        cells
    }

    fn join(&mut self, regions: [u32; 2], way: impl IntoIterator<Item = usize>) {
        let [a, b] = regions.map(|region| self.sets.find(region));
        self.sets.join(a, b);
        self.sizes[a.min(b) as usize] += self.sizes[a.max(b) as usize];
        let first = self.cells.len();
        self.cells.extend(way);
        self.ways.push((regions, first..self.cells.len()));
    }

    /// Kruskal's algorithm, on the walls that are one tile thin.
    fn break_walls(&mut self, inside: &Bits, luck: Luck) {
        let grid = self.grid;
        let mut walls = Vec::new();
        let walkable = Bits::walkable(grid);
        for cell in inside
            .clone()
            .without(&walkable)
            .and(&walkable.touching())
            .iter()
        {
            let around = grid.sides(cell).map(|side| self.labels[side]);
            let highest = around.into_iter().fold(0, u32::max);
            if around.into_iter().fold(false, |parts, label| {
                parts | (label != 0) & (label != highest)
            }) {
                walls.push(luck.at(grid.pos(cell)).0 << 32 | cell as u64);
            }
        }
        walls.sort_unstable();
        for wall in walls.into_iter().map(|wall| wall as u32 as usize) {
            let around = grid.sides(wall).map(|side| self.labels[side]);
            let first = around.into_iter().fold(0, u32::max);
            for other in around {
                if other != 0 && other != first && self.sets.find(other) != self.sets.find(first) {
                    self.join([first, other], [wall]);
                }
            }
        }
    }

    /// All regions but the largest grow into the rock until the needed ones have met.
    fn tunnel(&mut self, inside: &Bits, is_needed: &[bool]) {
        let (grid, regions) = (self.grid, 1..is_needed.len() as u32);
        let mut holds_needed = vec![false; is_needed.len()];
        regions.clone().for_each(|region| {
            holds_needed[self.sets.find(region) as usize] |= is_needed[region as usize]
        });
        let mut apart = holds_needed.iter().filter(|&&holds| holds).count();
        if apart <= 1 {
            return;
        }
        let largest = regions
            .clone()
            .max_by_key(|&region| self.sizes[region as usize])
            .unwrap_or(0);
        let mainland = self.sets.find(largest);
        let is_island: Vec<_> = [false]
            .into_iter()
            .chain(regions.map(|region| self.sets.find(region) != mainland))
            .collect();
        let islands = Bits::of_bytes(grid, &self.labels, |label| is_island[label as usize]);
        let mut queue: Vec<_> = islands.iter().collect();
        // For each cell grown into, one more than the side that it was entered from.
        let (mut came_from, mut next) = (vec![0_u8; grid.cell_count()], 0);
        while apart > 1
            && let Some(&cell) = queue.get(next)
        {
            next += 1;
            let own = self.labels[cell];
            if self.sets.find(own) == self.sets.find(largest) {
                continue;
            }
            for (side, direction) in grid.sides(cell).into_iter().zip(0..) {
                let other = self.labels[side];
                let sets = [own, other].map(|region| self.sets.find(region) as usize);
                if other == 0 && inside.contains(side) {
                    (self.labels[side], came_from[side]) = (own, (direction ^ 1) + 1);
                    queue.push(side);
                } else if other != 0 && sets[0] != sets[1] {
                    let back = |&at: &usize| {
                        Some(grid.sides(at)[usize::from(came_from[at].checked_sub(1)?)])
                    };
                    let way = [cell, side]
                        .into_iter()
                        .flat_map(|end| std::iter::successors(Some(end), back));
                    self.join([own, other], way.filter(|&at| came_from[at] != 0));
                    apart -= usize::from(holds_needed[sets[0]] && holds_needed[sets[1]]);
                    holds_needed[sets[0].min(sets[1])] |= holds_needed[sets[0].max(sets[1])];
                }
            }
        }
    }

    /// The cells of the ways that lie between needed regions. Others may lead to what is only cut off by the margin.
    fn needed_ways(&self, is_needed: &[bool]) -> impl Iterator<Item = usize> {
        // For each region: how many ways it has, and their numbers xored, which names the last one.
        let (mut links, mut is_kept) = (vec![(0, 0); is_needed.len()], vec![true; self.ways.len()]);
        for (way, (regions, _)) in self.ways.iter().enumerate() {
            regions.iter().for_each(|&it| {
                links[it as usize] = (links[it as usize].0 + 1, links[it as usize].1 ^ way)
            });
        }
        for mut leaf in 0..links.len() {
            while let (1, way) = links[leaf]
                && !is_needed[leaf]
            {
                let [a, b] = self.ways[way].0;
                (is_kept[way], links[leaf].0, leaf) = (false, 0, (a ^ b) as usize ^ leaf);
                links[leaf] = (links[leaf].0 - 1, links[leaf].1 ^ way);
            }
        }
        self.ways
            .iter()
            .zip(is_kept)
            .filter(|it| it.1)
            .flat_map(|(way, _)| self.cells[way.1.clone()].iter().copied())
    }
}
