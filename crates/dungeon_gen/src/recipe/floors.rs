//! A dungeon of many floors, and where the stairs between them lie.

use std::ops::{Bound, RangeBounds, RangeInclusive};

use glam::{IVec2, UVec2};

use super::{order::is_planned, runner::Runner};
use crate::{
    draft::{Draft, Replay},
    error::Error,
    grid::{Junctions, TileRect},
    level::{Layout, Map},
    recipe::Recipe,
    rng::Rng,
    steps::{End, Ends},
};

/// A recipe for each floor of a dungeon. Every floor starts on the tile where the one above has its
/// goal, whatever their recipes and sizes, but an end that a recipe pins stays where it is.
///
/// ```
/// use dungeon_gen::{Floors, Recipe};
///
/// let floors = Floors::new(Recipe::rooms())
///     .with(2.., Recipe::cave().with_size(120, 80))
///     .with(5..=5, Recipe::maze().with_size(31, 21));
/// let (above, below) = (floors.generate(7, 4)?, floors.generate(7, 5)?);
/// assert_eq!(below.start(), above.goal());
/// # Ok::<(), dungeon_gen::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Floors {
    rest: Recipe,
    ranges: Vec<(RangeInclusive<u32>, Recipe)>,
}

/// Where the floors around one have their stairs, as far as that is known.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Stairs {
    /// The goal of the floor above.
    pub above: Option<IVec2>,
    /// The start of the floor below.
    pub below: Option<IVec2>,
}

impl Floors {
    /// Every floor from one recipe, as [`Recipe::generate_floor`] makes them.
    pub fn new(recipe: Recipe) -> Self {
        Self {
            rest: recipe,
            ranges: Vec::new(),
        }
    }

    /// Gives `floors` another recipe. The top floor is 0. Where ranges overlap, the later wins.
    #[must_use]
    pub fn with(mut self, floors: impl RangeBounds<u32>, recipe: Recipe) -> Self {
        self.ranges.push((Self::range(floors), recipe));
        self
    }

    /// Any range of floors as one type.
    pub fn range(floors: impl RangeBounds<u32>) -> RangeInclusive<u32> {
        let first = match floors.start_bound() {
            Bound::Included(&first) => Some(first),
            Bound::Excluded(before) => before.checked_add(1),
            Bound::Unbounded => Some(0),
        };
        let last = match floors.end_bound() {
            Bound::Included(&last) => Some(last),
            Bound::Excluded(after) => after.checked_sub(1),
            Bound::Unbounded => Some(u32::MAX),
        };
        let (first, last) = first.zip(last).unwrap_or((1, 0));
        first..=last
    }

    /// The recipe of `floor`.
    pub fn recipe(&self, floor: u32) -> &Recipe {
        let own = self
            .ranges
            .iter()
            .rfind(|(range, _)| range.contains(&floor));
        own.map_or(&self.rest, |(_, recipe)| recipe)
    }

    /// Makes one floor of the dungeon of `seed`. That takes about as long as the floor and the top
    /// floor together, however deep it is.
    ///
    /// # Errors
    ///
    /// As [`Recipe::generate`], for the recipe of this floor or of the top floor.
    pub fn generate(&self, seed: u64, floor: u32) -> Result<Map, Error> {
        self.generate_between(seed, floor, Stairs::default())
    }

    /// As [`Floors::generate`], to fit between floors that exist already, such as saved or
    /// hand-drawn ones. Stairs that lie off this floor move to the nearest tile inside its rim.
    ///
    /// # Errors
    ///
    /// As [`Floors::generate`].
    pub fn generate_between(&self, seed: u64, floor: u32, stairs: Stairs) -> Result<Map, Error> {
        Ok(Map::checked(
            self.draft(seed, floor, stairs, false)?.layout,
            seed,
            floor,
        ))
    }

    /// Makes the same map as [`Floors::generate_between`], with a replay of how it was made.
    ///
    /// # Errors
    ///
    /// As [`Floors::generate`].
    pub fn record_between(
        &self,
        seed: u64,
        floor: u32,
        stairs: Stairs,
    ) -> Result<(Map, Replay), Error> {
        let (layout, replay) = self.draft(seed, floor, stairs, true)?.into_recorded();
        Ok((Map::checked(layout, seed, floor), replay))
    }

    fn draft(&self, seed: u64, floor: u32, stairs: Stairs, record: bool) -> Result<Draft, Error> {
        let recipe = self.recipe(floor);
        Layout::check_size(recipe.size)?;
        let below = stairs
            .below
            .or_else(|| self.pinned_start(seed, floor.checked_add(1)?));
        let below = below.map(|pos| onto(recipe.size, pos));
        let has_open_start = movable_ends(recipe).is_some_and(|ends| ends.start == End::Farthest);
        let above = (floor > 0 && has_open_start).then(|| {
            let known = stairs.above.or_else(|| self.cornered(seed, floor - 1));
            known.map_or_else(|| self.stairs_into(seed, floor), Ok)
        });
        let above = above.transpose()?.map(|pos| onto(recipe.size, pos));
        let Some(start) = above.filter(|_| is_open(recipe)) else {
            return self.with_own_ends(seed, floor, Stairs { above, below }, record);
        };
        // Stairs that the floor below has pinned give way if they leave no walk.
        let is_apart = |&goal: &IVec2| {
            if stairs.below.is_some() {
                goal != start
            } else {
                are_apart(recipe, start, goal)
            }
        };
        let goal = below
            .filter(is_apart)
            .or_else(|| self.cornered(seed, floor).filter(is_apart))
            .unwrap_or_else(|| self.stairs_out_of(seed, floor, start));
        self.crossing(floor, start, goal)?
            .recording(record)
            .finish(floor_seed(seed, floor))
    }

    fn crossing(&self, floor: u32, start: IVec2, goal: IVec2) -> Result<Runner, Error> {
        let ends = Ends::at([Some(start), Some(goal)]);
        Ok(Runner::with_ends(self.recipe(floor), Some(ends))?
            .on_floor(floor)
            .crossing())
    }

    /// The corner that the goal of `floor` moves to, if its usual stairs leave its vaults no room.
    /// Only the usual stairs are asked, so that no floor depends on more than the one above.
    fn cornered(&self, seed: u64, floor: u32) -> Option<IVec2> {
        let recipe = self.recipe(floor);
        let bulks = recipe.steps.iter().map(|step| step.contract().bulk as u64);
        let is_crowded =
            bulks.fold(0, u64::saturating_add) > recipe.size.as_u64vec2().element_product() / 8;
        if floor == 0 || !is_crowded || !is_open(recipe) {
            return None;
        }
        Layout::check_size(recipe.size).ok()?;
        let start = onto(recipe.size, self.stairs_into(seed, floor).ok()?);
        let goal = self.stairs_out_of(seed, floor, start);
        let runner = self.crossing(floor, start, goal).ok()?;
        runner.finish(floor_seed(seed, floor)).err()?;
        let size = self.shared_size(floor).as_ivec2();
        Some(IVec2::select(goal.cmplt(size / 2), IVec2::ONE, size - 2).clamp(IVec2::ZERO, size - 1))
    }

    /// The top floor, or one whose recipe pins an end: the recipe's own map, unless an end that it
    /// leaves open has to move to meet a neighbour.
    fn with_own_ends(
        &self,
        seed: u64,
        floor: u32,
        stairs: Stairs,
        record: bool,
    ) -> Result<Draft, Error> {
        let recipe = self.recipe(floor);
        let run = |ends, goal_area| {
            let runner = Runner::with_ends(recipe, ends)?
                .on_floor(floor)
                .recording(record);
            runner.ending_in(goal_area).finish(floor_seed(seed, floor))
        };
        let draft = match self.side_for_goal_room(seed, floor) {
            Some(side) => run(None, Some(side)).or_else(|_| run(None, None))?,
            None => run(None, None)?,
        };
        let (Some(own), Some((start, goal))) = (movable_ends(recipe), draft.ends) else {
            return Ok(draft);
        };
        let shared = self.shared_size(floor);
        let inside = goal.min(shared.as_ivec2() - 2).max(IVec2::ZERO);
        let below = stairs
            .below
            .unwrap_or(IVec2::select(shared.cmplt(recipe.size), inside, goal));
        let meet = |end: &End, own: IVec2, wanted: Option<IVec2>, other: Option<IVec2>| {
            let moves = |&to: &IVec2| {
                *end == End::Farthest
                    && to != own
                    && other.is_none_or(|other| are_apart(recipe, to, other))
            };
            wanted.filter(moves).map_or(end.clone(), End::At)
        };
        let ends = Ends {
            start: meet(
                &own.start,
                start,
                stairs.above,
                Some(goal).filter(|&goal| own.goal.label().is_none() || stairs.above == Some(goal)),
            ),
            goal: meet(
                &own.goal,
                goal,
                Some(below),
                Some(start).filter(|_| own.start != End::Farthest),
            ),
        };
        if ends == own {
            return Ok(draft);
        }
        if own.goal.label().is_none() {
            return run(Some(ends), None);
        }
        // The floor below counts on the goal staying where it is.
        Ok(run(Some(ends), Some(TileRect::tile(goal))).unwrap_or(draft))
    }

    /// Where a goal's room should lie if the start is open: floors take turns, so that each is a crossing.
    fn side_for_goal_room(&self, seed: u64, floor: u32) -> Option<TileRect> {
        let recipe = self.recipe(floor);
        movable_ends(recipe)
            .filter(|ends| floor > 0 && ends.start == End::Farthest)?
            .goal
            .label()?;
        let (_, top) = self
            .with_own_ends(seed, 0, Stairs::default(), false)
            .ok()?
            .ends?;
        let (size, axis) = (
            recipe.size.as_ivec2(),
            usize::from(recipe.size.y > recipe.size.x),
        );
        let mut side = TileRect::new(IVec2::ZERO, size);
        if (top[axis] < size[axis] / 2) == floor.is_multiple_of(2) {
            side.max[axis] = size[axis] / 3;
        } else {
            side.min[axis] = size[axis] * 2 / 3;
        }
        Some(side)
    }

    /// The start of `floor`, if its recipe pins that and differs from the one above.
    fn pinned_start(&self, seed: u64, floor: u32) -> Option<IVec2> {
        let recipe = self.recipe(floor);
        let is_pinned = movable_ends(recipe).is_none_or(|ends| ends.start != End::Farthest);
        if !is_pinned || recipe == self.recipe(floor - 1) {
            return None;
        }
        Some(
            Runner::new(recipe)
                .ok()?
                .on_floor(floor)
                .finish(floor_seed(seed, floor))
                .ok()?
                .ends?
                .0,
        )
    }

    /// The usual goal of the floor above `floor`. Only the nearest floor with ends of its own is made.
    fn stairs_into(&self, seed: u64, floor: u32) -> Result<IVec2, Error> {
        let anchors = self
            .lasts()
            .chain([floor - 1])
            .filter(|&above| above < floor && !is_open(self.recipe(above)));
        let anchor = anchors.max().unwrap_or(0);
        let made = self.with_own_ends(seed, anchor, Stairs::default(), false)?;
        let (_, mut stairs) = made.ends.expect("a checked layout has its ends");
        let mut above = anchor + 1;
        while above < floor {
            // Among floors of one size, stairs are back on the same side after every second one.
            let alike = self.last_alike(above).min(floor) - above;
            above += alike.saturating_sub(1) & !1;
            stairs = self.stairs_out_of(seed, above, onto(self.recipe(above).size, stairs));
            above += 1;
        }
        Ok(stairs)
    }

    /// The floors below which the recipe may change.
    fn lasts(&self) -> impl Iterator<Item = u32> {
        let ranges = self.ranges.iter();
        ranges.flat_map(|(range, _)| [range.start().wrapping_sub(1), *range.end()])
    }

    /// The last floor from `floor` on that is sure to have the same recipe.
    fn last_alike(&self, floor: u32) -> u32 {
        self.lasts()
            .filter(|&last| last >= floor)
            .min()
            .unwrap_or(u32::MAX)
    }

    /// The goal of a lower floor. It lies in the part that the floor below has too, in the quarter
    /// of its longer side that is farthest from `start`, which makes every floor a crossing.
    fn stairs_out_of(&self, seed: u64, floor: u32, start: IVec2) -> IVec2 {
        let size = self.shared_size(floor);
        // On a junction, stairs keep a maze perfect.
        let junctions = Junctions::of(size);
        let axis = usize::from(size.y > size.x);
        let mut area = junctions.bounds();
        let quarter = (area.max[axis] / 4).max(1);
        if start[axis] < size[axis] as i32 / 2 {
            area.min[axis] = area.max[axis] - quarter;
        } else {
            area.max[axis] = quarter;
        }
        let junction = Rng::stream(seed, "stairs", floor.into()).position(area);
        junctions
            .tile(junction)
            .clamp(IVec2::ZERO, size.as_ivec2() - 1)
    }

    /// The part of `floor` that the floor below has too. A size that gives no map is left for its
    /// own floor to refuse.
    fn shared_size(&self, floor: u32) -> UVec2 {
        let sizes = [floor, floor.saturating_add(1)].map(|floor| self.recipe(floor).size);
        let sizes = sizes
            .into_iter()
            .filter(|&size| Layout::check_size(size).is_ok());
        sizes.reduce(UVec2::min).unwrap_or(UVec2::ONE)
    }
}

/// `pos` if it is on a map of `size`, and else the nearest tile inside the rim.
fn onto(size: UVec2, pos: IVec2) -> IVec2 {
    if pos.as_uvec2().cmplt(size).all() {
        return pos;
    }
    pos.max(IVec2::ONE)
        .min(size.as_ivec2() - 2)
        .max(IVec2::ZERO)
}

/// Whether the recipe leaves both ends open.
fn is_open(recipe: &Recipe) -> bool {
    movable_ends(recipe) == Some(Ends::FARTHEST)
}

/// The recipe's ends, unless a plan or a custom step has the say.
fn movable_ends(recipe: &Recipe) -> Option<Ends> {
    recipe.ends().filter(|_| !is_planned(&recipe.steps))
}

/// Whether stairs at `a` and `b` leave some of the map between them.
fn are_apart(recipe: &Recipe, a: IVec2, b: IVec2) -> bool {
    a.chebyshev_distance(b) > recipe.size.max_element() / 4
}

fn floor_seed(seed: u64, floor: u32) -> u64 {
    if floor == 0 {
        seed
    } else {
        Rng::stream(seed, "floor", floor.into()).bits()
    }
}
