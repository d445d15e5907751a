// Applies an emitter's textures, its noise and the scene's depth to one fragment.

// Keeps a degenerate UV mapping from dividing by zero.
const float MIN_UV_AXIS_LENGTH = 1e-18;

struct EmitterFragment {
    vec2 uv;
    // The depth at which the ray enters the emitter, and the depth at which the noise is sampled.
    float entryDepth;
    float noiseDepth;
    // Scales the shift and the blur, from 0 to 1.
    float intensity;
    // A screen-space shift of length at most 1, and the degree from 0 to 1 to which it replaces the noise.
    vec2 direction;
    float directionWeight;
};

// Converts the red and green of a vector map to components from -1 to 1. The bytes 127 and 128 both mean zero.
vec2 decodeVectorMap(vec2 color) {
    return sign(color - 0.5) * max(abs(color * 255.0 - 127.5) - 0.5, 0.0) / 127.0;
}

// Rotates `vector` from UV space to the screen, so that it turns with its mesh or particle. The result has a length of at most 1.
vec2 rotateUvVectorToScreen(vec2 vector, vec2 uv) {
    vec2 uvPerX = dFdx(uv) / (maskTexelSize.x * getCamera().aspectRatio);
    vec2 uvPerY = dFdy(uv) / maskTexelSize.y;
    // The columns of the Jacobian's adjugate are the screen directions in which u and v increase, up to the determinant's sign.
    vec2 axisU = vec2(uvPerY.y, -uvPerX.y);
    vec2 axisV = vec2(-uvPerY.x, uvPerX.x);
    vec2 rotated = axisU * vector.x / max(length(axisU), MIN_UV_AXIS_LENGTH) + axisV * vector.y / max(length(axisV), MIN_UV_AXIS_LENGTH);
    rotated *= sign(axisU.x * axisV.y - axisU.y * axisV.x);
    return rotated / max(length(rotated), 1.0);
}

// Returns the fragment's contribution to the mask.
vec4 shadeEmitterFragment(EmitterFragment fragment) {
    float intensity = fragment.intensity;
    vec2 direction = fragment.direction;
    float directionWeight = fragment.directionWeight;
#ifdef MASK_TEXTURE
    vec4 maskTexel = texture2D(maskTexture, (maskTextureMatrix * vec4(fragment.uv, 1.0, 0.0)).xy);
    intensity *= maskTexel.r * maskTexel.a;
#endif
#ifdef VECTOR_MAP
    vec2 mapUv = (vectorMapMatrix * vec4(fragment.uv, 1.0, 0.0)).xy;
    vec4 mapTexel = texture2D(vectorMap, mapUv);
    direction = rotateUvVectorToScreen(decodeVectorMap(mapTexel.rg), mapUv);
    directionWeight = 1.0;
    intensity *= mapTexel.a;
#endif
    if (intensity <= 0.0) return vec4(0.0);

    intensity *= getContactAttenuation(loadNearestMaskSceneDepth(), fragment.entryDepth);
    if (directionWeight < 1.0) direction = mix(sampleEmitterNoise(fragment.noiseDepth), direction, directionWeight);
    Emitter emitter = getEmitter();
    return encodeMask(direction * emitter.maxShift * intensity, emitter.blurRadius * intensity, fragment.entryDepth);
}
