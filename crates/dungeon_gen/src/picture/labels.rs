//! Names, tags and other small print on a picture.

use glam::IVec2;

use crate::{
    art::{Sheet, source::Picture},
    level::Layout,
};

const SIDE: usize = Sheet::TILE_SIZE as usize;
/// The room for a character, with the gap before it.
const WIDTH: usize = 4;
const HEIGHT: usize = 7;

/// As much of a line of text as fits on one tile.
#[derive(Clone, Copy)]
pub(super) struct Print {
    line: u8,
    letters: [u8; SIDE / WIDTH],
}

/// Each room's name and tags along its bottom, where least furniture is, and a note under the keys of optional locks.
pub(super) fn labels(layout: &Layout) -> Vec<(IVec2, Print)> {
    let mut prints = Vec::new();
    let mut write = |middle: IVec2, tiles: i32, line: u8, text: &str| {
        let letters = text.chars().map(|it| {
            if it.is_ascii_alphanumeric() {
                it as u8
            } else {
                b' '
            }
        });
        let letters: Vec<u8> = letters.take(tiles as usize * SIDE / WIDTH).collect();
        let chunks = letters.chunks(SIDE / WIDTH);
        let first = middle.x - chunks.len() as i32 / 2;
        for (chunk, x) in chunks.zip(first..) {
            let letters = std::array::from_fn(|place| chunk.get(place).copied().unwrap_or(0));
            prints.push((middle.with_x(x), Print { line, letters }));
        }
    };
    for room in layout
        .rooms()
        .iter()
        .filter(|room| room.name.is_some() || !room.tags.is_empty())
    {
        let (middle, width) = (room.bounds.center(), room.bounds.size().x);
        let bottom = (room.bounds.min.y..=middle.y).find(|&y| room.contains(middle.with_y(y)));
        let (name, y) = (
            room.name.as_deref().unwrap_or_default(),
            bottom.unwrap_or(middle.y),
        );
        let tags: Vec<_> = room
            .tags
            .iter()
            .map(String::as_str)
            .filter(|tag| !name.starts_with(tag))
            .collect();
        for (text, line) in room.name.iter().chain([&tags.join(" ")]).zip(0..) {
            write(middle.with_y(y), width, line, text);
        }
    }
    for lock in layout.locks().iter().filter(|lock| lock.optional) {
        write(lock.key - IVec2::Y, 1, 0, "opt");
    }
    prints.retain(|&(pos, _)| layout.bounds().contains(pos));
    prints
}

impl Print {
    /// Light on dark, over the `inks` of its tile.
    pub fn draw(self, font: &[Picture], inks: &mut [u8]) {
        for (&letter, column) in self.letters.iter().take_while(|&&it| it != 0).zip(0..) {
            let glyph = char::from(letter)
                .to_digit(36)
                .map(|digit| &font[digit as usize]);
            for (x, y) in (0..WIDTH).flat_map(|x| (0..HEIGHT).map(move |y| (x, y))) {
                let ink = glyph.map_or(b'K', |glyph| glyph.over(x as i32 - 1, y as i32 - 1, b'K'));
                inks[(usize::from(self.line) * HEIGHT + y) * SIDE + column * WIDTH + x] = ink;
            }
        }
    }
}
