//! The recipes that come with the crate.

use crate::{
    PRESETS,
    error::Error,
    recipe::Recipe,
    steps::{
        Accretion, Amount, Automaton, Bsp, Connect, ConnectMethod, Corridors, Doors, Drunkard, End,
        Ends, Lakes, Link, Loops, Maze, MazeMethod, Noise, Odds, Plan, PlanRoom, Prune, Quest,
        RoomShape, Rooms, Smooth, Spawns, Step, Vault, Way,
    },
};

impl Recipe {
    /// The names that [`Recipe::preset`] takes.
    pub const PRESETS: [&'static str; PRESETS.len()] = PRESETS;

    /// The preset called `name`.
    ///
    /// # Errors
    ///
    /// If `name` is not one of [`Recipe::PRESETS`].
    pub fn preset(name: &str) -> Result<Self, Error> {
        Ok(match name {
            "labyrinth" => Self::labyrinth(),
            "maze" => Self::maze(),
            "cave" => Self::cave(),
            "rooms" => Self::rooms(),
            "bsp" => Self::bsp(),
            "catacombs" => Self::catacombs(),
            "drunkard" => Self::drunkard(),
            "accretion" => Self::accretion(),
            "keep" => Self::keep(),
            "arena" => Self::arena(),
            _ => return Err(Error::UnknownPreset(name.to_owned())),
        })
    }

    fn blank() -> Self {
        Self::new(Self::DEFAULT_SIZE.x, Self::DEFAULT_SIZE.y)
    }

    /// Winding one-tile corridors with a few loops, grown by a cellular automaton.
    pub fn labyrinth() -> Self {
        Self::blank()
            .with_step(Automaton::default())
            .with_step(Step::Rim)
            .with_step(Connect::by(ConnectMethod::BreakWalls))
    }

    /// A perfect maze from an entrance at the top left to an exit at the bottom right.
    pub fn maze() -> Self {
        Self::blank()
            .with_step(Maze::default())
            .with_step(Ends::EDGES)
    }

    /// Smooth caverns joined by winding tunnels.
    pub fn cave() -> Self {
        Self::blank()
            .with_step(Noise::default())
            .with_step(Smooth::default())
            .with_step(Connect {
                method: ConnectMethod::Winding,
                min_region: 10,
            })
    }

    /// Scattered rooms, corridors with some loops, and doors.
    pub fn rooms() -> Self {
        Self::blank()
            .with_step(Rooms::default())
            .with_step(Corridors::default())
            .with_step(Doors::default())
    }

    /// The inside of a building: rooms wall to wall, along halls.
    pub fn bsp() -> Self {
        Self::blank()
            .with_step(Bsp::default())
            .with_step(Doors::default())
    }

    /// Rooms with twisting passages between them and no dead ends.
    pub fn catacombs() -> Self {
        Self::blank()
            .with_step(Rooms {
                min_size: 3,
                max_size: 9,
                coverage: 0.3,
                aligned: true,
                count: None,
            })
            .with_step(Maze {
                method: MazeMethod::Backtrack,
            })
            .with_step(Connect::by(ConnectMethod::BreakWalls))
            .with_step(Loops {
                amount: Amount::Density(0.006),
                min_detour: 30,
                max_length: 1,
            })
            .with_step(Prune::default())
            .with_step(Doors::default())
    }

    /// Rough diggings left by random walkers.
    pub fn drunkard() -> Self {
        Self::blank()
            .with_step(Drunkard::default())
            .with_step(Connect::by(ConnectMethod::Winding))
    }

    /// Rooms of mixed shapes grown onto each other, with loops and lakes.
    pub fn accretion() -> Self {
        Self::blank()
            .with_step(Accretion::default())
            .with_step(Loops::default())
            .with_step(Lakes::default())
            .with_step(Doors::new(0.7))
    }

    /// A castle of loops, locks and keys, with a short cut back, a treasury and a secret room.
    pub fn keep() -> Self {
        let guards = Spawns {
            only: vec!["guarded".into(), "throne".into()],
            per_room: true,
            ..monsters(1, 3)
        };
        Self::blank()
            .with_step(Quest::default())
            .with_step(ends("gate", "throne"))
            .with_step(loot("chest", "treasure", 1, 2))
            .with_step(loot("gem", "secret", 1, 1))
            .with_step(guards)
    }

    /// A roguelite floor: a safe start, 6 to 10 fights, a shop, a locked treasure room, a secret room,
    /// and a drawn boss room that holds the exit.
    pub fn arena() -> Self {
        let fight = |name| {
            PlanRoom::new(name)
                .with_tag("combat")
                .with_shape(RoomShape::Any)
        };
        let lairs =
            LAIRS.map(|(name, rows)| Vault::new(name, rows.join("\n")).with_marker('B', "boss"));
        let rooms = [
            PlanRoom::new("start").with_tag("safe").with_size(5, 7),
            fight("fight").with_size(7, 13).with_count(4, 6),
            fight("skirmish").with_size(7, 11).with_count(2, 4),
            PlanRoom::new("shop").with_tag("safe").with_size(5, 7),
            PlanRoom::new("treasure")
                .with_size(5, 7)
                .with_shape(RoomShape::Cross),
            PlanRoom::new("secret").with_size(3, 5),
            PlanRoom {
                templates: LAIRS.map(|it| it.0.into()).into(),
                ..PlanRoom::new("boss")
            },
        ];
        let links = [
            Link::new("start", "boss").through("fight"),
            Link::new("fight", "skirmish"),
            Link::new("combat", "shop"),
            Link::new("combat", "treasure").by(Way::locked("combat")),
            Link::new("combat", "secret").by(Way::Secret),
        ];
        Self::blank()
            .with_step(Plan {
                templates: lairs.into(),
                shrink: true,
                ..Plan::new(rooms, links)
            })
            .with_step(ends("start", "boss"))
            .with_step(loot("potion", "shop", 1, 3))
            .with_step(loot("chest", "treasure", 1, 1))
            .with_step(loot("gem", "secret", 1, 1))
            .with_step(Spawns {
                only: vec!["combat".into()],
                per_room: true,
                ..monsters(2, 4)
            })
    }
}

fn ends(start: &str, goal: &str) -> Ends {
    Ends {
        start: End::room(start),
        goal: End::room(goal),
    }
}

fn loot(tag: &str, room: &str, least: u32, most: u32) -> Spawns {
    Spawns {
        only: vec![room.into()],
        ..Spawns::new(tag, Amount::Between(least, most))
    }
}

/// Worse ones come with depth.
fn monsters(least: u32, most: u32) -> Spawns {
    let table = vec![
        Odds {
            max_floor: Some(4),
            ..Odds::new("slime", 3)
        },
        Odds::new("bat", 2),
        Odds {
            min_floor: 1,
            ..Odds::new("skeleton", 3)
        },
        Odds {
            min_floor: 3,
            ..Odds::new("ghost", 2)
        },
    ];
    Spawns {
        table,
        ..Spawns::new("monster", Amount::Between(least, most))
    }
}

/// The boss rooms of `arena`. Their doorways leave room for `widen`.
#[rustfmt::skip]
const LAIRS: [(&str, &[&str]); 4] = [
    ("pillared hall", &[
        "  #########",
        " ##...G...##",
        "##.........##",
        "#..#.....#..#",
        "#.....B.....#",
        "#...........#",
        "#..#.....#..#",
        "#...........#",
        "##.........##",
        " ##.......##",
        "  ##+++++##",
    ]),
    ("moated throne", &[
        "###############",
        "#~~~~..G..~~~~#",
        "#~~~.......~~~#",
        "#~~~...B...~~~#",
        "#~~~~.....~~~~#",
        "#..~~~...~~~..#",
        "#.............#",
        "#.#.........#.#",
        "#.............#",
        "#...#.....#...#",
        "#####+++++#####",
    ]),
    ("cistern", &[
        "###########",
        "#~~..G..~~#",
        "#~.......~#",
        "#..#...#..#",
        "+.........+",
        "+....B....+",
        "+.........+",
        "#..#...#..#",
        "#~.......~#",
        "#~~.....~~#",
        "###+++++###",
    ]),
    // For the smallest maps.
    ("den", &[
        "#######",
        "+..G..+",
        "+..B..+",
        "+.....+",
        "#+++++#",
    ]),
];
