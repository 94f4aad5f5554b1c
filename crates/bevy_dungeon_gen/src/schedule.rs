//! What runs when.

use bevy::{asset::AssetEventSystems, input::InputSystems, prelude::*};

/// The plugin's systems, for ordering yours against.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum DungeonSystems {
    /// In `PreUpdate`: finished levels replace the old ones, their entities are spawned and
    /// [`DungeonReady`](crate::DungeonReady) is sent.
    Load,
    /// In `PostUpdate`, before `Camera`: each [`DungeonBody`](crate::DungeonBody) and
    /// [`OnTile`](crate::OnTile) moves.
    Bodies,
    /// In `PostUpdate`, before transforms are propagated: each `DungeonCamera` moves and zooms.
    Camera,
    /// In `PostUpdate`: changed [`Dungeon`](crate::Dungeon)s start generating, and replays advance.
    Generate,
    /// In `PostUpdate`, after transforms are propagated: visitors enter and leave rooms.
    Rooms,
    /// In `PostUpdate`, after `Rooms`: viewers look around, and minimaps follow.
    Fog,
    /// In `PostUpdate`, after `Fog`: what the cameras see is brought up to date.
    Draw,
}

/// The parts of [`DungeonSystems::Load`].
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Loading {
    Art,
    Level,
    Entities,
}

/// The parts of [`DungeonSystems::Generate`].
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Generating {
    Level,
    Replay,
}

pub(crate) fn plugin(app: &mut App) {
    use DungeonSystems::*;

    let loading = (Loading::Art, Loading::Level, Loading::Entities).chain();
    app.configure_sets(PreUpdate, (Load.after(InputSystems), loading.in_set(Load)));
    let generating = (Generating::Level, Generating::Replay).chain();
    app.configure_sets(
        PostUpdate,
        (
            generating.in_set(Generate),
            (Bodies, Camera).chain().before(TransformSystems::Propagate),
            (Generate, Rooms, Fog, Draw)
                .chain()
                .after(TransformSystems::Propagate)
                .before(AssetEventSystems),
        ),
    );
}
