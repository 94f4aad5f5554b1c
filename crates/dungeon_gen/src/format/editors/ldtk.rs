//! Projects from the LDtk editor.

use std::path::Path;

use glam::{IVec2, Vec2};
use ldtk2::{LayerInstance, Ldtk, Level};
use serde::de::DeserializeOwned;

use super::{ReadFile, sketch::Sketch};
use crate::{drawing::Symbol, steps::Vault};

/// The level called `wanted`, or all of them.
pub(super) fn rooms(
    wording: &Vault,
    path: &Path,
    wanted: Option<&str>,
    read: ReadFile,
) -> Result<Vec<Vault>, String> {
    let project: Ldtk = parse(path, read)?;
    let levels = project
        .levels
        .iter()
        .chain(project.worlds.iter().flat_map(|world| &world.levels));
    let mut rooms = Vec::new();
    for level in levels
        .clone()
        .filter(|level| wanted.is_none_or(|name| level.identifier == name))
    {
        let apart = level
            .external_rel_path
            .as_ref()
            .map(|file| parse::<Level>(&path.with_file_name(file), read));
        let apart = apart.transpose()?;
        let layers = apart
            .as_ref()
            .unwrap_or(level)
            .layer_instances
            .as_deref()
            .unwrap_or_default();
        rooms.push(sketch(wording, &project, layers)?.into_vault(&level.identifier)?);
    }
    if rooms.is_empty() {
        let names: Vec<_> = levels.take(20).map(|level| &*level.identifier).collect();
        return Err(format!(
            "there is no such level; the project has [{}]",
            names.join(", ")
        ));
    }
    Ok(rooms)
}

fn parse<T: DeserializeOwned>(path: &Path, read: ReadFile) -> Result<T, String> {
    let bytes = read(path).map_err(|error| format!("cannot read {}: {error}", path.display()))?;
    serde_json::from_slice(bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes))
        .map_err(|error| format!("{error}; save it with LDtk 1.5 or later"))
}

fn sketch<'a>(
    wording: &'a Vault,
    project: &Ldtk,
    layers: &[LayerInstance],
) -> Result<Sketch<'a>, String> {
    let mut sketch = Sketch::new(wording);
    let main = layers.iter().rfind(|layer| !layer.int_grid_csv.is_empty());
    let unit = main
        .map_or(project.default_grid_size, |layer| layer.grid_size)
        .max(1) as f32;
    // Where the floor is painted, what is left empty is outside.
    let (mut cells, mut has_floor) = (Vec::new(), false);
    for layer in layers.iter().rev() {
        let meaning = sketch.meaning(&[&layer.identifier]);
        let to_tile = |pixels: Vec2| ((pixels + layer.grid_size as f32 / 2.0) / unit).as_ivec2();
        let definition = project
            .defs
            .layers
            .iter()
            .find(|it| it.uid == layer.layer_def_uid);
        let values = definition.map_or(&[][..], |it| &it.int_grid_values);
        for (&value, place) in layer.int_grid_csv.iter().zip(0..) {
            let (x, y) = (place % layer.c_wid.max(1), place / layer.c_wid.max(1));
            let name = values
                .iter()
                .find(|it| it.value == value)
                .and_then(|it| it.identifier.as_deref());
            let symbol = sketch
                .meaning(&[name.unwrap_or_default(), &layer.identifier])
                .filter(|_| value != 0);
            has_floor |= symbol == Some(Symbol::Floor);
            cells.push((
                to_tile(Vec2::new(x as f32, y as f32) * layer.grid_size as f32),
                symbol,
                value == 0,
            ));
        }
        cells.extend(layer.grid_tiles.iter().map(|tile| {
            (
                to_tile(pair(&tile.px, |it| it as f32)),
                meaning.clone(),
                false,
            )
        }));
    }
    for (pos, symbol, _) in cells
        .into_iter()
        .filter(|&(_, _, is_empty): &(IVec2, _, _)| !(is_empty && has_floor))
    {
        sketch.paint(pos, symbol)?;
    }
    for entity in layers.iter().flat_map(|layer| &layer.entity_instances) {
        let size = Vec2::new(entity.width as f32, entity.height as f32);
        let corner = pair(&entity.px, |it| it as f32) - size * pair(&entity.pivot, |it| it as f32);
        sketch.place(corner / unit, size / unit, &[&entity.identifier])?;
    }
    Ok(sketch)
}

fn pair<T: Copy>(numbers: &[T], convert: fn(T) -> f32) -> Vec2 {
    Vec2::from_array([0, 1].map(|axis| numbers.get(axis).map_or(0.0, |&it| convert(it))))
}
