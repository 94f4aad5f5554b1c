//! The command line.

use std::path::PathBuf;

use bevy::prelude::*;
use clap::{Args, Parser, value_parser};

use super::floors::{ENDLESS, GENERATORS};

const MIN_SIDE: u32 = 13;
pub const MAX_SIDE: u32 = 512;
pub const MAX_FLOOR: u32 = 999;

/// Find the stairs, floor after floor.
///
/// With no options it continues where it was quit. With any but --save it starts afresh, and leaves
/// the saved run alone.
#[derive(Parser)]
#[command(name = "crawler")]
pub struct Options {
    #[command(flatten)]
    pub place: Place,
    /// Play unattended until this many floors are done, then exit
    #[arg(long, value_name = "FLOORS", value_parser = value_parser!(u32).range(1..))]
    #[arg(conflicts_with = "endless")]
    pub autoplay: Option<u32>,
    /// Keep the run in this file; one that starts afresh is kept only if the file is new
    #[arg(long, value_name = "FILE")]
    pub save: Option<PathBuf>,
}

/// The options that name a level.
#[derive(Args, Debug, Default, PartialEq)]
pub struct Place {
    /// A number or some words; random if left out
    #[arg(long)]
    pub seed: Option<String>,
    /// The generator of the first floor [default: labyrinth]
    #[arg(long, value_parser = GENERATORS.map(|it| it.0))]
    pub preset: Option<String>,
    /// The size of the first floor in tiles [default: 26x13]
    #[arg(long, value_name = "WxH", value_parser = size)]
    pub size: Option<UVec2>,
    /// The floor to begin on, from 1 to 999
    #[arg(long, value_parser = value_parser!(u32).range(1..=i64::from(MAX_FLOOR)))]
    pub floor: Option<u32>,
    /// Begin in the endless world of this generator
    #[arg(long, value_name = "PRESET", value_parser = ENDLESS)]
    #[arg(conflicts_with_all = ["preset", "size", "floor"])]
    pub endless: Option<String>,
}

impl Place {
    /// Each option's name, with its value if it has one.
    pub fn options(self) -> [(&'static str, Option<String>); 5] {
        [
            ("seed", self.seed),
            ("preset", self.preset),
            ("size", self.size.map(|it| format!("{}x{}", it.x, it.y))),
            ("floor", self.floor.map(|it| it.to_string())),
            ("endless", self.endless),
        ]
    }
}

fn size(text: &str) -> Result<UVec2, String> {
    let is_fit = |side: &u32| (MIN_SIDE..=MAX_SIDE).contains(side);
    let side = |text: &str| text.parse().ok().filter(is_fit);
    let advice = format!("write it like 40x25, with sides from {MIN_SIDE} to {MAX_SIDE}");
    text.split_once('x')
        .and_then(|(width, height)| Some(UVec2::new(side(width)?, side(height)?)))
        .ok_or(advice)
}
