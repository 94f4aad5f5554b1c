//! The walk that finishes a level.

use glam::IVec2;

use super::{DistanceField, Pathfinder};
use crate::{
    grid::Tile,
    level::{Layout, Lock},
};

impl Layout {
    /// The four-way walk from start to goal, both included. While locks bar the way it fetches the
    /// nearest key that is needed, so it may pass a tile more than once. It is the shortest walk if there are no
    /// locks, or if their keys can be fetched in one order only. It takes secret doors only if
    /// the level cannot be finished without.
    ///
    /// `None` if there are no ends yet, or an edit has blocked the way.
    pub fn route(&self) -> Option<Vec<IVec2>> {
        self.route_by(false).or_else(|| self.route_by(true))
    }

    fn route_by(&self, finds_secrets: bool) -> Option<Vec<IVec2>> {
        let (start, goal) = self.ends?;
        let (mut finder, mut field) = (Pathfinder::default(), DistanceField::default());
        // Nobody needs the key of a gate that an edit has opened.
        let mut open: Vec<bool> = (self.locks.iter())
            .map(|lock| {
                lock.gate
                    .iter()
                    .all(|&door| self.get(door) != Some(Tile::Locked))
            })
            .collect();
        let mut route = vec![start];
        loop {
            let here = route[route.len() - 1];
            let passable = |pos, tile: Tile| match tile {
                Tile::Locked => self.lock_at(pos).is_some_and(|lock| open[lock]),
                Tile::Secret => finds_secrets,
                _ => tile.is_walkable(),
            };
            if let Some(path) = finder.path(self, here, goal, passable) {
                route.extend(&path[1..]);
                return Some(route);
            }
            field.compute(self, [here], passable).ok()?;
            let wanted = (0..self.locks.len()).filter(|&lock| !open[lock]);
            let in_reach = wanted.filter_map(|lock| {
                let Lock { key, optional, .. } = self.locks[lock];
                Some((optional, field.get(key)?, lock))
            });
            let (.., lock) = in_reach.min()?;
            route.extend(&finder.path(self, here, self.locks[lock].key, passable)?[1..]);
            open[lock] = true;
        }
    }
}
