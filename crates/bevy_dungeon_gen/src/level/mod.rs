//! A root's level and run: asking for them, the machine that owns them, and the way in for games.
//! Nothing here draws or spawns; the modules that do listen to [`LevelOpened`].

mod access;
mod dungeon;
mod endless;
mod error;
mod events;
mod explored;
mod files;
mod floors;
mod machine;
mod making;
mod map;
mod plan;
mod requests;
mod run;
mod save;
mod slot;
mod storage;
mod view;
mod ways;

pub use access::Dungeons;
use bevy::prelude::*;
pub use dungeon::{Dungeon, DungeonTheme};
pub use endless::{DungeonEndless, DungeonMoved, DungeonShifted};
pub use error::{DungeonError, TilesetError};
pub use events::{DungeonEdited, DungeonFailed, DungeonForgotten, DungeonLeaving, DungeonReady};
pub(crate) use events::{LevelOpened, announce, fail};
pub use explored::Explored;
pub use files::DungeonRecipe;
pub use floors::DungeonFloors;
#[cfg(feature = "render")]
pub(crate) use machine::HeldBack;
pub(crate) use machine::{Machine, Recorded};
pub(crate) use making::in_background;
pub use map::DungeonMap;
pub use requests::{Arrival, Regenerate, RegenerateOnKey, Restart, Travel};
pub use save::SavedRun;
pub use slot::{SaveDue, SaveError, SaveFailed, SaveSlot};
pub use storage::{FileStorage, SaveStorage};
pub use view::Level;
pub(crate) use view::{LevelData, solid_rects};

use crate::{
    recipe_file::RecipeAsset,
    schedule::{Generating, Loading},
};

pub(crate) fn plugin(app: &mut App) {
    app.add_message::<DungeonMoved>()
        .add_message::<DungeonShifted>()
        .add_plugins((events::plugin, requests::plugin, slot::plugin))
        .add_observer(files::copy_afresh)
        .add_observer(machine::close)
        .add_observer(|_: On<LevelOpened>, roots: Query<floors::ThemeData>| {
            floors::choose_themes(roots)
        });
    let swap = (
        files::follow_files.run_if(resource_exists::<Assets<RecipeAsset>>),
        map::settle_roots,
        endless::move_windows,
        machine::open_levels,
        map::follow_tile_size,
        floors::choose_themes,
        requests::regenerate_on_key,
    );
    app.add_systems(PreUpdate, swap.chain().in_set(Loading::Level))
        .add_systems(PostUpdate, machine::start_jobs.in_set(Generating::Level));
}
