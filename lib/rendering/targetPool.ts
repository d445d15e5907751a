import type { Scene } from "@babylonjs/core/scene.js";

/** An unused target is kept for this many frames, because a reusable post-process alternates between two targets. */
const MAX_IDLE_FRAMES = 2;

/** GPU targets whose size follows something else, one for each camera that needs another. Creating one disposes of those that are unused. */
export class TargetPool<Request, Target extends { dispose(): void }> {
    #entries: { target: Target; lastFrameId: number }[] = [];

    constructor(
        private readonly scene: Scene,
        private readonly matchesRequest: (target: Target, request: Request) => boolean,
        private readonly createTarget: (request: Request) => Target,
    ) {}

    getTarget(request: Request): Target {
        const frameId = this.scene.getFrameId();
        for (let index = 0; index < this.#entries.length; index++) {
            const entry = this.#entries[index];
            if (!this.matchesRequest(entry.target, request)) continue;
            entry.lastFrameId = frameId;
            return entry.target;
        }
        this.#disposeTargetsUsedBefore(frameId - MAX_IDLE_FRAMES);
        const target = this.createTarget(request);
        this.#entries.push({ target, lastFrameId: frameId });
        return target;
    }

    clear(): void {
        this.#disposeTargetsUsedBefore(Infinity);
    }

    #disposeTargetsUsedBefore(frameId: number): void {
        for (const { target, lastFrameId } of this.#entries) {
            if (lastFrameId < frameId) target.dispose();
        }
        this.#entries = this.#entries.filter(({ lastFrameId }) => lastFrameId >= frameId);
    }
}
