// The slope and the foam pattern of the water surface. Positions are relative to the anchor. The pattern is mapped in world space, so it
// has one size everywhere and is continuous across meshes. Its texture holds the slope in red and green, foam in blue and crust in alpha.

// The triplanar branch samples with implicit derivatives. Where it diverges, the samples that it adds have no weight.
#define DISABLE_UNIFORMITY_ANALYSIS

// Rotates and scales the coarse octave to the fine one. The entries are multiples of 1/8, so both octaves repeat together.
const WATER_FINE_OCTAVE_TRANSFORM = mat2x2f(2.375, 1.125, -1.125, 2.375);
// The fine octave cross-fades this many cycles after the coarse one.
const WATER_FINE_OCTAVE_PHASE = 0.25;
const WATER_FINE_SLOPE_WEIGHT = 0.3;
// The weights of the coarse and the fine octave in the foam, and in the crust. The crust is also eroded by the fine foam.
const WATER_FOAM_WEIGHTS = vec2f(0.5, 0.55);
const WATER_CRUST_WEIGHTS = vec2f(0.8, 0.25);
const WATER_CRUST_EROSION = 0.25;
// Units of the phase noise per tile.
const WATER_PHASE_NOISE_SCALE = 4.0;

// A surface whose normal has a smaller y than this also gets the two side projections of a triplanar mapping.
const WATER_TRIPLANAR_NORMAL_Y = 0.85;
// The normal's components below which each projection has no weight.
const WATER_TRIPLANAR_THRESHOLDS = vec3f(0.53, 0.4, 0.53);
// Stretches the side projections vertically into streaks.
const WATER_STREAK_SCALE = vec2f(1.0, 0.25);

// The ripples have their full strength from 1 / this tiles per second.
const WATER_INVERSE_FULL_SPEED = 5.0;
// The ripples are entirely lost to mipmapping at 1 / this tiles per pixel.
const WATER_INVERSE_BLUR_FOOTPRINT = 10.0;

// A ring's half width is a minimum in meters plus a fraction of its radius. Its slope advances by this many radians per half width.
const WATER_RING_MIN_HALF_WIDTH = 0.06;
const WATER_RING_RELATIVE_HALF_WIDTH = 0.25;
const WATER_RING_FREQUENCY = 9.0;
// Keeps the center of a ring from dividing by zero, in world units.
const WATER_RING_MIN_DISTANCE = 1e-15;

// The pattern on one plane. Both members have a mean of zero.
struct WaterPattern {
    slope: vec2f,
    foam: f32,
}

struct RippleSample {
    // The gradient of the height, in the surface's plane.
    slope: vec3f,
    // The foam's threshold pattern, from 0 to 1.
    foamPattern: f32,
    // The fraction of the ripples that is too small to resolve at this distance.
    blur: f32,
}

// One flowing octave, minus the texture's mean.
fn sampleWaterOctave(uv: vec2f, displacement: vec2f, phase: f32) -> vec4f {
    let layers = computeFlowLayers(uv, displacement, phase);
    let first = textureSample(waterPatternTexture, waterPatternTextureSampler, layers.firstUv);
    let second = textureSample(waterPatternTexture, waterPatternTextureSampler, layers.secondUv);
    return blendFlowLayers(first, second, vec4f(0.5), computeFlowWeight(phase)) - 0.5;
}

// `uv` and `displacement` are in tiles. The phase offset is compensated, so that it does not distort the pattern.
fn sampleWaterPattern(uv: vec2f, displacement: vec2f, phaseOffset: f32) -> WaterPattern {
    let phase = getFlowParameters().phase + phaseOffset;
    let origin = uv + displacement * phaseOffset;
    let coarse = sampleWaterOctave(origin, displacement, phase);
    let fine = sampleWaterOctave(WATER_FINE_OCTAVE_TRANSFORM * origin, WATER_FINE_OCTAVE_TRANSFORM * displacement, phase + WATER_FINE_OCTAVE_PHASE);
    var foam = dot(WATER_FOAM_WEIGHTS, vec2f(coarse.b, fine.b));
#ifndef WATER_PLAIN
    let crust = dot(WATER_CRUST_WEIGHTS, vec2f(coarse.a, fine.a)) - WATER_CRUST_EROSION * fine.b;
    foam = mix(foam, crust, getWaterFoam().crust);
#endif
    // A gradient transforms by the transpose.
    return WaterPattern(coarse.rg + WATER_FINE_SLOPE_WEIGHT * (fine.rg * WATER_FINE_OCTAVE_TRANSFORM), foam);
}

// The slope along x and z of the rings from addRipple.
fn computeRingSlope(position: vec2f) -> vec2f {
    var slope = vec2f(0.0);
    for (var i = 0; i < i32(getWaterRipples().ringCount); i++) {
        let ring = unpackRippleRing(uniforms.waterRings[i]);
        let radial = position - ring.center;
        let centerDistance = length(radial) + WATER_RING_MIN_DISTANCE;
        let minHalfWidth = WATER_RING_MIN_HALF_WIDTH * getWaterRipples().unitsPerMeter;
        let x = (centerDistance - ring.radius) / (minHalfWidth + WATER_RING_RELATIVE_HALF_WIDTH * ring.radius);
        let envelope = max(1.0 - x * x, 0.0);
        slope += radial * (ring.amplitude * envelope * envelope * sin(WATER_RING_FREQUENCY * x) / centerDistance);
    }
    return slope;
}

// `velocity` is the field's, as a world vector. This takes derivatives.
fn sampleRipples(position: vec3f, normal: vec3f, velocity: vec3f, fieldPhaseOffset: f32) -> RippleSample {
    let ripples = getWaterRipples();
    let flow = getFlowParameters();
    let tilePosition = position * ripples.tilesPerUnit + ripples.patternOrigin;
    let tileVelocity = velocity * flow.speed * ripples.tilesPerUnit;
    let displacement = tileVelocity * flow.cycle;
    let phaseOffset = fieldPhaseOffset + computeFlowPhaseNoise(WATER_PHASE_NOISE_SCALE * tilePosition);

    let top = sampleWaterPattern(tilePosition.xz, displacement.xz, phaseOffset);
    var slope = vec3f(top.slope.x, 0.0, top.slope.y);
    var foam = top.foam;
    if (abs(normal.y) < WATER_TRIPLANAR_NORMAL_Y) {
        // Weights of unit length keep the variance constant.
        let weights = normalize(max(abs(normal) - WATER_TRIPLANAR_THRESHOLDS, vec3f(0.0)));
        let side = sampleWaterPattern(tilePosition.zy * WATER_STREAK_SCALE, displacement.zy * WATER_STREAK_SCALE, phaseOffset);
        let front = sampleWaterPattern(tilePosition.xy * WATER_STREAK_SCALE, displacement.xy * WATER_STREAK_SCALE, phaseOffset);
        slope = slope * weights.y + vec3f(0.0, side.slope.yx) * weights.x + vec3f(front.slope, 0.0) * weights.z;
        foam = foam * weights.y + side.foam * weights.x + front.foam * weights.z;
    }

    slope *= ripples.rippleStrength * mix(ripples.calm, 1.0, min(WATER_INVERSE_FULL_SPEED * length(tileVelocity), 1.0));
    if (ripples.ringCount > 0.0) {
        let ringSlope = computeRingSlope(position.xz);
        slope += vec3f(ringSlope.x, 0.0, ringSlope.y);
    }
    let blur = min(WATER_INVERSE_BLUR_FOOTPRINT * length(fwidth(tilePosition)), 1.0);
    return RippleSample(slope - normal * dot(slope, normal), saturate(foam + 0.5), blur);
}
