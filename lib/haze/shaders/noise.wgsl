// The vector noise of the haze. A `point` is in tiles of the finest octave.

// A user's texture may be gray, so its green channel is sampled at an uncorrelated offset, in tiles.
const USER_NOISE_GREEN_OFFSET = vec2f(0.37, 0.61);

fn sampleHazeOctave(point: vec3f, churnRotation: vec2f) -> vec2f {
#ifdef USER_NOISE
    let uv = vec2f(point.x + point.z, point.y);
    let red = textureSampleLevel(hazeNoiseTexture, hazeNoiseTextureSampler, uv, 0.0).r;
    let green = textureSampleLevel(hazeNoiseTexture, hazeNoiseTextureSampler, uv + USER_NOISE_GREEN_OFFSET, 0.0).g;
    return vec2f(red, green) * 2.0 - 1.0;
#else
    // The volume holds two vector fields. Rotating from one to the other changes the pattern without moving it.
    let sheared = vec3f(point.xy, point.z + dot(point.xy, HAZE_NOISE_SHEAR));
    let fields = textureSampleLevel(hazeNoiseTexture, hazeNoiseTextureSampler, sheared, 0.0) * (2.0 * HAZE_NOISE_RANGE) - HAZE_NOISE_RANGE;
    return fields.rg * churnRotation.x + fields.ba * churnRotation.y;
#endif
}

// Returns a vector of length at most 1. `level` selects the octave, like a mip level: a higher one is coarser.
fn sampleHazeNoise(point: vec3f, churnRotation: vec2f, level: f32) -> vec2f {
    let octave = clamp(level, 0.0, HAZE_MAX_OCTAVE);
    let finePoint = point * exp2(-floor(octave));
    var value = sampleHazeOctave(finePoint, churnRotation);
    if (fract(octave) > 0.0) {
        // Weights of unit length keep the variance constant between two octaves.
        let weights = normalize(vec2f(1.0 - fract(octave), fract(octave)));
        value = value * weights.x + sampleHazeOctave(finePoint * 0.5, churnRotation) * weights.y;
    }
    return value * inverseSqrt(max(dot(value, value), 1.0));
}
