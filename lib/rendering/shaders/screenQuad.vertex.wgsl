// Stretches the square from -1 to 1 over a rectangle of the viewport.
@vertex fn main(input: VertexInputs) -> FragmentInputs {
    let rect = getQuadRect();
    vertexOutputs.vUV = mix(rect.minCorner, rect.maxCorner, vertexInputs.position * 0.5 + 0.5);
    vertexOutputs.position = vec4f(vertexOutputs.vUV * 2.0 - 1.0, 0.0, 1.0);
}
