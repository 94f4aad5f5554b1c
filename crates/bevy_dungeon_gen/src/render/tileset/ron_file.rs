//! A tileset written in RON.

use bevy::{
    asset::{AssetLoader, LoadContext, io::Reader},
    prelude::*,
};
use dungeon_gen::{Passage, Tile, art::Figure};
use ron::{Options, extensions::Extensions};
use serde::Deserialize;

use super::{DungeonTileset, Sheet, Subject, TileArt, TilesetAsset};

#[derive(Deserialize)]
#[serde(rename = "Tileset", deny_unknown_fields)]
struct TilesetFile {
    version: Option<u32>,
    sheet: String,
    tile_size: [u32; 2],
    #[serde(default)]
    gaps: (u32, u32),
    #[serde(default)]
    smooth: bool,
    art: Vec<Entry>,
}

#[derive(Deserialize)]
#[serde(rename = "art", deny_unknown_fields)]
struct Entry {
    shows: Shows,
    cells: Cells,
    #[serde(default)]
    variants: Vec<(u8, [u32; 2], u16)>,
    sheet: Option<String>,
    cell_size: Option<[u32; 2]>,
    gaps: Option<(u32, u32)>,
    span: Option<[u32; 2]>,
    frames: Option<Frames>,
    passage: Option<Facing>,
    width: Option<u32>,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Shows {
    Wall,
    Floor,
    Water,
    Door,
    OpenDoor,
    Locked,
    Barred,
    Terrain(String),
    Solid(String),
    Figure(Figure),
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Facing {
    NorthSouth,
    EastWest,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Frames {
    count: u32,
    step: [u32; 2],
    millis: u32,
}

/// The ways to make a [`TileArt`].
#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Cells {
    Cell(u32, u32),
    Weighted(Vec<([u32; 2], u16)>),
    #[serde(rename = "godot_47")]
    Godot47(u32, u32),
    #[serde(rename = "godot_16")]
    Godot16(u32, u32),
    DualGrid(u32, u32),
    RpgMaker(u32, u32),
    #[serde(rename = "game_maker_47")]
    GameMaker47([u32; 2], u32),
    #[serde(rename = "binary_16")]
    Binary16([u32; 2], u32),
    BlobTable([u32; 2], u32, Vec<Option<u8>>),
    EdgeTable([u32; 2], u32, Vec<Option<u8>>),
    CornerTable([u32; 2], u32, Vec<Option<u8>>),
}

impl Cells {
    fn into_art(self) -> TileArt {
        match self {
            Self::Cell(x, y) => [x, y].into(),
            Self::Weighted(cells) => TileArt::weighted(cells),
            Self::Godot47(x, y) => TileArt::godot_47([x, y]),
            Self::Godot16(x, y) => TileArt::godot_16([x, y]),
            Self::DualGrid(x, y) => TileArt::dual_grid([x, y]),
            Self::RpgMaker(x, y) => TileArt::rpg_maker([x, y]),
            Self::GameMaker47(corner, columns) => TileArt::game_maker_47(corner, columns),
            Self::Binary16(corner, columns) => TileArt::binary_16(corner, columns),
            Self::BlobTable(corner, columns, masks) => TileArt::blob_table(corner, columns, masks),
            Self::EdgeTable(corner, columns, masks) => TileArt::edge_table(corner, columns, masks),
            Self::CornerTable(corner, columns, masks) => {
                TileArt::corner_table(corner, columns, masks)
            }
        }
    }
}

impl Entry {
    fn add_to(self, tileset: DungeonTileset, context: &mut LoadContext) -> Result<DungeonTileset> {
        let variants = self.variants.into_iter();
        let mut art = variants.fold(self.cells.into_art(), |art, (mask, cell, weight)| {
            art.with_variant(mask, cell, weight)
        });
        let mut sheet = match self.sheet {
            Some(path) => Sheet::new(load_beside(context, &path)?, tileset.tile_size().into()),
            None => tileset.sheet.clone(),
        };
        sheet.cell_size = self.cell_size.map_or(sheet.cell_size, UVec2::from);
        (sheet.margin, sheet.spacing) = self.gaps.unwrap_or((sheet.margin, sheet.spacing));
        art = TileArt {
            sheet: Some(sheet),
            ..art.with_span(self.span.unwrap_or_default())
        };
        if let Some(Frames {
            count,
            step,
            millis,
        }) = self.frames
        {
            art = art.with_frames(count, step, millis);
        }
        let subject = match self.shows {
            Shows::Wall => Subject::Tile(Tile::Wall),
            Shows::Floor => Subject::Tile(Tile::Floor),
            Shows::Water => Subject::Tile(Tile::Water),
            Shows::Door => Subject::Tile(Tile::Door),
            Shows::OpenDoor => Subject::Tile(Tile::OpenDoor),
            Shows::Locked => Subject::Tile(Tile::Locked),
            Shows::Barred => Subject::Tile(Tile::Barred),
            Shows::Terrain(label) => Subject::Terrain(label),
            Shows::Solid(tag) => Subject::Solid(tag),
            Shows::Figure(figure) => Subject::Figure(figure),
        };
        let subject = match (subject, self.passage, self.width.unwrap_or(1)) {
            (subject, None, 1) => subject,
            (Subject::Tile(tile), Some(Facing::NorthSouth), width) => Subject::Door(tile, Passage::NorthSouth, width),
            (Subject::Tile(tile), Some(Facing::EastWest), width) => Subject::Door(tile, Passage::EastWest, width),
            (subject, ..) => return Err(format!("the art for {subject} cannot have that `passage` or `width`; only doors have them, and a width needs a passage").into()),
        };
        Ok(tileset.with_art(subject, art))
    }
}

/// `path` starts at the folder of the file that names it.
pub(super) fn load_beside(context: &mut LoadContext, path: &str) -> Result<Handle<Image>> {
    let path = context.path().resolve_embed_str(&path.replace('\\', "/"))?;
    Ok(context.load(path))
}

#[derive(TypePath)]
pub(super) struct RonLoader;

impl AssetLoader for RonLoader {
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
        let text = str::from_utf8(&bytes)?.trim_start_matches('\u{feff}');
        let file: TilesetFile = Options::default()
            .with_default_extension(Extensions::IMPLICIT_SOME)
            .from_str(text)?;
        if let Some(version) = file.version.filter(|&version| version != 1) {
            return Err(format!(
                "it has format version {version}, and this release reads version 1"
            )
            .into());
        }
        let sheet = Sheet::new(load_beside(context, &file.sheet)?, file.tile_size);
        let tileset = DungeonTileset {
            smooth: file.smooth,
            ..DungeonTileset::bare(sheet).with_gaps(file.gaps.0, file.gaps.1)
        };
        let mut entries = file.art.into_iter();
        entries
            .try_fold(tileset, |tileset, entry| entry.add_to(tileset, context))
            .map(TilesetAsset)
    }

    fn extensions(&self) -> &[&str] {
        &["tileset.ron"]
    }
}
