//! Three floors of a real-time roguelite on the `arena` preset. Shoot the walls to find the secret
//! room. Give it a file name, and the run is saved there instead of in `roguelite.json`.

use bevy::{input::common_conditions::input_just_pressed, prelude::*};
use bevy_dungeon_gen::prelude::*;
use serde::{Deserialize, Serialize};

const HELP: &str = "WASD: walk   Space: shoot   F5: save   F9: load   R: new run";
const TILE: f32 = 16.0;
const PRICE: u32 = 5;

/// What the hero takes from floor to floor.
#[derive(Resource, Serialize, Deserialize, Clone)]
pub(crate) struct Stats {
    pub hearts: u32,
    pub coins: u32,
    pub keys: Vec<usize>,
    pub has_won: bool,
}

const FRESH: Stats = Stats {
    hearts: 6,
    coins: 0,
    keys: Vec::new(),
    has_won: false,
};

#[derive(Resource)]
pub(crate) struct SaveFile(pub String);

#[derive(Component, Default)]
#[require(DungeonBody, RoomVisitor, DungeonViewer { radius: 14 })]
pub(crate) struct Hero {
    facing: Vec2,
    next_shot: f32,
    safe_until: f32,
}

#[derive(Component)]
#[require(RoomVisitor, Fogged::InSight)]
pub(crate) struct Monster {
    health: u32,
    speed: f32,
}

#[derive(Component)]
struct Shot;

#[derive(Component)]
#[require(Fogged::Remembered)]
struct Loot;

fn main() {
    let file = std::env::args().nth(1).unwrap_or("roguelite.json".into());
    App::new()
        .add_plugins((DefaultPlugins, DungeonGenPlugin, game))
        .insert_resource(SaveFile(file))
        .run();
}

pub(crate) fn game(app: &mut App) {
    let play = (steer, chase, hit, collect, bar_doors).chain();
    app.insert_resource(FRESH)
        .insert_resource(ClearColor(Color::BLACK))
        .add_systems(Startup, setup)
        .add_systems(Update, (play, show_stats))
        .add_systems(Update, save.run_if(input_just_pressed(KeyCode::F5)))
        .add_systems(Update, load.run_if(input_just_pressed(KeyCode::F9)))
        .add_systems(Update, restart.run_if(input_just_pressed(KeyCode::KeyR)))
        .add_observer(place_hero)
        .add_observer(fill_spawn)
        .add_observer(bump);
}

fn setup(mut commands: Commands) {
    let floors = DungeonFloors::default()
        .with_theme(1..=1, Theme::Glacier)
        .with_theme(2.., Theme::Forge);
    commands.spawn((Dungeon::new(Recipe::arena()), floors));
    let font = TextFont::from_font_size(15.0);
    commands.spawn((Text::default(), font, BackgroundColor(Color::BLACK)));
    commands.spawn(DungeonCamera::default());
}

fn place_hero(
    ready: On<DungeonReady>,
    mut camera: Single<&mut DungeonCamera>,
    mut commands: Commands,
) {
    let place = Transform::from_translation(ready.arrival.extend(2.0));
    let look = DungeonFigure::new(Figure::HeroDown);
    let hero = (Hero::default(), look, place, InDungeon(ready.entity));
    camera.target = Some(commands.spawn(hero).id());
}

fn fill_spawn(added: On<Add, DungeonSpawn>, all: Query<&DungeonSpawn>, mut commands: Commands) {
    let mut spawn = commands.entity(added.entity);
    let figure = all.get(added.entity).map(|it| Figure::for_tag(&it.tag));
    let monster = |health, speed| Monster { health, speed };
    let (walks, flies) = (DungeonBody::walking(0.6), DungeonBody::flying(0.5));
    match figure {
        Ok(Figure::Slime) => spawn.insert((monster(2, 1.8), walks)),
        Ok(Figure::Skeleton) => spawn.insert((monster(3, 2.8), walks)),
        Ok(Figure::Bat | Figure::Ghost) => spawn.insert((monster(1, 3.2), flies)),
        Ok(Figure::Boss) => spawn.insert((monster(16, 2.5), walks)),
        Ok(Figure::Chest | Figure::Gem | Figure::Potion) => spawn.insert(Loot),
        // Furniture is part of the level's art.
        _ => return,
    };
    spawn.insert(DungeonFigure::new(figure.unwrap_or(Figure::Flag)));
}

fn steer(
    (keys, time, stats): (Res<ButtonInput<KeyCode>>, Res<Time>, Res<Stats>),
    hero: Single<(
        &mut Hero,
        &mut DungeonBody,
        &mut DungeonFigure,
        &mut Sprite,
        &Transform,
    )>,
    monsters: Query<&GlobalTransform, With<Monster>>,
    dungeons: Dungeons,
    mut commands: Commands,
) {
    use KeyCode::*;
    let Some(level) = dungeons.single() else {
        return;
    };
    let (mut hero, mut body, mut look, mut sprite, place) = hero.into_inner();
    let (at, now, is_playing) = (
        place.translation.xy(),
        time.elapsed_secs(),
        stats.hearts > 0,
    );
    let held = |any| f32::from(is_playing && keys.any_pressed(any));
    let x = held([KeyD, ArrowRight]) - held([KeyA, ArrowLeft]);
    let way = Vec2::new(x, held([KeyW, ArrowUp]) - held([KeyS, ArrowDown]));
    body.velocity = way.normalize_or_zero() * 6.0 * TILE;
    if way != Vec2::ZERO {
        (hero.facing, sprite.flip_x, look.frame) = (way, x < 0.0, (now * 8.0) as usize);
        let upright = [Figure::HeroDown, Figure::HeroUp][usize::from(way.y > 0.0)];
        look.figure = if x == 0.0 { upright } else { Figure::HeroSide };
    }
    let is_hurt = now < hero.safe_until || !is_playing;
    sprite.color = Color::WHITE.with_alpha(if is_hurt { 0.4 } else { 1.0 });

    if is_playing && keys.pressed(Space) && now >= hero.next_shot {
        hero.next_shot = now + 0.25;
        let ways = monsters.iter().map(|it| it.translation().xy() - at);
        let in_sight = ways.filter(|&way| level.line_of_sight(at, at + way));
        let aim = in_sight.min_by_key(|way| way.length() as u32);
        let mut body = DungeonBody::flying(0.2);
        body.velocity = aim.unwrap_or(hero.facing).normalize_or(Vec2::X) * 14.0 * TILE;
        let look = DungeonFigure::new(Figure::Dot);
        commands.spawn((Shot, body, look, *place, InDungeon(level.root())));
    }
}

/// One field leads the walkers round mud and pits, and another the flyers across them.
fn chase(
    hero: Single<(&Transform, &RoomVisitor), With<Hero>>,
    mut monsters: Query<(&Monster, &RoomVisitor, &GlobalTransform, &mut DungeonBody)>,
    dungeons: Dungeons,
    mut fields: Local<Option<[CostField; 2]>>,
) {
    let field = || CostField::new(Moves::Eight).with_true_diagonals();
    let fields = fields.get_or_insert_with(|| [0; 2].map(|_| field().with_limit(80.0)));
    let target = hero.0.translation.xy();
    let Some((level, tile)) = dungeons.at(target) else {
        return;
    };
    for (field, body) in fields
        .iter_mut()
        .zip([DungeonBody::walking(1.0), DungeonBody::flying(1.0)])
    {
        _ = field.compute(&level, [(tile, 0.0)], body.costs(level));
    }
    for (monster, visitor, place, mut body) in &mut monsters {
        let way = level.heading(&fields[usize::from(body.flies)], place.translation().xy());
        let is_awake = visitor.room().is_some() && visitor.room() == hero.1.room();
        body.velocity = way * monster.speed * TILE * f32::from(is_awake);
    }
}

fn hit(
    mut hero: Single<(&mut Hero, &Transform)>,
    mut monsters: Query<(Entity, &mut Monster, &mut DungeonFigure, &GlobalTransform)>,
    shots: Query<(Entity, &Transform), With<Shot>>,
    (time, mut stats): (Res<Time>, ResMut<Stats>),
    dungeons: Dungeons,
    mut commands: Commands,
) {
    let (at, now) = (hero.1.translation.xy(), time.elapsed_secs());
    let ground = dungeons.single().and_then(|level| level.terrain_under(at));
    let mut is_hurt = ground.is_some_and(|kind| kind.matches("spikes"));
    for (entity, mut monster, mut look, place) in &mut monsters {
        look.frame = (now * 4.0) as usize;
        let touches = |point: Vec2| point.distance(place.translation().xy()) < 0.8 * TILE;
        is_hurt |= touches(at);
        if let Some((shot, _)) = shots.iter().find(|it| touches(it.1.translation.xy())) {
            commands.entity(shot).try_despawn();
            monster.health -= 1;
        }
        if monster.health == 0 {
            stats.coins += 1;
            commands.entity(entity).despawn();
        }
    }
    if is_hurt && now >= hero.0.safe_until {
        (stats.hearts, hero.0.safe_until) = (stats.hearts.saturating_sub(1), now + 1.0);
    }
}

/// Shots open secret doors and break barrels, and the hero unlocks gates.
fn bump(
    bumped: On<BodyBumped>,
    movers: Query<(Has<Shot>, Has<Hero>)>,
    spawns: Query<(Entity, &DungeonSpawn)>,
    stats: Res<Stats>,
    mut dungeons: Dungeons,
    mut commands: Commands,
) {
    let BodyBumped { entity, root, pos } = *bumped;
    let lock = dungeons.get(root).and_then(|level| level.lock_at(pos));
    match (movers.get(entity), lock) {
        (Ok((true, _)), _) => {
            commands.entity(entity).try_despawn();
            dungeons.reveal(root, pos);
            let barrels = spawns
                .iter()
                .filter(|it| it.1.pos == pos && it.1.tag == "barrel");
            barrels.for_each(|it| commands.entity(it.0).try_despawn());
        }
        (Ok((_, true)), Some(lock)) if stats.keys.contains(&lock) => {
            _ = dungeons.unlock(root, lock)
        }
        _ => {}
    }
}

fn collect(
    hero: Single<&Transform, With<Hero>>,
    things: Query<(Entity, &DungeonFigure, &GlobalTransform), Without<Hero>>,
    mut dungeon: Single<(&mut Dungeon, &DungeonMap)>,
    monsters: Query<&DungeonFigure, With<Monster>>,
    mut stats: ResMut<Stats>,
    mut commands: Commands,
) {
    let is_here =
        |place: &GlobalTransform| (place.translation() - hero.translation).xy().length() < 10.0;
    let is_open = !monsters.iter().any(|it| it.figure == Figure::Boss);
    for (entity, look, _) in things.iter().filter(|it| is_here(it.2)) {
        match look.figure {
            Figure::Key(lock) => stats.keys.push(lock),
            Figure::Chest | Figure::Gem => stats.coins += 10,
            Figure::Potion if stats.coins >= PRICE => {
                (stats.coins, stats.hearts) = (stats.coins - PRICE, stats.hearts + 2)
            }
            Figure::Goal if is_open => {
                let floor = dungeon.1.floor();
                (stats.has_won, dungeon.0.floor) = (floor == 2, (floor + 1).min(2));
                stats.keys.clear();
                continue;
            }
            _ => continue,
        }
        commands.entity(entity).despawn();
    }
}

fn bar_doors(
    hero: Single<(&RoomVisitor, &InDungeon), With<Hero>>,
    monsters: Query<&RoomVisitor, With<Monster>>,
    mut dungeons: Dungeons,
) {
    let (visitor, &InDungeon(root)) = *hero;
    match visitor.room() {
        Some(room) if monsters.iter().any(|it| it.room() == Some(room)) => dungeons.bar(root, room),
        Some(room) => dungeons.unbar(root, room),
        None => false,
    };
}

fn show_stats(mut text: Single<&mut Text>, dungeon: Single<&Dungeon>, stats: Res<Stats>) {
    let (floor, hearts, coins, keys) = (
        dungeon.floor + 1,
        stats.hearts,
        stats.coins,
        stats.keys.len(),
    );
    let news = match *stats {
        Stats { has_won: true, .. } => "You have won!".into(),
        Stats { hearts: 0, .. } => "You have died.".into(),
        _ => format!("Potions cost {PRICE} coins."),
    };
    text.0 = format!(
        "Floor {floor} of 3   Hearts {hearts}   Coins {coins}   Keys {keys}   {news}\n{HELP}"
    );
}

fn restart(mut dungeon: Single<&mut Dungeon>, mut stats: ResMut<Stats>) {
    (dungeon.seed, dungeon.floor, *stats) = (dungeon.seed.wrapping_add(1), 0, FRESH);
}

fn save(
    hero: Single<&Transform, With<Hero>>,
    dungeons: Dungeons,
    stats: Res<Stats>,
    file: Res<SaveFile>,
) {
    let write = || -> Result {
        let (level, tile) = dungeons.at(hero.translation.xy()).ok_or("no level")?;
        let run = dungeons.save(level.root())?.with_arrival(tile);
        Ok(FileStorage.write(file.0.as_ref(), &serde_json::to_vec(&(run, &*stats))?)?)
    };
    write().unwrap_or_else(|error| error!("{} was not saved: {error}", file.0));
}

fn load(root: Single<Entity, With<Dungeon>>, file: Res<SaveFile>, mut commands: Commands) {
    let read =
        || -> Result<(SavedRun, Stats)> { Ok(serde_json::from_slice(&std::fs::read(&file.0)?)?) };
    match read() {
        Ok((run, stats)) => {
            commands.entity(*root).insert(run);
            commands.insert_resource(stats);
        }
        Err(error) => error!("{} was not loaded: {error}", file.0),
    }
}
