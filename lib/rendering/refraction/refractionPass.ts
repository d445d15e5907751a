import { Constants } from "@babylonjs/core/Engines/constants.js";
import type { Effect } from "@babylonjs/core/Materials/effect.js";
import type { Material } from "@babylonjs/core/Materials/material.js";
import type { PBRMaterial } from "@babylonjs/core/Materials/PBR/pbrMaterial.js";
import type { SubMesh } from "@babylonjs/core/Meshes/subMesh.js";
import type { IObserver } from "@babylonjs/core/Misc/observable.js";
import { SmartArray } from "@babylonjs/core/Misc/smartArray.js";
import type { RenderingGroupInfo, RenderingManager } from "@babylonjs/core/Rendering/renderingManager.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { getBoundRenderTarget } from "../../babylon/engineInternals.js";
import { observeOpaqueStageEnd } from "../../babylon/opaqueStageObserver.js";
import { drawTransparentSubMeshes, getTransparentQueue } from "../../babylon/renderingGroups.js";
import { RenderQueueFilter } from "../../babylon/renderQueueFilter.js";
import { isRenderingCompatible } from "../../babylon/support.js";
import { removeObservers } from "../../core/observers.js";
import { shareByOwner, type Reference } from "../../core/referenceCounting.js";
import { RectSet } from "../../math/rectSet.js";
import { CameraState } from "../cameraState.js";
import { getEmptyTexture } from "../emptyTexture.js";
import { acquireFramebufferCopy, type FramebufferCopy } from "../framebufferCopy.js";
import { RENDERING_GROUP_COUNT } from "../renderStages.js";
import { MAX_REFRACTION_SHIFT } from "../shaders/refraction.js";
import type { RefractiveSurfaces } from "./nearestSurface.js";
import { SubmergedGeometryPass } from "./submergedGeometryPass.js";
import { collectSubMeshBounds } from "./subMeshBounds.js";

/** Pixels that are read beyond a refracted sample, in the search for a background pixel. */
const SAMPLE_MARGIN_PIXELS = 4;

/**
 * Draws the refractive materials of each rendering group, of a camera or of a render target. After the opaque meshes it draws the submerged
 * transparent objects, copies the framebuffer once, and draws the refractive meshes, which write depth. Babylon then draws the rest.
 */
export class RefractionPass {
    /** The refractive materials, each with a function that returns whether it samples the whole view, as screen-space reflections do. */
    readonly materials = new WeakMap<Material, () => boolean>();
    /** The camera that is being drawn. */
    readonly cameraState = new CameraState();
    /** Whether {@link framebuffer} holds the background of the meshes that are being drawn. */
    hasFramebufferCopy = false;

    readonly #framebuffer: Reference<FramebufferCopy>;
    readonly #surfaces: RefractiveSurfaces = { subMeshes: new SmartArray(0), screenBounds: new RectSet(), planeHeight: -Infinity };
    readonly #submergedPass: SubmergedGeometryPass;
    readonly #refractiveFilter = new RenderQueueFilter<SubMesh>();
    readonly #feedbackFilter = new RenderQueueFilter<SubMesh>();
    readonly #observers: IObserver[];
    /** By rendering group, the highest water plane that a screen effect will draw in the render of `#planeRenderingManager`. */
    readonly #planeHeights = new Float64Array(RENDERING_GROUP_COUNT);
    #planeRenderingManager: RenderingManager | null = null;

    constructor(private readonly scene: Scene) {
        this.#framebuffer = acquireFramebufferCopy(scene);
        this.#submergedPass = new SubmergedGeometryPass(scene, this.cameraState, this.#surfaces);
        this.#observers = [
            // This pass precedes every screen effect, because a water plane copies the submerged objects from the framebuffer.
            ...observeOpaqueStageEnd(scene, (info) => this.#drawRenderingGroup(info), true),
            scene.onAfterRenderingGroupObservable.add(() => this.#restoreQueues()),
            scene.onAfterCameraRenderObservable.add(() => (this.#planeRenderingManager = null)),
            scene.onAfterRenderObservable.add(() => (this.#planeRenderingManager = null)),
        ];
    }

    get framebuffer(): FramebufferCopy {
        return this.#framebuffer.value;
    }

    /** States that, in the camera render that is beginning, a plane at the world `height` is drawn after a group's opaque meshes. */
    announceWaterPlane(cameraState: CameraState, height: number, renderingGroupId: number): void {
        const renderingManager = cameraState.renderingManager ?? this.scene.renderingManager;
        if (renderingManager !== this.#planeRenderingManager) this.#planeHeights.fill(-Infinity);
        this.#planeRenderingManager = renderingManager;
        this.#planeHeights[renderingGroupId] = Math.max(this.#planeHeights[renderingGroupId], height);
    }

    /** Sets the inputs of `framebufferColorChunk`. Without a copy, the textures are blank. */
    bindFramebuffer(effect: Effect): void {
        if (this.hasFramebufferCopy) {
            this.framebuffer.bindColorAndDepth(effect);
            return;
        }
        effect.setTexture("framebufferColorTexture", getEmptyTexture(effect.getEngine()));
        effect.setTexture("framebufferDepthTexture", getEmptyTexture(effect.getEngine()));
    }

    readonly #isRefractive = (subMesh: SubMesh): boolean => this.materials.has(subMesh.getMaterial()!);

    /** A material cannot be drawn into the mirror or the probe that it samples. */
    readonly #samplesBoundTarget = (subMesh: SubMesh): boolean => {
        const targetTexture = getBoundRenderTarget(this.scene.getEngine())?.texture;
        if (!targetTexture || !this.#isRefractive(subMesh)) return false;
        const reflectionTexture = (subMesh.getMaterial() as PBRMaterial).reflectionTexture ?? this.scene.environmentTexture;
        return targetTexture === reflectionTexture?.getInternalTexture();
    };

    #drawRenderingGroup({ renderingManager, renderingGroupId }: RenderingGroupInfo): void {
        const { scene, cameraState } = this;
        if (!isRenderingCompatible(scene)) return;
        const surfaces = this.#surfaces;
        const group = renderingManager.getRenderingGroup(renderingGroupId);
        this.#feedbackFilter.extractEntries(getTransparentQueue(group), this.#samplesBoundTarget);
        surfaces.subMeshes = this.#refractiveFilter.extractEntries(getTransparentQueue(group), this.#isRefractive);
        surfaces.planeHeight = renderingManager === this.#planeRenderingManager ? this.#planeHeights[renderingGroupId] : -Infinity;
        const { subMeshes, screenBounds, planeHeight } = surfaces;
        if ((subMeshes.length === 0 && planeHeight === -Infinity) || !scene.activeCamera) return;

        cameraState.updateFromCamera(scene.activeCamera);
        screenBounds.clear();
        for (let index = 0; index < subMeshes.length; index++) {
            const subMesh = subMeshes.data[index];
            const samplesWholeView = this.materials.get(subMesh.getMaterial()!)!;
            if (samplesWholeView()) screenBounds.fillViewport();
            else collectSubMeshBounds(subMesh, cameraState, screenBounds);
        }
        this.#submergedPass.drawSubmergedObjects(group);
        this.hasFramebufferCopy =
            screenBounds.count > 0 &&
            this.framebuffer.copyRegions(cameraState, screenBounds, MAX_REFRACTION_SHIFT, SAMPLE_MARGIN_PIXELS, "colorAndDepth");
        scene.resetCachedMaterial();
        drawTransparentSubMeshes(group, subMeshes);
        scene.getEngine().setAlphaMode(Constants.ALPHA_DISABLE);
        this.hasFramebufferCopy = false;
    }

    #restoreQueues(): void {
        this.#refractiveFilter.restoreEntries();
        this.#feedbackFilter.restoreEntries();
        this.#submergedPass.restoreQueues();
    }

    dispose(): void {
        removeObservers(this.#observers);
        this.#restoreQueues();
        this.#submergedPass.dispose();
        this.#framebuffer.release();
    }
}

export const acquireRefractionPass = shareByOwner((scene: Scene) => new RefractionPass(scene));
