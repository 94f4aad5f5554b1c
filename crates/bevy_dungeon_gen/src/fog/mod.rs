//! Fog of war.

mod looking;
#[cfg(feature = "render")]
mod minimap;

use bevy::{platform::collections::HashMap, prelude::*};
use dungeon_gen::{TileRect, query::FieldOfView};
#[cfg(feature = "render")]
pub use minimap::DungeonMinimap;

use crate::{
    level::{Explored, Level},
    schedule::DungeonSystems,
};

pub(crate) fn plugin(app: &mut App) {
    let systems = (looking::add_fog, looking::look_around).chain();
    #[cfg(feature = "render")]
    let systems = (systems, minimap::paint).chain();
    app.add_observer(looking::change_level)
        .add_observer(looking::follow_edit)
        .add_systems(PostUpdate, systems.in_set(DungeonSystems::Fog));
}

/// Sees the tiles around it. The level that it stands in gets a [`DungeonFog`]. Where levels
/// overlap, give it an [`InDungeon`](crate::InDungeon) to say which one it sees.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq, Eq)]
#[reflect(Component, Default)]
#[require(Transform)]
pub struct DungeonViewer {
    /// How far it sees, in tiles. The default is 8.
    pub radius: u16,
}

impl Default for DungeonViewer {
    fn default() -> Self {
        Self { radius: 8 }
    }
}

/// Lets the fog set this entity's `Visibility` and shade its `Sprite`. It is also hidden during a
/// replay, and while its root is disabled.
///
/// The fog is that of the entity's [`InDungeon`](crate::InDungeon), or else of the level that it stands in.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq, Eq)]
#[reflect(Component)]
#[require(Transform)]
pub enum Fogged {
    /// Shown once its tile has been seen: for things that stay put.
    Remembered,
    /// Shown only while its tile is in sight: for monsters.
    InSight,
}

impl Fogged {
    /// How well its tile must be known for it to show.
    #[cfg(feature = "render")]
    pub(crate) fn needed_sight(self) -> Sight {
        match self {
            Self::Remembered => Sight::Remembered,
            Self::InSight => Sight::Visible,
        }
    }
}

/// Shows its entity on a `DungeonMinimap` as a dot of this colour, unless it is [`Fogged`] out of
/// sight. Of two on one tile, the one with the higher z shows. The stairs and keys have one.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Component)]
#[require(Transform)]
pub struct MinimapMark(pub Color);

/// How well a tile is known.
#[derive(Reflect, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Sight {
    /// Never seen.
    Hidden,
    /// Seen before, but not now.
    Remembered,
    /// In sight of a viewer.
    Visible,
}

/// On a root: what its [`DungeonViewer`]s see and have seen. A new level starts unexplored,
/// and a remembered one as it was left.
///
/// The first viewer adds it; insert it yourself for other colours. Tiles are multiplied by them.
#[derive(Component, Reflect, Clone, Debug)]
#[reflect(Component, Default)]
pub struct DungeonFog {
    /// Turn this off to show the whole map. Viewers go on exploring.
    pub enabled: bool,
    /// The colour of tiles never seen.
    pub hidden: Color,
    /// The colour of tiles out of sight, which light fades towards.
    pub remembered: Color,
    /// The colour of tiles beside a viewer.
    pub lit: Color,
    explored: Explored,
    #[reflect(ignore)]
    light: HashMap<IVec2, f32>,
    /// The tile and radius of each viewer that `light` was worked out for.
    #[reflect(ignore)]
    viewers: Vec<(IVec2, u16)>,
    /// Whether `light` can be trusted while the viewers stay still.
    #[reflect(ignore)]
    settled: bool,
    #[reflect(ignore)]
    memory: Memory,
}

/// How a fog's `explored` relates to what the run remembers of the floor.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Memory {
    /// The fog has not been on a level yet. It holds nothing, unless it comes from a scene.
    #[default]
    New,
    /// The game has replaced it, for the level on show or for one that it has just inserted.
    Restored,
    Same,
}

impl Default for DungeonFog {
    fn default() -> Self {
        Self::new(Color::WHITE, Color::srgb(0.4, 0.43, 0.58), Color::BLACK)
    }
}

impl DungeonFog {
    /// Fog with these colours, and nothing explored.
    pub fn new(lit: Color, remembered: Color, hidden: Color) -> Self {
        Self {
            enabled: true,
            hidden,
            remembered,
            lit,
            explored: default(),
            light: default(),
            viewers: default(),
            settled: false,
            memory: Memory::New,
        }
    }

    /// How well the tile at `pos` is known.
    pub fn sight(&self, pos: IVec2) -> Sight {
        if !self.explored.contains(pos) {
            Sight::Hidden
        } else if self.light.contains_key(&pos) {
            Sight::Visible
        } else {
            Sight::Remembered
        }
    }

    /// 1 at a viewer, falling towards 0 at the edge of its radius; 0 out of sight.
    pub fn light(&self, pos: IVec2) -> f32 {
        self.light.get(&pos).copied().unwrap_or(0.0)
    }

    /// The colour that the tile at `pos` is multiplied by.
    pub fn tint(&self, pos: IVec2) -> Color {
        match self.sight(pos) {
            _ if !self.enabled => Color::WHITE,
            Sight::Hidden => self.hidden,
            Sight::Remembered => self.remembered,
            Sight::Visible => self.remembered.mix(&self.lit, self.light(pos)),
        }
    }

    /// The tiles in sight, in no particular order.
    pub fn visible(&self) -> impl Iterator<Item = IVec2> {
        self.light.keys().copied()
    }

    /// Every tile seen so far. A [`SavedRun`](crate::SavedRun) includes it.
    pub fn explored(&self) -> &Explored {
        &self.explored
    }

    /// Replaces what has been explored, as for a magic map. Call it in the frame in which a
    /// [`DungeonMap`](crate::DungeonMap) is inserted, or once its level is ready.
    pub fn restore(&mut self, explored: Explored) {
        self.explored = explored;
        self.settled = false;
        self.memory = Memory::Restored;
    }

    /// Makes `explored` and `remembered` the same, whichever is the newer.
    fn reconcile(&mut self, remembered: &mut Explored) {
        if self.memory == Memory::Restored
            || self.memory == Memory::New && self.explored != default()
        {
            remembered.clone_from(&self.explored);
        } else {
            self.explored.clone_from(remembered);
        }
        (self.memory, self.settled) = (Memory::Same, false);
    }

    fn areas_in_reach(&self) -> impl Iterator<Item = TileRect> {
        self.viewers
            .iter()
            .map(|&(pos, radius)| TileRect::tile(pos).grow(radius.into()))
    }

    fn relight(&mut self, level: &Level, view: &mut FieldOfView) {
        self.light.clear();
        for &(origin, radius) in &self.viewers {
            // A viewer inside a wall sees nothing.
            if view
                .compute(level, origin, radius.into(), level.opacity())
                .is_err()
            {
                continue;
            }
            let reach = (f32::from(radius) + 1.0).powi(2);
            for &pos in view.tiles() {
                let light = self.light.entry(pos).or_default();
                *light = light.max(1.0 - (pos - origin).as_vec2().length_squared() / reach);
                self.explored.insert(pos);
            }
        }
        self.settled = true;
    }
}
