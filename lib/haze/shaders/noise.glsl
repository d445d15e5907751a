// The vector noise of the haze. A `point` is in tiles of the finest octave.

// A user's texture may be gray, so its green channel is sampled at an uncorrelated offset, in tiles.
const vec2 USER_NOISE_GREEN_OFFSET = vec2(0.37, 0.61);

vec2 sampleHazeOctave(vec3 point, vec2 churnRotation) {
#ifdef USER_NOISE
    vec2 uv = vec2(point.x + point.z, point.y);
    return vec2(textureLod(hazeNoiseTexture, uv, 0.0).r, textureLod(hazeNoiseTexture, uv + USER_NOISE_GREEN_OFFSET, 0.0).g) * 2.0 - 1.0;
#else
    // The volume holds two vector fields. Rotating from one to the other changes the pattern without moving it.
    vec3 sheared = vec3(point.xy, point.z + dot(point.xy, HAZE_NOISE_SHEAR));
    vec4 fields = textureLod(hazeNoiseTexture, sheared, 0.0) * (2.0 * HAZE_NOISE_RANGE) - HAZE_NOISE_RANGE;
    return fields.rg * churnRotation.x + fields.ba * churnRotation.y;
#endif
}

// Returns a vector of length at most 1. `level` selects the octave, like a mip level: a higher one is coarser.
vec2 sampleHazeNoise(vec3 point, vec2 churnRotation, float level) {
    float octave = clamp(level, 0.0, HAZE_MAX_OCTAVE);
    vec3 finePoint = point * exp2(-floor(octave));
    vec2 value = sampleHazeOctave(finePoint, churnRotation);
    if (fract(octave) > 0.0) {
        // Weights of unit length keep the variance constant between two octaves.
        vec2 weights = normalize(vec2(1.0 - fract(octave), fract(octave)));
        value = value * weights.x + sampleHazeOctave(finePoint * 0.5, churnRotation) * weights.y;
    }
    return value * inversesqrt(max(dot(value, value), 1.0));
}
