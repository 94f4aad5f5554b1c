//! What travelling, saving and loading cost, without a renderer, beside generating the same floors.
//!
//! ```sh
//! cargo bench --profile dev --bench runs
//! ```

use std::time::Instant;

use bevy::{ecs::system::RunSystemOnce, prelude::*};
use bevy_dungeon_gen::prelude::*;

fn main() {
    // `cargo test --all-targets` runs this too.
    if !std::env::args().any(|argument| argument == "--bench") {
        return;
    }
    println!("| Run | Generate | Descend | Ascend | `save` | To JSON | From JSON | JSON |");
    println!("|---|---|---|---|---|---|---|---|");
    for (width, height, floors) in [(80, 50, 1000_u32), (311, 173, 100), (1024, 1024, 10)] {
        let recipe = Recipe::rooms()
            .with_size(width, height)
            .with_step(steps::Locks { count: 2 })
            .with_step(steps::Spawns::default());
        let each = |(_, ms): ((), f64)| ms / f64::from(floors);
        let generate = each(timed(|| {
            (0..floors).for_each(|seed| _ = recipe.generate(seed.into()))
        }));

        let mut app = App::new();
        app.add_plugins((MinimalPlugins, DungeonGenPlugin));
        let unseen = DungeonStreaming {
            all_tiles_up_to: 0,
            ..default()
        };
        let root = app.world_mut().spawn((Dungeon::new(recipe), unseen)).id();
        let mut travel = |change: fn(&mut Dungeon)| {
            change(&mut app.world_mut().get_mut::<Dungeon>(root).unwrap());
            while app
                .world_mut()
                .resource_mut::<Messages<DungeonReady>>()
                .drain()
                .count()
                == 0
            {
                app.update();
            }
        };
        travel(|_| {});
        let [descend, ascend] = [Dungeon::descend, Dungeon::ascend]
            .map(|change| each(timed(|| (0..floors).for_each(|_| travel(change)))));

        let save = move |dungeons: Dungeons| timed(|| dungeons.save(root).unwrap());
        let (run, save) = app.world_mut().run_system_once(save).unwrap();
        let (json, write) = timed(|| serde_json::to_vec(&run).unwrap());
        let (_, read) = timed(|| serde_json::from_slice::<SavedRun>(&json).unwrap());
        let [write, read] = [write, read].map(|ms| each(((), ms)));
        let size = json.len() / 1000 / floors as usize;
        println!(
            "| {floors} floors of {width}x{height} | {generate:.2} | {descend:.2} | {ascend:.2} | {save:.3} | {write:.2} | {read:.2} | {size} kB |"
        );
    }
}

/// The result, and the milliseconds that it took.
fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let start = Instant::now();
    (work(), start.elapsed().as_secs_f64() * 1000.0)
}
