//! Fog of war. The hero walks the route to the goal, and skeletons show only while in sight.

use std::time::Duration;

use bevy::{prelude::*, time::common_conditions::on_timer};
use bevy_dungeon_gen::prelude::*;
use steps::{Amount, Spawns};

#[derive(Component)]
struct Route(std::vec::IntoIter<IVec2>);

fn main() {
    App::new()
        .add_plugins((DefaultPlugins, DungeonGenPlugin))
        .add_systems(Startup, setup)
        .add_observer(add_hero)
        .add_observer(add_skeleton)
        .add_systems(Update, walk.run_if(on_timer(Duration::from_millis(100))))
        .run();
}

fn setup(mut commands: Commands) {
    let skeletons = Spawns::new("skeleton", Amount::Count(30));
    commands.spawn(Camera2d);
    commands.spawn(Dungeon::new(
        Recipe::cave().with_size(80, 45).with_step(skeletons),
    ));
}

fn add_hero(ready: On<DungeonReady>, dungeons: Dungeons, mut commands: Commands) {
    let route = dungeons.get(ready.entity).and_then(|level| level.route());
    commands.spawn((
        DungeonViewer { radius: 10 }, // This is all that it takes.
        DungeonFigure::new(Figure::HeroDown),
        Route(route.unwrap_or_default().into_iter()),
        Transform::from_translation(ready.start.extend(1.0)),
        InDungeon(ready.entity),
    ));
}

fn add_skeleton(added: On<Add, DungeonSpawn>, mut commands: Commands) {
    let skeleton = (DungeonFigure::new(Figure::Skeleton), Fogged::InSight);
    commands.entity(added.entity).insert(skeleton);
}

fn walk(hero: Single<(&mut Route, &mut Transform)>, dungeons: Dungeons, mut commands: Commands) {
    let (mut route, mut transform) = hero.into_inner();
    let Some(level) = dungeons.single() else {
        return;
    };
    match route.0.next() {
        Some(pos) => transform.translation = level.tile_to_world(pos).extend(1.0),
        None => commands.trigger(Regenerate {
            entity: level.root(),
        }),
    }
}
