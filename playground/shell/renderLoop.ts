import { Camera } from "@babylonjs/core/Cameras/camera.js";
import type { IPointerEvent } from "@babylonjs/core/Events/deviceInputEvents.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { getElement } from "./page.js";

/** The interval over which the displayed frame time is averaged. */
const AVERAGING_INTERVAL_MS = 500;

/** Starts rendering `scene` and displaying its frame time. Also handles canvas resizes, and Enter as a click on the canvas's center. */
export function startRenderLoop(scene: Scene): void {
    const engine = scene.getEngine();
    const canvas = engine.getRenderingCanvas()!;
    new ResizeObserver(() => {
        engine.resize();
        // In portrait orientation, a fixed vertical field of view would crop most of the scene's width.
        const fovMode = canvas.width < canvas.height ? Camera.FOVMODE_HORIZONTAL_FIXED : Camera.FOVMODE_VERTICAL_FIXED;
        for (const camera of scene.cameras) camera.fovMode = fovMode;
    }).observe(canvas);
    canvas.addEventListener("keydown", (event) => {
        if (event.key !== "Enter") return;
        scene.onPointerPick?.(event as unknown as IPointerEvent, scene.pick(canvas.clientWidth / 2, canvas.clientHeight / 2));
    });

    let intervalStart = performance.now();
    let frameCount = 0;
    let totalCpuMs = 0;
    engine.runRenderLoop(() => {
        const frameStart = performance.now();
        scene.render();
        const frameEnd = performance.now();
        totalCpuMs += frameEnd - frameStart;
        frameCount++;
        if (frameEnd - intervalStart < AVERAGING_INTERVAL_MS) return;

        const meanFrameMs = (frameEnd - intervalStart) / frameCount;
        const meanCpuMs = totalCpuMs / frameCount;
        getElement("#frame-time").textContent = `${meanFrameMs.toFixed(1)} ms a frame, ${meanCpuMs.toFixed(1)} ms of it CPU`;
        intervalStart = frameEnd;
        frameCount = 0;
        totalCpuMs = 0;
    });
}
