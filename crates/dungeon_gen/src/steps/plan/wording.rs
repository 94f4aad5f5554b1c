//! A plan as it is written.

use crate::steps::Vault;

/// Starts with named rooms and exactly these links between them.
///
/// ```
/// use dungeon_gen::{Recipe, steps::*};
///
/// let plan = Plan::new(
///     ["gate", "hall", "library", "throne"].map(PlanRoom::new),
///     [
///         Link::new("gate", "hall"),
///         Link::new("hall", "library").by(Way::Open),
///         Link::new("hall", "throne").by(Way::locked("library")),
///     ],
/// );
/// let ends = Ends { start: End::room("gate"), goal: End::room("throne") };
/// let map = Recipe::new(48, 32).with_step(plan).with_step(ends).generate(1)?;
/// assert!(map.room_at(map.goal()).is_some_and(|room| map.rooms()[room].matches("throne")));
/// # Ok::<(), dungeon_gen::Error>(())
/// ```
///
/// Unless `ends` says otherwise, every floor starts in the first room.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields))]
#[cfg_attr(feature = "reflect", derive(bevy_reflect::Reflect))]
pub struct Plan {
    /// With their copies, up to [`MAX_PLAN_ROOMS`](crate::MAX_PLAN_ROOMS).
    #[cfg_attr(feature = "serde", serde(default = "one_room"))]
    pub rooms: Vec<PlanRoom>,
    /// They must join all the rooms, and be drawable without crossing.
    #[cfg_attr(feature = "serde", serde(default))]
    pub links: Vec<Link>,
    /// Drawings that rooms can name. Each includes its outer wall, in which walkable tiles are the
    /// places where a door may go. Those that get none become wall.
    #[cfg_attr(
        feature = "serde",
        serde(default, skip_serializing_if = "Vec::is_empty")
    )]
    pub templates: Vec<Vault>,
    /// The shortest side of a room that does not say; 5 if this does not either.
    #[cfg_attr(
        feature = "serde",
        serde(default, skip_serializing_if = "Option::is_none")
    )]
    pub min_size: Option<u32>,
    /// The longest side, up to 120. If neither this nor the room says, it is 11, or what the room's
    /// doors need.
    #[cfg_attr(
        feature = "serde",
        serde(default, skip_serializing_if = "Option::is_none")
    )]
    pub max_size: Option<u32>,
    /// Whether templates may be turned by quarters.
    #[cfg_attr(feature = "serde", serde(default = "yes"))]
    pub rotate: bool,
    /// Whether they may be flipped left to right.
    #[cfg_attr(feature = "serde", serde(default = "yes"))]
    pub mirror: bool,
    /// Whether a map that is too small gets smaller rooms and fewer copies, instead of an error. A
    /// template under half the size of a room's largest is kept for that.
    #[cfg_attr(feature = "serde", serde(default))]
    pub shrink: bool,
}

/// A room of a [`Plan`], or several alike.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields))]
#[cfg_attr(feature = "reflect", derive(bevy_reflect::Reflect))]
pub struct PlanRoom {
    /// Ends up in [`Room::name`](crate::Room::name). No two of a plan's are the same.
    pub name: String,
    /// End up in [`Room::tags`](crate::Room::tags).
    #[cfg_attr(
        feature = "serde",
        serde(default, skip_serializing_if = "Vec::is_empty")
    )]
    pub tags: Vec<String>,
    /// The shortest side of its ground.
    #[cfg_attr(
        feature = "serde",
        serde(default, skip_serializing_if = "Option::is_none")
    )]
    pub min_size: Option<u32>,
    /// The longest side.
    #[cfg_attr(
        feature = "serde",
        serde(default, skip_serializing_if = "Option::is_none")
    )]
    pub max_size: Option<u32>,
    /// Its outline.
    #[cfg_attr(feature = "serde", serde(default, skip_serializing_if = "is_default"))]
    pub shape: RoomShape,
    /// Names of the plan's templates. If there are any, the room is one of them,
    /// and takes no size or shape.
    #[cfg_attr(
        feature = "serde",
        serde(default, skip_serializing_if = "Vec::is_empty")
    )]
    pub templates: Vec<String>,
    /// The least and the most copies.
    #[cfg_attr(
        feature = "serde",
        serde(default = "once", skip_serializing_if = "is_once")
    )]
    pub count: (u32, u32),
    /// How likely it is to appear at all, from 0 to 1. What hangs on it comes and goes with it.
    #[cfg_attr(
        feature = "serde",
        serde(default = "always", skip_serializing_if = "is_always")
    )]
    pub chance: f32,
}

/// The outline of a [`PlanRoom`]. One with a side under 5 is a rectangle.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
#[cfg_attr(feature = "reflect", derive(bevy_reflect::Reflect))]
pub enum RoomShape {
    /// It fills its bounds.
    #[default]
    Rectangle,
    /// Two bars that cross in the middle.
    Cross,
    /// As round as tiles get.
    Oval,
    /// Ragged, with boulders.
    Cavern,
    /// A rectangle half the time, and else a cross or an oval.
    Any,
}

/// A way between two rooms of a [`Plan`].
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields))]
#[cfg_attr(feature = "reflect", derive(bevy_reflect::Reflect))]
pub struct Link {
    /// A room's name, or a tag. Of several such rooms, the seed picks one.
    pub from: String,
    /// Likewise, but if it names a room with copies, each copy gets a link.
    pub to: String,
    /// What it is like where it enters `to`.
    #[cfg_attr(feature = "serde", serde(default, skip_serializing_if = "is_default"))]
    pub way: Way,
    /// The name of a room whose copies lie in a row along the link, and nowhere else.
    #[cfg_attr(
        feature = "serde",
        serde(default, skip_serializing_if = "Option::is_none")
    )]
    pub through: Option<String>,
}

/// What a [`Link`] is like.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(
    feature = "serde",
    serde(rename_all = "snake_case", deny_unknown_fields)
)]
#[cfg_attr(feature = "reflect", derive(bevy_reflect::Reflect))]
pub enum Way {
    /// A door at each room.
    #[default]
    Door,
    /// No door.
    Open,
    /// A [secret door](crate::Tile::Secret).
    Secret,
    /// A gate. If the goal can be reached without it, its lock is [optional](crate::Lock::optional);
    /// if its key lies beyond it, it is a short cut back.
    Locked {
        /// The name or a tag of the room that holds the key.
        key_in: String,
    },
}

impl Plan {
    /// With no templates, and the usual sizes.
    pub fn new(rooms: impl Into<Vec<PlanRoom>>, links: impl Into<Vec<Link>>) -> Self {
        Self {
            rooms: rooms.into(),
            links: links.into(),
            templates: Vec::new(),
            min_size: None,
            max_size: None,
            rotate: true,
            mirror: true,
            shrink: false,
        }
    }
}

impl Default for Plan {
    /// One room.
    fn default() -> Self {
        Self::new(one_room(), [])
    }
}

impl PlanRoom {
    /// One rectangle of the plan's sizes.
    pub fn new(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            tags: Vec::new(),
            min_size: None,
            max_size: None,
            shape: RoomShape::Rectangle,
            templates: Vec::new(),
            count: once(),
            chance: always(),
        }
    }

    /// With one more tag.
    #[must_use]
    pub fn with_tag(mut self, tag: impl Into<String>) -> Self {
        self.tags.push(tag.into());
        self
    }

    /// With sides from `min` to `max`.
    #[must_use]
    pub fn with_size(mut self, min: u32, max: u32) -> Self {
        (self.min_size, self.max_size) = (Some(min), Some(max));
        self
    }

    /// With this outline.
    #[must_use]
    pub fn with_shape(self, shape: RoomShape) -> Self {
        Self { shape, ..self }
    }

    /// With one more template to choose from.
    #[must_use]
    pub fn with_template(mut self, name: impl Into<String>) -> Self {
        self.templates.push(name.into());
        self
    }

    /// With `least` to `most` copies.
    #[must_use]
    pub fn with_count(mut self, least: u32, most: u32) -> Self {
        self.count = (least, most);
        self
    }

    /// Appearing with this probability.
    #[must_use]
    pub fn with_chance(self, chance: f32) -> Self {
        Self { chance, ..self }
    }
}

impl Default for PlanRoom {
    fn default() -> Self {
        Self::new("room")
    }
}

impl Link {
    /// With doors.
    pub fn new(from: impl Into<String>, to: impl Into<String>) -> Self {
        Self {
            from: from.into(),
            to: to.into(),
            ..Self::default()
        }
    }

    /// By another way.
    #[must_use]
    pub fn by(self, way: Way) -> Self {
        Self { way, ..self }
    }

    /// Through the copies of the room called `filler`.
    #[must_use]
    pub fn through(mut self, filler: impl Into<String>) -> Self {
        self.through = Some(filler.into());
        self
    }

    /// How errors name it.
    pub(super) fn title(&self) -> String {
        format!("from `{:.64}` to `{:.64}`", self.from, self.to)
    }
}

impl Way {
    /// Locked, with the key in the room that has this name or tag.
    pub fn locked(key_in: impl Into<String>) -> Self {
        Self::Locked {
            key_in: key_in.into(),
        }
    }
}

fn one_room() -> Vec<PlanRoom> {
    vec![PlanRoom::default()]
}

const fn once() -> (u32, u32) {
    (1, 1)
}

const fn always() -> f32 {
    1.0
}

#[cfg(feature = "serde")]
use files::*;

/// What files leave out.
#[cfg(feature = "serde")]
mod files {
    pub const fn yes() -> bool {
        true
    }

    pub fn is_default<T: Default + PartialEq>(value: &T) -> bool {
        *value == T::default()
    }

    pub fn is_once(count: &(u32, u32)) -> bool {
        *count == super::once()
    }

    pub fn is_always(chance: &f32) -> bool {
        *chance == super::always()
    }
}
