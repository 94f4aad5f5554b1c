//! The built-in themes. T switches between them while the level stays.

use bevy::{input::common_conditions::input_just_pressed, prelude::*};
use bevy_dungeon_gen::prelude::*;

fn main() {
    App::new()
        .add_plugins((DefaultPlugins, DungeonGenPlugin))
        .add_systems(Startup, setup)
        .add_systems(Update, next_theme.run_if(input_just_pressed(KeyCode::KeyT)))
        .run();
}

fn setup(mut commands: Commands) {
    commands.spawn(Camera2d);
    commands.spawn((
        Text::new("T: next theme   R: new level"),
        BackgroundColor(Color::BLACK),
    ));
    commands.spawn((
        Dungeon::new(Recipe::accretion().with_size(80, 45)),
        DungeonTheme(Theme::Garden),
        RegenerateOnKey(KeyCode::KeyR),
    ));
}

fn next_theme(mut theme: Single<&mut DungeonTheme>) {
    let next = Theme::ALL
        .into_iter()
        .skip_while(|other| *other != theme.0)
        .nth(1);
    theme.0 = next.unwrap_or(Theme::ALL[0]);
}
