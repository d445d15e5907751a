// Calls the effect with the center of the pixel of the copied target that this fragment shows.
@fragment fn main(input: FragmentInputs) -> FragmentOutputs {
#ifdef FULL_SCREEN
    fragmentOutputs.color = computeEffectColor(floor(getChainInputPosition() / getFramebuffer().texelSize) + 0.5);
#else
    fragmentOutputs.color = computeEffectColor(fragmentInputs.position.xy);
#endif
}
