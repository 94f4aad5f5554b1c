// Draws many tiles on one rectangle. `Panorama` in panorama.rs fills in the texels.

#import bevy_sprite::{mesh2d_vertex_output::VertexOutput, mesh2d_view_bindings::globals}

@group(#{MATERIAL_BIND_GROUP}) @binding(0) var pictures: texture_2d_array<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(1) var pictures_sampler: sampler;
@group(#{MATERIAL_BIND_GROUP}) @binding(2) var tiles: texture_2d<u32>;
// The texel of the bottom-left tile, and how many tiles there are each way.
@group(#{MATERIAL_BIND_GROUP}) @binding(3) var<uniform> window: vec4<u32>;

@fragment
fn fragment(in: VertexOutput) -> @location(0) vec4<f32> {
    let point = vec2(in.uv.x, 1.0 - in.uv.y) * vec2<f32>(window.zw);
    let tile = min(vec2<u32>(max(point, vec2(0.0))), window.zw - 1u);
    let texel = textureLoad(tiles, (window.xy + tile) % textureDimensions(tiles), 0);

    let frames = ((texel.x >> 8u) & 255u) + 1u;
    let frame = u32(globals.time * 1000.0 / f32(max(texel.x >> 16u, 1u))) % frames;
    let within = point - vec2<f32>(tile);
    let uv = vec2(within.x, 1.0 - within.y);
    let color = textureSampleLevel(pictures, pictures_sampler, uv, (texel.x & 255u) + frame, 0.0);

    let root = vec4<f32>((vec4(texel.y) >> vec4(0u, 8u, 16u, 24u)) & vec4(255u)) / 128.0;
    return color * root * root;
}
