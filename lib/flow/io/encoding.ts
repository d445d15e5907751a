// The mapping from pixel values to velocities. A "level" is a channel value on the scale of 0 to 255, whatever the file's bit depth.
import { checkChoice, checkNumber, throwInvalidArgument } from "../../core/validation.js";
import { MAX_HALF_FLOAT } from "../../math/halfFloat.js";

/** The flow direction that an increase of each channel encodes, as an image editor shows the map. */
export interface FlowAxes {
    /** The direction of increasing red. Default `"right"`. */
    red?: "right" | "left";
    /** The direction of increasing green. Default `"down"`. */
    green?: "down" | "up";
    /** Swaps the two channels first, for a map whose red is vertical. Default false. */
    swap?: boolean;
}

/** `"unreal"` and `"three"` are +red right, +green down. `"unity"` has +green up. */
export type FlowConvention = "unreal" | "three" | "unity" | FlowAxes;

/** `"speed"` multiplies the velocity, `"foam"` adds foam, and `"phase"` offsets the cycle by up to half a cycle in either direction. */
export type FlowRole = "speed" | "foam" | "phase";

/** How a flow map's channels are interpreted. */
export interface FlowEncodingOptions {
    /** The directions that red and green encode. Default `"unreal"`. */
    convention?: FlowConvention;
    /** The value of zero velocity, from 0 to 255 at any bit depth. Use 0 for a float map of signed velocities. Default 127.5. */
    neutral?: number;
    /** The speed of a full-scale channel, in world units per second. Default 1. */
    maxSpeed?: number;
    /** Inverts an sRGB transfer function that was applied to red and green on export. Default false. */
    srgb?: boolean;
    /**
     * Maps the top row to v = 0, on every mesh. By default a field without bounds lies as a texture would: a file is flipped on glTF meshes
     * only, and a Babylon texture follows its `invertY`.
     */
    flipV?: boolean;
    /** The role of the blue channel. Default null, which ignores it. */
    blue?: FlowRole | null;
    /** The role of the alpha channel. Default null, which ignores it. */
    alpha?: FlowRole | null;
}

/** The channel that holds each velocity component, and its sign. x is to the right and y is up. */
interface AxisMapping {
    readonly xChannel: "r" | "g";
    readonly yChannel: "r" | "g";
    readonly xSign: number;
    readonly ySign: number;
}

/** {@link FlowEncodingOptions} after validation, with the defaults applied and the convention resolved. */
export type FlowEncoding = AxisMapping & Readonly<Required<Omit<FlowEncodingOptions, "convention">>>;

export const MID_GRAY_LEVEL = 127.5;

/** Half a quantization step, plus a margin for rounding error. In steps. */
const QUANTIZATION_TOLERANCE = 0.501;
/** In levels. The nearest half float can differ from an 8-bit level by 0.06. */
const FLOAT_TOLERANCE = 0.07;

function resolveConvention(convention: FlowConvention = "unreal"): AxisMapping {
    if (typeof convention !== "object") {
        checkChoice("convention", convention, ["unreal", "three", "unity"]);
        return resolveConvention({ green: convention === "unity" ? "up" : "down" });
    }
    if (!convention) throwInvalidArgument("convention", "a name or { red, green, swap }", convention);
    const { red = "right", green = "down", swap = false } = convention;
    checkChoice("convention.swap", swap, [true, false]);
    checkChoice("convention.red", red, ["right", "left"]);
    checkChoice("convention.green", green, ["down", "up"]);
    return { xChannel: swap ? "g" : "r", yChannel: swap ? "r" : "g", xSign: red === "right" ? 1 : -1, ySign: green === "up" ? 1 : -1 };
}

/** Validates `options` and applies the defaults. */
export function resolveEncoding(options: FlowEncodingOptions): FlowEncoding {
    const { neutral = MID_GRAY_LEVEL, maxSpeed = 1, srgb = false, flipV = false, blue = null, alpha = null } = options;
    const roles = [null, "speed", "foam", "phase"] as const;
    if (blue && alpha === blue) throwInvalidArgument("alpha", "a different role from blue", alpha);
    return {
        ...resolveConvention(options.convention),
        neutral: checkNumber("neutral", neutral, 0, 255),
        maxSpeed: checkNumber("maxSpeed", maxSpeed, 0, MAX_HALF_FLOAT),
        srgb: checkChoice("srgb", srgb, [true, false]),
        flipV: checkChoice("flipV", flipV, [true, false]),
        blue: checkChoice("blue", blue, roles),
        alpha: checkChoice("alpha", alpha, roles),
    };
}

/** The piecewise sRGB decoding function, on levels. */
function convertSrgbToLinear(level: number): number {
    return level <= 10.31 ? level / 12.92 : 255 * ((level / 255 + 0.055) / 1.055) ** 2.4;
}

/** The piecewise sRGB encoding function, on levels. */
function convertLinearToSrgb(level: number): number {
    return level <= 0.798 ? level * 12.92 : 255 * (1.055 * (level / 255) ** (1 / 2.4) - 0.055);
}

/**
 * Creates the function from a level to a signed speed, in world units per second. Only the levels adjacent to `neutral` decode as zero,
 * so weak flow is preserved. The two adjacent 8-bit levels count at any bit depth, because deeper maps are often painted in 8 bits.
 * @param quantizationStep - The difference between the file's consecutive levels, or 0 for floats.
 */
export function createSpeedDecoder({ neutral, maxSpeed, srgb }: FlowEncoding, quantizationStep: number): (level: number) => number {
    const storedNeutral = srgb ? convertLinearToSrgb(neutral) : neutral;
    const lowerLevel = Math.floor(storedNeutral);
    const upperLevel = Math.ceil(storedNeutral);
    const speedPerLevel = maxSpeed / Math.max(neutral, 255 - neutral);
    const neutralTolerance = QUANTIZATION_TOLERANCE * quantizationStep;
    const adjacentTolerance = quantizationStep > 0 ? neutralTolerance : FLOAT_TOLERANCE;
    return (level) => {
        if (Math.abs(level - storedNeutral) <= neutralTolerance) return 0;
        if (Math.min(Math.abs(level - lowerLevel), Math.abs(level - upperLevel)) < adjacentTolerance) return 0;
        const linearLevel = srgb ? convertSrgbToLinear(level) : level;
        return (linearLevel - neutral) * speedPerLevel;
    };
}
