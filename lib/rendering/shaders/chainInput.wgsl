// The position of this fragment in the input of a post-process, from 0 to 1 and from the bottom left.
fn getChainInputPosition() -> vec2f {
    let chainInput = getChainInput();
    return mix(chainInput.minCorner, chainInput.maxCorner, fragmentInputs.vUV);
}

// The texture coordinates of that position.
fn getChainInputUv() -> vec2f {
    let uv = getChainInputPosition();
    return vec2f(uv.x, select(uv.y, 1.0 - uv.y, getChainInput().isTopDown));
}
