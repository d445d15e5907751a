// Stretches the square from -1 to 1 over the screen bounds of one shockwave.
@vertex fn main(input: VertexInputs) -> FragmentInputs {
    vertexOutputs.vCenter = vertexInputs.center;
    vertexOutputs.vRadius = vertexInputs.radius;
    vertexOutputs.vHalfWidth = vertexInputs.halfWidth;
    vertexOutputs.vMaxShift = vertexInputs.maxShift;
    vertexOutputs.vBlurRadius = vertexInputs.blurRadius;
    vertexOutputs.vIsRing = vertexInputs.isRing;
    let uv = mix(vertexInputs.minCorner, vertexInputs.maxCorner, vertexInputs.position * 0.5 + 0.5);
    vertexOutputs.position = vec4f(uv * 2.0 - 1.0, 0.0, 1.0);
}
