//! Rooms that bar their doors until their monsters are gone. Arrows walk, Space strikes all in the room,
//! and walking into a secret door opens it.

use bevy::prelude::*;
use bevy_dungeon_gen::prelude::*;

fn main() {
    App::new()
        .add_plugins((DefaultPlugins, DungeonGenPlugin))
        .add_systems(
            Startup,
            |mut commands: Commands, assets: Res<AssetServer>| {
                commands.spawn(DungeonCamera::fit());
                commands.spawn((
                    DungeonRecipe(assets.load("roguelite.recipe.ron")),
                    RegenerateOnKey(KeyCode::KeyR),
                ));
            },
        )
        .add_systems(Update, (walk, strike))
        .add_observer(place_hero)
        .add_observer(show_spawn)
        .add_observer(ambush)
        .add_observer(find_secret)
        .run();
}

fn place_hero(ready: On<DungeonReady>, mut commands: Commands) {
    let place = Transform::from_translation(ready.arrival.extend(1.0));
    commands.spawn((
        DungeonBody::default(),
        RoomVisitor::default(),
        DungeonFigure::new(Figure::HeroDown),
        place,
        InDungeon(ready.entity),
    ));
}

fn show_spawn(
    added: On<Add, DungeonSpawn>,
    spawns: Query<&DungeonSpawn>,
    mut commands: Commands,
) -> Result {
    let figure = Figure::for_tag(&spawns.get(added.entity)?.tag);
    commands
        .entity(added.entity)
        .insert(DungeonFigure::new(figure));
    Ok(())
}

fn ambush(entered: On<RoomEntered>, spawns: Query<&DungeonSpawn>, mut dungeons: Dungeons) {
    let room = dungeons
        .get(entered.root)
        .map(|level| &level.map().rooms()[entered.room]);
    if room.is_some_and(|room| spawns.iter().any(|spawn| room.contains(spawn.pos))) {
        dungeons.bar(entered.root, entered.room);
    }
}

fn strike(
    keys: Res<ButtonInput<KeyCode>>,
    hero: Single<(&RoomVisitor, &InDungeon)>,
    spawns: Query<(Entity, &DungeonSpawn)>,
    mut dungeons: Dungeons,
    mut commands: Commands,
) {
    let (visitor, &InDungeon(root)) = *hero;
    if keys.just_pressed(KeyCode::Space)
        && let Some((room, level)) = visitor.room().zip(dungeons.get(root))
    {
        for (monster, _) in spawns
            .iter()
            .filter(|(_, spawn)| level.rooms()[room].contains(spawn.pos))
        {
            commands.entity(monster).despawn();
        }
        dungeons.unbar(root, room);
    }
}

fn walk(keys: Res<ButtonInput<KeyCode>>, mut hero: Single<&mut DungeonBody>) {
    use KeyCode::*;
    let axis = |more, less| f32::from(keys.pressed(more)) - f32::from(keys.pressed(less));
    hero.velocity = 120.0 * Vec2::new(axis(ArrowRight, ArrowLeft), axis(ArrowUp, ArrowDown));
}

fn find_secret(bumped: On<BodyBumped>, mut dungeons: Dungeons) {
    dungeons.reveal(bumped.root, bumped.pos);
}
