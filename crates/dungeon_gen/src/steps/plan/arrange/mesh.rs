//! A drawing whose lines cannot come to cross.
//!
//! Its points are the corners of a mesh of triangles in which every line is an edge, and no move may
//! turn a triangle over. The other edges are flipped so that they join each point to those nearest it.

use glam::DVec2;

use super::merging::{Merge, place_in};
use crate::rng::Rng;

pub(super) struct Mesh {
    /// The rooms, the mark of the outside, four corners far around them all, and then the bends.
    pub points: Vec<DVec2>,
    /// The points that lines lead to from each.
    pub links: Vec<Vec<usize>>,
    /// The neighbours in the mesh, anticlockwise. Those of the four corners are not kept.
    pub fans: Vec<Vec<usize>>,
    pub area: DVec2,
}

impl Mesh {
    /// For rooms that have all been merged into one.
    pub fn new(mut links: Vec<Vec<usize>>, area: DVec2, rng: &mut Rng) -> Self {
        let outside = links.len() - 1;
        let all = links[outside][0];
        let [a, b, c, d] = [1, 2, 3, 4].map(|n| outside + n);
        let mut points = vec![area / 2.0; links.len()];
        points[outside] -=
            DVec2::new(1.0, f64::from(rng.between(-8, 8)) / 9.0) * area.min_element() / 4.0;
        let corners = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)];
        points.extend(corners.map(|it| area / 2.0 + 4.0 * area.max_element() * DVec2::from(it)));
        let mut fans = vec![Vec::new(); points.len()];
        (fans[all], fans[outside]) = (vec![a, b, c, d, outside], vec![a, all, d]);
        links.resize(points.len(), Vec::new());
        Self {
            points,
            links,
            fans,
            area,
        }
    }

    fn fan_mut(&mut self, point: usize) -> Option<&mut Vec<usize>> {
        Some(&mut self.fans[point]).filter(|fan| !fan.is_empty())
    }

    /// Undoes `merge`, moving the room that comes back by up to `distance`.
    pub fn split(&mut self, merge: Merge, distance: f64, rng: &mut Rng) {
        let Merge { kept, gone, .. } = merge;
        let (first, last) = self.share_of_fan(&merge, rng);
        let mut fan = std::mem::take(&mut self.fans[kept]);
        let count = (last + fan.len() - first) % fan.len() + 1;
        fan.rotate_left(first);
        let (a, b) = (fan[0], fan[count - 1]);
        for (place, &other) in fan[..count].iter().enumerate() {
            let Some(theirs) = self.fan_mut(other) else {
                continue;
            };
            let at = place_in(theirs, kept);
            match place {
                0 => theirs.insert(at, gone),
                _ if place == count - 1 => theirs.insert(at + 1, gone),
                _ => theirs[at] = gone,
            }
        }
        self.fans[gone] = [&fan[..count], &[kept]].concat();
        self.fans[kept] = [&fan[count - 1..], &[a, gone]].concat();

        for &other in &merge.rings[1] {
            if merge.handed_over().contains(&other) {
                self.links[other].retain(|&it| it != kept);
            }
            self.links[other].push(gone);
        }
        let [mine, theirs] = merge.rings;
        (self.links[kept], self.links[gone]) =
            ([mine, vec![gone]].concat(), [theirs, vec![kept]].concat());

        let here = self.points[kept];
        let across = |other: usize| (self.points[other] - here).normalize().perp();
        let step = (across(a) - across(b)).normalize() * distance;
        self.points[gone] = here;
        self.try_step(gone, step, 60);
    }

    /// The first and the last place in the fan of `kept` that go to `gone`.
    fn share_of_fan(&self, merge: &Merge, rng: &mut Rng) -> (usize, usize) {
        let (fan, [mine, theirs]) = (&self.fans[merge.kept], &merge.rings);
        let next = |place: usize, by: usize| (place + by) % fan.len();
        if let (Some(&first), Some(&last)) = (theirs.first(), theirs.last()) {
            let (first, last) = (place_in(fan, first), place_in(fan, last));
            return match merge.shared {
                _ if first != last => (first, last),
                [true, _] => (first, next(last, 1)),
                _ => (next(first, fan.len() - 1), last),
            };
        }
        // With no link of its own, it takes a wide triangle of its face.
        let (from, to) = (place_in(fan, mine[mine.len() - 1]), place_in(fan, mine[0]));
        let places = (0..=next(to, 2 * fan.len() - from - 1)).map(|by| next(from, by));
        let offset = |place: usize| {
            self.points[fan[place]].clamp(DVec2::ZERO, self.area) - self.points[merge.kept]
        };
        let width = |&place: &usize| {
            offset(place).perp_dot(offset(next(place, 1))) as i64 * i64::from(rng.between(2, 4))
        };
        let widest = places.max_by_key(width).unwrap_or(from);
        (widest, next(widest, 1))
    }

    /// Puts a new point on the line from `a` to `b`, this far `along` it.
    pub fn bend(&mut self, a: usize, b: usize, along: f64) -> usize {
        let (new, fan) = (self.points.len(), &self.fans[a]);
        let [right, left] = [fan.len() - 1, 1].map(|by| fan[(place_in(fan, b) + by) % fan.len()]);
        self.points
            .push(self.points[a] + (self.points[b] - self.points[a]) * along);
        self.fans.push(vec![a, right, b, left]);
        self.links.push(vec![a, b]);
        for (end, other, beside) in [(a, b, left), (b, a, right)] {
            for ring in [&mut self.fans[end], &mut self.links[end]] {
                let place = place_in(ring, other);
                ring[place] = new;
            }
            if let Some(fan) = self.fan_mut(beside) {
                fan.insert(place_in(fan, other), new);
            }
        }
        new
    }

    /// Moves `point` by most of `step`, or of as much of it as turns no triangle over.
    pub fn try_step(&mut self, point: usize, mut step: DVec2, tries: usize) -> DVec2 {
        for _ in 0..tries {
            let to = self.points[point] + step;
            let is_upright =
                |(a, b): (usize, usize)| (self.points[a] - to).perp_dot(self.points[b] - to) > 0.0;
            if pairs(&self.fans[point]).all(is_upright) {
                // Short of the limit, so that no triangle is left flat.
                self.points[point] += step * 0.9;
                return step;
            }
            step /= 2.0;
        }
        DVec2::ZERO
    }

    /// Flips the edges at `room` that are no links, where that makes the triangles rounder.
    pub fn flip_edges(&mut self, room: usize) {
        let mut place = 0;
        while let fan = &self.fans[room]
            && place < fan.len()
        {
            let before = place.checked_sub(1).unwrap_or(fan.len() - 1);
            let (a, b, c) = (
                fan[before],
                fan[place],
                *fan.get(place + 1).unwrap_or(&fan[0]),
            );
            let [p, q, r] = [a, b, c].map(|it| self.points[it] - self.points[room]);
            let is_convex = p.perp_dot(r) > 1e-9 && (q - p).perp_dot(r - q) > 1e-9;
            let is_thin = || {
                p.length_squared() * q.perp_dot(r) + r.length_squared() * p.perp_dot(q)
                    < q.length_squared() * p.perp_dot(r)
            };
            if !is_convex || !is_thin() || self.links[room].contains(&b) {
                place += 1;
                continue;
            }
            self.fans[room].remove(place);
            if let Some(fan) = self.fan_mut(b) {
                fan.retain(|&it| it != room);
            }
            for (end, other, behind) in [(a, c, 0), (c, a, 1)] {
                if let Some(fan) = self.fan_mut(end) {
                    fan.insert(place_in(fan, room) + behind, other);
                }
            }
        }
    }
}

/// Each member of a ring with the next.
pub(super) fn pairs(ring: &[usize]) -> impl Iterator<Item = (usize, usize)> {
    ring.iter().scan(ring[ring.len() - 1], |last, &it| {
        Some((std::mem::replace(last, it), it))
    })
}
