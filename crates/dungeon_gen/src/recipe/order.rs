//! The order in which steps run, as far as their contracts decide it.

use crate::{
    error::{Error, StepError},
    steps::{Contract, Ends, EndsUse, RoomsAfter, Scale, Step, Turn},
};

/// Where `ends` belong among steps that have none: before all that take floor.
pub(super) fn place_for(ends: &Ends, steps: &[Step]) -> usize {
    let mut has_floor = false;
    let comes_later = |step: &Step| {
        let contract = step.contract();
        match contract.ends {
            EndsUse::Places | EndsUse::Needs | EndsUse::Follows => true,
            // In solid rock, the ends would only get a tunnel from one to the other.
            EndsUse::AvoidsPinned => has_floor && *ends != Ends::FARTHEST && !ends.names_a_room(),
            EndsUse::None => {
                has_floor |= contract.moves_walls;
                false
            }
        }
    };
    steps.iter().position(comes_later).unwrap_or(steps.len())
}

pub(super) fn is_planned(steps: &[Step]) -> bool {
    steps
        .first()
        .is_some_and(|step| step.contract().rooms_after == RoomsAfter::Planned)
}

/// Refuses steps that would do nothing, on any seed, where they stand.
pub(super) fn check(steps: &[Step]) -> Result<(), Error> {
    let refuse = |place, parameter, advice: String| {
        Err(blame(steps, place, StepError::new(parameter, advice)))
    };
    let (mut has_rooms, mut has_vaults, mut uses_rooms) = (false, false, None);
    for (place, step) in steps.iter().enumerate() {
        let (contract, name) = (step.contract(), step.name());
        if contract.replaces && place > 0 {
            let first = steps[0].name();
            return refuse(
                place,
                "steps",
                format!(
                    "this step replaces the whole map, and with it `{first}`; make it the first step"
                ),
            );
        }
        if is_planned(steps) && (contract.links || contract.rooms_after == RoomsAfter::Erased) {
            return refuse(place, "steps", "a plan has exactly its own links, which this step would change; drop it, and add links to the plan".into());
        }
        if let Some((parameter, advice)) = contract.rooms {
            if !has_rooms && !has_vaults {
                return refuse(place, parameter, advice.into());
            }
            uses_rooms = uses_rooms.or((contract.turn != Turn::Fixed).then_some(place));
        }
        match (contract.rooms_after, uses_rooms) {
            (RoomsAfter::AsBefore, _) => {}
            (RoomsAfter::Added | RoomsAfter::Planned, _) => has_rooms = true,
            (RoomsAfter::AddedForGood, _) => has_vaults = true,
            (RoomsAfter::Erased, None) => has_rooms = false,
            (RoomsAfter::Erased, Some(user)) => {
                return refuse(
                    user,
                    "steps",
                    format!(
                        "`{name}` erases rooms and doors; put it before the step that makes the rooms"
                    ),
                );
            }
        }
    }
    Ok(())
}

/// The place and the factor of the step that magnifies thin walls, if all that digs before it can
/// work on a small draft.
pub(super) fn magnifier(steps: &[Step]) -> Option<(usize, u32)> {
    let mut has_thin_walls = false;
    for (place, contract) in steps.iter().map(Step::contract).enumerate() {
        match contract.scale {
            Scale::ThinWalls => has_thin_walls = true,
            Scale::Magnifies(factor) if has_thin_walls => return Some((place, factor)),
            Scale::Any => {}
            Scale::Fixed if can_wait(&contract) => {}
            Scale::Magnifies(_) | Scale::Fixed => break,
        }
    }
    None
}

/// Whether a step that needs the map at its full size only furnishes it.
fn can_wait(contract: &Contract) -> bool {
    contract.scale == Scale::Fixed && contract.turn != Turn::Fixed && contract.ends != EndsUse::None
}

/// The places of `steps` as they are written, but that those which cannot work on a small draft
/// come after the `magnifier`. So does whatever fits itself to them.
pub(super) fn as_written(steps: &[Step], magnifier: Option<usize>) -> Vec<usize> {
    let mut order: Vec<usize> = (0..steps.len()).collect();
    let waits = |&place: &usize| {
        let contract = steps[place].contract();
        can_wait(&contract) || contract.rooms.is_some()
    };
    order[..magnifier.map_or(0, |place| place + 1)].sort_by_cached_key(waits);
    order
}

/// `order` with all digging before all furnishing, so that no step spoils an earlier one's work.
pub(super) fn tidied(steps: &[Step], order: &[usize]) -> Vec<usize> {
    let (mut part, mut latest) = (0, Turn::Dig);
    let mut rank = |place: usize| match steps[place].contract().turn {
        Turn::Fixed => {
            (part, latest) = (part + 2, Turn::Dig);
            (part - 1, latest)
        }
        Turn::Trim => (part, latest),
        turn => {
            latest = latest.max(turn);
            (part, turn)
        }
    };
    let mut ranked: Vec<_> = order.iter().map(|&place| (rank(place), place)).collect();
    ranked.sort_by_cached_key(|&(rank, _)| rank);
    ranked.into_iter().map(|(_, place)| place).collect()
}

/// How many steps of the same name come before the one at `place`.
pub(crate) fn namesakes(steps: &[Step], place: usize) -> usize {
    let name = steps[place].name();
    steps[..place]
        .iter()
        .filter(|other| other.name() == name)
        .count()
}

pub(crate) fn blame(steps: &[Step], place: usize, cause: StepError) -> Error {
    Error::Step {
        step: steps[place].name().to_owned(),
        earlier: namesakes(steps, place),
        cause,
    }
}
