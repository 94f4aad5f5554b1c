//! Writing one level in the format that was asked for.

use std::path::Path;

use clap::ValueEnum;
use dungeon_gen::{
    Layout, Map, Replay,
    picture::{self, Detail, Style},
};

use crate::{
    Destination, Failure,
    args::{Format, OutputArgs},
};

/// What there is to write.
pub enum Level {
    Map(Map),
    Draft(Layout),
    /// For a GIF, with where it ends.
    Replay(Replay, Layout),
}

impl Level {
    pub fn layout(&self) -> &Layout {
        match self {
            Self::Map(map) => map,
            Self::Draft(layout) | Self::Replay(_, layout) => layout,
        }
    }
}

/// Output flags that fit together.
pub struct Output<'a> {
    pub format: Format,
    pub style: Style,
    /// `None` is standard output.
    pub path: Option<&'a Path>,
}

impl<'a> Output<'a> {
    pub fn new(args: &'a OutputArgs) -> Result<Self, Failure> {
        let path = args.output.as_deref().filter(|&path| path != "-");
        let format = match (args.format, path.and_then(Path::extension)) {
            (Some(format), _) => format,
            (None, None) => Format::Text,
            (None, Some(extension)) => {
                let extension = extension.to_string_lossy();
                Format::from_str(&extension, true).map_err(|_| {
                    Failure::Usage(format!(
                        "there is no format .{extension}; end the name with .txt, .json, .png, \
                         .gif or .tmx, or give --format"
                    ))
                })?
            }
        };

        let pictures = (matches!(format, Format::Png | Format::Gif), "png or gif");
        let drawings = (pictures.0 || format == Format::Tmx, "png, gif or tmx");
        for (given, flag, (applies, formats)) in [
            (args.theme.is_some(), "--theme", drawings),
            (args.route, "--route", drawings),
            (args.blocks, "--blocks", pictures),
            (args.tiles, "--tiles", pictures),
        ] {
            if given && !applies {
                return Err(Failure::Usage(format!(
                    "{flag} does not apply to this format; write {formats}, as with -o level.png"
                )));
            }
        }
        let style = Style {
            theme: args.theme.unwrap_or_default(),
            route: args.route,
            detail: match (args.blocks, args.tiles) {
                (true, _) => Detail::Blocks,
                (_, true) => Detail::Tileset,
                _ => Detail::Auto,
            },
        };
        Ok(Self {
            format,
            style,
            path,
        })
    }

    /// Opens `path`, if it suits the format.
    pub fn open(&self, path: Option<&Path>) -> Result<Destination, Failure> {
        let out = Destination::open(path)?;
        match self.format {
            Format::Png | Format::Gif if out.is_terminal() => Err(Failure::usage(
                "a picture would garble the terminal; name a file with -o",
            )),
            Format::Tmx if out.file().is_none() => Err(Failure::usage(
                "a TMX file needs its tileset image beside it; name a file with -o",
            )),
            _ => Ok(out),
        }
    }

    /// The level as text or JSON, with no line end.
    pub fn text(&self, level: &Level) -> Result<String, Failure> {
        Ok(match level {
            Level::Map(map) if self.format == Format::Json => map.to_json()?,
            _ => level.layout().to_string(),
        })
    }

    pub fn save(&self, mut out: Destination, level: &Level, seed: u64) -> Result<(), Failure> {
        let (layout, style) = (level.layout(), self.style);
        match (self.format, level, out.file()) {
            (_, Level::Replay(replay, _), _) => {
                out.write_with(|out| picture::write_gif(out, replay, seed, style))?;
            }
            (Format::Png, ..) => {
                out.write_with(|out| picture::write_png(out, layout, seed, style))?;
            }
            (Format::Tmx, _, Some(path)) => {
                // Not plain .png, which may be a picture of the same map.
                let path = path.with_extension("tileset.png");
                let name = path.file_name().and_then(|name| name.to_str());
                let name = name.ok_or_else(|| Failure::usage("a TMX file needs a UTF-8 name"))?;
                let mut image = Destination::open(Some(&path))?;
                image.write_with(|out| picture::write_tileset(out, style.theme))?;
                out.write_with(|out| picture::write_tmx(out, layout, seed, style, name))?;
                image.commit()?;
            }
            (Format::Text, ..) => out.write_with(|out| Ok(writeln!(out, "{layout}")?))?,
            _ => {
                let json = self.text(level)?;
                out.write_with(|out| Ok(writeln!(out, "{json}")?))?;
            }
        }
        out.commit()
    }
}
