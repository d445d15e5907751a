// Two-phase flow mapping (Vlachos, "Water Flow in Portal 2", 2010) with a variance-preserving blend (Heitz and Neyret, 2018).
// Two layers of a texture move with the flow, half a cycle apart. A `phase` counts cycles.

struct FlowLayers {
    firstUv: vec2f,
    secondUv: vec2f,
}

// `displacement` is the distance that the flow covers in one cycle, in the units of `uv`. Each layer is undistorted when its weight is 1,
// and jumps to another part of the texture when its weight is 0.
fn computeFlowLayers(uv: vec2f, displacement: vec2f, phase: f32) -> FlowLayers {
    let cycles = vec2f(phase, phase + 0.5);
    let cycleIndices = floor(cycles);
    let ages = cycles - cycleIndices - 0.5;
    return FlowLayers(
        uv - displacement * ages.x + fract(FLOW_LAYER_JUMP * cycleIndices.x),
        uv - displacement * ages.y + fract(FLOW_LAYER_JUMP * cycleIndices.y + FLOW_SECOND_LAYER_OFFSET));
}

// The weight of the first layer, a triangle wave from 0 to 1.
fn computeFlowWeight(phase: f32) -> f32 {
    return 1.0 - abs(2.0 * fract(phase) - 1.0);
}

// A cross-fade that keeps the contrast constant. `mean` is the texture's average.
fn blendFlowLayers(first: vec4f, second: vec4f, mean: vec4f, weight: f32) -> vec4f {
    let weights = normalize(vec2f(weight, 1.0 - weight));
    return mean + (first - mean) * weights.x + (second - mean) * weights.y;
}

// The same for a texture whose average is unknown. An uncorrelated `third` sample takes a negative weight, so that both the weights and
// their squares sum to 1. Its weight is 0 whenever either layer's is.
fn blendFlowLayersWithoutMean(first: vec4f, second: vec4f, third: vec4f, weight: f32) -> vec4f {
    return mix(third, mix(second, first, weight), 1.0 / (1.0 - weight + weight * weight));
}
