//! Time per tile of every preset, step and file format, from small to huge and at awkward sizes.

use std::{hint::black_box, io::sink};

use dungeon_gen::{
    Map, Recipe, Step,
    picture::{self, Style},
    steps::{
        Amount, Cover, Ends, Fit, Furniture, Locks, Maze, MazeMethod, Patches, Rivers, Spawns,
        Vaults,
    },
};

use crate::timing::{Job, figure, heading, job, medians};

const SIZES: [(u32, u32); 5] = [(83, 49), (17, 2003), (256, 256), (1031, 1019), (4096, 4096)];

/// Prints a row of nanoseconds per tile for the job that `prepare` makes at each size.
pub fn row<'a>(name: &str, prepare: impl Fn(u32, u32) -> Job<'a>) {
    let times = SIZES.map(|(width, height)| {
        medians([prepare(width, height)])[0] * 1e6 / f64::from(width * height)
    });
    let growth = times[4] / times[2];
    println!(
        "| {name} | {} | {growth:.1}x |",
        times.map(figure).join(" | ")
    );
}

fn generating(name: &str, recipe: &Recipe) {
    row(name, |width, height| {
        let recipe = recipe.clone().with_size(width, height);
        job(move |seed| recipe.generate(seed).expect("a valid recipe"))
    });
}

pub fn columns(first: &str) {
    let sizes = SIZES.map(|(width, height)| format!("{width}x{height}"));
    let sizes = sizes.iter().map(String::as_str);
    heading(&Vec::from_iter(
        [first].into_iter().chain(sizes).chain(["4096 / 256"]),
    ));
}

pub fn run() {
    columns("Recipe, ns per tile");
    for name in Recipe::PRESETS {
        generating(
            &format!("`{name}`"),
            &Recipe::preset(name).expect("a listed preset"),
        );
    }
    for (name, method) in [
        ("uniform", MazeMethod::Uniform),
        ("backtrack", MazeMethod::Backtrack),
    ] {
        let recipe = Recipe::new(0, 0)
            .with_step(Maze { method })
            .with_step(Ends::EDGES);
        generating(&format!("`maze`, {name}"), &recipe);
    }
    let vaults = Vaults {
        amount: Amount::Density(0.001),
        ..Vaults::default()
    };
    let further = ["loops", "prune", "widen", "diagonals", "lakes", "spawns"];
    let further = Step::built_in()
        .into_iter()
        .filter(|step| further.contains(&step.name()));
    let tables = Furniture::new("xx", Fit::Wall).with_solid('x', "table");
    let barrels = Spawns {
        solid: true,
        ..Spawns::new("barrel", Amount::Density(0.03))
    };
    generating(
        "`rooms` + solid `spawns`",
        &Recipe::rooms().with_step(barrels),
    );
    let further = further.chain([
        Patches::default().into(),
        Rivers::default().into(),
        Cover::default().into(),
        tables.into(),
    ]);
    for step in further.chain([vaults.into(), Locks { count: 6 }.into()]) {
        let name = format!("`rooms` + `{}`", step.name());
        generating(&name, &Recipe::rooms().with_step(step));
    }
    generating(
        "`labyrinth` + `locks`",
        &Recipe::labyrinth().with_step(Locks { count: 6 }),
    );
    generating(
        "`cave` + `locks`",
        &Recipe::cave().with_step(Locks { count: 6 }),
    );
    row("`labyrinth`, floor 1000", |width, height| {
        let recipe = Recipe::labyrinth().with_size(width, height);
        job(move |seed| recipe.generate_floor(seed, 1000).expect("a valid recipe"))
    });
    for name in ["labyrinth", "maze"] {
        row(
            &format!("`{name}`, recorded and played"),
            |width, height| {
                let recipe = Recipe::preset(name)
                    .expect("a preset")
                    .with_size(width, height);
                job(move |seed| {
                    let mut playback = recipe.record(seed, 0).expect("a valid recipe").1.play();
                    playback.seek(usize::MAX, |_| {});
                    playback
                })
            },
        );
    }
}

pub fn run_formats() {
    columns("Format, ns per tile");
    let recipe = |width, height| Recipe::labyrinth().with_size(width, height);
    let map = |width, height| recipe(width, height).generate(1).expect("a valid recipe");
    let writing = |name: &str, write: fn(&Map)| {
        row(name, |width, height| {
            let map = map(width, height);
            job(move |_| write(&map))
        });
    };
    let reading = |name: &str, write: fn(&Map) -> String, read: fn(&str) -> Option<Map>| {
        row(name, |width, height| {
            let file = write(&map(width, height));
            job(move |_| read(&file).expect("our own file"))
        });
    };
    writing("write text", |map| drop(black_box(map.to_string())));
    reading("read and check text", Map::to_string, |file| {
        file.parse().ok()
    });
    writing("write JSON", |map| drop(black_box(map.to_json())));
    reading(
        "read and check JSON",
        |map| map.to_json().expect("within the limit"),
        |file| Map::from_json(file).ok(),
    );
    writing("write PNG", |map| {
        picture::write_png(sink(), map, 1, Style::default()).expect("a picture");
    });
    writing("write TMX", |map| {
        picture::write_tmx(sink(), map, 1, Style::default(), "tiles.png").expect("an export");
    });
    row("write GIF", |width, height| {
        let (_, replay) = recipe(width, height).record(1, 0).expect("a valid recipe");
        job(move |_| picture::write_gif(sink(), &replay, 1, Style::default()).expect("a picture"))
    });
}
