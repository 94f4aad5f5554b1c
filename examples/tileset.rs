//! Your own art: 24-pixel tiles with 47 walls in Godot's order, and three weighted floors.

use bevy::prelude::*;
use bevy_dungeon_gen::prelude::*;

fn main() {
    App::new()
        .add_plugins((DefaultPlugins, DungeonGenPlugin))
        .add_systems(Startup, setup)
        .run();
}

fn setup(mut commands: Commands, assets: Res<AssetServer>) {
    let floors = [([0, 4], 30), ([1, 4], 2), ([2, 4], 1)];
    let tileset = DungeonTileset::new(assets.load("station.png"), [24, 24])
        .with(Tile::Wall, TileArt::godot_47([0, 0]))
        .with(Tile::Floor, TileArt::weighted(floors))
        .with(Tile::Door, [3, 4]);

    commands.spawn(Camera2d);
    commands.spawn((
        Dungeon::new(Recipe::rooms().with_size(53, 30)),
        tileset,
        RegenerateOnKey(KeyCode::KeyR),
    ));
}
