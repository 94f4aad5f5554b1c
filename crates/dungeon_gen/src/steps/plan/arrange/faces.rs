//! Choosing, of all the ways to draw a planar net, one that leaves room.
//!
//! Whatever hangs on the rest by a single room may go into any face at that room. It goes outside if
//! it can, and else into the longest.

use super::{Net, planar::Embedding};
use crate::rng::Rng;

/// The neighbours of each room in circular order. One more room, the last, marks the outside.
pub(super) fn roomy_rings(net: &Net, embedding: &Embedding, rng: &mut Rng) -> Vec<Vec<usize>> {
    let Embedding { rings, blocks } = embedding;
    let faces = Faces::trace(net, embedding);
    let mut sizes = vec![0; blocks.len()];
    blocks.iter().for_each(|&block| sizes[block] += 1);
    // The outside is a long face of the largest block, or else one among busy rooms.
    let worth = |link: usize| {
        (
            sizes[blocks[link]],
            faces.length(link, 0).max(faces.length(link, 1)),
            net.links[link]
                .iter()
                .map(|&room| rings[room].len())
                .sum::<usize>(),
        )
    };
    let first = (0..blocks.len()).max_by_key(|&link| (worth(link), rng.bits()));
    let first = first.map_or(0, |link| net.links[link][0]);

    let mut outer = vec![None; blocks.len()];
    let mut result = vec![Vec::new(); rings.len()];
    let mut waiting = vec![first];
    while let Some(room) = waiting.pop() {
        if !result[room].is_empty() {
            continue;
        }
        let ring = &rings[room];
        let mut own: Vec<usize> = ring.iter().map(|&link| blocks[link]).collect();
        own.sort_unstable();
        own.dedup();
        while let Some(block) = rng.take(&mut own) {
            let mut links: Vec<_> = ring
                .iter()
                .copied()
                .filter(|&it| blocks[it] == block)
                .collect();
            let face = |place: usize| faces.of[links[place]][net.end_at(links[place], room)];
            let worth = |&place: &usize| {
                (
                    outer[block] == Some(face(place)),
                    faces.lengths[face(place)],
                )
            };
            let last = (0..links.len()).max_by_key(worth).unwrap_or(0);
            outer[block].get_or_insert(face(last));
            links.rotate_left(last + 1);
            result[room].extend(links.iter().map(|&link| net.other(link, room)));
        }
        waiting.extend(&result[room]);
    }
    result[first].push(rings.len());
    result.push(vec![first]);
    result
}

/// The faces that each block has on its own.
struct Faces {
    /// For each link and each of its ends, the face that follows it in that room's ring.
    of: Vec<[usize; 2]>,
    lengths: Vec<usize>,
}

impl Faces {
    fn trace(net: &Net, Embedding { rings, blocks }: &Embedding) -> Self {
        let mut faces = Self {
            of: vec![[usize::MAX; 2]; blocks.len()],
            lengths: Vec::new(),
        };
        for (mut link, mut end) in (0..blocks.len()).flat_map(|link| [(link, 0), (link, 1)]) {
            let mut length = 0;
            while faces.of[link][end] == usize::MAX {
                faces.of[link][end] = faces.lengths.len();
                length += 1;
                let room = net.links[link][end];
                let mut onward = rings[room]
                    .iter()
                    .cycle()
                    .skip_while(|&&it| it != link)
                    .skip(1);
                link = *onward
                    .find(|&&it| blocks[it] == blocks[link])
                    .unwrap_or(&link);
                end = 1 - net.end_at(link, room);
            }
            faces.lengths.push(length);
        }
        faces
    }

    fn length(&self, link: usize, end: usize) -> usize {
        self.lengths[self.of[link][end]]
    }
}
