//! Single frames from the real renderer, compared with what the map says.

use std::{sync::mpsc, time::Duration};

use bevy::{
    camera::RenderTarget,
    ecs::{system::RunSystemOnce, world::CommandQueue},
    prelude::*,
    render::view::screenshot::{Screenshot, ScreenshotCaptured},
    time::TimeUpdateStrategy,
};
use bevy_dungeon_gen::prelude::*;
use bevy_ecs_tilemap::prelude::TilePos;
use image::{Rgb, RgbImage};

use crate::{
    expected::{self, BACKGROUND, alike, differences},
    harness::keep,
    offscreen,
};

struct Stage {
    app: App,
    camera: Entity,
    root: Entity,
}

/// Changes to make during the next frame, as a game would. bevy_ecs_tilemap misses tiles that are
/// despawned between frames.
#[derive(Resource, Default)]
struct InUpdate(CommandQueue);

impl Stage {
    fn new(root: impl Bundle) -> Self {
        let (mut app, camera) = offscreen::app(480, 320);
        app.init_resource::<InUpdate>().add_systems(
            Update,
            |mut queue: ResMut<InUpdate>, mut commands: Commands| {
                commands.append(&mut queue.0);
            },
        );
        let root = app.world_mut().spawn(root).id();
        let mut stage = Self { app, camera, root };
        stage.wait_for_level();
        // The first frames compile shaders.
        (0..5).for_each(|_| stage.frame());
        stage
    }

    fn frame(&mut self) {
        self.app.update();
        offscreen::wait_for_gpu(&self.app);
    }

    fn wait_for_level(&mut self) {
        self.app
            .world_mut()
            .resource_mut::<Messages<DungeonReady>>()
            .clear();
        while self
            .app
            .world()
            .resource::<Messages<DungeonReady>>()
            .is_empty()
        {
            assert!(
                self.app
                    .world()
                    .resource::<Messages<DungeonFailed>>()
                    .is_empty()
            );
            self.frame();
        }
    }

    fn set(&mut self, entity: Entity, components: impl Bundle) {
        self.app.world_mut().entity_mut(entity).insert(components);
    }

    fn change_root_in_update(&mut self, change: fn(EntityWorldMut)) {
        let (root, mut queue) = (self.root, self.app.world_mut().resource_mut::<InUpdate>());
        queue
            .0
            .push(move |world: &mut World| change(world.entity_mut(root)));
    }

    fn map(&self) -> Map {
        Map::clone(self.app.world().get::<DungeonMap>(self.root).unwrap())
    }

    /// The very next frame.
    fn shot(&mut self) -> RgbImage {
        let (sender, receiver) = mpsc::channel();
        let world = self.app.world_mut();
        let target = world.get::<RenderTarget>(self.camera).unwrap().clone();
        world
            .spawn(Screenshot(target))
            .observe(move |shot: On<ScreenshotCaptured>| {
                sender.send(shot.image.clone()).unwrap();
            });
        loop {
            self.frame();
            if let Ok(image) = receiver.try_recv() {
                return image.try_into_dynamic().unwrap().into_rgb8();
            }
        }
    }

    #[track_caller]
    fn assert_next_frame(&mut self, wanted: impl Fn((u32, u32)) -> RgbImage) {
        let shot = self.shot();
        let wanted = wanted(shot.dimensions());
        let wrong = differences(&shot, &wanted, 0);
        assert!(
            wrong == 0,
            "{wrong} pixels of {:?} are not as in {:?}",
            keep("shot", &shot),
            keep("wanted", &wanted)
        );
    }

    #[track_caller]
    fn assert_level(&mut self, eye: IVec2) {
        let map = self.map();
        let theme = self.app.world().get::<DungeonTheme>(self.root).unwrap().0;
        self.assert_next_frame(|size| expected::level(&map, theme, eye, size));
    }

    #[track_caller]
    fn assert_empty(&mut self) {
        self.assert_next_frame(|(width, height)| RgbImage::from_pixel(width, height, BACKGROUND));
        assert_eq!(self.tile_count(), 0);
    }

    fn look_from(&mut self, eye: IVec2, zoom: f32) {
        let transform = Transform::from_translation(eye.as_vec2().extend(0.0));
        self.set(
            self.camera,
            transform.with_scale(Vec3::new(zoom, zoom, 1.0)),
        );
    }

    fn resize(&mut self, width: u32, height: u32) {
        let target = offscreen::target(&mut self.app, width, height);
        // Bevy measures a target at once only when the projection changes too.
        let projection = Projection::Orthographic(OrthographicProjection::default_2d());
        self.set(self.camera, (target, projection));
    }

    fn tile_count(&mut self) -> usize {
        let world = self.app.world_mut();
        world.query::<&TilePos>().iter(world).count()
    }
}

fn labyrinth(width: u32, height: u32) -> Dungeon {
    Dungeon::new(Recipe::labyrinth().with_size(width, height))
}

const SIZES: [(u32, u32); 7] = [
    (40, 30),
    (17, 9),
    (300, 200),
    (70, 12),
    (200, 130),
    (12, 70),
    (21, 15),
];

#[test]
#[ignore = "needs a renderer"]
fn a_new_level_of_another_size_in_every_frame_leaves_no_ghosts() {
    let mut stage = Stage::new(labyrinth(40, 30));
    for (seed, (width, height)) in (0..42).zip(SIZES.into_iter().cycle()) {
        // Inserted maps are sure to arrive in the next frame, and requests race with it.
        let dungeon = labyrinth(width, height).with_seed(seed);
        match seed < 21 {
            true => stage.set(stage.root, dungeon),
            false => stage.set(
                stage.root,
                DungeonMap::new(dungeon.recipe.generate(seed).unwrap()),
            ),
        }
        stage.frame();
    }
    stage.assert_level(IVec2::ZERO);
    assert_eq!(stage.tile_count(), 21 * 15);

    for (width, height) in SIZES {
        let map = labyrinth(width, height).recipe.generate(1).unwrap();
        stage.set(stage.root, DungeonMap::new(map));
        stage.assert_level(IVec2::ZERO);
    }
}

#[test]
#[ignore = "needs a renderer"]
fn despawning_at_any_point_of_generating_leaves_nothing() {
    let mut stage = Stage::new(labyrinth(40, 30));
    for (frames, (width, height)) in (0..8).map(|round| round % 4).zip(SIZES.into_iter().cycle()) {
        stage.set(stage.root, labyrinth(width, height));
        (0..frames).for_each(|_| stage.frame());
        stage.change_root_in_update(|root| root.despawn());
        stage.assert_empty();

        stage.root = stage.app.world_mut().spawn(labyrinth(height, width)).id();
        stage.wait_for_level();
        stage.assert_level(IVec2::ZERO);
    }
    stage.change_root_in_update(|mut root| _ = root.remove::<DungeonMap>());
    stage.assert_empty();
}

#[test]
#[ignore = "needs a renderer"]
fn the_first_frame_after_a_jump_a_zoom_or_a_resize_is_complete() {
    let mut stage = Stage::new(labyrinth(1000, 700));
    for eye in [
        [3000, -2000],
        [-7900, 5500],
        [-7890, 5490],
        [0, 0],
        [20_000, 0],
        [512, 512],
    ] {
        stage.look_from(eye.into(), 1.0);
        stage.assert_level(eye.into());
    }
    assert!(stage.tile_count() <= 6 * 32 * 32);

    for zoom in [3.0, 16.0, 7.0, 30.0] {
        stage.look_from(IVec2::ZERO, zoom);
        let shot = stage.shot();
        assert!(
            shot.pixels().all(|pixel| *pixel != BACKGROUND),
            "a gap at zoom {zoom}"
        );
    }
    stage.look_from(IVec2::ZERO, 1.0);
    stage.assert_level(IVec2::ZERO);

    stage.resize(1200, 600);
    stage.assert_level(IVec2::ZERO);
}

#[test]
#[ignore = "needs a renderer"]
fn a_wide_view_has_the_same_art_without_tile_entities() {
    let shelves = steps::Furniture::new("xx", steps::Fit::Wall).with_solid('x', "bookshelf");
    let recipe = Recipe::accretion()
        .with_size(400, 300)
        .with_step(steps::Patches::new("mud"))
        .with_step(shelves);
    let mut stage = Stage::new(Dungeon::new(recipe.clone()));
    stage.resize(2200, 1120);
    // Panning far enough for the texture to wrap round, and over the map's edge.
    for eye in [
        [0, 0],
        [37, -21],
        [1500, 700],
        [1400, 1300],
        [2190, 1890],
        [-900, -333],
    ] {
        stage.look_from(eye.into(), 1.0);
        stage.assert_level(eye.into());
    }
    assert!(stage.tile_count() <= 4 * 32 * 32);

    stage.look_from(IVec2::ZERO, 1.0);
    let flood = |mut dungeons: Dungeons| {
        let level = dungeons.single().unwrap();
        let (root, area) = (
            level.root(),
            TileRect::new(IVec2::new(190, 140), IVec2::splat(20)),
        );
        area.positions()
            .for_each(|pos| _ = dungeons.set_tile(root, pos, Tile::Water));
    };
    stage.frame();
    stage.app.world_mut().run_system_cached(flood).unwrap();
    stage.assert_level(IVec2::ZERO);
    stage.set(stage.root, DungeonTheme(Theme::ALL[2]));
    stage.assert_level(IVec2::ZERO);
    stage.set(stage.root, DungeonMap::new(recipe.generate(5).unwrap()));
    stage.assert_level(IVec2::ZERO);

    // Fog and a user's art, against tile entities.
    let sheet = image::load_from_memory(include_bytes!("../../assets/station.png")).unwrap();
    let sheet = stage
        .app
        .world_mut()
        .add_asset(Image::from_dynamic(sheet, true, default()));
    let tileset = DungeonTileset::new(sheet, [16, 16])
        .with(Tile::Wall, [1, 4])
        .with(Tile::Floor, [2, 6]);
    stage
        .app
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::ZERO));
    stage.set(stage.root, tileset);
    for x in [-500.0, -200.0, 100.0, 400.0] {
        stage
            .app
            .world_mut()
            .spawn((DungeonViewer::default(), Transform::from_xyz(x, 0.0, 0.0)));
    }
    (0..3).for_each(|_| stage.frame());
    let panorama = stage.shot();
    assert!(
        panorama
            .pixels()
            .filter(|pixel| !alike(**pixel, Rgb([0; 3])))
            .count()
            > 5000
    );
    stage.set(
        stage.root,
        DungeonStreaming {
            all_tiles_up_to: 40 * 32 * 32,
            ..default()
        },
    );
    stage.assert_next_frame(|_| panorama.clone());
    assert!(stage.tile_count() >= 15 * 32 * 32);

    stage.set(stage.root, DungeonStreaming::default());
    stage.frame();
    stage.change_root_in_update(|mut root| _ = root.remove::<DungeonMap>());
    stage.assert_empty();
}

#[test]
#[ignore = "needs a renderer"]
fn from_afar_each_tile_is_one_flat_colour() {
    let mut stage = Stage::new(Dungeon::new(Recipe::cave().with_size(600, 400)));
    stage.resize(960, 640);
    stage.look_from(IVec2::new(160, -320), 8.0);
    let assert_flat = |stage: &mut Stage| {
        let (map, shot) = (stage.map(), stage.shot());
        let wanted = RgbImage::from_fn(960, 640, |x, y| {
            let pos = IVec2::new(310 - 240 + x as i32 / 2, 180 + 159 - y as i32 / 2);
            Rgb(Theme::default().color(map.get(pos).unwrap()))
        });
        // The two stairs are still sprites, of four pixels each.
        assert!(
            differences(&shot, &wanted, 0) <= 8,
            "{:?}",
            keep("shot", &shot)
        );
    };
    assert_flat(&mut stage);

    let flood = |mut dungeons: Dungeons| {
        let root = dungeons.single().unwrap().root();
        for pos in TileRect::new(IVec2::splat(100), IVec2::splat(10)).positions() {
            dungeons.set_tile(root, pos, Tile::Water).unwrap();
        }
    };
    stage.app.world_mut().run_system_cached(flood).unwrap();
    assert_flat(&mut stage);
}

#[test]
#[ignore = "needs a renderer"]
fn the_picture_follows_the_root_and_its_theme() {
    let recipe = Recipe::accretion()
        .with_size(28, 18)
        .with_step(steps::Locks { count: 1 });
    let mut stage = Stage::new(Dungeon::new(recipe));
    for (theme, z) in Theme::ALL.into_iter().zip([0.0, 5.0, 2.0, -3.0, 9.0]) {
        stage.set(
            stage.root,
            (DungeonTheme(theme), Transform::from_xyz(20.0 * z, 7.0, z)),
        );
        stage.assert_level(-IVec2::new(20 * z as i32, 7));
    }
    // A quarter turn and twice the size, which the camera undoes.
    let turned = Transform::from_rotation(Quat::from_rotation_z(90_f32.to_radians()))
        .with_scale(Vec3::splat(2.0));
    stage.set(stage.root, turned);
    stage.set(stage.camera, turned);
    stage.assert_level(IVec2::ZERO);
}

#[test]
#[ignore = "needs a renderer"]
fn a_users_sheet_is_drawn_cell_for_cell() {
    let mut stage = Stage::new(Dungeon::new(Recipe::maze().with_size(20, 13)));
    let sheet = image::load_from_memory(include_bytes!("../../assets/station.png")).unwrap();
    let handle =
        stage
            .app
            .world_mut()
            .add_asset(Image::from_dynamic(sheet.clone(), true, default()));
    let tileset = DungeonTileset::new(handle, [24, 24])
        .with(Tile::Wall, [0, 3])
        .with(Tile::Floor, [1, 4]);
    stage.set(
        stage.root,
        tileset
            .with_figure(Figure::Start, [2, 4])
            .with_figure(Figure::Goal, [3, 4]),
    );
    stage.frame();

    let (map, sheet) = (stage.map(), sheet.into_rgb8());
    stage.assert_next_frame(|(width, height)| {
        RgbImage::from_fn(width, height, |x, y| {
            let y = y + 24 - 4;
            let pos = IVec2::new(x as i32 / 24, 13 - y as i32 / 24);
            let (column, row) = match map.get(pos) {
                None => return BACKGROUND,
                _ if pos == map.start() => (2, 4),
                _ if pos == map.goal() => (3, 4),
                Some(Tile::Wall) => (0, 3),
                Some(_) => (1, 4),
            };
            sheet[(column * 24 + x % 24, row * 24 + y % 24)]
        })
    });
}

#[test]
#[ignore = "needs a renderer"]
fn fog_blacks_out_exactly_what_has_not_been_seen() {
    let mut stage = Stage::new(Dungeon::new(Recipe::cave().with_size(30, 20)));
    let map = stage.map();
    let at = (map.start() * 16 - IVec2::new(232, 152))
        .as_vec2()
        .extend(0.0);
    stage
        .app
        .world_mut()
        .spawn((DungeonViewer { radius: 5 }, Transform::from_translation(at)));

    let (shot, seen) = (stage.shot(), map.field_of_view(map.start(), 5).unwrap());
    for (pos, _) in map.tiles() {
        let pixels = (0..256).map(|n| {
            shot[(
                pos.x as u32 * 16 + n % 16,
                (19 - pos.y as u32) * 16 + n / 16,
            )]
        });
        let is_black = pixels.into_iter().all(|pixel| alike(pixel, Rgb([0; 3])));
        assert_eq!(is_black, !seen.contains(pos), "at {pos}");
    }

    stage
        .app
        .world_mut()
        .get_mut::<DungeonFog>(stage.root)
        .unwrap()
        .enabled = false;
    stage.assert_level(IVec2::ZERO);
}

#[test]
#[ignore = "needs a renderer"]
fn no_system_of_the_plugin_is_ambiguous_with_one_of_bevys() {
    let mut stage = Stage::new(Dungeon::default());
    let (world, mut checked) = (stage.app.world_mut(), 0);
    for (label, schedule) in world.resource::<Schedules>().iter() {
        let graph = schedule.graph();
        let sets = [
            DungeonSystems::Load,
            DungeonSystems::Camera,
            DungeonSystems::Generate,
            DungeonSystems::Fog,
            DungeonSystems::Draw,
        ];
        let ours: Vec<_> = sets
            .iter()
            .flat_map(|set| graph.systems_in_set(set.intern()).into_iter().flatten())
            .collect();
        let conflicts = graph.conflicting_systems().iter();
        let conflicts: Vec<_> = conflicts
            .filter(|(a, b, _)| ours.contains(&a) || ours.contains(&b))
            .collect();
        assert!(conflicts.is_empty(), "in {label:?}: {conflicts:?}");
        checked += ours.len();
    }
    assert!(checked > 0);
}

#[test]
#[ignore = "needs a renderer"]
fn the_camera_gives_each_pixel_of_art_whole_pixels_even_in_an_odd_window() {
    let mut stage = Stage::new(labyrinth(9, 6));
    stage.resize(481, 321);
    stage.set(stage.camera, DungeonCamera::fit());
    (0..3).for_each(|_| stage.frame());
    let art = expected::level(&stage.map(), Theme::default(), IVec2::ZERO, (144, 96));
    let wanted = RgbImage::from_fn(432, 288, |x, y| art[(x / 3, y / 3)]);
    let shot = stage.shot();
    let (x, y, _) = shot
        .enumerate_pixels()
        .find(|(.., pixel)| !expected::alike(**pixel, BACKGROUND))
        .unwrap();
    let level = image::imageops::crop_imm(&shot, x, y, 432, 288).to_image();
    assert_eq!(
        (
            x.abs_diff(24) <= 1,
            y.abs_diff(16) <= 1,
            differences(&level, &wanted, 0)
        ),
        (true, true, 0)
    );
}

#[test]
#[ignore = "needs a renderer"]
fn only_a_camera_on_the_roots_layers_shows_it() {
    let layer = bevy::camera::visibility::RenderLayers::layer(2);
    let mut stage = Stage::new((labyrinth(21, 15), layer.clone()));
    stage.assert_next_frame(|(width, height)| RgbImage::from_pixel(width, height, BACKGROUND));
    stage.set(stage.camera, layer);
    (0..5).for_each(|_| stage.frame());
    stage.assert_level(IVec2::ZERO);
}

#[test]
#[ignore = "needs a renderer"]
fn terrain_and_furniture_are_drawn_and_follow_edits_and_new_levels() {
    let mut stage = Stage::new(Dungeon::new(Recipe::arena()));
    for (seed, width) in [(1, 30), (2, 30), (3, 200), (4, 200), (5, 31)] {
        let recipe = Recipe::keep()
            .with_size(width, 20 + width / 2)
            .with_step(steps::Patches::new("lava"));
        stage.set(stage.root, DungeonMap::new(recipe.generate(seed).unwrap()));
        stage.assert_level(IVec2::ZERO);
        let eye = (stage.map().start() - stage.map().size().as_ivec2() / 2) * 16;
        stage.look_from(eye, 1.0);
        stage.assert_level(eye);
        stage.look_from(IVec2::ZERO, 1.0);
    }
    let root = stage.root;
    let pave = move |mut dungeons: Dungeons| {
        for pos in TileRect::new(IVec2::new(10, 12), IVec2::splat(9)).positions() {
            dungeons
                .set_terrain(root, pos, Terrain::built_in("ice").as_ref())
                .unwrap();
        }
    };
    stage.app.world_mut().run_system_once(pave).unwrap();
    stage.assert_level(IVec2::ZERO);
    stage.change_root_in_update(|root| root.despawn());
    stage.assert_empty();
}

#[test]
#[ignore = "needs a renderer"]
fn water_shows_each_of_its_frames() {
    let map: Map = "S..\n.~.\n..G".parse().unwrap();
    let index = dungeon_gen::art::terrain_index(&map, IVec2::ONE, 0);
    let mut unseen = Theme::default().sheet().frames(index.into());
    assert!(unseen.len() > 1);
    let mut stage = Stage::new(DungeonMap::new(map));
    stage
        .app
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(
            37,
        )));
    for _ in 0..40 {
        let shot = stage.shot();
        let is_shown = |(n, &[r, g, b, _]): (u32, &[u8; 4])| {
            alike(shot[(232 + n % 16, 152 + n / 16)], Rgb([r, g, b]))
        };
        unseen.retain(|frame| !(0..).zip(frame).all(is_shown));
    }
    assert_eq!(unseen.len(), 0);
}

#[test]
#[ignore = "needs a renderer"]
fn an_endless_world_is_whole_and_crisp_in_flight_and_a_million_tiles_out() {
    let mut stage = Stage::new((Dungeon::new(Recipe::labyrinth()), DungeonEndless));
    let (root, world) = (stage.root, Recipe::labyrinth().endless(0).unwrap());
    let look_at = |stage: &mut Stage, pos: IVec2| {
        let place = move |dungeons: Dungeons| dungeons.get(root).unwrap().tile_to_world(pos);
        let eye = stage.app.world_mut().run_system_once(place).unwrap();
        stage.look_from(eye.as_ivec2(), 1.0);
    };
    let assert_whole = |stage: &mut Stage, pos| {
        let map = world.window(TileRect::tile(pos).grow(20)).unwrap();
        stage.assert_next_frame(|size| expected::level(&map, Theme::default(), IVec2::ZERO, size));
    };
    // Past several windows and a shift.
    for step in 1..=120 {
        look_at(&mut stage, IVec2::new(-20, 3) * step);
        match step % 6 {
            0 => assert_whole(&mut stage, IVec2::new(-20, 3) * step),
            _ => stage.frame(),
        }
    }
    let far = IVec2::new(1_000_003, -1_000_001);
    look_at(&mut stage, far);
    while stage.map().get(far).is_none() {
        stage.frame();
    }
    look_at(&mut stage, far);
    assert_whole(&mut stage, far);
}
