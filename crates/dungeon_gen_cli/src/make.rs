//! The `make` command.

use std::{
    io::{self, Write},
    sync::Once,
};

use dungeon_gen::{Error, Layout, Recipe, TileRect, UVec2};
use indicatif::ProgressBar;

use crate::{
    Failure, Level, Output,
    args::{Format, Make},
    progress, recipe,
    series::Series,
};

pub fn run(args: &Make) -> Result<(), Failure> {
    let output = Output::new(&args.output)?;
    if output.format == Format::Json && args.stop_after.is_some() {
        return Err(Failure::usage(
            "JSON holds finished maps only; leave out --stop-after, or choose another format",
        ));
    }
    if args.endless && matches!(output.format, Format::Json | Format::Gif) {
        return Err(Failure::usage(
            "a window of an endless world can be written as text, PNG or TMX",
        ));
    }
    let recipe = args.changes.apply(recipe::load(&args.recipe)?)?;
    let (seeds, floors) = (args.count.unwrap_or(1), args.floors.unwrap_or(1));
    let maps = u64::from(seeds) * u64::from(floors);
    let run = Run {
        args,
        recipe,
        output,
        first_seed: args.seed.map_or_else(random_seed, Ok)?,
        seed_told: Once::new(),
        bar: progress::bar(maps),
    };
    let label = |place| label(run.first_seed, floors, place);
    let series = Series {
        output: &run.output,
        maps,
        is_list: args.count.or(args.floors).is_some(),
        size: run.recipe.size,
        bar: &run.bar,
        label: &label,
        level: &|place| run.generate(label(place)),
    };
    series.write()
}

/// The seed and floor at a place in a series of dungeons.
pub fn label(first_seed: u64, floors: u32, place: u64) -> (u64, u32) {
    let floors = u64::from(floors);
    (
        first_seed.wrapping_add(place / floors),
        (place % floors) as u32,
    )
}

/// Short enough to type again.
fn random_seed() -> Result<u64, Failure> {
    let seed = getrandom::u32().map(u64::from);
    seed.map_err(|error| Failure::Failed(format!("no random seed ({error}); give --seed")))
}

struct Run<'a> {
    args: &'a Make,
    recipe: Recipe,
    output: Output<'a>,
    first_seed: u64,
    seed_told: Once,
    bar: ProgressBar,
}

impl Run<'_> {
    fn generate(&self, (seed, floor): (u64, u32)) -> Result<Level, Failure> {
        let (recipe, stop) = (&self.recipe, self.args.stop_after.as_deref());
        let level = match (self.output.format, stop) {
            _ if self.args.endless => {
                let area = TileRect::new(
                    self.args.at.unwrap_or_default(),
                    recipe.size.min(UVec2::splat(1 << 30)).as_ivec2(),
                );
                recipe
                    .endless_floor(seed, floor)
                    .and_then(|world| world.window(area))
                    .map(Level::Map)
            }
            (Format::Gif, Some(step)) => (recipe.record_until(seed, step))
                .map(|(draft, replay)| Level::Replay(replay, draft)),
            (Format::Gif, None) => (recipe.record(seed, floor))
                .map(|(map, replay)| Level::Replay(replay, Layout::clone(&map))),
            (_, Some(step)) => recipe.generate_until(seed, step).map(Level::Draft),
            (_, None) => recipe.generate_floor(seed, floor).map(Level::Map),
        };
        let level = level.map_err(|error| match error {
            Error::Size(_) | Error::UnknownStep { .. } => Failure::Usage(error.to_string()),
            _ if floor > 0 => Failure::Failed(format!("{error} (seed {seed}, floor {floor})")),
            _ => Failure::Failed(format!("{error} (seed {seed})")),
        })?;
        if self.output.style.route && level.layout().ends().is_none() {
            return Err(Failure::usage(
                "--route does not apply: the draft has no start and goal yet",
            ));
        }
        // Only now, so that a run that fails has one message.
        if self.args.seed.is_none() {
            self.seed_told.call_once(|| {
                let tell = || writeln!(io::stderr(), "seed: {}", self.first_seed);
                let _ = self.bar.suspend(tell);
            });
        }
        Ok(level)
    }
}
