//! The presets that start from a plan or a drawing.

use crate::{
    drawing::Symbol,
    recipe::Recipe,
    steps::{
        Amount, Cover, End, Ends, Fit, Furniture, Imitate, Link, Odds, Patches, Plan, PlanRoom,
        Quest, RoomShape, Spawns, Vault, Way,
    },
};

impl Recipe {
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
            .with_step(carpet(&["library", "throne", "treasure"]))
            .with_step(patches("rubble", 0.06, &["crypt", "secret"]))
            .with_step(patches("mud", 0.04, &["cellar"]))
            .with_step(patches("grass", 0.08, &["gate"]))
            .with_step(furniture("xx", "bookshelf", Fit::Wall, 6, &["library"]))
            .with_step(furniture("x", "table", Fit::Middle, 1, &["library"]))
            .with_step(furniture("x", "coffin", Fit::Rows, 12, &["crypt"]))
            .with_step(furniture("x", "rack", Fit::Wall, 4, &["armoury"]))
            .with_step(furniture("x", "crate", Fit::Corner, 2, &["armoury"]))
            .with_step(furniture("x", "barrel", Fit::Wall, 7, &["cellar"]))
            .with_step(furniture("x", "pillar", Fit::Rows, 4, &["hall"]))
            .with_step(furniture("x", "brazier", Fit::Rows, 4, &["throne"]))
            .with_step(furniture(
                "x",
                "statue",
                Fit::Corner,
                2,
                &["gate", "treasure"],
            ))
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
        let lairs = LAIRS.map(|(name, rows)| {
            Vault::new(name, rows.join("\n"))
                .with_marker('B', "boss")
                .with_symbol('I', Symbol::Solid("pillar".into()))
                .with_symbol('%', Symbol::Terrain("lava".into()))
        });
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
            .with_step(carpet(&["shop", "treasure"]))
            .with_step(patches("grass", 0.08, &["start"]))
            .with_step(patches("mud", 0.007, &["combat"]))
            .with_step(Patches {
                max_size: 4,
                ..patches("pit", 0.005, &["combat"])
            })
            .with_step(Patches {
                min_size: 1,
                max_size: 3,
                ..patches("spikes", 0.004, &["combat"])
            })
            .with_step(furniture("xxx", "counter", Fit::Wall, 1, &["shop"]))
            .with_step(furniture("x", "crate", Fit::Corner, 3, &["shop"]))
            .with_step(furniture("x", "barrel", Fit::Corner, 2, &["combat"]))
            .with_step(furniture("x", "brazier", Fit::Corner, 4, &["treasure"]))
            .with_step(loot("potion", "shop", 1, 3))
            .with_step(loot("chest", "treasure", 1, 1))
            .with_step(loot("gem", "secret", 1, 1))
            .with_step(Spawns {
                only: vec!["combat".into()],
                per_room: true,
                ..monsters(2, 4)
            })
    }

    /// Broken houses and colonnades, overgrown, in the style of a drawing.
    pub fn ruins() -> Self {
        let symbols = [
            (',', Symbol::Terrain("grass".into())),
            ('I', Symbol::Solid("pillar".into())),
        ];
        Self::blank().with_step(Imitate {
            legend: symbols.into(),
            ..Imitate::new(RUINS.join("\n"))
        })
    }
}

#[rustfmt::skip]
const RUINS: [&str; 21] = [
    "..........................",
    "..........................",
    "..#########+###....,,,,...",
    "..#.....#.....#....,,,,...",
    "..#.....#.....#....,,,,...",
    "..#...........#...........",
    "..#.....#.....#...........",
    "..#.....#.....####..####..",
    "..###+###..............#..",
    "........#..............#..",
    "........#.....I..I..I..#..",
    "..,,,...#..............+..",
    "..,,,...#..............#..",
    "..,,,...####..####.....#..",
    "...........#.....#.....#..",
    "...........#.....###.###..",
    "..####.....+.....#........",
    "..####.....#.....#........",
    "..####.....#######........",
    "..........................",
    "..........................",
];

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

fn labels(rooms: &[&str]) -> Vec<String> {
    rooms.iter().map(|&room| room.into()).collect()
}

fn carpet(rooms: &[&str]) -> Cover {
    Cover {
        only: labels(rooms),
        ..Cover::new("carpet")
    }
}

fn patches(kind: &str, density: f32, rooms: &[&str]) -> Patches {
    Patches {
        amount: Amount::Density(density),
        max_size: 6,
        only: labels(rooms),
        ..Patches::new(kind)
    }
}

/// Its front shows only if it stands against the far wall.
fn furniture(drawing: &str, tag: &str, fit: Fit, most: u32, rooms: &[&str]) -> Furniture {
    let rotate = !matches!(tag, "counter" | "rack");
    Furniture {
        most,
        rotate,
        only: labels(rooms),
        ..Furniture::new(drawing, fit).with_solid('x', tag)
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
        "#..I.....I..#",
        "#.....B.....#",
        "#...........#",
        "#..I.....I..#",
        "#...........#",
        "##.........##",
        " ##.......##",
        "  ##+++++##",
    ]),
    ("moated throne", &[
        "###############",
        "#%%%%..G..%%%%#",
        "#%%%.......%%%#",
        "#%%%...B...%%%#",
        "#%%%%.....%%%%#",
        "#..%%%...%%%..#",
        "#.............#",
        "#.I.........I.#",
        "#.............#",
        "#...I.....I...#",
        "#####+++++#####",
    ]),
    ("cistern", &[
        "###########",
        "#~~..G..~~#",
        "#~.......~#",
        "#..I...I..#",
        "+.........+",
        "+....B....+",
        "+.........+",
        "#..I...I..#",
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
