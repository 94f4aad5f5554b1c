//! Cutting a user's sheets into pictures of the size of a tile.

use bevy::{platform::collections::HashMap, prelude::*};
use dungeon_gen::{Passage, Tile, TileRect};

use super::{
    autotile::{Autotile, Picture},
    pages::Pages,
    pixels::{self, Pixels, reading_order},
};
use crate::{
    level::TilesetError,
    render::tileset::{DungeonTileset, Neighbours, Subject, TileArt, Variant},
};

/// The longest side of a picture, in tiles.
pub(super) const MAX_SPAN: u32 = 8;
const MAX_CELLS: u32 = 1 << 14;
const MAX_PIXELS: u32 = 1 << 26;

/// The frames of a picture of any size.
struct Film {
    size: UVec2,
    frames: Vec<Pixels>,
    millis: u32,
}

impl Film {
    /// The part of `size` whose top left is at `corner`. What lies outside is clear.
    fn part(&self, corner: IVec2, size: UVec2) -> Vec<Pixels> {
        let bounds = TileRect::new(IVec2::ZERO, self.size.as_ivec2());
        self.rearranged(size, |at| {
            Some(corner + at.as_ivec2())
                .filter(|&at| bounds.contains(at))
                .map(|at| at.as_uvec2())
        })
    }

    fn rearranged(&self, size: UVec2, source: impl Fn(UVec2) -> Option<UVec2>) -> Vec<Pixels> {
        let frame = |old: &Pixels| {
            let pixel =
                |at| source(at).map_or([0; 4], |at| old[(at.y * self.size.x + at.x) as usize]);
            reading_order(size).map(pixel).collect()
        };
        self.frames.iter().map(frame).collect()
    }

    /// The picture for `mask` from an RPG Maker block. Its top right cell has the inner corners, and
    /// the four below are a square with all its edges.
    fn of_quarters(&self, mask: u8) -> Self {
        let size = self.size / UVec2::new(2, 3);
        let source = |at: UVec2| {
            let side = UVec2::from(at.cmpge(size / 2));
            let bits = [[[64, 1, 128], [4, 1, 2]], [[64, 16, 32], [4, 16, 8]]][side.y as usize]
                [side.x as usize];
            let [across, along, diagonal] = bits.map(|bit| mask & bit != 0);
            let cell = match across && along && !diagonal {
                true => UVec2::X,
                false => UVec2::Y + UVec2::select(BVec2::new(across, along), 1 - side, side),
            };
            Some(cell * size + at)
        };
        Self {
            size,
            frames: self.rearranged(size, source),
            millis: self.millis,
        }
    }
}

pub(super) struct Cutter<'a> {
    tileset: &'a DungeonTileset,
    images: &'a Assets<Image>,
    pub pages: Pages,
    cells: u32,
}

fn unfit(subject: &Subject, cause: impl Into<String>) -> TilesetError {
    TilesetError::Unfit {
        subject: subject.to_string(),
        cause: cause.into(),
    }
}

impl<'a> Cutter<'a> {
    pub fn new(
        tileset: &'a DungeonTileset,
        images: &'a Assets<Image>,
    ) -> Result<Self, TilesetError> {
        let (image, tile) = (images.get(&tileset.sheet.image), tileset.tile_size());
        // The sheet may serve only art that has cells of its own size.
        match tileset
            .sheet
            .measure(image.ok_or(TilesetError::Unreadable)?)
        {
            Err(TilesetError::TileSize(_)) => Err(TilesetError::TileSize(tile)),
            _ => Ok(Self {
                tileset,
                images,
                pages: default(),
                cells: 0,
            }),
        }
    }

    fn film(
        &mut self,
        subject: &Subject,
        art: &TileArt,
        variant: &Variant,
    ) -> Result<Film, TilesetError> {
        let (sheet, tile) = (
            art.sheet.as_ref().unwrap_or(&self.tileset.sheet),
            self.tileset.tile_size(),
        );
        let image = self
            .images
            .get(&sheet.image)
            .ok_or(TilesetError::Unreadable)?;
        sheet.measure(image)?;
        let size = art.span.saturating_mul(sheet.cell_size);
        if size.cmpgt(tile * MAX_SPAN).any()
            || art.neighbours == Neighbours::Corners && size != tile
        {
            let cause = format!(
                "is {}x{} pixels; a picture may have up to {MAX_SPAN} tiles a side, and one for corners has one",
                size.x, size.y
            );
            return Err(unfit(subject, cause));
        }
        let (cells, millis) = art
            .frames(variant)
            .ok_or_else(|| unfit(subject, "must have 1 to 64 frames"))?;
        let most = MAX_CELLS.min(MAX_PIXELS / tile.element_product());
        self.cells += cells.len() as u32 * ((size + tile - 1) / tile).element_product();
        if self.cells > most {
            return Err(TilesetError::TooManyCells(most as usize));
        }
        let block = if art.neighbours == Neighbours::Quarters {
            UVec2::new(2, 3)
        } else {
            UVec2::ONE
        };
        let frames = cells
            .into_iter()
            .map(|cell| sheet.cut(image, cell, art.span * block));
        let film = Film {
            size: size * block,
            frames: frames.collect::<Result<_, _>>()?,
            millis,
        };
        Ok(if block == UVec2::ONE {
            film
        } else {
            film.of_quarters(variant.mask)
        })
    }

    /// The frames of a figure, with its tile in their middle, and their size.
    pub fn figure(
        &mut self,
        subject: &Subject,
        art: &TileArt,
    ) -> Result<(Vec<Pixels>, UVec2), TilesetError> {
        let variant = art
            .variants
            .first()
            .ok_or_else(|| unfit(subject, "has no cell"))?;
        let film = self.film(subject, art, variant)?;
        let size = film.size + UVec2::Y * film.size.y.saturating_sub(self.tileset.tile_size().y);
        Ok((film.part(IVec2::ZERO, size), size))
    }

    pub fn autotile(&mut self, subject: &Subject, art: &TileArt) -> Result<Autotile, TilesetError> {
        let footprint = match *subject {
            Subject::Door(tile, _, width)
                if !tile.is_door() || !(1..=MAX_SPAN).contains(&width) =>
            {
                return Err(unfit(
                    subject,
                    format!("must be that of a door, 1 to {MAX_SPAN} tiles wide"),
                ));
            }
            Subject::Door(_, Passage::NorthSouth, width) => IVec2::new(width as i32, 1),
            Subject::Door(_, Passage::EastWest, width) => IVec2::new(1, width as i32),
            _ => IVec2::ONE,
        };
        let mut autotile = Autotile {
            subject: subject.clone(),
            neighbours: art.neighbours,
            pictures: Vec::new(),
            choices: vec![Vec::new(); 256],
            color: [0; 3],
        };
        let (mut known, mut colors) = (HashMap::new(), Vec::new());
        for variant in art.variants.iter().filter(|variant| variant.weight > 0) {
            let mask = variant.mask;
            if !art.neighbours.allows(mask) {
                return Err(match *subject {
                    Subject::Tile(tile) => TilesetError::ImpossibleMask { tile, mask },
                    _ => unfit(subject, format!("has mask {mask}, which no tile can have")),
                });
            }
            let key = (
                variant.cell,
                variant.place,
                mask * u8::from(art.neighbours == Neighbours::Quarters),
            );
            let place = *known.entry(key).or_insert(colors.len());
            if place == colors.len() {
                let film = self.film(subject, art, variant)?;
                colors.push(pixels::average(&film.frames[0]));
                autotile.pictures.push(self.slice(
                    &film,
                    art.neighbours == Neighbours::Corners,
                    footprint,
                ));
            }
            autotile.choices[usize::from(mask)].push((place, variant.weight.into()));
        }
        let first = u8::from(art.neighbours == Neighbours::Corners);
        for mask in (first..=u8::MAX).filter(|&mask| art.neighbours.allows(mask)) {
            let &(surrounded, _) =
                autotile.choices[usize::from(mask)]
                    .first()
                    .ok_or_else(|| match *subject {
                        Subject::Tile(tile) => TilesetError::MissingMask { tile, mask },
                        _ => unfit(
                            subject,
                            format!("has no cell with a weight above 0 for mask {mask}"),
                        ),
                    })?;
            autotile.color = colors[surrounded];
        }
        if art.neighbours == Neighbours::Corners
            && !matches!(
                subject,
                Subject::Terrain(_) | Subject::Tile(Tile::Wall | Tile::Floor | Tile::Water)
            )
        {
            return Err(unfit(
                subject,
                "cannot go by corners; only wall, floor, water and terrain can",
            ));
        }
        Ok(autotile)
    }

    /// Cuts `film` along the lines of the map's grid.
    fn slice(&mut self, film: &Film, is_on_corner: bool, footprint: IVec2) -> Picture {
        let tile = self.tileset.tile_size();
        let (side, size) = (tile.as_ivec2(), film.size.as_ivec2());
        // From the bottom left of its tile, with y up. What is lower than a tile lies in its middle.
        let spare = footprint * side - size;
        let origin = if is_on_corner {
            -side / 2
        } else {
            spare.with_y(spare.y.max(0)) / 2
        };
        let covered = TileRect {
            min: origin.div_euclid(side),
            max: (origin + size - 1).div_euclid(side) + 1,
        };
        let part = |offset: IVec2| {
            let corner = offset * side - origin;
            let frames = film.part(corner.with_y(size.y - side.y - corner.y), tile);
            Some((offset, self.pages.add(frames, film.millis)?))
        };
        let parts = covered.positions().filter_map(part).collect();
        let wrapped = |at| Some((at + UVec2::new(tile.x / 2, tile.y.div_ceil(2))) % tile);
        let repeated =
            is_on_corner.then(|| self.pages.add(film.rearranged(tile, wrapped), film.millis));
        Picture {
            parts,
            repeated: repeated.flatten(),
            height: footprint.y,
        }
    }
}
