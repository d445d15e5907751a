// Controls what the glTF exporter of `@babylonjs/serializers` reads. It ignores `isVisible` and `doNotSerialize`, and its only hooks are
// the options of one export and a registry in its own package, which the library does not depend on.
import type { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { InstancedMesh } from "@babylonjs/core/Meshes/instancedMesh.js";

/** Makes the next read of `target[property]` return `value`, if that read precedes the next microtask. */
function overrideNextRead(target: object, property: string, value: unknown): void {
    const descriptor = Object.getOwnPropertyDescriptor(target, property);
    let isOverridden = true;
    const restoreProperty = (): void => {
        if (!isOverridden) return;
        isOverridden = false;
        if (descriptor) Object.defineProperty(target, property, descriptor);
        else Reflect.deleteProperty(target, property);
    };
    Object.defineProperty(target, property, {
        configurable: true,
        get() {
            restoreProperty();
            return value;
        },
    });
    queueMicrotask(restoreProperty);
}

/** The meshes that are exported without geometry. */
const excludedMeshes = new WeakSet<AbstractMesh>();

/**
 * The exporter begins a node with `getPivotPoint().equalsWithEpsilon(…)`, which nothing else in Babylon calls. It then synchronously reads
 * `subMeshes` and `skeleton`, and writes no mesh and no skin if the first read of each is null.
 */
function getPivotPointForExport(this: AbstractMesh): Vector3 {
    const pivotPoint = (Object.getPrototypeOf(this) as AbstractMesh).getPivotPoint.call(this);
    if (!excludedMeshes.has(this)) return pivotPoint;
    const compareToPivot = pivotPoint.equalsWithEpsilon.bind(pivotPoint);
    const equalsWithEpsilon: Vector3["equalsWithEpsilon"] = (vector, epsilon) => {
        overrideNextRead((this as InstancedMesh).sourceMesh ?? this, "subMeshes", null);
        overrideNextRead(this, "skeleton", null);
        return compareToPivot(vector, epsilon);
    };
    return Object.defineProperty(pivotPoint, "equalsWithEpsilon", { value: equalsWithEpsilon });
}

/** While `isExcluded` is true, `mesh` is exported as a node without geometry, which keeps its transform and its children. */
export function setExcludedFromGltf(mesh: AbstractMesh, isExcluded: boolean): void {
    if (isExcluded) {
        excludedMeshes.add(mesh);
        mesh.getPivotPoint = getPivotPointForExport;
    } else {
        // The method stays, because deleting a property would slow down every property access on the mesh.
        excludedMeshes.delete(mesh);
    }
}
