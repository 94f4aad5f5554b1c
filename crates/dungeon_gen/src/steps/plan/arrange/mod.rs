//! Arranging linked rooms so that no link crosses another. It knows nothing of tiles, names or locks.
//!
//! There are two ways. `grow` is quick and tidy, and does for most plans that people write.
//! `wire` starts from a drawing without crossings, so it also does for large and dense ones.

mod board;
mod faces;
mod fit;
mod grow;
mod merging;
mod mesh;
mod planar;
mod route;
mod spread;
mod wire;

use board::Board;
pub(super) use board::{Body, Spot};
use fit::Fitter;
use glam::IVec2;
use spread::Drawing;

use crate::{grid::TileRect, rng::Rng, search::UnionFind};

/// Rooms and links, by number.
#[derive(Clone, Default)]
pub(super) struct Net {
    pub links: Vec<[usize; 2]>,
    /// How much it matters that each link is short.
    pub weights: Vec<i32>,
    /// For each room, its neighbours and the links to them.
    pub around: Vec<Vec<(usize, usize)>>,
}

impl Net {
    pub fn add_room(&mut self) -> usize {
        self.around.push(Vec::new());
        self.around.len() - 1
    }

    pub fn add_link(&mut self, [a, b]: [usize; 2], weight: i32) {
        self.around[a].push((b, self.links.len()));
        self.around[b].push((a, self.links.len()));
        self.links.push([a, b]);
        self.weights.push(weight);
    }

    pub fn are_linked(&self, a: usize, b: usize) -> bool {
        self.around[a].iter().any(|it| it.0 == b)
    }

    pub fn has_way_round(&self, link: usize) -> bool {
        let mut parts = UnionFind::new(self.around.len());
        let mut join =
            |link: usize| parts.join(self.links[link][0] as u32, self.links[link][1] as u32);
        (0..self.links.len())
            .filter(|&other| other != link)
            .for_each(|other| _ = join(other));
        !join(link)
    }

    /// 0 if `room` is the first of `link`, and else 1.
    fn end_at(&self, link: usize, room: usize) -> usize {
        usize::from(self.links[link][0] != room)
    }

    fn other(&self, link: usize, room: usize) -> usize {
        self.links[link][1 - self.end_at(link, room)]
    }

    /// Up to `most` links that must cross others. Without all such links, the net is planar.
    pub fn crossing_links(&self, most: usize) -> Vec<usize> {
        let is_planar = |count: usize, dropped: &[usize]| {
            let mut part = Self::default();
            part.around.resize(self.around.len(), Vec::new());
            for link in (0..count).filter(|link| !dropped.contains(link)) {
                part.add_link(self.links[link], 1);
            }
            planar::embed(&part).is_some()
        };
        let (all, mut dropped) = (Vec::from_iter(0..self.links.len()), Vec::new());
        while dropped.len() < most && !is_planar(all.len(), &dropped) {
            dropped.push(all.partition_point(|&link| is_planar(link + 1, &dropped)));
        }
        dropped
    }
}

/// What a room asks of the board. Sizes are in squares.
#[derive(Clone)]
pub(super) struct Need {
    pub least: i32,
    pub most: i32,
    pub wish: IVec2,
    /// Whether the last square of each side is too short for a door.
    pub is_clipped: bool,
    /// Whether doors keep away from the corners.
    pub is_round: bool,
    pub doors: usize,
    /// If there are any, it must take one of these.
    pub drawn: Vec<Body>,
}

impl Need {
    /// A body near the wish, or under `pressure` from 0 to 16 nearer the least.
    fn body(&self, pressure: i32, rng: &mut Rng) -> Body {
        if !self.drawn.is_empty() {
            return self.drawn[rng.below(self.drawn.len())];
        }
        let roll = rng.bits();
        let change = |bits: u64| [0, 0, 0, 0, 0, 1, -1, -1][bits as usize % 8];
        let mut size = self.wish + IVec2::new(change(roll), change(roll >> 3));
        size -= ((size - self.least) * pressure + 8) / 16;
        if roll & 64 != 0 {
            size = IVec2::new(size.y, size.x);
        }
        self.plain(size.clamp(IVec2::splat(self.least), IVec2::splat(self.most)))
    }

    pub fn plain(&self, size: IVec2) -> Body {
        let inset = |by: fn(i32) -> i32| {
            let ports = [size.y, size.y, size.x, size.x].map(|side| {
                let last = side - by(side).max(i32::from(self.is_clipped));
                (1 << last) - (1 << by(side))
            });
            Body {
                size,
                ports,
                look: 0,
            }
        };
        let round = self.is_round.then(|| inset(|side| side / 3));
        round
            .filter(|body| body.port_count() > self.doors + 1)
            .unwrap_or_else(|| inset(|_| 0))
    }

    /// What it costs to have `size` instead of the wish.
    fn regret(&self, size: IVec2) -> i32 {
        if !self.drawn.is_empty() {
            return 0;
        }
        let sorted = |size: IVec2| IVec2::new(size.min_element(), size.max_element());
        3 * (sorted(size) - sorted(self.wish)).abs().element_sum()
    }

    fn least_area(&self) -> i64 {
        let drawn = self
            .drawn
            .iter()
            .map(|body| body.size.element_product())
            .min();
        drawn.unwrap_or(self.least * self.least).into()
    }
}

/// Where everything went, in squares of the board.
pub(super) struct Arrangement {
    pub spots: Vec<Spot>,
    /// The squares of each link, from the last in its first room to the first in its second.
    pub routes: Vec<Vec<IVec2>>,
}

impl Arrangement {
    pub fn extent(&self) -> TileRect {
        let rooms = self.spots.iter().map(|spot| spot.rect);
        let links = self.routes.iter().flatten().copied().map(TileRect::tile);
        rooms
            .chain(links)
            .reduce(TileRect::union)
            .unwrap_or_default()
    }
}

/// The share of a board of `size` that the rooms take at the least.
pub(super) fn fullness(needs: &[Need], size: IVec2) -> f64 {
    needs.iter().map(Need::least_area).sum::<i64>() as f64
        / size.as_dvec2().element_product().max(0.01)
}

/// The most links that growing is tried on, and the most tries of each way.
const GROWN_LINKS: usize = 40;
const ATTEMPTS: usize = 8;

/// Tries to arrange a connected, planar net on a board of at most `size`.
pub(super) fn arrange(
    net: &Net,
    needs: &[Need],
    size: IVec2,
    rng: &mut Rng,
) -> Option<Arrangement> {
    if fullness(needs, size) > 0.9 {
        return None;
    }
    let wished: f64 = needs
        .iter()
        .map(|need| f64::from((need.wish + 1).element_product()))
        .sum();
    // A small plan has no use for all of a huge map.
    let ample = 16.0 * wished + 8.0 * (net.links.len() * net.links.len()) as f64;
    let long = (ample / f64::from(size.min_element()).min(ample.sqrt())).min(1e4);
    let size = size.min(IVec2::splat(long as i32));
    let squeeze = (32.0 * wished / size.as_dvec2().element_product()) as i32 - 20;
    let pressure = |more: i32| (squeeze + more).clamp(0, 16);
    // The more links, the less likely growing is to work, and the longer it takes.
    let is_sparse = net.links.len() < 2 * needs.len() - 1;
    let growths = if is_sparse {
        (GROWN_LINKS / net.links.len().max(1)).pow(2).min(ATTEMPTS)
    } else {
        0
    };
    let grown = (0..growths as i32).find_map(|attempt| {
        let mut board = Board::new(net, needs, size);
        grow::grow(&mut board, &mut Fitter::new(rng, pressure(2 * attempt - 4))).then_some(board)
    });
    let drawn = |(fill, attempts)| draw(net, needs, size, pressure(12), fill, attempts, rng);
    let board = grown.or_else(|| {
        [(0.0, 3), (0.5, ATTEMPTS)]
            .into_iter()
            .filter(|_| fullness(needs, size) < 0.6)
            .find_map(drawn)
    })?;
    Some(Arrangement {
        spots: board.spots.into_iter().flatten().collect(),
        routes: board.routes,
    })
}

/// Rooms begin small, and grow once their links are laid.
fn draw<'a>(
    net: &'a Net,
    needs: &'a [Need],
    size: IVec2,
    pressure: i32,
    fill: f64,
    attempts: usize,
    rng: &mut Rng,
) -> Option<Board<'a>> {
    let mut shuffled = net.clone();
    for around in &mut shuffled.around {
        *around = std::iter::from_fn(|| rng.take(around)).collect();
    }
    let rings = faces::roomy_rings(net, &planar::embed(&shuffled)?, rng);
    let bodies: Vec<_> = needs
        .iter()
        .map(|need| need.body(if fill > 0.0 { 16 } else { pressure.max(10) }, rng))
        .collect();
    let halves: Vec<_> = bodies
        .iter()
        .map(|body| f64::from(body.size.max_element()) / 2.0)
        .collect();
    let mut drawing = Drawing::new(net, rings, &halves, size.as_dvec2(), fill, rng);
    let mut board = (0..attempts).find_map(|attempt| {
        let (mut board, mut trouble) = (Board::new(net, needs, size), vec![0; net.links.len()]);
        let is_done = wire::wire(&mut board, &bodies, &drawing, &mut trouble);
        if is_done || attempt + 1 == attempts {
            return is_done.then_some(board);
        }
        drawing.loosen(&trouble, 20 * (1 + attempt));
        None
    })?;
    let mut fitter = Fitter::new(rng, 0);
    for _ in 0..2 + 4 * usize::from(fill > 0.0) {
        (0..net.links.len()).for_each(|link| fitter.shorten(&mut board, link));
        (0..needs.len()).for_each(|room| fitter.improve(&mut board, room, 24));
    }
    Some(board)
}
