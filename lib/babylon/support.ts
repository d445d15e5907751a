import type { Camera } from "@babylonjs/core/Cameras/camera.js";
import type { AbstractEngine } from "@babylonjs/core/Engines/abstractEngine.js";
import type { ThinEngine } from "@babylonjs/core/Engines/thinEngine.js";
import { InternalTexture, InternalTextureSource } from "@babylonjs/core/Materials/Textures/internalTexture.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { asWebGLEngine, isHeadless } from "./engineInternals.js";
import {
    CAMERA_MEMBERS,
    ENGINE_MEMBERS,
    hasPrivateMembers,
    INTERNAL_TEXTURE_MEMBERS,
    RENDERING_GROUP_MEMBERS,
    SCENE_MEMBERS,
    WEBGL_ENGINE_MEMBERS,
    WEBGPU_ENGINE_MEMBERS,
} from "./privateMembers.js";

/** Returns the reason why no effect can be drawn on `engine` or for `camera`, or undefined if effects are supported. */
export function getUnsupportedReason(engine: AbstractEngine, camera?: Camera | null): string | undefined {
    if (isHeadless(engine)) return undefined;
    if (!engine.isWebGPU && !asWebGLEngine(engine)._gl.blitFramebuffer) return "it needs WebGL2 or WebGPU, and this engine runs on WebGL1";
    if (!engine.getCaps().textureHalfFloatRender) return "this GPU cannot render to half-float targets";
    if (engine.snapshotRendering) return "snapshot rendering replays the same draws in every frame";
    if (camera?._renderingMultiview || camera?._multiviewTexture) return "multiview draws both eyes at once; turn that WebXR feature off";
    return undefined;
}

const compatibilityByScene = new WeakMap<Scene, boolean>();

function hasEngineMembers(engine: AbstractEngine): boolean {
    if (engine.isWebGPU) return hasPrivateMembers(engine, WEBGPU_ENGINE_MEMBERS);
    // `NullEngine` reports no version.
    return !(engine as ThinEngine).getGlInfo().version || hasPrivateMembers(engine, WEBGL_ENGINE_MEMBERS);
}

/** Returns whether this Babylon release has the private members that copying and redrawing a frame require. A mismatch is logged once. */
export function isRenderingCompatible(scene: Scene): boolean {
    if (!compatibilityByScene.has(scene)) {
        const engine = scene.getEngine();
        const isCompatible =
            hasPrivateMembers(engine, ENGINE_MEMBERS) &&
            hasEngineMembers(engine) &&
            hasPrivateMembers(new InternalTexture(engine, InternalTextureSource.Unknown, true), INTERNAL_TEXTURE_MEMBERS) &&
            hasPrivateMembers(scene, SCENE_MEMBERS) &&
            hasPrivateMembers(scene.renderingManager.getRenderingGroup(0), RENDERING_GROUP_MEMBERS);
        compatibilityByScene.set(scene, isCompatible);
    }
    return compatibilityByScene.get(scene)!;
}

/** Like {@link isRenderingCompatible}, for an effect on `camera`. */
export function isCameraCompatible(camera: Camera): boolean {
    return isRenderingCompatible(camera.getScene()) && hasPrivateMembers(camera, CAMERA_MEMBERS);
}
