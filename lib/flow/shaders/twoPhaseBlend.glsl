// Two-phase flow mapping (Vlachos, "Water Flow in Portal 2", 2010) with a variance-preserving blend (Heitz and Neyret, 2018).
// Two layers of a texture move with the flow, half a cycle apart. A `phase` counts cycles.

struct FlowLayers {
    vec2 firstUv;
    vec2 secondUv;
};

// `displacement` is the distance that the flow covers in one cycle, in the units of `uv`. Each layer is undistorted when its weight is 1,
// and jumps to another part of the texture when its weight is 0.
FlowLayers computeFlowLayers(vec2 uv, vec2 displacement, float phase) {
    vec2 cycles = vec2(phase, phase + 0.5);
    vec2 cycleIndices = floor(cycles);
    vec2 ages = cycles - cycleIndices - 0.5;
    return FlowLayers(
        uv - displacement * ages.x + fract(FLOW_LAYER_JUMP * cycleIndices.x),
        uv - displacement * ages.y + fract(FLOW_LAYER_JUMP * cycleIndices.y + FLOW_SECOND_LAYER_OFFSET));
}

// The weight of the first layer, a triangle wave from 0 to 1.
float computeFlowWeight(float phase) {
    return 1.0 - abs(2.0 * fract(phase) - 1.0);
}

// A cross-fade that keeps the contrast constant. `mean` is the texture's average.
vec4 blendFlowLayers(vec4 first, vec4 second, vec4 mean, float weight) {
    vec2 weights = normalize(vec2(weight, 1.0 - weight));
    return mean + (first - mean) * weights.x + (second - mean) * weights.y;
}

// The same for a texture whose average is unknown. An uncorrelated `third` sample takes a negative weight, so that both the weights and
// their squares sum to 1. Its weight is 0 whenever either layer's is.
vec4 blendFlowLayersWithoutMean(vec4 first, vec4 second, vec4 third, float weight) {
    return mix(third, mix(second, first, weight), 1.0 / (1.0 - weight + weight * weight));
}
