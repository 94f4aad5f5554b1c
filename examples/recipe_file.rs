//! A recipe from a file. Edit and save `assets/keep.recipe.ron` while this runs: the level follows,
//! and a mistake shows its line. Hot reloading needs Bevy's `file_watcher` feature.

use bevy::prelude::*;
use bevy_dungeon_gen::prelude::*;

fn main() {
    App::new()
        .add_plugins((DefaultPlugins, DungeonGenPlugin))
        .add_systems(Startup, setup)
        .add_observer(|_: On<DungeonReady>, mut text: Single<&mut Text>| {
            text.0 = "Edit assets/keep.recipe.ron   R: new level".to_owned();
        })
        .add_observer(|failed: On<DungeonFailed>, mut text: Single<&mut Text>| {
            text.0 = failed.error.to_string();
        })
        .run();
}

fn setup(mut commands: Commands, assets: Res<AssetServer>) {
    commands.spawn(Camera2d);
    commands.spawn((Text::default(), BackgroundColor(Color::BLACK)));
    commands.spawn((
        DungeonRecipe(assets.load("keep.recipe.ron")),
        RegenerateOnKey(KeyCode::KeyR),
    ));
}
