//! The outline of a wall or a pool within one tile.

use super::{
    piece::{E, N, NE, NW, S, SE, SW, W},
    source::Picture,
};

/// How a mass of like tiles is trimmed where it ends.
pub(super) struct Outline {
    /// How many pixels the edge gives way at each place along it.
    dents: [i32; 16],
    /// How many pixels are cut off an outer corner.
    bevel: i32,
}

impl Outline {
    pub const STRAIGHT: Self = Self {
        dents: [0; 16],
        bevel: 0,
    };

    /// Reads the dents from a row of digits. The more ragged the edge, the rounder its corners.
    pub fn new(digits: &Picture) -> Self {
        let dents = std::array::from_fn(|x| i32::from(digits.at(x as i32, 0) - b'0'));
        let bevel = 1 + dents.iter().sum::<i32>().min(6) / 2;
        Self { dents, bevel }
    }

    /// How far a pixel lies inside the mass with this blob mask: 0 on the edge, negative outside.
    /// The southern edge is raised by `lift` pixels, which leaves room for a wall's face.
    pub fn depth(&self, mask: u8, lift: i32, x: i32, y: i32) -> i32 {
        const FAR: i32 = 99;
        let (west, east, north, south) = (x, 15 - x, y, 15 - lift - y);
        let open = |side: u8, distance: i32| if mask & side == 0 { distance } else { FAR };
        let dent = |along: i32| self.dents[along.rem_euclid(16) as usize];

        let across = open(W, west).min(open(E, east)) - dent(y);
        let down = open(N, north).min(open(S, south)) - dent(x);
        let outer_corner = across + down - self.bevel;
        let inner_corner = open(NW, west.max(north))
            .min(open(NE, east.max(north)))
            .min(open(SW, west.max(south)))
            .min(open(SE, east.max(south)));
        across.min(down).min(outer_corner).min(inner_corner)
    }
}
