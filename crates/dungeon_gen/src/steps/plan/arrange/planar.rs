//! Whether links can be drawn without crossing, and in which order they then leave each room.
//!
//! This is the left-right test of de Fraysseix and Rosenstiehl. A depth-first search makes a tree of
//! the links, and each other link leads back up that tree on its left or on its right. The graph is
//! planar if the sides can be chosen so that no two that overlap share one.

use super::Net;

const NONE: usize = usize::MAX;

/// The links around each room in circular order, and the biconnected block of each link.
pub(super) struct Embedding {
    pub rings: Vec<Vec<usize>>,
    pub blocks: Vec<usize>,
}

/// Links back up the tree that must take the same side, from the highest to the lowest.
type Run = Option<(usize, usize)>;

#[derive(Clone)]
struct Edge {
    from: usize,
    to: usize,
    /// The two least heights that can be reached from it.
    low: [usize; 2],
    nesting: isize,
    /// The edge whose side this one's is relative to.
    follows: usize,
    side: isize,
    lowest_return: usize,
    stack_bottom: usize,
}

struct Test<'a> {
    net: &'a Net,
    edges: Vec<Edge>,
    height: Vec<usize>,
    parent: Vec<usize>,
    outgoing: Vec<Vec<usize>>,
    /// Pairs of runs that must take opposite sides.
    conflicts: Vec<[Run; 2]>,
}

/// `None` if `net` is not planar.
pub(super) fn embed(net: &Net) -> Option<Embedding> {
    let rooms = net.around.len();
    let unseen = Edge {
        from: NONE,
        to: NONE,
        low: [0; 2],
        nesting: 0,
        follows: NONE,
        side: 1,
        lowest_return: NONE,
        stack_bottom: 0,
    };
    let mut test = Test {
        net,
        edges: vec![unseen; net.links.len()],
        height: vec![NONE; rooms],
        parent: vec![NONE; rooms],
        outgoing: vec![Vec::new(); rooms],
        conflicts: Vec::new(),
    };
    let mut roots = Vec::new();
    for room in 0..rooms {
        if test.height[room] == NONE {
            test.height[room] = 0;
            test.orient(room);
            roots.push(room);
        }
    }
    test.sort_by_nesting();
    roots.iter().try_for_each(|&root| test.constrain(root))?;
    for edge in 0..net.links.len() {
        test.edges[edge].nesting *= test.settle_side(edge);
    }
    test.sort_by_nesting();
    let mut embedding = Embedding {
        rings: test.outgoing.clone(),
        blocks: vec![0; net.links.len()],
    };
    let mut marks = vec![[NONE; 2]; rooms];
    for root in roots {
        test.hang(root, &mut marks, &mut embedding);
    }
    Some(embedding)
}

impl Test<'_> {
    fn orient(&mut self, room: usize) {
        let height = self.height[room];
        for &(to, edge) in &self.net.around[room] {
            if self.edges[edge].from != NONE {
                continue;
            }
            (self.edges[edge].from, self.edges[edge].to) = (room, to);
            self.edges[edge].low = [height.min(self.height[to]), height];
            self.outgoing[room].push(edge);
            if self.height[to] == NONE {
                (self.parent[to], self.height[to]) = (edge, height + 1);
                self.orient(to);
            }
            let low = self.edges[edge].low;
            self.edges[edge].nesting = 2 * low[0] as isize + isize::from(low[1] < height);
            if let Some(parent) = self.edges.get_mut(self.parent[room]) {
                let all = [parent.low, low].into_iter().flatten();
                let least = parent.low[0].min(low[0]);
                parent.low = [least, all.filter(|&it| it > least).min().unwrap_or(least)];
            }
        }
    }

    fn sort_by_nesting(&mut self) {
        for edges in &mut self.outgoing {
            edges.sort_by_key(|&edge| self.edges[edge].nesting);
        }
    }

    fn low(&self, edge: usize) -> usize {
        self.edges[edge].low[0]
    }

    fn constrain(&mut self, room: usize) -> Option<()> {
        let parent = self.parent[room];
        for place in 0..self.outgoing[room].len() {
            let edge = self.outgoing[room][place];
            let to = self.edges[edge].to;
            self.edges[edge].stack_bottom = self.conflicts.len();
            if self.parent[to] == edge {
                self.constrain(to)?;
            } else {
                self.edges[edge].lowest_return = edge;
                self.conflicts.push([None, Some((edge, edge))]);
            }
            if self.low(edge) < self.height[room] {
                if place == 0 {
                    self.edges[parent].lowest_return = self.edges[edge].lowest_return;
                } else {
                    self.merge(edge, parent)?;
                }
            }
        }
        if parent != NONE {
            self.drop_returns(parent);
        }
        Some(())
    }

    /// Puts the returns of `edge` on one side, and those of its siblings that overlap on the other.
    fn merge(&mut self, edge: usize, parent: usize) -> Option<()> {
        let [mut left, mut right] = [None; 2];
        while self.conflicts.len() > self.edges[edge].stack_bottom {
            let [a, b] = self.conflicts.pop()?;
            let (high, low) = a.xor(b)?;
            if self.low(low) > self.low(parent) {
                right = self.join(right, Some((high, low)));
            } else {
                self.edges[low].follows = self.edges[parent].lowest_return;
            }
        }
        while let Some(&[a, b]) = self.conflicts.last() {
            let overlaps = |run: Run| run.is_some_and(|(high, _)| self.low(high) > self.low(edge));
            let (over, clear) = match (overlaps(a), overlaps(b)) {
                (false, false) => break,
                (true, true) => return None,
                (true, false) => (a, b),
                (false, true) => (b, a),
            };
            self.conflicts.pop();
            (left, right) = (self.join(left, over), self.join(right, clear));
        }
        if left.or(right).is_some() {
            self.conflicts.push([left, right]);
        }
        Some(())
    }

    fn join(&mut self, upper: Run, lower: Run) -> Run {
        let Some(((high, middle), (next, low))) = upper.zip(lower) else {
            return upper.or(lower);
        };
        self.edges[middle].follows = next;
        Some((high, low))
    }

    /// Forgets the links that end where `edge` begins.
    fn drop_returns(&mut self, edge: usize) {
        let top = self.edges[edge].from;
        while let Some(mut pair) = self.conflicts.pop() {
            let lowest = pair.iter().flatten().map(|&(_, low)| self.low(low)).min();
            if lowest == Some(self.height[top]) {
                pair[0].inspect(|&(_, low)| self.edges[low].side = -1);
                continue;
            }
            for side in 0..2 {
                let Some((mut high, low)) = pair[side] else {
                    continue;
                };
                while high != NONE && self.edges[high].to == top {
                    high = self.edges[high].follows;
                }
                pair[side] = (high != NONE).then_some((high, low));
                if high == NONE {
                    self.edges[low].follows = pair[1 - side].map_or(NONE, |(_, low)| low);
                    self.edges[low].side = -1;
                }
            }
            self.conflicts.push(pair);
            break;
        }
        if self.low(edge) < self.height[top] {
            let highs = self.conflicts.last().into_iter().flatten().flatten();
            let highest = highs.map(|run| run.0).max_by_key(|&high| self.low(high));
            self.edges[edge].follows = highest.unwrap_or(NONE);
        }
    }

    fn settle_side(&mut self, edge: usize) -> isize {
        let follows = std::mem::replace(&mut self.edges[edge].follows, NONE);
        if follows != NONE {
            self.edges[edge].side *= self.settle_side(follows);
        }
        self.edges[edge].side
    }

    /// Adds the incoming links to the rings. `marks` are the links beside which left and right ones go.
    fn hang(&self, room: usize, marks: &mut [[usize; 2]], out: &mut Embedding) {
        for &edge in &self.outgoing[room] {
            let Edge { to, side, .. } = self.edges[edge];
            let begins_block = self.low(edge) >= self.height[room];
            out.blocks[edge] = if begins_block {
                edge
            } else {
                out.blocks[self.parent[room]]
            };
            if self.parent[to] == edge {
                out.rings[to].insert(0, edge);
                marks[room] = [edge; 2];
                self.hang(to, marks, out);
                continue;
            }
            let is_right = usize::from(side == 1);
            let mark = out.rings[to]
                .iter()
                .position(|&it| it == marks[to][is_right]);
            out.rings[to].insert(mark.unwrap_or(0) + is_right, edge);
            if side != 1 {
                marks[to][0] = edge;
            }
        }
    }
}
