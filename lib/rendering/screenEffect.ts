import type { Effect } from "@babylonjs/core/Materials/effect.js";
import type { RectSet } from "../math/rectSet.js";
import type { CameraState } from "./cameraState.js";
import type { FramebufferCopy } from "./framebufferCopy.js";
import type { RenderStageMask } from "./renderStages.js";
import type { ShaderProgram } from "./shaderChunk.js";

/**
 * What is particular to one effect: when and where it draws, and its shader's uniforms. A post-process or a frame-graph task hosts it.
 * For each camera the host calls `selectRenderStages`. At each of those stages it calls `collectScreenBounds`, copies the framebuffer, and
 * calls `renderInputs` and `bindUniforms` before it draws.
 */
export interface ScreenEffect {
    /** From `registerScreenEffectProgram`. */
    readonly program: ShaderProgram;
    /** The `#define` lines for the last `collectScreenBounds`. While that variant compiles, the one with no defines is used. */
    readonly defines: string;
    /** The largest distance from a pixel at which the shader samples, for the last `collectScreenBounds`, in view heights. */
    readonly maxSampleOffset: number;
    /** How far the effect extends past its rectangles, in pixels. */
    readonly marginPixels: number;
    /** Whether the shader writes fragment depth when it draws into the scene's own target. */
    readonly writesDepth?: boolean;
    /** Whether it must be drawn as rectangles even in full-screen mode. */
    readonly requiresRegions?: boolean;

    /** Returns the stages at which the effect must draw for this camera. With none it is idle. */
    selectRenderStages(cameraState: CameraState): RenderStageMask;
    /** Adds to `rects` the parts of the view that change at `dueStages`. */
    collectScreenBounds(cameraState: CameraState, dueStages: RenderStageMask, rects: RectSet): void;
    /** Renders the textures that the shader reads besides the framebuffer copy: within `rects`, or for the whole view if that is null. */
    renderInputs?(cameraState: CameraState, framebuffer: FramebufferCopy, rects: RectSet | null): void;
    bindUniforms(effect: Effect, cameraState: CameraState, framebuffer: FramebufferCopy, isFullScreen: boolean): void;
    /** Starts compiling the shaders of `renderInputs`. Returns null until they are ready, and then every `defines` that it may need. */
    precompileShaders?(): readonly string[] | null;
}
