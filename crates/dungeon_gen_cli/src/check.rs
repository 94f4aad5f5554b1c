//! The `check` command.

use std::fmt::Write;

use dungeon_gen::{
    Error,
    report::{Cause, Figures, Report, Spread},
};

use crate::{Destination, Failure, args::Check, make::label, parallel, progress, recipe};

pub fn run(args: &Check) -> Result<(), Failure> {
    let recipe = args.changes.apply(recipe::load(&args.recipe)?)?;
    let maps = u64::from(args.count) * u64::from(args.floors);
    let (bar, mut report) = (progress::bar(maps), Report::new(&recipe));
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
    let written = out.write_with(|out| Ok(out.write_all(text(&report, args).as_bytes())?));
    // Even if nobody reads the report, the status must tell.
    match report.failed() {
        0 => written,
        failed => Err(Failure::Failed(format!("{failed} of {maps} maps failed"))),
    }
}

fn text(report: &Report, args: &Check) -> String {
    let floors = match args.floors {
        1 => String::new(),
        floors => format!(", {floors} floors each"),
    };
    let mut text = format!(
        "{} seeds from {}{floors}: {} maps made, {} failed\n",
        args.count,
        args.seed,
        report.made(),
        report.failed()
    );
    text.extend(report.causes().map(failures));
    if report.made() > 0 {
        let headings = Spread::HEADINGS.map(|heading| format!("{heading:>8}"));
        _ = writeln!(text, "\n{:26}{}", "", headings.concat());
    }
    text.extend(report.spreads().iter().map(row));
    text
}

fn failures(cause: &Cause) -> String {
    let example = |&(seed, floor): &(u64, u32)| match floor {
        0 => seed.to_string(),
        _ => format!("{seed} (floor {floor})"),
    };
    let mut seeds: Vec<_> = cause.examples.iter().map(example).collect();
    if cause.count > seeds.len() as u64 {
        seeds.push("...".into());
    }
    let Cause { count, error, .. } = cause;
    format!("\n{count} failed: {error}\n  seeds {}\n", seeds.join(", "))
}

fn row(spread: &Spread) -> String {
    let name = match spread.is_tag {
        true => format!("  {:.24}", spread.name.escape_debug().to_string()),
        false => spread.name.to_owned(),
    };
    let values = spread.values.map(|value| format!("{value:8}")).concat();
    let note = if spread.is_never_placed() {
        "  never placed"
    } else {
        ""
    };
    format!("{name:26}{values}{note}\n")
}
