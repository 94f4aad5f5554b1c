//! A tileset from the Tiled editor, with its Wang sets ("terrain sets").

use std::{
    collections::{BTreeMap, BTreeSet},
    io::{self, Cursor},
    ops::Deref,
    path::Path,
};

use bevy::{
    asset::{AssetLoader, LoadContext, io::Reader},
    prelude::*,
};
use dungeon_gen::{Terrain, Tile, art::Figure};
use tiled::{Loader, TileId, Tileset, WangSet, WangSetType};

use super::{
    DungeonTileset, Neighbours, Sheet, Subject, TileArt, TilesetAsset, Variant,
    ron_file::load_beside,
};

struct Tiled {
    tileset: Tileset,
    /// The tiles that the file says anything about. The `tiled` crate gives the others the probability 0,
    /// where Tiled means 1.
    described: BTreeSet<TileId>,
}

impl Deref for Tiled {
    type Target = Tileset;

    fn deref(&self) -> &Tileset {
        &self.tileset
    }
}

#[derive(TypePath)]
pub(super) struct TsxLoader;

impl AssetLoader for TsxLoader {
    type Asset = TilesetAsset;
    type Settings = ();
    type Error = BevyError;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        _: &(),
        context: &mut LoadContext<'_>,
    ) -> Result<TilesetAsset> {
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).await?;
        let tileset = Loader::with_reader(|_: &Path| io::Result::Ok(Cursor::new(bytes.clone())))
            .load_tsx_tileset("it.tsx")?;
        let ids = str::from_utf8(&bytes)?.split("<tile id=\"").skip(1);
        let described = ids
            .filter_map(|rest| rest.split('"').next()?.parse().ok())
            .collect();
        let tiled = Tiled { tileset, described };
        let image = tiled
            .image
            .as_ref()
            .filter(|_| tiled.columns > 0)
            .ok_or("it is a collection of images; use a tileset that is based on one image")?;
        let sheet = Sheet::new(
            load_beside(context, &image.source.to_string_lossy())?,
            [tiled.tile_width, tiled.tile_height],
        );
        let mut tileset = DungeonTileset::bare(Sheet {
            is_ragged: true,
            ..sheet
        })
        .with_gaps(tiled.margin, tiled.spacing);
        tileset.art = classes(&tiled);
        for (subject, art) in colors(&tiled, &tileset.art) {
            tileset = tileset.with_art(subject, art);
        }
        if tileset.art.is_empty() {
            return Err(
                "it has no Wang set, and no tile with a class such as `wall` or `floor`".into(),
            );
        }
        Ok(TilesetAsset(tileset))
    }

    fn extensions(&self) -> &[&str] {
        &["tileset.tsx"]
    }
}

/// The tile or figure that a name stands for.
fn known(name: &str) -> Option<Subject> {
    Some(Subject::Tile(
        match name
            .to_lowercase()
            .replace([' ', '-'], "_")
            .trim_end_matches('s')
        {
            "wall" => Tile::Wall,
            "floor" => Tile::Floor,
            "water" => Tile::Water,
            "door" => Tile::Door,
            "open_door" => Tile::OpenDoor,
            "locked" => Tile::Locked,
            "barred" => Tile::Barred,
            "start" => return Some(Subject::Figure(Figure::Start)),
            "goal" => return Some(Subject::Figure(Figure::Goal)),
            _ => return None,
        },
    ))
}

fn variant(tiled: &Tiled, id: TileId, mask: u8) -> Variant {
    let (cell, tile) = (
        |id| UVec2::new(id % tiled.columns, id / tiled.columns),
        tiled.get_tile(id).filter(|_| tiled.described.contains(&id)),
    );
    let frames = tile.iter().flat_map(|tile| tile.animation.iter().flatten());
    Variant {
        cell: cell(id),
        place: UVec2::ZERO,
        mask,
        // One that Tiled would never pick may still be the only one for its mask.
        weight: ((tile.as_ref().map_or(1.0, |tile| tile.probability) * 1000.0) as u16).max(1),
        frames: frames
            .map(|frame| (cell(frame.tile_id), frame.duration))
            .collect(),
    }
}

/// The tiles with a class. One that is not known may be meant for terrain or for furniture.
fn classes(tiled: &Tiled) -> Vec<(Subject, TileArt)> {
    let mut classes = BTreeMap::<_, Vec<_>>::new();
    for (id, tile) in tiled.tiles().filter(|(_, tile)| !tile.user_type.is_empty()) {
        classes.entry(tile.user_type.clone()).or_default().push(id);
    }
    let entries = |(class, mut ids): (String, Vec<TileId>)| {
        ids.sort();
        let art = TileArt {
            variants: ids.iter().map(|&id| variant(tiled, id, 0)).collect(),
            ..TileArt::new(Neighbours::Ignored)
        };
        let subjects = known(&class).map_or(
            vec![Subject::Terrain(class.clone()), Subject::Solid(class)],
            |it| vec![it],
        );
        subjects
            .into_iter()
            .map(move |subject| (subject, art.clone()))
    };
    classes.into_iter().flat_map(entries).collect()
}

/// Each colour shows what its class or name says. Where nothing is called so, the first colour that is
/// left is the floor and the next the wall; a single one is the wall.
fn colors(tiled: &Tiled, classes: &[(Subject, TileArt)]) -> Vec<(Subject, TileArt)> {
    let mut colors = Vec::new();
    for set in &tiled.wang_sets {
        for (color, number) in set.wang_colors.iter().zip(1..=u8::MAX) {
            let names = [&color.user_type, &color.name]
                .into_iter()
                .chain((set.wang_colors.len() == 1).then_some(&set.name));
            let label = names
                .clone()
                .find(|name| !name.is_empty())
                .map(|name| name.to_lowercase())
                .unwrap_or_default();
            colors.push((
                set,
                number,
                names.filter_map(|name| known(name)).next(),
                label,
            ));
        }
    }
    for tile in [Tile::Floor, Tile::Wall] {
        let is_given = |subject: &Subject| *subject == Subject::Tile(tile);
        let is_spared = tile == Tile::Floor && colors.len() == 1 && colors[0].2.is_none();
        if !is_spared
            && !colors
                .iter()
                .flat_map(|it| &it.2)
                .chain(classes.iter().map(|it| &it.0))
                .any(is_given)
        {
            // Grass makes a floor, but lava no wall.
            let is_free = |label: &str| {
                Terrain::built_in(label)
                    .is_none_or(|kind| tile == Tile::Floor && kind.tile() == tile)
            };
            if let Some(color) = colors
                .iter_mut()
                .find(|it| it.2.is_none() && is_free(&it.3))
            {
                color.2 = Some(Subject::Tile(tile));
            }
        }
    }
    let floor = colors
        .iter()
        .find(|it| it.2 == Some(Subject::Tile(Tile::Floor)));
    let art = |(set, number, subject, label): &(&WangSet, u8, Option<Subject>, String)| {
        let ground = floor.filter(|it| std::ptr::eq(it.0, *set)).map(|it| it.1);
        Some((
            subject.clone().unwrap_or(Subject::Terrain(label.clone())),
            autotile(tiled, set, *number, ground)?,
        ))
    };
    colors.iter().filter_map(art).collect()
}

/// The art of `color`, where it borders on `ground` or on nothing. A mask with no tile takes the most alike.
fn autotile(tiled: &Tiled, set: &WangSet, color: u8, ground: Option<u8>) -> Option<TileArt> {
    // A Wang id goes clockwise from the top edge.
    let (neighbours, places): (_, &[usize]) = match set.wang_set_type {
        WangSetType::Corner => (Neighbours::Corners, &[1, 3, 5, 7]),
        WangSetType::Edge => (Neighbours::Edges, &[0, 2, 4, 6]),
        WangSetType::Mixed => (Neighbours::Blob, &[0, 1, 2, 3, 4, 5, 6, 7]),
    };
    let mut tiles = Vec::new();
    for (&id, tile) in &set.wang_tiles {
        let colors = places.iter().map(|&place| tile.wang_id.0[place]);
        let mask = colors
            .clone()
            .rfold(0, |mask, it| mask << 1 | u8::from(it == color));
        let strangers = colors
            .filter(|&it| it != color && it != 0 && Some(it) != ground)
            .count();
        if mask != 0
            || neighbours != Neighbours::Corners && strangers == 0 && tile.wang_id.0 == [0; 8]
        {
            tiles.push((id, mask, strangers));
        }
    }
    tiles.sort();
    let mut art = TileArt::new(neighbours);
    for mask in (0..=u8::MAX).filter(|&mask| neighbours.allows(mask)) {
        // The others have the borders, so the floor is whole everywhere.
        let wanted = if ground == Some(color) { u8::MAX } else { mask };
        let misfit = |&(_, own, strangers): &(TileId, u8, usize)| {
            (
                (own ^ wanted).count_ones(),
                strangers,
                (wanted & !own).count_ones(),
            )
        };
        let least = tiles.iter().map(misfit).min()?;
        let best = tiles.iter().filter(|tile| misfit(tile) == least);
        art.variants
            .extend(best.map(|tile| variant(tiled, tile.0, mask)));
    }
    Some(art)
}
