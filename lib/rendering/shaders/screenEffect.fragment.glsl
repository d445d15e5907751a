// Calls the effect with the center of the pixel of the copied target that this fragment shows.
void main() {
#ifdef FULL_SCREEN
    gl_FragColor = computeEffectColor(floor(getChainInputPosition() / getFramebuffer().texelSize) + 0.5);
#else
    gl_FragColor = computeEffectColor(gl_FragCoord.xy);
#endif
}
