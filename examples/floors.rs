//! Floors. Each starts where the one above has its goal, so the hero stays on the stairs.

use bevy::prelude::*;
use bevy_dungeon_gen::prelude::*;

fn main() {
    App::new()
        .add_plugins((DefaultPlugins, DungeonGenPlugin))
        .add_systems(Startup, setup)
        .add_observer(arrive)
        .add_systems(Update, take_stairs)
        .run();
}

fn setup(mut commands: Commands) {
    commands.spawn(Camera2d);
    commands.spawn((Text::default(), BackgroundColor(Color::BLACK)));
    commands.spawn(Dungeon::new(Recipe::catacombs().with_size(80, 45)));
}

fn take_stairs(keys: Res<ButtonInput<KeyCode>>, mut dungeon: Single<&mut Dungeon>) {
    if keys.just_pressed(KeyCode::ArrowDown) {
        dungeon.descend();
    } else if keys.just_pressed(KeyCode::ArrowUp) {
        dungeon.ascend();
    }
}

fn arrive(ready: On<DungeonReady>, mut text: Single<&mut Text>, mut commands: Commands) {
    text.0 = format!("Floor {}   Down and Up: take the stairs", ready.floor);
    commands.spawn((
        DungeonFigure::new(Figure::HeroDown),
        Transform::from_translation(ready.arrival.extend(1.0)),
        InDungeon(ready.entity),
    ));
}
