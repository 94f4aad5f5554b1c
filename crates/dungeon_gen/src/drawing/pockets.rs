//! Floor that a drawing leaves out of reach.

use std::collections::VecDeque;

use super::{Drawn, Fault, Pockets};
use crate::{
    grid::{Bits, Tile},
    level::Layout,
    search::Flood,
};

impl Drawn {
    /// Deals with the floor that cannot be reached from `sources`, digging only what is `diggable`.
    pub fn settle(&mut self, sources: &Bits, diggable: &Bits, pockets: Pockets) {
        let mut flood = Flood::default();
        flood.sweep(&self.layout, sources.iter());
        let before = self.layout.grid.clone();
        if pockets == Pockets::Connect {
            self.connect(flood, diggable);
        } else {
            let missed = Bits::walkable(&before);
            missed
                .iter()
                .filter(|&cell| flood.has_missed(cell))
                .for_each(|cell| self.layout.grid[cell] = Tile::Wall);
        }
        let Layout { grid, spawns, .. } = &mut self.layout;
        self.marks.retain(|&(pos, _)| grid.at(pos).is_walkable());
        spawns.retain(|spawn| grid.at(spawn.pos) == before.at(spawn.pos));
    }

    /// Grows the reached floor into the rock. Each pocket that it meets is dug to, and grows too.
    fn connect(&mut self, mut flood: Flood, diggable: &Bits) {
        let grid = &mut self.layout.grid;
        let mut queue: VecDeque<u32> = flood.reached().iter().copied().collect();
        // For each cell grown into, one more than the side that it was entered from.
        let mut came_from = vec![0u8; grid.cell_count()];
        while let Some(cell) = queue.pop_front() {
            for (direction, side) in grid.sides(cell as usize).into_iter().enumerate() {
                if flood.has_missed(side) {
                    let mut at = cell as usize;
                    while !grid[at].is_walkable() {
                        grid[at] = Tile::Floor;
                        at = grid.sides(at)[usize::from(came_from[at] - 1)];
                    }
                    let known = flood.reached().len();
                    flood.spread(grid, [side]);
                    flood.reached()[known..]
                        .iter()
                        .for_each(|&cell| queue.push_front(cell));
                } else if came_from[side] == 0
                    && diggable.contains(side)
                    && !grid[side].is_walkable()
                {
                    came_from[side] = (direction as u8 ^ 1) + 1;
                    queue.push_back(side as u32);
                }
            }
        }
    }

    /// Digs from the floor to the nearest tile of the `outline`, and makes that a door.
    pub fn open_entrance(&mut self, outline: &Bits) {
        let inside = self.inside();
        let mut flood = Flood::default();
        flood.sweep_within(&self.layout, &inside, Bits::walkable(&self.layout).iter());
        let mut reached = flood.reached().iter().map(|&cell| cell as usize);
        let Some(nearest) = reached
            .find(|&cell| outline.contains(cell))
            .and_then(|cell| flood.steps_to(cell))
        else {
            return;
        };
        // An eighth of the way round, that is likely to be in the middle of the bottom wall.
        let doors = flood
            .set_between(&self.layout, nearest, nearest)
            .and(outline);
        let door = doors.iter().nth(doors.count() / 8).unwrap_or_default();
        for cell in flood
            .way_back(&self.layout, door)
            .take(nearest)
            .collect::<Vec<_>>()
        {
            self.layout.grid[cell] = if cell == door {
                Tile::Door
            } else {
                Tile::Floor
            };
        }
    }

    /// Blames a tile that cannot be reached from `sources`, which are called `whence`.
    pub fn find_pocket(&self, sources: &Bits, whence: &str) -> Option<Fault> {
        let (grid, mut flood) = (&self.layout, Flood::default());
        flood.sweep(grid, sources.iter());
        let first = flood.missed()?;
        let reached = flood.reached_set(grid);
        let diagonal = Bits::walkable(grid)
            .without(&reached)
            .and(&reached.dilated())
            .first_from(0);
        let what = match diagonal {
            Some(_) => {
                "this tile touches the rest only diagonally, and nobody can step that way".into()
            }
            None => format!("this tile cannot be reached from {whence}"),
        };
        let advice = format!("{what}; open a way, or set `pockets` to connect or fill");
        Some(self.fault(grid.pos(diagonal.unwrap_or(first)), advice))
    }
}
