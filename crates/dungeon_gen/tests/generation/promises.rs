//! Plain, slow judges of what a recipe's steps promise about a finished map.

use std::collections::{HashMap, HashSet};

use dungeon_gen::{IVec2, Map, Recipe, Step, Tile, TileRect, steps::*};

use crate::checker::{SIDES, can_finish, distance, exits, is_open, open_tiles, walk};

type Verdict = Result<(), String>;

fn require(holds: bool, what: impl FnOnce() -> String) -> Verdict {
    holds.then_some(()).ok_or_else(what)
}

/// The first promise that `map` breaks. It must be valid, and its vaults rectangles.
pub fn judge(map: &Map, recipe: &Recipe) -> Verdict {
    let widths = recipe.steps.iter().map(|step| match step {
        Step::Widen(step) => step.width as i32,
        _ => 1,
    });
    let judge = Judge {
        map,
        recipe,
        width: widths.max().unwrap_or(1),
    };
    judge.body()?;
    judge.gates()?;
    judge.secrets()?;
    judge.ends()?;
    recipe.steps.iter().try_for_each(|step| match step {
        Step::Spawns(step) => judge.spawns(step),
        Step::Furniture(step) => step.legend.values().try_for_each(|symbol| match symbol {
            dungeon_gen::Symbol::Solid(tag) => judge.solids(tag),
            _ => Ok(()),
        }),
        Step::Vaults(step) => judge.vaults(step),
        Step::Doors(_) => judge.doors(),
        Step::TagRooms(step) => judge.tags(step),
        Step::Locks(step) => require(
            map.locks().iter().filter(|it| !it.optional).count() >= step.count as usize,
            || "lock count".into(),
        ),
        Step::Diagonals => judge.diagonals(),
        _ => Ok(()),
    })
}

struct Judge<'a> {
    map: &'a Map,
    recipe: &'a Recipe,
    width: i32,
}

impl Judge<'_> {
    fn in_vault(&self, pos: IVec2) -> bool {
        self.map
            .rooms()
            .iter()
            .any(|room| room.vault.is_some() && room.bounds.contains(pos))
    }

    fn is_planned(&self) -> bool {
        ["plan", "quest"].contains(&self.recipe.steps[0].name())
    }

    /// Whether `pos` lies in an area that a plan has filled.
    fn in_planned_area(&self, pos: IVec2) -> bool {
        self.recipe.steps.iter().any(|step| match step {
            Step::Area(area) if ["plan", "quest"].contains(&area.steps[0].name()) => {
                let size = area.size.as_ivec2();
                let centred = (self.map.size().as_ivec2() - size) / 2;
                TileRect::new(area.at.unwrap_or(centred), size).contains(pos)
            }
            _ => false,
        })
    }

    /// Each can be walked up to, and stands at no door.
    fn solids(&self, tag: &str) -> Verdict {
        let map = self.map;
        let mut points = map
            .spawns()
            .iter()
            .filter(|it| it.tag == tag && !self.in_vault(it.pos));
        points.try_for_each(|it| {
            let is_door = |side: &IVec2| {
                map.get(it.pos + side)
                    .is_some_and(|tile| tile.is_door() || tile == Tile::Secret)
            };
            require(
                map.get(it.pos) == Some(Tile::Solid) && exits(map, it.pos) > 0,
                || format!("solid out of reach {}", it.pos),
            )?;
            require(!SIDES.iter().any(is_door), || {
                format!("solid at a door {}", it.pos)
            })
        })
    }

    fn secrets(&self) -> Verdict {
        let has_ends = self
            .recipe
            .steps
            .iter()
            .any(|step| matches!(step, Step::Ends(ends) if *ends != Ends::FARTHEST));
        require(
            has_ends && !self.is_planned() || can_finish(self.map, None, false),
            || "secret needed".into(),
        )
    }

    fn tags(&self, step: &TagRooms) -> Verdict {
        let tagged: Vec<_> = self
            .map
            .rooms()
            .iter()
            .filter(|room| room.tags.contains(&step.tag))
            .collect();
        require(tagged.len() >= step.count.unwrap_or(1) as usize, || {
            "tag count".into()
        })?;
        let is_shut = |room: &&&dungeon_gen::Room| {
            self.map
                .openings(room)
                .all(|pos| matches!(self.map.get(pos), Some(Tile::Locked | Tile::Secret)))
        };
        require(
            step.seal.is_none()
                || tagged.iter().filter(is_shut).count() >= step.count.unwrap_or(1) as usize,
            || "seal".into(),
        )
    }

    /// The tiles that the body can cover while the lock `shut` is, for each way in which it
    /// can stand on the start.
    fn covered(&self, shut: usize) -> Vec<HashSet<IVec2>> {
        let (map, size) = (self.map, IVec2::splat(self.width));
        let body = |pos| TileRect::new(pos, size).positions();
        let is_free = |pos| is_open(map, pos) && map.lock_at(pos).is_none_or(|lock| lock != shut);
        let fits = |pos| body(pos).all(is_free);
        let mut all: Vec<HashSet<IVec2>> = Vec::new();
        let mut seen = HashSet::new();
        for first in body(map.start() - size + 1).filter(|&pos| fits(pos)) {
            if !seen.contains(&first) {
                let places: Vec<_> = walk(map, first, fits)
                    .into_iter()
                    .map(|(pos, _)| pos)
                    .collect();
                all.push(places.iter().flat_map(|&pos| body(pos)).collect());
                seen.extend(places);
            }
        }
        all
    }

    fn body(&self) -> Verdict {
        if self.width == 1 {
            return Ok(());
        }
        let wanted = open_tiles(self.map).filter(|&pos| !self.in_vault(pos));
        let gets_everywhere =
            |covered: &HashSet<_>| wanted.clone().all(|pos| covered.contains(&pos));
        require(self.covered(usize::MAX).iter().any(gets_everywhere), || {
            "width".into()
        })?;
        self.map
            .locks()
            .iter()
            .enumerate()
            .try_for_each(|(n, lock)| {
                require(
                    self.covered(n).iter().any(|it| it.contains(&lock.key)),
                    || "key for a wide body".into(),
                )
            })
    }

    /// The tiles before and behind the door at `pos`, if it lies in a row of `longest` or fewer tiles
    /// that are `part` of it, between walls.
    fn frame(
        &self,
        pos: IVec2,
        longest: usize,
        is_part: impl Fn(IVec2) -> bool,
    ) -> Option<[IVec2; 2]> {
        [IVec2::X, IVec2::Y].into_iter().find_map(|along| {
            let run = |step: IVec2| (1..).take_while(|&n| is_part(pos + step * n)).count() as i32;
            let (low, high) = (-run(-along), run(along));
            let is_wall = |n: i32| {
                self.map
                    .get(pos + along * n)
                    .is_none_or(|tile| tile == Tile::Wall)
            };
            let sides = |n: i32| [along.perp(), -along.perp()].map(|side| pos + along * n + side);
            let is_passed = (low..=high)
                .flat_map(sides)
                .all(|pos| is_open(self.map, pos) && !is_part(pos));
            (is_wall(low - 1) && is_wall(high + 1) && is_passed && (low..=high).count() <= longest)
                .then(|| sides(0))
        })
    }

    fn gates(&self) -> Verdict {
        let map = self.map;
        let has_room =
            distance(map, map.start(), map.goal()) as usize >= 10 + 3 * map.locks().len();
        map.locks().iter().try_for_each(|lock| {
            let is_framed = |&pos: &IVec2| {
                self.frame(pos, self.width.max(3) as usize, |pos| {
                    lock.gate.contains(&pos)
                })
                .is_some()
            };
            require(lock.gate.iter().all(is_framed), || "gate".into())?;
            let near = walk(map, lock.key, |pos| pos.manhattan_distance(lock.key) < 8);
            let is_near = near
                .iter()
                .any(|(pos, steps)| *steps < 8 && lock.gate.contains(pos));
            // A plan says itself where its keys are.
            let is_planned = self.is_planned() || self.in_planned_area(lock.key);
            require(!is_near || !has_room || is_planned, || {
                "key distance".into()
            })
        })
    }

    fn doors(&self) -> Verdict {
        let map = self.map;
        let is_door = |pos| map.get(pos).is_some_and(Tile::is_door);
        let mut doors = map
            .tiles()
            .filter(|&(pos, tile)| tile == Tile::Door && !self.in_vault(pos));
        doors.try_for_each(|(pos, _)| {
            let [before, behind] = self
                .frame(pos, 16, |pos| map.get(pos) == Some(Tile::Door))
                .ok_or(format!("door frame {pos}"))?;
            let round = walk(map, before, |it| {
                !is_door(it) && map.get(it) != Some(Tile::Secret) && it.manhattan_distance(pos) < 9
            });
            let is_useless = round.iter().any(|&(it, steps)| it == behind && steps <= 16);
            require(self.width == 1 || !is_useless, || {
                format!("door to walk round {pos}")
            })
        })
    }

    fn diagonals(&self) -> Verdict {
        let is_gap = |pos: IVec2| {
            [IVec2::X, IVec2::NEG_X].into_iter().any(|across| {
                let [corner, a, b] = [across + IVec2::Y, across, IVec2::Y].map(|by| pos + by);
                let is_pinched = !is_open(self.map, a) && !is_open(self.map, b);
                let is_drawn = self.in_vault(a) && self.in_vault(b);
                is_open(self.map, corner) && is_pinched && !is_drawn
            })
        };
        require(!open_tiles(self.map).any(is_gap), || "diagonal gap".into())
    }

    /// The longest walk between two of `tiles`, if that is more than `steps`.
    fn has_longer(&self, tiles: &HashSet<IVec2>, steps: u32) -> bool {
        let mut settled = HashSet::new();
        open_tiles(self.map)
            .filter(|pos| tiles.contains(pos))
            .any(|pos| {
                !settled.contains(&pos) && {
                    let near = walk(self.map, pos, |_| true);
                    let longest = near.iter().rfind(|(pos, _)| tiles.contains(pos)).unwrap().1;
                    settled.extend(
                        near.iter()
                            .take_while(|(_, far)| far + longest <= steps)
                            .map(|&(pos, _)| pos),
                    );
                    longest > steps
                }
            })
    }

    fn ends(&self) -> Verdict {
        let map = self.map;
        let own = self.recipe.steps.iter().find_map(|step| match step {
            Step::Ends(ends) => Some(ends.clone()),
            _ => None,
        });
        let (own, steps) = (
            own.unwrap_or_default(),
            distance(map, map.start(), map.goal()),
        );
        for (end, pos) in [(&own.start, map.start()), (&own.goal, map.goal())] {
            if let End::Room(label) = end {
                require(
                    map.rooms()
                        .iter()
                        .any(|room| room.contains(pos) && room.matches(label)),
                    || "end in a room".into(),
                )?;
            }
        }
        // On lower floors, an open end beside a room is a staircase.
        if self.is_planned()
            || map.floor() > 0
                && [&own.start, &own.goal]
                    .iter()
                    .any(|end| matches!(end, End::Room(_)))
        {
            return Ok(());
        }
        // The floor that furniture keeps free does not show on the map.
        let keeps_floor =
            |step: &Step| matches!(step, Step::Furniture(it) if it.drawing.contains('.'));
        if self.recipe.steps.iter().any(keeps_floor) {
            return Ok(());
        }
        if own == Ends::FARTHEST && map.floor() > 0 {
            let is_stroll = self.has_longer(&open_tiles(map).collect(), steps * 5 / 3);
            return require(!is_stroll || map.size().min_element() < 16, || {
                "stroll".into()
            });
        }
        let in_reach = walk(map, map.start(), |pos| map.get(pos) != Some(Tile::Secret));
        let in_reach: HashSet<_> = in_reach.into_iter().map(|it| it.0).collect();
        let is_taken = |pos| {
            !in_reach.contains(&pos)
                || self.in_vault(pos)
                || map.spawns().iter().any(|spawn| spawn.pos == pos)
        };
        let free: HashSet<_> = open_tiles(map).filter(|&pos| !is_taken(pos)).collect();
        let enough = steps
            + if map.size().element_product() > 128 * 128 {
                steps / 20
            } else {
                0
            };
        let width = map.size().x as i32;
        for (end, pos, other, edge) in [
            (&own.start, map.start(), map.goal(), 0),
            (&own.goal, map.goal(), map.start(), width - 1),
        ] {
            let is_right = match *end {
                End::Room(_) => true,
                End::At(pin) => pos == pin,
                End::Edge => pos.x == edge,
                End::Farthest => walk(map, other, |_| true)
                    .iter()
                    .all(|(pos, far)| *far <= enough || !free.contains(pos)),
            };
            // With both ends free, the search itself may fall short.
            require(is_right || own == Ends::FARTHEST, || "pinned end".into())?;
        }
        require(
            own != Ends::FARTHEST || !self.has_longer(&free, enough),
            || "farthest pair".into(),
        )
    }

    fn spawns(&self, step: &Spawns) -> Verdict {
        let map = self.map;
        let points: Vec<_> = map
            .spawns()
            .iter()
            .filter(|it| {
                step.table.is_empty() && it.tag == step.tag
                    || step.table.iter().any(|row| row.tag == it.tag)
            })
            .map(|it| it.pos)
            .collect();
        if step.solid {
            self.solids(&step.tag)?;
        }
        let (least, most) = match step.amount {
            Amount::Count(count) => (count, count),
            Amount::Between(least, most) => (least, most),
            Amount::Density(_) => (0, u32::MAX),
        };
        let has_label = |pos, labels: &[String]| {
            map.rooms()
                .iter()
                .any(|room| room.contains(pos) && labels.iter().any(|it| room.matches(it)))
        };
        let in_room =
            |room: &dungeon_gen::Room| points.iter().filter(|&&pos| room.contains(pos)).count();
        let rooms = map
            .rooms()
            .iter()
            .filter(|room| step.only.iter().any(|it| room.matches(it)));
        let counts = if step.per_room {
            rooms.map(in_room).collect()
        } else {
            vec![points.len()]
        };
        require(
            counts
                .iter()
                .all(|&count| (least..=most).contains(&(count as u32))),
            || "spawn count".into(),
        )?;
        let is_kept = |&pos: &IVec2| {
            (step.only.is_empty() || has_label(pos, &step.only)) && !has_label(pos, &step.avoid)
        };
        require(points.iter().all(is_kept), || "spawn rooms".into())?;
        let steps: HashMap<_, _> = walk(map, map.start(), |_| true).into_iter().collect();
        points.iter().enumerate().try_for_each(|(n, &pos)| {
            let range = step.min_distance..=step.max_distance.unwrap_or(u32::MAX);
            let beside = || {
                SIDES
                    .iter()
                    .filter_map(|side| steps.get(&(pos + side)))
                    .min()
                    .unwrap()
                    + 1
            };
            require(
                range.contains(&steps.get(&pos).copied().unwrap_or_else(beside)),
                || "spawn distance".into(),
            )?;
            let is_apart = points[..n]
                .iter()
                .all(|other| other.chebyshev_distance(pos) >= step.spacing);
            require(is_apart, || "spawn spacing".into())?;
            let in_room = map.rooms().iter().any(|room| room.contains(pos));
            let is_placed = match step.place {
                Place::Anywhere => true,
                Place::Rooms => in_room,
                Place::Corridors => !in_room,
                Place::DeadEnds => exits(map, pos) == 1 || in_room || self.width > 1,
            };
            require(is_placed, || "spawn place".into())
        })
    }

    fn vaults(&self, step: &Vaults) -> Verdict {
        let is_ours = |room: &&dungeon_gen::Room| {
            step.vaults
                .iter()
                .any(|it| room.vault.as_ref() == Some(&it.name))
        };
        let rooms: Vec<_> = self.map.rooms().iter().filter(is_ours).collect();
        require(
            !matches!(step.amount, Amount::Count(n) if n as usize > rooms.len()),
            || "vault count".into(),
        )?;
        rooms.iter().try_for_each(|room| {
            let matches = |vault: &Vault, right: IVec2, down: IVec2| {
                let origin = IVec2::select(
                    (right + down).cmpgt(IVec2::ZERO),
                    room.bounds.min,
                    room.bounds.max - 1,
                );
                vault.drawing.lines().zip(0..).all(|(row, y)| {
                    row.chars().zip(0..).all(|(glyph, x)| {
                        let tiles = [
                            ('#', Tile::Wall),
                            ('~', Tile::Water),
                            ('+', Tile::Door),
                            ('?', Tile::Secret),
                        ];
                        let tile = tiles
                            .iter()
                            .find(|it| it.0 == glyph)
                            .map_or(Tile::Floor, |it| it.1);
                        self.map.get(origin + right * x + down * y) == Some(tile)
                    })
                })
            };
            let mut namesakes = self
                .recipe
                .steps
                .iter()
                .flat_map(|step| match step {
                    Step::Vaults(step) => &step.vaults[..],
                    _ => &[],
                })
                .filter(|it| room.vault.as_ref() == Some(&it.name));
            let is_drawn = namesakes.any(|vault| {
                SIDES.iter().any(|&right| {
                    matches(vault, right, right.perp()) || matches(vault, right, -right.perp())
                })
            });
            require(is_drawn, || "vault".into())
        })
    }
}
