//! Fog of war.

use bevy::{platform::collections::HashMap, prelude::*};
use dungeon_gen::{
    TileRect,
    query::{FieldOfView, opaque},
};
use serde::{Deserialize, Serialize};

use crate::{
    DungeonEdited, Level, draw::Repaint, dungeons::LevelData, map::LevelOpened,
    streaming::tile_under,
};

pub(crate) fn plugin(app: &mut App) {
    app.register_type::<DungeonViewer>()
        .register_type::<DungeonFog>()
        .register_type::<Explored>()
        .register_type::<Sight>()
        .add_observer(forget)
        .add_observer(follow_edit);
}

/// Sees the tiles around it. The level that it stands in gets a [`DungeonFog`].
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

/// On a root: what its [`DungeonViewer`]s see and have seen. A new level starts unexplored.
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
    /// Whether `explored` was made on the level on show, and not restored for one to come.
    #[reflect(ignore)]
    in_use: bool,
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
            in_use: false,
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

    /// Every tile seen so far. Clone or serialize it to save it.
    pub fn explored(&self) -> &Explored {
        &self.explored
    }

    /// Brings back what was saved. Call it in the frame in which the saved
    /// [`DungeonMap`](crate::DungeonMap) is inserted, or once its level is ready.
    pub fn restore(&mut self, explored: Explored) {
        self.explored = explored;
        self.settled = false;
        self.in_use = false;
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
            if view.compute(level, origin, radius.into(), opaque).is_err() {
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

/// A set of tiles whose memory follows what it holds, not the size of the map.
#[derive(Reflect, Serialize, Deserialize, Clone, Debug, Default, PartialEq, Eq)]
#[reflect(opaque, Serialize, Deserialize, Default, Clone)]
#[serde(from = "SavedBlocks", into = "SavedBlocks")]
pub struct Explored(HashMap<IVec2, u32>);

/// Column, row and bits of each block, sorted. 32 bits survive JavaScript's numbers.
type SavedBlocks = Vec<(i32, i32, u32)>;

impl Explored {
    const BLOCK: IVec2 = IVec2::new(8, 4);

    fn block_and_bit(pos: IVec2) -> (IVec2, u32) {
        let within = pos.rem_euclid(Self::BLOCK);
        (
            pos.div_euclid(Self::BLOCK),
            1 << (within.y * Self::BLOCK.x + within.x),
        )
    }

    /// Whether it holds `pos`.
    pub fn contains(&self, pos: IVec2) -> bool {
        let (block, bit) = Self::block_and_bit(pos);
        self.0.get(&block).is_some_and(|bits| bits & bit != 0)
    }

    /// Adds `pos`, as a magic map would.
    pub fn insert(&mut self, pos: IVec2) {
        let (block, bit) = Self::block_and_bit(pos);
        *self.0.entry(block).or_default() |= bit;
    }

    /// Its tiles, in no particular order.
    pub fn iter(&self) -> impl Iterator<Item = IVec2> {
        let blocks = self
            .0
            .keys()
            .map(|block| TileRect::new(block.saturating_mul(Self::BLOCK), Self::BLOCK));
        blocks
            .flat_map(TileRect::positions)
            .filter(|&pos| self.contains(pos))
    }
}

impl From<SavedBlocks> for Explored {
    fn from(saved: SavedBlocks) -> Self {
        Self(
            saved
                .into_iter()
                .map(|(x, y, bits)| (IVec2::new(x, y), bits))
                .collect(),
        )
    }
}

impl From<Explored> for SavedBlocks {
    fn from(explored: Explored) -> Self {
        let mut saved: Self = explored
            .0
            .into_iter()
            .map(|(at, bits)| (at.x, at.y, bits))
            .collect();
        saved.sort();
        saved
    }
}

fn forget(opened: On<LevelOpened>, mut fogs: Query<&mut DungeonFog>) {
    if let Ok(mut fog) = fogs.get_mut(opened.entity) {
        let explored = std::mem::take(&mut fog.explored);
        let kept = if fog.in_use { default() } else { explored };
        fog.restore(kept);
        fog.light.clear();
    }
}

fn follow_edit(edit: On<DungeonEdited>, mut fogs: Query<&mut DungeonFog>) {
    if let Ok(mut fog) = fogs.get_mut(edit.entity)
        && fog.areas_in_reach().any(|area| area.contains(edit.pos))
    {
        // A change that others can see would repaint every tile.
        fog.bypass_change_detection().settled = false;
    }
}

pub(crate) fn add_fog(
    roots: Query<LevelData, Without<DungeonFog>>,
    viewers: Query<Entity, With<DungeonViewer>>,
    transforms: TransformHelper,
    mut commands: Commands,
) {
    for level in roots.iter().filter_map(Level::open) {
        if viewers
            .iter()
            .any(|viewer| tile_under(viewer, &level, &transforms).is_some())
        {
            commands
                .entity(level.root())
                .try_insert(DungeonFog::default());
        }
    }
}

pub(crate) fn look_around(
    mut roots: Query<(LevelData, &mut DungeonFog, &mut Repaint)>,
    viewers: Query<(Entity, &DungeonViewer)>,
    transforms: TransformHelper,
    mut view: Local<FieldOfView>,
) {
    for (level, mut fog, mut repaint) in &mut roots {
        let Some(level) = Level::open(level) else {
            continue;
        };
        if fog.is_changed() {
            repaint.add(level.bounds());
        }
        let here = viewers.iter().filter_map(|(entity, viewer)| {
            Some((tile_under(entity, &level, &transforms)?, viewer.radius))
        });
        let here: Vec<_> = here.collect();
        if !fog.settled || !fog.in_use || here != fog.viewers {
            fog.areas_in_reach().for_each(|area| repaint.add(area));
            fog.viewers = here;
            fog.in_use = true;
            fog.relight(&level, &mut view);
            fog.areas_in_reach().for_each(|area| repaint.add(area));
        }
    }
}
