// The emitter's noise where this fragment's ray reaches `depth`. Distant or strong haze gets a coarser octave.
fn sampleEmitterNoise(depth: f32) -> vec2f {
    let turbulence = getTurbulence();
    let point = turbulence.origin + getPositionAtNdc(getMaskNdc(), depth) * turbulence.tilesPerUnit;
    let level = log2(getEmitter().minViewHeightsPerUnit / getViewHeightsPerUnit(depth));
    return sampleHazeNoise(point, turbulence.churnRotation, level);
}
