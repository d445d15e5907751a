// Runs in the main function of Babylon's vertex shader, after skinning, morphing and instancing.
#pragma inject CUSTOM_VERTEX_MAIN_END
vFlowPosition = getAnchoredPosition(finalWorld, positionUpdated, getFlowParameters().anchor);
vFlowFieldUv = getFlowFieldUv(vFlowPosition, uvUpdated, getFlowParameters());
