var framebufferDepthTextureSampler: sampler;

// The fastest form of loadNearestFootprintDepth: one gather in place of four loads.
fn gatherNearestFootprintDepth(pixel: vec2f) -> f32 {
    let framebuffer = getFramebuffer();
    let uv = getFramebufferTexel(pixel) * framebuffer.texelSize;
    let corners = textureGather(0, framebufferDepthTexture, framebufferDepthTextureSampler, uv) * framebuffer.depthSign;
    return decodeOrderedDepth(min(min(corners.x, corners.y), min(corners.z, corners.w)));
}
