//! The command line.

use std::path::PathBuf;

use bevy::prelude::*;
use clap::{Parser, value_parser};

const MIN_SIDE: u32 = 13;
pub const MAX_SIDE: u32 = 512;

/// Find the stairs, floor after floor.
///
/// With no options it continues where it was quit. With any but --save it starts afresh, and leaves
/// the saved run alone.
#[derive(Parser)]
#[command(name = "crawler")]
pub struct Options {
    /// A number or some words; random if left out
    #[arg(long)]
    pub seed: Option<String>,
    /// The generator of the first floor [default: labyrinth]
    #[arg(long, value_parser = super::floors::GENERATORS.map(|it| it.0))]
    pub preset: Option<String>,
    /// The size of the first floor in tiles [default: 26x13]
    #[arg(long, value_name = "WxH", value_parser = size)]
    pub size: Option<UVec2>,
    /// Play this many floors unattended, then exit
    #[arg(long, value_name = "FLOORS", value_parser = value_parser!(u32).range(1..))]
    pub autoplay: Option<u32>,
    /// Keep the run in this file; one that starts afresh is kept only if the file is new
    #[arg(long, value_name = "FILE")]
    pub save: Option<PathBuf>,
}

impl Options {
    /// Whether they ask for a run of their own, and not for the saved one.
    pub fn describes_a_run(&self) -> bool {
        self.seed.is_some()
            || self.preset.is_some()
            || self.size.is_some()
            || self.autoplay.is_some()
    }
}

fn size(text: &str) -> Result<UVec2, String> {
    let side = |text: &str| {
        text.parse()
            .ok()
            .filter(|side| (MIN_SIDE..=MAX_SIDE).contains(side))
    };
    text.split_once('x')
        .and_then(|(width, height)| Some(UVec2::new(side(width)?, side(height)?)))
        .ok_or(format!(
            "write it like 40x25, with sides from {MIN_SIDE} to {MAX_SIDE}"
        ))
}
