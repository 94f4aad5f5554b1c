use std::collections::HashSet;

use glam::{IVec2, UVec2};

use super::{
    figure::FIGURES,
    piece::{self, Piece},
    sheet::{Cell, SHARED},
    source::CLEAR,
    *,
};
use crate::{
    MAX_LOCKS,
    grid::Tile,
    level::{Layout, Lock},
    rng::Rng,
};

fn luma(color: [u8; 3]) -> f32 {
    let [r, g, b] = color.map(f32::from);
    0.299 * r + 0.587 * g + 0.114 * b
}

fn cell(theme: Theme, index: u8) -> Cell {
    theme.sheet().cells[usize::from(index)]
}

fn mean_luma(theme: Theme, inks: &[u8]) -> f32 {
    let lumas = inks
        .iter()
        .map(|&ink| luma(theme.sheet().palette[usize::from(ink)]));
    lumas.sum::<f32>() / inks.len() as f32
}

fn drawn(rows: &[&str]) -> Layout {
    let mut layout = Layout::solid(UVec2::new(rows[0].len() as u32, rows.len() as u32));
    for (row, y) in rows.iter().rev().zip(0..) {
        for (glyph, x) in row.chars().zip(0..) {
            put(
                &mut layout,
                IVec2::new(x, y),
                Tile::from_glyph(glyph).unwrap(),
            );
        }
    }
    layout
}

fn put(layout: &mut Layout, pos: IVec2, tile: Tile) {
    let index = layout.cell(pos);
    layout.grid[index] = tile;
}

/// The picture of the middle tile of a 3x3 map.
fn middle(rows: [&str; 3]) -> Cell {
    cell(Theme::Castle, terrain_index(&drawn(&rows), IVec2::ONE, 0))
}

#[test]
fn every_picture_has_a_cell_of_its_own() {
    let frames = FIGURES
        .iter()
        .flat_map(|&(figure, _, frames)| (0..frames).map(move |n| figure.frame(n.into())));
    let keys = (0..MAX_LOCKS).map(|lock| Figure::Key(lock).index());
    let mut indices: Vec<u8> = Piece::all()
        .map(Piece::index)
        .chain(frames)
        .chain(keys)
        .collect();
    indices.sort();
    assert_eq!(indices, Vec::from_iter(0..indices.len() as u8));
}

#[test]
fn figures_have_the_frames_that_their_source_has() {
    for (figure, name, frames) in FIGURES {
        assert_eq!(SHARED.pictures(name).len(), usize::from(frames), "{name}");
        assert_eq!(figure.frame(frames.into()), figure.index());
    }
}

#[test]
fn terrain_is_opaque_and_every_ink_has_a_colour() {
    for theme in Theme::ALL {
        let sheet = theme.sheet();
        for (index, cell) in sheet.cells.iter().enumerate() {
            for &ink in cell.as_flattened() {
                let see_through = ink == CLEAR && index >= piece::END.into();
                let colored = sheet.palette[usize::from(ink)] != [0; 3];
                assert!(
                    see_through || colored,
                    "{theme}: {:?} in cell {index}",
                    ink as char
                );
            }
        }
    }
}

#[test]
fn the_darkest_floor_is_clearly_lighter_than_the_lightest_wall() {
    for theme in Theme::ALL {
        let lumas = |wanted: fn(&Piece) -> bool| {
            Piece::all()
                .filter(wanted)
                .map(move |piece| mean_luma(theme, cell(theme, piece.index()).as_flattened()))
        };
        let floor = lumas(|piece| matches!(piece, Piece::Floor { .. })).fold(255.0, f32::min);
        let wall = lumas(|piece| matches!(piece, Piece::Wall { .. })).fold(0.0, f32::max);
        assert!(floor > 1.4 * wall, "{theme}: floor {floor}, wall {wall}");
        assert!(luma(theme.color(Tile::Floor)) > 3.0 * luma(theme.color(Tile::Wall)));
    }
}

#[test]
fn themes_differ_in_pattern() {
    for rows in [["...", "###", "..."], ["...", "...", "..."]] {
        let index = terrain_index(&drawn(&rows), IVec2::ONE, 0);
        let patterns = HashSet::from(Theme::ALL.map(|theme| cell(theme, index)));
        assert_eq!(patterns.len(), Theme::ALL.len());
    }
}

#[test]
fn walls_shade_the_floor_to_their_south_and_east() {
    let open = middle(["...", "...", "..."]);
    let shaded = |rows, x: usize, y: usize| middle(rows)[y][x] != open[y][x];
    assert!(shaded(["###", "...", "..."], 8, 0) && !shaded(["###", "...", "..."], 0, 8));
    assert!(shaded(["#..", "#..", "#.."], 0, 8) && !shaded(["#..", "#..", "#.."], 8, 0));
    assert_eq!(middle(["..#", "..#", "###"]), open);
}

#[test]
fn a_wall_shows_its_face_only_to_the_south() {
    let face = |cell: Cell| {
        cell.as_flattened()
            .iter()
            .filter(|ink| (b'g'..=b'j').contains(ink))
            .count()
    };
    assert!(face(middle(["###", "###", "..."])) > 64);
    assert_eq!(face(middle(["...", "###", "###"])), 0);
}

#[test]
fn a_door_spans_its_opening() {
    let is_floor = |ink: u8| (ink & !colors::SHADED).is_ascii_digit();
    let in_row = middle(["...", "#+#", "..."]);
    let in_column = middle([".#.", ".+.", ".#."]);
    assert!(!in_row[8].into_iter().any(is_floor));
    assert!(is_floor(in_column[8][0]) && !in_column.iter().any(|row| is_floor(row[8])));
}

#[test]
fn a_lock_and_its_key_share_a_colour_that_no_other_has() {
    let mut layout = drawn(&["......"]);
    let gates = (0..MAX_LOCKS as i32).map(|x| IVec2::new(x, 0));
    for pos in gates.clone() {
        put(&mut layout, pos, Tile::Locked);
        layout.locks.push(Lock {
            optional: false,
            key: pos,
            gate: vec![pos],
        });
    }
    for (lock, pos) in gates.enumerate() {
        for index in [terrain_index(&layout, pos, 0), Figure::Key(lock).index()] {
            let inks = cell(Theme::Castle, index).into_iter().flatten();
            let colors: HashSet<_> = inks
                .map(|ink| Theme::Castle.sheet().palette[usize::from(ink)])
                .collect();
            let found: Vec<_> = (0..MAX_LOCKS)
                .filter(|&other| colors.contains(&LOCK_COLORS[other]))
                .collect();
            assert_eq!(found, [lock]);
        }
    }
}

#[test]
fn an_edit_changes_only_the_pictures_next_to_it() {
    let mut layout = Layout::solid(UVec2::new(9, 7));
    let mut rng = Rng::new(1);
    let places: Vec<_> = layout.bounds().grow(1).positions().collect();
    let indices =
        |layout: &Layout| Vec::from_iter(places.iter().map(|&pos| terrain_index(layout, pos, 5)));
    for _ in 0..2000 {
        let before = indices(&layout);
        let edit = rng.position(layout.bounds());
        let tiles = [
            Tile::Wall,
            Tile::Floor,
            Tile::Water,
            Tile::Door,
            Tile::OpenDoor,
        ];
        put(&mut layout, edit, tiles[rng.below(tiles.len())]);
        for ((pos, old), new) in places.iter().zip(before).zip(indices(&layout)) {
            assert!(new < piece::END);
            assert!(old == new || pos.chebyshev_distance(edit) <= 1);
        }
    }
}

#[test]
fn the_seed_varies_the_floor() {
    let layout = drawn(&[&*".".repeat(40); 40]);
    let inner = layout.bounds().grow(-1).positions();
    let looks = |seed| Vec::from_iter(inner.clone().map(|pos| terrain_index(&layout, pos, seed)));
    assert_eq!(
        HashSet::<u8>::from_iter(looks(0)).len(),
        usize::from(piece::FLOORS)
    );
    assert_ne!(looks(0), looks(1));
}

#[test]
fn theme_names_read_back() {
    for theme in Theme::ALL {
        assert_eq!(theme.to_string().parse(), Ok(theme));
    }
    let message = "castel".parse::<Theme>().unwrap_err().to_string();
    assert!(
        message.contains("\"castel\"") && message.contains("castle, cavern"),
        "{message}"
    );
}
