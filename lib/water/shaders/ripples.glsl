// The slope and the foam pattern of the water surface. Positions are relative to the anchor. The pattern is mapped in world space, so it
// has one size everywhere and is continuous across meshes. Its texture holds the slope in red and green, foam in blue and crust in alpha.

// Rotates and scales the coarse octave to the fine one. The entries are multiples of 1/8, so both octaves repeat together.
const mat2 WATER_FINE_OCTAVE_TRANSFORM = mat2(2.375, 1.125, -1.125, 2.375);
// The fine octave cross-fades this many cycles after the coarse one.
const float WATER_FINE_OCTAVE_PHASE = 0.25;
const float WATER_FINE_SLOPE_WEIGHT = 0.3;
// The weights of the coarse and the fine octave in the foam, and in the crust. The crust is also eroded by the fine foam.
const vec2 WATER_FOAM_WEIGHTS = vec2(0.5, 0.55);
const vec2 WATER_CRUST_WEIGHTS = vec2(0.8, 0.25);
const float WATER_CRUST_EROSION = 0.25;
// Units of the phase noise per tile.
const float WATER_PHASE_NOISE_SCALE = 4.0;

// A surface whose normal has a smaller y than this also gets the two side projections of a triplanar mapping.
const float WATER_TRIPLANAR_NORMAL_Y = 0.85;
// The normal's components below which each projection has no weight.
const vec3 WATER_TRIPLANAR_THRESHOLDS = vec3(0.53, 0.4, 0.53);
// Stretches the side projections vertically into streaks.
const vec2 WATER_STREAK_SCALE = vec2(1.0, 0.25);

// The ripples have their full strength from 1 / this tiles per second.
const float WATER_INVERSE_FULL_SPEED = 5.0;
// The ripples are entirely lost to mipmapping at 1 / this tiles per pixel.
const float WATER_INVERSE_BLUR_FOOTPRINT = 10.0;

// A ring's half width is a minimum in meters plus a fraction of its radius. Its slope advances by this many radians per half width.
const float WATER_RING_MIN_HALF_WIDTH = 0.06;
const float WATER_RING_RELATIVE_HALF_WIDTH = 0.25;
const float WATER_RING_FREQUENCY = 9.0;
// Keeps the center of a ring from dividing by zero, in world units.
const float WATER_RING_MIN_DISTANCE = 1e-15;

// The pattern on one plane. Both members have a mean of zero.
struct WaterPattern {
    vec2 slope;
    float foam;
};

struct RippleSample {
    // The gradient of the height, in the surface's plane.
    vec3 slope;
    // The foam's threshold pattern, from 0 to 1.
    float foamPattern;
    // The fraction of the ripples that is too small to resolve at this distance.
    float blur;
};

// One flowing octave, minus the texture's mean.
vec4 sampleWaterOctave(vec2 uv, vec2 displacement, float phase) {
    FlowLayers layers = computeFlowLayers(uv, displacement, phase);
    vec4 first = texture2D(waterPatternTexture, layers.firstUv);
    vec4 second = texture2D(waterPatternTexture, layers.secondUv);
    return blendFlowLayers(first, second, vec4(0.5), computeFlowWeight(phase)) - 0.5;
}

// `uv` and `displacement` are in tiles. The phase offset is compensated, so that it does not distort the pattern.
WaterPattern sampleWaterPattern(vec2 uv, vec2 displacement, float phaseOffset) {
    float phase = getFlowParameters().phase + phaseOffset;
    vec2 origin = uv + displacement * phaseOffset;
    vec4 coarse = sampleWaterOctave(origin, displacement, phase);
    vec4 fine = sampleWaterOctave(WATER_FINE_OCTAVE_TRANSFORM * origin, WATER_FINE_OCTAVE_TRANSFORM * displacement, phase + WATER_FINE_OCTAVE_PHASE);
    float foam = dot(WATER_FOAM_WEIGHTS, vec2(coarse.b, fine.b));
#ifndef WATER_PLAIN
    float crust = dot(WATER_CRUST_WEIGHTS, vec2(coarse.a, fine.a)) - WATER_CRUST_EROSION * fine.b;
    foam = mix(foam, crust, getWaterFoam().crust);
#endif
    // A gradient transforms by the transpose.
    return WaterPattern(coarse.rg + WATER_FINE_SLOPE_WEIGHT * (fine.rg * WATER_FINE_OCTAVE_TRANSFORM), foam);
}

// The slope along x and z of the rings from addRipple. WebGL1 requires the loop to have a constant bound.
vec2 computeRingSlope(vec2 position) {
    vec2 slope = vec2(0.0);
    for (int i = 0; i < int(WATER_MAX_RING_COUNT); i++) {
        if (float(i) >= getWaterRipples().ringCount) break;
        RippleRing ring = unpackRippleRing(waterRings[i]);
        vec2 radial = position - ring.center;
        float centerDistance = length(radial) + WATER_RING_MIN_DISTANCE;
        float minHalfWidth = WATER_RING_MIN_HALF_WIDTH * getWaterRipples().unitsPerMeter;
        float x = (centerDistance - ring.radius) / (minHalfWidth + WATER_RING_RELATIVE_HALF_WIDTH * ring.radius);
        float envelope = max(1.0 - x * x, 0.0);
        slope += radial * (ring.amplitude * envelope * envelope * sin(WATER_RING_FREQUENCY * x) / centerDistance);
    }
    return slope;
}

// `velocity` is the field's, as a world vector. This takes derivatives.
RippleSample sampleRipples(vec3 position, vec3 normal, vec3 velocity, float fieldPhaseOffset) {
    WaterRipples ripples = getWaterRipples();
    FlowParameters flow = getFlowParameters();
    vec3 tilePosition = position * ripples.tilesPerUnit + ripples.patternOrigin;
    vec3 tileVelocity = velocity * flow.speed * ripples.tilesPerUnit;
    vec3 displacement = tileVelocity * flow.cycle;
    float phaseOffset = fieldPhaseOffset + computeFlowPhaseNoise(WATER_PHASE_NOISE_SCALE * tilePosition);

    WaterPattern top = sampleWaterPattern(tilePosition.xz, displacement.xz, phaseOffset);
    vec3 slope = vec3(top.slope.x, 0.0, top.slope.y);
    float foam = top.foam;
    if (abs(normal.y) < WATER_TRIPLANAR_NORMAL_Y) {
        // Weights of unit length keep the variance constant.
        vec3 weights = normalize(max(abs(normal) - WATER_TRIPLANAR_THRESHOLDS, 0.0));
        WaterPattern side = sampleWaterPattern(tilePosition.zy * WATER_STREAK_SCALE, displacement.zy * WATER_STREAK_SCALE, phaseOffset);
        WaterPattern front = sampleWaterPattern(tilePosition.xy * WATER_STREAK_SCALE, displacement.xy * WATER_STREAK_SCALE, phaseOffset);
        slope = slope * weights.y + vec3(0.0, side.slope.yx) * weights.x + vec3(front.slope, 0.0) * weights.z;
        foam = foam * weights.y + side.foam * weights.x + front.foam * weights.z;
    }

    slope *= ripples.rippleStrength * mix(ripples.calm, 1.0, min(WATER_INVERSE_FULL_SPEED * length(tileVelocity), 1.0));
    if (ripples.ringCount > 0.0) slope.xz += computeRingSlope(position.xz);
    float blur = min(WATER_INVERSE_BLUR_FOOTPRINT * length(fwidth(tilePosition)), 1.0);
    return RippleSample(slope - normal * dot(slope, normal), clamp(foam + 0.5, 0.0, 1.0), blur);
}
