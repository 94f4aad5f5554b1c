//! Fog of war.

use bevy::prelude::*;
use bevy_dungeon_gen::prelude::*;

use crate::game::{Game, maze};

const HALL: &str = "S....+.......G";

/// The hall as `*` visible, `.` remembered and ` ` hidden.
fn sights(game: &Game) -> String {
    let letter = |x| match game.get::<DungeonFog>().sight(IVec2::new(x, 0)) {
        Sight::Visible => '*',
        Sight::Remembered => '.',
        Sight::Hidden => ' ',
    };
    (0..14).map(letter).collect()
}

fn add_viewer(game: &mut Game, x: i32, radius: u16) -> Entity {
    let at = game.on_tile(x, 0);
    let viewer = game.world().spawn((DungeonViewer { radius }, at)).id();
    game.app.update();
    viewer
}

fn move_to(game: &mut Game, entity: Entity, x: i32) {
    let at = game.on_tile(x, 0);
    game.world().entity_mut(entity).insert(at);
    game.app.update();
}

#[test]
fn tiles_are_hidden_then_visible_then_remembered() {
    let mut game = Game::typed(HALL);
    assert!(!game.has::<DungeonFog>());
    let viewer = add_viewer(&mut game, 0, 3);
    assert_eq!(sights(&game), "****          ");
    move_to(&mut game, viewer, 4);
    assert_eq!(sights(&game), ".*****        ");
    game.edit(5, 0, Tile::OpenDoor);
    game.app.update();
    assert_eq!(sights(&game), ".*******      ");
    add_viewer(&mut game, 13, 1);
    assert_eq!(sights(&game), ".*******    **");
    game.world().despawn(viewer);
    game.app.update();
    assert_eq!(sights(&game), "........    **");
}

#[test]
fn a_new_level_changes_no_tile_in_the_dark_and_any_light_shows_its_art() {
    let lifts: [fn(&mut DungeonFog); 2] = [
        |fog| fog.enabled = false,
        |fog| fog.hidden = Color::srgb(0.1, 0.1, 0.1),
    ];
    for lift in lifts {
        let mut game = Game::new((Dungeon::new(Recipe::arena()), DungeonFog::default()));
        let dark = game.drawn();
        game.descend();
        assert!(game.drawn() == dark);
        lift(&mut game.get_mut());
        game.app.update();
        assert!(game.drawn().values().all(|it| it.1 != Color::BLACK));
        game.assert_map_drawn();
    }
}

#[test]
fn tiles_darken_with_distance_until_the_fog_is_removed() {
    let mut game = Game::typed(HALL);
    let viewer = add_viewer(&mut game, 0, 3);
    move_to(&mut game, viewer, 4);
    let (drawn, fog) = (game.drawn(), game.get::<DungeonFog>());
    let color = |x| drawn[&IVec2::new(x, 0)].1;
    assert!(
        [0, 1, 2, 3, 4]
            .map(|x| color(x).luminance())
            .is_sorted_by(|a, b| a < b)
    );
    assert_eq!((color(0), color(6)), (fog.remembered, fog.hidden));
    assert_eq!([4, 0].map(|x| fog.light(IVec2::new(x, 0))), [1.0, 0.0]);

    let root = game.root;
    game.world().despawn(viewer);
    game.world().entity_mut(root).remove::<DungeonFog>();
    game.app.update();
    assert!(
        game.drawn()
            .values()
            .all(|(_, color)| *color == Color::WHITE)
    );
}

#[test]
fn what_was_explored_is_saved_forgotten_and_restored() {
    let mut game = Game::typed(HALL);
    let viewer = add_viewer(&mut game, 9, 2);
    move_to(&mut game, viewer, 1);
    let (before, map) = (sights(&game), game.get::<DungeonMap>().clone());
    let saved = serde_json::to_string(game.get::<DungeonFog>().explored()).unwrap();

    game.set(map.clone());
    game.next_level();
    assert_eq!(sights(&game), "****          ");

    game.set(map);
    game.get_mut::<DungeonFog>()
        .restore(serde_json::from_str(&saved).unwrap());
    game.next_level();
    assert_eq!(sights(&game), before);
    assert_eq!(game.get::<DungeonFog>().explored().iter().count(), 9);
}

#[test]
fn what_is_saved_follows_the_radius_and_not_the_map() {
    let mut game = Game::new(maze(1001, 1001));
    let at = game.on_tile(501, 501);
    game.world().spawn((DungeonViewer::default(), at));
    game.app.update();
    let fog = game.get::<DungeonFog>();
    assert!(fog.visible().count() >= 9);
    assert!(serde_json::to_string(fog.explored()).unwrap().len() < 400);
}

#[test]
fn fogged_entities_hide_and_keep_their_own_colour() {
    let mut game = Game::empty(TransformPlugin);
    game.set(DungeonMap::new(HALL.parse().unwrap()));
    game.next_level();
    let (at, red) = (game.on_tile(9, 0), Color::linear_rgb(1.0, 0.0, 0.0));
    let sprite = Sprite {
        color: red,
        ..default()
    };
    let [chest, monster] = [Fogged::Remembered, Fogged::InSight]
        .map(|kind| game.world().spawn((kind, at, sprite.clone())).id());
    let goal = game.entities::<With<DungeonGoal>>()[0];
    let shown = |game: &mut Game| {
        [chest, monster, goal].map(|it| game.world().get(it) != Some(&Visibility::Hidden))
    };
    let color = |game: &mut Game| game.world().get::<Sprite>(chest).unwrap().color.to_linear();

    let viewer = add_viewer(&mut game, 0, 2);
    assert_eq!(shown(&mut game), [false, false, false]);
    move_to(&mut game, viewer, 9);
    assert_eq!(shown(&mut game), [true, true, false]);
    move_to(&mut game, viewer, 13);
    assert_eq!(shown(&mut game), [true, false, true]);
    let dim = color(&mut game);
    assert!(0.0 < dim.red && dim.red < 0.5 && dim.green == 0.0);
    game.idle();
    assert_eq!(color(&mut game), dim);

    game.get_mut::<DungeonFog>().enabled = false;
    game.app.update();
    assert_eq!(
        (shown(&mut game), color(&mut game)),
        ([true; 3], red.into())
    );
}

#[test]
fn an_entity_that_stops_being_fogged_shows_in_its_own_colour() {
    let mut game = Game::typed("S.G");
    game.set(DungeonFog::default());
    let sprite = Sprite::from_color(LinearRgba::RED, Vec2::ONE);
    let monster = game.world().spawn((sprite, Fogged::InSight)).id();
    let look = |game: &mut Game| {
        game.app.update();
        let monster = game.world().entity(monster);
        let (visibility, sprite) = monster.components::<(&Visibility, &Sprite)>();
        (*visibility, sprite.color.to_linear())
    };
    assert_eq!(look(&mut game), (Visibility::Hidden, LinearRgba::BLACK));
    game.world().entity_mut(monster).remove::<Fogged>();
    assert_eq!(look(&mut game), (Visibility::Inherited, LinearRgba::RED));
    game.world().entity_mut(monster).insert(Fogged::InSight);
    assert_eq!(look(&mut game), (Visibility::Hidden, LinearRgba::BLACK));
}
