/** A set of stages in a camera's render. Each stage is one bit, and a later stage has a higher bit. */
export type RenderStageMask = number;

export const NO_STAGES: RenderStageMask = 0;
export const ALL_STAGES: RenderStageMask = ~0;

/** Babylon's default number of rendering groups. */
export const RENDERING_GROUP_COUNT = 4;

/** The stage after a rendering group's opaque meshes, and before its sprites, particles and transparent meshes. */
export function getAfterOpaqueStage(renderingGroupId: number): RenderStageMask {
    return 1 << (2 * renderingGroupId);
}

/** The stage after all of a rendering group, and before the next one clears depth. */
export function getAfterGroupStage(renderingGroupId: number): RenderStageMask {
    return 2 << (2 * renderingGroupId);
}

/** Returns every stage that precedes the single stage `stage`. */
export function getStagesBefore(stage: RenderStageMask): RenderStageMask {
    return stage - 1;
}
