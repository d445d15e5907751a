// The emitter's noise where this fragment's ray reaches `depth`. Distant or strong haze gets a coarser octave.
vec2 sampleEmitterNoise(float depth) {
    Turbulence turbulence = getTurbulence();
    vec3 point = turbulence.origin + getPositionAtNdc(getMaskNdc(), depth) * turbulence.tilesPerUnit;
    float level = log2(getEmitter().minViewHeightsPerUnit / getViewHeightsPerUnit(depth));
    return sampleHazeNoise(point, turbulence.churnRotation, level);
}
