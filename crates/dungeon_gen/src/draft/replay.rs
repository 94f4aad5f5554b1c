//! Recording how a map was made, and playing that back.

use std::{
    ops::{Deref, Range},
    sync::Arc,
};

use glam::{IVec2, UVec2};

use crate::{
    grid::{Bits, Tile},
    level::{Layout, Lock, Room, Spawn, TerrainLayer},
    search::Flood,
};

/// A highlighted region stops at this many tiles, so that a frame costs the same on any map.
const MAX_REGION_HIGHLIGHT: usize = 1 << 14;

#[derive(Clone, Copy, Debug)]
struct Change {
    index: u32,
    old: Tile,
    new: Tile,
}

/// What a frame highlights. Regions and routes are worked out when they are shown, since storing
/// them would take frames x area.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Mark {
    None,
    /// The region that holds this cell.
    Chosen(u32),
    Opened(u32),
    Merged(u32),
    /// The cells that this frame changed.
    Filled,
    Search {
        from: u32,
        to: u32,
    },
}

#[derive(Clone, Copy, Debug)]
struct Frame {
    number: usize,
    /// How many changes have been made once this frame is shown.
    changes: usize,
    mark: Mark,
}

/// The frames of one step.
#[derive(Clone, Debug)]
pub struct Stage {
    /// The step's name.
    pub name: String,
    /// Its frames; never empty.
    pub frames: Range<usize>,
    /// Shared with the stage before if they are the same.
    features: Arc<Features>,
}

/// All of a layout but its tiles, as a step left it.
#[derive(Clone, Debug, Default, PartialEq)]
struct Features {
    ends: Option<(IVec2, IVec2)>,
    rooms: Vec<Room>,
    locks: Vec<Lock>,
    /// How many of the recorder's there are.
    spawns: usize,
    terrain: Option<Arc<TerrainLayer>>,
}

#[derive(Debug)]
pub(crate) struct Recorder {
    changes: Vec<Change>,
    /// All but the frames that change one tile and highlight nothing, as most of a maze's do.
    listed: Vec<Frame>,
    last: Frame,
    stages: Vec<Stage>,
    /// Steps only ever add to these, so one list serves all stages.
    spawns: Vec<Spawn>,
}

impl Recorder {
    pub fn new() -> Self {
        let blank = Frame {
            number: 0,
            changes: 0,
            mark: Mark::None,
        };
        Self {
            changes: Vec::new(),
            listed: vec![blank],
            last: blank,
            stages: Vec::new(),
            spawns: Vec::new(),
        }
    }

    pub fn change(&mut self, index: usize, old: Tile, new: Tile) {
        if old != new {
            let index = index as u32;
            self.changes.push(Change { index, old, new });
        }
    }

    pub fn end_frame(&mut self, mark: Mark) {
        if mark != Mark::None || self.last.changes != self.changes.len() {
            self.add_frame(mark);
        }
    }

    fn add_frame(&mut self, mark: Mark) {
        let (number, changes) = (self.last.number + 1, self.changes.len());
        let is_implied = mark == Mark::None && changes == self.last.changes + 1;
        self.last = Frame {
            number,
            changes,
            mark,
        };
        if !is_implied {
            self.listed.push(self.last);
        }
    }

    fn frame(&self, number: usize) -> Frame {
        let listed = self.listed[self.listed.partition_point(|frame| frame.number <= number) - 1];
        let implied = number - listed.number;
        Frame {
            number,
            changes: listed.changes + implied,
            mark: if implied == 0 {
                listed.mark
            } else {
                Mark::None
            },
        }
    }

    /// Ends a step on a frame of its own with nothing highlighted.
    pub fn end_stage(&mut self, name: &str, layout: &Layout) {
        let first = self.stages.last().map_or(0, |stage| stage.frames.end);
        self.end_frame(Mark::None);
        if self.last.number < first.max(1) || self.last.mark != Mark::None {
            self.add_frame(Mark::None);
        }
        let earlier = self
            .stages
            .last()
            .and_then(|stage| stage.features.terrain.clone());
        let terrain = layout.terrain.as_deref();
        let features = Arc::new(Features {
            terrain: earlier
                .filter(|it| Some(&**it) == terrain)
                .or_else(|| terrain.cloned().map(Arc::new)),
            ends: layout.ends,
            rooms: layout.rooms.clone(),
            locks: layout.locks.clone(),
            spawns: layout.spawns.len(),
        });
        self.spawns
            .extend_from_slice(&layout.spawns[self.spawns.len()..]);
        let same = self
            .stages
            .last()
            .filter(|stage| stage.features == features);
        let features = same.map_or(features, |stage| stage.features.clone());
        self.stages.push(Stage {
            name: name.to_owned(),
            frames: first..self.last.number + 1,
            features,
        });
    }

    /// Gives the last step the locks as the final check has left them.
    pub fn amend_locks(&mut self, locks: &[Lock]) {
        if let Some(stage) = self.stages.last_mut() {
            locks.clone_into(&mut Arc::make_mut(&mut stage.features).locks);
        }
    }

    /// Moves all that was recorded on `small` to the bottom-left corner of `large`.
    pub fn transplant(&mut self, small: &Layout, large: &Layout) {
        let shift = |cell: &mut u32| *cell = large.cell(small.pos(*cell as usize)) as u32;
        self.changes.iter_mut().for_each(|c| shift(&mut c.index));
        for frame in &mut self.listed {
            match &mut frame.mark {
                Mark::None | Mark::Filled => {}
                Mark::Chosen(cell) | Mark::Opened(cell) | Mark::Merged(cell) => shift(cell),
                Mark::Search { from, to } => [from, to].into_iter().for_each(shift),
            }
        }
    }

    pub fn finish(self, size: UVec2) -> Replay {
        let recording = Arc::new(self);
        Replay { size, recording }
    }
}

/// How a map was made, from [`Recipe::record`](crate::Recipe::record). It stores the changes, not
/// the frames, and is cheap to clone.
#[derive(Clone, Debug)]
pub struct Replay {
    size: UVec2,
    recording: Arc<Recorder>,
}

impl Replay {
    /// The number of frames. Frame 0 is solid wall and the last is the finished map.
    pub fn frame_count(&self) -> usize {
        self.recording.last.number + 1
    }

    /// The steps in order, which between them cover all frames.
    pub fn stages(&self) -> &[Stage] {
        &self.recording.stages
    }

    /// Starts watching, at frame 0.
    pub fn play(&self) -> Playback {
        Playback {
            replay: self.clone(),
            layout: Layout::solid(self.size),
            frame: 0,
            changes: 0,
        }
    }
}

/// Why a tile stands out in a frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "reflect", derive(bevy_reflect::Reflect))]
pub enum Highlight {
    /// The region that is about to be joined or filled.
    Chosen,
    /// The tile just dug.
    Opened,
    /// The region that a join made.
    Merged,
    /// A sealed pocket that became wall.
    Filled,
    /// The way that a search for the ends found.
    Route,
    /// Where that search began.
    SearchFrom,
    /// The farthest tile that it reached.
    SearchTo,
}

/// One frame of a [`Replay`]. It dereferences to a [`Layout`] with that frame's tiles and
/// terrain, and the other features of the steps that are over.
#[derive(Clone, Debug)]
pub struct Playback {
    replay: Replay,
    layout: Layout,
    frame: usize,
    /// How many the tiles have had.
    changes: usize,
}

impl Playback {
    /// The replay being watched.
    pub fn replay(&self) -> &Replay {
        &self.replay
    }

    /// The frame being shown.
    pub fn frame(&self) -> usize {
        self.frame
    }

    /// The step that the frame belongs to.
    pub fn stage(&self) -> &Stage {
        &self.replay.stages()[self.stages_over_by(self.frame)]
    }

    fn stages_over_by(&self, frame: usize) -> usize {
        let stages = self.replay.stages();
        stages.partition_point(|stage| stage.frames.end <= frame)
    }

    /// Goes forward or back to `frame`, or to the last one if it is past that, and tells `changed`
    /// of each tile that changes on the way. The time taken follows the number of changes.
    pub fn seek(&mut self, frame: usize, changed: impl FnMut(IVec2)) {
        self.approach(frame, usize::MAX, changed);
    }

    /// As [`Playback::seek`], but stops after `most` changes, and returns whether it has arrived. Until it has, only the
    /// tiles have moved on.
    pub fn approach(&mut self, frame: usize, most: usize, mut changed: impl FnMut(IVec2)) -> bool {
        let frame = frame.min(self.replay.frame_count() - 1);
        let recording = &*self.replay.recording;
        let (from, goal) = (self.changes, recording.frame(frame).changes);
        let to = goal.clamp(from.saturating_sub(most), from.saturating_add(most));
        let mut put = |index: u32, tile| {
            self.layout.grid[index as usize] = tile;
            changed(self.layout.pos(index as usize));
        };
        if from <= to {
            let forward = recording.changes[from..to].iter();
            forward.for_each(|change| put(change.index, change.new));
        } else {
            let back = recording.changes[to..from].iter().rev();
            back.for_each(|change| put(change.index, change.old));
        }
        self.changes = to;
        if to != goal {
            return false;
        }
        // What a step places appears on its last frame.
        let [before, done] = [self.frame, frame].map(|frame| self.stages_over_by(frame + 1));
        let features = |done: usize| Some(&recording.stages[..done].last()?.features);
        if features(before).map(Arc::as_ptr) != features(done).map(Arc::as_ptr) {
            let none = Features::default();
            let features = features(done).map_or(&none, |features| features);
            self.layout.ends = features.ends;
            self.layout.rooms.clone_from(&features.rooms);
            self.layout.locks.clone_from(&features.locks);
            recording.spawns[..features.spawns].clone_into(&mut self.layout.spawns);
            self.layout.list_solids();
        }
        // Terrain shows only on its base tile, so lava comes as it is poured, and never as water.
        let [before, now] = [self.frame, frame].map(|frame| {
            let stage = &recording.stages[self.stages_over_by(frame)];
            stage.features.terrain.as_ref().filter(|_| frame > 0)
        });
        if before.map(Arc::as_ptr) != now.map(Arc::as_ptr) {
            let number = |layer: Option<&Arc<TerrainLayer>>, cell: usize| {
                layer.map_or(0, |it| it.cells[cell])
            };
            let cells = (0..self.layout.cell_count())
                .filter(|&cell| number(before, cell) != number(now, cell));
            cells.for_each(|cell| changed(self.layout.pos(cell)));
            self.layout.terrain = now.map(|layer| Box::new(TerrainLayer::clone(layer)));
        }
        self.frame = frame;
        true
    }

    /// The tiles that stand out in this frame. A tile listed twice is meant to show its later
    /// highlight.
    pub fn highlights(&self) -> Vec<(IVec2, Highlight)> {
        let recording = &*self.replay.recording;
        let frame = recording.frame(self.frame);
        let groups = match frame.mark {
            Mark::None => vec![],
            Mark::Chosen(cell) => vec![(self.region(cell), Highlight::Chosen)],
            Mark::Opened(cell) => vec![(vec![cell], Highlight::Opened)],
            Mark::Merged(cell) => vec![
                (self.region(cell), Highlight::Merged),
                (vec![cell], Highlight::Opened),
            ],
            Mark::Filled => {
                let first = recording.frame(self.frame - 1).changes;
                let changes = recording.changes[first..frame.changes].iter();
                vec![(changes.map(|c| c.index).collect(), Highlight::Filled)]
            }
            Mark::Search { from, to } => {
                let mut flood = Flood::default();
                flood.sweep(self, [from as usize]);
                let route = flood.way_back(self, to as usize);
                vec![
                    (route.map(|cell| cell as u32).collect(), Highlight::Route),
                    (vec![from], Highlight::SearchFrom),
                    (vec![to], Highlight::SearchTo),
                ]
            }
        };
        let place = |(cells, highlight): (Vec<u32>, Highlight)| {
            let cells = cells.into_iter();
            cells.map(move |cell| (self.pos(cell as usize), highlight))
        };
        groups.into_iter().flat_map(place).collect()
    }

    fn region(&self, first: u32) -> Vec<u32> {
        let (mut cells, mut seen) = (vec![first], Bits::of(self, [first as usize]));
        let mut next = 0;
        while next < cells.len() && cells.len() < MAX_REGION_HIGHLIGHT {
            for side in self.sides(cells[next] as usize) {
                if self[side].is_walkable() && seen.insert(side) {
                    cells.push(side as u32);
                }
            }
            next += 1;
        }
        cells
    }
}

impl Deref for Playback {
    type Target = Layout;

    fn deref(&self) -> &Layout {
        &self.layout
    }
}
