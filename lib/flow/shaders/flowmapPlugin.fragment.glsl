// Runs at the start of the main function of Babylon's fragment shader, and defines `flowSample` for the texture samples that follow.
#pragma inject CUSTOM_FRAGMENT_MAIN_BEGIN
#ifdef NORMAL
vec3 flowNormal = normalize(vNormalW);
#else
// A mesh without normals is taken to face the camera, which is at the anchor.
vec3 flowNormal = normalize(cross(dFdx(vFlowPosition), dFdy(vFlowPosition)));
flowNormal = faceforward(flowNormal, vFlowPosition, flowNormal);
#endif
FlowTexel flowTexel = decodeFlowTexel(texture2D(flowFieldTexture, vFlowFieldUv));
FlowSample flowSample = evaluateSurfaceFlow(flowTexel, vFlowPosition, vFlowFieldUv, flowNormal, getFlowParameters());
