// Copies the input of a post-process.
@fragment fn main(input: FragmentInputs) -> FragmentOutputs {
    fragmentOutputs.color = textureSampleLevel(textureSampler, textureSamplerSampler, getChainInputUv(), 0.0);
}
