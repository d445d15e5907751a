// Resamples the `guide` option onto the grid.
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { Coroutine } from "../../babylon/coroutines.js";
import { checkFlow, FlowChannel, type FlowField } from "../../flow/flowField.js";
import { SurfaceIndex } from "../../flow/surfaceIndex.js";
import { SurfaceQuery } from "../../flow/surfaceQuery.js";
import { forEachChunk } from "./chunks.js";
import { FLUID, type Grid } from "./grid.js";

/** Lower than the usual chunk size, because each cell may need a closest-point query. */
const GUIDE_CELLS_PER_CHUNK = 4096;

/** Writes `query.uv`, `query.tangentU` and `query.tangentV` for `query.position`. */
type GuideMapping = (query: SurfaceQuery) => void;

/** Creates the mapping from the guide's bounds or, if it has none, from the UVs of `surfaces` at their current transforms. */
function createGuideMapping({ bounds }: FlowField, surfaces: readonly AbstractMesh[]): GuideMapping {
    if (bounds) {
        return ({ position, uv, tangentU, tangentV }) => {
            uv[0] = (position[0] - bounds.minX) / (bounds.maxX - bounds.minX);
            uv[1] = (position[2] - bounds.minZ) / (bounds.maxZ - bounds.minZ);
            // u is along +X and v along +Z. The other components stay 0.
            tangentU[0] = 1;
            tangentV[2] = 1;
        };
    }
    const surfaceIndex = new SurfaceIndex(surfaces);
    if (!surfaceIndex.hasUvs) {
        throw new Error(
            "babylon-distortion: guide requires bounds or a surface with UVs, but guide.bounds is null and surface has no UVs.",
        );
    }
    surfaceIndex.updateTransforms();
    return (query) => surfaceIndex.findNearestPoint(query);
}

/** Validates `guide`, and creates the coroutine that writes its horizontal velocity at each fluid cell's center to `fluxX` and `fluxZ`. */
export function createGuideWriter(guide: FlowField, surfaces: readonly AbstractMesh[]): (grid: Grid) => Coroutine<void> {
    checkFlow(guide, surfaces[0].getScene());
    const mapToGuide = createGuideMapping(guide, surfaces);
    return ({ width, cellSize, minX, minZ, cellTypes, surfaceHeight, fluxX, fluxZ }) => {
        const query = new SurfaceQuery();
        const { position, uv, tangentU, tangentV } = query;
        const sampleCells = (start: number, end: number): void => {
            for (let i = start; i < end; i++) {
                if (cellTypes[i] !== FLUID) continue;
                position[0] = minX + ((i % width) + 0.5) * cellSize;
                position[1] = surfaceHeight[i];
                position[2] = minZ + (Math.floor(i / width) + 0.5) * cellSize;
                mapToGuide(query);
                const velocityU = guide.sampleChannel(uv[0], uv[1], FlowChannel.x);
                const velocityV = guide.sampleChannel(uv[0], uv[1], FlowChannel.y);
                fluxX[i] = velocityU * tangentU[0] + velocityV * tangentV[0];
                fluxZ[i] = velocityU * tangentU[2] + velocityV * tangentV[2];
            }
        };
        return forEachChunk(0, cellTypes.length, sampleCells, GUIDE_CELLS_PER_CHUNK);
    };
}
