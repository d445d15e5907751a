import { EngineStore } from "@babylonjs/core/Engines/engineStore.js";

/** Babylon keeps the weighted animations of a property here, from their evaluation until it writes their blend in the same step. */
interface WeightedAnimationTarget {
    _lateAnimationHolders?: Record<string, unknown>;
}

/** `Animation.ANIMATIONLOOPMODE_RELATIVE_FROM_CURRENT`, in which Babylon writes the animated value plus the property's original one. */
const LOOP_MODE_RELATIVE_FROM_CURRENT = 5;

/**
 * Whether assigning `value` to `target[property]` is the write of a Babylon animation. It searches every running animation, so call it
 * only for a value that would otherwise be rejected.
 */
export function isAnimationWrite(target: object, property: string, value: number): boolean {
    if ((target as WeightedAnimationTarget)._lateAnimationHolders?.[property]) return true;
    const scenes = EngineStore.Instances.flatMap((engine) => [...engine.scenes, ...(engine._virtualScenes ?? [])]);
    const animations = scenes.flatMap((scene) => scene.animatables).flatMap((animatable) => animatable.getAnimations());
    return animations.some(
        (animation) =>
            animation.target === target &&
            animation.targetPath === property &&
            (animation.currentValue === value || animation.animation.loopMode === LOOP_MODE_RELATIVE_FROM_CURRENT),
    );
}
