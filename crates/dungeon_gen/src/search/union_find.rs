//! Union-find.

/// Disjoint sets of numbers, each named by its smallest member.
pub(crate) struct UnionFind {
    pub parents: Vec<u32>,
}

impl UnionFind {
    pub fn new(count: usize) -> Self {
        let parents = (0..count as u32).collect();
        Self { parents }
    }

    #[inline]
    pub fn find(&mut self, mut member: u32) -> u32 {
        loop {
            let parent = self.parents[member as usize];
            let grandparent = self.parents[parent as usize];
            if parent == grandparent {
                return parent;
            }
            self.parents[member as usize] = grandparent;
            member = grandparent;
        }
    }

    /// Returns whether `a` and `b` were apart.
    #[inline]
    pub fn join(&mut self, a: u32, b: u32) -> bool {
        let (a, b) = (self.find(a), self.find(b));
        self.parents[a.max(b) as usize] = a.min(b);
        a != b
    }
}
