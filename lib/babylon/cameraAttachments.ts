// Babylon does not notify a post-process when it is attached or detached, and one that draws rectangles is in no camera's chain. The two
// methods of `Camera` are therefore wrapped. They behave as before for every other post-process.
import { Camera } from "@babylonjs/core/Cameras/camera.js";
import type { IObserver } from "@babylonjs/core/Misc/observable.js";
import type { PostProcess } from "@babylonjs/core/PostProcesses/postProcess.js";
import { isInChain } from "./postProcessChain.js";

/** The post-process's side of `attachPostProcess` and `detachPostProcess`. */
export interface AttachmentListener {
    /** Whether the post-process belongs in its cameras' chains between renders, where the application can reorder it. */
    isListedInChain(): boolean;
    /** Called before `camera` is added. It throws to reject the camera. */
    validateCamera(camera: Camera): void;
    /** Called when a camera has been removed from `cameras`, before its chain changes. */
    onCameraDetached(): void;
    /** Called when the only camera has been disposed of. */
    onLastCameraDisposed(): void;
}

type ChainMethods = Pick<Camera, "attachPostProcess" | "detachPostProcess">;

const attachmentsByPostProcess = new WeakMap<PostProcess, CameraAttachments>();
let originalMethods: ChainMethods | undefined;

function wrapChainMethods(): ChainMethods {
    // eslint-disable-next-line @typescript-eslint/unbound-method -- they are called with a camera as `this`
    const { attachPostProcess, detachPostProcess } = Camera.prototype;
    Camera.prototype.attachPostProcess = function (postProcess, insertAt) {
        const attachments = attachmentsByPostProcess.get(postProcess);
        return attachments ? attachments.attachCamera(this, insertAt) : attachPostProcess.call(this, postProcess, insertAt);
    };
    Camera.prototype.detachPostProcess = function (postProcess) {
        const attachments = attachmentsByPostProcess.get(postProcess);
        if (attachments) attachments.detachCamera(this);
        else detachPostProcess.call(this, postProcess);
    };
    return { attachPostProcess, detachPostProcess };
}

/** The cameras that a post-process is attached to, whether or not it is in their chains. */
export class CameraAttachments {
    /** In the order of attachment. */
    readonly cameras: Camera[] = [];

    readonly #chainMethods = (originalMethods ??= wrapChainMethods());
    /** One for each of {@link cameras}. */
    readonly #disposeObservers: IObserver[] = [];

    /** `camera` is the one that the constructor of `postProcess` attached it to. */
    constructor(
        private readonly postProcess: PostProcess,
        camera: Camera,
        private readonly listener: AttachmentListener,
    ) {
        attachmentsByPostProcess.set(postProcess, this);
        this.#addCamera(camera);
    }

    /** Whether the post-process is attached to `camera` or to its rig's parent. */
    includesCamera(camera: Camera): boolean {
        return this.cameras.includes(camera) || (!!camera.rigParent && this.cameras.includes(camera.rigParent));
    }

    /** Returns the index in the camera's chain, or -1 if the post-process stays out of it. */
    attachCamera(camera: Camera, insertAt?: number | null): number {
        this.listener.validateCamera(camera);
        if (!this.cameras.includes(camera)) this.#addCamera(camera);
        return this.listener.isListedInChain() ? this.#chainMethods.attachPostProcess.call(camera, this.postProcess, insertAt) : -1;
    }

    detachCamera(camera: Camera): void {
        const index = this.cameras.indexOf(camera);
        if (index >= 0) {
            this.cameras.splice(index, 1);
            this.#disposeObservers.splice(index, 1)[0].remove(true);
            this.listener.onCameraDetached();
        }
        if (isInChain(camera, this.postProcess)) this.#chainMethods.detachPostProcess.call(camera, this.postProcess);
    }

    #addCamera(camera: Camera): void {
        this.cameras.push(camera);
        const onCameraDisposed = (): void => (this.cameras.length > 1 ? this.detachCamera(camera) : this.listener.onLastCameraDisposed());
        this.#disposeObservers.push(camera.onDisposeObservable.add(onCameraDisposed));
    }

    /** Adds the post-process to its cameras' chains, or removes it, as `isListed` requires. Returns whether any chain changed. */
    updateChains(isListed = this.listener.isListedInChain()): boolean {
        const { postProcess, cameras } = this;
        let hasChanged = false;
        for (let index = 0; index < cameras.length; index++) {
            const camera = cameras[index];
            if (isInChain(camera, postProcess) === isListed) continue;
            hasChanged = true;
            if (isListed) this.#chainMethods.attachPostProcess.call(camera, postProcess);
            else this.#removeFromChain(camera);
        }
        return hasChanged;
    }

    /** Detaches without leaving a null entry at the end. Earlier null entries stay, because pipelines store the indices that follow them. */
    #removeFromChain(camera: Camera): void {
        const wasLast = camera._postProcesses.at(-1) === this.postProcess;
        this.#chainMethods.detachPostProcess.call(camera, this.postProcess);
        if (!wasLast) return;
        camera._postProcesses.pop();
        (camera as unknown as { _cascadePostProcessesToRigCams(): void })._cascadePostProcessesToRigCams();
    }

    dispose(): void {
        this.updateChains(false);
        for (const camera of [...this.cameras]) this.detachCamera(camera);
        attachmentsByPostProcess.delete(this.postProcess);
    }
}
