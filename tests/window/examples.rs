//! The short examples, in a real window with real input.

use bevy::prelude::*;
use bevy_dungeon_gen::prelude::*;
use image::RgbImage;

use crate::{
    expected::{self, differences},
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
fn the_minimal_program_is_exact_to_the_pixel_through_regenerating_and_resizing() {
    let map = |seed| {
        Recipe::labyrinth()
            .with_size(80, 50)
            .generate(seed)
            .unwrap()
    };
    let mut example = Example::launch("minimal", &[]);
    example.wait_for("seed 7", shows(&map(7), Theme::default(), 0));

    example.press("r");
    example.wait_for("seed 8", shows(&map(8), Theme::default(), 0));

    example.on_window("windowsize", &["600", "400"]);
    let (map, size) = (map(8), (600, 400));
    let is_centred = shows(&map, Theme::default(), 0);
    example.wait_for("a smaller view", |shot| {
        shot.dimensions() == size && is_centred(shot)
    });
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
