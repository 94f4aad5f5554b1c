//! What a camera sees that would need too many tile entities: the same art, with one rectangle for each plane. A texture
//! has a texel for each tile, and wraps round, so that panning paints only the tiles that come into view.

use bevy::{
    asset::{RenderAssetUsages, embedded_asset},
    camera::visibility::NoFrustumCulling,
    ecs::system::SystemParam,
    prelude::*,
    render::render_resource::{AsBindGroup, Extent3d, TextureDimension, TextureFormat},
    shader::ShaderRef,
    sprite_render::{AlphaMode2d, Material2d, Material2dPlugin},
};
use dungeon_gen::TileRect;

use super::{
    Original,
    appearance::{Appearance, AppearanceData, remembering},
    art::Layer,
    planes::{PlaneKey, theme_frame},
};
use crate::space::{CameraViews, Repaint};

/// Textures grow by this many tiles, so that zooming seldom needs new ones.
const STEP: u32 = 64;

pub(super) fn plugin(app: &mut App) {
    embedded_asset!(app, "panorama.wgsl");
    app.add_plugins(Material2dPlugin::<Tiles>::default());
}

#[derive(Asset, TypePath, AsBindGroup, Clone, Default, PartialEq)]
pub(super) struct Tiles {
    #[texture(0, dimension = "2d_array")]
    #[sampler(1)]
    pictures: Handle<Image>,
    #[texture(2, sample_type = "u_int")]
    tiles: Handle<Image>,
    #[uniform(3)]
    window: UVec4,
}

impl Material2d for Tiles {
    fn fragment_shader() -> ShaderRef {
        "embedded://bevy_dungeon_gen/render/panorama.wgsl".into()
    }

    fn alpha_mode(&self) -> AlphaMode2d {
        AlphaMode2d::Blend
    }
}

/// On a root: one for each wide view.
#[derive(Component, Default)]
pub(super) struct Panoramas(Vec<Panorama>);

#[derive(Default)]
struct Panorama {
    /// The tiles that are painted.
    area: TileRect,
    /// The size of the textures.
    room: UVec2,
    /// Stands for the art that they were painted with.
    art: AssetId<Image>,
    planes: Vec<Plane>,
}

struct Plane {
    key: PlaneKey,
    entity: Entity,
    material: Handle<Tiles>,
    image: Handle<Image>,
    /// The image's data while it is being painted.
    texels: Vec<u8>,
}

/// On each rectangle.
#[derive(Component)]
#[require(Original, NoFrustumCulling)]
pub(super) struct PanoramaPlane;

#[derive(SystemParam)]
pub(super) struct Workshop<'w, 's> {
    images: If<ResMut<'w, Assets<Image>>>,
    materials: If<ResMut<'w, Assets<Tiles>>>,
    meshes: If<ResMut<'w, Assets<Mesh>>>,
    square: Local<'s, Option<Handle<Mesh>>>,
    placed: Query<'w, 's, &'static Transform, With<PanoramaPlane>>,
    time: Res<'w, Time>,
    commands: Commands<'w, 's>,
}

pub(super) fn paint_panoramas(
    mut roots: Query<(AppearanceData, &CameraViews, &Repaint, &mut Panoramas)>,
    mut shop: Workshop,
) {
    for (appearance, views, repaint, mut panoramas) in &mut roots {
        let Some(appearance) = Appearance::new(appearance) else {
            continue;
        };
        // A large map always has one, if empty, so that its shader is ready when a camera zooms out.
        let count = views.wide.len().max(views.is_streamed.into());
        let kept = count.min(panoramas.0.len());
        panoramas
            .0
            .drain(kept..)
            .for_each(|it| it.despawn(&mut shop));
        panoramas.0.resize_with(count, default);
        for (number, panorama) in panoramas.0.iter_mut().enumerate() {
            let view = views.wide.get(number).copied().unwrap_or_default();
            // Art may reach beyond the map.
            let view = TileRect {
                max: view.max + appearance.art.reach * i32::from(!view.is_empty()),
                ..view
            };
            panorama.paint(view, &appearance, repaint, &mut shop);
            panorama.show(number, &appearance, &mut shop);
        }
    }
}

impl Panorama {
    fn despawn(self, shop: &mut Workshop) {
        for plane in self.planes {
            shop.commands.entity(plane.entity).try_despawn();
        }
    }

    fn paint(
        &mut self,
        view: TileRect,
        appearance: &Appearance,
        repaint: &Repaint,
        shop: &mut Workshop,
    ) {
        let (art, size) = (appearance.art, view.size().as_uvec2());
        let id = art.pages[0][0].array.id();
        let is_fit = size.cmple(self.room).all() && self.room.cmple(size + 2 * STEP).all();
        let is_whole = self.planes.iter().all(|it| shop.placed.contains(it.entity));
        if !is_fit || !is_whole || self.art != id || view.is_empty() != self.area.is_empty() {
            std::mem::take(self).despawn(shop);
            (self.room, self.art) = ((size / STEP + 1) * STEP, id);
            self.add_plane(PlaneKey::BASE, appearance, shop);
        }
        let old = std::mem::replace(&mut self.area, view).intersect(view);
        let stale = repaint.within(old, art.reach);
        let parts: Vec<_> = stale
            .chain(rest(view, old))
            .filter(|it| !it.is_empty())
            .collect();
        if parts.is_empty() {
            return;
        }
        self.swap_texels(shop);
        for part in parts {
            self.paint_part(part, appearance, shop);
        }
        self.swap_texels(shop);
    }

    fn paint_part(&mut self, part: TileRect, appearance: &Appearance, shop: &mut Workshop) {
        let (mut layers, mut tint) = (Vec::new(), remembering(packed));
        for y in part.min.y..part.max.y {
            let first = self.texel_of(part.min.with_y(y));
            let columns = (first.x..self.room.x).chain(0..first.x);
            for (x, column) in (part.min.x..part.max.x).zip(columns) {
                let place = (first.y * self.room.x + column) as usize;
                self.planes.iter_mut().for_each(|it| it.put(place, 0));
                appearance.stack(IVec2::new(x, y), &mut layers);
                for (order, layer) in layers.iter().enumerate() {
                    let texel =
                        u64::from(tint(appearance.color(layer))) << 32 | u64::from(picture(layer));
                    self.plane(PlaneKey::of(layer, order), appearance, shop)
                        .put(place, texel);
                }
            }
        }
    }

    /// While painting; it is added if need be.
    #[inline]
    fn plane(&mut self, key: PlaneKey, appearance: &Appearance, shop: &mut Workshop) -> &mut Plane {
        if let Some(known) = self.planes.iter().position(|it| it.key == key) {
            return &mut self.planes[known];
        }
        let plane = self.add_plane(key, appearance, shop);
        plane.swap_texels(shop);
        plane
    }

    fn texel_of(&self, pos: IVec2) -> UVec2 {
        pos.rem_euclid(self.room.as_ivec2()).as_uvec2()
    }

    fn swap_texels(&mut self, shop: &mut Workshop) {
        self.planes.iter_mut().for_each(|it| it.swap_texels(shop));
    }

    fn add_plane(
        &mut self,
        key: PlaneKey,
        appearance: &Appearance,
        shop: &mut Workshop,
    ) -> &mut Plane {
        let size = Extent3d {
            width: self.room.x,
            height: self.room.y,
            depth_or_array_layers: 1,
        };
        let data = vec![0; 8 * self.room.element_product() as usize];
        let image = Image::new(
            size,
            TextureDimension::D2,
            data,
            TextureFormat::Rg32Uint,
            RenderAssetUsages::all(),
        );
        let (image, material) = (shop.images.add(image), shop.materials.add(Tiles::default()));
        let square = shop
            .square
            .get_or_insert_with(|| shop.meshes.add(Rectangle::default()));
        let parts = (
            Mesh2d(square.clone()),
            MeshMaterial2d(material.clone()),
            ChildOf(appearance.level.root()),
        );
        let entity = shop.commands.spawn((PanoramaPlane, parts)).id();
        self.planes.push_mut(Plane {
            key,
            entity,
            material,
            image,
            texels: Vec::new(),
        })
    }

    /// Puts the rectangles of a root's panorama `number` where they belong.
    fn show(&self, number: usize, appearance: &Appearance, shop: &mut Workshop) {
        let level = appearance.level;
        let size = self.area.size().as_uvec2().max(UVec2::ONE);
        for plane in &self.planes {
            let frames = &appearance.art.pages[plane.key.page];
            let frame = if self.area.is_empty() {
                0
            } else {
                theme_frame(&shop.time)
            };
            let tiles = Tiles {
                pictures: frames[frame % frames.len()].array.clone(),
                tiles: plane.image.clone(),
                window: self.texel_of(self.area.min).extend(size.x).extend(size.y),
            };
            if let Some(mut material) = shop.materials.get_mut(&plane.material)
                && *material != tiles
            {
                *material = tiles;
            }
            let (local, _) =
                level
                    .grid
                    .place(level.transform, self.area, plane.key.panorama_depth(number));
            let local = local.with_scale(level.grid.local_rect(self.area).size().extend(1.0));
            if shop.placed.get(plane.entity).ok() != Some(&local) {
                shop.commands
                    .entity(plane.entity)
                    .try_insert((local, *level.transform * local));
            }
        }
    }
}

impl Plane {
    fn put(&mut self, place: usize, texel: u64) {
        self.texels.as_chunks_mut().0[place] = texel.to_le_bytes();
    }

    fn swap_texels(&mut self, shop: &mut Workshop) {
        if let Some(mut image) = shop.images.get_mut(&self.image) {
            std::mem::swap(image.data.get_or_insert_default(), &mut self.texels);
        }
    }
}

/// The parts of `area` around `known`, which lies within it or is empty.
fn rest(area: TileRect, known: TileRect) -> Vec<TileRect> {
    if known.is_empty() {
        return vec![area];
    }
    let corners = [
        (area.min, area.max.with_y(known.min.y)),
        (area.min.with_y(known.max.y), area.max),
        (known.min.with_x(area.min.x), known.max.with_x(known.min.x)),
        (known.min.with_x(known.max.x), known.max.with_x(area.max.x)),
    ];
    corners.map(|(min, max)| TileRect { min, max }).into()
}

/// The first half of a texel.
fn picture(Layer { slice, .. }: &Layer) -> u32 {
    slice.layer | (slice.frames - 1) << 8 | slice.millis.min(0xffff) << 16
}

/// The second half: square roots, which are fine in the dark and reach beyond full strength.
fn packed(color: Color) -> u32 {
    let channels = color.to_linear().to_f32_array();
    u32::from_le_bytes(channels.map(|channel| (channel.sqrt() * 128.0).round() as u8))
}
