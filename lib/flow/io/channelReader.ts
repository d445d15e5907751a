// Reads an image's samples as levels from 0 to 255, for any numeric format.
import { MID_GRAY_LEVEL } from "./encoding.js";
import type { FlowImage } from "./image.js";

type ChannelName = "r" | "g" | "b" | "a";

/** Returns one channel's level at a row-major pixel index. */
export type ChannelReader = (pixelIndex: number) => number;

/** A sample's level is `sample * scale + bias`. `step` is the difference between consecutive levels, or 0 for floats. */
export function getQuantization({ data }: FlowImage): { scale: number; bias: number; step: number } {
    if (data instanceof Float32Array) return { scale: 255, bias: 0, step: 0 };
    const isSigned = data instanceof Int8Array || data instanceof Int16Array;
    const stepCount = 256 ** data.BYTES_PER_ELEMENT - (isSigned ? 2 : 1);
    const scale = 255 / stepCount;
    return { scale, bias: isSigned ? MID_GRAY_LEVEL : 0, step: scale };
}

/** Returns the index of `channel` in a pixel, or -1. Luminance substitutes for every color channel. */
export function findChannelIndex({ channels }: FlowImage, channel: ChannelName): number {
    return channel !== "a" && channels[0] === "y" ? 0 : channels.indexOf(channel);
}

/** Creates a reader of `channel`. A missing alpha reads as opaque. */
export function createChannelReader(image: FlowImage, channel: ChannelName): ChannelReader {
    const { channels, data } = image;
    const offset = findChannelIndex(image, channel);
    if (offset < 0 && channel === "a") return () => 255;
    if (offset < 0) throw new Error(`it has no channel "${channel}": its channels are "${channels.replaceAll("_", "")}"`);
    const { scale, bias } = getQuantization(image);
    const stride = channels.length;
    return (pixelIndex) => data[pixelIndex * stride + offset] * scale + bias;
}
