//! What a recipe gives over many seeds: why some fail, and how the rest vary.
//!
//! ```
//! use dungeon_gen::{Recipe, report::{Figures, Report}};
//!
//! let recipe = Recipe::rooms();
//! let mut report = Report::new(&recipe);
//! for seed in 0..20 {
//!     report.note(seed, 0, recipe.generate(seed).map(|map| Figures::of(&map)));
//! }
//! assert_eq!((report.made(), report.failed()), (20, 0));
//! assert_eq!(report.spreads()[1].name, "rooms");
//! ```

use std::{collections::BTreeMap, fmt::Display};

use crate::{level::Map, recipe::Recipe, steps::Step};

/// How many seeds are kept for each cause.
const EXAMPLES: usize = 5;

/// What a [`Report`] needs of one map. Unlike the map, it is cheap to keep and to send.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Figures {
    /// The steps of the [route](crate::Layout::route).
    pub route: usize,
    /// The number of rooms.
    pub rooms: usize,
    /// The number of spawn points with each tag.
    pub tags: BTreeMap<String, usize>,
}

impl Figures {
    /// Measures `map`.
    pub fn of(map: &Map) -> Self {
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

/// Failures whose errors differ only in their numbers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cause {
    /// The first of the errors.
    pub error: String,
    /// How many maps failed so.
    pub count: u64,
    /// The seed and floor of the first few.
    pub examples: Vec<(u64, u32)>,
}

/// How one figure varies over the maps that were made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Spread<'a> {
    /// What is counted.
    pub name: &'a str,
    /// Whether that is the spawn points which have `name` as their tag.
    pub is_tag: bool,
    /// The value under each of the [`Spread::HEADINGS`].
    pub values: [usize; 5],
}

impl Spread<'_> {
    /// The percentiles that [`Spread::values`] holds.
    pub const HEADINGS: [&'static str; 5] = ["least", "5%", "median", "95%", "most"];

    /// Whether it is a tag that no map has.
    pub fn is_never_placed(&self) -> bool {
        self.is_tag && self.values[4] == 0
    }
}

/// The outcomes of many seeds, summed up. Its size follows their variety and not their number.
#[derive(Clone, Debug, Default)]
pub struct Report {
    made: u64,
    route: Tally,
    rooms: Tally,
    spawns: Tally,
    tags: BTreeMap<String, Tally>,
    /// By the error's words without its numbers.
    causes: BTreeMap<String, Cause>,
}

impl Report {
    /// With no outcomes yet. It lists the tags of the recipe's `spawns`, even if no map gets one.
    pub fn new(recipe: &Recipe) -> Self {
        let mut report = Self::default();
        for step in &recipe.steps {
            if let Step::Spawns(step) = step {
                let own = step.table.is_empty().then_some(&step.tag);
                for tag in step.table.iter().map(|row| &row.tag).chain(own) {
                    report.tags.insert(tag.clone(), Tally::default());
                }
            }
        }
        report
    }

    /// Adds what one floor of one seed gave.
    pub fn note(&mut self, seed: u64, floor: u32, outcome: Result<Figures, impl Display>) {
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
                let error = error.to_string();
                let kind = error.replace(|c: char| c.is_ascii_digit(), "");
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

    /// How many maps were made.
    pub fn made(&self) -> u64 {
        self.made
    }

    /// How many were not.
    pub fn failed(&self) -> u64 {
        self.causes().map(|cause| cause.count).sum()
    }

    /// Why they were not.
    pub fn causes(&self) -> impl Iterator<Item = &Cause> {
        self.causes.values()
    }

    /// Route length, rooms, spawn points and then each tag; or nothing, if no map was made.
    pub fn spreads(&self) -> Vec<Spread<'_>> {
        if self.made == 0 {
            return Vec::new();
        }
        let usual = [
            ("route length", false, &self.route),
            ("rooms", false, &self.rooms),
            ("spawn points", false, &self.spawns),
        ];
        let tags = self.tags.iter().map(|(tag, tally)| (&**tag, true, tally));
        let spread = |(name, is_tag, tally): (_, _, &Tally)| Spread {
            name,
            is_tag,
            values: tally.percentiles(self.made),
        };
        usual.into_iter().chain(tags).map(spread).collect()
    }
}

/// How many maps had each value.
#[derive(Clone, Debug, Default)]
struct Tally(BTreeMap<usize, u64>);

impl Tally {
    fn note(&mut self, value: usize) {
        *self.0.entry(value).or_default() += 1;
    }

    /// Of so many `maps`. Those that were not noted had 0.
    fn percentiles(&self, maps: u64) -> [usize; 5] {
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
