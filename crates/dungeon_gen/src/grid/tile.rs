//! What one square of a map holds.

/// One square of a map. Keys, spawn points and the two ends stand on tiles and are listed by the
/// [`Layout`](crate::Layout).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "reflect", derive(bevy_reflect::Reflect))]
#[repr(u8)]
pub enum Tile {
    // Odd values are walkable, so that eight tiles can be tested with one mask.
    /// Solid rock.
    #[default]
    Wall = 0,
    /// Open ground.
    Floor = 1,
    /// Blocks walking but not sight.
    Water = 2,
    /// A shut door: blocks sight but not walking.
    Door = 3,
    /// Floor on which a solid spawn point stands: it blocks walking but not sight.
    Solid = 4,
    /// A door that a game has opened. Generators leave doors shut.
    OpenDoor = 5,
    /// Part of the gate of a [`Lock`](crate::Lock).
    Locked = 7,
    /// A door that passes for wall until the game [reveals](crate::Layout::revealing) it.
    Secret = 9,
    /// A doorway that the game has [barred](crate::Layout::barring), as for a fight.
    Barred = 11,
}

impl Tile {
    /// Whether the tile is part of the level's ways: anything but wall, water and solid things. That includes
    /// locked, secret and barred doors, because they can be opened; see [`Tile::blocks_movement`].
    #[inline]
    pub const fn is_walkable(self) -> bool {
        self as u8 & 1 == 1
    }

    /// Whether the tile stops someone who has no key.
    #[inline]
    pub const fn blocks_movement(self) -> bool {
        !matches!(self, Self::Floor | Self::Door | Self::OpenDoor)
    }

    /// Whether the tile hides what lies behind it.
    #[inline]
    pub const fn blocks_sight(self) -> bool {
        !matches!(
            self,
            Self::Floor | Self::Water | Self::Solid | Self::OpenDoor
        )
    }

    /// Whether the tile is plainly a door: shut, open, locked or barred.
    #[inline]
    pub const fn is_door(self) -> bool {
        matches!(
            self,
            Self::Door | Self::OpenDoor | Self::Locked | Self::Barred
        )
    }

    /// What the player takes the tile for: a secret door is wall.
    #[inline]
    #[must_use]
    pub const fn as_seen(self) -> Self {
        match self {
            Self::Secret => Self::Wall,
            other => other,
        }
    }

    /// The tile that `glyph` stands for in a typed map or vault, if it is `#`, `.`, `~` or `+`.
    pub(crate) const fn from_glyph(glyph: char) -> Option<Self> {
        match glyph {
            '#' => Some(Self::Wall),
            '.' => Some(Self::Floor),
            '~' => Some(Self::Water),
            '+' => Some(Self::Door),
            _ => None,
        }
    }
}
