//! Floors with recipes and themes of their own. Each is found as it was left.

use bevy::prelude::*;
use bevy_dungeon_gen::prelude::*;

fn main() {
    App::new()
        .add_plugins((DefaultPlugins, DungeonGenPlugin))
        .add_systems(Startup, setup)
        .add_observer(arrive)
        .add_systems(Update, (take_stairs, take_key))
        .run();
}

fn setup(mut commands: Commands) {
    let keep = Recipe::rooms()
        .with_size(80, 45)
        .with_step(steps::Locks { count: 2 });
    let floors = DungeonFloors::default()
        .with_recipe(2.., Recipe::cave().with_size(60, 40))
        .with_theme(2.., Theme::Cavern)
        .with_recipe(4..=4, Recipe::maze().with_size(39, 21))
        .with_theme(4..=4, Theme::Forge);
    commands.spawn((Dungeon::new(keep), floors));
    commands.spawn(DungeonCamera::fit());
    commands.spawn((Text::default(), BackgroundColor(Color::BLACK)));
}

fn take_stairs(keys: Res<ButtonInput<KeyCode>>, mut dungeon: Single<&mut Dungeon>) {
    if keys.just_pressed(KeyCode::ArrowDown) {
        dungeon.descend();
    } else if keys.just_pressed(KeyCode::ArrowUp) {
        dungeon.ascend();
    }
}

fn take_key(
    input: Res<ButtonInput<KeyCode>>,
    keys: Query<(Entity, &DungeonKey, &InDungeon)>,
    mut dungeons: Dungeons,
    mut commands: Commands,
) {
    let first = keys.iter().min_by_key(|(_, key, _)| key.lock);
    if let Some((entity, key, root)) = first.filter(|_| input.just_pressed(KeyCode::KeyK)) {
        dungeons.unlock(root.0, key.lock);
        commands.entity(entity).despawn();
    }
}

fn arrive(ready: On<DungeonReady>, mut text: Single<&mut Text>, mut commands: Commands) {
    text.0 = format!(
        "Floor {}   Down and Up: take the stairs   K: take a key and use it",
        ready.floor
    );
    commands.spawn((
        DungeonFigure::new(Figure::HeroDown),
        Transform::from_translation(ready.arrival.extend(1.0)),
        InDungeon(ready.entity),
    ));
}
