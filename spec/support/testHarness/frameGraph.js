// A frame graph for a test scene.

/**
 * Renders the scene through a graph: clear, draw, the tasks that `addTasks` adds, and a copy to the canvas. `addTasks` receives
 * `appendTask(task, inputs)`, which connects a task to the previous task's color and the scene's depth, and `createTexture(options)`. With
 * `useBackBuffer` the scene is drawn directly to the canvas. Returns the result of `addTasks`.
 */
export async function buildFrameGraph(
    { scene, camera },
    addTasks = () => {},
    { samples = 1, useBackBuffer = false, textureType = 0 } = {},
) {
    const graph = new BABYLON.FrameGraph(scene);
    const createTexture = ({ format = BABYLON.Constants.TEXTUREFORMAT_RGBA, ...options } = {}) =>
        graph.textureManager.createRenderTargetTexture("texture", {
            size: { width: 100, height: 100 },
            sizeIsPercentage: true,
            options: { formats: [format], types: [textureType], samples, ...options },
        });
    const clearTask = Object.assign(new BABYLON.FrameGraphClearTextureTask("clear", graph), {
        color: scene.clearColor,
        clearDepth: true,
        targetTexture: useBackBuffer ? BABYLON.backbufferColorTextureHandle : createTexture(),
        depthTexture: useBackBuffer
            ? BABYLON.backbufferDepthStencilTextureHandle
            : createTexture({ format: BABYLON.Constants.TEXTUREFORMAT_DEPTH24_STENCIL8, types: [0] }),
    });
    const renderer = Object.assign(new BABYLON.FrameGraphObjectRendererTask("scene", graph, scene), {
        camera,
        objectList: { meshes: null, particleSystems: null },
        targetTexture: clearTask.outputTexture,
        depthTexture: clearTask.outputDepthTexture,
    });
    graph.addTask(clearTask);
    graph.addTask(renderer);

    let sourceTexture = renderer.outputTexture;
    const appendTask = (task, inputs) => {
        graph.addTask(Object.assign(task, { camera, sourceTexture, depthTexture: renderer.outputDepthTexture }, inputs));
        sourceTexture = task.outputTexture;
        return task;
    };
    const result = addTasks({ graph, renderer, appendTask, createTexture });
    appendTask(new BABYLON.FrameGraphCopyToBackbufferColorTask("present", graph));
    scene.frameGraph = graph;
    await graph.buildAsync();
    return result;
}
