//! Trying a plan's variants until one can be arranged, and saying what would help if none can.

use glam::{IVec2, UVec2};

use super::{
    MAX_ROOM_SIDE, Plan, PlanRoom, RoomShape,
    arrange::{Arrangement, Need, arrange, fullness},
    graph::{Draw, Graph, Outline},
    keys::{Walkthrough, walk_through},
    template::Template,
};
use crate::{error::StepError, level::Layout, rng::Rng};

/// All that has been decided about a plan.
pub(super) struct Design<'a> {
    pub graph: Graph<'a>,
    pub walkthrough: Walkthrough,
    pub rooms: Vec<Chosen<'a>>,
    pub arrangement: Arrangement,
}

#[derive(Clone, Copy)]
pub(super) struct Chosen<'a> {
    pub wording: &'a PlanRoom,
    pub template: Option<&'a Template<'a>>,
    /// The longest side that it may have, in tiles.
    pub longest: i32,
}

struct Variant<'a> {
    graph: Graph<'a>,
    walkthrough: Walkthrough,
    rooms: Vec<Chosen<'a>>,
    needs: Vec<Need>,
}

pub(super) struct Search<'a> {
    pub outline: &'a Outline<'a>,
    pub templates: &'a [Template<'a>],
    pub width: i32,
}

/// How often a plan that varies is drawn before its fault is taken for the plan's.
const REDRAWS: usize = 24;
/// The last of the steps by which a plan shrinks.
const SMALLEST: u32 = 9;

impl<'a> Search<'a> {
    pub fn design(&self, size: UVec2, rng: &mut Rng) -> Result<Design<'a>, StepError> {
        // What fails for some seeds is refused for all.
        for draw in [Draw::Most, Draw::Least]
            .into_iter()
            .filter(|_| self.outline.varies())
        {
            self.variant(draw, 0, &mut Rng::new(0))?;
        }
        let (board, may_shrink) = (self.board(size), self.outline.plan.shrink);
        let (mut shrunk, mut round) = (0, 0);
        loop {
            let variant = self.variant(Draw::Random(SMALLEST - shrunk.max(1)), shrunk, rng);
            let Variant {
                graph,
                walkthrough,
                rooms,
                needs,
            } = variant?;
            if may_shrink
                && shrunk < SMALLEST
                && fullness(&needs, board) > 0.42 + 0.02 * f64::from(shrunk)
            {
                shrunk += 1;
                continue;
            }
            if let Some(arrangement) = arrange(&graph.net, &needs, board, rng) {
                return Ok(Design {
                    graph,
                    walkthrough,
                    rooms,
                    arrangement,
                });
            }
            round += 1;
            shrunk = (shrunk + u32::from(may_shrink)).min(SMALLEST);
            if round > 2 && round * (graph.ways.len() + 8) > 600 {
                return Err(self.too_small(size));
            }
        }
    }

    fn board(&self, size: UVec2) -> IVec2 {
        (size.as_ivec2() - 1) / (self.width + 1)
    }

    fn variant(&self, draw: Draw, shrunk: u32, rng: &mut Rng) -> Result<Variant<'a>, StepError> {
        let redraws = if self.outline.varies() || self.outline.ends_vary() {
            REDRAWS
        } else {
            0
        };
        let found = (0..redraws).find_map(|_| self.draw(draw, shrunk, rng).ok());
        found.map_or_else(|| self.draw(draw, shrunk, rng), Ok)
    }

    fn draw(&self, draw: Draw, shrunk: u32, rng: &mut Rng) -> Result<Variant<'a>, StepError> {
        let graph = self.outline.expand(draw, rng)?;
        refuse_crossings(&graph)?;
        let walkthrough = walk_through(self.outline, &graph, rng)?;
        let rooms = graph.kinds.iter().zip(&graph.net.around);
        let rooms = rooms.map(|(&kind, around)| {
            self.choose(
                &self.outline.plan.rooms[kind],
                around.len(),
                shrunk > 0,
                rng,
            )
        });
        let (rooms, needs) = rooms.collect::<Result<_, _>>()?;
        Ok(Variant {
            graph,
            walkthrough,
            rooms,
            needs,
        })
    }

    fn choose(
        &self,
        wording: &'a PlanRoom,
        doors: usize,
        is_shrunk: bool,
        rng: &mut Rng,
    ) -> Result<(Chosen<'a>, Need), StepError> {
        let (pitch, name) = (self.width + 1, &wording.name);
        let (shortest, mut longest, may_grow) = sides(self.outline.plan, wording, self.width)?;
        let squares = |tiles: i32| tiles / pitch + 1;
        let mut need = Need {
            least: squares(if is_shrunk { shortest.min(3) } else { shortest }),
            most: squares(shortest).max((longest + 1) / pitch),
            wish: IVec2::ZERO,
            is_clipped: squares(shortest) * pitch - 1 > longest,
            is_round: wording.shape != RoomShape::Rectangle,
            doors,
            drawn: Vec::new(),
        };
        if !wording.templates.is_empty() {
            let template = self.choose_template(wording, doors, is_shrunk, rng)?;
            need.drawn = template.bodies(doors);
            need.wish = need.drawn[0].size;
            return Ok((
                Chosen {
                    wording,
                    template: Some(template),
                    longest,
                },
                need,
            ));
        }
        // Doors on every square of every side would leave their corridors no choice.
        let for_doors =
            |spare: usize| (doors + spare).div_ceil(4) as i32 + i32::from(need.is_clipped);
        let (bare, ample) = (for_doors(0), for_doors(doors / 2));
        if may_grow && ample > need.most {
            need.most = ample.min((MAX_ROOM_SIDE as i32 + 1) / pitch);
            (need.is_clipped, longest) = (false, need.most * pitch - 1);
        }
        if bare > need.most {
            let side = (ample * pitch - 1).min(MAX_ROOM_SIDE as i32);
            let advice = format!(
                "`{name}` has too little wall for {doors} doors; use {side} or more, or fewer links"
            );
            return Err(StepError::new("max_size", advice));
        }
        need.least = need.least.max(ample).min(need.most);
        let first = rng.between(need.least, need.most);
        need.wish = IVec2::new(
            first,
            rng.between(need.least.max(first * 2 / 3), need.most.min(first * 3 / 2)),
        );
        Ok((
            Chosen {
                wording,
                template: None,
                longest,
            },
            need,
        ))
    }

    fn choose_template(
        &self,
        room: &PlanRoom,
        doors: usize,
        is_shrunk: bool,
        rng: &mut Rng,
    ) -> Result<&'a Template<'a>, StepError> {
        let own = self
            .templates
            .iter()
            .filter(|it| room.templates.contains(&it.vault.name));
        let enough = own.filter(|it| it.looks.iter().any(|look| look.lanes.len() >= doors));
        let area = |it: &Template| u64::from(it.drawn.layout.size().element_product());
        let largest = enough
            .clone()
            .map(area)
            .max()
            .filter(|_| self.outline.plan.shrink)
            .unwrap_or(0);
        let worth = |it: &&Template| {
            (
                !is_shrunk && 2 * area(it) < largest,
                if is_shrunk { area(it) } else { rng.bits() },
            )
        };
        enough.min_by_key(worth).ok_or_else(|| {
            let wide = if self.width > 1 { format!(", each {} tiles wide for `widen`", self.width) } else { String::new() };
            let advice = format!("no template of `{}` has places for its {doors} doors; draw more in the outer wall{wide}", room.name);
            StepError::new("templates", advice)
        })
    }

    /// Finds a size in which the largest variant is arranged with ease.
    fn too_small(&self, size: UVec2) -> StepError {
        let rng = &mut Rng::new(0);
        let Variant { graph, needs, .. } = match self.variant(Draw::Most, 0, rng) {
            Ok(variant) => variant,
            // It may start in another room than the seed did, on the wrong side of a lock.
            Err(error) => return error,
        };
        let larger = |size: &UVec2| Some(size + (size.element_product().isqrt() / 8).max(2));
        let sizes = std::iter::successors(larger(&size), larger)
            .take_while(|&size| Layout::check_size(size).is_ok());
        let mut sizes = sizes
            .filter(|&size| fullness(&needs, self.board(size)) < 0.36)
            .step_by(2)
            .take(8);
        let is_easy = |&size: &UVec2| {
            (0..2).all(|_| arrange(&graph.net, &needs, self.board(size), rng).is_some())
        };
        let (rooms, [width, height]) = (needs.len(), size.to_array());
        match sizes.find(is_easy).as_ref().and_then(larger) {
            Some(enough) => StepError::new(
                "size",
                format!(
                    "{width}x{height} is too small for this plan of {rooms} rooms; use {}x{}",
                    enough.x, enough.y
                ),
            ),
            None => StepError::new(
                "links",
                "the corridors found no space even on a much larger map; raise `max_size` for the rooms with the most links, or drop some",
            ),
        }
    }
}

fn refuse_crossings(graph: &Graph) -> Result<(), StepError> {
    const NAMED: usize = 8;
    let links = graph.net.crossing_links(NAMED + 1);
    if links.is_empty() {
        return Ok(());
    }
    let titles: Vec<_> = links
        .iter()
        .take(NAMED)
        .map(|&link| graph.ways[link].1.title())
        .collect();
    let more = if links.len() > NAMED {
        ", and more"
    } else {
        ""
    };
    let advice = format!(
        "corridors would have to cross; drop the link {}{more}",
        titles.join(" and the link ")
    );
    Err(StepError::new("links", advice))
}

/// The shortest and the longest side of `room`, and whether the longest is only the usual one.
fn sides(plan: &Plan, room: &PlanRoom, width: i32) -> Result<(i32, i32, bool), StepError> {
    // What a room says itself counts for more than what the plan says, or what is usual.
    let min = room.min_size.unwrap_or_else(|| {
        let usual = 5.min(plan.max_size.unwrap_or(5));
        plan.min_size
            .unwrap_or(usual)
            .min(room.max_size.unwrap_or(u32::MAX))
    });
    let shared = plan.max_size.map(|max| max.max(room.min_size.unwrap_or(0)));
    let max = room.max_size.or(shared);
    StepError::require("min_size", min, 1..=MAX_ROOM_SIDE)?;
    let longest = max.unwrap_or(min.max(11));
    StepError::require("max_size", longest, min.max(width as u32)..=MAX_ROOM_SIDE)?;
    Ok((min as i32, longest as i32, max.is_none()))
}
