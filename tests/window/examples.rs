//! The short examples, in a real window with real input.

use bevy::prelude::*;
use bevy_dungeon_gen::prelude::*;
use image::RgbImage;

use crate::{
    expected::{self, alike, differences},
    harness::{Example, command},
};

/// The rows at the top in which an example names its keys.
const CAPTION: u32 = 32;

fn shows(map: &Map, theme: Theme, skipped: u32) -> impl Fn(&RgbImage) -> bool {
    move |shot| {
        let wanted = expected::level(map, theme, IVec2::ZERO, shot.dimensions());
        differences(shot, &wanted, skipped) == 0
    }
}

#[test]
#[ignore = "needs a display"]
fn the_minimal_program_shows_its_whole_level_through_regenerating_and_resizing() {
    // The middle of each tile, and so of the stairs, has a colour from the middle of its art.
    let shows_all = |seed, window: (u32, u32)| {
        let map = Recipe::labyrinth()
            .with_size(80, 50)
            .generate(seed)
            .unwrap();
        let whole = expected::level(&map, Theme::default(), IVec2::ZERO, (1280, 800));
        let screen = UVec2::from(window).as_vec2();
        let zoom = (screen / Vec2::new(1280.0, 800.0)).min_element();
        move |shot: &RgbImage| {
            let is_shown = |tile: IVec2| {
                let middle = tile * 16 + 8;
                let at =
                    ((middle.as_vec2() - Vec2::new(640.0, 400.0)) * zoom + screen / 2.0).as_uvec2();
                let mut near = TileRect::tile(middle).grow(3).positions();
                near.any(|it| alike(shot[(at.x, at.y)], whole[(it.x as u32, it.y as u32)]))
            };
            shot.dimensions() == window && map.bounds().positions().all(is_shown)
        }
    };
    let mut example = Example::launch("minimal", &[]);
    example.wait_for("seed 7", shows_all(7, (1280, 720)));
    example.press("r");
    example.wait_for("seed 8", shows_all(8, (1280, 720)));
    example.on_window("windowsize", &["640", "600"]);
    example.wait_for("a smaller view", shows_all(8, (640, 600)));
}

#[test]
#[ignore = "needs a display"]
fn a_key_switches_the_theme() {
    let map = Recipe::accretion().with_size(80, 45).generate(0).unwrap();
    let mut example = Example::launch("themes", &[]);
    example.wait_for("the garden", shows(&map, Theme::Garden, CAPTION));
    example.press("t");
    example.wait_for("the glacier", shows(&map, Theme::Glacier, CAPTION));
}

#[test]
#[ignore = "needs a display"]
fn the_mouse_floods_the_tile_under_it() {
    let mut map = Recipe::rooms().with_size(80, 45).generate(0).unwrap();
    let mut example = Example::launch("edits", &[]);
    example.wait_for("the level", shows(&map, Theme::default(), CAPTION));

    map.set_tile(IVec2::new(20, 30), Tile::Water).unwrap();
    example.point_at(20 * 16 + 8, (44 - 30) * 16 + 8);
    example.xdotool(&["mousedown", "2"]);
    example.wait_for("the pool", shows(&map, Theme::default(), CAPTION));
    example.xdotool(&["mouseup", "2"]);
}

#[test]
#[ignore = "needs a display"]
fn the_recipe_file_is_shown() {
    let recipe = Recipe::from_ron(include_str!("../../assets/keep.recipe.ron")).unwrap();
    let map = recipe.generate(0).unwrap();
    Example::launch("recipe_file", &[])
        .wait_for("the keep", shows(&map, Theme::default(), CAPTION));
}

#[test]
#[ignore = "needs the examples built"]
fn the_headless_example_reports_its_level() {
    let map = Recipe::rooms().generate(7).unwrap();
    let output = command("headless").env_remove("DISPLAY").output().unwrap();
    let counts = format!(
        "{} rooms and {} doors",
        map.rooms().len(),
        map.doors().count()
    );
    assert!(output.status.success());
    assert!(
        String::from_utf8(output.stdout)
            .unwrap()
            .starts_with(&counts)
    );
}
