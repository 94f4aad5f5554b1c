//! Making the walk between two given stairs a long one.
//!
//! Seams of rock reach across the map from either side in turn. Each takes the way that costs the
//! least floor, so it runs through walls and closes doorways and necks.
//!
//! ```text
//! +------+---------+
//! |      |   .->.  |
//! | S->. |   |  G  |
//! |    '--->-' |   |
//! +------------+---+
//! ```

use glam::IVec2;

use crate::{
    draft::Draft,
    grid::{Bits, Tile, TileRect},
    rng::Rng,
    search::Flood,
    steps::common::{Search, keep_width, tunnel},
};

/// Whether the walk from start to goal is under 60% of the longest that the map offers.
pub(crate) fn is_stroll(draft: &Draft) -> bool {
    let ((start, goal), mut flood) = (draft.end_cells(), Flood::default());
    flood.sweep(draft, [start]);
    let steps = flood.steps_to(goal).unwrap_or(0);
    Search::finds_longer(draft, Bits::walkable(draft), steps * 5 / 3)
}

/// Adds the fewest seams that make the map no stroll, and says whether any number did.
pub(crate) fn lengthen_walk(draft: &mut Draft, rng: &mut Rng) -> bool {
    let (start, goal) = draft.end_cells();
    let [start, goal] = [start, goal].map(|cell| draft.pos(cell));
    let apart = (goal - start).abs();
    let axis = usize::from(apart.y > apart.x);
    let rooms = draft.room_cells();
    let counts = std::iter::successors(Some(1), |count| Some(count + 1 + count / 4));
    for count in counts
        .take_while(|count| count * (draft.tunnel_width + 2) < apart[axis])
        .collect::<Vec<_>>()
    {
        let mut trial = draft.trial();
        let mut seams = Bits::empty(draft);
        for area in seam_areas(&trial, [start, goal], axis, count) {
            for cell in cheapest_seam(&trial, &rooms, area, axis) {
                seams.insert(cell);
            }
        }
        let cut = seams.clone().and(&Bits::walkable(&trial));
        cut.iter().for_each(|cell| trial.put(cell, Tile::Wall));
        // A corridor that led into the seam would now be a stub with a door to nowhere.
        let kept = rooms.clone().or(&trial.reserved);
        for stub in cut.touching().iter().filter(|_| !draft.rooms.is_empty()) {
            if trial[stub].is_walkable() {
                trial.fill_dead_end(stub, &kept);
            }
        }
        (trial.reserved, trial.sealed) = (trial.reserved.or(&seams), trial.sealed.or(&seams));
        // A way that the seam has narrowed must not be widened through furniture.
        trial.sealed = trial
            .sealed
            .or(&Bits::matching(draft, |tile| tile == Tile::Solid));
        if tunnel(&mut trial, rng).is_ok() {
            keep_width(&mut trial, rng);
            if !is_stroll(&trial) {
                trial.reserved = draft.reserved.clone();
                draft.adopt(trial);
                return true;
            }
        }
    }
    false
}

/// Where each seam may run: its own band between the stairs, with the way round its end left out.
/// The first leaves that on the side that is far from the start.
fn seam_areas(draft: &Draft, [start, goal]: [IVec2; 2], axis: usize, count: i32) -> Vec<TileRect> {
    let (across, width) = (1 - axis, draft.tunnel_width);
    let height = draft.bounds().max[across];
    let gap = (height / 6).max(width + 2);
    let border = |n: i32| {
        start[axis] + (i64::from(goal[axis] - start[axis]) * i64::from(n) / i64::from(count)) as i32
    };
    let area = |n: i32| {
        let (mut area, borders) = (draft.bounds(), [border(n), border(n + 1)]);
        area.min[axis] = borders[0].min(borders[1]) + 1 + width / 2;
        area.max[axis] = (borders[0].max(borders[1]) - (width - 1) / 2).max(area.min[axis] + 1);
        if (start[across] < height / 2) == (n % 2 == 0) {
            area.max[across] -= gap;
        } else {
            area.min[across] += gap;
        }
        area
    };
    (0..count).map(area).collect()
}

/// A line of touching tiles through `area`, at right angles to `axis`, that costs the least floor.
/// It leaves out what is reserved, if it cannot get round that.
fn cheapest_seam(draft: &Draft, rooms: &Bits, area: TileRect, axis: usize) -> Vec<usize> {
    let (columns, rows) = (area.size()[axis] as usize, area.size()[1 - axis] as usize);
    let cell = |column: usize, row: usize| {
        draft
            .cell(area.min + IVec2::AXES[axis] * column as i32 + IVec2::AXES[1 - axis] * row as i32)
    };
    let price = |cell: usize| match () {
        () if !draft[cell].is_walkable() => 0,
        () if draft
            .sides(cell)
            .iter()
            .any(|&side| draft.reserved.contains(side))
            || draft.reserved.contains(cell) =>
        {
            1000
        }
        () if rooms.contains(cell) => 8,
        () => 1_u64,
    };
    // A step aside takes the tile between too, so that the seam has no gap at a corner.
    let (mut costs, mut came_from) = (vec![0; columns], vec![0u8; columns * rows]);
    for row in 0..rows {
        let prices: Vec<u64> = (0..columns)
            .map(|column| price(cell(column, row)))
            .collect();
        let best = |column: usize| {
            let ways = [column, column.wrapping_sub(1), column + 1]
                .into_iter()
                .zip(0..);
            let ways = ways.filter(|&(from, _)| from < columns);
            let ways = ways.map(|(from, way)| {
                (
                    costs[from] + prices[from] + u64::from(way > 0) * prices[column],
                    way,
                )
            });
            let (cost, way) = ways.min().unwrap_or_default();
            came_from[row * columns + column] = way;
            cost
        };
        costs = (0..columns).map(best).collect();
    }
    let mut column = (0..columns)
        .min_by_key(|&it| (costs[it], it.abs_diff(columns / 2)))
        .unwrap_or(0);
    let mut seam = Vec::new();
    for row in (0..rows).rev() {
        seam.push(cell(column, row));
        column = [column, column.wrapping_sub(1), column + 1]
            [usize::from(came_from[row * columns + column])];
        seam.push(cell(column, row));
    }
    seam.retain(|&cell| !draft.reserved.contains(cell));
    seam
}
