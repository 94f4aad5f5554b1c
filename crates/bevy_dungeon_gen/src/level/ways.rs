//! The ways that a player asks for: to a click, and onwards.

use bevy::prelude::*;
use dungeon_gen::{
    Tile, TileRect,
    query::{CostFinder, DistanceField},
};

use super::Level;

/// How far round a click open tiles are looked for first.
const NEAR: i32 = 12;

impl Level<'_> {
    /// The cheapest way from `from` to as near a point of the world as `cost` allows, as for a click.
    /// The point may be in a wall or off the map. The way begins with `from`, and is empty if that
    /// tile is blocked.
    pub fn way_towards(
        &self,
        from: IVec2,
        point: Vec2,
        cost: impl Fn(IVec2, Tile) -> u8,
    ) -> Vec<IVec2> {
        let target = self.grid.tile_under(self.transform, point).unwrap_or(from);
        let miss = |pos: &IVec2| pos.as_dvec2().distance_squared(target.as_dvec2());
        // Mostly the nearest open tile can be reached, which spares a flood of the whole map.
        let near = self
            .bounds()
            .contains(target)
            .then(|| TileRect::tile(target).grow(NEAR));
        let near = near.into_iter().flat_map(TileRect::positions);
        let is_open = |&pos: &IVec2| self.get(pos).is_some_and(|tile| cost(pos, tile) > 0);
        let near: Vec<_> = near.filter(is_open).collect();
        let least = near.iter().map(miss).fold(f64::from(NEAR * NEAR), f64::min);
        let nearest = near.into_iter().filter(|pos| miss(pos) == least);
        let ways = nearest.filter_map(|pos| self.way_to(from, pos, &cost));
        ways.min_by_key(Vec::len)
            .or_else(|| {
                let reach = self.reach(from, &cost)?;
                let nearest = reach.reached().min_by(|a, b| miss(a).total_cmp(&miss(b)))?;
                self.way_to(from, nearest, &cost)
            })
            .unwrap_or_default()
    }

    /// The cheapest way from `from` to the goal or, while gates that `cost` blocks bar it, to the
    /// nearest key that is needed. It begins with `from`, and is empty if there is neither, as in an
    /// endless world.
    pub fn way_onward(&self, from: IVec2, cost: impl Fn(IVec2, Tile) -> u8) -> Vec<IVec2> {
        if self.is_window() {
            return Vec::new();
        }
        let is_shut =
            |&pos: &IVec2| self.get(pos) == Some(Tile::Locked) && cost(pos, Tile::Locked) == 0;
        self.way_to(from, self.goal(), &cost)
            .or_else(|| {
                let reach = self.reach(from, &cost)?;
                let shut = self.locks().iter().filter(|it| it.gate.iter().any(is_shut));
                let in_reach = shut.filter_map(|it| Some((it, reach.get(it.key)?)));
                let (lock, _) = in_reach.min_by_key(|&(it, steps)| (it.optional, steps))?;
                self.way_to(from, lock.key, &cost)
            })
            .unwrap_or_default()
    }

    fn way_to(
        &self,
        from: IVec2,
        to: IVec2,
        cost: impl Fn(IVec2, Tile) -> u8,
    ) -> Option<Vec<IVec2>> {
        Some(CostFinder::default().path(self, from, to, cost)?.0.to_vec())
    }

    fn reach(&self, from: IVec2, cost: impl Fn(IVec2, Tile) -> u8) -> Option<DistanceField> {
        let mut field = DistanceField::default();
        let is_open = |pos, tile| cost(pos, tile) > 0;
        field.compute(self, [from], is_open).ok().map(|()| field)
    }
}
