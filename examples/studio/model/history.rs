//! Undo and redo.

use std::{collections::VecDeque, mem::replace};

use super::work::Work;

const MAX_UNDOS: usize = 200;

/// Each change is a step of its own, however soon it follows another, unless both belong to one
/// *gesture*: a drag, or a stay in a text field.
pub struct History {
    past: VecDeque<Work>,
    present: Work,
    future: Vec<Work>,
    /// The gesture that made the present, while it lasts.
    gesture: Option<u64>,
}

impl History {
    pub fn new(present: Work) -> Self {
        Self {
            past: VecDeque::new(),
            present,
            future: Vec::new(),
            gesture: None,
        }
    }

    /// Call this every frame.
    pub fn note(&mut self, work: &Work, gesture: Option<u64>) {
        self.gesture = self.gesture.filter(|&last| gesture == Some(last));
        if *work == self.present {
            return;
        }
        let before = replace(&mut self.present, work.clone());
        if replace(&mut self.gesture, gesture).is_none() {
            self.past.push_back(before);
        }
        if self.past.len() > MAX_UNDOS {
            self.past.pop_front();
        }
        self.future.clear();
    }

    pub fn can_undo(&self) -> bool {
        !self.past.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.future.is_empty()
    }

    pub fn undo(&mut self) -> Work {
        if let Some(work) = self.past.pop_back() {
            self.future.push(replace(&mut self.present, work));
        }
        self.gesture = None;
        self.present.clone()
    }

    pub fn redo(&mut self) -> Work {
        if let Some(work) = self.future.pop() {
            self.past.push_back(replace(&mut self.present, work));
        }
        self.present.clone()
    }
}
