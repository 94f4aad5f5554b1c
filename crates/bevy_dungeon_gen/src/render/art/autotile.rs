//! Choosing among a user's pictures for one thing.

use bevy::prelude::*;
use dungeon_gen::{Layout, Rng, Tile};

use super::pages::Slice;
use crate::render::tileset::{Neighbours, Subject};

/// A picture of any size.
#[derive(Clone)]
pub(super) struct Picture {
    /// Each with the way from the picture's tile to the one that it covers.
    pub parts: Vec<(IVec2, Slice)>,
    /// For a picture on a corner: a tile that has it on all four.
    pub repeated: Option<Slice>,
    /// How many rows of tiles it stands on.
    pub height: i32,
}

impl Picture {
    pub fn part(&self, offset: IVec2) -> Option<Slice> {
        self.parts
            .iter()
            .find(|part| part.0 == offset)
            .map(|part| part.1)
    }
}

#[derive(Clone)]
pub(super) struct Autotile {
    pub subject: Subject,
    pub neighbours: Neighbours,
    pub pictures: Vec<Picture>,
    /// For each mask, places in `pictures` with their weights.
    pub choices: Vec<Vec<(usize, usize)>>,
    pub color: [u8; 3],
}

impl Autotile {
    /// The picture that stands at `pos`, which is on the map. `None` if it goes by corners.
    pub fn picture(
        &self,
        layout: &Layout,
        pos: IVec2,
        seed: u64,
        same: impl Fn(IVec2) -> bool,
    ) -> Option<&Picture> {
        let same = |pos, _: Tile| same(pos);
        let mask = match self.neighbours {
            Neighbours::Ignored => 0,
            Neighbours::Edges => layout.edge_mask(pos, same)?,
            Neighbours::Blob | Neighbours::Quarters => layout.blob_mask(pos, same)?,
            Neighbours::Corners => return None,
        };
        Some(&self.pictures[self.choose(mask, pos, seed)])
    }

    /// What the pictures on the corners of `pos` put on it.
    pub fn quarters(
        &self,
        pos: IVec2,
        seed: u64,
        same: impl Fn(IVec2) -> bool,
    ) -> [Option<Slice>; 4] {
        const AROUND: [IVec2; 4] = [IVec2::NEG_ONE, IVec2::NEG_X, IVec2::NEG_Y, IVec2::ZERO];
        // A corner has the place of the tile to its north-east.
        let chosen = AROUND.map(|offset| {
            let tiles = [IVec2::NEG_X, IVec2::NEG_ONE, IVec2::NEG_Y, IVec2::ZERO];
            let mask = tiles.iter().fold(0, |mask, tile| {
                mask << 1 | u8::from(same(pos - offset + tile))
            });
            (mask > 0).then(|| self.choose(mask, pos - offset, seed))
        });
        match chosen[0].filter(|_| chosen == [chosen[0]; 4]) {
            Some(only) => [self.pictures[only].repeated, None, None, None],
            None => std::array::from_fn(|n| self.pictures[chosen[n]?].part(AROUND[n])),
        }
    }

    fn choose(&self, mask: u8, pos: IVec2, seed: u64) -> usize {
        let choices = &self.choices[usize::from(mask)];
        let place = (pos.y as u64) << 32 | pos.x as u64;
        let mut rng = Rng::new(Rng::new(seed).bits() ^ place);
        let mut ticket = rng.below(choices.iter().map(|(_, weight)| weight).sum());
        for &(picture, weight) in choices {
            match ticket.checked_sub(weight) {
                Some(rest) => ticket = rest,
                None => return picture,
            }
        }
        unreachable!("the ticket is below the sum of the weights")
    }
}
