//! Composes terrain pieces from a theme's textures.
//!
//! Walls are seen from above and a little from the south, and light comes from the north-west:
//!
//! ```text
//!   +-----------+
//!   |    top    |:
//!   +-----------+::
//!   |   face    |::  shadow
//!   +-----------+::
//!     :::::::::::::
//! ```

use super::{
    colors::{SHADED, dye},
    decor::{Decor, FURNISHINGS, SPREADS},
    outline::Outline,
    piece::{Leaf, N, NW, Piece, SURROUNDED, W},
    sheet::{Cell, cell},
    source::{CLEAR, Picture, Source},
};

/// The height of a wall's face.
const FACE: i32 = 8;
/// How far a wall's top texture reaches in from its edge before solid rock begins.
const TOP: i32 = 8;
/// How far a wall's shadow reaches east and south.
const SHADOW: i32 = 3;

// The letters to which every theme gives the same role.
const CONTOUR: u8 = b'o';
const RIM: u8 = b'f';
const BANK: u8 = b'1';
const DEEP: u8 = b'u';
const RIPPLE: u8 = b'w';
const FOAM: u8 = b'x';

pub(super) struct Painter {
    outline: Outline,
    shore: Outline,
    top: Picture,
    face: Picture,
    rock: Vec<Picture>,
    ornaments: Vec<Picture>,
    floors: Vec<Picture>,
    litter: Vec<Picture>,
    water: Vec<Picture>,
    doors: [Vec<Picture>; 2],
    /// Pairs of an ornament's letter and the one that it flickers to.
    flicker: Vec<Picture>,
    spreads: [Vec<Picture>; SPREADS.len()],
    spikes: Picture,
    bridges: Vec<Picture>,
    furnishings: [Vec<Picture>; FURNISHINGS.len()],
}

impl Painter {
    pub fn new(theme: Source, shared: Source, decor: Source) -> Self {
        Self {
            flicker: theme.pictures("flicker"),
            spreads: SPREADS.map(|it| decor.pictures(it.0)),
            spikes: decor.picture("spikes"),
            bridges: decor.pictures("bridge"),
            furnishings: FURNISHINGS.map(|name| decor.pictures(name)),
            outline: Outline::new(&theme.picture("edge")),
            shore: Outline::new(&shared.picture("shore")),
            top: theme.picture("top"),
            face: theme.picture("face"),
            rock: theme.pictures("rock"),
            ornaments: theme.pictures("ornament"),
            floors: theme.pictures("floor"),
            litter: theme.pictures("litter"),
            water: theme.pictures("water"),
            doors: ["door in a column", "door in a row"].map(|name| shared.pictures(name)),
        }
    }

    /// Water and doors need not be `on_floor`.
    pub fn paint(&self, piece: Piece, frame: usize, on_floor: bool) -> Cell {
        let ground = |walls, x, y| {
            if on_floor {
                self.floor(walls, 0, x, y)
            } else {
                CLEAR
            }
        };
        match piece {
            Piece::Floor { walls, look } => cell(|x, y| self.floor(walls, look.into(), x, y)),
            Piece::Wall { mask, look } => cell(|x, y| self.wall(mask, look.into(), frame, x, y)),
            Piece::Water { mask, look } => cell(|x, y| {
                self.water(mask, look.into(), frame, x, y)
                    .unwrap_or(ground(0, x, y))
            }),
            Piece::Door { in_row, leaf } => {
                let (picture, lock) = match leaf {
                    Leaf::Shut => (0, 0),
                    Leaf::Open => (1, 0),
                    Leaf::Locked(lock) => (2, lock),
                    Leaf::Barred => (3, 0),
                };
                let picture = &self.doors[usize::from(in_row)][picture];
                let walls = if in_row { W } else { N };
                cell(|x, y| dye(picture.over(x, y, ground(walls, x, y)), lock))
            }
        }
    }

    fn floor(&self, walls: u8, look: usize, x: i32, y: i32) -> u8 {
        let mut ink = self.floors[look % self.floors.len()].at(x, y);
        if let Some(litter) = look.checked_sub(self.floors.len()) {
            ink = self.litter[litter].over(x - 5, y - 5, ink);
        }
        // The diagonal joins the shadows of two walls, and tapers the end of one.
        let casters = match (x < SHADOW, y < SHADOW) {
            (true, true) if walls & NW != 0 => NW,
            (true, true) if x == y => N | W,
            (true, _) if x < y => W,
            (_, true) => N,
            _ => 0,
        };
        if walls & casters != 0 {
            ink | SHADED
        } else {
            ink
        }
    }

    fn wall(&self, mask: u8, look: usize, frame: usize, x: i32, y: i32) -> u8 {
        if mask == SURROUNDED {
            return self.rock[look].at(x, y);
        }
        let in_top = self.outline.depth(mask, FACE, x, y);
        let in_footprint = self.outline.depth(mask, 0, x, y);
        let in_shadow = self.outline.depth(mask, 0, x - SHADOW, y - SHADOW) >= 0;
        let ink = match (in_top, in_footprint) {
            (_, ..0) if in_shadow => self.floors[0].at(x, y) | SHADED,
            (_, ..0) => self.floors[0].at(x, y),
            (_, 0) => CONTOUR,
            (..0, _) => self.face.at(x, (y - (16 - FACE)).max(0)),
            (0, _) | (_, 1) => RIM,
            (..TOP, _) => self.top.at(x, y),
            _ => self.rock[0].at(x, y),
        };
        let Some(ornament) = look.checked_sub(1).map(|look| &self.ornaments[look]) else {
            return ink;
        };
        let letter = ornament.at(x, y - (16 - FACE));
        // Only the first ornaments hold fire, but a banner may have the same gold.
        let flickers = frame % 2 == 1 && (look == 1 || letter.is_ascii_lowercase());
        match self
            .flicker
            .iter()
            .find(|pair| flickers && pair.at(0, 0) == letter)
        {
            Some(pair) => pair.at(1, 0),
            None => ornament.over(x, y - (16 - FACE), ink),
        }
    }

    /// `None` on the land around it.
    fn water(&self, mask: u8, look: usize, frame: usize, x: i32, y: i32) -> Option<u8> {
        let depth = |y| self.shore.depth(mask, 0, x, y);
        // The northern bank faces the viewer, so it shows its height.
        let below_bank = |rows: i32| depth(y - rows) < depth(y) && depth(y - rows) <= 0;
        let sway = [0, 1, 2, 1][frame];
        Some(match depth(y) {
            ..0 => return None,
            0 => BANK,
            _ if below_bank(2) => BANK | SHADED,
            _ if below_bank(4) => DEEP,
            1 => FOAM,
            2 if (x + y + sway) % 2 == 0 => RIPPLE,
            _ => self.water[look].at((x + if y < 8 { sway } else { 16 - sway }) % 16, y),
        })
    }

    pub fn decorate(&self, decor: Decor, frame: usize) -> Cell {
        let picture = match decor {
            Decor::Spread { kind, mask } => {
                return cell(|x, y| self.spread(kind, mask, frame, x, y).unwrap_or(CLEAR));
            }
            Decor::Spikes => &self.spikes,
            Decor::Bridge(goes_up) => &self.bridges[usize::from(goes_up)],
            Decor::Furnishing(kind) => {
                &self.furnishings[kind][frame % self.furnishings[kind].len()]
            }
        };
        cell(|x, y| picture.at(x, y))
    }

    fn spread(&self, kind: usize, mask: u8, frame: usize, x: i32, y: i32) -> Option<u8> {
        let texture = || self.spreads[kind][0].at(x, y);
        let (ragged, straight) = (
            self.shore.depth(mask, 0, x, y),
            Outline::STRAIGHT.depth(mask, 0, x, y),
        );
        Some(match (SPREADS[kind].0, ragged, straight) {
            ("lava", ..) => match self.water(mask, 0, frame, x, y)? {
                BANK => b'A',
                DEEP => b'8',
                RIPPLE => b'F',
                FOAM => b'G',
                ink if ink & SHADED != 0 => b'Q',
                _ => b'9',
            },
            // The far side of a pit shows, and fades into the dark.
            ("pit", 1.., _) => {
                match (1..=7).find(|&rows| self.shore.depth(mask, 0, x, y - rows) < ragged.min(1)) {
                    Some(..=2) => BANK | SHADED,
                    Some(..=5) => b'h',
                    Some(_) => b'g',
                    None => CONTOUR,
                }
            }
            ("pit", 0, _) => BANK,
            ("carpet", _, ..1) | ("glass", _, ..0) => return None,
            ("carpet", _, 1 | 3) => b'6',
            ("carpet", _, 2) => b'F',
            ("glass", _, 0) => b'N',
            ("carpet" | "glass", ..) => texture(),
            (_, ..1, _) => return None,
            ("mud", 1, _) => b'k',
            ("grass" | "thicket", 1..=2, _) if (x + y) % 2 == 0 => return None,
            _ => texture(),
        })
    }
}
