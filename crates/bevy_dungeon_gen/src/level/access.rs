//! A game's way to its levels.

use std::ops::RangeBounds;

use bevy::{
    ecs::{entity_disabling::Disabled, system::SystemParam},
    prelude::*,
};
use dungeon_gen::{Error, Floors, Map, Terrain, Tile};

use super::{
    DungeonEdited, DungeonError, DungeonMap, Level, Machine, SavedRun, announce,
    machine::report_forgotten,
};
use crate::space::Grid;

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
        if self
            .get(root)
            .is_some_and(|level| level.get(pos) == Some(tile))
        {
            return Ok(tile);
        }
        self.edit(root, pos, |map| map.set_tile(pos, tile))
    }

    /// Lays `terrain` at `pos` with its [base tile](Terrain::tile), or leaves the tile bare. All
    /// follows as for [`Dungeons::set_tile`].
    ///
    /// # Errors
    ///
    /// If `root` has no level, `pos` is off the map, or the map has too many kinds.
    pub fn set_terrain(
        &mut self,
        root: Entity,
        pos: IVec2,
        terrain: Option<&Terrain>,
    ) -> Result<(), DungeonError> {
        self.edit(root, pos, |map| map.set_terrain(pos, terrain))
            .map(drop)
    }

    /// Notes and announces what `change` does at `pos`. It returns the tile that was there.
    fn edit(
        &mut self,
        entity: Entity,
        pos: IVec2,
        change: impl FnOnce(&mut Map) -> Result<Tile, Error>,
    ) -> Result<Tile, DungeonError> {
        let open = self
            .roots
            .get_mut(entity)
            .ok()
            .filter(|(_, map, ..)| map.is_open());
        let (_, mut map, ..) = open.ok_or(DungeonError::NoLevel(entity))?;
        let terrain = map.terrain_number_at(pos);
        let was = change(map.make_mut())?;
        let now = map.get(pos).unwrap_or(was);
        if (was, terrain) == (now, map.terrain_number_at(pos)) {
            return Ok(was);
        }
        if let Some(visit) = self
            .machines
            .get_mut(entity)
            .ok()
            .and_then(|it| it.into_inner().visit_mut())
        {
            visit.edits.insert(pos.to_array(), now);
            // Terrain outlasts bars that are put across it.
            if !map.terrains().is_empty() && !now.is_door() {
                visit
                    .terrain_edits
                    .insert(pos.to_array(), map.terrain_at(pos).cloned());
            }
        }
        announce(
            &mut self.commands,
            DungeonEdited {
                entity,
                pos,
                was,
                now,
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
