//! The crawler, in a real window with real input.

use std::process::Command;

use bevy::prelude::*;
use bevy_dungeon_gen::prelude::*;
use image::{Rgb, RgbImage};

use crate::{
    expected::{self, alike},
    harness::{Example, command},
};

/// At this size the first floor lies in the middle, clear of the HUD, one pixel to a pixel.
const WINDOW: (u32, u32) = (480, 360);

fn launch(arguments: &[&str]) -> Example {
    let crawler = Example::launch("crawler", arguments);
    crawler.on_window(
        "windowsize",
        &[&WINDOW.0.to_string(), &WINDOW.1.to_string()],
    );
    crawler
}

fn first_floor(recipe: Recipe, seed: u64) -> Map {
    recipe.with_size(26, 13).generate(seed).unwrap()
}

/// The top left pixel of a tile.
fn corner(map: &Map, pos: IVec2) -> UVec2 {
    let from_top_left = UVec2::new(pos.x as u32, map.size().y - 1 - pos.y as u32);
    (UVec2::from(WINDOW) - map.size() * 16) / 2 + from_top_left * 16
}

/// Whether every tile and both stairs look as the map says, but for the one that the hero covers.
fn shows(map: &Map, theme: Theme, hero: IVec2) -> impl Fn(&RgbImage) -> bool {
    let wanted = expected::level(map, theme, IVec2::ZERO, WINDOW);
    move |shot| {
        let differs = |&pos: &IVec2| {
            let UVec2 { x, y } = corner(map, pos);
            let mut pixels = (0..256).map(|n| (x + n % 16, y + n / 16));
            pixels.any(|pixel| !alike(shot[pixel], wanted[pixel]))
        };
        shot.dimensions() == WINDOW && map.bounds().positions().filter(differs).eq([hero])
    }
}

fn key(step: IVec2) -> &'static str {
    match step {
        IVec2::Y => "Up",
        IVec2::X => "d",
        IVec2::NEG_Y => "s",
        _ => "Left",
    }
}

#[test]
#[ignore = "needs a display"]
fn keys_regenerate_and_walk_to_the_goal() {
    let mut crawler = launch(&["--seed", "7"]);
    let map = first_floor(Recipe::labyrinth(), 7);
    crawler.wait_for("seed 7", shows(&map, Theme::Castle, map.start()));

    crawler.press("r");
    let map = first_floor(Recipe::labyrinth(), 8);
    crawler.wait_for("seed 8", shows(&map, Theme::Castle, map.start()));

    let route = map.route().unwrap();
    for step in route.windows(2) {
        crawler.press(key(step[1] - step[0]));
        if step[1] != map.goal() {
            crawler.wait_for("the next step", shows(&map, Theme::Castle, step[1]));
        }
    }
    crawler.wait_for("the dark of the second floor", is_dark);
}

#[test]
#[ignore = "needs a display"]
fn a_click_walks_unless_it_hits_the_hud_and_tab_v_and_o_work() {
    let mut crawler = launch(&["--seed", "7", "--preset", "catacombs"]);
    let map = first_floor(Recipe::catacombs(), 7);
    crawler.wait_for("the catacombs", shows(&map, Theme::Glacier, map.start()));

    crawler.press("Tab");
    let map = first_floor(Recipe::labyrinth(), 7);
    crawler.wait_for("the labyrinth", shows(&map, Theme::Castle, map.start()));

    let target = map.route().unwrap()[10];
    let middle = corner(&map, target) + 8;
    crawler.point_at(middle.x, middle.y);
    crawler.xdotool(&["click", "1"]);
    let playing = shows(&map, Theme::Castle, target);
    crawler.wait_for("the hero at the click", &playing);

    crawler.press("v");
    crawler.wait_for("the replay", |shot| !playing(shot));
    crawler.press("Escape");
    crawler.wait_for("the game once more", &playing);

    // The top bar, the gap beside the buttons, "Wait", and a shortcut: none of them moves anything.
    for (x, y) in [(240, 10), (10, 340), (75, 335)] {
        crawler.point_at(x, y);
        crawler.xdotool(&["click", "1"]);
        crawler.screenshot();
    }
    crawler.press("ctrl+r");
    crawler.press("o");
    crawler.wait_for("the endless world", is_dark);
    crawler.press("o");
    crawler.wait_for("the hero where it stood", &playing);
}

#[test]
#[ignore = "needs a display"]
fn autoplay_finishes_its_floors() {
    let mut limited = Command::new("timeout");
    limited.arg("10m").arg(command("crawler").get_program());
    let status = limited.args(["--seed", "7", "--autoplay", "3"]).status();
    assert!(status.unwrap().success());
}

#[test]
#[ignore = "needs a display"]
fn a_run_survives_a_full_disk_and_a_kill_and_looks_the_same_afterwards() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("run.json");
    let save = ["--save", file.to_str().unwrap()];
    let played = command("crawler")
        .args(save)
        .args(["--seed", "7", "--autoplay", "1"])
        .status();
    assert!(played.unwrap().success());

    // No file may grow past 512 bytes, so every write breaks off.
    let saved = std::fs::read(&file).unwrap();
    let mut limited = Command::new("sh");
    limited.args([
        "-c",
        "trap '' XFSZ; ulimit -f 1; exec timeout -s INT 8 \"$@\"",
        "sh",
    ]);
    let output = limited
        .arg(command("crawler").get_program())
        .args(save)
        .output()
        .unwrap();
    assert!(
        String::from_utf8_lossy(&output.stderr).contains("cannot save"),
        "{output:?}"
    );
    assert_eq!(std::fs::read(&file).unwrap(), saved);
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 1);

    let map = first_floor(Recipe::labyrinth(), 7);
    let mut crawler = launch(&save);
    crawler.wait_for("the second floor", is_dark);
    crawler.press("e");
    crawler.wait_for("the stairs down", |shot| !is_dark(shot));
    let beside = *map.route().unwrap().iter().nth_back(1).unwrap();
    crawler.press(key(beside - map.goal()));
    let on_first_floor = shows(&map, Theme::Castle, beside);
    crawler.wait_for("the first floor", &on_first_floor);
    crawler.wait_for("a new save", |_| {
        let now = std::fs::read(&file).unwrap();
        let arrival = format!("\"floor\":0,\"arrival\":[{},{}]", beside.x, beside.y);
        String::from_utf8_lossy(&now).contains(&arrival)
    });
    drop(crawler);
    launch(&save).wait_for("the same again", &on_first_floor);
}

fn is_dark(shot: &RgbImage) -> bool {
    let black = shot.pixels().filter(|&&pixel| pixel == Rgb([0; 3]));
    (shot.pixels().len() / 3..shot.pixels().len() * 9 / 10).contains(&black.count())
}
