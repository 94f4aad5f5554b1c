//! Reading the files named on the command line.

use std::{
    fs::File,
    io::{self, Read},
    path::Path,
};

use dungeon_gen::{
    Legend, Map, Recipe,
    format::{MAX_MAP_BYTES, MAX_RECIPE_BYTES, Problem},
};

use crate::{Failure, args::Show};

pub fn recipe(path: &Path) -> Result<Recipe, Failure> {
    let text = read(path, MAX_RECIPE_BYTES)?;
    let read_beside = |file: &Path| {
        let bytes = read_bytes(&path.with_file_name(file), MAX_MAP_BYTES as u64)?;
        bytes.ok_or_else(|| io::Error::other(Problem::TooLong(MAX_MAP_BYTES)))
    };
    let recipe = Recipe::from_ron(&text)
        .and_then(|mut recipe| recipe.load_files(read_beside).map(|()| recipe));
    recipe.map_err(|error| Failure::in_file(name(path), error))
}

/// The maps, and whether they came as a list.
pub fn maps(args: &Show) -> Result<(Vec<Map>, bool), Failure> {
    let path = &*args.file;
    let extension = path.extension().unwrap_or_default();
    if extension == "ron" {
        let advice = "this is a recipe and not a map; use `make`";
        return Err(Failure::in_file(path, advice));
    }
    let text = read(path, MAX_MAP_BYTES)?;
    // Neither bracket is a tile, unless the legend makes it one.
    let legend: Legend = args
        .legend
        .iter()
        .flatten()
        .map(|(&glyph, symbol)| (glyph, symbol.clone()))
        .collect();
    let first = text
        .trim_start_matches('\u{feff}')
        .trim_start()
        .chars()
        .next();
    let bracket = first.filter(|first| "{[".contains(*first) && !legend.contains_key(first));
    let maps = if extension != "json" && bracket.is_none() {
        Map::from_text(&text, &legend, args.pockets).map(|map| vec![map])
    } else if legend.is_empty() && args.pockets.is_none() {
        Map::list_from_json(&text)
    } else {
        return Err(Failure::usage(
            "--legend and --pockets do not apply to JSON",
        ));
    };
    // The library names fields, where the command has flags.
    let maps = maps.map_err(|error| {
        let message = error
            .to_string()
            .replace("in `legend`", "with --legend, as in --legend x=wall,");
        Failure::in_file(name(path), message.replace("`pockets`", "--pockets"))
    })?;
    if maps.is_empty() {
        return Err(Failure::in_file(name(path), "the list holds no map"));
    }
    Ok((maps, bracket == Some('[')))
}

fn name(path: &Path) -> &Path {
    if path == "-" {
        Path::new("standard input")
    } else {
        path
    }
}

fn read(path: &Path, limit: usize) -> Result<String, Failure> {
    let bytes =
        read_bytes(path, limit as u64).map_err(|error| Failure::in_file(name(path), error))?;
    let bytes = bytes.ok_or_else(|| Failure::in_file(name(path), Problem::TooLong(limit)))?;
    String::from_utf8(bytes).map_err(|_| Failure::in_file(name(path), "this is not UTF-8 text"))
}

/// `None` if there are more than `limit`.
fn read_bytes(path: &Path, limit: u64) -> io::Result<Option<Vec<u8>>> {
    let (source, length): (Box<dyn Read>, u64) = if path == "-" {
        (Box::new(io::stdin()), 0)
    } else {
        let file = File::open(path)?;
        let length = file.metadata()?.len();
        (Box::new(file), length)
    };
    if length > limit {
        return Ok(None);
    }
    // A pipe has no length, and may have no end.
    let mut bytes = Vec::with_capacity(length as usize);
    source.take(limit + 1).read_to_end(&mut bytes)?;
    Ok((bytes.len() as u64 <= limit).then_some(bytes))
}
