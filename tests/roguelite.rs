//! The roguelite, played to its end by a bot that presses keys. It needs no window.

#[expect(dead_code, reason = "its `main` opens a window")]
#[path = "../examples/roguelite.rs"]
mod roguelite;

use std::time::Duration;

use bevy::{ecs::system::RunSystemOnce, prelude::*, time::TimeUpdateStrategy};
use bevy_dungeon_gen::prelude::*;
use roguelite::{Hero, Monster, SaveFile, Stats};

/// What the bot has come across.
#[derive(Resource, Default, Debug)]
struct Seen {
    bars: bool,
    secret: bool,
    gate: bool,
    purchase: bool,
    floors: u32,
}

type Thing<'a> = (
    &'a DungeonFigure,
    &'a GlobalTransform,
    Option<&'a DungeonBody>,
    Option<&'a RoomVisitor>,
);

/// Holds Space, and heads for the nearest thing worth having and at last for the goal.
fn play(
    hero: Single<(&Transform, &RoomVisitor), With<Hero>>,
    things: Query<Thing, Without<Hero>>,
    (mut keys, mut stats, mut seen): (ResMut<ButtonInput<KeyCode>>, ResMut<Stats>, ResMut<Seen>),
    dungeons: Dungeons,
) {
    let at = hero.0.translation.xy();
    let (level, here) = dungeons.at(at).unwrap();
    assert!(
        !level.get(here).unwrap().blocks_movement(),
        "in a wall at {here}"
    );
    seen.purchase |= stats.hearts > 6;
    stats.hearts = 6;
    let edits: Vec<_> = level.edits().collect();
    let is_barred = edits.iter().any(|edit| edit.now == Tile::Barred);
    seen.bars |= is_barred;
    seen.secret |= edits.iter().any(|edit| edit.was == Tile::Secret);
    seen.gate |= edits.iter().any(|edit| edit.was == Tile::Locked);
    seen.floors = level.floor() + 1;

    let mut wishes = Vec::new();
    for (look, place, body, visitor) in &things {
        let tile = level.world_to_tile(place.translation().xy()).unwrap();
        let is_over_pit = level.get(tile) == Some(Tile::Water);
        assert!(!is_over_pit || body.unwrap().flies);
        let value = match look.figure {
            Figure::Goal => 1e4,
            Figure::Start | Figure::Dot => continue,
            Figure::Potion if stats.coins < 5 => continue,
            _ if is_barred && visitor.is_none() => continue,
            _ => 0.0,
        };
        wishes.extend((!is_over_pit).then_some((tile, value)));
    }
    let cost = |pos, tile| match tile {
        Tile::Secret => 1,
        Tile::Locked => u8::from(!stats.keys.is_empty()),
        _ => level.costs()(pos, tile),
    };
    let mut field = CostField::new(Moves::Four);
    field.compute(&level, wishes, cost).unwrap();
    let way = level.tile_to_world(field.downhill(here).unwrap_or(here)) - at;
    keys.reset_all();
    keys.press(KeyCode::Space);
    let presses = [
        (KeyCode::KeyD, way.x),
        (KeyCode::KeyA, -way.x),
        (KeyCode::KeyW, way.y),
        (KeyCode::KeyS, -way.y),
    ];
    presses
        .iter()
        .filter(|it| it.1 > 2.0)
        .for_each(|it| keys.press(it.0));
}

fn app(file: &str) -> App {
    let mut app = App::new();
    app.add_plugins((
        MinimalPlugins,
        TransformPlugin,
        DungeonGenPlugin,
        roguelite::game,
    ))
    .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(
        25,
    )))
    .insert_resource(SaveFile(file.into()))
    .init_resource::<ButtonInput<KeyCode>>()
    .init_resource::<Seen>();
    app
}

fn press(app: &mut App, key: KeyCode) {
    let mut keys = ButtonInput::default();
    keys.press(key);
    app.insert_resource(keys).update();
    app.insert_resource(ButtonInput::<KeyCode>::default());
}

fn play_until(app: &mut App, is_done: impl Fn(&World) -> bool) {
    for _ in 0..60_000 {
        app.update();
        if is_done(app.world()) {
            return;
        }
        // There is no hero while the first floor is being made.
        if app.world_mut().run_system_once(play).is_err() {
            std::thread::sleep(Duration::from_millis(1));
        }
    }
    panic!("stuck after {:?}", app.world().resource::<Seen>());
}

#[test]
fn three_floors_can_be_won_with_a_save_in_between() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("run.json").display().to_string();
    let mut first = app(&file);
    play_until(&mut first, |world| {
        world.resource::<Seen>().floors == 2 && world.resource::<Stats>().keys.len() == 1
    });
    press(&mut first, KeyCode::F5);
    let seen = first.world().resource::<Seen>();
    assert!(
        seen.bars && seen.secret && seen.gate && seen.purchase,
        "{seen:?}"
    );

    let mut second = app(&file);
    play_until(&mut second, |world| world.resource::<Seen>().floors == 1);
    press(&mut second, KeyCode::F9);
    play_until(&mut second, |world| world.resource::<Seen>().floors == 2);
    let state = |app: &mut App| {
        (
            app.world_mut()
                .query::<&Monster>()
                .iter(app.world())
                .count(),
            app.world().resource::<Stats>().keys.clone(),
        )
    };
    assert_eq!(state(&mut first), state(&mut second));
    play_until(&mut second, |world| world.resource::<Stats>().has_won);
    assert_eq!(second.world().resource::<Seen>().floors, 3);
}
