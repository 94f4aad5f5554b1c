//! Merging linked rooms in pairs, so that a drawing can be begun with one and refined.

use crate::rng::Rng;

/// How to undo merging `gone` into `kept`.
pub(super) struct Merge {
    pub kept: usize,
    pub gone: usize,
    pub masses: [f64; 2],
    /// The ring of each, beginning after the other.
    pub rings: [Vec<usize>; 2],
    /// Whether the first and the last of `gone`'s neighbours close a triangle with `kept`.
    pub shared: [bool; 2],
}

/// Leaves one room and the mark of the outside.
pub(super) fn merge_all(rings: &mut [Vec<usize>], masses: &mut [f64], rng: &mut Rng) -> Vec<Merge> {
    let outside = rings.len() - 1;
    let (mut merges, mut left) = (Vec::new(), Vec::from_iter(0..outside));
    while left.len() > 1 {
        left.sort_by_cached_key(|&room| (masses[room] as u64, rng.bits()));
        let mut is_busy = vec![false; rings.len()];
        is_busy[outside] = true;
        // The heaviest wait, so that the parts stay alike.
        let (lighter, earlier) = (left.len().div_ceil(2), merges.len());
        for (place, &gone) in left.iter().enumerate() {
            if is_busy[gone] || place >= lighter && merges.len() > earlier {
                continue;
            }
            let mut partners: Vec<_> = rings[gone]
                .iter()
                .copied()
                .filter(|&it| !is_busy[it])
                .collect();
            partners.sort_by_cached_key(|&it| masses[it] as u64);
            if let Some(merge) = partners
                .iter()
                .find_map(|&kept| Merge::of(rings, masses, kept, gone))
            {
                (is_busy[gone], is_busy[merge.kept]) = (true, true);
                merge.apply(rings, masses);
                merges.push(merge);
            }
        }
        left.retain(|&room| !rings[room].is_empty());
    }
    merges
}

fn after(ring: &[usize], room: usize) -> impl Iterator<Item = usize> {
    let place = place_in(ring, room);
    ring[place + 1..].iter().chain(&ring[..place]).copied()
}

pub(super) fn place_in(ring: &[usize], room: usize) -> usize {
    let place = ring.iter().position(|&it| it == room);
    place.expect("neighbours list each other")
}

impl Merge {
    /// `None` if that would flatten a triangle with something in it.
    fn of(rings: &[Vec<usize>], masses: &[f64], kept: usize, gone: usize) -> Option<Self> {
        let [mine, theirs] =
            [(kept, gone), (gone, kept)].map(|(a, b)| Vec::from_iter(after(&rings[a], b)));
        let closes = |a: Option<&usize>, b, from, to| {
            a == b && a.is_some_and(|&a| after(&rings[a], from).next() == Some(to))
        };
        let first = closes(theirs.first(), mine.last(), gone, kept);
        let last = closes(theirs.last(), mine.first(), kept, gone) && !(first && theirs.len() == 1);
        let common = theirs.iter().filter(|it| mine.contains(it)).count();
        (common == usize::from(first) + usize::from(last)).then_some(Self {
            kept,
            gone,
            masses: [masses[kept], masses[gone]],
            rings: [mine, theirs],
            shared: [first, last],
        })
    }

    /// The neighbours that only `gone` has.
    pub fn handed_over(&self) -> &[usize] {
        &self.rings[1]
            [usize::from(self.shared[0])..self.rings[1].len() - usize::from(self.shared[1])]
    }

    fn apply(&self, rings: &mut [Vec<usize>], masses: &mut [f64]) {
        for &other in &self.rings[1] {
            let place = place_in(&rings[other], self.gone);
            if self.handed_over().contains(&other) {
                rings[other][place] = self.kept;
            } else {
                rings[other].remove(place);
            }
        }
        rings[self.kept] = [&self.rings[0], self.handed_over()].concat();
        rings[self.gone].clear();
        masses[self.kept] += masses[self.gone];
    }
}
