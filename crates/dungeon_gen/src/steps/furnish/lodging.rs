//! Finding the tiles of ends that go in rooms.

use glam::IVec2;

use super::{End, Ends};
use crate::{
    draft::Draft,
    error::StepError,
    grid::Tile,
    level::{Room, check},
    rng::Rng,
    search::Flood,
};

/// Reserves the cells of start and goal, for those that name a room or are left to a plan.
pub(super) fn lodge(
    ends: &Ends,
    draft: &mut Draft,
    rng: &mut Rng,
) -> Result<[Option<usize>; 2], StepError> {
    let mut cells = [None; 2];
    for (which, end) in [&ends.start, &ends.goal].into_iter().enumerate() {
        let name = ["start", "goal"][which];
        match end {
            End::Room(label) => draft.labels.require(name, label)?,
            End::Farthest if draft.planned.is_some() => {}
            _ => continue,
        }
        // Rooms that take a secret door are not reached, and come last.
        let (mut flood, vacant) = (Flood::default(), draft.vacant_floor());
        let has_choice = end.label().is_none_or(|label| {
            draft
                .rooms
                .iter()
                .filter(|room| room.matches(label))
                .count()
                > 1
        });
        let steps = cells[0].filter(|_| has_choice).map(|start| {
            flood.sweep_within(draft, &check::reach_without_secrets(draft, start), [start]);
            flood.steps(draft)
        });
        let drawn = |room: &Room| {
            draft.drawn_ends[which]
                .iter()
                .copied()
                .find(|&pos| room.contains(pos))
        };
        let entrance = draft
            .planned
            .as_ref()
            .filter(|_| which == 0)
            .map(|plan| plan.entrance);
        let tile_in = |room: &Room| {
            let tiles = room
                .positions()
                .filter(|&pos| vacant.contains(draft.cell(pos)));
            let middle = |pos: &IVec2| pos.distance_squared(room.bounds.center());
            drawn(room)
                .filter(|&pos| draft.at(pos) == Tile::Floor)
                .or_else(|| tiles.min_by_key(middle))
        };
        let rooms = draft
            .rooms
            .iter()
            .enumerate()
            .filter(|(_, room)| end.label().is_none_or(|label| room.matches(label)));
        let worth = |&(index, room, pos): &(usize, &Room, IVec2)| {
            (
                entrance == Some(index),
                drawn(room).is_some(),
                steps
                    .as_ref()
                    .map(|steps| steps[draft.cell(pos)].wrapping_add(1)),
                rng.bits(),
            )
        };
        let best = rooms
            .filter_map(|(index, room)| Some((index, room, tile_in(room)?)))
            .max_by_key(worth);
        let Some((.., pos)) = best else {
            let advice = format!(
                "no room `{:.64}` has floor for it; make sure that there is one",
                end.label().unwrap_or("of the plan")
            );
            return Err(draft.bad_luck(StepError::new(name, advice)));
        };
        // So that it is no longer vacant, even in a vault.
        draft.drawn_ends[which].push(pos);
        draft.reserved.insert(draft.layout.cell(pos));
        cells[which] = Some(draft.cell(pos));
    }
    Ok(cells)
}
