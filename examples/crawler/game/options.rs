//! The command line.

use bevy::prelude::*;
use bevy_dungeon_gen::prelude::*;
use clap::{Parser, value_parser};

const MIN_SIDE: u32 = 13;
pub const MAX_SIDE: u32 = 512;

/// Find the stairs, floor after floor.
#[derive(Parser)]
#[command(name = "crawler")]
pub struct Options {
    /// A number or some words; random if left out
    #[arg(long)]
    pub seed: Option<String>,
    /// The generator of the first floor
    #[arg(long, default_value = "labyrinth", value_parser = Recipe::PRESETS)]
    pub preset: String,
    /// The size of the first floor in tiles
    #[arg(long, value_name = "WxH", default_value = "26x13", value_parser = size)]
    pub size: UVec2,
    /// Play this many floors unattended, then exit
    #[arg(long, value_name = "FLOORS", value_parser = value_parser!(u32).range(1..))]
    pub autoplay: Option<u32>,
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
