import type { IVector2Like } from "@babylonjs/core/Maths/math.like.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { throwInvalidArgument } from "../core/validation.js";
import { MAX_HALF_FLOAT } from "../math/halfFloat.js";
import { FlowChannel, FlowField, type FlowFieldOptions } from "./flowField.js";
import { warnOfUnknownOptions } from "../core/unknownOptions.js";

/** In texels. */
const DEFAULT_SIZE = 64;

/** Options of {@link CreateFlowField}. */
export interface CreateFlowFieldOptions extends FlowFieldOptions {
    /** The number of texels along both sides, or along each, from 1 to 8192. Default 64. */
    size?: number | { width: number; height: number };
}

/** The names of the components of a `Vector2`, by {@link FlowChannel}. */
const VECTOR_KEYS = ["x", "y"];

function isVector2(value: unknown): value is IVector2Like {
    // The y of a `Vector3` is vertical, so its meaning here would be ambiguous.
    return typeof value === "object" && value !== null && "x" in value && !("z" in value);
}

/** Validates the result of `velocity(u, v)`, and returns its x, y and foam. */
function readTexel(result: IVector2Like | readonly number[], u: number, v: number): number[] {
    const isVector = isVector2(result);
    if (!isVector && typeof result?.length !== "number") {
        throwInvalidArgument(`velocity(${u}, ${v})`, "a Vector2, [x, y] or [x, y, foam]", result);
    }
    const texel = isVector ? [result.x, result.y, 0] : [result[0], result[1], result[2] ?? 0];
    const invalidChannel = texel.findIndex((value) => !Number.isFinite(value) || Math.abs(value) > MAX_HALF_FLOAT);
    if (invalidChannel >= 0) {
        const accessor = isVector ? `.${VECTOR_KEYS[invalidChannel]}` : `[${invalidChannel}]`;
        throwInvalidArgument(`velocity(${u}, ${v})${accessor}`, `a number within ±${MAX_HALF_FLOAT}`, texel[invalidChannel]);
    }
    return texel;
}

/**
 * Creates a field from a function.
 * @param scene - The scene that owns the field.
 * @param velocity - Called with (u, v) at each texel's center. It returns a `Vector2`, `[x, y]` or `[x, y, foam]`: the velocity in world
 * units per second, x to the right and y up, and foam from 0 to 1 (default 0).
 * @param options - The size, and the mapping to world space.
 */
export function CreateFlowField(
    scene: Scene,
    velocity: (u: number, v: number) => IVector2Like | readonly number[],
    options: CreateFlowFieldOptions = {},
): FlowField {
    if (typeof velocity !== "function") throwInvalidArgument("velocity", "a function of (u, v)", velocity);
    warnOfUnknownOptions("CreateFlowField", options, ["size", "bounds", "surface"]);
    const size = options.size ?? DEFAULT_SIZE;
    const { width, height } = typeof size === "object" ? size : { width: size, height: size };
    const field = new FlowField(scene, width, height, { bounds: options.bounds, surface: options.surface });
    for (let y = 0; y < height; y++) {
        for (let x = 0; x < width; x++) {
            const u = (x + 0.5) / width;
            const v = (y + 0.5) / height;
            const texel = readTexel(velocity(u, v), u, v);
            for (let channel: number = FlowChannel.x; channel <= FlowChannel.foam; channel++) field.setTexel(x, y, channel, texel[channel]);
        }
    }
    return field;
}
