// A flow field on a surface of any slope, scale and tiling. Positions are relative to an anchor at the camera: far from the origin the
// precision of a float is coarser than a pixel, and the screen derivatives of a plain world position would be noise.

// A normal with a lower y than this is that of a surface seen from below, and is flipped.
const float FLOW_MIN_NORMAL_Y = -0.7;
// Keeps a degenerate triangle or UV mapping from dividing by zero.
const float FLOW_MIN_LENGTH_SQUARED = 1e-36;
// The phase noise's amplitude in cycles. At this value, an artifact that occurs twice per cycle averages out over space.
const float FLOW_NOISE_AMPLITUDE = 0.19;
// Its two wave vectors, in wavelengths per period, and the second wave's modulation of the first, in radians.
const vec3 FLOW_NOISE_CARRIER = vec3(13.0, 9.0, 5.0);
const vec3 FLOW_NOISE_MODULATOR = vec3(-6.0, 7.0, 11.0);
const float FLOW_NOISE_MODULATION = 2.0;

struct FlowTexel {
    // In world units per second, along the field's u and v.
    vec2 velocity;
    float foam;
    // In cycles.
    float phaseOffset;
};

FlowTexel decodeFlowTexel(vec4 texel) {
    return FlowTexel(texel.rg, texel.b, texel.a);
}

// The world position of `localPosition` minus `anchor`. The two large terms cancel first.
vec3 getAnchoredPosition(mat4 worldMatrix, vec3 localPosition, vec3 anchor) {
    return (worldMatrix * vec4(localPosition, 0.0)).xyz + (worldMatrix[3].xyz - anchor);
}

vec2 getFlowBoundsUv(vec3 position, FlowParameters parameters) {
    return position.xz * parameters.boundsScale + parameters.boundsOffset;
}

// Where to sample the field: by the position if it has bounds, and otherwise by the mesh's UVs.
vec2 getFlowFieldUv(vec3 position, vec2 meshUv, FlowParameters parameters) {
    vec2 uv = meshUv;
#ifdef FLOW_GLTF_UVS
    if (parameters.flipsVOnGltfMeshes) uv.y = 1.0 - uv.y;
#endif
    return parameters.hasBounds ? getFlowBoundsUv(position, parameters) : uv;
}

// Converts the velocity of a field with bounds to a world vector. It is rotated into the surface and keeps its speed, so water that
// runs over an edge continues down the wall.
vec3 tiltFlowVelocity(vec2 velocity, vec3 normal) {
    vec3 halfVector = (normal.y < FLOW_MIN_NORMAL_Y ? -normal : normal) + vec3(0.0, 1.0, 0.0);
    return vec3(velocity.x, 0.0, velocity.y) - halfVector * dot(halfVector.xz, velocity) / halfVector.y;
}

// The same for a field that follows the mesh's UVs. The last four parameters are screen derivatives.
vec3 orientFlowVelocityByUvs(vec2 velocity, vec3 positionPerX, vec3 positionPerY, vec2 uvPerX, vec2 uvPerY) {
    vec3 tangent = positionPerX * uvPerY.y - positionPerY * uvPerX.y;
    vec3 bitangent = positionPerY * uvPerX.x - positionPerX * uvPerY.x;
    vec2 scaled = velocity * inversesqrt(max(vec2(dot(tangent, tangent), dot(bitangent, bitangent)), FLOW_MIN_LENGTH_SQUARED));
    return (tangent * scaled.x + bitangent * scaled.y) * sign(uvPerX.x * uvPerY.y - uvPerX.y * uvPerY.x);
}

// A smooth offset in cycles, which keeps the whole surface from cross-fading at the same time.
float computeFlowPhaseNoise(vec3 position) {
    vec3 angles = position * FLOW_NOISE_FREQUENCY;
    return FLOW_NOISE_AMPLITUDE * sin(dot(angles, FLOW_NOISE_CARRIER) + FLOW_NOISE_MODULATION * sin(dot(angles, FLOW_NOISE_MODULATOR)));
}
