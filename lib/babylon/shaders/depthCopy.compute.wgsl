// Copies a rectangle of a depth texture into an r32float texture. WebGL2 uses blitFramebuffer, so there is no GLSL version.
// depthCopyWebGPU.ts prepends the alias DepthTexture and the constants TILE_SIZE, SAMPLE_COUNT and IS_DEPTH_REVERSED.

@group(0) @binding(0) var source: DepthTexture;
@group(0) @binding(1) var destination: texture_storage_2d<r32float, write>;

// The first texel of the rectangle's first tile.
@group(0) @binding(2) var<uniform> originX: u32;
@group(0) @binding(3) var<uniform> originY: u32;

@compute @workgroup_size(TILE_SIZE, TILE_SIZE)
fn main(@builtin(global_invocation_id) invocationId: vec3u) {
    let texel = invocationId.xy + vec2u(originX, originY);
    if (any(texel >= textureDimensions(destination))) {
        return;
    }

    // A multisampled pixel takes its nearest sample, because its resolved color contains a part of that surface.
    var depth = textureLoad(source, texel, 0).r;
    for (var sampleIndex = 1; sampleIndex < SAMPLE_COUNT; sampleIndex++) {
        let sampleDepth = textureLoad(source, texel, sampleIndex).r;
        depth = select(min(depth, sampleDepth), max(depth, sampleDepth), IS_DEPTH_REVERSED);
    }
    textureStore(destination, texel, vec4f(depth));
}
