// Samples any texture so that it follows the flow. In still water the result equals a plain sample at `uv`.
fn sampleFlowingTexture(image: texture_2d<f32>, imageSampler: sampler, uv: vec2f, flow: FlowSample, mode: FlowTextureMode) -> vec4f {
    let uvPerX = dpdx(uv);
    let uvPerY = dpdy(uv);
    let layers = computeFlowSampleLayers(flow, uv);

    // With mipmaps, coordinates that advance one tile per pixel select the last level, which is the mean. Without, this is a third layer.
    let referenceUv = select(fract(layers.firstUv + FLOW_THIRD_LAYER_OFFSET), fragmentInputs.position.xy, mode.hasMipmaps);
    let reference = textureSample(image, imageSampler, referenceUv);
    var first: vec4f;
    var second: vec4f;
    if (mode.clampedAxes.x + mode.clampedAxes.y > 0.0) {
        // A clamped coordinate is wrapped here, which needs explicit gradients. Those are slow, and a loop of unknown length keeps the
        // compiler from executing them for every texture. It runs twice: for the second layer, then for the first.
        var layerUv = layers.secondUv;
        for (var i = 0.0; i < 2.0 * max(mode.clampedAxes.x, mode.clampedAxes.y); i += 1.0) {
            second = first;
            first = textureSampleGrad(image, imageSampler, layerUv - floor(layerUv) * mode.clampedAxes, uvPerX, uvPerY);
            layerUv = layers.firstUv;
        }
    } else {
        // A layer's jump selects a wrong mip level, but only where that layer's weight is zero.
        first = textureSample(image, imageSampler, layers.firstUv);
        second = textureSample(image, imageSampler, layers.secondUv);
    }
    let valueWithoutMean = blendFlowLayersWithoutMean(first, second, reference, flow.weight);
    var value = select(valueWithoutMean, blendFlowLayers(first, second, reference, flow.weight), mode.hasMipmaps);

    let motion = length(flow.velocity) * mode.inverseStillSpeed;
    if (motion < 1.0) {
        let staticValue = textureSampleGrad(image, imageSampler, uv, uvPerX, uvPerY);
        value = select(mix(staticValue, value, motion), blendFlowLayers(value, staticValue, reference, motion), mode.hasMipmaps);
    }
    // The blend can overshoot.
    return vec4f(max(value.rgb, vec3f(0.0)), saturate(value.a));
}
