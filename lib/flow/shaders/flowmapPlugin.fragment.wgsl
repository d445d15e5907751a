// Runs at the start of the main function of Babylon's fragment shader, and defines `flowSample` for the texture samples that follow.
#pragma inject CUSTOM_FRAGMENT_MAIN_BEGIN
#ifdef NORMAL
let flowNormal = normalize(fragmentInputs.vNormalW);
#else
// A mesh without normals is taken to face the camera, which is at the anchor.
var flowNormal = normalize(cross(dpdx(fragmentInputs.vFlowPosition), dpdy(fragmentInputs.vFlowPosition)));
flowNormal = faceForward(flowNormal, fragmentInputs.vFlowPosition, flowNormal);
#endif
let flowTexel = decodeFlowTexel(textureSample(flowFieldTexture, flowFieldTextureSampler, fragmentInputs.vFlowFieldUv));
let flowSample = evaluateSurfaceFlow(flowTexel, fragmentInputs.vFlowPosition, fragmentInputs.vFlowFieldUv, flowNormal, getFlowParameters());
