// Applies an emitter's textures, its noise and the scene's depth to one fragment.

// Keeps a degenerate UV mapping from dividing by zero.
const MIN_UV_AXIS_LENGTH = 1e-18;

struct EmitterFragment {
    uv: vec2f,
    // The depth at which the ray enters the emitter, and the depth at which the noise is sampled.
    entryDepth: f32,
    noiseDepth: f32,
    // Scales the shift and the blur, from 0 to 1.
    intensity: f32,
    // A screen-space shift of length at most 1, and the degree from 0 to 1 to which it replaces the noise.
    direction: vec2f,
    directionWeight: f32,
}

// Converts the red and green of a vector map to components from -1 to 1. The bytes 127 and 128 both mean zero.
fn decodeVectorMap(color: vec2f) -> vec2f {
    return sign(color - 0.5) * max(abs(color * 255.0 - 127.5) - 0.5, vec2f(0.0)) / 127.0;
}

// Rotates `vector` from UV space to the screen, so that it turns with its mesh or particle. The result has a length of at most 1.
fn rotateUvVectorToScreen(vector: vec2f, uv: vec2f) -> vec2f {
    let uvPerX = dpdx(uv) / (uniforms.maskTexelSize.x * getCamera().aspectRatio);
    let uvPerY = dpdy(uv) / uniforms.maskTexelSize.y;
    // The columns of the Jacobian's adjugate are the screen directions in which u and v increase, up to the determinant's sign.
    let axisU = vec2f(uvPerY.y, -uvPerX.y);
    let axisV = vec2f(-uvPerY.x, uvPerX.x);
    var rotated = axisU * vector.x / max(length(axisU), MIN_UV_AXIS_LENGTH) + axisV * vector.y / max(length(axisV), MIN_UV_AXIS_LENGTH);
    rotated *= sign(axisU.x * axisV.y - axisU.y * axisV.x);
    return rotated / max(length(rotated), 1.0);
}

// Returns the fragment's contribution to the mask.
fn shadeEmitterFragment(fragment: EmitterFragment) -> vec4f {
    var intensity = fragment.intensity;
    var direction = fragment.direction;
    var directionWeight = fragment.directionWeight;
#ifdef MASK_TEXTURE
    let maskTexel = textureSample(maskTexture, maskTextureSampler, (uniforms.maskTextureMatrix * vec4f(fragment.uv, 1.0, 0.0)).xy);
    intensity *= maskTexel.r * maskTexel.a;
#endif
#ifdef VECTOR_MAP
    let mapUv = (uniforms.vectorMapMatrix * vec4f(fragment.uv, 1.0, 0.0)).xy;
    let mapTexel = textureSample(vectorMap, vectorMapSampler, mapUv);
    direction = rotateUvVectorToScreen(decodeVectorMap(mapTexel.rg), mapUv);
    directionWeight = 1.0;
    intensity *= mapTexel.a;
#endif
    if (intensity <= 0.0) {
        return vec4f(0.0);
    }

    intensity *= getContactAttenuation(loadNearestMaskSceneDepth(), fragment.entryDepth);
    if (directionWeight < 1.0) {
        direction = mix(sampleEmitterNoise(fragment.noiseDepth), direction, directionWeight);
    }
    let emitter = getEmitter();
    return encodeMask(direction * emitter.maxShift * intensity, emitter.blurRadius * intensity, fragment.entryDepth);
}
