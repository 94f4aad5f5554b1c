//! Sets of patterns, by number. The same few turn up all over a map, so what follows from each is worked out once.

use std::{collections::HashMap, rc::Rc};

use super::patterns::Patterns;

pub(super) type Set = u32;
pub(super) const EMPTY: Set = 0;
/// How many of the latest intersections are kept, as a power of two.
const KEPT: u32 = 14;
/// Only sets this small narrow their neighbours. Larger ones seldom rule out much, and there is no end to their variety.
const FEW: usize = 3;

struct Entry {
    bits: Rc<[u64]>,
    weight: u32,
    is_few: bool,
    beside: Option<[Set; 4]>,
}

pub(super) struct Sets<'a> {
    pub patterns: &'a Patterns,
    pub all: Set,
    pub inner: Set,
    /// For each look, and last for any that is walkable, and for each place in a window: the patterns that have it there.
    having: Vec<Set>,
    /// For each overlap and side, the patterns that have it.
    by_overlap: Vec<[Vec<u16>; 4]>,
    entries: Vec<Entry>,
    numbers: HashMap<Rc<[u64]>, Set>,
    intersections: Vec<[Set; 3]>,
    scratch: Vec<u64>,
}

fn members(bits: &[u64]) -> impl Iterator<Item = usize> {
    bits.iter()
        .zip((0..).step_by(64))
        .flat_map(|(&word, first)| {
            let lower = |word: &u64| Some(word & (word - 1)).filter(|&word| word != 0);
            std::iter::successors((word != 0).then_some(word), lower)
                .map(move |word| first + word.trailing_zeros() as usize)
        })
}

impl<'a> Sets<'a> {
    pub fn new(patterns: &'a Patterns) -> Self {
        let overlaps = patterns
            .overlaps
            .iter()
            .flatten()
            .max()
            .map_or(0, |last| last + 1);
        let mut by_overlap = vec![<[Vec<u16>; 4]>::default(); overlaps];
        for (overlaps, pattern) in patterns.overlaps.iter().zip(0..) {
            (0..4).for_each(|side| by_overlap[overlaps[side]][side].push(pattern));
        }
        let mut sets = Self {
            patterns,
            all: EMPTY,
            inner: EMPTY,
            having: Vec::new(),
            by_overlap,
            entries: Vec::new(),
            numbers: HashMap::new(),
            intersections: vec![[EMPTY; 3]; 1 << KEPT],
            scratch: vec![0; patterns.tiles.len().div_ceil(64)],
        };
        sets.such_that(|_| false);
        sets.all = sets.such_that(|_| true);
        sets.inner = sets.such_that(|pattern| patterns.is_inner[pattern]);
        for look in 0..=patterns.looks.len() {
            for place in 0..patterns.side.pow(2) {
                let set = sets.such_that(|pattern| {
                    let has = usize::from(patterns.tiles[pattern][place]);
                    has == look
                        || look == patterns.looks.len() && patterns.looks[has].tile.is_walkable()
                });
                sets.having.push(set);
            }
        }
        sets
    }

    /// Bounds the memory. No set from before may be used after.
    pub fn forget_if_many(&mut self) {
        if self.entries.len() > 200_000 {
            *self = Self::new(self.patterns);
        }
    }

    fn such_that(&mut self, has: impl Fn(usize) -> bool) -> Set {
        self.scratch.fill(0);
        (0..self.patterns.tiles.len())
            .for_each(|n| self.scratch[n / 64] |= u64::from(has(n)) << (n % 64));
        self.number()
    }

    /// The number of the set in `scratch`.
    fn number(&mut self) -> Set {
        if let Some(&set) = self.numbers.get(&*self.scratch) {
            return set;
        }
        let (bits, set) = (Rc::<[u64]>::from(&*self.scratch), self.entries.len() as Set);
        let weight = members(&bits)
            .map(|pattern| self.patterns.weights[pattern])
            .sum();
        self.numbers.insert(bits.clone(), set);
        self.entries.push(Entry {
            is_few: members(&bits).count() <= FEW,
            bits,
            weight,
            beside: None,
        });
        set
    }

    #[inline]
    pub fn having(&self, look: u8, place: usize) -> Set {
        self.having[usize::from(look) * self.patterns.side.pow(2) + place]
    }

    #[inline]
    pub fn is_few(&self, set: Set) -> bool {
        self.entries[set as usize].is_few
    }

    /// How often its patterns occur in the drawing.
    #[inline]
    pub fn weight(&self, set: Set) -> u32 {
        self.entries[set as usize].weight
    }

    #[inline(always)]
    pub fn both(&mut self, a: Set, b: Set) -> Set {
        let slot = ((u64::from(a) << 32 | u64::from(b)).wrapping_mul(0x9e37_79b9_7f4a_7c15)
            >> (64 - KEPT)) as usize;
        match self.intersections[slot] {
            [x, y, both] if (x, y) == (a, b) => both,
            _ => self.intersect(a, b, slot),
        }
    }

    #[cold]
    fn intersect(&mut self, a: Set, b: Set, slot: usize) -> Set {
        let [x, y] = [a, b].map(|set| &*self.entries[set as usize].bits);
        self.scratch
            .iter_mut()
            .zip(x.iter().zip(y))
            .for_each(|(word, (x, y))| *word = x & y);
        let both = if self.scratch == x { a } else { self.number() };
        self.intersections[slot] = [a, b, both];
        both
    }

    /// The patterns that overlap one of `set` from a tile to the right, to the left, above and below.
    #[inline(always)]
    pub fn beside(&mut self, set: Set) -> [Set; 4] {
        self.entries[set as usize]
            .beside
            .unwrap_or_else(|| self.find_beside(set))
    }

    #[cold]
    fn find_beside(&mut self, set: Set) -> [Set; 4] {
        let beside = [0, 1, 2, 3].map(|side| {
            self.scratch.fill(0);
            for pattern in members(&self.entries[set as usize].bits) {
                for &other in &self.by_overlap[self.patterns.overlaps[pattern][side]][side ^ 1] {
                    let (word, bit) = (
                        &mut self.scratch[usize::from(other / 64)],
                        1 << (other % 64),
                    );
                    // Those with the same overlap come together.
                    if *word & bit != 0 {
                        break;
                    }
                    *word |= bit;
                }
            }
            self.number()
        });
        *self.entries[set as usize].beside.insert(beside)
    }
}
