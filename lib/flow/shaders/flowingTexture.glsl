// Samples any texture so that it follows the flow. In still water the result equals a plain sample at `uv`.
vec4 sampleFlowingTexture(sampler2D image, vec2 uv, FlowSample flow, FlowTextureMode mode) {
    vec2 uvPerX = dFdx(uv);
    vec2 uvPerY = dFdy(uv);
    FlowLayers layers = computeFlowSampleLayers(flow, uv);

    // With mipmaps, coordinates that advance one tile per pixel select the last level, which is the mean. Without, this is a third layer.
    vec4 reference = texture2D(image, mode.hasMipmaps ? gl_FragCoord.xy : fract(layers.firstUv + FLOW_THIRD_LAYER_OFFSET));
    vec4 first = reference;
    vec4 second;
    if (mode.clampedAxes.x + mode.clampedAxes.y > 0.0) {
        // A clamped coordinate is wrapped here, which needs explicit gradients. Those are slow, and a loop of unknown length keeps the
        // compiler from executing them for every texture. It runs twice: for the second layer, then for the first.
        vec2 layerUv = layers.secondUv;
        for (float i = 0.0; i < 2.0 * max(mode.clampedAxes.x, mode.clampedAxes.y); i++) {
            second = first;
            first = textureGrad(image, layerUv - floor(layerUv) * mode.clampedAxes, uvPerX, uvPerY);
            layerUv = layers.firstUv;
        }
    } else {
        // A layer's jump selects a wrong mip level, but only where that layer's weight is zero.
        first = texture2D(image, layers.firstUv);
        second = texture2D(image, layers.secondUv);
    }
    vec4 value = mode.hasMipmaps ? blendFlowLayers(first, second, reference, flow.weight) : blendFlowLayersWithoutMean(first, second, reference, flow.weight);

    float motion = length(flow.velocity) * mode.inverseStillSpeed;
    if (motion < 1.0) {
        vec4 staticValue = textureGrad(image, uv, uvPerX, uvPerY);
        value = mode.hasMipmaps ? blendFlowLayers(value, staticValue, reference, motion) : mix(staticValue, value, motion);
    }
    // The blend can overshoot.
    return vec4(max(value.rgb, 0.0), clamp(value.a, 0.0, 1.0));
}
