import type { Effect } from "@babylonjs/core/Materials/effect.js";
import {
    BindBonesParameters,
    BindMorphTargetParameters,
    PrepareDefinesAndAttributesForMorphTargets,
} from "@babylonjs/core/Materials/materialHelper.functions.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import { bindMorphTexture } from "../../babylon/meshes.js";
import { memoizeByOwner } from "../../core/memoizeByOwner.js";
import type { ShaderVariant } from "../../rendering/shaderVariantCache.js";
import { meshProgram, OPTIONAL_MESH_ATTRIBUTES } from "../shaders/mesh.js";
import { BAKED_SETTINGS_KIND, getBakedSettings, getBakedTexture, hasThinInstanceSettings } from "./meshBakedAnimation.js";
import { getTextureDefines, TEXTURE_FLAG_BIT_COUNT } from "./textureFlags.js";

/** The inputs of Babylon's includes for skinning, morphing and baked vertex animation. */
const DEFORMER_UNIFORMS = [
    "mBones",
    "boneTextureInfo",
    "morphTargetInfluences",
    "morphTargetCount",
    "morphTargetTextureInfo",
    "morphTargetTextureIndices",
    "bakedVertexAnimationSettings",
    "bakedVertexAnimationTime",
];
const DEFORMER_SAMPLERS = ["boneSampler", "morphTargets", "bakedVertexAnimationTexture"];

/** One bit for each feature of a mesh that the shader is compiled for. The key is its define. With `INSTANCES`, baked animation reads its settings from an attribute. */
const MeshFlag = {
    NORMAL: 1,
    UV1: 2,
    VERTEX_COLOR: 4,
    THIN_INSTANCES: 8,
    INSTANCE_COLOR: 16,
    VOLUME: 32,
    BAKED_VERTEX_ANIMATION_TEXTURE: 64,
    INSTANCES: 128,
} as const;
const MESH_FLAG_BIT_COUNT = Object.keys(MeshFlag).length;

/** Enough bits for the number of bone influences, which is at most 8. */
const BONE_INFLUENCE_BIT_COUNT = 4;

function getMeshFlags(mesh: Mesh, isVolume: boolean, useColors: boolean): number {
    let flags = isVolume ? MeshFlag.VOLUME : 0;
    if (mesh.isVerticesDataPresent("normal")) flags |= MeshFlag.NORMAL;
    if (mesh.isVerticesDataPresent("uv")) flags |= MeshFlag.UV1;
    if (useColors && mesh.useVertexColors && mesh.isVerticesDataPresent("color")) flags |= MeshFlag.VERTEX_COLOR;
    if (mesh.hasThinInstances) flags |= MeshFlag.THIN_INSTANCES;
    if (useColors && mesh.hasThinInstances && mesh.isVerticesDataPresent("instanceColor")) flags |= MeshFlag.INSTANCE_COLOR;
    if (getBakedTexture(mesh)) flags |= MeshFlag.BAKED_VERTEX_ANIMATION_TEXTURE | (hasThinInstanceSettings(mesh) ? MeshFlag.INSTANCES : 0);
    return flags;
}

function getGpuBoneInfluenceCount(mesh: Mesh): number {
    return mesh.useBones && mesh.computeBonesUsingShaders ? mesh.numBoneInfluencers : 0;
}

/** With the targets in a texture, one shader serves any number of active ones. */
function getMorphTargetCount({ morphTargetManager: manager }: Mesh): number {
    if (!manager?.numInfluencers) return 0;
    return manager.isUsingTextureForTargets ? manager.numTargets : manager.numInfluencers;
}

function createVariant(mesh: Mesh, meshFlags: number, textureFlags: number): ShaderVariant {
    const meshDefines = Object.entries(MeshFlag).flatMap(([define, flag]) => (meshFlags & flag ? define : []));
    const defines = [...getTextureDefines(textureFlags), ...meshDefines.map((define) => `#define ${define}`)];
    const optionalAttributes = Object.entries(OPTIONAL_MESH_ATTRIBUTES).filter(([define]) => meshDefines.includes(define));
    const attributes = ["position", ...optionalAttributes.flatMap(([, types]) => Object.keys(types))];
    if (meshFlags & MeshFlag.INSTANCES) attributes.push(BAKED_SETTINGS_KIND);

    const influenceCount = getGpuBoneInfluenceCount(mesh);
    defines.push(`#define NUM_BONE_INFLUENCERS ${influenceCount}`);
    if (influenceCount > 0) {
        const skeleton = mesh.skeleton!;
        defines.push(skeleton.isUsingTextureForMatrices ? "#define BONETEXTURE" : `#define BonesPerMesh ${skeleton.bones.length + 1}`);
        attributes.push("matricesIndices", "matricesWeights");
        if (influenceCount > 4) attributes.push("matricesIndicesExtra", "matricesWeightsExtra");
    }
    const morphTargetCount = getMorphTargetCount(mesh);
    if (morphTargetCount > 0) {
        // Positions and normals are morphed. Tangents, both UV sets and colors are not.
        const hasNormals = !!(meshFlags & MeshFlag.NORMAL);
        PrepareDefinesAndAttributesForMorphTargets(
            mesh.morphTargetManager!,
            defines,
            attributes,
            mesh,
            true,
            hasNormals,
            false,
            false,
            false,
            false,
        );
    }

    const uniforms = [...meshProgram.uniforms, ...DEFORMER_UNIFORMS];
    const samplers = [...meshProgram.samplers, ...DEFORMER_SAMPLERS];
    return {
        program: { ...meshProgram, attributes, uniforms, samplers },
        defines: defines.join("\n").replace(/(NUM_MORPH_INFLUENCERS) \d+/, `$1 ${morphTargetCount}`),
        indexParameters: { maxSimultaneousMorphTargets: morphTargetCount },
    };
}

const getVariantsByKey = memoizeByOwner<Mesh, Map<number, ShaderVariant>>(() => new Map());

/** Returns the variant of the mesh shader for the current state of `mesh`. Looking up a known one allocates nothing. */
export function getMeshVariant(mesh: Mesh, textureFlags: number, isVolume: boolean, useColors: boolean): ShaderVariant {
    const meshFlags = getMeshFlags(mesh, isVolume, useColors);
    let key = getMorphTargetCount(mesh);
    key = (key << BONE_INFLUENCE_BIT_COUNT) | getGpuBoneInfluenceCount(mesh);
    key = (key << TEXTURE_FLAG_BIT_COUNT) | textureFlags;
    key = (key << MESH_FLAG_BIT_COUNT) | meshFlags;

    const variants = getVariantsByKey(mesh);
    if (!variants.has(key)) variants.set(key, createVariant(mesh, meshFlags, textureFlags));
    return variants.get(key)!;
}

/** Sets the uniforms of skinning, morphing and baked vertex animation for `mesh`, which is drawn with the geometry of `source`. */
export function bindDeformers(mesh: AbstractMesh, source: Mesh, effect: Effect): void {
    if (getBakedTexture(source)) {
        source.bakedVertexAnimationManager!.bind(effect, true);
        effect.setVector4("bakedVertexAnimationSettings", getBakedSettings(mesh, source));
    } else {
        if (source.useBones && !source.computeBonesUsingShaders) source.applySkeleton(source.skeleton!);
        BindBonesParameters(source, effect);
    }
    if (getMorphTargetCount(source) === 0) return;
    BindMorphTargetParameters(source, effect);
    if (source.morphTargetManager!.isUsingTextureForTargets) bindMorphTexture(source.morphTargetManager!, effect);
}
