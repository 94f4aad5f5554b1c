//! Keeps a job of trials running for whatever the recipe is now.

use bevy_egui::egui::Ui;

use crate::{
    host::Trials,
    model::trials::{Job, Trial},
    widgets::RED,
};

/// A recipe that is being dragged changes in every frame, and starting a worker is not free.
const SECONDS_AT_REST: f64 = 0.15;

#[derive(Default)]
pub struct Background {
    /// With the time since which it has been wanted.
    job: Option<(Job, f64)>,
    trials: Option<Result<Trials, String>>,
}

impl Background {
    /// Says whether `job` is another than before, so that earlier results are out of date.
    pub fn follow(&mut self, ui: &Ui, job: Job) -> bool {
        let now = ui.input(|input| input.time);
        let Some((_, since)) = self.job.as_ref().filter(|old| old.0 == job) else {
            (self.job, self.trials) = (Some((job, now)), None);
            return true;
        };
        if now - since > SECONDS_AT_REST {
            self.trials.get_or_insert_with(|| Trials::start(job));
        }
        false
    }

    /// The trials that have finished since the last call. If the job has crashed, it says so.
    pub fn finished(&mut self, ui: &mut Ui) -> Vec<Trial> {
        let finished = match &mut self.trials {
            None => Ok(Vec::new()),
            Some(Ok(trials)) => trials.finished(),
            Some(Err(cause)) => Err(cause.clone()),
        };
        finished.unwrap_or_else(|cause| {
            ui.colored_label(RED, format!("The seeds cannot be tried: {cause}"));
            Vec::new()
        })
    }
}
