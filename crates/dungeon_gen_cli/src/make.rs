//! The `make` command.

use std::{
    io::{self, Write},
    path::Path,
    sync::Once,
};

use dungeon_gen::{Error, Layout, Recipe, picture::ContactSheet};
use indicatif::ProgressBar;

use crate::{
    Destination, Failure, Level, Output,
    args::{Format, Make},
    parallel, progress, recipe,
};

pub fn run(args: &Make) -> Result<(), Failure> {
    let output = Output::new(&args.output)?;
    if output.format == Format::Json && args.stop_after.is_some() {
        return Err(Failure::usage(
            "JSON holds finished maps only; leave out --stop-after, or choose another format",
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
        floors: floors.into(),
        maps,
        seed_told: Once::new(),
        bar: progress::bar(maps),
    };

    let pattern = run.output.path.and_then(Path::to_str);
    let pattern = pattern.filter(|path| path.contains("{seed}") || path.contains("{floor}"));
    if let Some(pattern) = pattern {
        for (many, part) in [(seeds > 1, "{seed}"), (floors > 1, "{floor}")] {
            if many && !pattern.contains(part) {
                let advice = format!("the maps would overwrite each other; put {part} in the name");
                return Err(Failure::Usage(advice));
            }
        }
        return run.separate_files(pattern);
    }
    let out = run.output.open(run.output.path)?;
    let is_series = args.count.or(args.floors).is_some();
    match run.output.format {
        Format::Text if is_series => run.list(out, ["", "\n\n", "\n"]),
        Format::Json if is_series => run.list(out, ["[\n", ",\n", "\n]\n"]),
        Format::Png if is_series => run.contact_sheet(out),
        _ if maps == 1 => run.single(out),
        _ => Err(Failure::usage(
            "this format holds one map; put {seed} or {floor} in the name for a file each, as \
             with -o \"level-{seed}-{floor}.tmx\"",
        )),
    }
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
    floors: u64,
    maps: u64,
    seed_told: Once,
    bar: ProgressBar,
}

impl Run<'_> {
    fn single(&self, out: Destination) -> Result<(), Failure> {
        let level = self.generate(self.first_seed, 0)?;
        self.make_way_for(&out);
        self.output.save(out, &level, self.first_seed)
    }

    fn separate_files(&self, pattern: &str) -> Result<(), Failure> {
        let save = |level: Level, seed: u64, floor: u32| {
            let path = pattern.replace("{seed}", &seed.to_string());
            let path = path.replace("{floor}", &floor.to_string());
            let out = self.output.open(Some(path.as_ref()))?;
            self.output.save(out, &level, seed)
        };
        self.for_each(save, |_| Ok(()))
    }

    fn list(&self, mut out: Destination, [open, between, close]: [&str; 3]) -> Result<(), Failure> {
        let mut before = open;
        let write = |texts: Vec<String>| {
            self.make_way_for(&out);
            out.write_with(|out| {
                for text in texts {
                    write!(out, "{}{text}", std::mem::replace(&mut before, between))?;
                }
                Ok(())
            })
        };
        self.for_each(|level, _, _| self.output.text(&level), write)?;
        out.write_with(|out| Ok(out.write_all(close.as_bytes())?))?;
        out.commit()
    }

    fn contact_sheet(&self, mut out: Destination) -> Result<(), Failure> {
        let count = usize::try_from(self.maps).unwrap_or(usize::MAX);
        let mut sheet = ContactSheet::new(count, self.recipe.size, self.output.style)?;
        let draw = |levels: Vec<(Level, u64, u32)>| {
            let mut levels = levels.iter();
            Ok(levels
                .try_for_each(|(level, seed, floor)| sheet.add(level.layout(), *seed, *floor))?)
        };
        self.for_each(|level, seed, floor| Ok((level, seed, floor)), draw)?;
        out.write_with(|out| sheet.write(out))?;
        out.commit()
    }

    /// Runs `prepare` on each level as some thread makes it, and `take` on the results in order.
    fn for_each<T: Send>(
        &self,
        prepare: impl Fn(Level, u64, u32) -> Result<T, Failure> + Sync,
        take: impl FnMut(Vec<T>) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        let make = |place: u64| {
            let seed = self.first_seed.wrapping_add(place / self.floors);
            let floor = (place % self.floors) as u32;
            let prepared = prepare(self.generate(seed, floor)?, seed, floor);
            self.bar.inc(1);
            prepared
        };
        let tiles = self.recipe.size.as_u64vec2().element_product();
        parallel::in_order(self.maps, tiles, make, take)
    }

    fn generate(&self, seed: u64, floor: u32) -> Result<Level, Failure> {
        let (recipe, stop) = (&self.recipe, self.args.stop_after.as_deref());
        let level = match (self.output.format, stop) {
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

    /// The bar would be drawn into maps that scroll by on the same terminal.
    fn make_way_for(&self, out: &Destination) {
        if out.is_terminal() {
            self.bar.finish_and_clear();
        }
    }
}
