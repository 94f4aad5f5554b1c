//! The things that stand on the terrain.

use super::piece;
use crate::MAX_LOCKS;

/// A picture with a transparent background. It has the same index in every theme's sheet.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "reflect", derive(bevy_reflect::Reflect))]
#[cfg_attr(
    feature = "serde",
    derive(serde::Deserialize),
    serde(rename_all = "snake_case")
)]
pub enum Figure {
    /// Stairs up, in a blue frame.
    Start,
    /// Stairs down, in a golden frame.
    Goal,
    /// The key of the lock with this index, in its colour from [`LOCK_COLORS`](super::LOCK_COLORS).
    Key(usize),
    /// A knight seen from the front: standing, left step, right step.
    HeroDown,
    /// The knight from behind, with the same frames.
    HeroUp,
    /// The knight facing right, with the same frames. Flip it to face left.
    HeroSide,
    /// A green slime; two frames.
    Slime,
    /// A bat; two frames.
    Bat,
    /// A skeleton; two frames.
    Skeleton,
    /// A ghost; two frames.
    Ghost,
    /// A treasure chest.
    Chest,
    /// A spinning coin; two frames.
    Coin,
    /// A blue gem.
    Gem,
    /// A red potion.
    Potion,
    /// A red heart.
    Heart,
    /// A grey heart, for health that is lost.
    EmptyHeart,
    /// A flag, for marking a place.
    Flag,
    /// A light blue dot, for marking a route.
    Dot,
    /// A horned demon.
    Boss,
    /// A question mark, for showing where a secret door is.
    Secret,
}

/// Each figure with its block in `shared.txt` and its frames, in sheet order. The keys follow.
pub(super) const FIGURES: [(Figure, &str, u8); 19] = [
    (Figure::Start, "start", 1),
    (Figure::Goal, "goal", 1),
    (Figure::HeroDown, "hero down", 3),
    (Figure::HeroUp, "hero up", 3),
    (Figure::HeroSide, "hero side", 3),
    (Figure::Slime, "slime", 2),
    (Figure::Bat, "bat", 2),
    (Figure::Skeleton, "skeleton", 2),
    (Figure::Ghost, "ghost", 2),
    (Figure::Chest, "chest", 1),
    (Figure::Coin, "coin", 2),
    (Figure::Gem, "gem", 1),
    (Figure::Potion, "potion", 1),
    (Figure::Heart, "heart", 1),
    (Figure::EmptyHeart, "empty heart", 1),
    (Figure::Flag, "flag", 1),
    (Figure::Dot, "dot", 1),
    (Figure::Boss, "boss", 1),
    (Figure::Secret, "secret", 1),
];

impl Figure {
    /// The sheet index of the first frame.
    pub fn index(self) -> u8 {
        self.frame(0)
    }

    /// The sheet index of frame `n`. The frames repeat, so `n` may count up for ever.
    pub fn frame(self, n: usize) -> u8 {
        let mut first = piece::END;
        for (figure, _, frames) in FIGURES {
            if figure == self {
                return first + (n % usize::from(frames)) as u8;
            }
            first += frames;
        }
        let Self::Key(lock) = self else {
            unreachable!("{self:?} is missing from FIGURES");
        };
        first + (lock % MAX_LOCKS) as u8
    }

    /// A picture for a spawn point: the figure of that name, a slime for `monster`, a chest for
    /// `treasure` or `loot`, and otherwise a flag.
    pub fn for_tag(tag: &str) -> Self {
        match tag {
            "monster" => Self::Slime,
            "treasure" | "loot" => Self::Chest,
            // A tag must not pass for the level's own stairs or doors.
            "start" | "goal" | "secret" => Self::Flag,
            _ => FIGURES
                .iter()
                .find(|(_, name, _)| *name == tag)
                .map_or(Self::Flag, |entry| entry.0),
        }
    }
}
