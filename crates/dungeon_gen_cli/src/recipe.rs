//! The recipe that the arguments ask for.

use std::path::Path;

use dungeon_gen::{
    Recipe, Step,
    steps::{Ends, Locks, MazeMethod},
};

use crate::{
    Failure,
    args::{self, Changes, Method},
    input,
};

/// A preset by its name, or else a file.
pub fn load(source: &Path) -> Result<Recipe, Failure> {
    let name = source.to_string_lossy();
    let is_file = name == "-" || name.contains(['.', '/', '\\']) || source.is_file();
    if is_file && !Recipe::PRESETS.contains(&&*name) {
        input::recipe(source)
    } else {
        preset(&name)
    }
}

pub fn preset(name: &str) -> Result<Recipe, Failure> {
    Recipe::preset(name).map_err(|error| {
        let likeness = |preset| strsim::jaro(&name.to_lowercase(), preset);
        let scores = Recipe::PRESETS.map(|preset| (likeness(preset), preset));
        // The same bar as clap sets for a misspelt flag.
        let close = scores.into_iter().filter(|&(score, _)| score > 0.7);
        Failure::Usage(match close.max_by(|a, b| a.0.total_cmp(&b.0)) {
            Some((_, preset)) => format!("{error}. Did you mean `{preset}`?"),
            None => error.to_string(),
        })
    })
}

impl Changes {
    pub fn apply(&self, mut recipe: Recipe) -> Result<Recipe, Failure> {
        let needs = [
            (self.rule.is_some(), "--rule", "automaton"),
            (self.no_rim, "--no-rim", "rim"),
            (self.method.is_some(), "--method", "maze"),
        ];
        let names: Vec<_> = recipe.steps.iter().map(Step::name).collect();
        for (given, flag, step) in needs {
            if given && !names.contains(&step) {
                return Err(Failure::Usage(format!(
                    "{flag} does not apply: the recipe has no `{step}` step, only {}",
                    names.join(", ")
                )));
            }
        }

        recipe.size = self.size.unwrap_or(recipe.size);
        if self.no_rim {
            recipe.steps.retain(|step| *step != Step::Rim);
        }
        for step in &mut recipe.steps {
            match step {
                Step::Automaton(step) => step.rule = self.rule.unwrap_or(step.rule),
                Step::Maze(step) => step.method = self.method.map_or(step.method, Into::into),
                _ => {}
            }
        }
        if let Some(count) = self.locks {
            set_locks(&mut recipe.steps, Locks { count });
        }
        Ok(match self.ends {
            Some(args::Ends::Farthest) => recipe.with_ends(Ends::FARTHEST),
            Some(args::Ends::Edges) => recipe.with_ends(Ends::EDGES),
            None => recipe,
        })
    }
}

/// Locks go after all digging, and before the spawn points that would take their tiles.
fn set_locks(steps: &mut Vec<Step>, locks: Locks) {
    if let Some(own) = steps.iter_mut().find(|step| matches!(step, Step::Locks(_))) {
        *own = locks.into();
        return;
    }
    let furnishes = |step: &&Step| matches!(step, Step::Spawns(_) | Step::Doors(_));
    let dug = steps.len() - steps.iter().rev().take_while(furnishes).count();
    let spawns = (dug..steps.len()).find(|&place| matches!(steps[place], Step::Spawns(_)));
    steps.insert(spawns.unwrap_or(steps.len()), locks.into());
}

impl From<Method> for MazeMethod {
    fn from(method: Method) -> Self {
        match method {
            Method::Dig => Self::Dig,
            Method::Uniform => Self::Uniform,
            Method::Backtrack => Self::Backtrack,
        }
    }
}
