//! Art from a file, which reloads when it is saved. Name another in the assets folder to try that:
//! a `*.tileset.ron`, or Tiled's `*.tsx`.

use bevy::prelude::*;
use bevy_dungeon_gen::prelude::*;

fn main() {
    App::new()
        .add_plugins((DefaultPlugins, DungeonGenPlugin))
        .add_systems(Startup, setup)
        .run();
}

fn setup(mut commands: Commands, assets: Res<AssetServer>) {
    let file = std::env::args().nth(1);
    let file = assets.load(file.unwrap_or("station.tileset.ron".into()));
    let recipe = Recipe::accretion()
        .with_size(39, 21)
        .with_step(steps::Patches::new("grass"));
    commands.spawn(DungeonCamera::fit());
    commands.spawn((
        Dungeon::new(recipe),
        DungeonTilesetFile(file),
        RegenerateOnKey(KeyCode::KeyR),
    ));
}
