//! Maps from the Tiled editor.

use std::{
    cell::RefCell,
    io::Cursor,
    panic::{AssertUnwindSafe, catch_unwind},
    path::Path,
};

use glam::{IVec2, Vec2};
use tiled::{
    ChunkData, Layer, LayerType, Loader, ObjectShape, Orientation, PropertyValue, Tile, TileLayer,
};

use super::{ReadFile, sketch::Sketch};
use crate::{drawing::Symbol, grid::TileRect, steps::Vault};

pub(super) fn room(wording: &Vault, path: &Path, read: ReadFile) -> Result<Vault, String> {
    let read = RefCell::new(read);
    let mut loader = Loader::with_reader(|path: &Path| read.borrow_mut()(path).map(Cursor::new));
    let map = loader.load_tmx_map(path).map_err(|error| match error {
        tiled::Error::MalformedAttributes(_) => {
            format!("{error}; if it or a tileset is from an old Tiled, save that again")
        }
        _ => error.to_string(),
    })?;
    if map.orientation != Orientation::Orthogonal {
        return Err("only orthogonal maps can be rooms".into());
    }
    let mut sketch = Sketch::new(wording);
    // The `tiled` crate panics on a layer that is cut short, and has no way to ask.
    let add_all = AssertUnwindSafe(|| {
        map.layers()
            .try_for_each(|layer| add_layer(&mut sketch, layer, &[]))
    });
    catch_unwind(add_all).map_err(|_| "a layer has fewer tiles than its size says")??;
    sketch.into_vault(&path.file_stem().unwrap_or_default().to_string_lossy())
}

/// `groups` are the names of the groups that it is in.
fn add_layer(sketch: &mut Sketch, layer: Layer, groups: &[&str]) -> Result<(), String> {
    let names = [&[layer.user_type.as_str(), &layer.name], groups].concat();
    let meaning = sketch.meaning(&names);
    // Collision layers are often hidden.
    if !layer.visible && meaning.is_none() {
        return Ok(());
    }
    match layer.layer_type() {
        LayerType::Group(group) => group
            .layers()
            .try_for_each(|inner| add_layer(sketch, inner, &names)),
        LayerType::Tiles(tiles) => areas(&tiles)
            .into_iter()
            .flat_map(TileRect::positions)
            .try_for_each(|pos| {
                let Some(tile) = tiles.get_tile(pos.x, pos.y) else {
                    return Ok(());
                };
                let own = tile
                    .get_tile()
                    .and_then(|data| tile_meaning(sketch, &data, tile.id()));
                sketch.paint(pos, own.or(meaning.clone()))
            }),
        LayerType::Objects(objects) => objects.objects().try_for_each(|object| {
            let size = match object.shape {
                ObjectShape::Rect { width, height }
                | ObjectShape::Ellipse { width, height }
                | ObjectShape::Capsule { width, height } => Vec2::new(width, height),
                ObjectShape::Text { .. } => return Ok(()),
                _ => Vec2::ZERO,
            };
            let tile = object.get_tile().and_then(|tile| tile.get_tile());
            let class = tile.as_ref().map(|tile| tile.user_type.as_str());
            let names = [
                &[&*object.user_type, &object.name, class.unwrap_or_default()],
                &names[..],
            ]
            .concat();
            // A tile object stands on its position, and others hang from theirs.
            let corner = Vec2::new(
                object.x,
                object.y - if tile.is_some() { size.y } else { 0.0 },
            );
            let unit = Vec2::new(
                layer.map().tile_width as f32,
                layer.map().tile_height as f32,
            )
            .max(Vec2::ONE);
            sketch.place(corner / unit, size / unit, &names)
        }),
        LayerType::Image(_) => Ok(()),
    }
}

fn areas(layer: &TileLayer) -> Vec<TileRect> {
    let chunk = IVec2::new(ChunkData::WIDTH as i32, ChunkData::HEIGHT as i32);
    match layer {
        TileLayer::Finite(all) => vec![TileRect::new(
            IVec2::ZERO,
            IVec2::new(all.width() as i32, all.height() as i32),
        )],
        TileLayer::Infinite(all) => all
            .chunks()
            .map(|(pos, _)| TileRect::new(chunk.saturating_mul(pos.into()), chunk))
            .collect(),
    }
}

/// By its class, a property that is true, a terrain that it is part of, or its collision shapes.
fn tile_meaning(sketch: &mut Sketch, tile: &Tile, id: u32) -> Option<Symbol> {
    let flags = tile
        .properties
        .iter()
        .filter(|(_, value)| **value == PropertyValue::BoolValue(true));
    let mut names: Vec<&str> = flags.map(|(name, _)| &**name).collect();
    names.sort_unstable();
    names.insert(0, &tile.user_type);
    for set in &tile.tileset().wang_sets {
        let colors = set
            .wang_tiles
            .get(&id)
            .into_iter()
            .flat_map(|it| it.wang_id.0);
        names.extend(colors.filter_map(|color| {
            Some(
                &*set
                    .wang_colors
                    .get(usize::from(color).checked_sub(1)?)?
                    .name,
            )
        }));
    }
    let collides = tile
        .collision
        .as_ref()
        .is_some_and(|shapes| !shapes.object_data().is_empty());
    sketch.meaning(&names).or(collides.then_some(Symbol::Wall))
}
