//! The studio, used with mouse and keys. It needs `--features studio`.

use std::{fs, ops::Range};

use bevy_dungeon_gen::prelude::{dungeon_gen::Step, steps::*, *};
use image::RgbImage;
use tempfile::TempDir;

use crate::harness::Example;

type Point = (u32, u32);

/// Where the default layout has them.
const NAME: Point = (100, 17);
const WIDTH: Point = (643, 17);
const FLOOR: Point = (993, 17);
const START_FROM: Point = (250, 55);
const ADD_TERRAIN: Point = (278, 91);
const ADD_A_STEP: Point = (278, 127);
const ROUTE_SWITCH: Point = (345, 79);

const ROUTE: [u8; 3] = [255, 215, 0];
const ERROR: [u8; 3] = [255, 128, 128];
const WARNING: [u8; 3] = [255, 200, 90];

/// The studio, with a folder of its own for files and recent work.
struct Studio {
    window: Example,
    folder: TempDir,
}

impl Studio {
    /// Opens `recipe` as "level.ron".
    fn open(recipe: &Recipe) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("level.ron");
        fs::write(&file, recipe.to_ron().unwrap()).unwrap();
        Self::launch(folder, &[file.to_str().unwrap()])
    }

    fn launch(folder: TempDir, arguments: &[&str]) -> Self {
        let recent = format!("--recent={}", folder.path().join("recent").display());
        let mut window = Example::launch("studio", &[arguments, &[&recent]].concat());
        window.wait_for("a route or an error", |it| {
            count(it, ROUTE) + count(it, ERROR) > 50
        });
        Self { window, folder }
    }

    /// Gives the studio time to see each event in a frame of its own.
    fn slowly(&self, command: &[&str]) {
        self.window.xdotool(&["sleep", "0.5"]);
        self.window.xdotool(command);
        self.window.xdotool(&["sleep", "0.7"]);
    }

    fn click(&self, (x, y): Point) {
        self.window.point_at(x, y);
        self.slowly(&["click", "1"]);
    }

    fn drag(&self, from: Point, to: Point) {
        self.window.point_at(from.0, from.1);
        self.slowly(&["mousedown", "1"]);
        self.window.point_at(to.0, to.1);
        self.slowly(&["mouseup", "1"]);
    }

    fn press(&self, keys: &str) {
        self.slowly(&["key", keys]);
    }

    /// Leaves the keyboard in the field, unless `text` ends with a line break.
    fn type_into(&self, field: Point, text: &str) {
        self.click(field);
        self.press("ctrl+a");
        self.slowly(&["type", text.trim_end()]);
        if text.ends_with('\n') {
            self.press("Return");
        }
    }

    fn see(&mut self, what: &str, color: [u8; 3]) {
        self.window
            .wait_for(what, |picture| count(picture, color) > 50);
    }

    fn file(&mut self, name: &str, is_wanted: impl Fn(&str) -> bool) -> String {
        let path = self.folder.path().join(name);
        let read = |_: &Example| fs::read_to_string(&path).ok().filter(|it| is_wanted(it));
        self.window.wait(&format!("the expected {name}"), read)
    }

    /// Saves, and waits for "level.ron" to change.
    fn saved(&mut self) -> Recipe {
        let before = self.file("level.ron", |_| true);
        self.press("ctrl+s");
        Recipe::from_ron(&self.file("level.ron", |it| it != before)).unwrap()
    }

    /// Waits until the address of the newest work has `part`.
    fn keeps(&mut self, part: &str) {
        self.file("recent", |list| {
            list.lines().next().is_some_and(|it| it.contains(part))
        });
    }
}

fn count(picture: &RgbImage, color: [u8; 3]) -> usize {
    picture.pixels().filter(|pixel| pixel.0 == color).count()
}

fn pixels_in(
    picture: &RgbImage,
    xs: Range<u32>,
    ys: Range<u32>,
) -> impl Iterator<Item = (Point, [u8; 3])> {
    let points = ys.flat_map(move |y| xs.clone().map(move |x| (x, y)));
    points.map(|(x, y)| ((x, y), picture[(x, y)].0))
}

fn small_rooms() -> Recipe {
    Recipe::rooms().with_size(50, 30)
}

#[test]
#[ignore = "needs a display"]
fn the_studio_edits_steps_and_terrain_and_saves_no_older_map() {
    let mut studio = Studio::open(&small_rooms());
    studio.click(ADD_A_STEP);
    studio.click((666, 225)); // Locks.
    studio.click((302, 160)); // Remove the first step.
    studio.see("an error", ERROR);
    studio.press("ctrl+e");
    studio.press("ctrl+s");
    studio.see("a warning", WARNING);
    assert!(!studio.folder.path().join("level.json").exists());

    studio.press("ctrl+z");
    studio
        .window
        .wait_for("no error", |it| count(it, ERROR) == 0);
    assert_eq!(studio.saved(), small_rooms().with_step(Locks::default()));

    studio.click(ADD_TERRAIN);
    studio.click((278, 117)); // A new kind.
    studio.type_into((200, 124), "tar");
    studio.press("ctrl+e");
    studio.file("level.json", |map| map.contains("\"tar\""));
}

#[test]
#[ignore = "needs a display"]
fn the_studio_saves_what_is_being_typed_undoes_a_floor_and_resumes() {
    let mut studio = Studio::open(&small_rooms());
    let name = studio.folder.path().join("crypt v1.2");
    studio.type_into(NAME, name.to_str().unwrap());
    studio.type_into(WIDTH, "44");
    studio.press("ctrl+s");
    studio.file("crypt v1.2.ron", |text| text.contains("size: (44, 30)"));

    studio.press("r");
    studio.type_into(FLOOR, "3\n");
    studio.keeps("seed=2&floor=3");
    studio.press("ctrl+z");
    studio.keeps("seed=2&floor=0");

    let Studio { window, folder } = studio;
    drop(window);
    let mut studio = Studio::launch(folder, &[]);
    studio.press("ctrl+e");
    let expected = small_rooms()
        .with_size(44, 30)
        .generate(2)
        .unwrap()
        .to_json()
        .unwrap();
    studio.file("crypt v1.2.json", |map| map == expected);
}

#[test]
#[ignore = "needs a display"]
fn the_studio_draws_a_plan_and_paints_a_template() {
    let mut studio = Studio::open(&small_rooms());
    studio.click(START_FROM);
    studio.click((240, 103)); // A plan of rooms: gate, hall and throne, from the top down.
    studio.drag((332, 259), (450, 200)); // From the hall's handle to free space.
    studio.type_into((150, 484), "library\n");
    studio.drag((332, 164), (450, 200)); // From the gate's to the library.
    studio.click((215, 559)); // Secret.
    studio.click((280, 259));
    studio.click((160, 509)); // Paint a new template for the hall.
    studio.drag((232, 342), (328, 342));

    let recipe = studio.saved();
    let Step::Plan(plan) = &recipe.steps[0] else {
        panic!("no plan in {recipe:?}");
    };
    let secret = Link::new("gate", "library").by(Way::Secret);
    assert_eq!(plan.links[2..], [Link::new("hall", "library"), secret]);
    assert_eq!(plan.templates[0].drawing.lines().nth(2), Some("#..###..#"));
    let map = recipe.generate(1).unwrap();
    assert!(
        map.rooms()
            .iter()
            .any(|it| it.matches("hall") && it.vault.is_some())
    );
}

#[test]
#[ignore = "needs a display"]
fn the_studio_marks_an_error_in_a_drawing_whose_rows_do_not_wrap() {
    let (wall, floor) = ("#".repeat(100), ".".repeat(96));
    let vault = Vault::new("long", format!("{wall}\n#.#{floor}+\n{wall}"));
    let mut studio = Studio::open(&Recipe::new(120, 30).with_step(Vaults::new([vault])));
    studio.click((130, 203)); // Paint.
    let marked = |it: &RgbImage| {
        pixels_in(it, 10..50, 170..590)
            .filter(|it| it.1 == ERROR)
            .count()
            > 20
    };
    studio.window.wait_for("the marked tile", marked);

    studio.click((502, 55)); // As text.
    studio.window.wait_for("three rows with a mark", |picture| {
        let text = pixels_in(picture, 60..540, 150..590).filter(|it| it.1[0] > 150);
        let rows: Vec<_> = text.map(|((_, y), _)| y).collect();
        marked(picture)
            && rows
                .first()
                .zip(rows.last())
                .is_some_and(|(top, bottom)| (40..60).contains(&(bottom - top)))
    });
}

#[test]
#[ignore = "needs a display"]
fn the_studio_shows_whatever_overlay_is_ticked() {
    let spawns = Spawns::new("rat", Amount::Count(300));
    let mut studio = Studio::open(&Recipe::rooms().with_size(300, 200).with_step(spawns));
    let is_dot = |[red, green, blue]: [u8; 3]| red == 255 && green == blue && green < 100;
    let dots = |it: &RgbImage| {
        pixels_in(it, 400..1100, 150..640)
            .filter(|it| is_dot(it.1))
            .count()
    };
    studio
        .window
        .wait_for("spawn points", |picture| dots(picture) > 300);

    studio.press("space");
    studio
        .window
        .wait_for("a bare replay", |it| count(it, ROUTE) == 0);
    studio.click(ROUTE_SWITCH);
    studio.see("the route in the replay", ROUTE);
}

#[test]
#[ignore = "needs a display"]
fn the_studio_opens_a_seed_from_the_sheet_and_a_failure_from_the_check() {
    let crowd = Spawns {
        place: Place::Corridors,
        ..Spawns::new("rat", Amount::Count(999))
    };
    let mut studio = Studio::open(&Recipe::rooms().with_size(20, 14).with_step(crowd));
    studio.press("3");
    studio.press("Right");
    studio.window.wait_for("the last cell", |it| {
        pixels_in(it, 1060..1270, 520..600).any(|it| it.1 == ERROR)
    });
    studio.click((680, 200));
    studio.keeps("seed=14&");

    studio.press("4");
    studio.window.wait_for("a cause", |it| {
        pixels_in(it, 400..1200, 150..185).any(|it| it.1 == ERROR)
    });
    studio.click((519, 190));
    studio.keeps("seed=2&");
}

#[test]
#[ignore = "needs a display"]
fn the_studio_walks_through_a_lock_to_the_next_floor() {
    let recipe = Recipe::rooms()
        .with_size(30, 20)
        .with_step(Locks::default());
    let map = recipe.generate(1).unwrap();
    let mut studio = Studio::open(&recipe);
    studio.press("2");
    for pair in map.route().unwrap().windows(2) {
        studio.window.press(match (pair[1] - pair[0]).to_array() {
            [1, _] => "Right",
            [-1, _] => "Left",
            [_, 1] => "Up",
            _ => "Down",
        });
        // Only a few presses may wait their turn.
        studio.window.xdotool(&["sleep", "0.4"]);
    }
    studio.see("the news of the goal", [140, 220, 150]);
    studio.press("ctrl+e");
    studio.file("level.json", |text| text == map.to_json().unwrap());
    studio.press("Return");
    studio.keeps("floor=1");
}

#[test]
#[ignore = "needs a display"]
fn the_studio_copies_pastes_and_opens_by_dialog() {
    let mut studio = Studio::open(&small_rooms());
    studio.press("ctrl+c");
    studio.type_into(WIDTH, "44\n");
    assert_eq!(studio.saved().size.x, 44);
    studio.press("ctrl+v");
    let name = studio.folder.path().join("pasted");
    studio.type_into(NAME, name.to_str().unwrap());
    studio.press("ctrl+s");
    studio.file("pasted.ron", |text| text == small_rooms().to_ron().unwrap());

    studio.press("ctrl+o");
    let file = studio.folder.path().join("level.ron");
    studio.type_into((764, 196), &format!("{}\n", file.display())); // The dialog's path.
    studio.keeps("level.ron&");
}
