//! Roots that are disabled, stacked, on other layers or restored from a scene.

use bevy::{
    camera::visibility::RenderLayers,
    ecs::{entity::EntityHashMap, entity_disabling::Disabled},
    prelude::*,
    world_serialization::DynamicWorldBuilder,
};
use bevy_dungeon_gen::prelude::*;
use bevy_ecs_tilemap::prelude::*;

use crate::game::{Game, flat, keep, maze};

#[test]
fn a_disabled_root_catches_up_once_it_is_enabled() {
    let mut game = Game::empty(());
    game.set((maze(21, 11), Disabled));
    game.idle();
    assert!(!game.has::<DungeonMap>());
    game.remove::<Disabled>();
    game.next_level();

    game.set(Disabled);
    game.get_mut::<Dungeon>().descend();
    game.set(DungeonWalls);
    game.idle();
    game.remove::<Disabled>();
    assert_eq!(game.next_level().floor, 1);
    assert_eq!(game.count::<With<WallSector>>(), 1);
    game.assert_map_drawn();
}

#[test]
fn disabling_a_root_hides_what_is_in_it_and_loses_nothing() {
    for recursive in [false, true] {
        let mut game = Game::new(Dungeon::new(keep()));
        game.play_a_little();
        for monster in game.entities::<With<SpawnId>>() {
            game.world().entity_mut(monster).insert(Fogged::InSight);
        }
        game.world().spawn(Fogged::InSight);
        game.app.update();
        let (state, root) = (game.state(), game.root);
        let shown = |game: &mut Game| {
            game.idle();
            let world = game.world();
            let mut fogged = world.query_filtered::<&Visibility, With<Fogged>>();
            fogged
                .iter(world)
                .filter(|&&it| it != Visibility::Hidden)
                .count()
        };
        let before = shown(&mut game);
        game.set(Disabled);
        if recursive {
            game.world()
                .entity_mut(root)
                .insert_recursive::<Children>(Disabled);
        }
        assert_eq!((shown(&mut game), game.count::<With<TilePos>>()), (0, 0));
        game.world()
            .entity_mut(root)
            .remove_recursive::<Children, Disabled>();
        assert_eq!((shown(&mut game), game.state()), (before, state));
        game.assert_map_drawn();
    }
}

#[test]
fn a_viewer_explores_only_the_root_that_it_is_in() {
    let mut game = Game::typed("S.G");
    let other = game
        .world()
        .spawn((
            DungeonMap::new("S.G".parse().unwrap()),
            DungeonFog::default(),
        ))
        .id();
    let root = game.root;
    game.world()
        .spawn((DungeonViewer::default(), InDungeon(root)));
    game.idle();
    let fog = game.world().get::<DungeonFog>(other).unwrap();
    assert_eq!(
        (fog.explored().iter().count(), game.explored().len()),
        (0, 3)
    );
}

#[test]
fn a_fog_in_other_colours_keeps_what_was_explored() {
    let mut game = Game::typed("S.G");
    game.look_from(IVec2::ZERO);
    game.set(DungeonFog::new(Color::WHITE, Color::WHITE, Color::BLACK));
    game.app.update();
    assert_eq!(game.explored().len(), 3);
}

#[test]
fn tiles_markers_and_the_overview_are_on_the_roots_layers() {
    let folder = tempfile::tempdir().unwrap();
    let mut game = Game::with_assets(folder.path());
    let both = RenderLayers::from_layers(&[2, 3]);
    game.world()
        .spawn_batch([(flat(1.0), both.clone()), (flat(40.0), both)]);
    game.set((maze(600, 600), RenderLayers::layer(2)));
    game.next_level();
    let assert_on = |game: &mut Game, layers: Option<RenderLayers>| {
        let drawn = game.entities::<Or<(With<Sprite>, With<TileStorage>)>>();
        assert!(drawn.len() > 3);
        assert!(
            drawn
                .iter()
                .all(|&it| game.world().get(it) == layers.as_ref())
        );
    };
    assert_on(&mut game, Some(RenderLayers::layer(2)));
    game.set(RenderLayers::layer(3));
    game.descend();
    assert_on(&mut game, Some(RenderLayers::layer(3)));
    game.remove::<RenderLayers>();
    game.app.update();
    assert_on(&mut game, None);

    let goal = game.entities::<With<DungeonGoal>>()[0];
    game.world().entity_mut(goal).insert(RenderLayers::layer(7));
    game.set(RenderLayers::layer(2));
    game.app.update();
    assert_eq!(game.world().get(goal), Some(&RenderLayers::layer(7)));
}

#[test]
fn a_level_from_a_scene_has_one_of_everything_and_goes_on() {
    let mut game = Game::empty(());
    game.set((
        Dungeon::new(keep()).with_seed(4).with_floor(2),
        DungeonWalls,
    ));
    game.next_level();
    game.play_a_little();
    game.app.update();
    let counts = |game: &mut Game| {
        [
            game.count::<With<DungeonStart>>(),
            game.count::<With<DungeonGoal>>(),
            game.count::<With<DungeonDoor>>(),
            game.count::<With<DungeonRoom>>(),
            game.count::<With<WallSector>>(),
            game.count::<With<TilePos>>(),
            game.count::<With<TileStorage>>(),
        ]
    };
    let (state, before) = (game.state(), counts(&mut game));
    let entities = game.entities::<Or<(With<Transform>, With<TilePos>)>>();
    let registry = game.world().resource::<AppTypeRegistry>().clone();
    let scene = DynamicWorldBuilder::from_world(game.world(), &registry.read())
        .extract_entities(entities.into_iter())
        .build();

    let (mut restored, mut copies) = (Game::empty(()), EntityHashMap::default());
    scene.write_to_world(restored.world(), &mut copies).unwrap();
    restored.root = copies[&game.root];
    restored.idle();
    assert_eq!(
        (restored.state(), counts(&mut restored)),
        (state.clone(), before)
    );
    assert_eq!((restored.descend().floor, restored.ascend().floor), (3, 2));
    assert_eq!((restored.state(), counts(&mut restored)), (state, before));
}

#[test]
fn a_tile_size_can_be_set_without_art() {
    let game = Game::new((
        DungeonMap::new("S.G".parse().unwrap()),
        DungeonTileSize(UVec2::new(32, 8)),
    ));
    assert_eq!(game.log().ready[0].goal, Vec2::new(32.0, 0.0));
}
