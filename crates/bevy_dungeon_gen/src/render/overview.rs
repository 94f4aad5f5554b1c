//! What a camera sees from too far away for art: an image with a flat colour for each
//! tile, or for every third, fifth... tile.

use bevy::{
    ecs::entity_disabling::Disabled,
    image::{ImageFilterMode, ImageSampler, ImageSamplerDescriptor},
    prelude::*,
};
use dungeon_gen::TileRect;

use super::{
    Original,
    appearance::{Appearance, AppearanceData, FlatColors, remembering},
    art::image,
};
use crate::space::{CameraViews, Grid, Repaint, depth};

const MAX_PIXELS: i32 = 1024 * 1024;
/// With its margin, this stays within the 2048 that WebGL2 guarantees.
const MAX_SIDE: i32 = 1536;

/// A sprite under a root, behind its chunks.
#[derive(Component, Clone, Copy)]
#[require(Original)]
pub(super) struct Overview {
    area: TileRect,
    /// Tiles to a pixel.
    stride: i32,
    grid: Grid,
}

impl Overview {
    /// Covers `view` with a margin, so that panning seldom needs a new one.
    fn around(view: TileRect, grid: Grid) -> Self {
        let (stride, margin) = (stride_for(view), view.size() / 16);
        let min = (view.min - margin)
            .max(grid.bounds.min)
            .div_euclid(IVec2::splat(stride))
            * stride;
        let max = (view.max + margin).min(grid.bounds.max);
        Self {
            area: TileRect { min, max },
            stride,
            grid,
        }
    }

    fn serves(self, view: TileRect, grid: Grid) -> bool {
        self.area.union(view) == self.area && self.stride == stride_for(view) && self.grid == grid
    }

    /// The pixels whose tile is in `part`.
    fn pixels(self, part: TileRect) -> TileRect {
        let first_from = |pos: IVec2| (pos - self.area.min + self.stride - 1) / self.stride;
        TileRect {
            min: first_from(part.min),
            max: first_from(part.max),
        }
    }

    fn paint(self, appearance: &Appearance, part: TileRect, image: &mut Image) {
        let (pixels, width) = (self.pixels(part), image.width() as usize);
        let (data, _) = image
            .data
            .as_deref_mut()
            .unwrap_or_default()
            .as_chunks_mut();
        let place = |pixel: IVec2| pixel.y as usize * width + pixel.x as usize;
        let (layout, mut colors) = (appearance.layout, FlatColors::new(appearance));
        let corner = layout.bounds().min;
        for y in pixels.min.y..pixels.max.y {
            let first = pixels.min.with_y(y);
            let colored = &mut data[place(first)..][..pixels.size().x as usize];
            if appearance.is_dark() {
                colored.fill([0, 0, 0, u8::MAX]);
                continue;
            }
            // In an endless world the first may lie just off the window.
            let mut pos = self.area.min + first * self.stride;
            let row = layout
                .rows()
                .nth((pos.y - corner.y) as usize)
                .unwrap_or_default();
            for pixel in colored {
                let tile = row
                    .get((pos.x - corner.x) as usize)
                    .copied()
                    .unwrap_or_default();
                *pixel = colors.usual(pos, tile);
                pos.x += self.stride;
            }
        }
        let mut srgb = remembering(|color| color.to_srgba().to_vec4());
        appearance.for_each_tinted(part, |pos| {
            let offset = pos - self.area.min;
            if self.stride == 1 || offset % self.stride == IVec2::ZERO {
                data[place(offset / self.stride)] = colors.tinted(pos, &mut srgb);
            }
        });
    }

    fn sprite(self, appearance: &Appearance, images: &mut Assets<Image>) -> Sprite {
        let size = self.pixels(self.area).size().as_uvec2();
        let sampler = ImageSampler::Descriptor(ImageSamplerDescriptor {
            min_filter: ImageFilterMode::Linear,
            ..ImageSamplerDescriptor::nearest()
        });
        let mut image = image(
            size,
            &[vec![[0; 4]; size.element_product() as usize]],
            sampler,
        );
        self.paint(appearance, self.area, &mut image);
        let shown = self.area.size().as_vec2() / self.stride as f32;
        Sprite {
            image: images.add(image),
            rect: Some(Rect::from_corners(Vec2::ZERO, shown)),
            custom_size: Some(self.grid.local_rect(self.area).size()),
            flip_y: true,
            ..default()
        }
    }
}

/// Odd, because an even stride would hit only the walls, or only the junctions, of a maze.
fn stride_for(view: TileRect) -> i32 {
    let mut stride = 1;
    while (view.size() / stride).element_product() > MAX_PIXELS
        || view.size().max_element() / stride > MAX_SIDE
    {
        stride += 2;
    }
    stride
}

pub(super) fn paint_overviews(
    roots: Query<(AppearanceData, &CameraViews, &Repaint)>,
    overviews: Query<(Entity, &ChildOf, &Overview, &Sprite), Allow<Disabled>>,
    mut images: If<ResMut<Assets<Image>>>,
    mut commands: Commands,
) {
    for (appearance, views, repaint) in &roots {
        let Some(appearance) = Appearance::new(appearance) else {
            continue;
        };
        let level = appearance.level;
        let view = views.far.filter(|_| views.is_streamed);
        if let Some((entity, _, overview, sprite)) =
            overviews.iter().find(|it| it.1.parent() == level.root())
        {
            if view.is_some_and(|view| overview.serves(view, level.grid)) {
                for part in repaint.within(overview.area, 0) {
                    if let Some(mut image) = images.get_mut(&sprite.image) {
                        overview.paint(&appearance, part, &mut image);
                    }
                }
                continue;
            }
            commands.entity(entity).despawn();
        }
        if let Some(view) = view {
            let overview = Overview::around(view, level.grid);
            let placement = level
                .grid
                .place(level.transform, overview.area, depth::OVERVIEW);
            commands.spawn((
                overview,
                overview.sprite(&appearance, &mut images),
                placement,
                ChildOf(level.root()),
            ));
        }
    }
}
