import { Clamp, Repeat } from "@babylonjs/core/Maths/math.scalar.functions.js";
import { checkChoice, checkNumber, checkObject, throwInvalidArgument } from "../../core/validation.js";
import { MAX_HALF_FLOAT } from "../../math/halfFloat.js";
import { checkFlow, FlowChannel, type FlowField } from "../flowField.js";
import { createSpeedDecoder, MID_GRAY_LEVEL, resolveEncoding, type FlowConvention, type FlowEncoding } from "./encoding.js";
import { METADATA_KEYWORD } from "./image.js";
import { warnOfUnknownOptions } from "../../core/unknownOptions.js";

/** Options of {@link ExportFlowFieldAsync}. */
export interface ExportFlowFieldOptions {
    /** The directions that red and green encode. Default `"unreal"`. */
    convention?: FlowConvention;
    /**
     * The speed of a full-scale channel, in world units per second. It must be at least the field's largest velocity component, which is
     * the default (1 if every velocity is zero).
     */
    maxSpeed?: number;
    /** Bits per channel. Default 16. */
    depth?: 8 | 16;
}

/** In levels: half the distance from mid-gray to the 8-bit levels 127 and 128. */
const MID_GRAY_TOLERANCE = 0.25;

function findMaxMagnitude(flow: FlowField, channel: number): number {
    let maxMagnitude = 0;
    for (let y = 0; y < flow.height; y++) {
        for (let x = 0; x < flow.width; x++) {
            const value = flow.getTexel(x, y, channel);
            if (!Number.isFinite(value)) throwInvalidArgument(`flow.getTexel(${x}, ${y}, ${channel})`, "a finite number", value);
            maxMagnitude = Math.max(maxMagnitude, Math.abs(value));
        }
    }
    return maxMagnitude;
}

/** Creates the function from a signed speed to an integer sample of `bitDepth` bits. */
function createSpeedEncoder(encoding: FlowEncoding, bitDepth: number): (speed: number) => number {
    const maxSample = 2 ** bitDepth - 1;
    const decodeSpeed = createSpeedDecoder(encoding, 255 / maxSample);
    return (speed) => {
        // `maxSpeed` may be 0 if every speed is.
        const normalizedSpeed = speed === 0 ? 0 : speed / encoding.maxSpeed;
        const sample = Math.round((maxSample / 2) * (1 + normalizedSpeed));
        // The 16-bit equivalents of 127 and 128 would load as zero velocity, so the next sample is written instead.
        const level = (sample * 255) / maxSample;
        const wouldLoadAsZero = bitDepth === 16 && Math.abs(level - MID_GRAY_LEVEL) > MID_GRAY_TOLERANCE && decodeSpeed(level) === 0;
        return wouldLoadAsZero ? sample + 1 : sample;
    };
}

/** Quantizes a field to interleaved RGB or RGBA samples, top row first. */
function encodePixels(flow: FlowField, encoding: FlowEncoding, bitDepth: number, channelCount: number): Uint8Array | Uint16Array {
    const { width, height } = flow;
    const encodeSpeed = createSpeedEncoder(encoding, bitDepth);
    const maxSample = 2 ** bitDepth - 1;
    const encodeFraction = (fraction: number): number => Math.round(maxSample * Clamp(fraction));
    const sampleCount = width * height * channelCount;
    const samples = bitDepth === 16 ? new Uint16Array(sampleCount) : new Uint8Array(sampleCount);
    const xOffset = "rg".indexOf(encoding.xChannel);
    const yOffset = "rg".indexOf(encoding.yChannel);
    for (let y = 0; y < height; y++) {
        for (let x = 0; x < width; x++) {
            const index = ((height - 1 - y) * width + x) * channelCount;
            samples[index + xOffset] = encodeSpeed(flow.getTexel(x, y, FlowChannel.x) * encoding.xSign);
            samples[index + yOffset] = encodeSpeed(flow.getTexel(x, y, FlowChannel.y) * encoding.ySign);
            samples[index + 2] = encodeFraction(flow.getTexel(x, y, FlowChannel.foam));
            if (channelCount === 4) samples[index + 3] = encodeFraction(Repeat(flow.getTexel(x, y, FlowChannel.phase) + 0.5, 1));
        }
    }
    return samples;
}

/**
 * Encodes a field as a PNG, with foam in blue and any phase offset in alpha. A text chunk records `maxSpeed`, the convention, those roles,
 * the bounds and a bake's shores, openings and surface, so `LoadFlowFieldAsync` restores the field without options.
 */
export async function ExportFlowFieldAsync(flow: FlowField, options: ExportFlowFieldOptions = {}): Promise<Blob> {
    const { width, height } = checkFlow(flow, flow?.scene);
    const maxComponent = Math.max(findMaxMagnitude(flow, FlowChannel.x), findMaxMagnitude(flow, FlowChannel.y));
    const { convention = "unreal", maxSpeed = maxComponent || 1, depth = 16 } = checkObject("options", options);
    warnOfUnknownOptions("ExportFlowFieldAsync", options, ["convention", "maxSpeed", "depth"]);
    if (checkNumber("maxSpeed", maxSpeed, 0, MAX_HALF_FLOAT) < maxComponent) {
        throwInvalidArgument("maxSpeed", `at least the field's largest velocity component, ${maxComponent}`, maxSpeed);
    }
    checkChoice("depth", depth, [8, 16]);
    const encoding = resolveEncoding({ convention, maxSpeed });
    const hasPhase = findMaxMagnitude(flow, FlowChannel.phase) > 0;
    const channelCount = hasPhase ? 4 : 3;
    const data = encodePixels(flow, encoding, depth, channelCount);

    const { serializeMetadata } = await import("./metadata/metadata.js");
    const metadata = await serializeMetadata(flow, { convention, maxSpeed, blue: "foam", alpha: hasPhase ? "phase" : null });
    const { encode } = await import("fast-png");
    const file = encode({ width, height, depth, channels: channelCount, data, text: { [METADATA_KEYWORD]: metadata } });
    return new Blob([file as Uint8Array<ArrayBuffer>], { type: "image/png" });
}
