//! Running a recipe's steps. It knows each step only by its contract.

use glam::UVec2;

use crate::{
    MAX_STEPS,
    draft::{Draft, Recorder, Zoom},
    error::{Error, StepError},
    level::{Layout, check},
    recipe::Recipe,
    rng::Rng,
    steps::{Ends, EndsUse, Scale, Step},
};

pub(super) struct Runner {
    size: UVec2,
    /// With the ends spelt out.
    steps: Vec<Step>,
    records: bool,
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
        let has_ends = recipe.steps.iter().any(places_ends);
        let Recipe { size, steps } = match ends.or((!has_ends).then_some(Ends::FARTHEST)) {
            Some(ends) => recipe.clone().with_ends(ends),
            None => recipe.clone(),
        };
        Ok(Self {
            size,
            steps,
            records: false,
        })
    }

    pub fn recording(self, records: bool) -> Self {
        Self { records, ..self }
    }

    /// Runs the steps up to the first called `name`, and checks nothing.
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
        Ok(self.run(seed)?.0)
    }

    /// Runs all steps and checks the result.
    pub fn finish(&self, seed: u64) -> Result<Draft, Error> {
        let (draft, locks_disturbed) = self.run(seed)?;
        check::features(&draft)?;
        if draft.is_known_connected() {
            debug_assert_eq!(check::connected(&draft), Ok(()));
        } else {
            check::connected(&draft)?;
        }
        if locks_disturbed {
            check::keys_can_be_fetched(&draft)?;
            check::locks_are_needed(&draft)?;
        }
        Ok(draft)
    }

    /// Also says whether a wall may have moved since the locks were placed. Until then they are
    /// right by construction.
    fn run(&self, seed: u64) -> Result<(Draft, bool), Error> {
        let mut draft = Draft::new(self.size, self.zoom(), self.records.then(Recorder::new));
        let mut locks_disturbed = false;
        for (place, step) in self.steps.iter().enumerate() {
            let mut rng = Rng::stream(seed, step.name(), self.namesakes(place) as u64);
            if let Err(cause) = step.run(&mut draft, &mut rng) {
                return Err(self.blame(place, cause, &draft));
            }
            locks_disturbed |= step.contract().moves_walls && !draft.locks.is_empty();
            if let Some(recorder) = &mut draft.recorder {
                recorder.end_stage(step.name(), &draft.layout);
            }
        }
        Ok((draft, locks_disturbed))
    }

    /// The magnification that thin walls call for, if every step until then can work on a small
    /// draft.
    fn zoom(&self) -> Option<Zoom> {
        let mut has_thin_walls = false;
        for step in &self.steps {
            match step.contract().scale {
                Scale::ThinWalls => has_thin_walls = true,
                Scale::Any => {}
                Scale::Magnifies(factor) if has_thin_walls => return Zoom::new(self.size, factor),
                Scale::Magnifies(_) | Scale::Fixed => break,
            }
        }
        None
    }

    /// How many steps of the same name come before the one at `place`.
    fn namesakes(&self, place: usize) -> usize {
        let name = self.steps[place].name();
        self.steps[..place]
            .iter()
            .filter(|other| other.name() == name)
            .count()
    }

    fn blame(&self, place: usize, cause: StepError, draft: &Draft) -> Error {
        // A lack of floor shows when the ends are placed, but is the generator's doing.
        let lacked_floor = places_ends(&self.steps[place]) && draft.free_floor().count() < 2;
        let mut suspects = (0..place).rev().filter(|_| lacked_floor);
        let culprit =
            suspects.find_map(|place| Some((place, self.steps[place].contract().why_no_floor()?)));
        let (place, cause) = culprit.unwrap_or((place, cause));
        Error::Step {
            step: self.steps[place].name().to_owned(),
            earlier: self.namesakes(place),
            cause,
        }
    }
}

fn places_ends(step: &Step) -> bool {
    step.contract().ends == EndsUse::Places
}
