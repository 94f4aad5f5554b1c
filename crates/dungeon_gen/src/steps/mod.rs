//! The steps that recipes are made of.
//!
//! | To | Use |
//! |---|---|
//! | start a map | [`Automaton`], [`Noise`], [`Bsp`], [`Accretion`] (these replace all that came before) |
//! | dig into it | [`Maze`], [`Rooms`], [`Corridors`], [`Drunkard`], [`Vaults`] |
//! | reshape it | [`Smooth`], [`Step::Rim`], [`Connect`], [`Loops`], [`Prune`], [`Widen`], [`Step::Diagonals`], [`Lakes`] |
//! | furnish it | [`Doors`], [`Ends`], [`Locks`], [`Spawns`] |
//!
//! Steps leave the outermost ring solid, and leave vaults, ends, keys and spawn points alone.

mod accretion;
mod automaton;
mod bsp;
mod cave;
mod connect;
mod corridors;
mod diagonals;
mod doors;
mod drawing;
mod drunkard;
mod ends;
mod farthest;
mod lakes;
mod locks;
mod loops;
mod maze;
mod prune;
mod regions;
mod rooms;
mod shapes;
mod spawns;
mod vaults;
mod widen;

use std::{fmt, sync::Arc};

pub use accretion::Accretion;
pub use automaton::Automaton;
pub use bsp::Bsp;
pub use cave::{Noise, Smooth};
pub use connect::{Connect, ConnectMethod};
pub use corridors::Corridors;
pub use doors::Doors;
pub use drawing::Vault;
pub use drunkard::Drunkard;
pub use ends::{End, Ends};
pub use lakes::Lakes;
pub use locks::Locks;
pub use loops::Loops;
pub(crate) use maze::Junctions;
pub use maze::{Maze, MazeMethod};
pub use prune::Prune;
pub use rooms::Rooms;
pub use spawns::{Place, Spawns};
pub use vaults::Vaults;
pub use widen::Widen;
pub(crate) use widen::Zoom;

use crate::{Draft, Rng, StepError, Tile, bits::Bits};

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

    /// Changes the draft. Take all randomness from `rng`, or seeds will not repeat.
    ///
    /// # Errors
    ///
    /// Whatever the step cannot do, with advice on what would work.
    fn run(&self, draft: &mut Draft, rng: &mut Rng) -> Result<(), StepError>;
}

/// A [`CustomStep`] in a recipe. Two are equal if one is a clone of the other.
#[derive(Clone)]
#[cfg_attr(feature = "reflect", derive(bevy_reflect::Reflect), reflect(opaque))]
pub struct Custom(Arc<dyn CustomStep>);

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

impl<T: CustomStep> From<T> for Step {
    fn from(step: T) -> Self {
        Self::Custom(Custom(Arc::new(step)))
    }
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
                    Self::Custom(step) => step.0.name(),
                }
            }

            /// Runs the step; this is how a [`CustomStep`] uses a built-in one.
            ///
            /// # Errors
            ///
            /// If a parameter is out of range or cannot be honoured on this draft.
            pub fn run(&self, draft: &mut Draft, rng: &mut Rng) -> Result<(), StepError> {
                match self {
                    $(Self::$step(step) => step.run(draft, rng)?,)*
                    Self::Rim => rim(draft),
                    Self::Diagonals => diagonals::run(draft, rng),
                    Self::Custom(step) => {
                        step.0.run(draft, rng)?;
                        draft.drop_buried_rooms();
                    }
                }
                Ok(())
            }
        }
    };
}

steps! {
    Automaton "automaton", Maze "maze", Noise "noise", Smooth "smooth", Rooms "rooms",
    Corridors "corridors", Bsp "bsp", Drunkard "drunkard", Accretion "accretion",
    Connect "connect", Loops "loops", Prune "prune", Widen "widen", Lakes "lakes",
    Vaults "vaults", Doors "doors", Ends "ends", Locks "locks", Spawns "spawns",
}

impl Step {
    /// What to change if this step is why start and goal found no floor.
    pub(crate) fn why_no_floor(&self) -> Option<StepError> {
        // With the defaults, only the size can be at fault.
        let (parameter, what, instead) = match *self {
            Self::Automaton(step) if step != Automaton::default() => (
                "rule",
                format!("rule {}", step.rule),
                "another rule, such as 24,",
            ),
            Self::Noise(step) if step != Noise::default() => {
                ("wall", format!("{} wall", step.wall), "less wall")
            }
            _ => return None,
        };
        let advice = format!(
            "{what} leaves no floor for a start and a goal; use {instead} or a larger size"
        );
        Some(StepError::new(parameter, advice))
    }
}

fn rim(draft: &mut Draft) {
    let ring = Bits::rect(draft, draft.bounds()).without(&Bits::rect(draft, draft.interior()));
    for index in ring.without(&draft.reserved).iter() {
        draft.put(index, Tile::Wall);
    }
    draft.connected = false;
    draft.drop_buried_rooms();
}

/// How many of something a step places.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
#[cfg_attr(feature = "reflect", derive(bevy_reflect::Reflect))]
pub enum Amount {
    /// Exactly this many, or an error if they do not fit.
    Count(u32),
    /// This many for each walkable tile, from 0 to 1, or as many of those as fit.
    Density(f32),
}

impl Amount {
    fn target(self, draft: &Draft) -> Result<usize, StepError> {
        match self {
            Self::Count(count) => Ok(count as usize),
            Self::Density(density) => {
                StepError::require("amount", density, 0.0..=1.0)?;
                let walkable = Bits::walkable(draft).count() as f64;
                Ok((walkable * f64::from(density)).round() as usize)
            }
        }
    }

    /// Refuses a count that was not met. `relax` names what else would make room.
    fn met_by(self, placed: usize, relax: &str) -> Result<(), StepError> {
        match self {
            Self::Count(count) if placed < count as usize => Err(StepError::new(
                "amount",
                format!("only {placed} of {count} fit; ask for fewer or for a density, {relax}"),
            )),
            _ => Ok(()),
        }
    }
}

fn not_connected() -> StepError {
    let advice = "the floor is in separate parts; add a `connect` step after the digging";
    StepError::new("steps", advice)
}

/// Checks the `min_size` and `max_size` of a step that makes rooms or lakes.
fn size_range(min: u32, max: u32, smallest: u32) -> Result<(i32, i32), StepError> {
    const LARGEST: u32 = 256;
    StepError::require("min_size", min, smallest..=LARGEST)?;
    StepError::require("max_size", max, min..=LARGEST)?;
    Ok((min as i32, max as i32))
}
