//! One bit for each cell of a grid, for work on 64 tiles at a time.

use std::ops::{BitAnd, BitXor, Range};

use glam::IVec2;

use super::{Grid, Numbering, SIDES, Tile, TileRect};

/// A set of the cells of a [`Grid`].
#[derive(Clone, Debug)]
pub(crate) struct Bits {
    pub words: Vec<u64>,
    numbering: Numbering,
}

impl Bits {
    pub fn empty(grid: &Grid) -> Self {
        let words = vec![0; grid.cell_count().div_ceil(64)];
        Self {
            words,
            numbering: grid.numbering(),
        }
    }

    /// Every tile of the map, and none of the padding.
    pub fn all(grid: &Grid) -> Self {
        let Numbering { origin, size, .. } = grid.numbering();
        Self::rect(grid, TileRect::new(origin, size.as_ivec2()))
    }

    /// The tiles of `rect`, which must lie on the map.
    pub fn rect(grid: &Grid, rect: TileRect) -> Self {
        let mut bits = Self::empty(grid);
        grid.spans(rect).for_each(|span| bits.insert_span(span));
        bits
    }

    pub fn walkable(grid: &Grid) -> Self {
        Self::matching(grid, Tile::is_walkable)
    }

    /// The members with exactly one member beside them.
    pub fn dead_ends(&self) -> Self {
        let none = self.clone().without(self);
        let (mut one, mut more) = (none.clone(), none);
        for side in SIDES.map(|side| self.neighbours(side)) {
            more = more.or(&side.clone().and(&one));
            one = one.or(&side);
        }
        one.and(self).without(&more)
    }

    pub fn of(grid: &Grid, cells: impl IntoIterator<Item = usize>) -> Self {
        let mut bits = Self::empty(grid);
        cells.into_iter().for_each(|cell| _ = bits.insert(cell));
        bits
    }

    pub fn is_empty(&self) -> bool {
        self.words.iter().all(|&word| word == 0)
    }

    /// The cells that pass `test`, padding included.
    #[inline]
    pub fn matching(grid: &Grid, test: impl Fn(Tile) -> bool) -> Self {
        Self::of_bytes(grid, &grid[..], test)
    }

    /// The cells whose entry in `table` passes `test`. It may be short.
    #[inline]
    pub fn of_bytes<T: Copy>(grid: &Grid, table: &[T], test: impl Fn(T) -> bool) -> Self {
        let pack = |tiles: &[T]| {
            let mut flags = [0; 64];
            for (flag, &tile) in flags.iter_mut().zip(tiles) {
                *flag = u8::from(test(tile));
            }
            // The product gathers the low bit of each of eight bytes in its top byte.
            let gather = |eight| u64::from_le_bytes(eight).wrapping_mul(0x0102_0408_1020_4080);
            let eights = flags.as_chunks().0;
            u64::from_le_bytes(std::array::from_fn(|n| (gather(eights[n]) >> 56) as u8))
        };
        let (whole, rest) = table.as_chunks::<64>();
        let last = (!rest.is_empty()).then(|| pack(rest));
        let mut words: Vec<_> = whole.iter().map(|tiles| pack(tiles)).chain(last).collect();
        words.resize(grid.cell_count().div_ceil(64), 0);
        Self {
            words,
            numbering: grid.numbering(),
        }
    }

    /// Makes the cells in the set floor and all others wall.
    pub fn unpack(&self, grid: &mut Grid) {
        static TILES: [[Tile; 8]; 256] = {
            let mut table = [[Tile::Wall; 8]; 256];
            let mut n = 0;
            while n < 256 * 8 {
                if (n / 8) >> (n % 8) & 1 == 1 {
                    table[n / 8][n % 8] = Tile::Floor;
                }
                n += 1;
            }
            table
        };
        let spread = |word: u64| word.to_le_bytes().map(|byte| TILES[usize::from(byte)]);
        let (whole, rest) = grid[..].as_chunks_mut::<64>();
        for (tiles, &word) in whole.iter_mut().zip(&self.words) {
            tiles.copy_from_slice(spread(word).as_flattened());
        }
        if let Some(&word) = self.words.get(whole.len()) {
            rest.copy_from_slice(&spread(word).as_flattened()[..rest.len()]);
        }
    }

    #[inline]
    pub fn contains(&self, cell: usize) -> bool {
        self.words[cell / 64] >> (cell % 64) & 1 == 1
    }

    /// Returns whether `cell` is new to the set.
    #[inline]
    pub fn insert(&mut self, cell: usize) -> bool {
        let new = !self.contains(cell);
        self.words[cell / 64] |= 1 << (cell % 64);
        new
    }

    #[inline]
    pub fn remove(&mut self, cell: usize) {
        self.words[cell / 64] &= !(1 << (cell % 64));
    }

    #[inline]
    pub fn insert_span(&mut self, span: Range<usize>) {
        match two_masks(&span).zip(self.words[span.start / 64..].first_chunk_mut()) {
            Some(([a, b], [x, y])) => (*x, *y) = (*x | a, *y | b),
            None => masks(span).for_each(|(word, mask)| self.words[word] |= mask),
        }
    }

    #[inline]
    pub fn any_in(&self, span: Range<usize>) -> bool {
        match two_masks(&span).zip(self.words[span.start / 64..].first_chunk()) {
            Some(([a, b], [x, y])) => x & a | y & b != 0,
            None => masks(span).any(|(word, mask)| self.words[word] & mask != 0),
        }
    }

    pub fn count_in(&self, span: Range<usize>) -> u32 {
        masks(span)
            .map(|(word, mask)| (self.words[word] & mask).count_ones())
            .sum()
    }

    pub fn count(&self) -> usize {
        self.words.iter().map(|w| w.count_ones() as usize).sum()
    }

    /// The lowest member that is `cell` or more.
    pub fn first_from(&self, cell: usize) -> Option<usize> {
        masks(cell..self.words.len() * 64).find_map(|(word, mask)| {
            let members = self.words[word] & mask;
            (members != 0).then(|| word * 64 + members.trailing_zeros() as usize)
        })
    }

    /// The members in rising order.
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = usize> {
        let (mut words, mut rest, mut end) = (self.words.iter(), 0_u64, 0);
        std::iter::from_fn(
            #[inline(always)]
            move || {
                while rest == 0 {
                    (rest, end) = (*words.next()?, end + 64);
                }
                let bit = rest.trailing_zeros() as usize;
                rest &= rest - 1;
                Some(end - 64 + bit)
            },
        )
    }

    /// The set that holds each cell from which `step` leads to a member of this one.
    pub fn neighbours(&self, step: IVec2) -> Self {
        let offset = self.numbering.offset(step);
        let (skip, shift) = (offset.div_euclid(64), offset.rem_euclid(64) as u32);
        let mut words = vec![0; self.words.len()];
        let mut merge = |skip: isize, part: &dyn Fn(&mut [u64], &[u64])| {
            let (to, from) = ((-skip).max(0) as usize, skip.max(0) as usize);
            if let (Some(to), Some(from)) = (words.get_mut(to..), self.words.get(from..)) {
                part(to, from);
            }
        };
        merge(skip, &|to, from| {
            to.iter_mut().zip(from).for_each(|(t, f)| *t = f >> shift);
        });
        merge(skip + 1, &|to, from| {
            let pairs = to.iter_mut().zip(from);
            pairs.for_each(|(t, f)| *t |= f << 1 << (63 - shift));
        });
        Self { words, ..*self }
    }

    /// The cells with a member one step along `axis`, one way or the other.
    pub fn beside(&self, axis: IVec2) -> Self {
        self.neighbours(axis).or(&self.neighbours(-axis))
    }

    /// The cells with a member on one of their four sides.
    pub fn touching(&self) -> Self {
        self.beside(IVec2::X).or(&self.beside(IVec2::Y))
    }

    /// The cells with a member in their 3x3 block.
    pub fn dilated(&self) -> Self {
        let rows = self.beside(IVec2::X).or(self);
        rows.beside(IVec2::Y).or(&rows)
    }

    /// The cells that begin a run of `length` members along `axis`.
    pub fn run_starts(&self, axis: IVec2, length: usize) -> Self {
        (1..length).fold(self.clone(), |starts, _| starts.neighbours(axis).and(self))
    }

    /// The runs of `length` cells along `axis` that begin at a member.
    pub fn extended(&self, axis: IVec2, length: usize) -> Self {
        (1..length).fold(self.clone(), |runs, _| runs.neighbours(-axis).or(self))
    }

    /// The bottom-left cells of all squares of members with this `side`.
    pub fn square_corners(&self, side: usize) -> Self {
        self.run_starts(IVec2::X, side).run_starts(IVec2::Y, side)
    }

    /// The squares with this `side` whose bottom-left cell is a member.
    pub fn squares(&self, side: usize) -> Self {
        self.extended(IVec2::X, side).extended(IVec2::Y, side)
    }

    /// Combines two sets word by word.
    #[inline]
    pub fn with(mut self, other: &Self, combine: impl Fn(u64, u64) -> u64) -> Self {
        for (word, &other) in self.words.iter_mut().zip(&other.words) {
            *word = combine(*word, other);
        }
        self
    }

    pub fn and(self, other: &Self) -> Self {
        self.with(other, |a, b| a & b)
    }

    pub fn or(self, other: &Self) -> Self {
        self.with(other, |a, b| a | b)
    }

    pub fn without(self, other: &Self) -> Self {
        self.with(other, |a, b| a & !b)
    }
}

/// The bits that a short `span` covers in its first word and the next. Whether it reaches that is a coin toss, so no branch asks.
#[inline(always)]
fn two_masks(span: &Range<usize>) -> Option<[u64; 2]> {
    let mask =
        (span.len() < 64).then(|| u128::from((1_u64 << span.len()) - 1) << (span.start % 64))?;
    Some([mask as u64, (mask >> 64) as u64])
}

/// The words that `span` touches, each with the bits that it covers.
fn masks(span: Range<usize>) -> impl Iterator<Item = (usize, u64)> {
    let words = span.start / 64..span.end.div_ceil(64);
    words.map(move |word| {
        let from =
            |cell: usize| u64::MAX.unbounded_shl(cell.saturating_sub(word * 64).min(64) as u32);
        (word, from(span.start) & !from(span.end))
    })
}

/// Adds three bits in every lane, giving the ones and the twos.
#[inline(always)]
pub(crate) fn add<T: Copy + BitAnd<Output = T> + BitXor<Output = T>>(a: T, b: T, c: T) -> (T, T) {
    (a ^ b ^ c, (a & b) ^ (c & (a ^ b)))
}
