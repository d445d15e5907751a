// Runs in the main function of Babylon's vertex shader, after skinning, morphing and instancing.
#pragma inject CUSTOM_VERTEX_MAIN_END
vertexOutputs.vFlowPosition = getAnchoredPosition(finalWorld, positionUpdated, getFlowParameters().anchor);
vertexOutputs.vFlowFieldUv = getFlowFieldUv(vertexOutputs.vFlowPosition, uvUpdated, getFlowParameters());
