//! What a frame costs with the real renderer, while idle and when a new level arrives, beside the
//! usual way of despawning every tile and spawning new ones.
//!
//! ```sh
//! cargo bench --profile dev --bench frame
//! ```
//!
//! The renderer runs on the main thread and a frame ends when the GPU is done, so nothing is hidden.
//! The camera sees what a 1280x720 window would, but draws it into 160x90 pixels: a software driver
//! would otherwise spend so long on filling pixels that its jitter drowned everything else.

#[path = "../tests/window/offscreen.rs"]
mod offscreen;

use std::time::{Duration, Instant};

use bevy::{prelude::*, time::TimeUpdateStrategy};
use bevy_dungeon_gen::{dungeon_gen::art::terrain_index, prelude::*};
use bevy_ecs_tilemap::prelude::*;
use steps::{Amount, Spawns};

const IDLE_FRAMES: usize = 15;
/// Removals, and the entities of a large map, are dealt with up to this many frames late.
const FRAMES_AFTER: usize = 2;

/// Medians, in milliseconds.
struct Costs {
    idle: f64,
    /// Over the frame of the new level and those just after, less as many idle frames.
    extra: f64,
    /// The longest frame from the request on.
    worst: f64,
}

fn main() {
    // `cargo test --all-targets` runs this too.
    if !std::env::args().any(|argument| argument == "--bench") {
        return;
    }
    let tables: [(_, fn()); 3] = [("zooms", zooms), ("replays", replays), ("endless", flights)];
    if let Some((_, print)) = tables
        .iter()
        .find(|table| std::env::args().any(|it| it == table.0))
    {
        return print();
    }
    println!("| Level | Idle frame | Extra for a new level | Worst frame |");
    println!("|---|---|---|---|");
    let labyrinth = |side| Recipe::labyrinth().with_size(side, side);
    let bats = Spawns::new("bat", Amount::Density(0.01));
    let rooms = |side| {
        Recipe::rooms()
            .with_size(side, side)
            .with_step(bats.clone())
    };

    let plain = |side| row("labyrinth", side, plugin(labyrinth(side), (), 1.0));
    let [_, small, medium, huge] = [128, 256, 1024, 4096].map(plain);
    let [small_game, huge_game] = [256, 4096].map(|side| {
        let costs = plugin(rooms(side), (DungeonWalls, DungeonFog::default()), 1.0);
        row("rooms with spawn points, fog and walls", side, costs)
    });
    row(
        "rooms with terrain and furniture",
        1024,
        plugin(furnished(1024), (), 1.0),
    );
    let [_, usual] =
        [256, 1024].map(|side| row("despawn and respawn", side, respawn(labyrinth(side))));

    zooms();
    replays();
    flights();

    let gain = usual.extra / medium.extra;
    println!("\nExtra at 1024x1024, despawn and respawn / plugin: {gain:.0}x");
    for (name, small, huge) in [("labyrinth", small, huge), ("rooms", small_game, huge_game)] {
        let (idle, extra) = (huge.idle / small.idle, huge.extra / small.extra);
        println!("4096x4096 / 256x256, {name}: idle {idle:.2}x, extra {extra:.2}x");
    }
}

fn furnished(side: u32) -> Recipe {
    let shelves = steps::Furniture::new("xx", steps::Fit::Wall).with_solid('x', "bookshelf");
    Recipe::rooms()
        .with_size(side, side)
        .with_step(steps::Patches::new("mud"))
        .with_step(steps::Cover::default())
        .with_step(shelves)
}

/// Both sides of each switch: from tile entities to a panorama, to the overview, and to every third tile.
fn zooms() {
    println!(
        "\n| Pixels a tile | Level | Idle, in usual idle frames | Extra for a new level, in the same |\n|---|---|---|---|"
    );
    for (name, recipe, has_fog) in [
        (
            "labyrinth",
            Recipe::labyrinth().with_size(2048, 2048),
            false,
        ),
        ("furnished", furnished(1536), false),
        ("furnished, with fog", furnished(1536), true),
    ] {
        let mut usual = None;
        for pixels in [16.0, 32.0, 11.7, 11.0, 5.0, 4.2, 3.0, 1.0, 0.3] {
            let Costs { idle, extra, .. } = match has_fog {
                true => plugin(recipe.clone(), DungeonFog::default(), 16.0 / pixels),
                false => plugin(recipe.clone(), (), 16.0 / pixels),
            };
            let usual = *usual.get_or_insert(idle);
            println!(
                "| {pixels} | {name} | {:.2} | {:.2} |",
                idle / usual,
                extra / usual
            );
        }
    }
}

/// At 60 frames a second and four times the usual speed.
fn replays() {
    println!(
        "\n| Replay | Pixels a tile | Idle frame | Median | 99 in 100 | Worst |\n|---|---|---|---|---|---|"
    );
    for (name, side) in [
        ("labyrinth", 1024),
        ("labyrinth", 4096),
        ("accretion", 4096),
    ] {
        for pixels in [16.0, 5.0, 1.0] {
            let mut app = app(16.0 / pixels);
            app.insert_resource(TimeUpdateStrategy::ManualDuration(
                Duration::from_secs(1) / 60,
            ));
            let dungeon = Dungeon::new(Recipe::preset(name).unwrap().with_size(side, side));
            let replay = DungeonReplay {
                paused: true,
                speed: 4.0,
                ..default()
            };
            let root = app.world_mut().spawn((dungeon, replay)).id();
            while !app.world().entity(root).contains::<DungeonPlayback>() {
                frame(&mut app);
            }
            let idle = median((0..IDLE_FRAMES).map(|_| frame(&mut app)).collect());
            app.world_mut()
                .get_mut::<DungeonReplay>(root)
                .unwrap()
                .paused = false;
            let mut times = Vec::new();
            while app.world().entity(root).contains::<DungeonReplay>() {
                times.push(frame(&mut app));
            }
            println!(
                "| `{name}`, {side}x{side} | {pixels} | {idle:.1} ms | {} |",
                spread(times)
            );
        }
    }
}

/// The median, the time that 99 in 100 keep to, and the worst, as cells of a table.
fn spread(mut times: Vec<f64>) -> String {
    times.sort_by(f64::total_cmp);
    [50, 99, 100]
        .map(|percent| format!("{:.1} ms", times[(times.len() - 1) * percent / 100]))
        .join(" | ")
}

/// At 100 tiles a second and 60 frames, past a shift of the world.
fn flights() {
    println!(
        "\n| Endless flight | Idle frame | Median | 99 in 100 | Worst | Frames with a tile missing |\n|---|---|---|---|---|---|"
    );
    let rooms = Recipe::rooms()
        .with_step(steps::Patches::default())
        .with_step(Spawns::default());
    for (name, recipe) in [
        ("labyrinth", Recipe::labyrinth()),
        ("rooms with terrain, spawn points and walls", rooms),
    ] {
        let mut app = app(1.0);
        let root = app
            .world_mut()
            .spawn((Dungeon::new(recipe), DungeonEndless, DungeonWalls))
            .id();
        while !app.world().entity(root).contains::<DungeonMap>() {
            frame(&mut app);
        }
        let idle = median((0..4 * IDLE_FRAMES).map(|_| frame(&mut app)).collect());
        let fly = app.register_system(
            |mut eye: Single<&mut Transform, With<Camera>>, dungeons: Dungeons| {
                eye.translation += Vec3::new(0.8, 0.6, 0.0) * 16.0 * 100.0 / 60.0;
                [-1.0, 1.0].iter().any(|side| {
                    dungeons
                        .at(eye.translation.xy() + side * Vec2::new(640.0, 360.0))
                        .is_none()
                })
            },
        );
        let mut missing = 0;
        let times = (0..1800)
            .map(|_| {
                missing += u32::from(app.world_mut().run_system(fly).unwrap());
                frame(&mut app)
            })
            .collect();
        println!("| {name} | {idle:.1} ms | {} | {missing} |", spread(times));
    }
}

fn row(name: &str, side: u32, costs: Costs) -> Costs {
    let Costs { idle, extra, worst } = costs;
    println!("| {name}, {side}x{side} | {idle:.1} ms | {extra:.1} ms | {worst:.1} ms |");
    costs
}

fn app(zoom: f32) -> App {
    let (mut app, camera) = offscreen::app(160, 90);
    let scale = Transform::from_scale(Vec2::splat(8.0 * zoom).extend(1.0));
    app.world_mut().entity_mut(camera).insert(scale);
    app
}

fn plugin(recipe: Recipe, extras: impl Bundle, zoom: f32) -> Costs {
    let mut app = app(zoom);
    let entity = app.world_mut().spawn((Dungeon::new(recipe), extras)).id();
    app.add_observer(
        |ready: On<DungeonReady>, fog: Query<&DungeonFog>, mut commands: Commands| {
            if fog.contains(ready.entity) {
                commands.spawn((DungeonViewer::default(), InDungeon(ready.entity)));
            }
        },
    );
    measure(&mut app, 9, |app| {
        app.world_mut().trigger(Regenerate { entity });
        let mut frames = Vec::new();
        while app
            .world_mut()
            .resource_mut::<Messages<DungeonReady>>()
            .drain()
            .count()
            == 0
        {
            frames.push(frame(app));
        }
        frames
    })
}

#[derive(Resource)]
struct Respawn {
    texture: TilemapTexture,
    next: Option<Map>,
}

/// Making the map is not counted.
fn respawn(recipe: Recipe) -> Costs {
    let mut app = app(1.0);
    let texture = built_in_texture(&mut app);
    app.insert_resource(Respawn {
        texture,
        next: None,
    })
    .add_systems(Update, despawn_and_respawn);
    let mut seed = 0;
    measure(&mut app, 3, |app| {
        seed += 1;
        app.world_mut().resource_mut::<Respawn>().next = Some(recipe.generate(seed).unwrap());
        vec![frame(app)]
    })
}

/// As bevy_ecs_tilemap's examples do it, with the same art as the plugin.
fn despawn_and_respawn(
    mut respawn: ResMut<Respawn>,
    mut old: Query<(Entity, &mut TileStorage)>,
    mut commands: Commands,
) {
    let Some(map) = respawn.next.take() else {
        return;
    };
    for (tilemap, mut storage) in &mut old {
        storage
            .drain()
            .for_each(|tile| commands.entity(tile).despawn());
        commands.entity(tilemap).despawn();
    }
    let (tilemap, size) = (commands.spawn_empty().id(), map.size().into());
    let mut storage = TileStorage::empty(size);
    for (pos, _) in map.tiles() {
        let position = pos.as_uvec2().into();
        let tile = commands.spawn(TileBundle {
            position,
            texture_index: TileTextureIndex(terrain_index(&map, pos, map.seed()).into()),
            tilemap_id: TilemapId(tilemap),
            ..default()
        });
        storage.set(&position, tile.id());
    }
    commands.entity(tilemap).insert(TilemapBundle {
        size,
        storage,
        texture: respawn.texture.clone(),
        tile_size: TilemapTileSize::new(16.0, 16.0),
        grid_size: TilemapGridSize::new(16.0, 16.0),
        anchor: TilemapAnchor::Center,
        ..default()
    });
}

fn built_in_texture(app: &mut App) -> TilemapTexture {
    let root = app
        .world_mut()
        .spawn(DungeonMap::new("SG".parse().unwrap()))
        .id();
    frame(app);
    let world = app.world_mut();
    let texture = world
        .query::<&TilemapTexture>()
        .single(world)
        .unwrap()
        .clone();
    world.despawn(root);
    texture
}

/// `new_level` runs frames up to the one that shows a new level, and returns their times.
fn measure(app: &mut App, rounds: usize, mut new_level: impl FnMut(&mut App) -> Vec<f64>) -> Costs {
    new_level(app);
    let round = |_| {
        let idle = median((0..IDLE_FRAMES).map(|_| frame(app)).collect());
        let mut frames = new_level(app);
        frames.extend((0..FRAMES_AFTER).map(|_| frame(app)));
        let last = frames.iter().rev().take(FRAMES_AFTER + 1);
        let extra = last.map(|time| time - idle).sum::<f64>();
        (idle, extra, frames.into_iter().fold(0.0, f64::max))
    };
    let (idle, extra, worst) = (0..rounds).map(round).collect();
    let [idle, extra, worst] = [idle, extra, worst].map(median);
    Costs { idle, extra, worst }
}

fn frame(app: &mut App) -> f64 {
    let start = Instant::now();
    app.update();
    offscreen::wait_for_gpu(app);
    start.elapsed().as_secs_f64() * 1000.0
}

fn median(mut times: Vec<f64>) -> f64 {
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}
