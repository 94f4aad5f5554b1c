//! The coarse grid on which rooms and corridors are arranged.
//!
//! A *square* of it is as wide as a corridor, with a line of wall between it and the next. So things
//! on different squares never touch, and a door is a gap in one of those lines:
//!
//! ```text
//! ###########     A A 1 B B    rooms A and B, and link 1
//! #...+.+...#     A A . B B
//! #...###...#
//! #...###...#
//! ###########
//! ```

use glam::IVec2;

use super::{Need, Net};
use crate::grid::{SIDES, TileRect};

/// One way for a room to look, as far as the board is concerned.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Body {
    pub size: IVec2,
    /// For each of the [`SIDES`], a bit for each square along it that may have a door.
    pub ports: [u64; 4],
    /// Which drawing, and how it is turned.
    pub look: usize,
}

impl Body {
    pub fn port_count(&self) -> usize {
        self.ports
            .iter()
            .map(|side| side.count_ones() as usize)
            .sum()
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Spot {
    pub rect: TileRect,
    pub body: Body,
}

impl Spot {
    pub fn new(corner: IVec2, body: Body) -> Self {
        Self {
            rect: TileRect::new(corner, body.size),
            body,
        }
    }

    /// Whether a link may leave its square `pos` towards `SIDES[side]`.
    pub fn has_port(&self, pos: IVec2, side: usize) -> bool {
        self.body.ports[side] >> (pos - self.rect.min)[1 - side / 2] & 1 == 1
    }

    /// Each square from which a link may leave, with the side.
    pub fn ports(&self) -> impl Iterator<Item = (IVec2, usize)> {
        (0..4).flat_map(move |side| {
            let (first, along) = (
                self.rect.min + (self.body.size - 1) * SIDES[side].max(IVec2::ZERO),
                1 - side / 2,
            );
            let places =
                (0..self.body.size[along]).filter(move |n| self.body.ports[side] >> n & 1 == 1);
            places.map(move |n| (first + IVec2::AXES[along] * n, side))
        })
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Square {
    Free,
    Room(u16),
    Link(u16),
}

pub(super) struct Board<'a> {
    pub net: &'a Net,
    pub needs: &'a [Need],
    pub bounds: TileRect,
    squares: Vec<Square>,
    pub spots: Vec<Option<Spot>>,
    pub routes: Vec<Vec<IVec2>>,
}

impl<'a> Board<'a> {
    pub fn new(net: &'a Net, needs: &'a [Need], size: IVec2) -> Self {
        Self {
            net,
            needs,
            bounds: TileRect::new(IVec2::ZERO, size),
            squares: vec![Square::Free; size.element_product() as usize],
            spots: vec![None; needs.len()],
            routes: vec![Vec::new(); net.links.len()],
        }
    }

    #[inline]
    pub fn index(&self, pos: IVec2) -> usize {
        (pos.y * self.bounds.max.x + pos.x) as usize
    }

    #[inline]
    pub fn at(&self, pos: IVec2) -> Option<Square> {
        self.bounds
            .contains(pos)
            .then(|| self.squares[self.index(pos)])
    }

    fn rows(&self, rect: TileRect) -> impl Iterator<Item = std::ops::Range<usize>> + use<> {
        let (first, stride) = (self.index(rect.min), self.bounds.max.x as usize);
        let size = rect.size().as_usizevec2();
        (0..size.y).map(move |y| first + y * stride..first + y * stride + size.x)
    }

    pub fn is_free(&self, rect: TileRect) -> bool {
        rect.is_within(self.bounds)
            && self
                .rows(rect)
                .all(|row| self.squares[row].iter().all(|&it| it == Square::Free))
    }

    pub fn put(&mut self, room: usize, spot: Spot) {
        self.rows(spot.rect)
            .for_each(|row| self.squares[row].fill(Square::Room(room as u16)));
        self.spots[room] = Some(spot);
    }

    /// Takes `room` off the board, with its links.
    pub fn lift(&mut self, room: usize) {
        if let Some(spot) = self.spots[room].take() {
            self.rows(spot.rect)
                .for_each(|row| self.squares[row].fill(Square::Free));
        }
        for &(_, link) in &self.net.around[room] {
            self.rip(link);
        }
    }

    /// `route` may run either way.
    pub fn lay(&mut self, link: usize, mut route: Vec<IVec2>) {
        if self.at(route[0]) != Some(Square::Room(self.net.links[link][0] as u16)) {
            route.reverse();
        }
        self.mark(&route, Square::Link(link as u16));
        self.routes[link] = route;
    }

    pub fn rip(&mut self, link: usize) -> Vec<IVec2> {
        let route = std::mem::take(&mut self.routes[link]);
        self.mark(&route, Square::Free);
        route
    }

    fn mark(&mut self, route: &[IVec2], square: Square) {
        for &pos in route.iter().skip(1).take(route.len().saturating_sub(2)) {
            let index = self.index(pos);
            self.squares[index] = square;
        }
    }

    pub fn ends(&self, link: usize) -> [&Spot; 2] {
        self.net.links[link].map(|room| {
            self.spots[room]
                .as_ref()
                .expect("a link is laid after its rooms")
        })
    }
}

/// The free squares between two rectangles along each axis; negative where they overlap.
#[inline]
pub(super) fn gaps(a: TileRect, b: TileRect) -> IVec2 {
    a.min.max(b.min) - a.max.min(b.max)
}
