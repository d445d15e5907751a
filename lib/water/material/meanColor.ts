import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { Lerp } from "@babylonjs/core/Maths/math.scalar.functions.js";
import { convertToLinear } from "../linearColor.js";
import type { WaterLook } from "../waterLook.js";

/** The mean fraction of a glow's peak brightness. As in the shader, green and blue fall off with its square. */
const MEAN_GLOW_BRIGHTNESS = 0.35;

/** Returns one linear color, from 0 to 1, that approximates deep water with its foam and its glow. `tint` is the material's `albedoColor`. */
export function getMeanWaterColor({ deepColor, foamColor, foamCover, glow, glowColor }: WaterLook, tint: Color3): Color3 {
    const getChannel = (channel: "r" | "g" | "b", glowBrightness: number): number => {
        const albedo = Lerp(convertToLinear(deepColor[channel]), convertToLinear(foamColor[channel]), foamCover);
        const emission = (1 - foamCover) * glow * glowBrightness * convertToLinear(glowColor[channel]);
        return Math.min(tint[channel] * albedo + emission, 1);
    };
    return new Color3(
        getChannel("r", MEAN_GLOW_BRIGHTNESS),
        getChannel("g", MEAN_GLOW_BRIGHTNESS ** 2),
        getChannel("b", MEAN_GLOW_BRIGHTNESS ** 2),
    );
}
