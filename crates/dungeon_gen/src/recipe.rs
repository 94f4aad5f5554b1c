//! A size and a list of steps, and running them.

use glam::UVec2;

use crate::{
    Draft, Error, Layout, MAX_STEPS, Map, Replay, Rng, Step, check, floors,
    replay::Recorder,
    steps::{End, Ends, Zoom},
};

/// How to make a map: plain data that can be edited, stored and used with any seed.
///
/// Start from a preset such as [`Recipe::labyrinth`], or from [`Recipe::new`].
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "reflect", derive(bevy_reflect::Reflect))]
pub struct Recipe {
    /// Width and height in tiles, the rim included.
    pub size: UVec2,
    /// What is done to the solid rock, in order. Without an [`Ends`] step, start and goal go to a
    /// farthest pair just before the first step that needs them, or last of all.
    pub steps: Vec<Step>,
}

impl Default for Recipe {
    /// The labyrinth.
    fn default() -> Self {
        Self::labyrinth()
    }
}

impl Recipe {
    /// The size of the presets.
    pub const DEFAULT_SIZE: UVec2 = UVec2::new(80, 50);

    /// A recipe with no steps yet.
    pub fn new(width: u32, height: u32) -> Self {
        Self {
            size: UVec2::new(width, height),
            steps: Vec::new(),
        }
    }

    /// Sets the size in tiles.
    #[must_use]
    pub fn with_size(mut self, width: u32, height: u32) -> Self {
        self.size = UVec2::new(width, height);
        self
    }

    /// Adds a built-in step, or one of [your own](crate::CustomStep), at the end.
    #[must_use]
    pub fn with_step(mut self, step: impl Into<Step>) -> Self {
        self.steps.push(step.into());
        self
    }

    /// Says where start and goal go, in place of what the recipe said before.
    #[must_use]
    pub fn with_ends(mut self, ends: Ends) -> Self {
        // A vault keeps clear of an end that is already there, but not the other way round.
        let is_pinned = ends != Ends::FARTHEST;
        let place = self.steps.iter().position(|step| match step {
            Step::Ends(_) | Step::Locks(_) | Step::Spawns(_) => true,
            Step::Vaults(_) => is_pinned,
            _ => false,
        });
        self.steps.retain(|step| !matches!(step, Step::Ends(_)));
        self.steps
            .insert(place.unwrap_or(self.steps.len()), ends.into());
        self
    }

    /// Makes the map of `seed`.
    ///
    /// # Errors
    ///
    /// If the size or a parameter is out of range, or the steps do not lead to a valid [`Map`].
    pub fn generate(&self, seed: u64) -> Result<Map, Error> {
        self.generate_floor(seed, 0)
    }

    /// Makes one floor of the dungeon of `seed`. Floor 0 is the map of [`Recipe::generate`], and
    /// every other starts where the floor above has its goal. Any floor takes about as long as two
    /// maps, however deep it is.
    ///
    /// # Errors
    ///
    /// As [`Recipe::generate`].
    pub fn generate_floor(&self, seed: u64, floor: u32) -> Result<Map, Error> {
        let draft = self.finish(seed, floor, None)?;
        Ok(Map::checked(draft.layout, seed, floor))
    }

    /// Makes the same map as [`Recipe::generate_floor`], with a replay of how it was made.
    ///
    /// # Errors
    ///
    /// As [`Recipe::generate`].
    pub fn record(&self, seed: u64, floor: u32) -> Result<(Map, Replay), Error> {
        let draft = self.finish(seed, floor, Some(Recorder::new()))?;
        let replay = self.replay_of(draft.recorder);
        Ok((Map::checked(draft.layout, seed, floor), replay))
    }

    /// The draft as the first step called `step` leaves it, unchecked.
    ///
    /// # Errors
    ///
    /// If there is no such step, or a step up to it fails.
    pub fn generate_until(&self, seed: u64, step: &str) -> Result<Layout, Error> {
        Ok(self.stop_after(seed, step, None)?.layout)
    }

    /// As [`Recipe::generate_until`], with a replay of the steps that ran.
    ///
    /// # Errors
    ///
    /// As [`Recipe::generate_until`].
    pub fn record_until(&self, seed: u64, step: &str) -> Result<(Layout, Replay), Error> {
        let draft = self.stop_after(seed, step, Some(Recorder::new()))?;
        Ok((draft.layout, self.replay_of(draft.recorder)))
    }

    fn replay_of(&self, recorder: Option<Recorder>) -> Replay {
        recorder.expect("the draft was given one").finish(self.size)
    }

    /// The steps as they will run, with the ends spelt out.
    fn plan(&self) -> Result<Vec<Step>, Error> {
        Layout::check_size(self.size)?;
        if !(1..=MAX_STEPS).contains(&self.steps.len()) {
            return Err(Error::StepCount(self.steps.len()));
        }
        let has_ends = self.steps.iter().any(|step| matches!(step, Step::Ends(_)));
        let recipe = self.clone();
        Ok(if has_ends {
            recipe.steps
        } else {
            recipe.with_ends(Ends::FARTHEST).steps
        })
    }

    fn stop_after(
        &self,
        seed: u64,
        name: &str,
        recorder: Option<Recorder>,
    ) -> Result<Draft, Error> {
        let plan = self.plan()?;
        let Some(last) = plan.iter().position(|step| step.name() == name) else {
            return Err(Error::UnknownStep {
                name: name.to_owned(),
                steps: plan.iter().map(|step| step.name().to_owned()).collect(),
            });
        };
        self.run(&plan, last + 1, seed, recorder)
    }

    /// Runs all steps and checks the result.
    fn finish(&self, seed: u64, floor: u32, recorder: Option<Recorder>) -> Result<Draft, Error> {
        let mut plan = self.plan()?;
        let mut seed = seed;
        if floor > 0 {
            let first_stairs = self.generate(seed)?.goal();
            let stairs = |floor| End::At(floors::stairs(self.size, seed, first_stairs, floor));
            let (start, goal) = (stairs(floor - 1), stairs(floor));
            plan = self.clone().with_ends(Ends { start, goal }).steps;
            seed = Rng::stream(seed, "floor", floor.into()).bits();
        }
        let draft = self.run(&plan, plan.len(), seed, recorder)?;
        check::features(&draft)?;
        if draft.connected {
            debug_assert_eq!(check::connected(&draft), Ok(()));
        } else {
            check::connected(&draft)?;
        }
        // Locks are right by construction until a later step moves a wall.
        let moves_no_wall = |step: &&Step| matches!(step, Step::Spawns(_) | Step::Doors(_));
        let last_to_dig = plan.iter().rfind(|step| !moves_no_wall(step));
        if !matches!(last_to_dig, Some(Step::Locks(_))) {
            check::keys_can_be_fetched(&draft)?;
            check::locks_are_needed(&draft)?;
        }
        Ok(draft)
    }

    /// Runs the first `count` steps of `plan`.
    fn run(
        &self,
        plan: &[Step],
        count: usize,
        seed: u64,
        recorder: Option<Recorder>,
    ) -> Result<Draft, Error> {
        let mut draft = Draft::new(
            self.size,
            Zoom::planned(self.size, &plan[..count]),
            recorder,
        );
        let namesakes = |place: usize| {
            let earlier = plan[..place].iter();
            earlier
                .filter(|other| other.name() == plan[place].name())
                .count()
        };
        for (place, step) in plan[..count].iter().enumerate() {
            let name = step.name();
            let mut rng = Rng::stream(seed, name, namesakes(place) as u64);
            if let Err(cause) = step.run(&mut draft, &mut rng) {
                // A lack of floor shows when the ends are placed, but is the generator's doing.
                let lacked_floor = matches!(step, Step::Ends(_)) && draft.free_floor().count() < 2;
                let mut suspects = (0..place).rev().filter(|_| lacked_floor);
                let culprit = suspects.find_map(|place| Some((place, plan[place].why_no_floor()?)));
                let (place, cause) = culprit.unwrap_or((place, cause));
                return Err(Error::Step {
                    step: plan[place].name().to_owned(),
                    earlier: namesakes(place),
                    cause,
                });
            }
            if let Some(recorder) = &mut draft.recorder {
                recorder.end_stage(name, &draft.layout);
            }
        }
        Ok(draft)
    }
}
