//! A small dungeon crawler: find the stairs, floor after floor. `cargo run --example crawler`
//!
//! `game` holds the rules and needs no window; `view` draws them. Start reading at
//! `game/run.rs`, which asks the plugin for levels.

mod game;
#[path = "../common/launch.rs"]
mod launch;
mod view;

use bevy::prelude::*;
use bevy_dungeon_gen::prelude::*;

use game::{GamePlugin, options::Options};

fn main() -> AppExit {
    let options = launch::options::<Options>();
    let mut app = App::new();
    // Any other address stays as it is, so that reloading it continues the saved run.
    if options.describes_a_run() {
        app.add_observer(|ready: On<DungeonReady>| launch::show_in_address("seed", ready.seed));
    }
    let random_seed = launch::random_seed();
    app.add_plugins(DefaultPlugins.set(launch::window("Crawler")))
        .add_plugins((
            DungeonGenPlugin,
            GamePlugin {
                options,
                random_seed,
            },
            view::plugin,
        ))
        .run()
}
