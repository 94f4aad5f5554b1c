//! Steps that users write.

use std::{fmt, sync::Arc};

use crate::{
    draft::Draft,
    error::StepError,
    grid::Bits,
    rng::Rng,
    steps::contract::{Contract, RoomsAfter, Turn},
};

/// A step of your own.
///
/// ```
/// use dungeon_gen::{CustomStep, Draft, IVec2, Recipe, Rng, StepError, TileRect, steps::Connect};
///
/// struct Arena;
///
/// impl CustomStep for Arena {
///     fn name(&self) -> &str {
///         "arena"
///     }
///
///     fn run(&self, draft: &mut Draft, rng: &mut Rng) -> Result<(), StepError> {
///         let middle = TileRect::tile(draft.bounds().center());
///         draft.add_room(middle.grow(rng.between(4, 6)));
///         Ok(())
///     }
/// }
///
/// let map = Recipe::cave().with_step(Arena).with_step(Connect::default()).generate(3)?;
/// assert_eq!(map.rooms().len(), 1);
/// # Ok::<(), dungeon_gen::Error>(())
/// ```
pub trait CustomStep: Send + Sync + 'static {
    /// Names the step in errors and replays, and picks its random stream.
    fn name(&self) -> &str;

    /// What the step needs from the steps before it, and what it does to the map.
    fn contract(&self) -> Contract {
        Contract::DIGS
    }

    /// Changes the draft. Take all randomness from `rng`, or seeds will not repeat.
    ///
    /// # Errors
    ///
    /// Whatever the step cannot do, with advice on what would work. The seed's next layout is then
    /// tried, and the error stands if none works.
    fn run(&self, draft: &mut Draft, rng: &mut Rng) -> Result<(), StepError>;
}

/// A [`CustomStep`] in a recipe. Two are equal if one is a clone of the other.
#[derive(Clone)]
#[cfg_attr(feature = "reflect", derive(bevy_reflect::Reflect), reflect(opaque))]
pub struct Custom(Arc<dyn CustomStep>);

impl Custom {
    pub(super) fn new(step: impl CustomStep) -> Self {
        Self(Arc::new(step))
    }

    pub(super) fn name(&self) -> &str {
        self.0.name()
    }

    pub(super) fn contract(&self) -> Contract {
        self.0
            .contract()
            .in_turn(Turn::Fixed)
            .with_rooms(RoomsAfter::AddedForGood)
    }

    pub(super) fn run(&self, draft: &mut Draft, rng: &mut Rng) -> Result<(), StepError> {
        // Checks are skipped on the word of a contract, so this one is held to it.
        let before = (!self.contract().moves_walls).then(|| Bits::walkable(draft));
        self.0
            .run(draft, rng)
            .map_err(|error| draft.bad_luck(error))?;
        draft.promises.note_change();
        draft.labels.may_be_any = true;
        if before.is_some_and(|before| before.words != Bits::walkable(draft).words) {
            let advice = "the step dug or built, but is declared `FURNISHES`; use `Contract::DIGS`";
            return Err(StepError::new("contract", advice));
        }
        Ok(())
    }
}

impl PartialEq for Custom {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl fmt::Debug for Custom {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0.name())
    }
}
