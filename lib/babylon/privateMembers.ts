// The table of every private member of Babylon that this directory uses. The peer range admits later releases, which may rename one, and an
// exception inside `scene.render()` ends the render loop. So each feature checks its rows before it uses them, and stays off without them.
import { Logger } from "@babylonjs/core/Misc/logger.js";

// Every screen effect and refractive material.
export const ENGINE_MEMBERS = ["_currentRenderTarget", "_viewport"];
export const WEBGL_ENGINE_MEMBERS = [
    "_bindTextureDirectly",
    "_bindUnboundFramebuffer",
    "_currentFramebuffer",
    "_getRGBABufferInternalSizedFormat",
    "_gl",
];
export const WEBGPU_ENGINE_MEMBERS = [
    "_bufferManager",
    "_context",
    "_depthTexture",
    "_device",
    "_endCurrentRenderPass",
    "_getCurrentRenderPass",
    "_mainRenderPassWrapper",
    "_renderEncoder",
    "_rttRenderPassWrapper",
    "_scissorCached",
    "_textureHelper",
    "_viewportCached",
];
export const INTERNAL_TEXTURE_MEMBERS = ["_hardwareTexture", "_useSRGBBuffer"];
export const SCENE_MEMBERS = ["_afterCameraDrawStage"];
export const RENDERING_GROUP_MEMBERS = ["_particleSystems", "_renderTransparent", "_spriteManagers", "_transparentSubMeshes"];

// Post-processes and frame-graph tasks.
export const CAMERA_MEMBERS = ["_cascadePostProcessesToRigCams", "_getFirstPostProcess", "_postProcesses", "_projectionMatrix"];
export const POST_PROCESS_MEMBERS = ["_disposeTextureCache", "_textureType", "_textures"];
export const FRAME_GRAPH_TASK_MEMBERS = ["_reset"];
export const FRAME_GRAPH_TEXTURE_MEMBERS = ["_releaseTextures"];

// Emitters, and transparent meshes that cross a water surface.
export const THIN_INSTANCE_MEMBERS = ["_thinInstanceDataStorage"];
export const MESH_INSTANCING_MEMBERS = ["_getInstanceDataStorage", "_getInstancesRenderList", "_internalAbstractMeshDataInfo"];
export const SUB_MESH_MEMBERS = ["_drawWrapper", "_id"];
export const MORPH_TARGET_MEMBERS = ["_bind"];
export const GPU_PARTICLE_MEMBERS = ["_currentActiveCount", "_randomTexture", "_renderVertexBuffers", "_targetIndex"];

// Material plugins.
export const PLUGIN_MEMBERS = ["_enable", "_pluginManager"];
export const PLUGIN_MANAGER_MEMBERS = ["_addPlugin"];
export const MATERIAL_DEFINES_MEMBERS = ["_needNormals", "_needUVs"];
export const MATERIAL_MEMBERS = ["_clonePlugins"];
export const MATERIAL_STATIC_MEMBERS = ["_ParsePlugins"];

// Node-material blocks.
export const NODE_BLOCK_MEMBERS = [
    "_buildBlock",
    "_codeIsReady",
    "_codeVariableName",
    "_deserialize",
    "_dumpCode",
    "_dumpCodeForOutputConnections",
    "_dumpPropertiesCode",
];
export const NODE_MATERIAL_MEMBERS = ["_buildWasSuccessful", "_fragmentOutputNodes", "_vertexOutputNodes"];
export const BUILD_STATE_MEMBERS = [
    "_builtCompilationString",
    "_declareOutput",
    "_emitUniformFromString",
    "_emitVaryingFromString",
    "_excludeVariableName",
    "_generateTextureSampleLOD",
    "_getFreeVariableName",
    "_getVaryingName",
    "_injectAtEnd",
];

// Saving and loading.
export const SCENE_COMPONENT_MEMBERS = ["_addComponent"];
export const POST_PROCESS_STATIC_MEMBERS = ["_Parse"];

/**
 * Members that no check can see, because Babylon creates them only on use, or whose absence throws no exception in a frame. The tests look
 * for them in each Babylon release.
 */
export const UNCHECKED_MEMBERS = [
    "_DecoderModulePromise",
    "_WorkerPoolPromise",
    "_actAsRegularMesh",
    "_activeCamera",
    "_albedoColor",
    "_buffer",
    "_bufferView",
    "_colorGradientsTexture",
    "_contextWasLost",
    "_decodeAsync",
    "_disableEngineYFlip",
    "_generateDepthBuffer",
    "_internalMetadata",
    "_lateAnimationHolders",
    "_mrtAttachments",
    "_multiviewTexture",
    "_readTexturePixels",
    "_refCount",
    "_renderingMultiview",
    "_uploadDataToTextureDirectly",
    "_userInstancedBuffersStorage",
    "_userThinInstanceBuffersStorage",
    "_vertexState",
    "_virtualScenes",
    "_waitingParsedUniqueId",
];

const reportedRows = new WeakSet<readonly string[]>();

/** Returns whether `owner` has all of `names`, a row of this table. The first mismatch of each row logs a warning. */
export function hasPrivateMembers(owner: object, names: readonly string[]): boolean {
    for (const name of names) {
        if (name in owner) continue;
        if (!reportedRows.has(names)) {
            Logger.Warn(
                `babylon-distortion: this Babylon release has no ${name}, so the features that use it are off. Update the package.`,
            );
        }
        reportedRows.add(names);
        return false;
    }
    return true;
}
