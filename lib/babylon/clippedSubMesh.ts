import { Plane } from "@babylonjs/core/Maths/math.plane.js";
import type { SubMesh } from "@babylonjs/core/Meshes/subMesh.js";
import type { ClipPlanePass } from "./clipPlanePass.js";

/** A proxy for a transparent submesh in a render queue. It sorts as the submesh does, and draws the part on one side of a plane. */
export interface ClippedSubMesh extends SubMesh {
    /** The part on its negative side is drawn. With a zero normal the whole submesh is. */
    readonly clipPlane: Plane;
    /** Whether the draw writes depth even if the material does not. */
    forceDepthWrite: boolean;
}

export function createClippedSubMesh(subMesh: SubMesh, pass: ClipPlanePass): ClippedSubMesh {
    const proxy: ClippedSubMesh = Object.assign(Object.create(subMesh) as SubMesh, {
        clipPlane: new Plane(0, 0, 0, 0),
        forceDepthWrite: false,
    });
    proxy.render = (enableAlphaMode) => {
        const material = subMesh.getMaterial()!;
        const { forceDepthWrite } = material;
        material.forceDepthWrite ||= proxy.forceDepthWrite;
        if (proxy.clipPlane.normal.lengthSquared() > 0) pass.drawSubMesh(subMesh, proxy.clipPlane, enableAlphaMode);
        else subMesh.render(enableAlphaMode);
        material.forceDepthWrite = forceDepthWrite;
        return proxy;
    };
    return proxy;
}

export function isClippedSubMesh(subMesh: SubMesh): boolean {
    return "clipPlane" in subMesh;
}
