// Stretches the square from -1 to 1 over the screen bounds of one shockwave.
void main() {
    vCenter = center;
    vRadius = radius;
    vHalfWidth = halfWidth;
    vMaxShift = maxShift;
    vBlurRadius = blurRadius;
    vIsRing = isRing;
    gl_Position = vec4(mix(minCorner, maxCorner, position * 0.5 + 0.5) * 2.0 - 1.0, 0.0, 1.0);
}
