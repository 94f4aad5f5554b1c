//! The studio, used with mouse and keys. It needs `--features studio`.

use std::{fs, path::Path};

use bevy_dungeon_gen::prelude::{steps::Locks, *};
use image::RgbImage;

use crate::harness::Example;

/// Where the default layout has them.
const ADD_A_STEP: (u32, u32) = (267, 155);
const LOCKS_IN_MENU: (u32, u32) = (262, 588);
const REMOVE_FIRST_STEP: (u32, u32) = (284, 188);

fn shows(picture: &RgbImage, color: [u8; 3]) -> bool {
    picture.pixels().filter(|pixel| pixel.0 == color).count() > 50
}

/// Gives the studio time to see each event in a frame of its own.
fn slowly(studio: &Example, commands: &[[&str; 2]]) {
    for command in commands {
        studio.xdotool(&["sleep", "0.5", command[0], command[1]]);
    }
}

fn click(studio: &Example, (x, y): (u32, u32)) {
    studio.point_at(x, y);
    slowly(studio, &[["click", "1"]]);
    studio.xdotool(&["sleep", "1.5"]);
}

fn press_with_control(studio: &Example, key: &str) {
    slowly(
        studio,
        &[["keydown", "ctrl"], ["key", key], ["keyup", "ctrl"]],
    );
}

#[test]
#[ignore = "needs a display"]
fn the_studio_edits_a_recipe_shows_errors_and_saves() {
    const ROUTE: [u8; 3] = [255, 215, 0];
    const ERROR: [u8; 3] = [255, 128, 128];
    let file = Path::new(env!("CARGO_TARGET_TMPDIR")).join("studio.ron");
    let recipe = Recipe::rooms().with_size(50, 30);
    fs::write(&file, recipe.to_ron().unwrap()).unwrap();

    let mut studio = Example::launch("studio", &[file.to_str().unwrap()]);
    studio.wait_for("the route", |picture| shows(picture, ROUTE));
    click(&studio, ADD_A_STEP);
    click(&studio, LOCKS_IN_MENU);
    click(&studio, REMOVE_FIRST_STEP);
    studio.wait_for("an error", |picture| shows(picture, ERROR));
    press_with_control(&studio, "z");
    studio.wait_for("no error", |picture| !shows(picture, ERROR));
    press_with_control(&studio, "s");

    let expected = Some(recipe.with_step(Locks::default()));
    let saved = || Recipe::from_ron(&fs::read_to_string(&file).unwrap()).ok();
    studio.wait_for("the saved recipe", |_| saved() == expected);
}
