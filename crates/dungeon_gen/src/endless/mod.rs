//! Worlds that go on for ever.
//!
//! A world is a stack of layers, one or more for each step. A layer is made in blocks, and a block depends on
//! nothing but its place and on the layers below, near it. So any part comes out the same whatever was made before.

mod carve;
mod furnish;
mod joining;
mod layer;
mod maze;
mod piece;
mod steps;

use std::{fmt, sync::Arc};

use glam::IVec2;
use layer::{Layer, read};
use piece::Kinds;

use crate::{
    error::{Error, Flaw},
    grid::{Tile, TileRect, row_order},
    level::{Layout, Map},
    recipe::Recipe,
    rng::Rng,
};

/// A level without edges or seams, all of whose walkable tiles are connected: two that are within 100 tiles of each
/// other are joined inside 400 tiles around them.
///
/// It keeps a bounded number of the parts that it made last. Clones share them, and any thread may ask for a window.
///
/// ```
/// use dungeon_gen::{IVec2, Recipe, TileRect};
///
/// let world = Recipe::cave().endless(7)?;
/// let far = IVec2::new(-900_000_000, 123_456);
/// let map = world.window(TileRect::tile(far).grow(100))?;
/// let mut floor = map.tiles().filter(|(_, tile)| tile.is_walkable());
/// let (pos, _) = floor.next().unwrap();
/// assert!(map.field_of_view(pos, 8)?.contains(pos));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Endless {
    layers: Arc<[Layer]>,
    kinds: Kinds,
    seed: u64,
    floor: u32,
    start: IVec2,
}

impl Recipe {
    /// The endless world of this recipe. Its size counts for nothing, and so do `rim` and `ends` that are
    /// `farthest` or `edge`.
    ///
    /// # Errors
    ///
    /// If a step or a parameter cannot work without edges, or is wrong on any map.
    pub fn endless(&self, seed: u64) -> Result<Endless, Error> {
        self.endless_floor(seed, 0)
    }

    /// As [`Recipe::endless`], further down. Each floor is a world of its own.
    ///
    /// # Errors
    ///
    /// As [`Recipe::endless`].
    pub fn endless_floor(&self, seed: u64, floor: u32) -> Result<Endless, Error> {
        let kinds = Kinds::new(&self.terrain);
        let layers = steps::layers(
            self,
            Rng::stream(seed, "endless", floor.into()).bits(),
            floor,
            &kinds,
        )?;
        let mut world = Endless {
            layers: layers.into(),
            kinds,
            seed,
            floor,
            start: IVec2::ZERO,
        };
        let is_free = |map: &Map, pos| {
            map.get(pos) == Some(Tile::Floor) && map.spawns().iter().all(|spawn| spawn.pos != pos)
        };
        // Every block has floor, if it is not all taken.
        world.start = [16, 160]
            .into_iter()
            .find_map(|reach| {
                let map = world.window(TileRect::tile(IVec2::ZERO).grow(reach)).ok()?;
                let mut tiles: Vec<_> = map.bounds().positions().collect();
                tiles.sort_by_cached_key(|&pos| {
                    (
                        map.terrain_at(pos).is_some_and(|kind| kind.cost > 1),
                        pos.length_squared(),
                    )
                });
                tiles.into_iter().find(|&pos| is_free(&map, pos))
            })
            .ok_or(Flaw::NotOnFloor(IVec2::ZERO))?;
        Ok(world)
    }
}

impl Endless {
    /// All of it that can be asked for: a little over a thousand million tiles each way.
    pub const BOUNDS: TileRect = TileRect {
        min: IVec2::splat(-(1 << 30)),
        max: IVec2::splat(1 << 30),
    };

    /// Free floor near (0, 0).
    pub fn start(&self) -> IVec2 {
        self.start
    }

    /// The tiles of `area`, with the spawn points and the whole rooms in it. They keep their positions in the
    /// world, so every query takes and gives those. The time follows the area.
    ///
    /// # Errors
    ///
    /// If `area` is empty, is larger than a map may be, or is not within [`Endless::BOUNDS`].
    pub fn window(&self, area: TileRect) -> Result<Map, Error> {
        let corners = [area.min, area.max.saturating_sub(IVec2::ONE)];
        if let Some(corner) = corners.into_iter().find(|&pos| !Self::BOUNDS.contains(pos)) {
            return Err(Flaw::OffMap(corner).into());
        }
        Layout::check_size(area.size().as_uvec2())?;
        let mut layout = read(&self.layers, area).into_layout(&self.kinds);
        layout
            .rooms
            .sort_by_cached_key(|room| row_order(room.bounds.min));
        layout
            .spawns
            .sort_by_cached_key(|spawn| row_order(spawn.pos));
        layout.ends = Some((self.start, self.start));
        Ok(Map::checked(layout, self.seed, self.floor))
    }
}

impl fmt::Debug for Endless {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Endless")
            .field("seed", &self.seed)
            .field("floor", &self.floor)
            .finish_non_exhaustive()
    }
}

/// Random bits for each place.
#[derive(Clone, Copy)]
struct Luck(u64);

impl Luck {
    #[inline]
    fn at(self, pos: IVec2) -> Self {
        self.nth(u64::from(pos.x as u32) << 32 | u64::from(pos.y as u32))
    }

    /// SplitMix64's mixing.
    #[inline]
    fn nth(self, n: u64) -> Self {
        let bits = self
            .0
            .wrapping_add(n.wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15));
        let bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        Self(bits ^ bits >> 31)
    }

    #[inline]
    fn rng(self) -> Rng {
        Rng::new(self.0)
    }
}
