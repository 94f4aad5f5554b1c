//! What a step needs and what it does: all that the runner knows about it.

use crate::{
    draft::Draft,
    error::StepError,
    grid::Bits,
    search::Flood,
    steps::common::{Amount, not_connected},
};

/// What a step needs from the steps before it, and what it does to the map. Every step has one,
/// built in or [your own](crate::CustomStep::contract).
///
/// ```
/// use dungeon_gen::{Contract, CustomStep, Draft, IVec2, Recipe, Rng, StepError};
///
/// struct Guard;
///
/// impl CustomStep for Guard {
///     fn name(&self) -> &str {
///         "guard"
///     }
///
///     fn contract(&self) -> Contract {
///         Contract::FURNISHES.needing_ends()
///     }
///
///     fn run(&self, draft: &mut Draft, _: &mut Rng) -> Result<(), StepError> {
///         let route = draft.route().expect("start and goal are placed and joined");
///         draft.add_spawn(route[route.len() - 2], "guard")
///     }
/// }
///
/// let map = Recipe::cave().with_step(Guard).generate(3)?;
/// assert_eq!(map.spawns()[0].pos.manhattan_distance(map.goal()), 1);
/// # Ok::<(), dungeon_gen::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Contract {
    pub(crate) ends: EndsUse,
    /// The parameter to blame, and the advice, on a map without rooms.
    pub(crate) rooms: Option<(&'static str, &'static str)>,
    /// If not, it is enough that an earlier step may have made rooms.
    needs_a_room: bool,
    needs_connected: bool,
    pub(crate) moves_walls: bool,
    floor: FloorAfter,
    pub(crate) scale: Scale,
    if_no_floor: Option<NoFloor>,
    pub(crate) turn: Turn,
    pub(crate) rooms_after: RoomsAfter,
    /// It starts from solid rock, whatever came before.
    pub(crate) replaces: bool,
    /// It is there to add ways between rooms.
    pub(crate) links: bool,
    /// How many spawn points it is sure to ask for.
    pub(crate) spawns: Option<Amount>,
    /// About how many tiles it needs in large pieces that hold no end.
    pub(crate) bulk: usize,
}

/// When a step runs best. Later layouts go by this, where the recipe's own order breaks a promise.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Turn {
    Dig,
    /// Terrain and solid things, which need the ways as wide as they will be.
    Block,
    /// Ends and doors, which need the finished walls.
    Fit,
    Lock,
    People,
    /// It keeps the ways to what has been placed, so it stays after all that it came after.
    Trim,
    /// A custom step may rely on anything, so no step passes it.
    Fixed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum RoomsAfter {
    AsBefore,
    Added,
    /// Vaults, or whatever a custom step does.
    AddedForGood,
    /// With exactly the links that they are to have, and a place for each end.
    Planned,
    /// All but vaults, and their doors.
    Erased,
}

/// The parameter that leaves no floor, and what to use instead.
#[derive(Clone, Copy, Debug)]
pub(crate) struct NoFloor {
    pub parameter: &'static str,
    pub value: f32,
    pub instead: &'static str,
}

/// How a step relates to start and goal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum EndsUse {
    None,
    /// It keeps clear of ends that are there, so those with a fixed place go first.
    AvoidsPinned,
    /// It takes tiles that an end may want, so the ends go first unless the recipe says otherwise.
    Follows,
    Needs,
    Places,
}

/// What is known about the floor being one region after a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum FloorAfter {
    Unknown,
    AsBefore,
    Connected,
}

/// How a step relates to the small draft that `widen` magnifies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Scale {
    /// It measures in tiles of the finished map.
    Fixed,
    Any,
    /// Its walls are too thin to dig wider ways through.
    ThinWalls,
    /// It magnifies by this much.
    Magnifies(u32),
}

impl Contract {
    /// May dig, build and flood, and needs nothing.
    pub const DIGS: Self = Self {
        ends: EndsUse::None,
        rooms: None,
        needs_a_room: false,
        needs_connected: false,
        moves_walls: true,
        floor: FloorAfter::Unknown,
        scale: Scale::Fixed,
        if_no_floor: None,
        turn: Turn::Dig,
        rooms_after: RoomsAfter::AsBefore,
        replaces: false,
        links: false,
        spawns: None,
        bulk: 0,
    };

    /// Leaves every way as it is, and needs nothing.
    pub const FURNISHES: Self = Self {
        moves_walls: false,
        ..Self::DIGS.keeping_connected()
    };

    /// It takes floor but spoils no way, and is best done before the ends are placed. One that goes by tags
    /// has to wait for those.
    pub(crate) const fn blocking(goes_by_tags: bool) -> Self {
        let contract = Self::DIGS
            .keeping_connected()
            .using_ends(EndsUse::AvoidsPinned);
        contract.in_turn(if goes_by_tags {
            Turn::People
        } else {
            Turn::Block
        })
    }

    /// Runs only once start and goal are placed. A recipe with no `ends` step gets them before it.
    #[must_use]
    pub const fn needing_ends(self) -> Self {
        self.using_ends(EndsUse::Needs)
    }

    /// Places start and goal, on every floor, with [`Draft::set_ends`]. The recipe then needs no
    /// `ends` step.
    #[must_use]
    pub const fn placing_ends(self) -> Self {
        self.using_ends(EndsUse::Places)
    }

    /// Runs only on a map with rooms.
    #[must_use]
    pub const fn needing_rooms(self) -> Self {
        let advice = "this step needs rooms; put it after `rooms`, `bsp`, `accretion` or `plan`";
        self.needing_rooms_or("steps", advice)
    }

    /// Runs only while all walkable tiles are one region.
    #[must_use]
    pub const fn needing_connected(self) -> Self {
        Self {
            needs_connected: true,
            ..self
        }
    }

    pub(crate) const fn needing_rooms_or(
        self,
        parameter: &'static str,
        advice: &'static str,
    ) -> Self {
        Self {
            rooms: Some((parameter, advice)),
            needs_a_room: true,
            ..self
        }
    }

    /// As `needing_rooms`, but content with a layout that happens to have none.
    pub(crate) const fn using_rooms(self) -> Self {
        Self {
            needs_a_room: false,
            ..self.needing_rooms()
        }
    }

    pub(crate) const fn using_ends(self, ends: EndsUse) -> Self {
        Self { ends, ..self }
    }

    pub(crate) const fn keeping_connected(self) -> Self {
        Self {
            floor: FloorAfter::AsBefore,
            ..self
        }
    }

    pub(crate) const fn connecting(self) -> Self {
        Self {
            floor: FloorAfter::Connected,
            ..self
        }
    }

    pub(crate) const fn at_any_scale(self) -> Self {
        self.at_scale(Scale::Any)
    }

    pub(crate) const fn at_scale(self, scale: Scale) -> Self {
        Self { scale, ..self }
    }

    pub(crate) const fn in_turn(self, turn: Turn) -> Self {
        Self { turn, ..self }
    }

    pub(crate) const fn with_rooms(self, rooms_after: RoomsAfter) -> Self {
        Self {
            rooms_after,
            ..self
        }
    }

    pub(crate) const fn replacing(self) -> Self {
        Self {
            replaces: true,
            ..self
        }
    }

    pub(crate) const fn linking(self) -> Self {
        Self {
            links: true,
            ..self
        }
    }

    pub(crate) const fn spawning(self, spawns: Option<Amount>) -> Self {
        Self { spawns, ..self }
    }

    pub(crate) const fn taking(self, bulk: usize) -> Self {
        Self { bulk, ..self }
    }

    pub(crate) const fn blamed_for(self, if_no_floor: Option<NoFloor>) -> Self {
        Self {
            if_no_floor,
            ..self
        }
    }

    /// What to change if this step is why start and goal found no floor.
    pub(crate) fn why_no_floor(&self) -> Option<StepError> {
        let NoFloor {
            parameter,
            value,
            instead,
        } = self.if_no_floor?;
        let advice = format!(
            "{value} leaves no floor for a start and a goal; use {instead} or a larger size"
        );
        Some(StepError::new(parameter, advice))
    }

    /// Runs `step` if the draft has what it needs, and notes its effects.
    pub(super) fn uphold(
        &self,
        draft: &mut Draft,
        step: impl FnOnce(&mut Draft) -> Result<(), StepError>,
    ) -> Result<(), StepError> {
        self.check_needs(draft)?;
        let was_connected = draft.is_known_connected();
        // Before the step, so that what it promises counts as tested.
        if self.moves_walls {
            draft.promises.note_change();
        }
        step(draft)?;
        if self.moves_walls {
            draft.drop_buried_rooms();
        }
        if self.floor == FloorAfter::Connected
            || self.floor == FloorAfter::AsBefore && was_connected
        {
            draft.vouch_connected();
        }
        Ok(())
    }

    fn check_needs(&self, draft: &mut Draft) -> Result<(), StepError> {
        if self.ends == EndsUse::Needs && draft.ends.is_none() {
            let advice =
                "this step needs a start and a goal; put `ends` before it, after the generator";
            return Err(StepError::new("steps", advice));
        }
        if let Some((parameter, advice)) = self
            .rooms
            .filter(|_| self.needs_a_room && draft.rooms.is_empty())
        {
            return Err(draft.bad_luck(StepError::new(parameter, advice)));
        }
        if self.needs_connected && !draft.is_known_connected() {
            let mut flood = Flood::default();
            flood.sweep(draft, Bits::walkable(draft).first_from(0));
            if flood.missed().is_some() {
                return Err(draft.bad_luck(not_connected()));
            }
            draft.vouch_connected();
        }
        Ok(())
    }
}
