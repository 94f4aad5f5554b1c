//! One bit for each cell of a layout, for work on 64 tiles at a time.

use std::ops::{BitAnd, BitXor, Range};

use crate::{Layout, Tile, TileRect};

/// A set of places in [`Layout::cells`].
#[derive(Clone, Debug)]
pub(crate) struct Bits {
    pub words: Vec<u64>,
}

impl Bits {
    pub fn empty(layout: &Layout) -> Self {
        let words = vec![0; layout.cells.len().div_ceil(64)];
        Self { words }
    }

    /// The tiles of `rect`, which must lie on the map.
    pub fn rect(layout: &Layout, rect: TileRect) -> Self {
        let mut bits = Self::empty(layout);
        layout.spans(rect).for_each(|span| bits.insert_span(span));
        bits
    }

    pub fn walkable(layout: &Layout) -> Self {
        Self::matching(layout, Tile::is_walkable)
    }

    /// The walkable cells with exactly one walkable neighbour.
    pub fn dead_ends(layout: &Layout) -> Self {
        let (walkable, stride) = (Self::walkable(layout), layout.stride() as isize);
        let (mut one, mut more) = (Self::empty(layout), Self::empty(layout));
        for side in [-1, 1, -stride, stride].map(|offset| walkable.neighbours(offset)) {
            more = more.or(&side.clone().and(&one));
            one = one.or(&side);
        }
        walkable.and(&one).without(&more)
    }

    /// The cells that pass `test`, padding included.
    #[inline]
    pub fn matching(layout: &Layout, test: impl Fn(Tile) -> bool) -> Self {
        let pack = |tiles: &[Tile]| {
            let mut flags = [0; 64];
            for (flag, &tile) in flags.iter_mut().zip(tiles) {
                *flag = u8::from(test(tile));
            }
            // The product gathers the low bit of each of eight bytes in its top byte.
            let gather = |eight| u64::from_le_bytes(eight).wrapping_mul(0x0102_0408_1020_4080);
            let eights = flags.as_chunks().0;
            u64::from_le_bytes(std::array::from_fn(|n| (gather(eights[n]) >> 56) as u8))
        };
        let (whole, rest) = layout.cells.as_chunks::<64>();
        let last = (!rest.is_empty()).then(|| pack(rest));
        let words = whole.iter().map(|tiles| pack(tiles)).chain(last).collect();
        Self { words }
    }

    /// Makes the cells in the set floor and all others wall.
    pub fn unpack(&self, cells: &mut [Tile]) {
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
        let (whole, rest) = cells.as_chunks_mut::<64>();
        for (tiles, &word) in whole.iter_mut().zip(&self.words) {
            tiles.copy_from_slice(spread(word).as_flattened());
        }
        if let Some(&word) = self.words.get(whole.len()) {
            rest.copy_from_slice(&spread(word).as_flattened()[..rest.len()]);
        }
    }

    #[inline]
    pub fn contains(&self, index: usize) -> bool {
        self.words[index / 64] >> (index % 64) & 1 == 1
    }

    /// Returns whether `index` is new to the set.
    #[inline]
    pub fn insert(&mut self, index: usize) -> bool {
        let new = !self.contains(index);
        self.words[index / 64] |= 1 << (index % 64);
        new
    }

    #[inline]
    pub fn remove(&mut self, index: usize) {
        self.words[index / 64] &= !(1 << (index % 64));
    }

    pub fn insert_span(&mut self, span: Range<usize>) {
        masks(span).for_each(|(word, mask)| self.words[word] |= mask);
    }

    pub fn any_in(&self, span: Range<usize>) -> bool {
        masks(span).any(|(word, mask)| self.words[word] & mask != 0)
    }

    pub fn count_in(&self, span: Range<usize>) -> u32 {
        masks(span)
            .map(|(word, mask)| (self.words[word] & mask).count_ones())
            .sum()
    }

    pub fn count(&self) -> usize {
        self.words.iter().map(|w| w.count_ones() as usize).sum()
    }

    /// The lowest member that is `index` or more.
    pub fn first_from(&self, index: usize) -> Option<usize> {
        masks(index..self.words.len() * 64).find_map(|(word, mask)| {
            let members = self.words[word] & mask;
            (members != 0).then(|| word * 64 + members.trailing_zeros() as usize)
        })
    }

    /// The members in rising order.
    pub fn iter(&self) -> impl Iterator<Item = usize> {
        self.words.iter().enumerate().flat_map(|(n, &word)| {
            let mut rest = word;
            std::iter::from_fn(move || {
                let bit = (rest != 0).then(|| rest.trailing_zeros() as usize)?;
                rest &= rest - 1;
                Some(n * 64 + bit)
            })
        })
    }

    /// The set that holds `index` where this one holds `index + offset`.
    pub fn neighbours(&self, offset: isize) -> Self {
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
        Self { words }
    }

    /// The cells with a member at `offset` one way or the other.
    pub fn beside(&self, offset: isize) -> Self {
        self.neighbours(offset).or(&self.neighbours(-offset))
    }

    /// The cells with a member in their 3x3 block.
    pub fn dilated(&self, stride: usize) -> Self {
        let rows = self.beside(1).or(self);
        rows.beside(stride as isize).or(&rows)
    }

    /// The cells that begin a run of `length` members, each `step` after the last.
    pub fn run_starts(&self, step: usize, length: usize) -> Self {
        (1..length).fold(self.clone(), |starts, _| {
            starts.neighbours(step as isize).and(self)
        })
    }

    /// The runs of `length` cells, each `step` after the last, that begin at a member.
    pub fn extended(&self, step: usize, length: usize) -> Self {
        (1..length).fold(self.clone(), |runs, _| {
            runs.neighbours(-(step as isize)).or(self)
        })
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

/// The words that `span` touches, each with the bits that it covers.
fn masks(span: Range<usize>) -> impl Iterator<Item = (usize, u64)> {
    let words = span.start / 64..span.end.div_ceil(64);
    words.map(move |word| {
        let from =
            |index: usize| u64::MAX.unbounded_shl(index.saturating_sub(word * 64).min(64) as u32);
        (word, from(span.start) & !from(span.end))
    })
}

/// Adds three bits in every lane, giving the ones and the twos.
#[inline(always)]
pub(crate) fn add<T: Copy + BitAnd<Output = T> + BitXor<Output = T>>(a: T, b: T, c: T) -> (T, T) {
    (a ^ b ^ c, (a & b) ^ (c & (a ^ b)))
}
