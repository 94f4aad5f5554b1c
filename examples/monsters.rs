//! One observer turns the recipe's spawn points into monsters and treasure. R makes a new level,
//! and the old ones go with the old level.

use bevy::prelude::*;
use bevy_dungeon_gen::prelude::*;
use steps::{Amount, Locks, Spawns};

fn main() {
    App::new()
        .add_plugins((DefaultPlugins, DungeonGenPlugin))
        .add_systems(Startup, setup)
        .add_observer(populate)
        .add_systems(Update, animate)
        .run();
}

fn setup(mut commands: Commands) {
    let recipe = Recipe::rooms()
        .with_size(80, 45)
        .with_step(Locks { count: 2 })
        .with_step(Spawns::new("skeleton", Amount::Count(12)))
        .with_step(Spawns::new("bat", Amount::Density(0.01)))
        .with_step(Spawns::new("chest", Amount::Count(5)));
    commands.spawn(Camera2d);
    commands.spawn((Dungeon::new(recipe), RegenerateOnKey(KeyCode::KeyR)));
}

fn populate(
    added: On<Add, DungeonSpawn>,
    spawns: Query<&DungeonSpawn>,
    mut commands: Commands,
) -> Result {
    // The entity is in place already, so all it needs is what makes it a monster.
    let figure = Figure::for_tag(&spawns.get(added.entity)?.tag);
    commands
        .entity(added.entity)
        .insert(DungeonFigure::new(figure));
    Ok(())
}

fn animate(mut figures: Query<&mut DungeonFigure>, time: Res<Time>) {
    for mut figure in &mut figures {
        figure.frame = (time.elapsed_secs() * 3.0) as usize;
    }
}
