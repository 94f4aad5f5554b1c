//! A small dungeon crawler: find the stairs, floor after floor. `cargo run --example crawler`
//!
//! `game` holds the rules and needs no window; `view` draws them. Start reading at
//! `game/worlds.rs`, which asks the plugin for levels.

mod game;
#[path = "../common/launch.rs"]
mod launch;
mod view;

use bevy::prelude::*;
use bevy_dungeon_gen::prelude::*;

use game::{GamePlugin, run::Run};

fn main() -> AppExit {
    let game = GamePlugin {
        options: launch::options(),
        random_seed: launch::random_seed(),
    };
    App::new()
        .add_plugins(DefaultPlugins.set(launch::window("Crawler")))
        .add_plugins((DungeonGenPlugin, game, view::plugin))
        .add_observer(|ready: On<DungeonReady>, run: Res<Run>| {
            for (name, value) in run.plan.place(ready.seed, ready.floor).options() {
                launch::show_in_address(name, value.unwrap_or_default());
            }
        })
        .run()
}
