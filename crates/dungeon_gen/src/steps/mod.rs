//! The steps that recipes are made of.
//!
//! | To | Use |
//! |---|---|
//! | start a map | [`Automaton`], [`Noise`], [`Bsp`], [`Accretion`], [`Drawing`], [`Plan`], [`Quest`] (only as the first step) |
//! | dig into it | [`Maze`], [`Rooms`], [`Corridors`], [`Drunkard`], [`Imitate`], [`Vaults`], [`Area`] |
//! | reshape it | [`Smooth`], [`Step::Rim`], [`Connect`], [`Loops`], [`Prune`], [`Widen`], [`Step::Diagonals`], [`Lakes`] |
//! | spread terrain | [`Patches`], [`Rivers`], [`Cover`] |
//! | furnish it | [`Furniture`], [`Doors`], [`Ends`], [`Locks`], [`TagRooms`], [`Spawns`] |
//!
//! Steps leave the outermost ring solid, and leave vaults, ends, keys and spawn points alone.

mod area;
mod carve;
mod common;
mod contract;
mod custom;
mod furnish;
mod ground;
mod imitate;
#[cfg(feature = "serde")]
pub(crate) mod list;
mod plan;
#[cfg(feature = "serde")]
mod registry;
mod shape;

pub use area::Area;
pub use carve::{
    Accretion, Automaton, Bsp, Corridors, Drawing, Drunkard, Maze, MazeMethod, Noise, Rooms,
};
pub(crate) use carve::{Digger, ROOM_GAP};
pub use common::{Amount, ConnectMethod, Vault};
pub(crate) use common::{is_stroll, lengthen_walk};
pub use contract::Contract;
pub(crate) use contract::{EndsUse, RoomsAfter, Scale, Turn};
pub use custom::{Custom, CustomStep};
pub use furnish::{
    Doors, End, Ends, Fit, Furniture, Locks, Odds, Pick, Place, Seal, Spawns, TagRooms, Vaults,
};
pub use ground::{Cover, Patches, Rivers};
pub use imitate::Imitate;
pub use plan::{Link, Plan, PlanRoom, Quest, RoomShape, Way};

#[cfg(feature = "serde")]
pub use registry::StepRegistry;
pub use shape::{Connect, Lakes, Loops, Prune, Smooth, Widen};
use shape::{diagonals, rim};

use crate::{draft::Draft, error::StepError, rng::Rng};

impl<T: CustomStep> From<T> for Step {
    fn from(step: T) -> Self {
        Self::Custom(Custom::new(step))
    }
}

/// Each of `steps`, with those of an area in its place.
pub(crate) fn flattened(steps: &mut [Step]) -> Vec<&mut Step> {
    let each = steps.iter_mut().flat_map(|step| match step {
        Step::Area(area) => flattened(&mut area.steps),
        other => vec![other],
    });
    each.collect()
}

/// Declares [`Step`] and all that is the same for each step with parameters.
macro_rules! steps {
    ($($step:ident $name:literal),* $(,)?) => {
        /// One step of a [`Recipe`](crate::Recipe). Each parameter struct converts into it.
        #[derive(Clone, Debug, PartialEq)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
        #[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
        #[cfg_attr(feature = "reflect", derive(bevy_reflect::Reflect))]
        #[non_exhaustive]
        pub enum Step {
            $(
                #[doc = concat!("See [`", stringify!($step), "`].")]
                $step($step),
            )*
            /// Makes the outermost ring of tiles wall.
            Rim,
            /// Digs out a corner wherever two walkable tiles touch only diagonally, so that no
            /// gap looks like a way through that is not.
            Diagonals,
            /// A step of your own. It cannot be written to a file.
            #[cfg_attr(feature = "serde", serde(skip))]
            Custom(Custom),
        }

        $(impl From<$step> for Step {
            fn from(step: $step) -> Self {
                Self::$step(step)
            }
        })*

        impl Step {
            /// Every built-in step with its default parameters.
            pub fn built_in() -> Vec<Self> {
                vec![$($step::default().into(),)* Self::Rim, Self::Diagonals]
            }

            /// The step's name in recipe files, errors and replays.
            pub fn name(&self) -> &str {
                match self {
                    $(Self::$step(_) => $name,)*
                    Self::Rim => "rim",
                    Self::Diagonals => "diagonals",
                    Self::Custom(step) => step.name(),
                }
            }

            pub(crate) fn contract(&self) -> Contract {
                match self {
                    $(Self::$step(step) => step.contract(),)*
                    Self::Rim => rim::CONTRACT,
                    Self::Diagonals => diagonals::CONTRACT,
                    Self::Custom(step) => step.contract(),
                }
            }

            /// Runs the step; this is how a [`CustomStep`] uses a built-in one.
            ///
            /// # Errors
            ///
            /// If a parameter is out of range or cannot be honoured on this draft.
            pub fn run(&self, draft: &mut Draft, rng: &mut Rng) -> Result<(), StepError> {
                self.contract().uphold(draft, |draft| {
                    match self {
                        $(Self::$step(step) => step.run(draft, rng)?,)*
                        Self::Rim => rim::run(draft),
                        Self::Diagonals => diagonals::run(draft, rng),
                        Self::Custom(step) => step.run(draft, rng)?,
                    }
                    Ok(())
                })
            }
        }
    };
}

steps! {
    Automaton "automaton", Maze "maze", Noise "noise", Smooth "smooth", Rooms "rooms",
    Corridors "corridors", Bsp "bsp", Drunkard "drunkard", Accretion "accretion",
    Connect "connect", Loops "loops", Prune "prune", Widen "widen", Lakes "lakes",
    Vaults "vaults", Doors "doors", Ends "ends", Locks "locks", Spawns "spawns", Drawing "drawing",
    Plan "plan", Quest "quest", TagRooms "tag_rooms", Area "area", Patches "patches",
    Cover "cover", Rivers "rivers", Furniture "furniture", Imitate "imitate",
}
