//! An app with one dungeon, and ways to look into it.

use std::{
    collections::{BTreeSet, HashMap, HashSet},
    path::Path,
    thread::sleep,
    time::{Duration, Instant},
};

use bevy::{
    app::Plugins,
    camera::{CameraProjection, RenderTargetInfo},
    ecs::{query::QueryFilter, system::SystemState},
    prelude::*,
};
use bevy_dungeon_gen::{
    dungeon_gen::{CustomStep, Draft, Rng, StepError, art::terrain_index},
    prelude::*,
};
use bevy_ecs_tilemap::prelude::*;

#[derive(Resource, Default)]
pub struct Log {
    pub ready: Vec<DungeonReady>,
    pub failed: Vec<DungeonError>,
    pub forgotten: Vec<u32>,
}

pub struct Layer {
    pub z: f32,
    pub texture: Handle<Image>,
    pub index: u32,
    pub frames: u32,
    pub color: Color,
}

pub struct Game {
    pub app: App,
    pub root: Entity,
}

impl Game {
    /// Under `MinimalPlugins` alone, with its first level ready.
    pub fn new(root: impl Bundle) -> Self {
        let mut game = Self::empty(());
        game.set(root);
        game.next_level();
        game
    }

    /// Showing a typed map.
    pub fn typed(map: &str) -> Self {
        Self::new(DungeonMap::new(map.parse().unwrap()))
    }

    /// With assets from `folder`, and nothing on its root yet.
    pub fn with_assets(folder: &Path) -> Self {
        Self::with_files(folder, false)
    }

    pub fn with_files(folder: &Path, watches: bool) -> Self {
        let assets = AssetPlugin {
            file_path: folder.to_str().unwrap().to_owned(),
            watch_for_changes_override: Some(watches),
            ..default()
        };
        let mut game = Self::empty((assets, ImagePlugin::default(), TransformPlugin));
        // The renderer would do this.
        game.app
            .register_asset_loader(bevy::image::ImageLoader::new(default()));
        game
    }

    /// With nothing on its root yet.
    pub fn empty<M>(plugins: impl Plugins<M>) -> Self {
        let mut app = App::new();
        // As Bevy's `reflect_auto_register` feature does.
        let types = app.world().resource::<AppTypeRegistry>();
        types.write().register_derived_types();
        app.add_plugins((MinimalPlugins, plugins, DungeonGenPlugin))
            .init_resource::<Log>()
            .add_observer(|ready: On<DungeonReady>, mut log: ResMut<Log>| log.ready.push(*ready))
            .add_observer(|event: On<DungeonForgotten>, mut log: ResMut<Log>| {
                log.forgotten.push(event.floor)
            })
            .add_observer(|failed: On<DungeonFailed>, mut log: ResMut<Log>| {
                log.failed.push(failed.error.clone())
            });
        app.finish();
        let root = app.world_mut().spawn_empty().id();
        Self { app, root }
    }

    pub fn world(&mut self) -> &mut World {
        self.app.world_mut()
    }

    pub fn log(&self) -> &Log {
        self.app.world().resource()
    }

    pub fn set(&mut self, components: impl Bundle) {
        self.app
            .world_mut()
            .entity_mut(self.root)
            .insert(components);
    }

    pub fn get<C: Component>(&self) -> &C {
        self.app.world().get(self.root).unwrap()
    }

    pub fn has<C: Component>(&self) -> bool {
        self.app.world().entity(self.root).contains::<C>()
    }

    pub fn get_mut<C: Component<Mutability = bevy::ecs::component::Mutable>>(
        &mut self,
    ) -> Mut<'_, C> {
        self.app.world_mut().get_mut(self.root).unwrap()
    }

    pub fn map(&self) -> Map {
        Map::clone(self.get::<DungeonMap>())
    }

    #[track_caller]
    pub fn run_until(&mut self, done: impl Fn(&Self) -> bool) {
        let start = Instant::now();
        self.app.update();
        while !done(self) {
            assert!(
                start.elapsed() < Duration::from_secs(60),
                "failures: {:?}",
                self.log().failed
            );
            sleep(Duration::from_micros(200));
            self.app.update();
        }
    }

    /// Runs for long enough that something which should not happen would have.
    pub fn idle(&mut self) {
        for _ in 0..20 {
            self.app.update();
            sleep(Duration::from_millis(2));
        }
    }

    #[track_caller]
    pub fn next_level(&mut self) -> DungeonReady {
        let seen = self.log().ready.len();
        self.run_until(|game| game.log().ready.len() > seen);
        self.log().ready[seen]
    }

    #[track_caller]
    pub fn next_failure(&mut self) -> DungeonError {
        let seen = self.log().failed.len();
        self.run_until(|game| game.log().failed.len() > seen);
        self.log().failed[seen].clone()
    }

    pub fn dungeons<T>(&mut self, act: impl FnOnce(&mut Dungeons, Entity) -> T) -> T {
        let mut state = SystemState::<Dungeons>::new(self.app.world_mut());
        let result = act(&mut state.get_mut(self.app.world_mut()).unwrap(), self.root);
        state.apply(self.app.world_mut());
        result
    }

    pub fn edit(&mut self, x: i32, y: i32, tile: Tile) {
        self.dungeons(|dungeons, root| dungeons.set_tile(root, IVec2::new(x, y), tile))
            .unwrap();
    }

    #[track_caller]
    pub fn descend(&mut self) -> DungeonReady {
        self.get_mut::<Dungeon>().descend();
        self.next_level()
    }

    #[track_caller]
    pub fn ascend(&mut self) -> DungeonReady {
        self.get_mut::<Dungeon>().ascend();
        self.next_level()
    }

    pub fn trigger_travel(&mut self, floor: u32, arrival: Arrival) {
        let entity = self.root;
        self.world().trigger(Travel {
            entity,
            floor,
            arrival,
        });
    }

    pub fn save(&mut self) -> SavedRun {
        self.dungeons(|dungeons, root| dungeons.save(root)).unwrap()
    }

    pub fn remove<B: Bundle>(&mut self) {
        self.app.world_mut().entity_mut(self.root).remove::<B>();
    }

    /// The tile that `DungeonReady` last put the player on.
    pub fn arrival(&mut self) -> IVec2 {
        let point = self.log().ready.last().unwrap().arrival;
        self.dungeons(|dungeons, root| {
            let level = dungeons.get(root).unwrap();
            assert_eq!(level.world_to_tile(point), Some(level.arrival()));
            level.arrival()
        })
    }

    pub fn keys(&mut self) -> BTreeSet<usize> {
        self.distinct(|key: &DungeonKey| key.lock)
    }

    pub fn spawns(&mut self) -> BTreeSet<usize> {
        let map = self.map();
        self.distinct(|id: &SpawnId| map.spawns().iter().position(|it| it.pos == id.pos).unwrap())
    }

    fn distinct<C: Component + Clone>(&mut self, number: impl Fn(&C) -> usize) -> BTreeSet<usize> {
        let all = self.all::<C>();
        let numbers: BTreeSet<_> = all.iter().map(|(it, _)| number(it)).collect();
        assert_eq!(numbers.len(), all.len(), "one is there twice");
        numbers
    }

    /// Despawns the entity whose `C` passes `test`.
    #[track_caller]
    pub fn despawn<C: Component>(&mut self, test: impl Fn(&C) -> bool) {
        let world = self.world();
        let mut query = world.query::<(Entity, &C)>();
        let (entity, _) = query.iter(world).find(|(_, it)| test(it)).unwrap();
        world.despawn(entity);
    }

    /// Despawns the spawn point at this place in the map's list.
    pub fn kill(&mut self, index: usize) {
        let pos = self.map().spawns()[index].pos;
        self.despawn(|id: &SpawnId| id.pos == pos);
    }

    /// Explores around a tile, with a viewer that is gone afterwards.
    pub fn look_from(&mut self, pos: IVec2) {
        let at = self.on_tile(pos.x, pos.y);
        let viewer = self.world().spawn((DungeonViewer::default(), at)).id();
        self.app.update();
        self.world().despawn(viewer);
    }

    pub fn explored(&self) -> HashSet<IVec2> {
        let fog = self.app.world().get::<DungeonFog>(self.root);
        fog.iter().flat_map(|fog| fog.explored().iter()).collect()
    }

    /// Does a little of everything that a floor should remember.
    pub fn play_a_little(&mut self) {
        let map = self.map();
        self.look_from(map.start());
        self.despawn(|key: &DungeonKey| key.lock == 0);
        self.kill(3);
        self.edit(0, 0, Tile::Water);
        self.dungeons(|dungeons, root| {
            dungeons.open_door(root, map.doors().next().unwrap().pos);
            (0..map.locks().len()).for_each(|lock| _ = dungeons.unlock(root, lock));
        });
    }

    /// All that a player could tell about the floor on show.
    pub fn state(&mut self) -> (Map, HashSet<IVec2>, BTreeSet<usize>, BTreeSet<usize>) {
        (self.map(), self.explored(), self.keys(), self.spawns())
    }

    /// A transform in the middle of a tile.
    pub fn on_tile(&mut self, x: i32, y: i32) -> Transform {
        let at = self
            .dungeons(|dungeons, root| dungeons.get(root).unwrap().tile_to_world(IVec2::new(x, y)));
        Transform::from_translation(at.extend(0.0))
    }

    pub fn entities<F: QueryFilter>(&mut self) -> Vec<Entity> {
        let world = self.world();
        world.query_filtered::<Entity, F>().iter(world).collect()
    }

    pub fn count<F: QueryFilter>(&mut self) -> usize {
        self.entities::<F>().len()
    }

    /// Each `C` with its place in the world.
    pub fn all<C: Component + Clone>(&mut self) -> Vec<(C, Vec2)> {
        let world = self.world();
        let mut query = world.query::<(&C, &GlobalTransform)>();
        query
            .iter(world)
            .map(|(it, at)| (it.clone(), at.translation().xy()))
            .collect()
    }

    /// The texture index and colour of the lowest tile entity on show at each place of the map.
    pub fn drawn(&mut self) -> HashMap<IVec2, (u32, Color)> {
        let lowest = |(pos, layers): (IVec2, Vec<Layer>)| (pos, (layers[0].index, layers[0].color));
        self.layers().into_iter().map(lowest).collect()
    }

    /// The pixels of a layer's frames.
    pub fn frames(&self, layer: &Layer) -> Vec<Vec<[u8; 4]>> {
        let image = self
            .app
            .world()
            .resource::<Assets<Image>>()
            .get(&layer.texture)
            .unwrap();
        let all = image
            .data
            .as_ref()
            .unwrap()
            .as_chunks()
            .0
            .chunks(image.size().element_product() as usize);
        all.skip(layer.index as usize)
            .take(layer.frames as usize)
            .map(<[_]>::to_vec)
            .collect()
    }

    /// The tile entities on show at each place of the map, from the bottom up, as bevy_ecs_tilemap would lay
    /// them out.
    pub fn layers(&mut self) -> HashMap<IVec2, Vec<Layer>> {
        let (corner, root) = (self.get::<DungeonMap>().bounds().min, self.root);
        let first = self.on_tile(corner.x, corner.y).translation;
        let first = self
            .get::<GlobalTransform>()
            .affine()
            .inverse()
            .transform_point3(first)
            .xy();
        let world = self.world();
        let mut tiles = world.query::<(
            &TilePos,
            &TilemapId,
            &TileTextureIndex,
            &TileColor,
            &TileVisible,
            Option<&AnimatedTile>,
        )>();
        let mut drawn = HashMap::<_, Vec<Layer>>::new();
        for (pos, id, index, color, visible, animation) in tiles.iter(world) {
            let chunk = world.entity(id.0);
            let (size, grid, tile, kind, anchor, transform, visibility, parent) = chunk
                .components::<(
                    &TilemapSize,
                    &TilemapGridSize,
                    &TilemapTileSize,
                    &TilemapType,
                    &TilemapAnchor,
                    &Transform,
                    &Visibility,
                    &ChildOf,
                )>();
            if visible.0 && visibility != Visibility::Hidden && parent.0 == root {
                let local = pos.center_in_world(size, grid, tile, kind, anchor)
                    + transform.translation.xy();
                let pos = corner + ((local - first) / Vec2::from(grid)).round().as_ivec2();
                let (layers, z) = (drawn.entry(pos).or_default(), transform.translation.z);
                let texture = chunk.get::<TilemapTexture>().unwrap().image_handles()[0].clone();
                let (index, frames) =
                    animation.map_or((index.0, 1), |it| (it.start, it.end - it.start));
                let place = layers
                    .binary_search_by(|it| it.z.total_cmp(&z))
                    .expect_err("two tiles at one depth");
                layers.insert(
                    place,
                    Layer {
                        z,
                        texture,
                        index,
                        frames,
                        color: color.0,
                    },
                );
            }
        }
        drawn
    }

    /// Checks that the tiles of `area` are on show, and that all on show match `layout`.
    #[track_caller]
    pub fn assert_drawn(&mut self, layout: &Layout, area: TileRect) {
        let (drawn, seed) = (self.drawn(), self.map().seed());
        assert_eq!(
            area.positions().find(|pos| !drawn.contains_key(pos)),
            None,
            "missing"
        );
        for (pos, (index, color)) in drawn {
            assert!(layout.get(pos).is_some(), "a ghost at {pos}");
            if color == Color::BLACK {
                continue;
            }
            assert_eq!(
                index,
                u32::from(terrain_index(layout, pos, seed)),
                "at {pos}"
            );
        }
    }

    #[track_caller]
    pub fn assert_map_drawn(&mut self) {
        let map = self.map();
        self.assert_drawn(&map, map.bounds());
    }
}

pub fn maze(width: u32, height: u32) -> Dungeon {
    Dungeon::new(Recipe::maze().with_size(width, height))
}

/// Rooms with two locks and six spawn points.
pub fn keep() -> Recipe {
    let bats = steps::Spawns::new("bat", steps::Amount::Count(6));
    Recipe::rooms()
        .with_size(60, 40)
        .with_step(steps::Locks { count: 2 })
        .with_step(bats)
}

/// A step that puts a spawn point called `name` on the first free tile.
pub struct Tag(pub &'static str);

impl CustomStep for Tag {
    fn name(&self) -> &str {
        self.0
    }

    fn run(&self, draft: &mut Draft, _: &mut Rng) -> Result<(), StepError> {
        let free = draft.bounds().positions().find(|&pos| draft.is_free(pos));
        draft.add_spawn(free.unwrap(), self.0)
    }
}

/// Where a player gets to from `from`, holding the keys `held` and picking up those that `lie`.
pub fn reach(
    map: &Map,
    from: IVec2,
    held: &BTreeSet<usize>,
    lie: &BTreeSet<usize>,
) -> HashSet<IVec2> {
    let mut held = held.clone();
    loop {
        let is_open = |pos: IVec2| match map.get(pos) {
            Some(Tile::Locked) => held
                .iter()
                .any(|&lock| map.locks()[lock].gate.contains(&pos)),
            tile => matches!(tile, Some(Tile::Floor | Tile::Door | Tile::OpenDoor)),
        };
        let (mut seen, mut next) = (HashSet::new(), vec![from]);
        while let Some(pos) = next.pop() {
            if is_open(pos) && seen.insert(pos) {
                next.extend(
                    [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y].map(|side| pos + side),
                );
            }
        }
        let before = held.len();
        held.extend(
            lie.iter()
                .filter(|&&lock| seen.contains(&map.locks()[lock].key)),
        );
        if held.len() == before {
            return seen;
        }
    }
}

/// A camera for a 640x480 window, filled in as the renderer would.
pub fn camera(mut projection: impl CameraProjection) -> Camera {
    projection.update(640.0, 480.0);
    let mut camera = Camera::default();
    camera.computed.clip_from_view = projection.get_clip_from_view();
    camera.computed.target_info = Some(RenderTargetInfo {
        physical_size: UVec2::new(640, 480),
        scale_factor: 1.0,
    });
    camera
}

pub fn flat(scale: f32) -> Camera {
    camera(OrthographicProjection {
        scale,
        ..OrthographicProjection::default_2d()
    })
}
