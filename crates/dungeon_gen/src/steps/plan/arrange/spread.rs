//! A drawing in which rooms and links keep clear of each other.
//!
//! It begins as one point for all rooms. That is split again and again, and each time their number has
//! grown, the points push and pull each other into place. Where straight links leave too little space,
//! they get bends, which do the same.

use glam::DVec2;

use super::{
    Net,
    merging::merge_all,
    mesh::{Mesh, pairs},
};
use crate::rng::Rng;

/// Where a push is 1: the pull of a straight link, of a bent one and of a room on its nearest bends, and
/// how hard a straight link turns towards an axis.
const PULL: f64 = 0.25;
const TENSION: f64 = 0.2;
const CLING: f64 = 0.6;
const ALIGN: f64 = 0.12;
/// How much of its last step a point repeats.
const MOMENTUM: f64 = 0.7;
/// The space between corridors, and the longest piece of a link that bends, in squares.
const LANE: f64 = 1.15;
const PIECE: f64 = 3.0;

#[derive(Clone, Copy, Default)]
struct Point {
    /// Half the side of its room; 0 for a bend.
    half: f64,
    /// The space that it wants around that.
    air: f64,
    last_step: DVec2,
    /// The link that it is a bend of.
    link: Option<usize>,
}

pub(super) struct Drawing {
    mesh: Mesh,
    kinds: Vec<Point>,
    moving: Vec<usize>,
    /// The points of each link, from its first room to its second.
    chains: Vec<Vec<usize>>,
}

impl Drawing {
    /// `rings` as from `roomy_rings`, and half the side of each room. It lies between the origin and `area`,
    /// and its rooms are spaced to `fill` at least this share of that.
    pub fn new(
        net: &Net,
        mut rings: Vec<Vec<usize>>,
        halves: &[f64],
        area: DVec2,
        fill: f64,
        rng: &mut Rng,
    ) -> Self {
        let air = |room: usize| 0.6 + 0.12 * net.around[room].len().saturating_sub(3) as f64;
        let radii = halves
            .iter()
            .enumerate()
            .map(|(room, half)| half + air(room));
        let mut masses: Vec<f64> = radii.map(|it| it * it).chain([0.25]).collect();
        let swelling = (fill * area.element_product() / 4.0 / masses.iter().sum::<f64>()).max(1.0);
        masses.iter_mut().for_each(|mass| *mass *= swelling);
        let mut merges = merge_all(&mut rings, &mut masses, rng);
        let moving = vec![rings[halves.len()][0], halves.len()];
        let mesh = Mesh::new(rings, area, rng);
        let mut drawing = Self {
            kinds: vec![Point::default(); mesh.points.len()],
            chains: net.links.iter().map(|link| link.to_vec()).collect(),
            mesh,
            moving,
        };
        while !merges.is_empty() {
            let count = drawing.moving.len().div_ceil(2).min(merges.len());
            for merge in merges.split_off(merges.len() - count).into_iter().rev() {
                let (both, radii) = (
                    [merge.gone, merge.kept],
                    [1, 0].map(|it| merge.masses[it].sqrt()),
                );
                drawing.mesh.split(merge, radii[0], rng);
                drawing.moving.push(both[0]);
                for (room, radius) in both.into_iter().zip(radii) {
                    drawing.kinds[room] = Point {
                        half: 0.6 * radius,
                        air: 0.4 * radius,
                        ..Point::default()
                    };
                }
                both.into_iter()
                    .chain(both)
                    .for_each(|room| drawing.settle(room));
            }
            drawing.relax(if swelling > 1.0 { 30 } else { 8 });
        }
        for (room, &half) in halves.iter().enumerate() {
            (drawing.kinds[room].half, drawing.kinds[room].air) = (half, air(room));
        }
        drawing.relax(if swelling > 1.0 { 0 } else { 10 });
        drawing
    }

    pub fn point(&self, room: usize) -> DVec2 {
        self.mesh.points[room]
    }

    pub fn line(&self, link: usize) -> impl Iterator<Item = [DVec2; 2]> {
        self.chains[link]
            .windows(2)
            .map(|piece| [self.point(piece[0]), self.point(piece[1])])
    }

    /// Bends the links and lets everything settle, with more air for the links that had `trouble`.
    pub fn loosen(&mut self, trouble: &[i32], rounds: usize) {
        for (chain, &trouble) in self.chains.iter().zip(trouble) {
            for &point in chain {
                self.kinds[point].air += 0.005 * f64::from(trouble.min(8));
            }
        }
        for _ in 0..rounds.div_ceil(10) {
            (0..self.chains.len())
                .flat_map(|link| [link; 2])
                .for_each(|link| self.bend(link));
            self.relax(10);
        }
    }

    fn bend(&mut self, link: usize) {
        for place in (1..self.chains[link].len()).rev() {
            let ends = [place - 1, place].map(|place| self.chains[link][place]);
            let line = self.point(ends[1]) - self.point(ends[0]);
            let [first, last] = ends.map(|end| self.kinds[end].half / line.abs().max_element());
            // One bend alone would cling to both rooms.
            if (1.0 - first - last) * line.length() > PIECE || self.chains[link].len() == 3 {
                let bend = self.mesh.bend(
                    ends[0],
                    ends[1],
                    ((1.0 + first - last) / 2.0).clamp(0.1, 0.9),
                );
                self.kinds.push(Point {
                    air: LANE / 2.0,
                    link: Some(link),
                    ..Point::default()
                });
                self.moving.push(bend);
                self.chains[link].insert(place, bend);
            }
        }
    }

    fn relax(&mut self, rounds: usize) {
        for _ in 0..rounds {
            for place in 0..self.moving.len() {
                self.settle(self.moving[place]);
            }
        }
    }

    fn settle(&mut self, point: usize) {
        self.mesh.flip_edges(point);
        let (mesh, here, own) = (&self.mesh, self.point(point), self.kinds[point]);
        let (mut sum, mut total) = (DVec2::ZERO, 0.3);
        let mut urge =
            |step: DVec2, weight: f64| (sum, total) = (sum + step * weight, total + weight);
        let is_linked = |a: usize, b| mesh.links[a].contains(&b);
        let mut has_a = mesh.fans[point]
            .last()
            .is_some_and(|&a| is_linked(point, a));
        for (a, b) in pairs(&mesh.fans[point]) {
            let (has_b, theirs) = (is_linked(point, b), self.kinds[a]);
            if let Some((push, along, weight)) = has_b.then(|| self.push_off(a, b, point)).flatten()
            {
                urge(-push, along * weight);
            }
            if let Some((push, along, weight)) = has_a.then(|| self.push_off(b, point, a)).flatten()
            {
                urge(-push, (1.0 - along) * weight);
            }
            if let Some((push, _, weight)) = is_linked(a, b)
                .then(|| self.push_off(point, a, b))
                .flatten()
            {
                urge(push, weight);
            }
            let away = here - mesh.points[a];
            let (far, near) = (away.abs().max_element().max(1e-9), away.abs().min_element());
            // Rooms are square, so this is between the straight distance and that along an axis.
            let (apart, wanted) = (
                far + 0.15 * near,
                own.half + own.air + theirs.half + theirs.air,
            );
            let is_bent = own.link.or(theirs.link).is_some();
            if own.link.is_some() && own.link == theirs.link {
                urge(
                    -away,
                    if has_a {
                        TENSION * wanted / apart.max(PIECE)
                    } else {
                        0.0
                    },
                );
            } else if has_a && is_bent {
                // The first bend clings to its room, so that the doors spread all round that.
                urge(
                    away * ((own.half + theirs.half + LANE / 2.0) / far - 1.0),
                    CLING,
                );
            } else if apart < wanted && theirs.air > 0.0 {
                urge(away * (wanted / apart - 1.0), (wanted / apart).min(8.0));
            } else if has_a {
                urge(away * (wanted / apart - 1.0), PULL * wanted / apart);
            }
            if has_a && !is_bent {
                let sideways =
                    DVec2::select(away.abs().cmplt(DVec2::splat(far)), -away, DVec2::ZERO);
                urge(
                    sideways,
                    ALIGN * (1.0 - near / far) * wanted / apart.max(wanted),
                );
            }
            has_a = has_b;
        }
        // A room with many links needs space on all sides.
        let margin = (mesh.area / 2.0).min(DVec2::splat(
            own.half.max(0.5) + 0.15 * mesh.links[point].len().saturating_sub(4) as f64,
        ));
        let to = (here + sum / total + MOMENTUM * own.last_step).clamp(margin, mesh.area - margin);
        self.kinds[point].last_step = self.mesh.try_step(point, to - here, 4);
    }

    /// What would take `point`, on the left of the line from `a` to `b`, clear of it; how far along the
    /// line it lies; and how pressing that is.
    fn push_off(&self, point: usize, a: usize, b: usize) -> Option<(DVec2, f64, f64)> {
        let Point {
            half, air, link, ..
        } = self.kinds[point];
        let (line, offset) = (
            self.point(b) - self.point(a),
            self.point(point) - self.point(a),
        );
        let (square, area, along) = (
            line.length_squared(),
            line.perp_dot(offset),
            line.dot(offset),
        );
        let is_own = link.is_some() && [a, b].iter().any(|&end| self.kinds[end].link == link);
        if along <= 0.0 || along >= square || air == 0.0 || is_own {
            return None;
        }
        let wanted =
            (air + if link.is_some() { LANE / 2.0 } else { half }) * line.abs().element_sum();
        (area < wanted).then(|| {
            (
                line.perp() * (wanted - area) / square,
                along / square,
                (wanted / area).min(8.0),
            )
        })
    }
}
