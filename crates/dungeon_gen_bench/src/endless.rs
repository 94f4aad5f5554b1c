//! What a tile of an endless world costs, beside one of a finite map.

use dungeon_gen::{
    IVec2, Recipe, TileRect,
    steps::{Amount, Lakes, Patches, Spawns, Vaults},
};

use crate::timing::{figure, heading, job, medians};

pub fn run() {
    heading(&[
        "Recipe, ns per tile",
        "Finite 256x256",
        "New world, 2000x2000",
        "Ratio",
        "Walking, 512x512",
        "Ratio",
        "New world, 80x50, ms",
    ]);
    let vaults = Vaults {
        amount: Amount::Density(0.0005),
        ..Vaults::default()
    };
    let furnished = Recipe::rooms()
        .with_step(Lakes::default())
        .with_step(vaults)
        .with_step(Patches::default())
        .with_step(Spawns::default());
    let presets = ["labyrinth", "maze", "cave", "rooms"].map(|name| {
        (
            name,
            Recipe::preset(name).expect("a preset").with_size(256, 256),
        )
    });
    for (name, recipe) in presets
        .into_iter()
        .chain([("rooms, furnished", furnished.with_size(256, 256))])
    {
        let world = |seed| recipe.endless(seed).expect("it can be endless");
        let far = |size| TileRect::new(IVec2::new(-987_654_321, 123_456_789), size);
        let walked = world(1);
        let [finite, large, walk, small] = medians([
            job(|seed| recipe.generate(seed)),
            job(|seed| world(seed).window(far(IVec2::splat(2000)))),
            job(|step| {
                walked.window(TileRect::new(
                    IVec2::new(512 * step as i32, 0),
                    IVec2::splat(512),
                ))
            }),
            job(|seed| world(seed).window(far(IVec2::new(80, 50)))),
        ]);
        let [finite, large, walk] = [(finite, 256), (large, 2000), (walk, 512)]
            .map(|(ms, side)| ms * 1e6 / f64::from(side * side));
        println!(
            "| {name} | {} | {} | {:.1}x | {} | {:.1}x | {} |",
            figure(finite),
            figure(large),
            large / finite,
            figure(walk),
            walk / finite,
            figure(small)
        );
    }
}
