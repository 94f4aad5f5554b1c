//! Running a recipe's steps until a layout keeps all their promises. It knows each step only by its
//! contract.

use glam::UVec2;

use super::{Recipe, order};
use crate::{
    MAX_LAYOUTS, MAX_SPAWNS, MAX_STEPS, MAX_TERRAINS,
    draft::{Brief, Draft, Recorder, Zoom, too_many_spawns},
    error::{Error, Flaw, StepError},
    grid::TileRect,
    level::{Layout, Terrain, check},
    rng::Rng,
    steps::{Amount, Ends, EndsUse, Scale, Step, Turn, is_stroll, lengthen_walk},
};

/// A smaller map may have no room for a generator's floor, or for a long walk between two given stairs.
const AMPLE_SIDE: u32 = 16;

pub(super) struct Runner {
    size: UVec2,
    /// With the ends spelt out.
    steps: Vec<Step>,
    /// Whether the recipe itself has no step for them.
    adds_ends: bool,
    records: bool,
    /// Whether the ends are stairs that the recipe did not choose, so that the walk must be long.
    is_crossing: bool,
    brief: Brief,
    /// Only layouts with their goal in here will do.
    goal_area: Option<TileRect>,
}

/// One try at a map.
struct Attempt<'a> {
    seed: u64,
    /// Places in the recipe.
    order: &'a [usize],
    is_first: bool,
}

struct Failure {
    error: Error,
    /// Whether another layout may do better.
    is_unlucky: bool,
}

impl Runner {
    pub fn new(recipe: &Recipe) -> Result<Self, Error> {
        Self::with_ends(recipe, None)
    }

    /// With `ends`, if given, in place of the recipe's own.
    pub fn with_ends(recipe: &Recipe, ends: Option<Ends>) -> Result<Self, Error> {
        Layout::check_size(recipe.size)?;
        if !(1..=MAX_STEPS).contains(&recipe.steps.len()) {
            return Err(Error::StepCount(recipe.steps.len()));
        }
        order::check(&recipe.steps)?;
        let has_ends = recipe.steps.iter().any(places_ends);
        check_terrain(&recipe.terrain)?;
        let Recipe {
            size,
            steps,
            terrain,
        } = match ends.or_else(|| recipe.ends().filter(|_| !has_ends)) {
            Some(ends) => recipe.clone().with_ends(ends),
            None => recipe.clone(),
        };
        let runner = Self {
            brief: Brief {
                terrains: terrain.into(),
                ..brief(&steps)
            },
            goal_area: None,
            size,
            steps,
            adds_ends: !has_ends,
            records: false,
            is_crossing: false,
        };
        runner.check_spawn_count(None)?;
        Ok(runner)
    }

    pub fn recording(self, records: bool) -> Self {
        Self { records, ..self }
    }

    pub fn on_floor(mut self, floor: u32) -> Self {
        self.brief.floor = floor;
        self
    }

    pub fn ending_in(self, goal_area: Option<TileRect>) -> Self {
        Self { goal_area, ..self }
    }

    pub fn crossing(self) -> Self {
        Self {
            is_crossing: self.size.min_element() >= AMPLE_SIDE,
            ..self
        }
    }

    /// Runs the steps of the first layout up to the first called `name`, and checks nothing.
    pub fn stop_after(mut self, seed: u64, name: &str) -> Result<Draft, Error> {
        let Some(last) = self.steps.iter().position(|step| step.name() == name) else {
            return Err(Error::UnknownStep {
                name: name.to_owned(),
                steps: self
                    .steps
                    .iter()
                    .map(|step| step.name().to_owned())
                    .collect(),
            });
        };
        self.steps.truncate(last + 1);
        let attempt = Attempt {
            seed,
            order: &self.first_order(),
            is_first: true,
        };
        self.run(&attempt).map_err(|failure| failure.error)
    }

    /// The first layout of `seed` that passes every check.
    pub fn finish(&self, seed: u64) -> Result<Draft, Error> {
        let first = self.first_order();
        let (mut tidy, mut failures) = (Vec::new(), Vec::new());
        let budget = ((1 << 25) / self.size.element_product()).clamp(8, MAX_LAYOUTS);
        for layout in 0..budget {
            if layout == 1 {
                tidy = order::tidied(&self.steps, &first);
            }
            // Where the order was at fault, the same rock gets a second chance.
            let is_new = layout > 1 || layout == 1 && tidy == first;
            let attempt = Attempt {
                seed: if is_new {
                    Rng::stream(seed, "layout", layout.into()).bits()
                } else {
                    seed
                },
                order: if layout == 0 { &first } else { &tidy },
                is_first: layout == 0,
            };
            match self.run(&attempt).and_then(|draft| self.check(draft)) {
                Ok(draft) => return Ok(draft),
                Err(failure) if failure.is_unlucky => failures.push(failure.error),
                Err(failure) => return Err(failure.error),
            }
        }
        Err(commonest(failures))
    }

    fn zoom(&self) -> Option<(usize, Zoom)> {
        let (place, factor) = order::magnifier(&self.steps)?;
        Some((place, Zoom::new(self.size, factor)?))
    }

    fn first_order(&self) -> Vec<usize> {
        order::as_written(&self.steps, self.zoom().map(|(place, _)| place))
    }

    fn run(&self, attempt: &Attempt) -> Result<Draft, Failure> {
        let zoom = self.zoom().map(|(_, zoom)| zoom);
        let mut draft = Draft::new(self.size, zoom, self.records.then(Recorder::new));
        draft.brief = self.brief.clone();
        if !attempt.is_first {
            draft.clearance = self.brief.width;
        }
        let last_to_dig = attempt.order.iter().rfind(|&&place| {
            let contract = self.steps[place].contract();
            contract.moves_walls
                && contract.turn != Turn::People
                && (attempt.is_first || contract.turn != Turn::Trim)
        });
        for &place in attempt.order {
            let step = &self.steps[place];
            let mut rng = Rng::stream(
                attempt.seed,
                step.name(),
                order::namesakes(&self.steps, place) as u64,
            );
            draft.promises.step = place;
            if let Err(cause) = step.run(&mut draft, &mut rng) {
                return Err(Failure {
                    error: self.blame(place, cause, &draft),
                    is_unlucky: draft.is_unlucky,
                });
            }
            if last_to_dig == Some(&place) {
                self.finish_digging(&mut draft, attempt.seed)?;
            }
            if attempt.order.last() == Some(&place) {
                draft.add_last_touches();
            }
            if let Some(recorder) = &mut draft.recorder {
                recorder.end_stage(step.name(), &draft.layout);
            }
        }
        Ok(draft)
    }

    /// Keeps by construction what a large map would hardly ever keep by luck.
    fn finish_digging(&self, draft: &mut Draft, seed: u64) -> Result<(), Failure> {
        let mut rng = Rng::stream(seed, "mend", 0);
        draft.mend(&mut rng);
        if self.is_crossing && draft.ends.is_some() {
            let what = "a walk of at least 60% of its longest between its stairs";
            draft.promises.step = self.steps.iter().position(places_ends).unwrap_or(0);
            if !is_stroll(draft) || lengthen_walk(draft, &mut rng) {
                draft.promises.kept(what, |draft| !is_stroll(draft));
                draft.mend(&mut rng);
            } else {
                draft.promises.owed(what, |_| false);
            }
        }
        self.check_spawn_count(Some(draft))
            .map_err(|error| Failure {
                error,
                is_unlucky: false,
            })
    }

    fn check(&self, mut draft: Draft) -> Result<Draft, Failure> {
        let unlucky = |error| Failure {
            error,
            is_unlucky: true,
        };
        let mut flaws = || {
            check::features(&draft)?;
            if draft.is_known_connected() {
                debug_assert_eq!(check::connected(&draft), Ok(()));
            } else {
                check::connected(&draft)?;
            }
            // The `locks` step's own are right by construction, until a wall moves.
            if draft.locks_held_at != Some(draft.promises.changes()) {
                check::keys_can_be_fetched(&draft)?;
                let may_be: Vec<_> = draft.locks.iter().map(|lock| lock.optional).collect();
                check::note_optional_locks(&mut draft.layout);
                if let Some(recorder) = &mut draft.recorder {
                    recorder.amend_locks(&draft.layout.locks);
                }
                if let Some((lock, _)) = draft
                    .locks
                    .iter()
                    .zip(may_be)
                    .find(|(lock, may_be)| lock.optional && !may_be)
                {
                    return Err(Flaw::LockNotNeeded(lock.key));
                }
            }
            if let Some((area, (_, goal))) = self.goal_area.zip(draft.ends)
                && !area.contains(goal)
            {
                return Err(Flaw::OffMap(goal));
            }
            Ok(())
        };
        flaws().map_err(|flaw| unlucky(Error::Invalid(flaw)))?;
        if let Some((place, what)) = draft.broken_promise() {
            let name = self.steps[place].name();
            let advice = format!(
                "the finished map does not have {what}; put `{name}` after the steps that dig, or use a larger size"
            );
            return Err(unlucky(order::blame(
                &self.steps,
                place,
                StepError::new("steps", advice),
            )));
        }
        Ok(draft)
    }

    /// Refuses too many spawn points before any is placed. Densities count once there is a `draft`.
    fn check_spawn_count(&self, draft: Option<&Draft>) -> Result<(), Error> {
        let mut count = 0;
        for (place, step) in self.steps.iter().enumerate() {
            count += match (step.contract().spawns, draft) {
                (Some(density @ Amount::Density(_)), Some(draft))
                    if draft.cell_count() > MAX_SPAWNS =>
                {
                    density.target(draft, &mut Rng::new(0)).unwrap_or(0) as u64
                }
                (amount, _) => amount.map_or(0, Amount::least).into(),
            };
            if count > MAX_SPAWNS as u64 {
                return Err(order::blame(&self.steps, place, too_many_spawns()));
            }
        }
        Ok(())
    }

    fn blame(&self, place: usize, cause: StepError, draft: &Draft) -> Error {
        // A lack of floor shows when the ends are placed, but is the generator's doing.
        let lacked_floor = places_ends(&self.steps[place]) && draft.free_floor().count() < 2;
        let mut suspects = (0..place).rev().filter(|_| lacked_floor);
        let culprit =
            suspects.find_map(|place| Some((place, self.steps[place].contract().why_no_floor()?)));
        let (mut place, mut cause) = culprit.unwrap_or((place, cause));
        if places_ends(&self.steps[place]) {
            if lacked_floor && cause.parameter == "size" && self.size.min_element() >= AMPLE_SIDE {
                let advice =
                    "the steps leave no floor; begin with one that digs, such as `rooms` or `maze`";
                cause = StepError::new("steps", advice);
            }
            // Nobody could find a step that they did not write.
            if self.adds_ends && cause.parameter == "steps" {
                place = place.checked_sub(1).unwrap_or(1).min(self.steps.len() - 1);
            }
        }
        order::blame(&self.steps, place, cause)
    }
}

fn check_terrain(kinds: &[Terrain]) -> Result<(), Error> {
    if kinds.len() > MAX_TERRAINS {
        return Err(Flaw::TooManyTerrains.into());
    }
    kinds
        .iter()
        .enumerate()
        .try_for_each(|(place, Terrain { name, cost, .. })| match cost {
            0 => Err(Error::Terrain(format!(
                "`{name:.64}` costs 0; use 1 to 255, or `blocks_walking`"
            ))),
            _ if kinds[..place].iter().any(|other| other.name == *name) => Err(Error::Terrain(
                format!("`{name:.64}` is declared twice; keep one"),
            )),
            _ => Ok(()),
        })
}

fn brief(steps: &[Step]) -> Brief {
    let mut brief = Brief::default();
    for step in steps {
        if let Scale::Magnifies(width) = step.contract().scale {
            brief.width = brief.width.max(width as i32);
        }
        if let Step::Ends(Ends { start, goal }) = step {
            brief.ends = [start, goal].map(|end| end.label().map(String::from));
        }
    }
    brief
}

pub(super) fn places_ends(step: &Step) -> bool {
    step.contract().ends == EndsUse::Places
}

/// The last error of the kind that most layouts failed with.
fn commonest(failures: Vec<Error>) -> Error {
    let is_alike = |a: &Error, b: &Error| match (a, b) {
        (
            Error::Step {
                step: a, cause: x, ..
            },
            Error::Step {
                step: b, cause: y, ..
            },
        ) => (a, x.parameter) == (b, y.parameter),
        (Error::Invalid(a), Error::Invalid(b)) => {
            std::mem::discriminant(a) == std::mem::discriminant(b)
        }
        _ => false,
    };
    let commonest = failures
        .iter()
        .max_by_key(|a| failures.iter().filter(|b| is_alike(a, b)).count());
    let mut error = commonest.expect("the budget is never 0").clone();
    if let Error::Step { cause, .. } = &mut error {
        cause.advice += &format!(" ({} layouts were tried)", failures.len());
    }
    error
}
