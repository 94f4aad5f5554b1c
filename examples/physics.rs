//! Walls for avian2d: `cargo run --example physics --features physics`. Coins bounce through a
//! cave, and Space digs the ground away under them.

use avian2d::prelude::*;
use bevy::{input::common_conditions::input_pressed, prelude::*};
use bevy_dungeon_gen::prelude::*;
use steps::{Amount, Spawns};

fn main() {
    App::new()
        .add_plugins((DefaultPlugins, DungeonGenPlugin))
        .add_plugins(PhysicsPlugins::default().with_length_unit(16.0))
        .insert_resource(Gravity(Vec2::NEG_Y * 300.0))
        .add_systems(Startup, setup)
        .add_observer(add_collider)
        .add_observer(add_coin)
        .add_systems(Update, dig.run_if(input_pressed(KeyCode::Space)))
        .run();
}

fn setup(mut commands: Commands) {
    let coins = Spawns::new("coin", Amount::Count(60));
    commands.spawn(Camera2d);
    commands.spawn((
        Text::new("Space: dig under the coins   R: new level"),
        BackgroundColor(Color::BLACK),
    ));
    commands.spawn((
        Dungeon::new(Recipe::cave().with_size(80, 45).with_step(coins)),
        DungeonWalls,
        RegenerateOnKey(KeyCode::KeyR),
    ));
}

/// Runs for each part of a new level, and again for the part around an edit.
fn add_collider(
    added: On<Add, WallSector>,
    sectors: Query<&WallSector>,
    mut commands: Commands,
) -> Result {
    let shape = |rect: &Rect| {
        (
            rect.center(),
            0.0,
            Collider::rectangle(rect.width(), rect.height()),
        )
    };
    let collider = Collider::compound(sectors.get(added.entity)?.rects.iter().map(shape).collect());
    commands
        .entity(added.entity)
        .insert((RigidBody::Static, collider));
    Ok(())
}

fn add_coin(added: On<Add, DungeonSpawn>, mut commands: Commands) {
    commands.entity(added.entity).insert((
        DungeonFigure::new(Figure::Coin),
        RigidBody::Dynamic,
        Collider::circle(5.0),
        Restitution::new(0.9),
        // A sleeping body would not notice its ground being dug away.
        SleepingDisabled,
    ));
}

fn dig(coins: Query<&GlobalTransform, With<DungeonSpawn>>, mut dungeons: Dungeons) -> Result {
    for coin in &coins {
        if let Some((level, below)) = dungeons.at(coin.translation().xy() - Vec2::Y * 8.0)
            && below.y > 0
        {
            dungeons.set_tile(level.root(), below, Tile::Floor)?;
        }
    }
    Ok(())
}
