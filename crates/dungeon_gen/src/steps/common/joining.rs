//! Breaking walls and digging tunnels until all regions are one.

use std::collections::BTreeMap;

use crate::{
    draft::{Draft, Mark},
    error::StepError,
    grid::{Bits, Tile, TileRect},
    rng::Rng,
    search::{Components, Nearby},
};

/// The ways to [`Connect`](crate::steps::Connect) regions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
#[cfg_attr(feature = "reflect", derive(bevy_reflect::Reflect))]
pub enum ConnectMethod {
    /// Takes the smallest region, again and again, and opens a random wall tile between it and
    /// another. A region with no wall that thin is filled.
    BreakWalls,
    /// Digs short tunnels, nearest regions first, until everything is joined.
    #[default]
    Tunnel,
    /// As `Tunnel`, but rough and wider, to look natural in a cave.
    Winding,
}

/// Joins every region by short tunnels.
pub(crate) fn tunnel(draft: &mut Draft, rng: &mut Rng) -> Result<(), StepError> {
    join(draft, ConnectMethod::Tunnel, 0, rng)
}

/// Fills the regions of fewer than `min_region` tiles, and joins the rest.
pub(crate) fn join(
    draft: &mut Draft,
    method: ConnectMethod,
    min_region: u32,
    rng: &mut Rng,
) -> Result<(), StepError> {
    if draft.is_known_connected() {
        return Ok(());
    }
    let mut joiner = Joiner {
        regions: Components::of(draft),
        editable: draft.editable(),
        nearby: Nearby::new(draft),
        draft,
    };
    for region in 1..joiner.regions.list.len() {
        if joiner.regions.list[region].size < min_region && joiner.regions.count > 1 {
            joiner.fill(region as u32);
        }
    }
    if method == ConnectMethod::BreakWalls {
        joiner.break_walls(rng);
    }
    // After breaking walls, what is left holds something and could not be filled.
    joiner.tunnel(method == ConnectMethod::Winding, rng);
    if joiner.regions.count > 1 {
        let advice = "a part of the map is sealed in by the rim or by vaults; use a larger size";
        return Err(draft.bad_luck(StepError::new("size", advice)));
    }
    draft.vouch_connected();
    draft.drop_buried_rooms();
    Ok(())
}

struct Joiner<'a> {
    draft: &'a mut Draft,
    regions: Components,
    editable: Bits,
    nearby: Nearby,
}

impl Joiner<'_> {
    /// Fills `region` with wall, unless it holds something.
    fn fill(&mut self, region: u32) {
        let first = self.regions.list[region as usize].cell as usize;
        let cells = self.nearby.within(self.draft, first, u32::MAX, None);
        let cells = cells.iter().map(|&cell| cell as usize);
        if cells.clone().any(|cell| self.draft.reserved.contains(cell)) {
            return;
        }
        for cell in cells {
            self.draft.put(cell, Tile::Wall);
            self.regions.release(cell);
        }
        self.regions.list[region as usize].size = 0;
        self.regions.count -= 1;
        self.draft.show(Mark::Filled);
    }

    fn break_walls(&mut self, rng: &mut Rng) {
        let mut by_size: BTreeMap<u32, Vec<u32>> = BTreeMap::new();
        for (region, number) in self.regions.list.iter().zip(0..) {
            by_size.entry(region.size).or_default().push(number);
        }
        while let Some((size, smallest)) = by_size.pop_first() {
            for region in smallest {
                if self.regions.count <= 1 {
                    return;
                }
                if size > 0 && self.regions.list[region as usize].size == size {
                    self.join_or_fill(region, rng);
                }
                // One that has grown moves up only now, which saves a move for each merge.
                let now = self.regions.list[region as usize].size;
                if now > size {
                    by_size.entry(now).or_default().push(region);
                }
            }
        }
    }

    fn join_or_fill(&mut self, mut region: u32, rng: &mut Rng) {
        self.draft
            .show(Mark::Chosen(self.regions.list[region as usize].cell));
        let Some(wall) = self.thin_wall(region, rng) else {
            return self.fill(region);
        };
        self.draft.put(wall, Tile::Floor);
        self.draft.show(Mark::Opened(wall as u32));
        for side in self.draft.sides(wall) {
            let other = self.regions.at(side);
            if other != 0 && other != region {
                region = self.regions.merge(region, other);
                self.regions.claim(wall, side);
            }
        }
        let merged = &mut self.regions.list[region as usize];
        merged.size += 1;
        merged.bounds = merged.bounds.union(TileRect::tile(self.draft.pos(wall)));
        self.draft.show(Mark::Merged(wall as u32));
    }

    /// One of the walls between `region` and another, each equally likely.
    fn thin_wall(&mut self, region: u32, rng: &mut Rng) -> Option<usize> {
        // Guessing nearly always finds one long before a walk around the region would.
        let chosen = self.regions.list[region as usize];
        let around = chosen.bounds.grow(1);
        for _ in 0..16 + chosen.size / 2 {
            let cell = self.draft.cell(rng.position(around));
            if self.parts(cell, region) {
                return Some(cell);
            }
        }
        let cells = self
            .nearby
            .within(self.draft, chosen.cell as usize, u32::MAX, None);
        let sides = cells
            .iter()
            .flat_map(|&cell| self.draft.sides(cell as usize));
        let mut walls: Vec<usize> = sides.filter(|&side| !self.regions.has(side)).collect();
        walls.retain(|&wall| self.parts(wall, region));
        walls.sort_unstable();
        walls.dedup();
        rng.take(&mut walls)
    }

    /// Whether `cell` can be opened and touches both `region` and another.
    #[inline]
    fn parts(&mut self, cell: usize, region: u32) -> bool {
        if self.regions.has(cell) | !self.editable.contains(cell) {
            return false;
        }
        let (mut own, mut other) = (false, false);
        for side in self.draft.sides(cell) {
            let found = self.regions.at(side);
            own |= found == region;
            other |= (found != region) & (found != 0);
        }
        own & other
    }

    /// Grows the regions into the rock all at once. Where two meet that are still apart, the ways by
    /// which they got there become a tunnel; the nearest meet first. The largest region, and all
    /// that has joined it, waits to be found, which leaves most of the rock unvisited.
    fn tunnel(&mut self, winding: bool, rng: &mut Rng) {
        if self.regions.count <= 1 {
            return;
        }
        let walkable = Bits::walkable(self.draft);
        let rock = self.editable.clone().without(&walkable);
        let shore = rock.touching().and(&walkable);
        let largest = self.regions.list.iter().max_by_key(|region| region.size);
        let in_largest = largest.map_or(0, |region| region.cell as usize);
        let mut mainland = self.regions.at(in_largest);
        let islands = shore
            .iter()
            .filter(|&cell| self.regions.at(cell) != mainland);
        let mut queue: Vec<u32> = islands.map(|cell| cell as u32).collect();
        // Equally short tunnels would all be dug at the bottom left of their gap.
        let turn = rng.below(queue.len());
        queue.rotate_left(turn);
        // For each cell grown into, one more than the side that it was entered from.
        let mut came_from = vec![0u8; self.draft.cell_count()];
        let mut dug = Vec::new();
        let mut next = 0;
        while self.regions.count > 1
            && let Some(&cell) = queue.get(next)
        {
            let cell = cell as usize;
            next += 1;
            let mut own = self.regions.at(cell);
            if own == mainland {
                continue;
            }
            for (direction, side) in self.draft.sides(cell).into_iter().enumerate() {
                let other = self.regions.at(side);
                if other == 0 && rock.contains(side) {
                    self.regions.claim(side, cell);
                    came_from[side] = (direction as u8 ^ 1) + 1;
                    queue.push(side as u32);
                } else if other != 0 && other != own {
                    own = self.regions.merge(own, other);
                    mainland = self.regions.at(in_largest);
                    for mut at in [cell, side] {
                        while let Some(back) = std::mem::take(&mut came_from[at]).checked_sub(1) {
                            dug.push(at);
                            at = self.draft.sides(at)[usize::from(back)];
                        }
                    }
                    for cell in dug.drain(..) {
                        self.dig(cell, winding, rng);
                    }
                    self.draft.end_frame();
                }
            }
        }
    }

    fn dig(&mut self, cell: usize, winding: bool, rng: &mut Rng) {
        self.draft.dig(cell);
        if winding {
            // Each side is cut back three times in four.
            let bits = rng.bits();
            for (n, side) in self.draft.sides(cell).into_iter().enumerate() {
                if bits >> (2 * n) & 3 != 0 && self.editable.contains(side) {
                    self.draft.dig(side);
                }
            }
        }
    }
}
