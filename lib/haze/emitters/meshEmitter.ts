import type { Color4 } from "@babylonjs/core/Maths/math.color.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { InstancedMesh } from "@babylonjs/core/Meshes/instancedMesh.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import type { IObserver } from "@babylonjs/core/Misc/observable.js";
import { saveNodeReference, type SavedNode } from "../../babylon/savedNodes.js";
import { addInspectorControls } from "../../core/inspector.js";
import { removeObservers } from "../../core/observers.js";
import { applyConstructorOptions, booleanParameter, numberParameter } from "../../core/parameters.js";
import { throwMissingReference } from "../../core/savedFormat.js";
import { isMeshInScene, isNodeInFile } from "../../core/sceneMembership.js";
import { checkArray, checkBoolean, checkNode, checkObject } from "../../core/validation.js";
import type { RectSet } from "../../math/rectSet.js";
import type { CameraState } from "../../rendering/cameraState.js";
import type { ShaderVariant } from "../../rendering/shaderVariantCache.js";
import type { MaskPass } from "../maskPass.js";
import { registerEmitterSerializer } from "./emitterSerializer.js";
import type { HazeEmitterOwner } from "./hazeEmitter.js";
import { getMaskMaterial } from "./maskMaterial.js";
import { collectMeshBounds, isOutsideFrustum } from "./meshBounds.js";
import { bindMeshShape, drawMeshGeometry, getGeometryShape } from "./meshDrawing.js";
import { getMeshVariant } from "./meshVariant.js";
import {
    checkVisibilityState,
    getOriginalVisibility,
    restoreVisibility,
    setRevealFraction,
    type VisibilityState,
} from "./meshVisibility.js";
import { TexturedEmitter, type TexturedEmitterOptions } from "./texturedEmitter.js";

/** Initial values for the parameters of a {@link MeshEmitter}. */
export interface MeshEmitterOptions
    extends TexturedEmitterOptions, Partial<Pick<MeshEmitter, "softness" | "axialSpeed" | "refraction" | "reveal" | "useVertexColors">> {
    /** Whether the node's descendants emit too. Default: only if it has no geometry of its own, like the root of a glTF model. */
    includeDescendants?: boolean;
}

/** One mesh of an emitter. */
interface EmitterPart {
    readonly mesh: AbstractMesh;
    /** The level of detail that the current camera draws it with, or null if it is not in view. */
    geometrySource: Mesh | null;
}

/** Scratch for one call of `drawMask`. */
const scratchAxialVelocity = new Vector3();

function hasGeometry(node: TransformNode): node is AbstractMesh {
    return ((node as AbstractMesh).getTotalVertices?.() ?? 0) > 0;
}

/** Returns every mesh whose geometry `mesh` may be drawn with. */
function getLevelsOfDetail(mesh: AbstractMesh): Mesh[] {
    const source = mesh.isAnInstance ? (mesh as InstancedMesh).sourceMesh : (mesh as Mesh);
    return [source, ...source.getLODLevels().map((level) => level.mesh)].filter((level): level is Mesh => !!level?.geometry);
}

/** Haze in the shape of a mesh, or of a hierarchy of meshes. */
export class MeshEmitter extends TexturedEmitter {
    /** The width of the soft edge, as a fraction of the distance from the outline to the center. 0 is a hard edge. Default 0.6. */
    @numberParameter({ min: 0, max: 1 }) accessor softness = 0.6;
    /** The speed of the noise along the mesh's local Y axis, as in a jet's exhaust, in world units per second. Default 0. */
    @numberParameter({ min: -1e9, max: 1e9, sliderMax: 40 }) accessor axialSpeed = 0;
    /** Blends from noise, at 0, to a shift by the surface normal as in glass, at 1. Default 0. */
    @numberParameter({ min: 0, max: 1 }) accessor refraction = 0;
    /** Fades the mesh in and the distortion out, from 0 (cloaked) to 1 (the plain mesh). Default 0. */
    @numberParameter({ min: 0, max: 1, onChange: (emitter: MeshEmitter) => emitter.updateVisibility() }) accessor reveal = 0;
    /** Whether the mesh is still drawn as usual, as for glass or a shield. Default false. */
    @booleanParameter({ onChange: (emitter: MeshEmitter) => emitter.updateVisibility() }) accessor visible = false;
    /** Whether the brightness and the alpha of vertex and instance colors scale the strength. Default true. */
    @booleanParameter() accessor useVertexColors = true;

    /** The node that was passed to `addMesh`. */
    readonly mesh: TransformNode;
    /** Whether the descendants that {@link mesh} had when it was added emit too. */
    readonly includeDescendants: boolean;

    readonly #parts: EmitterPart[] = [];
    readonly #observers: IObserver[];

    /** @internal */
    constructor(masks: HazeEmitterOwner, mesh: TransformNode, options: MeshEmitterOptions) {
        super(masks);
        this.mesh = checkNode("mesh", mesh, masks.scene);
        applyConstructorOptions(this, options, ["includeDescendants"]);
        this.includeDescendants = options.includeDescendants ?? !hasGeometry(mesh);
        const meshes = [mesh, ...(this.includeDescendants ? mesh.getChildMeshes() : [])].filter(hasGeometry);
        if (meshes.length === 0)
            throw new Error(`babylon-distortion: mesh "${mesh.name}" has no geometry, and no descendant with geometry.`);
        // A level of detail is blocked: it is drawn in place of its master, and never on its own.
        this.#parts = meshes.filter(({ isBlocked }) => !isBlocked).map((partMesh) => ({ mesh: partMesh, geometrySource: null }));
        this.#observers = [mesh.onDisposeObservable.add(() => this.dispose()), addInspectorControls(mesh, () => [this])];
        this.updateVisibility();
    }

    /** Returns `"MeshEmitter"`. */
    getClassName(): string {
        return "MeshEmitter";
    }

    /** The meshes that emit. */
    get meshes(): AbstractMesh[] {
        return this.#parts.map(({ mesh }) => mesh);
    }

    /** The rendering group of the mesh. Later groups are not distorted. */
    get renderingGroupId(): number {
        return this.#parts[0]?.mesh.renderingGroupId ?? 0;
    }

    /** @internal */
    override get isInspectedWithEffect(): boolean {
        return false;
    }

    /** Not a private name, because a decorator calls it from outside the class. @internal */
    updateVisibility(): void {
        // Descendants come first: with `inheritVisibility`, their original state cannot be read once their parent is hidden.
        for (let index = this.#parts.length - 1; index >= 0; index--) {
            setRevealFraction(this.#parts[index].mesh, this, this.visible ? 1 : this.reveal);
        }
    }

    /** @internal */
    collectScreenBounds(cameraState: CameraState, rects: RectSet): boolean {
        if (!this.enabled) return false;
        const { camera } = cameraState;
        let isAnyPartVisible = false;
        for (let index = 0; index < this.#parts.length; index++) {
            const part = this.#parts[index];
            const { mesh } = part;
            part.geometrySource = null;
            // The frustum test comes first, so that an emitter that is out of view reads no other state.
            if (isOutsideFrustum(mesh, cameraState)) continue;
            if (!this.isActive || this.reveal === 1 || !this.areTexturesReady) return false;
            if (!(mesh.layerMask & camera.layerMask) || !isMeshInScene(mesh) || !mesh.isEnabled() || mesh.scaling.hasAZeroComponent)
                continue;
            const source = mesh.getLOD(camera) as Mesh | null;
            if (!source?.geometry || !collectMeshBounds(mesh, source, cameraState, rects)) continue;
            part.geometrySource = source;
            isAnyPartVisible = true;
        }
        return isAnyPartVisible;
    }

    /** A simple, rigid shape is drawn as a soft volume, unless a texture, a material or refraction makes it a surface. */
    #isVolume(source: Mesh): boolean {
        if (getMaskMaterial(source) || this.softness === 0 || this.refraction > 0 || this.maskTexture || this.vectorMap) return false;
        const isDeformable = source.useBones || source.morphTargetManager || source.isVertexBufferUpdatable("position");
        return !isDeformable && getGeometryShape(source.geometry!).isVolume;
    }

    #getVariant(source: Mesh): ShaderVariant {
        return getMeshVariant(source, this.textureFlags, this.#isVolume(source), this.useVertexColors);
    }

    /** @internal */
    precompileShaders(pass: MaskPass): boolean {
        const sources = this.meshes.filter((mesh) => !mesh.isDisposed()).flatMap(getLevelsOfDetail);
        // `map` starts every compilation, where `every` would stop at the first that is not finished.
        const results = sources.map(
            (source) => getMaskMaterial(source)?.precompileShader(source) ?? pass.shaders.hasFinishedCompiling(this.#getVariant(source)),
        );
        return results.every(Boolean) && !this.isAnyTextureLoading;
    }

    /** @internal */
    drawMask(pass: MaskPass, cameraState: CameraState): void {
        const axialVelocity = Vector3.TransformNormalFromFloatsToRef(0, 1, 0, this.mesh.getWorldMatrix(), scratchAxialVelocity);
        axialVelocity.normalize().scaleInPlace(this.axialSpeed);
        for (let index = 0; index < this.#parts.length; index++) {
            const { mesh, geometrySource } = this.#parts[index];
            if (geometrySource) this.#drawPart(pass, cameraState, mesh, geometrySource, axialVelocity);
        }
    }

    #drawPart(pass: MaskPass, cameraState: CameraState, mesh: AbstractMesh, source: Mesh, axialVelocity: Vector3): void {
        const maskMaterial = getMaskMaterial(source);
        const effect = maskMaterial ? maskMaterial.bindShader(mesh, source) : pass.bindVariant(this.#getVariant(source));
        if (!effect) return;
        const color = this.useVertexColors ? (mesh.instancedBuffers?.color as Color4 | undefined) : undefined;
        const colorIntensity = color ? Math.min(Math.max(color.r, color.g, color.b) * (color.a ?? 1), 1) : 1;
        this.bindNoise(effect, pass, cameraState, colorIntensity * (1 - this.reveal), axialVelocity);

        const isVolume = this.#isVolume(source);
        if (maskMaterial) {
            pass.bindInputs(effect);
            // A material's shader has no variant for a 2D `noiseTexture`.
            effect.setTexture("hazeNoiseTexture", pass.noiseVolume);
        } else {
            const shape = getGeometryShape(source.geometry!);
            this.bindTextures(effect);
            // All of a flat surface faces one way, so a fade by its normal would not soften its edge.
            bindMeshShape(effect, shape, shape.isFlat && !isVolume ? 0 : this.softness, this.refraction);
        }
        drawMeshGeometry(effect, cameraState, mesh, source, isVolume);
    }

    /** @internal */
    protected override detachFromScene(): void {
        removeObservers(this.#observers);
        for (const { mesh } of this.#parts.splice(0)) setRevealFraction(mesh, this, 1);
    }
}

/** `hidden` lists the meshes that Babylon saves as hidden, with their state before that. */
registerEmitterSerializer<MeshEmitter, { mesh: SavedNode; hidden: (SavedNode & VisibilityState)[] }>("MeshEmitter", {
    serializeData({ mesh, meshes, includeDescendants }) {
        const hidden = meshes
            .filter(isNodeInFile)
            .map((hiddenMesh) => ({ ...saveNodeReference(hiddenMesh), ...getOriginalVisibility(hiddenMesh) }));
        if (hidden.length === 0 || !isNodeInFile(mesh)) return null;
        return { mesh: saveNodeReference(mesh), hidden, settings: { includeDescendants } };
    },
    createEmitter(masks, options, { mesh, hidden }, { findNode }) {
        const node = findNode(checkObject("mesh", mesh)) ?? throwMissingReference("mesh", mesh.id);
        const visible = checkBoolean("visible", (options.visible ?? false) as boolean);
        const hiddenMeshes = checkArray("hidden", hidden).map((entry) => ({ mesh: findNode(entry), state: checkVisibilityState(entry) }));
        // The meshes load hidden, and stay so if the entry is invalid. Otherwise their state is restored, for the emitter to record.
        const emitter = new MeshEmitter(masks, node, { ...options, visible: true });
        for (const entry of hiddenMeshes) {
            if (entry.mesh) restoreVisibility(entry.mesh as AbstractMesh, entry.state);
        }
        emitter.visible = visible;
        return emitter;
    },
});
