//! The `check` command.

use std::{collections::BTreeMap, fmt::Write};

use dungeon_gen::{Error, Map};

use crate::{Destination, Failure, args::Check, make::label, parallel, progress, recipe};

/// How many seeds are named for each cause.
const EXAMPLES: usize = 5;

pub fn run(args: &Check) -> Result<(), Failure> {
    let recipe = args.changes.apply(recipe::load(&args.recipe)?)?;
    let maps = u64::from(args.count) * u64::from(args.floors);
    let (bar, mut report) = (progress::bar(maps), Report::default());
    for step in &recipe.steps {
        // Listed even if it never places a point.
        if let dungeon_gen::Step::Spawns(step) = step {
            let tags = step
                .table
                .iter()
                .map(|row| &row.tag)
                .chain(step.table.is_empty().then_some(&step.tag));
            report
                .tags
                .extend(tags.map(|tag| (tag.clone(), Spread::default())));
        }
    }
    let try_one = |place| {
        let (seed, floor) = label(args.seed, args.floors, place);
        let outcome = recipe.generate_floor(seed, floor);
        bar.inc(1);
        match outcome {
            Err(error @ Error::Size(_)) => Err(Failure::Usage(error.to_string())),
            _ => Ok((seed, floor, outcome.map(|map| Figures::of(&map)))),
        }
    };
    let note = |outcomes: Vec<_>| {
        outcomes
            .into_iter()
            .for_each(|(seed, floor, outcome)| report.note(seed, floor, outcome));
        Ok(())
    };
    parallel::in_order(
        maps,
        recipe.size.as_u64vec2().element_product(),
        try_one,
        note,
    )?;
    drop(bar);

    let mut out = Destination::open(None)?;
    let written = out.write_with(|out| Ok(out.write_all(report.text(args).as_bytes())?));
    // Even if nobody reads the report, the status must tell.
    match maps - report.made {
        0 => written,
        failed => Err(Failure::Failed(format!("{failed} of {maps} maps failed"))),
    }
}

struct Figures {
    route: usize,
    rooms: usize,
    tags: BTreeMap<String, usize>,
}

impl Figures {
    fn of(map: &Map) -> Self {
        let mut tags = BTreeMap::new();
        for same in map.spawns().chunk_by(|a, b| a.tag == b.tag) {
            *tags.entry(same[0].tag.clone()).or_default() += same.len();
        }
        Self {
            route: map.route().map_or(0, |route| route.len() - 1),
            rooms: map.rooms().len(),
            tags,
        }
    }
}

/// How many maps had each value.
#[derive(Default)]
struct Spread(BTreeMap<usize, u64>);

impl Spread {
    fn note(&mut self, value: usize) {
        *self.0.entry(value).or_default() += 1;
    }

    /// The least, the 5th, 50th and 95th percentiles and the most of `maps`. Those that were not noted
    /// had 0.
    fn row(&self, maps: u64) -> [usize; 5] {
        let zeros = maps - self.0.values().sum::<u64>();
        [0, 5, 50, 95, 100].map(|percent| {
            let (wanted, mut seen) = ((maps - 1) * percent / 100, 0);
            let mut values = [(&0, &zeros)].into_iter().chain(&self.0);
            let found = values.find(|&(_, count)| {
                seen += count;
                seen > wanted
            });
            found.map_or(0, |(&value, _)| value)
        })
    }
}

struct Cause {
    /// The first error of its kind.
    error: Error,
    count: u64,
    examples: Vec<(u64, u32)>,
}

#[derive(Default)]
struct Report {
    made: u64,
    route: Spread,
    rooms: Spread,
    spawns: Spread,
    tags: BTreeMap<String, Spread>,
    /// By the error's words without its numbers.
    causes: BTreeMap<String, Cause>,
}

impl Report {
    fn note(&mut self, seed: u64, floor: u32, outcome: Result<Figures, Error>) {
        match outcome {
            Ok(figures) => {
                self.made += 1;
                self.route.note(figures.route);
                self.rooms.note(figures.rooms);
                self.spawns.note(figures.tags.values().sum());
                for (tag, count) in figures.tags {
                    self.tags.entry(tag).or_default().note(count);
                }
            }
            Err(error) => {
                let kind = error.to_string().replace(|c: char| c.is_ascii_digit(), "");
                let cause = self.causes.entry(kind).or_insert(Cause {
                    error,
                    count: 0,
                    examples: Vec::new(),
                });
                cause.count += 1;
                if cause.examples.len() < EXAMPLES {
                    cause.examples.push((seed, floor));
                }
            }
        }
    }

    fn text(&self, args: &Check) -> String {
        let failed: u64 = self.causes.values().map(|cause| cause.count).sum();
        let floors = if args.floors > 1 {
            format!(", {} floors each", args.floors)
        } else {
            String::new()
        };
        let mut text = format!(
            "{} seeds from {}{floors}: {} maps made, {failed} failed\n",
            args.count, args.seed, self.made
        );
        for Cause {
            error,
            count,
            examples,
        } in self.causes.values()
        {
            let example = |&(seed, floor): &(u64, u32)| {
                if floor > 0 {
                    format!("{seed} (floor {floor})")
                } else {
                    seed.to_string()
                }
            };
            let seeds: Vec<_> = examples.iter().map(example).collect();
            let more = if *count > EXAMPLES as u64 {
                ", ..."
            } else {
                ""
            };
            _ = write!(
                text,
                "\n{count} failed: {error}\n  seeds {}{more}\n",
                seeds.join(", ")
            );
        }
        if self.made == 0 {
            return text;
        }
        let usual = [
            ("route length", &self.route),
            ("rooms", &self.rooms),
            ("spawn points", &self.spawns),
        ];
        let tags = self
            .tags
            .iter()
            .map(|(tag, spread)| (format!("  {:.24}", tag.escape_debug().to_string()), spread));
        _ = writeln!(
            text,
            "\n{:26}{:>8}{:>8}{:>8}{:>8}{:>8}",
            "", "least", "5%", "median", "95%", "most"
        );
        for (name, spread) in usual
            .map(|(name, spread)| (name.to_owned(), spread))
            .into_iter()
            .chain(tags)
        {
            let row = spread.row(self.made);
            let note = if row[4] == 0 && name.starts_with(' ') {
                "  never placed"
            } else {
                ""
            };
            _ = writeln!(
                text,
                "{name:26}{}{note}",
                row.map(|value| format!("{value:8}")).concat()
            );
        }
        text
    }
}
