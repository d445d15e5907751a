// The fastest form of loadNearestFootprintDepth. GLSL ES 3.00 has no textureGather, so here it is that function.
float gatherNearestFootprintDepth(vec2 pixel) {
    return loadNearestFootprintDepth(pixel);
}
