//! A game's way to its levels.

use std::ops::{Deref, RangeBounds};

use bevy::{
    ecs::{entity_disabling::Disabled, system::SystemParam},
    prelude::*,
};
use dungeon_gen::{Floors, Layout, Map, Tile, TileRect};

use super::{
    DungeonEdited, DungeonError, DungeonMap, Machine, SavedRun, announce,
    machine::report_forgotten, map::Entry,
};
use crate::space::{Grid, WallRect};

/// Finds [`Level`]s and edits them, and saves runs.
///
/// It borrows every [`DungeonMap`] mutably, so read maps through it rather than through a query in
/// the same system. It leaves `Transform` free.
#[derive(SystemParam)]
pub struct Dungeons<'w, 's> {
    roots: Query<
        'w,
        's,
        (
            Entity,
            &'static mut DungeonMap,
            &'static Grid,
            &'static GlobalTransform,
        ),
    >,
    machines: Query<'w, 's, &'static mut Machine, Allow<Disabled>>,
    commands: Commands<'w, 's>,
}

impl Dungeons<'_, '_> {
    /// The level of `root`, once it has one.
    pub fn get(&self, root: Entity) -> Option<Level<'_>> {
        Level::open(self.roots.get(root).ok()?)
    }

    /// Every level.
    pub fn iter(&self) -> impl Iterator<Item = Level<'_>> {
        self.roots.iter().filter_map(Level::open)
    }

    /// The level, if there is exactly one.
    pub fn single(&self) -> Option<Level<'_>> {
        Level::open(self.roots.single().ok()?)
    }

    /// A level that covers `point` of the world, and its tile there.
    pub fn at(&self, point: Vec2) -> Option<(Level<'_>, IVec2)> {
        self.iter()
            .find_map(|level| Some((level, level.world_to_tile(point)?)))
    }

    /// Digs, builds, floods or opens a door, and returns the tile that was there. The map changes
    /// at once; art, sight, door entities and wall rectangles follow, and a [`DungeonEdited`] is
    /// sent.
    ///
    /// # Errors
    ///
    /// If `root` has no level, `pos` is off the map, or `tile` is [`Tile::Locked`] where the map has
    /// no gate.
    pub fn set_tile(&mut self, root: Entity, pos: IVec2, tile: Tile) -> Result<Tile, DungeonError> {
        let no_level = DungeonError::NoLevel(root);
        let open = self
            .roots
            .get_mut(root)
            .ok()
            .filter(|(_, map, ..)| map.is_open());
        let (entity, mut map, ..) = open.ok_or(no_level)?;
        if map.get(pos) == Some(tile) {
            return Ok(tile);
        }
        let was = map.set_tile(pos, tile)?;
        if let Some(visit) = self
            .machines
            .get_mut(root)
            .ok()
            .and_then(|it| it.into_inner().visit_mut())
        {
            visit.edits.insert(pos.to_array(), tile);
        }
        announce(
            &mut self.commands,
            DungeonEdited {
                entity,
                pos,
                was,
                now: tile,
            },
        );
        Ok(was)
    }

    /// Opens the shut door at `pos`, and says whether there was one. Locked doors stay locked.
    pub fn open_door(&mut self, root: Entity, pos: IVec2) -> bool {
        self.apply(root, |map| {
            (map.get(pos)? == Tile::Door).then(|| vec![(pos, Tile::OpenDoor)])
        })
    }

    /// Opens every door of a lock's gate, and says whether any was locked. `lock` is a place in
    /// [`Layout::locks`](dungeon_gen::Layout::locks).
    pub fn unlock(&mut self, root: Entity, lock: usize) -> bool {
        self.apply(root, |map| {
            let locked = map
                .locks()
                .get(lock)?
                .gate
                .iter()
                .filter(|&&pos| map.get(pos) == Some(Tile::Locked));
            Some(locked.map(|&pos| (pos, Tile::OpenDoor)).collect())
        })
    }

    /// Bars every way into a room, as for a fight, and says whether any was open. `room` is a place in
    /// [`Layout::rooms`](dungeon_gen::Layout::rooms). Locked and secret doors stay as they are.
    pub fn bar(&mut self, root: Entity, room: usize) -> bool {
        self.apply(root, |map| Some(map.barring(map.rooms().get(room)?)))
    }

    /// Takes the bars off a room, and says whether it had any. Plain doors are then shut.
    pub fn unbar(&mut self, root: Entity, room: usize) -> bool {
        self.apply(root, |map| Some(map.unbarring(map.rooms().get(room)?)))
    }

    /// Opens the secret door at `pos`, and says whether there was one.
    pub fn reveal(&mut self, root: Entity, pos: IVec2) -> bool {
        self.apply(root, |map| Some(map.revealing(pos)))
    }

    fn apply(
        &mut self,
        root: Entity,
        edits: impl FnOnce(&Map) -> Option<Vec<(IVec2, Tile)>>,
    ) -> bool {
        let edits = self
            .get(root)
            .and_then(|level| edits(&level))
            .unwrap_or_default();
        edits
            .into_iter()
            .filter(|&(pos, tile)| self.set_tile(root, pos, tile).is_ok())
            .count()
            > 0
    }

    /// The whole run of `root`, to load by inserting it on a root. While another floor is being
    /// made, that is the run as it stands on show.
    ///
    /// # Errors
    ///
    /// If `root` has had no level yet, so that there is nothing to save.
    pub fn save(&self, root: Entity) -> Result<SavedRun, DungeonError> {
        let run = self.machines.get(root).ok().and_then(Machine::latest_run);
        run.cloned()
            .map(SavedRun)
            .ok_or(DungeonError::NoLevel(root))
    }

    /// Whether `floor` has been visited in this run, and not forgotten since.
    pub fn remembers(&self, root: Entity, floor: u32) -> bool {
        let run = self.machines.get(root).ok().and_then(Machine::latest_run);
        run.is_some_and(|run| run.visits.contains_key(&floor))
    }

    /// Forgets floors, such as `3..=3` or `..`, so that they are made afresh on the next visit. The
    /// one that the player is on is forgotten when it is left.
    pub fn forget(&mut self, root: Entity, floors: impl RangeBounds<u32>) {
        if let Ok(mut machine) = self.machines.get_mut(root) {
            report_forgotten(
                &mut self.commands,
                root,
                machine.forget(Floors::range(floors)),
            );
        }
    }
}

/// One root's [`Map`], which it dereferences to, and its place in the world.
#[derive(Clone, Copy, Debug)]
pub struct Level<'a> {
    root: Entity,
    map: &'a Map,
    entry: Entry,
    pub(crate) grid: Grid,
    pub(crate) transform: &'a GlobalTransform,
}

/// What a system that only reads asks of a root to make a [`Level`].
pub(crate) type LevelData = (
    Entity,
    &'static DungeonMap,
    &'static Grid,
    &'static GlobalTransform,
);

impl<'a> Level<'a> {
    /// `None` for the rest of the frame in which a game has inserted a map.
    pub(crate) fn open(
        (root, map, grid, transform): (Entity, &'a DungeonMap, &Grid, &'a GlobalTransform),
    ) -> Option<Self> {
        Some(Self {
            root,
            map,
            entry: map.entry()?,
            grid: *grid,
            transform,
        })
    }

    /// The entity that holds the level.
    pub fn root(&self) -> Entity {
        self.root
    }

    /// The map, for as long as the [`Dungeons`] is borrowed.
    pub fn map(&self) -> &'a Map {
        self.map
    }

    /// Which floor of the run it is. For a typed map, that is the floor that it stands in for.
    pub fn floor(&self) -> u32 {
        self.entry.floor
    }

    /// The tile on which the player came in.
    pub fn arrival(&self) -> IVec2 {
        self.entry.arrival
    }

    /// Whether the level was remembered or loaded, and not made afresh.
    pub fn is_revisit(&self) -> bool {
        self.entry.is_revisit
    }

    /// The size of a tile, before the root's own scale.
    pub fn tile_size(&self) -> Vec2 {
        self.grid.tile_size
    }

    /// The middle of a tile, in the world.
    pub fn tile_to_world(&self, pos: IVec2) -> Vec2 {
        let world_from_tiles = self.grid.world_from_tiles(self.transform);
        world_from_tiles.transform_point2(pos.as_vec2() + 0.5)
    }

    /// The tile under a point of the world, or `None` off the map.
    pub fn world_to_tile(&self, point: Vec2) -> Option<IVec2> {
        self.grid.world_to_tile(self.transform, point)
    }

    /// The place in [`Layout::rooms`] of the room under a point of the world.
    pub fn room_under(&self, point: Vec2) -> Option<usize> {
        self.room_at(self.world_to_tile(point)?)
    }

    /// Whether someone can stand at a point of the world: it is on the map, and not in a wall, in
    /// water or in a door that is locked, secret or barred.
    pub fn can_walk_at(&self, point: Vec2) -> bool {
        let tile = self.world_to_tile(point).and_then(|pos| self.get(pos));
        tile.is_some_and(|tile| !tile.blocks_movement())
    }

    /// Few rectangles, in the world, that cover every tile of `area` that
    /// [blocks movement](Tile::blocks_movement). Pass `level.bounds()` for the whole map.
    pub fn wall_rects(&self, area: TileRect) -> Vec<WallRect> {
        let rects = solid_rects(self, area).map(|rect| self.grid.local_rect(rect));
        rects
            .map(|rect| WallRect::new(rect, self.transform))
            .collect()
    }
}

impl Deref for Level<'_> {
    type Target = Map;

    fn deref(&self) -> &Map {
        self.map
    }
}

pub(crate) fn solid_rects(
    layout: &Layout,
    area: TileRect,
) -> impl Iterator<Item = TileRect> + use<> {
    layout
        .rectangles(area, |_, tile| tile.blocks_movement())
        .into_iter()
}
