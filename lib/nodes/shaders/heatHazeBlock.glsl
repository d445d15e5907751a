// The haze's noise at `position`, which is relative to the origin of `turbulence`. The octave follows the size of a pixel, like a mip level.
vec2 sampleFilteredHazeNoise(vec3 position, Turbulence turbulence) {
    vec3 point = turbulence.origin + position * turbulence.tilesPerUnit;
    float tilesPerPixel = max(length(dFdx(point)), length(dFdy(point)));
    return sampleHazeNoise(point, turbulence.churnRotation, log2(max(tilesPerPixel / HAZE_MAX_TILES_PER_PIXEL, 1.0)));
}
