//! Reads the text pixel art in `pixels/`.
//!
//! A file is a list of blocks. Each starts with a `[name]` line and ends at a blank line, and the
//! pictures in a block stand side by side. A letter is one pixel of the colour that the `palette`
//! block gives it, and `.` is transparent.
//!
//! ```text
//! [palette]
//! K=1a1423 G=ffd23f
//!
//! [spark]
//! .G. K.K
//! GKG .G.
//! ```

/// The letter of a transparent pixel.
pub(crate) const CLEAR: u8 = b'.';

/// One file of pixel art. Files are compiled in, so a mistake in one panics in the first test.
#[derive(Clone, Copy)]
pub(crate) struct Source(pub &'static str);

impl Source {
    fn block(self, name: &str) -> impl Iterator<Item = &'static str> {
        let header = format!("[{name}]");
        let from_header = self.0.lines().skip_while(move |line| *line != header);
        from_header.skip(1).take_while(|line| !line.is_empty())
    }

    /// Each letter with its colour.
    pub fn palette(self) -> impl Iterator<Item = (u8, [u8; 3])> {
        self.block("palette")
            .flat_map(str::split_whitespace)
            .map(|entry| {
                let hex = u32::from_str_radix(&entry[2..], 16).expect("a colour is six hex digits");
                (entry.as_bytes()[0], rgb(hex))
            })
    }

    /// The pictures of a block, from left to right.
    pub fn pictures(self, name: &str) -> Vec<Picture> {
        let mut pictures = Vec::new();
        for line in self.block(name) {
            for (i, row) in line.split_whitespace().enumerate() {
                if i == pictures.len() {
                    pictures.push(Picture(Vec::new()));
                }
                pictures[i].0.push(row.as_bytes());
            }
        }
        pictures
    }

    /// The only picture of a block.
    pub fn picture(self, name: &str) -> Picture {
        self.pictures(name).swap_remove(0)
    }
}

/// Rows of letters, top row first.
pub(crate) struct Picture(Vec<&'static [u8]>);

impl Picture {
    /// The letter at a pixel; transparent outside the picture.
    pub fn at(&self, x: i32, y: i32) -> u8 {
        let row = self.0.get(y as usize);
        *row.and_then(|row| row.get(x as usize)).unwrap_or(&CLEAR)
    }

    /// The letter at a pixel, or `under` where the picture is transparent.
    pub fn over(&self, x: i32, y: i32, under: u8) -> u8 {
        match self.at(x, y) {
            CLEAR => under,
            letter => letter,
        }
    }
}

/// Splits `0xRRGGBB` into its channels.
pub(super) const fn rgb(hex: u32) -> [u8; 3] {
    let [_, r, g, b] = hex.to_be_bytes();
    [r, g, b]
}
