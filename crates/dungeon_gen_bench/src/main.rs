//! Prints the tables behind docs/performance.md. Name some to get only those:
//!
//! ```text
//! cargo run --release -p dungeon_gen_bench -- peers scaling
//! ```

mod command;
mod costs;
mod endless;
mod imitation;
mod peers;
mod plans;
mod queries;
mod scaling;
mod timing;

use std::process::ExitCode;

const TABLES: &[(&str, fn())] = &[
    ("peers", peers::run),
    ("command", command::run),
    ("plans", plans::run),
    ("endless", endless::run),
    ("imitation", imitation::run),
    ("scaling", scaling::run),
    ("formats", scaling::run_formats),
    ("queries", queries::run),
    ("costs", costs::run),
    ("query-scaling", queries::run_scaling),
];

fn main() -> ExitCode {
    let wanted: Vec<String> = std::env::args().skip(1).collect();
    let names: Vec<&str> = TABLES.iter().map(|&(name, _)| name).collect();
    if let Some(unknown) = wanted.iter().find(|name| !names.contains(&name.as_str())) {
        eprintln!("there is no table `{unknown}`; use {}", names.join(", "));
        return ExitCode::FAILURE;
    }
    for (name, print) in TABLES {
        if wanted.is_empty() || wanted.iter().any(|wanted| wanted == name) {
            print();
        }
    }
    ExitCode::SUCCESS
}
