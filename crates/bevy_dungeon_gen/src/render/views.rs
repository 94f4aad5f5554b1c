//! What cameras see of each map.

use bevy::{camera::visibility::RenderLayers, prelude::*};
use dungeon_gen::TileRect;

use super::layers::shows;
use crate::space::{CameraViews, DungeonStreaming, Grid, SECTOR, sectors_in, tile_count};

/// A camera that moves gets tiles this far ahead, a sector a frame, so that no frame has a whole row of them to paint.
const LOOK_AHEAD: i32 = 12;

/// A view that may touch more sectors gets a panorama. As many are in the largest map that is one tilemap by default.
const MAX_SECTORS: u64 = 16;
/// What WebGL2 guarantees for a texture, less a panorama's slack.
const MAX_PANORAMA_SIDE: i32 = 1920;

pub(super) fn find_views(
    mut roots: Query<(
        &Grid,
        &GlobalTransform,
        &DungeonStreaming,
        &mut CameraViews,
        Option<&RenderLayers>,
    )>,
    cameras: Query<(Entity, (&Camera, &GlobalTransform), Option<&RenderLayers>)>,
) {
    for (&grid, root, limits, mut views, layers) in &mut roots {
        let (last, heading) = (views.near.first().copied(), views.heading);
        *views = default();
        views.is_streamed = tile_count(grid.bounds) > limits.all_tiles_up_to.into();
        let looking = cameras.iter().filter(|(.., seen)| shows(*seen, layers));
        views.all.extend(
            looking.filter_map(|(entity, camera, _)| {
                Some((entity, area_in_view(camera, root, grid)?))
            }),
        );
        let areas = views.all.iter().map(|it| it.1.intersect(grid.bounds));
        let mut areas: Vec<_> = areas.filter(|area| !area.is_empty()).collect();
        // A close-up has the first claim on tiles, before a minimap.
        areas.sort_by_cached_key(|&area| tile_count(area));

        let budget = in_sectors(limits.max_tiles_in_view);
        let mut used = 0;
        for area in areas {
            let sectors = sectors_in(area);
            let shared = views
                .sectors
                .iter()
                .filter(|&&it| sectors.contains(it))
                .count();
            let needed = tile_count(sectors) - shared as u64;
            if used + needed <= budget && area.size().max_element() <= MAX_PANORAMA_SIDE {
                used += needed;
                views.near.push(area);
                // Wherever it lies, so that panning never switches between the two.
                let most = tile_count(sectors_in(TileRect::new(
                    IVec2::splat(SECTOR - 1),
                    area.size(),
                )));
                if !views.is_streamed || most <= MAX_SECTORS.max(in_sectors(limits.all_tiles_up_to))
                {
                    views.sectors.retain(|&sector| !sectors.contains(sector));
                    views.sectors.extend(sectors.positions());
                } else {
                    views.wide.push(area);
                }
            } else {
                views.far = Some(views.far.map_or(area, |far| far.union(area)));
            }
        }
        // A jump says nothing of where the camera goes next.
        if let Some((&now, last)) = views.near.first().zip(last)
            && !views.sectors.is_empty()
            && now.min.chebyshev_distance(last.min) <= LOOK_AHEAD as u32
        {
            let moved = (now.min - last.min).signum();
            views.heading = IVec2::select(moved.cmpeq(IVec2::ZERO), heading, moved);
            let ahead = TileRect::new(now.min + views.heading * LOOK_AHEAD, now.size())
                .union(now)
                .intersect(grid.bounds);
            let soon = sectors_in(ahead)
                .positions()
                .filter(|sector| views.heading != IVec2::ZERO && !views.sectors.contains(sector));
            views.soon = soon.take((budget - used) as usize).collect();
        }
    }
}

fn in_sectors(tiles: u32) -> u64 {
    u64::from(tiles / (SECTOR * SECTOR) as u32)
}

/// A rectangle around the tiles that a camera sees, on the map or off it.
fn area_in_view(
    (camera, eye): (&Camera, &GlobalTransform),
    root: &GlobalTransform,
    grid: Grid,
) -> Option<TileRect> {
    if !camera.is_active || camera.physical_viewport_size().is_none() {
        return None;
    }
    // The map is flat, so z drops out and what is left can be inverted, for any projection.
    let clip = camera.clip_from_view() * Mat4::from(eye.affine().inverse() * root.affine());
    let clip = Mat3::from_cols(clip.x_axis.xyw(), clip.y_axis.xyw(), clip.w_axis.xyw());
    let tiles_from_clip =
        (clip.as_dmat3() * Mat3::from(grid.local_from_tiles()).as_dmat3()).inverse();

    let corners = [(-1.0, -1.0), (-1.0, 1.0), (1.0, -1.0), (1.0, 1.0)];
    let corners = corners.map(|(x, y)| tiles_from_clip * bevy::math::dvec3(x, y, 1.0));
    let hits = corners
        .iter()
        .filter(|corner| corner.is_finite() && corner.z > 0.0);
    let hits: Vec<_> = hits
        .map(|hit| TileRect::tile(grid.tile((hit.xy() / hit.z).as_vec2())))
        .collect();
    let mut area = hits.iter().copied().reduce(TileRect::union)?.grow(1);
    if hits.len() < corners.len() {
        // The horizon is in view.
        area = grid
            .pivot
            .map_or(grid.bounds, |_| area.grow(SECTOR * SECTOR));
    }
    Some(area)
}
