//! Levels from a plan of rooms and links.
//!
//! ```text
//! wording -> graph -> keys -> arrange -> build
//!            \________ search _______/
//! ```

mod arrange;
mod build;
mod graph;
mod keys;
mod links;
mod quest;
mod search;
mod template;
mod wording;

use graph::Outline;
pub use quest::Quest;
use search::Search;
use template::Template;
pub use wording::{Link, Plan, PlanRoom, RoomShape, Way};

use crate::{
    draft::{Brief, Draft},
    error::StepError,
    rng::Rng,
    steps::{
        common::Orientation,
        contract::{Contract, RoomsAfter},
    },
};

/// So that the ports of a side fit in one word.
const MAX_ROOM_SIDE: u32 = 120;

const CONTRACT: Contract = Contract::DIGS
    .replacing()
    .connecting()
    .with_rooms(RoomsAfter::Planned);

impl Plan {
    pub(crate) fn contract(&self) -> Contract {
        CONTRACT
    }

    pub(crate) fn run(&self, draft: &mut Draft, rng: &mut Rng) -> Result<(), StepError> {
        let brief = draft.brief.clone();
        let outline = Outline::new(self, brief.ends.each_ref().map(Option::as_deref))?;
        let templates = self.read_templates(&brief)?;
        let search = Search {
            outline: &outline,
            templates: &templates,
            width: brief.width,
        };
        let design = search.design(draft.size(), rng)?;
        draft.clear()?;
        let names = self.templates.iter().map(|vault| &*vault.name);
        draft
            .labels
            .declare(outline.labels.keys().copied().chain(names));
        build::build(&design, draft, rng)
    }

    /// Those that some room names.
    fn read_templates(&self, brief: &Brief) -> Result<Vec<Template<'_>>, StepError> {
        StepError::require("templates", self.templates.len(), 0..=1024)?;
        self.templates
            .iter()
            .filter(|it| it.file.is_some())
            .try_for_each(|it| it.read_or_blame(&[]).map(drop))?;
        for room in self.rooms.iter().filter(|room| !room.templates.is_empty()) {
            if room.min_size.or(room.max_size).is_some() || room.shape != RoomShape::Rectangle {
                let advice = format!(
                    "`{}` is drawn, so it takes no size or shape; leave them out",
                    room.name
                );
                return Err(StepError::new("templates", advice));
            }
            if let Some(name) = room
                .templates
                .iter()
                .find(|name| !self.templates.iter().any(|it| it.name == **name))
            {
                let names: Vec<_> = self.templates.iter().take(20).map(|it| &*it.name).collect();
                let advice = format!(
                    "there is no template `{name:.64}`; the plan has [{}]",
                    names.join(", ")
                );
                return Err(StepError::new("templates", advice));
            }
        }
        let orientations = Orientation::all(self.rotate, self.mirror);
        let names: Vec<_> = self.rooms.iter().flat_map(|room| &room.templates).collect();
        let used = self
            .templates
            .iter()
            .filter(|vault| names.contains(&&vault.name));
        used.map(|vault| Template::new(vault, &orientations, brief))
            .collect()
    }
}
