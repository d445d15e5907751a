// The position of this fragment in the input of a post-process, from 0 to 1 and from the bottom left.
vec2 getChainInputPosition() {
    ChainInput chainInput = getChainInput();
    return mix(chainInput.minCorner, chainInput.maxCorner, vUV);
}

// The texture coordinates of that position.
vec2 getChainInputUv() {
    vec2 uv = getChainInputPosition();
    return vec2(uv.x, getChainInput().isTopDown ? 1.0 - uv.y : uv.y);
}
