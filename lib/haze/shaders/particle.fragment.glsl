// A sprite is shaped by its alpha times its brightness, as under additive blending. With SPRITE_ALPHA_ONLY its brightness is ignored.
void main() {
    vec4 sprite = texture2D(diffuseSampler, vUV);
    float depth = getMaskFragmentDepth();
    float intensity = sprite.a * clamp(vColor.a, 0.0, 1.0) * getNearPlaneFade(depth);
#ifndef SPRITE_ALPHA_ONLY
    intensity *= max(sprite.r, max(sprite.g, sprite.b));
#endif
    gl_FragColor = shadeEmitterFragment(EmitterFragment(vUV, depth, depth, intensity, vec2(0.0), 0.0));
}
