//! A dungeon of many floors, and where the stairs between them lie.

use std::ops::{Bound, RangeBounds, RangeInclusive};

use glam::{IVec2, UVec2};

use super::runner::Runner;
use crate::{
    draft::{Draft, Replay},
    error::Error,
    grid::Junctions,
    level::{Layout, Map},
    recipe::Recipe,
    rng::Rng,
    steps::{End, Ends, Step},
};

/// A recipe for each floor of a dungeon. Every floor starts on the tile where the one above has its
/// goal, whatever their recipes and sizes.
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
        let below = stairs.below.map(|pos| onto(recipe.size, pos));
        if floor == 0 {
            return self.top_floor(seed, below, record);
        }
        let above = stairs
            .above
            .map_or_else(|| self.stairs_into(seed, floor), Ok)?;
        let start = onto(recipe.size, above);
        let goal = below.filter(|&below| below != start);
        let goal = goal.unwrap_or_else(|| self.stairs_out_of(seed, floor, start));
        let ends = Ends {
            start: End::At(start),
            goal: End::At(goal),
        };
        let runner = Runner::with_ends(recipe, Some(ends))?.recording(record);
        runner.finish(Rng::stream(seed, "floor", floor.into()).bits())
    }

    /// The recipe's own map, unless that leaves its goal where the floor below cannot start.
    fn top_floor(&self, seed: u64, below: Option<IVec2>, record: bool) -> Result<Draft, Error> {
        let recipe = self.recipe(0);
        let draft = Runner::new(recipe)?.recording(record).finish(seed)?;
        let (_, own) = draft.ends.expect("a checked layout has its ends");
        let shared = self.shared_size(0);
        let inside = own.min(shared.as_ivec2() - 2).max(IVec2::ZERO);
        let goal = below.unwrap_or(IVec2::select(shared.cmplt(recipe.size), inside, own));
        let ends = ends_of(recipe);
        if goal == own || ends.goal != End::Farthest {
            return Ok(draft);
        }
        let ends = Ends {
            goal: End::At(goal),
            ..ends
        };
        Runner::with_ends(recipe, Some(ends))?
            .recording(record)
            .finish(seed)
    }

    /// The goal of the floor above `floor`, for which only the top floor has to be made.
    fn stairs_into(&self, seed: u64, floor: u32) -> Result<IVec2, Error> {
        let mut stairs = self.generate(seed, 0)?.goal();
        let mut above = 1;
        while above < floor {
            // Among floors of one size, stairs are back on the same side after every second one.
            let alike = self.last_alike(above).min(floor) - above;
            above += alike.saturating_sub(1) & !1;
            stairs = self.stairs_out_of(seed, above, onto(self.recipe(above).size, stairs));
            above += 1;
        }
        Ok(stairs)
    }

    /// The last floor from `floor` on that is sure to have the same recipe.
    fn last_alike(&self, floor: u32) -> u32 {
        let ranges = self.ranges.iter().map(|(range, _)| range);
        let lasts = ranges.flat_map(|range| [range.start().wrapping_sub(1), *range.end()]);
        lasts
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

fn ends_of(recipe: &Recipe) -> Ends {
    let own = recipe.steps.iter().find_map(|step| match step {
        Step::Ends(ends) => Some(*ends),
        _ => None,
    });
    own.unwrap_or_default()
}
