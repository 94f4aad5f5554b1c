//! Perfect mazes.

use glam::IVec2;

use crate::{
    draft::Draft,
    error::StepError,
    grid::{Bits, Junctions, SIDES, Tile, TileRect},
    rng::{Rng, scale},
    steps::contract::{Contract, Scale},
};

/// Digs a maze in which exactly one route joins any two tiles. With an even side, the spare column
/// on the right or row at the bottom stays wall.
///
/// After other steps it digs only where the rock is solid, and needs a [`Connect`](crate::steps::Connect)
/// step to join the pieces.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
#[cfg_attr(feature = "reflect", derive(bevy_reflect::Reflect))]
pub struct Maze {
    /// How it is dug.
    pub method: MazeMethod,
}

/// The ways to dig a [`Maze`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
#[cfg_attr(feature = "reflect", derive(bevy_reflect::Reflect))]
pub enum MazeMethod {
    /// Digs at random until stuck, then resumes from a random open junction.
    #[default]
    Dig,
    /// Every maze is equally likely (Wilson's algorithm). Many short dead ends.
    Uniform,
    /// Depth first. Long corridors and few dead ends.
    Backtrack,
}

impl Maze {
    pub(crate) fn contract(&self) -> Contract {
        Contract::DIGS.at_scale(Scale::ThinWalls)
    }

    pub(crate) fn run(&self, draft: &mut Draft, rng: &mut Rng) -> Result<(), StepError> {
        draft.require_size(3)?;
        let mut digger = Digger::new(draft);
        if self.method == MazeMethod::Uniform {
            digger.uniform(rng);
        } else {
            let first = digger.begin(digger.junctions.bounds(), rng);
            digger.dig_on(first, self.method, rng);
        }
        if digger.solid.is_none() {
            draft.vouch_connected();
        }
        Ok(())
    }
}

/// For each set of open directions, twelve picks among them: twelve divides by any count.
const PICKS: [[u8; 12]; 16] = {
    let mut picks = [[0; 12]; 16];
    let mut open = 1;
    while open < 16 {
        let (mut filled, mut direction) = (0, 0);
        while filled < 12 {
            if open >> direction & 1 == 1 {
                picks[open][filled] = direction;
                filled += 1;
            }
            direction = (direction + 1) % 4;
        }
        open += 1;
    }
    picks
};

// What a cell is to the digger. A random walk keeps the way that it left by above these bits.
const OUTSIDE: u8 = 0;
const UNDUG: u8 = 1;
const DUG: u8 = 2;

pub(crate) struct Digger<'a> {
    draft: &'a mut Draft,
    junctions: Junctions,
    /// Indexed like the draft's cells, whose padding is enough to look two tiles ahead.
    state: Vec<u8>,
    /// Index offsets of the four directions, wrapping.
    steps: [usize; 4],
    /// [`PICKS`] as such offsets, which spares each step of the digger a look-up.
    picks: [[usize; 12]; 16],
    /// The cells that may be dug, if not all may.
    solid: Option<Bits>,
    /// Room for forks.
    spare: Vec<u32>,
}

impl<'a> Digger<'a> {
    pub fn new(draft: &'a mut Draft) -> Self {
        let junctions = Junctions::of(draft.size());
        let used = Bits::matching(draft, |tile| tile != Tile::Wall).or(&draft.reserved);
        let solid = used.iter().next().is_some().then(|| {
            let near = used.dilated();
            draft.editable().without(&near)
        });
        let steps = SIDES.map(|side| draft.numbering().offset(side) as usize);
        Self {
            state: vec![OUTSIDE; draft.cell_count()],
            steps,
            picks: PICKS.map(|picks| picks.map(|direction| steps[usize::from(direction % 4)])),
            draft,
            junctions,
            solid,
            spare: Vec::new(),
        }
    }

    fn cell(&self, junction: IVec2) -> usize {
        self.draft.cell(self.junctions.tile(junction))
    }

    /// Lets the digger into `area`.
    fn admit(&mut self, area: TileRect) {
        for y in area.min.y..area.max.y {
            let first = self.cell(IVec2::new(area.min.x, y));
            let row = &mut self.state[first..][..2 * area.size().x as usize];
            row.as_chunks_mut().0.fill([UNDUG, OUTSIDE]);
        }
    }

    /// Admits `area` and opens a random junction of it.
    fn begin(&mut self, area: TileRect, rng: &mut Rng) -> usize {
        self.admit(area);
        let first = self.cell(rng.position(area));
        self.open(first);
        self.state[first] = DUG;
        first
    }

    #[inline(always)]
    fn is_solid(&self, cell: usize) -> bool {
        self.solid.as_ref().is_none_or(|solid| solid.contains(cell))
    }

    #[inline(always)]
    fn open(&mut self, cell: usize) {
        if self.is_solid(cell) {
            self.draft.put(cell, Tile::Floor);
            self.draft.end_frame();
        }
    }

    /// Digs from junction `from` to the next one, and returns that.
    #[inline(always)]
    fn advance(&mut self, from: usize, step: usize) -> usize {
        let between = from.wrapping_add(step);
        let to = between.wrapping_add(step);
        if self.is_solid(from) && self.is_solid(to) {
            self.open(between);
        }
        self.open(to);
        to
    }

    /// One bit for each direction in which the next junction is undug.
    #[inline(always)]
    fn undug_around(&self, cell: usize) -> usize {
        let row = 2 * self.steps[3];
        let undug = |cell: usize| usize::from(self.state[cell] & UNDUG);
        undug(cell - 2) | undug(cell + 2) << 1 | undug(cell - row) << 2 | undug(cell + row) << 3
    }

    /// Digs on from `cell` until stuck, and lists the junctions where it passed a way by.
    #[inline(always)]
    fn dig_until_stuck(&mut self, mut cell: usize, forks: &mut Forks, rng: &mut Rng) {
        loop {
            let open = self.undug_around(cell);
            if open == 0 {
                return;
            }
            forks.cells[forks.count] = cell as u32;
            forks.count += usize::from(open & (open - 1) != 0);
            cell = self.advance(cell, self.picks[open][scale(rng.bits() >> 32, 12) as usize]);
            self.state[cell] = DUG;
        }
    }

    /// Digs the whole maze, resuming from the fork that `choose` picks among so many.
    #[inline(always)]
    fn grow(&mut self, mut cell: usize, rng: &mut Rng, choose: impl Fn(usize, &mut Rng) -> usize) {
        let mut forks = Forks {
            cells: std::mem::take(&mut self.spare),
            count: 0,
        };
        if forks.cells.is_empty() {
            forks.cells = vec![0; self.junctions.bounds().size().element_product() as usize + 1];
        }
        loop {
            self.dig_until_stuck(cell, &mut forks, rng);
            loop {
                if forks.count == 0 {
                    self.spare = forks.cells;
                    return;
                }
                let fork = choose(forks.count, rng);
                forks.count -= 1;
                cell = forks.cells[fork] as usize;
                forks.cells[fork] = forks.cells[forks.count];
                if self.undug_around(cell) != 0 {
                    break;
                }
            }
        }
    }

    /// Digs all that has been admitted and can be reached from `first`, which is dug.
    fn dig_on(&mut self, first: usize, method: MazeMethod, rng: &mut Rng) {
        match method {
            MazeMethod::Dig => self.grow(first, rng, |count, rng| rng.below(count)),
            MazeMethod::Backtrack => self.grow(first, rng, |count, _| count - 1),
            MazeMethod::Uniform => {
                // A walk from anywhere else would never end.
                let (mut reached, mut next, mut directions) =
                    (vec![first], 0, Directions { bits: 0 });
                while let Some(&cell) = reached.get(next) {
                    next += 1;
                    for beyond in self
                        .steps
                        .map(|step| cell.wrapping_add(step.wrapping_mul(2)))
                    {
                        if self.state[beyond] == UNDUG {
                            self.state[beyond] |= 1 << 2;
                            reached.push(beyond);
                        }
                    }
                }
                reached
                    .into_iter()
                    .for_each(|cell| self.walk_and_dig(cell, &mut directions, rng));
            }
        }
    }

    /// Lets the digger into one junction.
    #[inline]
    pub fn admit_one(&mut self, junction: IVec2) {
        let cell = self.cell(junction);
        self.state[cell] = UNDUG;
    }

    #[inline]
    pub fn is_undug(&self, junction: IVec2) -> bool {
        self.state[self.cell(junction)] == UNDUG
    }

    /// Digs a maze from `junction` through all that has been admitted.
    pub fn dig_from(&mut self, junction: IVec2, method: MazeMethod, rng: &mut Rng) {
        let first = self.cell(junction);
        self.open(first);
        self.state[first] = DUG;
        self.dig_on(first, method, rng);
    }

    /// Opens the wall on one side of `junction`.
    pub fn break_out(&mut self, junction: IVec2, side: IVec2) {
        self.open(self.draft.step(self.cell(junction), side));
    }

    /// Wilson's algorithm: from each undug junction, walk at random until the maze is met, then
    /// dig that walk without its loops.
    ///
    /// On a long strip, walks would stray for a time that grows with the square of its length. So
    /// the strip is dug a square at a time, and walks turn back `AHEAD` squares on. What a walk does
    /// that far away is all but certain to be erased as a loop.
    fn uniform(&mut self, rng: &mut Rng) {
        const AHEAD: i32 = 4;
        let all = self.junctions.bounds();
        let axis = usize::from(all.max.y > all.max.x);
        let side = all.max.min_element().max(4);
        let squares = |first: i32, count: i32| {
            let mut part = all;
            (part.min[axis], part.max[axis]) = (first * side, (first + count) * side);
            part.intersect(all)
        };
        self.begin(squares(0, AHEAD), rng);
        let mut directions = Directions { bits: 0 };
        for square in 0..=all.max[axis] / side {
            let newest = squares(square + AHEAD, 1);
            if !newest.is_empty() {
                self.admit(newest);
            }
            for junction in squares(square, 1).positions() {
                self.walk_and_dig(self.cell(junction), &mut directions, rng);
            }
        }
    }

    #[inline(always)]
    fn walk_and_dig(&mut self, first: usize, directions: &mut Directions, rng: &mut Rng) {
        if self.state[first] == DUG {
            return;
        }
        let jumps = self.steps.map(|step| step.wrapping_mul(2));
        let mut cell = first;
        loop {
            let direction = directions.next(rng);
            let next = cell.wrapping_add(jumps[usize::from(direction)]);
            // A later visit overwrites this, which is what erases loops.
            self.state[cell] = UNDUG | direction << 2;
            match self.state[next] {
                DUG => break,
                OUTSIDE => {}
                _ => cell = next,
            }
        }
        cell = first;
        self.open(first);
        while self.state[cell] != DUG {
            let direction = std::mem::replace(&mut self.state[cell], DUG) >> 2;
            cell = self.advance(cell, self.steps[usize::from(direction % 4)]);
        }
    }
}

/// Dug junctions that may still have an undug neighbour.
struct Forks {
    cells: Vec<u32>,
    count: usize,
}

/// Random directions, 31 to a draw.
struct Directions {
    /// The unused bits, below a 1 that marks where they end.
    bits: u64,
}

impl Directions {
    #[inline(always)]
    fn next(&mut self, rng: &mut Rng) -> u8 {
        if self.bits <= 1 {
            self.bits = rng.bits() >> 2 | 1 << 62;
        }
        let direction = self.bits & 3;
        self.bits >>= 2;
        direction as u8
    }
}
