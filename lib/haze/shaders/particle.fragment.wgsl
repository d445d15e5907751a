// A sprite is shaped by its alpha times its brightness, as under additive blending. With SPRITE_ALPHA_ONLY its brightness is ignored.
@fragment fn main(input: FragmentInputs) -> FragmentOutputs {
    let sprite = textureSample(diffuseSampler, diffuseSamplerSampler, fragmentInputs.vUV);
    let depth = getMaskFragmentDepth();
    var intensity = sprite.a * clamp(fragmentInputs.vColor.a, 0.0, 1.0) * getNearPlaneFade(depth);
#ifndef SPRITE_ALPHA_ONLY
    intensity *= max(sprite.r, max(sprite.g, sprite.b));
#endif
    fragmentOutputs.color = shadeEmitterFragment(EmitterFragment(fragmentInputs.vUV, depth, depth, intensity, vec2f(0.0), 0.0));
}
