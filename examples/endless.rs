//! A cave without end. Walk into a wall with Space held to dig it away.

use bevy::prelude::*;
use bevy_dungeon_gen::prelude::*;
use steps::{Amount, Lakes, Patches, Spawns};

const HELP: &str = "Arrows: walk   Space: dig   Z, X: zoom   T: a million tiles on";

fn main() {
    App::new()
        .add_plugins((DefaultPlugins, DungeonGenPlugin))
        .add_systems(Startup, setup)
        .add_systems(Update, (walk, zoom))
        .add_observer(place_hero)
        .add_observer(dig)
        .run();
}

fn setup(mut commands: Commands) {
    let barrels = Spawns {
        solid: true,
        ..Spawns::new("barrel", Amount::Density(0.004))
    };
    let recipe = Recipe::cave()
        .with_step(Lakes::default())
        .with_step(Patches::new("grass"))
        .with_step(barrels);
    commands.spawn((
        Dungeon::new(recipe),
        DungeonEndless,
        DungeonTheme(Theme::Cavern),
    ));
    commands.spawn((Text::default(), BackgroundColor(Color::BLACK)));
    commands.spawn(DungeonCamera::default());
}

fn place_hero(
    ready: On<DungeonReady>,
    mut camera: Single<&mut DungeonCamera>,
    mut commands: Commands,
) {
    let place = Transform::from_translation(ready.arrival.extend(1.0));
    let hero = (
        DungeonBody::default(),
        DungeonFigure::new(Figure::HeroDown),
        place,
    );
    camera.target = Some(commands.spawn((hero, InDungeon(ready.entity))).id());
}

fn walk(
    keys: Res<ButtonInput<KeyCode>>,
    hero: Single<(&mut DungeonBody, &Transform)>,
    mut caption: Single<&mut Text>,
    dungeons: Dungeons,
    mut commands: Commands,
) {
    use KeyCode::*;
    let (mut body, place) = hero.into_inner();
    let axis = |more, less| f32::from(keys.pressed(more)) - f32::from(keys.pressed(less));
    body.velocity = 200.0 * Vec2::new(axis(ArrowRight, ArrowLeft), axis(ArrowUp, ArrowDown));
    if let Some((level, tile)) = dungeons.at(place.translation.xy()) {
        caption.0 = format!("{HELP}   {tile}");
        if keys.just_pressed(KeyT) {
            let arrival = Arrival::At(tile + IVec2::X * 1_000_000);
            commands.trigger(Travel {
                entity: level.root(),
                floor: 0,
                arrival,
            });
        }
    }
}

fn dig(bumped: On<BodyBumped>, keys: Res<ButtonInput<KeyCode>>, mut dungeons: Dungeons) {
    if keys.pressed(KeyCode::Space) {
        _ = dungeons.set_tile(bumped.root, bumped.pos, Tile::Floor);
    }
}

fn zoom(keys: Res<ButtonInput<KeyCode>>, mut camera: Single<&mut DungeonCamera>) {
    let steps =
        f32::from(keys.just_pressed(KeyCode::KeyX)) - f32::from(keys.just_pressed(KeyCode::KeyZ));
    camera.tiles_in_view = (camera.tiles_in_view * steps.exp2()).clamp(12.0, 1536.0);
}
