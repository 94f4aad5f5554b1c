//! A small dungeon crawler: find the stairs, floor after floor. `cargo run --example crawler`
//!
//! `game` holds the rules and needs no window; `view` draws them. Start reading at
//! `game/floors.rs`, which asks the plugin for levels.

mod game;
#[path = "../common/launch.rs"]
mod launch;
mod view;

use bevy::prelude::*;
use bevy_dungeon_gen::prelude::*;

use game::{floors::Run, options::Options};

fn main() -> AppExit {
    let options = launch::options::<Options>();
    App::new()
        .add_plugins(DefaultPlugins.set(launch::window("Crawler")))
        .add_plugins((DungeonGenPlugin, game::GamePlugin(options), view::plugin))
        .add_observer(|_: On<DungeonReady>, run: Res<Run>| {
            launch::show_in_address("seed", run.seed)
        })
        .run()
}
