//! The minimap, with fog, floors, saves and endless worlds.

use std::collections::{HashMap, HashSet};

use bevy::prelude::*;
use bevy_dungeon_gen::{dungeon_gen::art::LOCK_COLORS, prelude::*};

use crate::game::{Game, keep};

fn start(root: impl Bundle) -> Game {
    let mut game = Game::empty((
        AssetPlugin::default(),
        ImagePlugin::default(),
        TransformPlugin,
    ));
    let minimap = DungeonMinimap::new(&mut game.world().resource_mut());
    game.set((root, minimap));
    game.next_level();
    game
}

/// Its size, and the colours of its opaque pixels from the bottom left.
fn picture(game: &mut Game) -> (UVec2, HashMap<IVec2, [u8; 3]>) {
    game.app.update();
    let images = game.app.world().resource::<Assets<Image>>();
    let image = images.get(&game.get::<DungeonMinimap>().image).unwrap();
    let area = TileRect::new(IVec2::ZERO, image.size().as_ivec2());
    let pixels = area.positions().filter_map(|pos| {
        let color = image.get_color_at(pos.x as u32, (area.max.y - 1 - pos.y) as u32);
        let [r, g, b, alpha] = color.unwrap().to_srgba().to_u8_array();
        (alpha > 0).then_some((pos, [r, g, b]))
    });
    (image.size(), pixels.collect())
}

fn shown(game: &mut Game) -> HashSet<IVec2> {
    picture(game).1.into_keys().collect()
}

#[test]
fn it_follows_edits_keys_and_the_theme_and_keeps_secrets() {
    let mut game = start(DungeonMap::new("#?~.#\nSaA.G".parse().unwrap()));
    let at = |game: &mut Game, x, y| picture(game).1[&IVec2::new(x, y)];
    let castle = |tile| Theme::Castle.color(tile);
    assert_eq!(picture(&mut game).0, UVec2::new(5, 2));
    let top = [1, 2].map(|x| at(&mut game, x, 1));
    assert_eq!(top, [Tile::Wall, Tile::Water].map(castle));
    assert_eq!([1, 2].map(|x| at(&mut game, x, 0)), [LOCK_COLORS[0]; 2]);
    assert_ne!(at(&mut game, 4, 0), castle(Tile::Floor));

    game.despawn(|_: &DungeonKey| true);
    assert_eq!(at(&mut game, 1, 0), castle(Tile::Floor));
    game.dungeons(|dungeons, root| dungeons.unlock(root, 0));
    assert_eq!(at(&mut game, 2, 0), castle(Tile::OpenDoor));
    game.set(DungeonTheme(Theme::Forge));
    assert_eq!(at(&mut game, 3, 0), Theme::Forge.color(Tile::Floor));

    let changed = |game: &mut Game| {
        game.app.update();
        let mut events = game.world().resource_mut::<Messages<AssetEvent<Image>>>();
        events.drain().count()
    };
    changed(&mut game);
    assert_eq!(
        changed(&mut game),
        0,
        "it is painted though nothing has changed"
    );
}

#[test]
fn it_shows_what_has_been_explored_on_each_floor_and_after_loading() {
    let mut game = start((Dungeon::new(keep()), DungeonFog::default()));
    assert_eq!(shown(&mut game), HashSet::new());
    let start = game.map().start();
    game.look_from(start);
    let (explored, saved) = (game.explored(), game.save());
    assert!(explored.len() > 9);
    assert_eq!(shown(&mut game), explored);

    let red = MinimapMark(Color::srgb(1.0, 0.0, 0.0));
    let above = Transform::from_xyz(0.0, 0.0, 1.0);
    let monster = game
        .world()
        .spawn((red, OnTile(start), above, Fogged::InSight))
        .id();
    assert_ne!(picture(&mut game).1[&start], [255, 0, 0]);
    game.world().entity_mut(monster).insert(Fogged::Remembered);
    assert_eq!(picture(&mut game).1[&start], [255, 0, 0]);

    game.descend();
    assert_eq!(shown(&mut game), HashSet::new());
    game.set(saved);
    game.next_level();
    assert_eq!(shown(&mut game), explored);
    game.remove::<DungeonFog>();
    assert_eq!(shown(&mut game).len(), 60 * 40);
}

#[test]
fn in_an_endless_world_it_stays_around_the_viewer_at_any_size() {
    let mut game = start((Dungeon::new(Recipe::cave()), DungeonEndless));
    game.trigger_travel(0, Arrival::At(IVec2::new(-900_000_000, 77)));
    game.next_level();
    let (at, green) = (game.arrival(), MinimapMark(Color::srgb(0.0, 1.0, 0.0)));
    game.world()
        .spawn((OnTile(at), DungeonViewer::default(), green));
    let (size, pixels) = picture(&mut game);
    assert_eq!(size, UVec2::new(64, 48));
    assert_eq!(pixels[&IVec2::new(32, 24)], [0, 255, 0]);
    assert_eq!(pixels.len(), game.explored().len());

    for (most, size) in [(0, UVec2::ONE), (u32::MAX, game.map().size())] {
        game.get_mut::<DungeonMinimap>().max_tiles = UVec2::splat(most);
        assert_eq!(picture(&mut game).0, size);
    }
}
