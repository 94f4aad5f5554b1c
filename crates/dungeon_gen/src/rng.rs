//! Random numbers that are the same everywhere.

use glam::IVec2;
use rand::{Rng as _, SeedableRng, rngs::Xoshiro256PlusPlus};

use crate::grid::TileRect;

/// The random numbers of one step.
///
/// Ranges are worked out here and not by `rand`, whose sampling changes with its `unbiased`
/// feature and may change with its version.
#[derive(Clone, Debug)]
pub struct Rng(Xoshiro256PlusPlus);

impl Rng {
    /// A stream that depends on nothing but `seed`.
    pub fn new(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    /// The `nth` stream called `name`. Keying streams by name rather than by place in the recipe
    /// lets a step be added without disturbing the others.
    pub(crate) fn stream(seed: u64, name: &str, nth: u64) -> Self {
        let named = Self::new(seed).bits() ^ fnv1a(name);
        Self::new(Self::new(named).bits() ^ nth)
    }

    /// 64 random bits.
    #[inline]
    pub fn bits(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// A number from 0 to `count - 1`, or 0 if `count` is 0.
    #[inline]
    pub fn below(&mut self, count: usize) -> usize {
        ((u128::from(self.bits()) * count as u128) >> 64) as usize
    }

    /// A number from `low` to `high`, both included; `low` if `high` is less.
    #[inline]
    pub fn between(&mut self, low: i32, high: i32) -> i32 {
        let count = (i64::from(high) - i64::from(low) + 1).max(0) as u64;
        low.wrapping_add(scale(self.bits() >> 32, count) as i32)
    }

    /// True with the given probability.
    #[inline]
    pub fn chance(&mut self, probability: f32) -> bool {
        ((self.bits() >> 40) as f32) < probability * (1 << 24) as f32
    }

    /// One of the tiles of `rect`.
    #[inline]
    pub fn position(&mut self, rect: TileRect) -> IVec2 {
        let (bits, size) = (self.bits(), rect.size().as_u64vec2());
        let (x, y) = (scale(bits & 0xffff_ffff, size.x), scale(bits >> 32, size.y));
        rect.min + IVec2::new(x as i32, y as i32)
    }

    /// Removes one of `items` and returns it. Calling this until it gives `None` is a shuffle.
    pub fn take<T>(&mut self, items: &mut Vec<T>) -> Option<T> {
        (!items.is_empty()).then(|| items.swap_remove(self.below(items.len())))
    }
}

/// Maps 32 random bits to `0..count`.
#[inline]
pub(crate) fn scale(bits: u64, count: u64) -> u64 {
    (bits * count) >> 32
}

fn fnv1a(text: &str) -> u64 {
    text.bytes().fold(0xcbf2_9ce4_8422_2325, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3)
    })
}

/// The seed that a player means by `text`: the number itself, or else a hash of the words. Case
/// and spacing do not matter.
///
/// ```
/// use dungeon_gen::seed_from_text;
///
/// assert_eq!(seed_from_text("42"), 42);
/// assert_eq!(seed_from_text("Red  Dragon "), seed_from_text("red dragon"));
/// ```
pub fn seed_from_text(text: &str) -> u64 {
    let words = text.split_whitespace().collect::<Vec<_>>().join(" ");
    words
        .parse()
        .unwrap_or_else(|_| fnv1a(&words.to_lowercase()))
}
