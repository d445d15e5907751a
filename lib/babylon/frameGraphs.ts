import type { FrameGraph } from "@babylonjs/core/FrameGraph/frameGraph.js";
import { FRAME_GRAPH_TASK_MEMBERS, FRAME_GRAPH_TEXTURE_MEMBERS, hasPrivateMembers } from "./privateMembers.js";

/** Disposes of what a build creates: the graph's own textures, and every task's passes. The graph draws nothing until it is built again. */
export function releaseFrameGraphResources(graph: FrameGraph): void {
    if (hasPrivateMembers(graph.textureManager, FRAME_GRAPH_TEXTURE_MEMBERS)) graph.textureManager._releaseTextures(false);
    for (const task of graph.tasks) if (hasPrivateMembers(task, FRAME_GRAPH_TASK_MEMBERS)) task._reset();
}
