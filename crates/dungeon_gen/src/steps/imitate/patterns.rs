//! The squares of a drawing.

use std::collections::BTreeMap;

use glam::IVec2;

use super::Imitate;
use crate::{
    drawing::Drawn,
    error::StepError,
    grid::{Bits, Grid, Tile, TileRect},
    steps::common::{Orientation, doorways::Frame},
};

const MAX_PATTERNS: usize = 2048;
const MAX_LOOKS: usize = 32;

/// One kind of tile in the drawing.
#[derive(Clone, PartialEq)]
pub(super) struct Look {
    pub tile: Tile,
    /// A place in the drawing's terrains.
    pub terrain: Option<usize>,
    pub tag: Option<String>,
}

impl Look {
    pub const fn plain(tile: Tile) -> Self {
        Self {
            tile,
            terrain: None,
            tag: None,
        }
    }
}

pub(super) struct Patterns {
    pub side: usize,
    /// Plain wall and floor come first, even if they are not drawn.
    pub looks: Vec<Look>,
    /// The looks of each pattern, row by row from the bottom left.
    pub tiles: Vec<Vec<u8>>,
    /// How often each occurs.
    pub weights: Vec<u32>,
    /// Each without its left, right, bottom and top line, as numbers.
    pub overlaps: Vec<[usize; 4]>,
    /// Whether it can be continued for ever on all sides. The others can only lie along the map's edge.
    pub is_inner: Vec<bool>,
    /// The drawing's share of walkable tiles.
    pub floor: f32,
    /// Whether it has a door without a frame, away from its edge.
    pub has_loose_doors: bool,
}

impl Patterns {
    pub fn of(drawn: &Drawn, step: &Imitate) -> Result<Self, StepError> {
        let (layout, side) = (&drawn.layout, step.pattern as i32);
        let refuse = |advice: String| Err(StepError::new("drawing", advice));
        let (mut looks, mut numbers) = (
            vec![Look::plain(Tile::Wall), Look::plain(Tile::Floor)],
            vec![None; layout.cell_count()],
        );
        let tags: BTreeMap<_, _> = layout
            .spawns()
            .iter()
            .map(|spawn| (spawn.pos.to_array(), &spawn.tag))
            .collect();
        for (pos, tile) in layout
            .tiles()
            .filter(|it| !drawn.outside.contains(layout.cell(it.0)))
        {
            let look = Look {
                tile,
                terrain: layout.terrain_number_at(pos),
                tag: tags.get(&pos.to_array()).map(|&tag| tag.clone()),
            };
            let number = looks
                .iter()
                .position(|it| *it == look)
                .unwrap_or(looks.len());
            if number == MAX_LOOKS {
                return refuse(format!(
                    "it has more than {MAX_LOOKS} kinds of tile; use fewer"
                ));
            }
            looks.extend((number == looks.len()).then_some(look));
            numbers[layout.cell(pos)] = Some(number as u8);
        }

        let (size, square) = (
            layout.bounds().max,
            TileRect::new(IVec2::ZERO, IVec2::splat(side)),
        );
        let corners = TileRect::new(IVec2::ZERO, if step.wrap { size } else { size - side + 1 });
        let mut counts = BTreeMap::<Vec<u8>, u32>::new();
        for orientation in Orientation::all(step.rotate, step.mirror) {
            let back = orientation.apply(square.max - 1).min(IVec2::ZERO);
            let offsets: Vec<_> = square
                .positions()
                .map(|offset| orientation.apply(offset) - back)
                .collect();
            for corner in corners.positions() {
                let tiles = offsets
                    .iter()
                    .map(|offset| numbers[layout.cell((corner + offset) % size)]);
                tiles
                    .collect::<Option<_>>()
                    .into_iter()
                    .for_each(|tiles| *counts.entry(tiles).or_default() += 1);
            }
            if counts.len() > MAX_PATTERNS {
                return refuse(format!(
                    "it has more than {MAX_PATTERNS} different squares of {side}x{side}; set `pattern` lower, turn off `rotate` or `mirror`, or draw less variety"
                ));
            }
        }

        let (tiles, weights): (Vec<_>, _) = counts.into_iter().unzip();
        let overlaps = overlaps(&tiles, side as usize);
        let is_inner = inner(&overlaps);
        let is_walkable = |look: &u8| looks[usize::from(*look)].tile.is_walkable();
        if !tiles
            .iter()
            .zip(&is_inner)
            .any(|(tiles, &is_inner)| is_inner && tiles.iter().any(is_walkable))
        {
            return refuse(format!(
                "its squares of {side}x{side} do not fit together into a map with floor; draw more, with shapes that repeat, or set `pattern` lower, or `rotate`, `mirror` or `wrap`"
            ));
        }
        let floor = numbers
            .iter()
            .flatten()
            .filter(|look| is_walkable(look))
            .count() as f32
            / numbers.iter().flatten().count() as f32;
        let doors = Bits::matching(layout, |tile| tile == Tile::Door);
        Ok(Self {
            side: side as usize,
            looks,
            tiles,
            weights,
            overlaps,
            is_inner,
            floor,
            has_loose_doors: !loose(layout, &doors)
                .and(&Bits::rect(layout, layout.bounds().grow(-1)))
                .is_empty(),
        })
    }
}

/// Those of `doors` that have no frame.
pub(super) fn loose(grid: &Grid, doors: &Bits) -> Bits {
    let is_door = |pos| {
        grid.numbering()
            .checked_cell(pos)
            .is_some_and(|cell| doors.contains(cell))
    };
    let is_loose = |&cell: &usize| Frame::around(grid, grid.pos(cell), 16, is_door).is_none();
    Bits::of(grid, doors.iter().filter(is_loose))
}

fn overlaps(patterns: &[Vec<u8>], side: usize) -> Vec<[usize; 4]> {
    let mut numbers = BTreeMap::new();
    let mut rest = |tiles: &[u8], line: usize| {
        let is_kept =
            |place: &usize| [place % side, place / side][line / 2] != line % 2 * (side - 1);
        let (rest, next) = (
            (0..side * side)
                .filter(is_kept)
                .fold(0_u128, |rest, place| rest << 5 | u128::from(tiles[place])),
            numbers.len(),
        );
        *numbers.entry(rest).or_insert(next)
    };
    patterns
        .iter()
        .map(|tiles| [0, 1, 2, 3].map(|line| rest(tiles, line)))
        .collect()
}

/// Drops the patterns that nothing overlaps on some side, until none is left to drop.
fn inner(rests: &[[usize; 4]]) -> Vec<bool> {
    let mut is_inner = vec![true; rests.len()];
    loop {
        let mut offered = vec![[false; 4]; 4 * rests.len()];
        for (rests, _) in rests.iter().zip(&is_inner).filter(|it| *it.1) {
            (0..4).for_each(|line| offered[rests[line]][line] = true);
        }
        let next: Vec<_> = rests
            .iter()
            .zip(&is_inner)
            .map(|(rests, &was)| was && (0..4).all(|line| offered[rests[line]][line ^ 1]))
            .collect();
        if next == is_inner {
            return next;
        }
        is_inner = next;
    }
}
