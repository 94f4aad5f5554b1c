//! The `dungeon-gen` command: makes, checks and converts dungeon maps.

mod args;
mod check;
mod destination;
mod failure;
mod input;
mod make;
mod output;
mod parallel;
mod progress;
mod recipe;
mod series;

use std::{
    io::{self, Write},
    process::ExitCode,
};

use clap::Parser;
use dungeon_gen::{Recipe, UVec2};

use args::{Command, Format, Show};
use destination::Destination;
use failure::Failure;
use output::{Level, Output};

/// The system's gives each large map's memory back, and then takes as long to get it again as a maze takes to make.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    let result = match Command::parse() {
        Command::Make(args) => make::run(&args),
        Command::Check(args) => check::run(&args),
        Command::Show(args) => show(&args),
        Command::Presets { name } => presets(name.as_deref()),
    };
    match result {
        Ok(()) | Err(Failure::ClosedPipe) => ExitCode::SUCCESS,
        Err(failure) => {
            // With standard error closed, the status is all that is left to tell.
            let _ = writeln!(io::stderr(), "error: {failure}");
            failure.status()
        }
    }
}

fn show(args: &Show) -> Result<(), Failure> {
    let output = Output::new(&args.output)?;
    if output.format == Format::Gif {
        return Err(Failure::usage(
            "a GIF shows how a map was made, which a map file does not hold; use `make`",
        ));
    }
    let (maps, is_list) = input::maps(args)?;
    let series = series::Series {
        output: &output,
        maps: maps.len() as u64,
        is_list,
        size: maps
            .iter()
            .map(|map| map.size())
            .fold(UVec2::ONE, UVec2::max),
        bar: &indicatif::ProgressBar::hidden(),
        label: &|place| (maps[place as usize].seed(), maps[place as usize].floor()),
        level: &|place| Ok(Level::Map(maps[place as usize].clone())),
    };
    series.write()
}

fn presets(name: Option<&str>) -> Result<(), Failure> {
    let text = match name {
        Some(name) => recipe::preset(name)?.to_ron()?,
        None => Recipe::PRESETS.join("\n") + "\n",
    };
    let mut out = Destination::open(None)?;
    out.write_with(|out| Ok(out.write_all(text.as_bytes())?))?;
    out.commit()
}
