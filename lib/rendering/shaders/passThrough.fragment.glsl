// Copies the input of a post-process.
void main() {
    gl_FragColor = texture2D(textureSampler, getChainInputUv());
}
