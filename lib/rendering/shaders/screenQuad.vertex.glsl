// Stretches the square from -1 to 1 over a rectangle of the viewport.
void main() {
    QuadRect rect = getQuadRect();
    vUV = mix(rect.minCorner, rect.maxCorner, position * 0.5 + 0.5);
    gl_Position = vec4(vUV * 2.0 - 1.0, 0.0, 1.0);
}
