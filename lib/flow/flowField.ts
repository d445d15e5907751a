import { Constants } from "@babylonjs/core/Engines/constants.js";
import type { ThinEngine } from "@babylonjs/core/Engines/thinEngine.js";
import { RawTexture } from "@babylonjs/core/Materials/Textures/rawTexture.js";
import { Clamp } from "@babylonjs/core/Maths/math.scalar.functions.js";
import { Vector2, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { FromHalfFloat, ToHalfFloat } from "@babylonjs/core/Misc/halfFloat.js";
import type { Scene } from "@babylonjs/core/scene.js";
import "../babylon/engineExtensions.js";
import { checkComponents, checkInteger, checkNumber, checkScene, throwInvalidArgument } from "../core/validation.js";
import { checkSurface, type FlowSurface } from "./meshGeometry.js";
import { SurfaceIndex } from "./surfaceIndex.js";
import { SurfaceQuery } from "./surfaceQuery.js";
import { warnOfUnknownOptions } from "../core/unknownOptions.js";

/** The maximum width or height of a field, in texels. */
export const MAX_FIELD_SIZE = 8192;

/** A rectangle in the world's XZ plane. A field's u increases along +X and its v along +Z. */
export interface FlowBounds {
    /** The x at u = 0, in world units. */
    readonly minX: number;
    /** The z at v = 0, in world units. */
    readonly minZ: number;
    /** The x at u = 1, in world units. It must be greater than `minX`. */
    readonly maxX: number;
    /** The z at v = 1, in world units. It must be greater than `minZ`. */
    readonly maxZ: number;
}

/** How a field is mapped to world space. */
export interface FlowFieldOptions {
    /** The world rectangle that the field covers. Default null: a mesh's UVs map the field. */
    bounds?: FlowBounds | null;
    /** The water's mesh or meshes: see {@link FlowField.surface}. Default null. */
    surface?: FlowSurface | null;
}

/** A rectangle of texels. */
export interface FlowRect {
    /** The index of its left column. */
    readonly x: number;
    /** The index of its bottom row. */
    readonly y: number;
    /** The number of columns. */
    readonly width: number;
    /** The number of rows. */
    readonly height: number;
}

/** The indices of a texel's four channels. */
export const FlowChannel = {
    /** Velocity along u, in world units per second. */
    x: 0,
    /** Velocity along v, in world units per second. */
    y: 1,
    /** Foam, from 0 to 1. */
    foam: 2,
    /** Phase offset, in cycles. */
    phase: 3,
} as const;

let halfFloatTable: Float32Array | undefined;

/** Returns the lookup table from a half float's bit pattern to its value. It is built on first use. */
function getHalfFloatTable(): Float32Array {
    halfFloatTable ??= Float32Array.from({ length: 2 ** 16 }, (_, bits) => FromHalfFloat(bits));
    return halfFloatTable;
}

/** Validates `bounds` and returns a frozen copy. */
export function checkBounds(bounds: FlowBounds): FlowBounds {
    const minX = checkNumber("bounds.minX", bounds.minX);
    const minZ = checkNumber("bounds.minZ", bounds.minZ);
    const maxX = checkNumber("bounds.maxX", bounds.maxX);
    const maxZ = checkNumber("bounds.maxZ", bounds.maxZ);
    if (maxX <= minX) throwInvalidArgument("bounds.maxX", `greater than minX (${minX})`, maxX);
    if (maxZ <= minZ) throwInvalidArgument("bounds.maxZ", `greater than minZ (${minZ})`, maxZ);
    return Object.freeze({ minX, minZ, maxX, maxZ });
}

/**
 * A 2D velocity field, shared by shaders, debris, particles and gameplay. u and x increase to the right, and v and y upward, as an image
 * editor shows a flow map. The CPU and the GPU sample the same half floats, with bilinear filtering and clamp-to-edge addressing.
 */
export class FlowField {
    /** The scene that owns the field's texture. */
    readonly scene: Scene;

    /** The number of texels along u, from 1 to 8192. */
    readonly width: number;

    /** The number of texels along v, from 1 to 8192. */
    readonly height: number;

    /** The texels as half-float bit patterns, four per texel (see {@link FlowChannel}), bottom row first. */
    readonly data: Uint16Array;

    /**
     * Each texel's signed distance to the nearest bank or obstacle, in world units, bottom row first. It is negative on land.
     * Null unless the field is baked.
     */
    shore: Float32Array | null = null;

    /** 1 at inflow texels, -1 at outflow texels and 0 elsewhere, bottom row first. Null unless the field is baked. */
    openings: Int8Array | null = null;

    /**
     * Whether the field is flipped along v on a glTF mesh, whose v increases down an image, so that it lies there as a texture would. It
     * has no effect with {@link bounds}. Default false, and true for an image file that was loaded without `flipV`.
     */
    flipsVOnGltfMeshes = false;

    readonly #halfFloatTable = getHalfFloatTable();
    #surface: FlowSurface | null = null;
    #surfaceIndex: SurfaceIndex | null = null;
    #bounds: FlowBounds | null = null;
    #texture: RawTexture | null = null;

    // Scratch. Each is written and read within one call.
    readonly #scratchQuery = new SurfaceQuery();
    readonly #scratchUv = new Float64Array(2);
    readonly #scratchTexel = new Float64Array(4);

    /**
     * Creates a field of `width` × `height` texels with zero velocity. Most fields come from `CreateFlowField`, `LoadFlowFieldAsync`
     * or `BakeFlowFieldAsync` instead.
     */
    constructor(scene: Scene, width: number, height: number, options: FlowFieldOptions = {}) {
        this.scene = checkScene(scene);
        this.width = checkInteger("size (width)", width, 1, MAX_FIELD_SIZE);
        this.height = checkInteger("size (height)", height, 1, MAX_FIELD_SIZE);
        warnOfUnknownOptions("FlowField", options, ["bounds", "surface"]);
        this.bounds = options.bounds ?? null;
        this.surface = options.surface ?? null;
        this.data = new Uint16Array(4 * width * height);
    }

    /** Returns `"FlowField"`. */
    getClassName(): string {
        return "FlowField";
    }

    /** The world rectangle that the field covers, or null (the default) when a mesh's UVs map it. */
    get bounds(): FlowBounds | null {
        return this.#bounds;
    }

    set bounds(bounds: FlowBounds | null) {
        this.#bounds = bounds && checkBounds(bounds);
    }

    /**
     * The water's mesh or meshes, which give {@link velocityAt} its slope. Without {@link bounds} their first UV set maps the field,
     * and x and y are speeds along the directions in which u and v increase. Transform changes are tracked; assign it again after
     * editing vertices. Default null.
     */
    get surface(): FlowSurface | null {
        return this.#surface;
    }

    set surface(surface: FlowSurface | null) {
        this.#surfaceIndex = surface && new SurfaceIndex(checkSurface(surface, this.scene));
        this.#surface = surface;
    }

    /** The GPU copy of {@link data}: an RGBA half-float texture, created on first use. */
    get texture(): RawTexture {
        this.#texture ??= this.#createTexture();
        return this.#texture;
    }

    /** Reads one {@link FlowChannel} of the texel in column `x` and row `y`. */
    getTexel(x: number, y: number, channel: number): number {
        return this.#halfFloatTable[this.data[4 * (y * this.width + x) + channel]];
    }

    /** Writes one {@link FlowChannel} of the texel in column `x` and row `y`. Call {@link upload} afterward. */
    setTexel(x: number, y: number, channel: number, value: number): void {
        this.data[4 * (y * this.width + x) + channel] = ToHalfFloat(value);
    }

    /** Uploads the texels in `rect` to the GPU. Default: all texels. */
    upload(rect?: FlowRect): void {
        if (!rect) {
            this.#texture?.update(this.data);
            return;
        }
        const x = checkInteger("rect.x", rect.x, 0, this.width);
        const y = checkInteger("rect.y", rect.y, 0, this.height);
        const width = checkInteger("rect.width", rect.width, 0, this.width - x);
        const height = checkInteger("rect.height", rect.height, 0, this.height - y);
        const internalTexture = this.#texture?.getInternalTexture();
        if (!internalTexture || width === 0 || height === 0) return;
        const rectData = new Uint16Array(4 * width * height);
        for (let row = 0; row < height; row++) {
            const start = 4 * ((y + row) * this.width + x);
            rectData.set(this.data.subarray(start, start + 4 * width), 4 * row * width);
        }
        // Every engine implements this method, although their common base class does not declare it.
        (this.scene.getEngine() as ThinEngine).updateTextureData(internalTexture, rectData, x, y, width, height);
    }

    /** Samples one {@link FlowChannel} at (u, v), with bilinear filtering. */
    sampleChannel(u: number, v: number, channel: number): number {
        const uv = this.#scratchUv;
        const texel = this.#scratchTexel;
        uv[0] = checkNumber("u", u);
        uv[1] = checkNumber("v", v);
        this.#sampleBilinear(uv, channel, channel, texel);
        return texel[channel];
    }

    /** Returns the velocity at (u, v), in world units per second along u and v. */
    sampleUv(u: number, v: number): Vector2 {
        return this.sampleUvToRef(u, v, new Vector2());
    }

    /** {@link sampleUv} without allocation: writes to `result` and returns it. */
    sampleUvToRef(u: number, v: number, result: Vector2): Vector2 {
        return result.set(this.sampleChannel(u, v, FlowChannel.x), this.sampleChannel(u, v, FlowChannel.y));
    }

    /**
     * Returns the velocity at a world position, in world units per second. If there is a {@link surface}, the velocity is tangent to it
     * at the nearest point.
     */
    velocityAt(position: Vector3): Vector3 {
        return this.velocityAtToRef(position, new Vector3());
    }

    /** {@link velocityAt} without allocation: writes to `result` and returns it. */
    velocityAtToRef(position: Vector3, result: Vector3): Vector3 {
        return this.velocityOnSurfaceToRef(this.#surfaceIndex, position, result);
    }

    /** `velocityAtToRef` with `surfaceIndex` in place of the field's own surface. @internal */
    velocityOnSurfaceToRef(surfaceIndex: SurfaceIndex | null, position: Vector3, result: Vector3): Vector3 {
        if (!position) throwInvalidArgument("position", "a Vector3", position);
        const query = this.#scratchQuery;
        const coordinates = query.position;
        coordinates[0] = position.x;
        coordinates[1] = position.y;
        coordinates[2] = position.z;
        // `checkComponents` allocates, so it runs only to report the invalid component.
        if (!Number.isFinite(coordinates[0] + coordinates[1] + coordinates[2])) checkComponents("position", position, "xyz");
        query.triangleIndex = -1;
        this.prepareQueries(surfaceIndex);
        this.evaluateQuery(query, surfaceIndex);
        return Vector3.FromArrayToRef(query.velocity, 0, result);
    }

    /**
     * Checks that the field is mapped to world space, and updates the surface's transforms. Call it before `evaluateQuery`.
     * @internal
     */
    prepareQueries(surfaceIndex = this.#surfaceIndex): void {
        if (!this.#bounds && !surfaceIndex?.hasUvs) {
            const surfaceState = surfaceIndex ? "has no UVs" : "is null";
            throw new Error(
                "babylon-distortion: sampling a flow field in world space requires bounds or a surface with UVs, " +
                    `but bounds is null and surface ${surfaceState}.`,
            );
        }
        surfaceIndex?.updateTransforms();
    }

    /**
     * Writes the outputs of `query` for its `position`. A field with no surface is treated as a horizontal plane through that position.
     * @internal
     */
    evaluateQuery(query: SurfaceQuery, surfaceIndex = this.#surfaceIndex): void {
        const { position, uv, normal, velocity } = query;
        const bounds = this.#bounds;
        if (surfaceIndex) {
            surfaceIndex.findNearestPoint(query, this.flipsVOnGltfMeshes);
        } else {
            for (let axis = 0; axis < 3; axis++) query.surfacePoint[axis] = position[axis];
            normal[0] = 0;
            normal[1] = 1;
            normal[2] = 0;
        }
        if (bounds) {
            uv[0] = (position[0] - bounds.minX) / (bounds.maxX - bounds.minX);
            uv[1] = (position[2] - bounds.minZ) / (bounds.maxZ - bounds.minZ);
        }
        const texel = this.#scratchTexel;
        this.#sampleBilinear(uv, FlowChannel.x, FlowChannel.y, texel);
        const velocityU = texel[FlowChannel.x];
        const velocityV = texel[FlowChannel.y];
        if (bounds) {
            // Apply the shortest rotation from +Y to the normal, which preserves the speed. The shaders do the same.
            const normalComponent = velocityU * normal[0] + velocityV * normal[2];
            velocity[0] = velocityU - (normal[0] * normalComponent) / (normal[1] + 1);
            // Subtracting from 0 gives +0 on level water, where negation would give -0.
            velocity[1] = 0 - normalComponent;
            velocity[2] = velocityV - (normal[2] * normalComponent) / (normal[1] + 1);
        } else {
            for (let axis = 0; axis < 3; axis++) velocity[axis] = velocityU * query.tangentU[axis] + velocityV * query.tangentV[axis];
        }
    }

    /** Releases the GPU texture. {@link data} stays valid. */
    dispose(): void {
        this.#texture?.dispose();
    }

    #createTexture(): RawTexture {
        const texture = RawTexture.CreateRGBATexture(
            this.data,
            this.width,
            this.height,
            this.scene,
            false,
            false,
            Constants.TEXTURE_BILINEAR_SAMPLINGMODE,
            Constants.TEXTURETYPE_HALF_FLOAT,
        );
        texture.name = "flow field";
        texture.gammaSpace = false;
        texture.onDisposeObservable.addOnce(() => {
            this.#texture = null;
        });
        return texture;
    }

    /** Samples the channels from `firstChannel` to `lastChannel`, inclusive, into the same indices of `result`. */
    #sampleBilinear(uv: Float64Array, firstChannel: number, lastChannel: number, result: Float64Array): void {
        const { data, width, height } = this;
        const table = this.#halfFloatTable;
        const x = Clamp(uv[0] * width - 0.5, 0, width - 1);
        const y = Clamp(uv[1] * height - 0.5, 0, height - 1);
        // `| 0` truncates, and keeps the index arithmetic in 32-bit integers.
        const column = x | 0;
        const row = y | 0;
        const fractionX = x - column;
        const fractionY = y - row;
        // At the last column or row the fraction is 0, and there is no neighbor to read.
        const rightOffset = fractionX > 0 ? 4 : 0;
        const topOffset = fractionY > 0 ? 4 * width : 0;
        for (let channel = firstChannel; channel <= lastChannel; channel++) {
            const index = 4 * (row * width + column) + channel;
            const bottom = table[data[index]] * (1 - fractionX) + table[data[index + rightOffset]] * fractionX;
            const top = table[data[index + topOffset]] * (1 - fractionX) + table[data[index + topOffset + rightOffset]] * fractionX;
            result[channel] = bottom + (top - bottom) * fractionY;
        }
    }
}

/** Validates the `flow` option of an effect or a material, and returns it. */
export function checkFlow(flow: FlowField, scene: Scene): FlowField {
    if (!(flow instanceof FlowField)) throwInvalidArgument("flow", "a FlowField (await it, if it comes from a loader)", flow);
    if (flow.scene !== scene) throw new Error("babylon-distortion: flow belongs to another scene.");
    return flow;
}
