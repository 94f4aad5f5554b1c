//! The game that docs/tutorial.md builds. It saves to `keep.json` in the current folder.

use bevy::prelude::*;
use bevy_dungeon_gen::prelude::*;

fn main() {
    App::new()
        .add_plugins((DefaultPlugins, DungeonGenPlugin))
        .add_plugins((level, hero, fights, quest, saving))
        .insert_resource(ClearColor(Color::BLACK))
        .run();
}

const RECIPE: &str = r#"(size: (64, 44), steps: [
    plan(
        rooms: [
            (name: "gate", max_size: 7),
            (name: "hall", min_size: 7, count: (2, 3), shape: any),
            (name: "library", min_size: 7),
            (name: "throne", min_size: 11, max_size: 13),
        ],
        links: [
            (from: "gate", to: "throne", through: "hall", way: locked(key_in: "library")),
            (from: "hall", to: "library"),
        ],
    ),
    ends(start: room("gate"), goal: room("throne")),
    cover(kind: "carpet", only: ["throne"]),
    furniture(drawing: "bb", legend: {'b': solid("bookshelf")}, only: ["library"]),
    spawns(tag: "slime", amount: between(2, 3), per_room: true, only: ["hall"]),
    spawns(tag: "boss", amount: count(1), only: ["throne"]),
])"#;

fn level(app: &mut App) {
    let recipe = Recipe::from_ron(RECIPE).expect("the recipe should be valid");
    app.world_mut().spawn(Dungeon::new(recipe));
    app.world_mut().spawn(DungeonCamera::fit());
}

/// The side of a tile in the world.
const TILE: f32 = 16.0;

#[derive(Component)]
#[require(DungeonBody, RoomVisitor, DungeonViewer { radius: 14 })]
struct Hero;

fn hero(app: &mut App) {
    app.add_observer(place_hero).add_systems(Update, walk);
}

fn place_hero(
    ready: On<DungeonReady>,
    mut camera: Single<&mut DungeonCamera>,
    mut commands: Commands,
) {
    let look = DungeonFigure::new(Figure::HeroDown);
    let place = Transform::from_translation(ready.arrival.extend(1.0));
    let hero = commands.spawn((Hero, look, place, InDungeon(ready.entity)));
    camera.target = Some(hero.id());
}

fn walk(keys: Res<ButtonInput<KeyCode>>, mut body: Single<&mut DungeonBody, With<Hero>>) {
    use KeyCode::*;
    let axis = |more, less| f32::from(keys.pressed(more)) - f32::from(keys.pressed(less));
    let way = Vec2::new(axis(ArrowRight, ArrowLeft), axis(ArrowUp, ArrowDown));
    body.velocity = way.normalize_or_zero() * 6.0 * TILE;
}

#[derive(Resource, Clone, Default, serde::Deserialize, serde::Serialize)]
struct Progress {
    wounds: u32,
    keys: Vec<usize>,
}

#[derive(Component)]
#[require(DungeonBody, RoomVisitor, Fogged::InSight)]
struct Monster {
    health: u32,
}

fn fights(app: &mut App) {
    app.init_resource::<Progress>()
        .add_observer(place_monster)
        .add_systems(Update, (chase, fight));
}

fn place_monster(added: On<Add, DungeonSpawn>, all: Query<&DungeonSpawn>, mut commands: Commands) {
    let (health, figure) = match all.get(added.entity).map(|spawn| spawn.tag.as_str()) {
        Ok("slime") => (2, Figure::Slime),
        Ok("boss") => (10, Figure::Boss),
        _ => return,
    };
    let monster = (Monster { health }, DungeonFigure::new(figure));
    commands.entity(added.entity).insert(monster);
}

fn chase(
    hero: Single<(&Transform, &RoomVisitor), With<Hero>>,
    mut monsters: Query<(&Transform, &RoomVisitor, &mut DungeonBody), With<Monster>>,
    mut field: Local<CostField>,
    mut dungeons: Dungeons,
) {
    let Some((level, tile)) = dungeons.at(hero.0.translation.xy()) else {
        return;
    };
    _ = field.compute(&level, [(tile, 0.0)], level.costs());
    let (root, room, mut is_fight) = (level.root(), hero.1.room(), false);
    for (place, visitor, mut body) in &mut monsters {
        let is_awake = room.is_some() && visitor.room() == room;
        let way = level.heading(&field, place.translation.xy());
        body.velocity = way * 2.0 * TILE * f32::from(is_awake);
        is_fight |= is_awake;
    }
    match room {
        Some(room) if is_fight => dungeons.bar(root, room),
        Some(room) => dungeons.unbar(root, room),
        None => false,
    };
}

/// Space strikes all who are near. Their touch wounds, once a second at most.
fn fight(
    hero: Single<(&Transform, &mut Sprite), With<Hero>>,
    mut monsters: Query<(Entity, &mut Monster, &Transform, &mut Sprite), Without<Hero>>,
    (keys, time): (Res<ButtonInput<KeyCode>>, Res<Time>),
    mut safe_until: Local<f32>,
    mut progress: ResMut<Progress>,
    mut commands: Commands,
) {
    let ((hero, mut look), now) = (hero.into_inner(), time.elapsed_secs());
    let tint = |is_hit| [Color::WHITE, Color::srgb(1.0, 0.2, 0.2)][usize::from(is_hit)];
    for (entity, mut monster, place, mut look) in &mut monsters {
        let tiles = place.translation.xy().distance(hero.translation.xy()) / TILE;
        look.color = tint(tiles < 2.0 && keys.pressed(KeyCode::Space));
        monster.health -= u32::from(tiles < 2.0 && keys.just_pressed(KeyCode::Space));
        if monster.health == 0 {
            commands.entity(entity).despawn();
        } else if tiles < 0.9 && now >= *safe_until {
            (progress.wounds, *safe_until) = (progress.wounds + 1, now + 1.0);
        }
    }
    look.color = tint(now < *safe_until);
}

const HEARTS: u32 = 5;

fn quest(app: &mut App) {
    app.world_mut().spawn(Text::default());
    app.add_observer(unlock)
        .add_systems(Update, (pick_up_keys, win_or_lose, show_progress));
}

fn pick_up_keys(
    hero: Single<&Transform, With<Hero>>,
    keys: Query<(Entity, &DungeonKey, &Transform)>,
    mut progress: ResMut<Progress>,
    mut commands: Commands,
) {
    for (entity, key, place) in &keys {
        if place.translation.xy().distance(hero.translation.xy()) < TILE {
            progress.keys.push(key.lock);
            commands.entity(entity).despawn();
        }
    }
}

fn unlock(bump: On<BodyBumped>, progress: Res<Progress>, mut dungeons: Dungeons) {
    let lock = dungeons.single().and_then(|level| level.lock_at(bump.pos));
    if let Some(lock) = lock.filter(|lock| progress.keys.contains(lock)) {
        dungeons.unlock(bump.root, lock);
    }
}

fn win_or_lose(
    hero: Single<(Entity, &Transform), With<Hero>>,
    spawns: Query<&DungeonSpawn>,
    mut dungeon: Single<&mut Dungeon>,
    dungeons: Dungeons,
    mut progress: ResMut<Progress>,
    mut commands: Commands,
) {
    let Some((level, tile)) = dungeons.at(hero.1.translation.xy()) else {
        return;
    };
    if progress.wounds >= HEARTS {
        let entity = level.root();
        commands.trigger(Restart { entity });
    } else if tile == level.goal() && spawns.iter().all(|spawn| spawn.tag != "boss") {
        dungeon.descend();
    } else {
        return;
    }
    // The old level stays until the new one is ready. Without a hero, nothing more happens on it.
    commands.entity(hero.0).despawn();
    *progress = default();
}

fn show_progress(mut text: Single<&mut Text>, dungeon: Single<&Dungeon>, progress: Res<Progress>) {
    let (floor, keys) = (dungeon.floor + 1, progress.keys.len());
    let hearts = HEARTS.saturating_sub(progress.wounds);
    text.0 =
        format!("Floor {floor}   Hearts {hearts}   Keys {keys}   Arrows: walk   Space: strike");
}

fn saving(app: &mut App) {
    app.insert_resource(SaveSlot::file("keep.json"))
        .add_systems(Startup, load)
        .add_observer(|_: On<RoomEntered>, mut slot: ResMut<SaveSlot>| slot.save_soon())
        .add_observer(save);
}

fn load(root: Single<Entity, With<Dungeon>>, slot: Res<SaveSlot>, mut commands: Commands) {
    let saved = slot.read(|json| serde_json::from_slice::<(SavedRun, Progress)>(json));
    if let Ok(Some((run, progress))) = saved {
        commands.entity(*root).insert(run);
        commands.insert_resource(progress);
    }
}

fn save(
    _: On<SaveDue>,
    hero: Single<&Transform, With<Hero>>,
    dungeons: Dungeons,
    progress: Res<Progress>,
    mut slot: ResMut<SaveSlot>,
) {
    if let Some((level, tile)) = dungeons.at(hero.translation.xy())
        && let Ok(run) = dungeons.save(level.root())
    {
        let both = (run.with_arrival(tile), progress.clone());
        slot.write(move || serde_json::to_vec(&both));
    }
}
