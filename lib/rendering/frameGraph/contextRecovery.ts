import type { FrameGraph } from "@babylonjs/core/FrameGraph/frameGraph.js";
import { Logger } from "@babylonjs/core/Misc/logger.js";
import type { IObserver } from "@babylonjs/core/Misc/observable.js";
import { releaseFrameGraphResources } from "../../babylon/frameGraphs.js";
import { removeObservers } from "../../core/observers.js";
import { shareByOwner } from "../../core/referenceCounting.js";

/**
 * Releases a frame graph's render targets when the context is lost, and builds the graph again afterwards. Babylon would restore each target
 * with attachments of its own, so that passes no longer share their textures. On WebGPU that throws, and the engine is never restored.
 */
export class FrameGraphContextRecovery {
    readonly #observers: IObserver[];
    /** Whether the graph's render targets predate the current context. */
    #isStale = false;
    #isBuilt = false;
    #isRebuilding = false;

    constructor(private readonly graph: FrameGraph) {
        this.#observers = [
            graph.engine.onContextLostObservable.add(() => {
                if (this.#isBuilt) releaseFrameGraphResources(graph);
            }),
            graph.engine.onContextRestoredObservable.add(() => (this.#isStale = this.#isBuilt)),
            graph.onBuildObservable.add(() => {
                this.#isBuilt = true;
                this.#isStale = false;
            }),
            graph.scene.onBeforeRenderObservable.add(() => this.rebuildIfStale()),
        ];
    }

    /** Starts the build if it is due, and returns whether it is in progress. */
    rebuildIfStale(): boolean {
        // The graph is paused during the application's own build, and a build would resume a graph that the application has paused.
        if (this.#isStale && !this.graph.pausedExecution) void this.#rebuildGraph();
        return this.#isRebuilding;
    }

    async #rebuildGraph(): Promise<void> {
        this.#isStale = false;
        this.#isRebuilding = true;
        try {
            await this.graph.buildAsync(false);
        } catch (error) {
            Logger.Error(`babylon-distortion: frame graph "${this.graph.name}" failed to build after a lost context: ${String(error)}`);
        }
        this.#isRebuilding = false;
    }

    dispose(): void {
        removeObservers(this.#observers);
    }
}

export const acquireContextRecovery = shareByOwner((graph: FrameGraph) => new FrameGraphContextRecovery(graph));
