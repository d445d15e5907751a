// The haze's noise at `position`, which is relative to the origin of `turbulence`. The octave follows the size of a pixel, like a mip level.
fn sampleFilteredHazeNoise(position: vec3f, turbulence: Turbulence) -> vec2f {
    let point = turbulence.origin + position * turbulence.tilesPerUnit;
    let tilesPerPixel = max(length(dpdx(point)), length(dpdy(point)));
    return sampleHazeNoise(point, turbulence.churnRotation, log2(max(tilesPerPixel / HAZE_MAX_TILES_PER_PIXEL, 1.0)));
}
