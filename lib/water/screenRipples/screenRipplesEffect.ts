import type { Effect } from "@babylonjs/core/Materials/effect.js";
import type { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { RectSet } from "../../math/rectSet.js";
import type { CameraState } from "../../rendering/cameraState.js";
import { getAfterGroupStage, NO_STAGES, RENDERING_GROUP_COUNT, type RenderStageMask } from "../../rendering/renderStages.js";
import type { ScreenEffect } from "../../rendering/screenEffect.js";
import { MAX_REFRACTION_SHIFT } from "../../rendering/shaders/refraction.js";
import { screenRipplesProgram } from "../shaders/screenRipples.js";
import type { WaterBody } from "../waterBody.js";

export interface ScreenRipplesSettings {
    readonly strength: number;
    readonly tiling: number;
    readonly tint: Color3;
    readonly highlights: number;
}

/** Ripples over the whole view, after the last rendering group. */
export class ScreenRipplesEffect implements ScreenEffect {
    readonly program = screenRipplesProgram;
    readonly defines = "";
    readonly maxSampleOffset = MAX_REFRACTION_SHIFT;
    readonly marginPixels = 0;

    constructor(
        private readonly body: WaterBody,
        private readonly settings: ScreenRipplesSettings,
    ) {}

    selectRenderStages(): RenderStageMask {
        return this.settings.strength > 0 ? getAfterGroupStage(RENDERING_GROUP_COUNT - 1) : NO_STAGES;
    }

    collectScreenBounds(_cameraState: CameraState, _dueStages: RenderStageMask, rects: RectSet): void {
        rects.fillViewport();
    }

    bindUniforms(effect: Effect): void {
        const { strength, tiling, tint, highlights } = this.settings;
        // Rings are at world positions, which have no meaning here.
        this.body.bindRipples(effect, Vector3.ZeroReadOnly, tiling, false);
        effect.setColor3("rippleTint", tint);
        effect.setFloat("rippleHighlights", highlights);
        effect.setFloat("effectStrength", strength);
    }
}
