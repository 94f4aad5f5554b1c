//! What can be typed.

use std::path::PathBuf;

use clap::{
    Args, Parser, ValueEnum,
    builder::{PossibleValuesParser, TypedValueParser},
    value_parser,
};
use dungeon_gen::{
    IVec2, Legend, MAX_LOCKS, Pockets, Recipe, Symbol, UVec2, art::Theme, seed_from_text,
};

const LEGEND: &str = "\
Text maps:
  # wall   . floor   ~ water   + door   / open door   ? secret door
  S start  G goal    a-f keys  A-F their locked doors";

const EXAMPLES: &str = "\
Examples:
  dungeon-gen make labyrinth                    print a new level
  dungeon-gen make cave --seed 7 -o cave.png    draw one
  dungeon-gen presets rooms > mine.ron          start a recipe of your own
  dungeon-gen make mine.ron -o level.json       and use it
  dungeon-gen check mine.ron --floors 5         try it on a thousand seeds
  dungeon-gen show level.json -o level.tmx      convert a map for Tiled";

const MAKE_EXAMPLES: &str = "\
Examples:
  dungeon-gen make labyrinth --size 60x20 --seed \"red dragon\"
  dungeon-gen make labyrinth --rule 992 --stop-after automaton
  dungeon-gen make maze --method backtrack --size 41x25 -o digging.gif
  dungeon-gen make rooms --locks 3 --route --theme forge -o level.png
  dungeon-gen make cave --count 12 -o sheet.png
  dungeon-gen make cave --endless --at -5000,120 --size 200x100 -o far.png
  dungeon-gen make accretion --floors 5 -o \"floor-{floor}.tmx\"";

const SHOW_EXAMPLES: &str = "\
Examples:
  dungeon-gen show typed.txt
  dungeon-gen show found.txt --legend x=wall --legend _=outside --pockets connect
  dungeon-gen show typed.txt --route -o typed.png
  dungeon-gen show level.json -o level.tmx";

const PRESETS_EXAMPLES: &str = "\
Examples:
  dungeon-gen presets
  dungeon-gen presets cave > mine.ron";

/// Makes dungeon maps that can always be finished.
#[derive(Parser)]
#[command(name = "dungeon-gen", version, after_help = EXAMPLES)]
pub enum Command {
    /// Make maps from a preset or a recipe file
    #[command(after_help = format!("{MAKE_EXAMPLES}\n\n{LEGEND}"))]
    Make(Make),
    /// Try a recipe on many seeds: which fail and why, and how the levels vary
    #[command(after_help = "The exit status is 1 if any seed fails.")]
    Check(Check),
    /// Read a saved or typed map, check it and write it
    #[command(after_help = format!("{SHOW_EXAMPLES}\n\n{LEGEND}"))]
    Show(Show),
    /// List the presets, or print one as a recipe file
    #[command(after_help = PRESETS_EXAMPLES)]
    Presets {
        /// The preset to print
        name: Option<String>,
    },
}

#[derive(Args)]
pub struct Make {
    #[arg(value_name = "PRESET|FILE.ron", help = format!(
        "One of {}; or a recipe file, or - for standard input", Recipe::PRESETS.join(", ")
    ))]
    pub recipe: PathBuf,
    /// A number or any words [default: random, printed on standard error]
    #[arg(long, value_name = "N|WORDS", value_parser = seed, allow_negative_numbers = true)]
    pub seed: Option<u64>,
    /// Make N maps, from the seed upwards
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    pub count: Option<u32>,
    /// Make N floors, each starting where the one above has its goal
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    pub floors: Option<u32>,
    /// Give the unchecked draft as this step leaves it
    #[arg(long, value_name = "STEP", conflicts_with = "floors")]
    pub stop_after: Option<String>,
    /// Give a window of the recipe's endless world, of the recipe's size
    #[arg(long, conflicts_with_all = ["stop_after", "route", "ends", "no_rim"])]
    pub endless: bool,
    /// The bottom-left tile of that window [default: 0,0]
    #[arg(long, value_name = "X,Y", value_parser = position, requires = "endless", allow_hyphen_values = true)]
    pub at: Option<IVec2>,
    #[command(flatten)]
    pub changes: Changes,
    #[command(flatten)]
    pub output: OutputArgs,
}

#[derive(Args)]
pub struct Check {
    /// A preset, a recipe file, or - for standard input
    #[arg(value_name = "PRESET|FILE.ron")]
    pub recipe: PathBuf,
    /// Try N seeds
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = value_parser!(u32).range(1..))]
    pub count: u32,
    /// Try N floors of each
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u32).range(1..))]
    pub floors: u32,
    /// The first seed
    #[arg(long, value_name = "N|WORDS", default_value = "0", value_parser = seed)]
    pub seed: u64,
    #[command(flatten)]
    pub changes: Changes,
}

#[derive(Args)]
#[command(next_help_heading = "Changes to the recipe")]
pub struct Changes {
    /// Width and height in tiles [presets: 80x50]
    #[arg(long, value_name = "WxH", value_parser = size)]
    pub size: Option<UVec2>,
    /// The rule of the `automaton` step [labyrinth: 24]
    #[arg(long, value_name = "0..1023", value_parser = value_parser!(u16).range(..=1023))]
    pub rule: Option<u16>,
    /// Leave out the `rim` step, so that floor may touch the edge
    #[arg(long)]
    pub no_rim: bool,
    /// How the `maze` step digs
    #[arg(long)]
    pub method: Option<Method>,
    /// Where start and goal go
    #[arg(long)]
    pub ends: Option<Ends>,
    /// Bar the way with up to 6 locked doors, and hide their keys
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(..=MAX_LOCKS as i64))]
    pub locks: Option<u32>,
}

#[derive(Args)]
pub struct Show {
    /// A map as text or JSON, a JSON list of maps, or - for standard input
    #[arg(value_name = "MAP FILE")]
    pub file: PathBuf,
    /// What a character of a text map stands for: wall, floor, water, door, secret or outside. Repeat it,
    /// or list several, as in x=wall,w=water
    #[arg(long, value_name = "CHAR=KIND", value_parser = legend, allow_hyphen_values = true)]
    pub legend: Vec<Legend>,
    /// What becomes of floor that a text map leaves out of reach
    #[arg(long, value_parser = pockets())]
    pub pockets: Option<Pockets>,
    #[command(flatten)]
    pub output: OutputArgs,
}

#[derive(Args)]
#[command(next_help_heading = "Output")]
pub struct OutputArgs {
    /// Write to this file. With {seed} and {floor} in its name, there is a file for each map
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// What to write [default: by the file's extension, or text]
    #[arg(long, ignore_case = true)]
    pub format: Option<Format>,
    /// The look of a picture or TMX file [default: castle]
    #[arg(long, ignore_case = true, value_parser = theme())]
    pub theme: Option<Theme>,
    /// Draw the way from start to goal
    #[arg(long)]
    pub route: bool,
    /// Draw plain blocks of colour, as for huge maps
    #[arg(long)]
    pub blocks: bool,
    /// Draw with the tileset even if the picture gets large
    #[arg(long, conflicts_with = "blocks")]
    pub tiles: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Format {
    #[value(alias = "txt")]
    Text,
    Json,
    Png,
    Gif,
    Tmx,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Method {
    Dig,
    Uniform,
    Backtrack,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Ends {
    Farthest,
    Edges,
}

fn theme() -> impl TypedValueParser<Value = Theme> {
    PossibleValuesParser::new(Theme::ALL.map(Theme::name)).try_map(|name| name.parse())
}

fn pockets() -> impl TypedValueParser<Value = Pockets> {
    PossibleValuesParser::new(["connect", "fill"]).map(|name| {
        if name == "fill" {
            Pockets::Fill
        } else {
            Pockets::Connect
        }
    })
}

/// The character comes first in each entry, so it may itself be a comma or an equals sign.
fn legend(text: &str) -> Result<Legend, &'static str> {
    const ADVICE: &str = "write it like x=wall, with wall, floor, water, door, secret or outside";
    let (mut legend, mut rest) = (Legend::new(), text.chars());
    while let Some(glyph) = rest.next() {
        let entry = rest.as_str().strip_prefix(['=', ':']).ok_or(ADVICE)?;
        let (name, others) = entry.split_once(',').unwrap_or((entry, ""));
        let symbol = match name.trim() {
            "wall" => Symbol::Wall,
            "floor" => Symbol::Floor,
            "water" => Symbol::Water,
            "door" => Symbol::Door,
            "secret" => Symbol::Secret,
            "outside" => Symbol::Outside,
            _ => return Err(ADVICE),
        };
        legend.insert(glyph, symbol);
        rest = others.chars();
    }
    Ok(legend)
}

fn seed(text: &str) -> Result<u64, &'static str> {
    // Most likely a shell variable that was never set.
    if text.trim().is_empty() {
        return Err("give a number or some words");
    }
    Ok(seed_from_text(text))
}

fn position(text: &str) -> Result<IVec2, &'static str> {
    let parts = text
        .split_once(',')
        .and_then(|(x, y)| Some(IVec2::new(x.trim().parse().ok()?, y.trim().parse().ok()?)));
    parts.ok_or("give two whole numbers up to 1000000000, as in -300,25")
}

fn size(text: &str) -> Result<UVec2, &'static str> {
    let side = |side: &str| side.trim().parse().ok();
    let sides = text.split_once(['x', 'X', '×']);
    let size = sides.and_then(|(width, height)| Some(UVec2::new(side(width)?, side(height)?)));
    size.ok_or("give a width and a height, such as 80x50")
}
