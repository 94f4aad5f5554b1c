//! What a step needs and what it does: all that the runner knows about it.

use crate::{
    draft::Draft, error::StepError, grid::Bits, search::Flood, steps::common::not_connected,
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
    rooms: Option<(&'static str, &'static str)>,
    needs_connected: bool,
    pub(crate) moves_walls: bool,
    floor: FloorAfter,
    pub(crate) scale: Scale,
    if_no_floor: Option<NoFloor>,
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
        needs_connected: false,
        moves_walls: true,
        floor: FloorAfter::Unknown,
        scale: Scale::Fixed,
        if_no_floor: None,
    };

    /// Leaves every way as it is, and needs nothing.
    pub const FURNISHES: Self = Self {
        moves_walls: false,
        ..Self::DIGS.keeping_connected()
    };

    /// Runs only once start and goal are placed. A recipe with no `ends` step gets them before it.
    #[must_use]
    pub const fn needing_ends(self) -> Self {
        self.using_ends(EndsUse::Needs)
    }

    /// Runs only on a map with rooms.
    #[must_use]
    pub const fn needing_rooms(self) -> Self {
        let advice = "this step needs rooms; put it after `rooms`, `bsp` or `accretion`";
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
            ..self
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
        step(draft)?;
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
        if let Some((parameter, advice)) = self.rooms.filter(|_| draft.rooms.is_empty()) {
            return Err(StepError::new(parameter, advice));
        }
        if self.needs_connected && !draft.is_known_connected() {
            let mut flood = Flood::default();
            flood.sweep(draft, Bits::walkable(draft).first_from(0));
            if flood.missed().is_some() {
                return Err(not_connected());
            }
            draft.vouch_connected();
        }
        Ok(())
    }
}
