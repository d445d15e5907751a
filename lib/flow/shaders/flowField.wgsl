// A flow field on a surface of any slope, scale and tiling. Positions are relative to an anchor at the camera: far from the origin the
// precision of a float is coarser than a pixel, and the screen derivatives of a plain world position would be noise.

// A normal with a lower y than this is that of a surface seen from below, and is flipped.
const FLOW_MIN_NORMAL_Y = -0.7;
// Keeps a degenerate triangle or UV mapping from dividing by zero.
const FLOW_MIN_LENGTH_SQUARED = 1e-36;
// The phase noise's amplitude in cycles. At this value, an artifact that occurs twice per cycle averages out over space.
const FLOW_NOISE_AMPLITUDE = 0.19;
// Its two wave vectors, in wavelengths per period, and the second wave's modulation of the first, in radians.
const FLOW_NOISE_CARRIER = vec3f(13.0, 9.0, 5.0);
const FLOW_NOISE_MODULATOR = vec3f(-6.0, 7.0, 11.0);
const FLOW_NOISE_MODULATION = 2.0;

struct FlowTexel {
    // In world units per second, along the field's u and v.
    velocity: vec2f,
    foam: f32,
    // In cycles.
    phaseOffset: f32,
}

fn decodeFlowTexel(texel: vec4f) -> FlowTexel {
    return FlowTexel(texel.rg, texel.b, texel.a);
}

// The world position of `localPosition` minus `anchor`. The two large terms cancel first.
fn getAnchoredPosition(worldMatrix: mat4x4f, localPosition: vec3f, anchor: vec3f) -> vec3f {
    return (worldMatrix * vec4f(localPosition, 0.0)).xyz + (worldMatrix[3].xyz - anchor);
}

fn getFlowBoundsUv(position: vec3f, parameters: FlowParameters) -> vec2f {
    return position.xz * parameters.boundsScale + parameters.boundsOffset;
}

// Where to sample the field: by the position if it has bounds, and otherwise by the mesh's UVs.
fn getFlowFieldUv(position: vec3f, meshUv: vec2f, parameters: FlowParameters) -> vec2f {
    var uv = meshUv;
#ifdef FLOW_GLTF_UVS
    uv.y = select(uv.y, 1.0 - uv.y, parameters.flipsVOnGltfMeshes);
#endif
    return select(uv, getFlowBoundsUv(position, parameters), parameters.hasBounds);
}

// Converts the velocity of a field with bounds to a world vector. It is rotated into the surface and keeps its speed, so water that
// runs over an edge continues down the wall.
fn tiltFlowVelocity(velocity: vec2f, normal: vec3f) -> vec3f {
    let halfVector = select(normal, -normal, normal.y < FLOW_MIN_NORMAL_Y) + vec3f(0.0, 1.0, 0.0);
    return vec3f(velocity.x, 0.0, velocity.y) - halfVector * dot(halfVector.xz, velocity) / halfVector.y;
}

// The same for a field that follows the mesh's UVs. The last four parameters are screen derivatives.
fn orientFlowVelocityByUvs(velocity: vec2f, positionPerX: vec3f, positionPerY: vec3f, uvPerX: vec2f, uvPerY: vec2f) -> vec3f {
    let tangent = positionPerX * uvPerY.y - positionPerY * uvPerX.y;
    let bitangent = positionPerY * uvPerX.x - positionPerX * uvPerY.x;
    let scaled = velocity * inverseSqrt(max(vec2f(dot(tangent, tangent), dot(bitangent, bitangent)), vec2f(FLOW_MIN_LENGTH_SQUARED)));
    return (tangent * scaled.x + bitangent * scaled.y) * sign(uvPerX.x * uvPerY.y - uvPerX.y * uvPerY.x);
}

// A smooth offset in cycles, which keeps the whole surface from cross-fading at the same time.
fn computeFlowPhaseNoise(position: vec3f) -> f32 {
    let angles = position * FLOW_NOISE_FREQUENCY;
    return FLOW_NOISE_AMPLITUDE * sin(dot(angles, FLOW_NOISE_CARRIER) + FLOW_NOISE_MODULATION * sin(dot(angles, FLOW_NOISE_MODULATOR)));
}
