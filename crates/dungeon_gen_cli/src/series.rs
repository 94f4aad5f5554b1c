//! Writing any number of levels: one file each, a list, or a contact sheet.

use std::{collections::HashSet, path::Path};

use dungeon_gen::{UVec2, picture::ContactSheet};
use indicatif::ProgressBar;

use crate::{Destination, Failure, Level, Output, args::Format, parallel};

/// More names than this are not compared one by one.
const MAX_NAMES: u64 = 1 << 20;

pub struct Series<'a> {
    pub output: &'a Output<'a>,
    pub maps: u64,
    /// Whether it is written as a list even if it has one map.
    pub is_list: bool,
    /// Of the largest map.
    pub size: UVec2,
    pub bar: &'a ProgressBar,
    /// The seed and floor at each place.
    pub label: &'a (dyn Fn(u64) -> (u64, u32) + Sync),
    pub level: &'a (dyn Fn(u64) -> Result<Level, Failure> + Sync),
}

fn fill(pattern: &str, (seed, floor): (u64, u32)) -> String {
    pattern
        .replace("{seed}", &seed.to_string())
        .replace("{floor}", &floor.to_string())
}

impl Series<'_> {
    pub fn write(&self) -> Result<(), Failure> {
        let pattern = self.output.path.and_then(Path::to_str);
        if let Some(pattern) =
            pattern.filter(|path| path.contains("{seed}") || path.contains("{floor}"))
        {
            self.refuse_collisions(pattern)?;
            return self.separate_files(pattern);
        }
        let out = self.output.open(self.output.path)?;
        match self.output.format {
            Format::Text if self.is_list => self.list(out, ["", "\n\n", "\n"]),
            Format::Json if self.is_list => self.list(out, ["[\n", ",\n", "\n]\n"]),
            Format::Png if self.is_list => self.contact_sheet(out),
            _ if self.maps == 1 => self.single(out),
            _ => Err(Failure::usage(
                "this format holds one map; put {seed} or {floor} in the name for a file each, as \
                 with -o \"level-{seed}-{floor}.tmx\"",
            )),
        }
    }

    fn refuse_collisions(&self, pattern: &str) -> Result<(), Failure> {
        let refuse = |advice| {
            Err(Failure::Usage(format!(
                "the maps would overwrite each other; {advice}"
            )))
        };
        let run_together = "put something other than a digit between {seed} and {floor}";
        let (first, mut names) = ((self.label)(0), HashSet::new());
        for label in (0..self.maps.min(MAX_NAMES))
            .chain(Some(self.maps - 1).filter(|&last| last >= MAX_NAMES))
            .map(self.label)
        {
            if label.0 != first.0 && !pattern.contains("{seed}") {
                return refuse("put {seed} in the name");
            }
            if label.1 != first.1 && !pattern.contains("{floor}") {
                return refuse("put {floor} in the name");
            }
            if !names.insert(fill(pattern, label)) {
                let is_repeat = (0..names.len() as u64).any(|place| (self.label)(place) == label);
                return refuse(if is_repeat {
                    "two have the same seed and floor"
                } else {
                    run_together
                });
            }
        }
        let bare = pattern.replace(|c: char| c.is_ascii_digit(), "");
        if self.maps > MAX_NAMES
            && (bare.contains("{seed}{floor}") || bare.contains("{floor}{seed}"))
        {
            return refuse(run_together);
        }
        Ok(())
    }

    fn single(&self, out: Destination) -> Result<(), Failure> {
        let level = (self.level)(0)?;
        self.make_way_for(&out);
        self.output.save(out, &level, (self.label)(0).0)
    }

    fn separate_files(&self, pattern: &str) -> Result<(), Failure> {
        let save = |level: Level, seed: u64, floor: u32| {
            let path = fill(pattern, (seed, floor));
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
        let mut sheet = ContactSheet::new(count, self.size, self.output.style)?;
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
            let (seed, floor) = (self.label)(place);
            let prepared = prepare((self.level)(place)?, seed, floor);
            self.bar.inc(1);
            prepared
        };
        let tiles = self.size.as_u64vec2().element_product();
        parallel::in_order(self.maps, tiles, make, take)
    }

    /// The bar would be drawn into maps that scroll by on the same terminal.
    fn make_way_for(&self, out: &Destination) {
        if out.is_terminal() {
            self.bar.finish_and_clear();
        }
    }
}
