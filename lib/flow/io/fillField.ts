import { Clamp } from "@babylonjs/core/Maths/math.scalar.functions.js";
import { MAX_HALF_FLOAT } from "../../math/halfFloat.js";
import { FlowChannel, type FlowField } from "../flowField.js";
import { createChannelReader, findChannelIndex, getQuantization, type ChannelReader } from "./channelReader.js";
import { createSpeedDecoder, type FlowEncoding, type FlowRole } from "./encoding.js";
import type { FlowImage } from "./image.js";

/** Creates a reader of the channel that has `role`, if there is one. */
function createRoleReader(image: FlowImage, { blue, alpha }: FlowEncoding, role: FlowRole): ChannelReader | null {
    if (blue === role) {
        if (findChannelIndex(image, "b") < 0) throw new Error(`blue is "${role}", but the map has no blue channel`);
        return createChannelReader(image, "b");
    }
    if (alpha === role) return createChannelReader(image, "a");
    return null;
}

/** Maps a level to [0, 1], and NaN to 0. */
function normalizeLevel(level: number): number {
    return Clamp(level / 255) || 0;
}

/** Decodes `image` into `field`, which must be zero-filled and of the same size. */
export function fillField(field: FlowField, image: FlowImage, encoding: FlowEncoding): void {
    const { width, height, isTopDown, definedRect = { x: 0, y: 0, width, height } } = image;
    const { flipV, xSign } = encoding;
    const ySign = flipV ? -encoding.ySign : encoding.ySign;
    const readX = createChannelReader(image, encoding.xChannel);
    const readY = createChannelReader(image, encoding.yChannel);
    const readSpeed = createRoleReader(image, encoding, "speed");
    const readFoam = createRoleReader(image, encoding, "foam");
    const readPhase = createRoleReader(image, encoding, "phase");
    const decodeSpeed = createSpeedDecoder(encoding, getQuantization(image).step);
    for (let row = definedRect.y; row < definedRect.y + definedRect.height; row++) {
        const rowFromTop = isTopDown ? row : height - 1 - row;
        const y = flipV ? rowFromTop : height - 1 - rowFromTop;
        for (let x = definedRect.x; x < definedRect.x + definedRect.width; x++) {
            const pixelIndex = row * width + x;
            const speedFactor = readSpeed ? readSpeed(pixelIndex) / 255 : 1;
            const velocityX = decodeSpeed(readX(pixelIndex)) * xSign * speedFactor;
            const velocityY = decodeSpeed(readY(pixelIndex)) * ySign * speedFactor;
            if (!(Math.abs(velocityX) <= MAX_HALF_FLOAT && Math.abs(velocityY) <= MAX_HALF_FLOAT)) {
                throw new Error(
                    `the velocity of pixel (${x}, ${rowFromTop}) must be within +-${MAX_HALF_FLOAT}, but is (${velocityX}, ${velocityY}) ` +
                        `with maxSpeed ${encoding.maxSpeed}`,
                );
            }
            // Zeros are skipped, so that -0 is never stored.
            if (velocityX !== 0) field.setTexel(x, y, FlowChannel.x, velocityX);
            if (velocityY !== 0) field.setTexel(x, y, FlowChannel.y, velocityY);
            if (readFoam) field.setTexel(x, y, FlowChannel.foam, normalizeLevel(readFoam(pixelIndex)));
            if (readPhase) field.setTexel(x, y, FlowChannel.phase, normalizeLevel(readPhase(pixelIndex)) - 0.5);
        }
    }
}
