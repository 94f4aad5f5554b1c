//! What steps have promised about the finished map, and how they keep it.

use std::fmt;

use super::Draft;
use crate::{level::Layout, rng::Rng};

/// Restores a promise that later digging has broken, and says whether it had to.
pub(crate) type Mend = fn(&mut Draft, &mut Rng) -> bool;
type Test = Box<dyn Fn(&Draft) -> bool + Send + Sync>;
type Touch = Box<dyn FnOnce(&mut Draft) + Send + Sync>;

/// One mend may undo another, but both only dig, so they soon agree.
const MENDING_ROUNDS: usize = 6;

#[derive(Default)]
pub(crate) struct Promises {
    list: Vec<Promise>,
    mends: Vec<Mend>,
    last_touches: Vec<Touch>,
    /// How often walls may have moved.
    changes: u32,
    /// The place in the recipe of the step that is running.
    pub step: usize,
}

struct Promise {
    step: usize,
    what: String,
    test: Test,
    /// When it was known to hold.
    held_at: Option<u32>,
}

impl Promises {
    pub fn note_change(&mut self) {
        self.changes += 1;
    }

    pub fn changes(&self) -> u32 {
        self.changes
    }

    /// Records something that holds now, and needs testing only if walls move.
    pub fn kept(
        &mut self,
        what: impl Into<String>,
        test: impl Fn(&Draft) -> bool + Send + Sync + 'static,
    ) {
        self.push(what.into(), Box::new(test), Some(self.changes));
    }

    /// Records something that is tested in any case.
    pub fn owed(
        &mut self,
        what: impl Into<String>,
        test: impl Fn(&Draft) -> bool + Send + Sync + 'static,
    ) {
        self.push(what.into(), Box::new(test), None);
    }

    fn push(&mut self, what: String, test: Test, held_at: Option<u32>) {
        self.list.push(Promise {
            step: self.step,
            what,
            test,
            held_at,
        });
    }

    /// Has `mend` run when the digging is over.
    pub fn mend_by(&mut self, mend: Mend) {
        self.mends.push(mend);
    }

    /// Has `touch`, which must move no wall, run after the last step.
    pub fn finish_with(&mut self, touch: impl FnOnce(&mut Draft) + Send + Sync + 'static) {
        self.last_touches.push(Box::new(touch));
    }
}

impl Draft {
    /// Holds the finished map to `test`, whatever steps come later. If it fails, the seed's next
    /// layout is tried; if all do, the error says that the map does not have `what`.
    pub fn promise(
        &mut self,
        what: impl Into<String>,
        test: impl Fn(&Layout) -> bool + Send + Sync + 'static,
    ) {
        self.promises.owed(what, move |draft| test(draft));
    }

    pub(crate) fn mend(&mut self, rng: &mut Rng) {
        let mends = self.promises.mends.clone();
        for _ in 0..MENDING_ROUNDS {
            if mends.iter().filter(|mend| mend(self, rng)).count() == 0 {
                return;
            }
            self.promises.note_change();
        }
    }

    pub(crate) fn add_last_touches(&mut self) {
        let was_connected = self.connected;
        for touch in std::mem::take(&mut self.promises.last_touches) {
            touch(self);
        }
        self.connected = was_connected;
    }

    /// The first promise that does not hold, and the place of the step that made it.
    pub(crate) fn broken_promise(&self) -> Option<(usize, &str)> {
        let Promises { list, changes, .. } = &self.promises;
        let broken = list
            .iter()
            .find(|it| it.held_at != Some(*changes) && !(it.test)(self))?;
        Some((broken.step, &broken.what))
    }
}

impl fmt::Debug for Promises {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list()
            .entries(self.list.iter().map(|it| &it.what))
            .finish()
    }
}
