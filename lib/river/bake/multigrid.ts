// The conjugate gradient method, preconditioned by one multigrid V-cycle with 2 × 2 aggregation and red-black Gauss-Seidel smoothing.
import type { Coroutine } from "../../babylon/coroutines.js";
import { forEachChunk, getRowsPerChunk, type RangeCallback } from "./chunks.js";
import type { GridSize } from "./grid.js";

/**
 * A variable-coefficient Poisson equation on a five-point stencil. For the pressure p of each cell:
 * `boundaryWeight·p + Σ faceWeight·(p − neighbor's p) = rightHandSide`. The outermost cells have no weights.
 */
export interface PoissonSystem extends GridSize {
    /** The weights of each cell's +X face and +Z face. */
    readonly weightX: Float32Array;
    readonly weightZ: Float32Array;
    /** The total weight of each cell's faces on a Dirichlet boundary, where the pressure is zero. */
    readonly boundaryWeight: Float32Array;
    readonly rightHandSide: Float32Array;
}

/** One level of the multigrid hierarchy. */
interface Level extends PoissonSystem {
    /** The reciprocal of the matrix's diagonal, or 0 in a cell that has no equation. */
    readonly inverseDiagonal: Float32Array;
    /** The V-cycle's approximate solution. */
    readonly solution: Float32Array;
}

/** The number of Gauss-Seidel sweeps before the coarse-grid correction, and again after it. */
const SMOOTHING_SWEEPS = 2;
const HALF_SWEEPS = 2 * SMOOTHING_SWEEPS;
/** The factor on coarse weights. Summing them over an aggregate makes the coarse operator twice as stiff as the differential equation. */
const COARSE_WEIGHT_SCALE = 0.53;
/** The side of the coarsest level, in cells: one unknown and its border. */
const COARSEST_SIZE = 3;
const MAX_ITERATIONS = 1000;
/** The norm of the residual at convergence, relative to that of the right-hand side. */
const DEFAULT_TOLERANCE = 1e-5;

// The two colors of the checkerboard ordering.
const RED = 0;
const BLACK = 1;

/** Allocates a system whose coefficients are all zero. */
export function createPoissonSystem(width: number, height: number): PoissonSystem {
    const cellCount = width * height;
    return {
        width,
        height,
        weightX: new Float32Array(cellCount),
        weightZ: new Float32Array(cellCount),
        boundaryWeight: new Float32Array(cellCount),
        rightHandSide: new Float32Array(cellCount),
    };
}

/** Covers the cell indices from the first interior cell to the last. */
function forEachCellChunk({ width, height }: GridSize, processCells: RangeCallback): Coroutine<void> {
    return forEachChunk(width + 1, width * (height - 1) - 1, processCells);
}

/** Covers the indices of the interior rows, and `extraRowCount` more. */
function forEachRowChunk({ width, height }: GridSize, processRows: RangeCallback, extraRowCount = 0): Coroutine<void> {
    return forEachChunk(1, height - 1 + extraRowCount, processRows, getRowsPerChunk(width));
}

/** Returns the sum of `computePartialSum` over the ranges of {@link forEachCellChunk}. */
function* sumOverCells(size: GridSize, computePartialSum: (start: number, end: number) => number): Coroutine<number> {
    let sum = 0;
    yield* forEachCellChunk(size, (start, end) => {
        sum += computePartialSum(start, end);
    });
    return sum;
}

/** Maps a fine row or column to that of its aggregate. 1 and 2 map to 1, so the border at 0 stays separate. */
function getCoarseCoordinate(fineCoordinate: number): number {
    return (fineCoordinate + 1) >> 1;
}

/** Adds the weights of the fine rows to the coarse system. Faces inside an aggregate do not contribute. */
function coarsenWeights(fine: Level, coarse: PoissonSystem, startRow: number, endRow: number): void {
    for (let row = startRow; row < endRow; row++) {
        const coarseRowStart = getCoarseCoordinate(row) * coarse.width;
        for (let column = 1; column < fine.width - 1; column++) {
            const i = row * fine.width + column;
            if (fine.inverseDiagonal[i] === 0) continue;
            const aggregate = coarseRowStart + getCoarseCoordinate(column);
            coarse.boundaryWeight[aggregate] += COARSE_WEIGHT_SCALE * fine.boundaryWeight[i];
            if (column % 2 === 0) coarse.weightX[aggregate] += COARSE_WEIGHT_SCALE * fine.weightX[i];
            if (row % 2 === 0) coarse.weightZ[aggregate] += COARSE_WEIGHT_SCALE * fine.weightZ[i];
        }
    }
}

function invertDiagonal({ width, weightX, weightZ, boundaryWeight, inverseDiagonal }: Level, start: number, end: number): void {
    for (let i = start; i < end; i++) {
        const diagonal = boundaryWeight[i] + weightX[i] + weightX[i - 1] + weightZ[i] + weightZ[i - width];
        if (diagonal > 0) inverseDiagonal[i] = 1 / diagonal;
    }
}

/** Builds the levels from the finest to the coarsest. The finest shares the arrays of `finestSystem`. */
function* buildHierarchy(finestSystem: PoissonSystem): Coroutine<Level[]> {
    const levels: Level[] = [];
    let system = finestSystem;
    while (true) {
        // An object literal gives every level the same hidden class, so that the kernels stay monomorphic.
        const { width, height, weightX, weightZ, boundaryWeight, rightHandSide } = system;
        const inverseDiagonal = new Float32Array(width * height);
        const solution = new Float32Array(width * height);
        const level = { width, height, weightX, weightZ, boundaryWeight, rightHandSide, inverseDiagonal, solution };
        levels.push(level);
        yield* forEachCellChunk(level, (start, end) => invertDiagonal(level, start, end));
        if (width <= COARSEST_SIZE && height <= COARSEST_SIZE) return levels;
        // The last interior row or column, plus the border on both sides.
        const coarse = createPoissonSystem(getCoarseCoordinate(width - 2) + 2, getCoarseCoordinate(height - 2) + 2);
        yield* forEachRowChunk(level, (startRow, endRow) => coarsenWeights(level, coarse, startRow, endRow));
        system = coarse;
    }
}

/**
 * Red-black Gauss-Seidel smoothing. All half sweeps share one pass over memory, as a wavefront: each is one row behind the previous one,
 * so the leading row must run {@link HALF_SWEEPS} rows past the last.
 */
function smoothRows(level: Level, firstColor: number, startRow: number, endRow: number): void {
    const { width, height, weightX, weightZ, rightHandSide, inverseDiagonal, solution } = level;
    for (let leadingRow = startRow; leadingRow < endRow; leadingRow++) {
        const firstColumn = 1 + ((leadingRow + firstColor) % 2);
        for (let halfSweep = 0; halfSweep < HALF_SWEEPS; halfSweep++) {
            const row = leadingRow - halfSweep;
            if (row < 1 || row > height - 2) continue;
            const rowEnd = (row + 1) * width - 1;
            for (let i = row * width + firstColumn; i < rowEnd; i += 2) {
                const scale = inverseDiagonal[i];
                if (scale === 0) continue;
                const sumX = weightX[i] * solution[i + 1] + weightX[i - 1] * solution[i - 1];
                solution[i] =
                    scale * (rightHandSide[i] + sumX + weightZ[i] * solution[i + width] + weightZ[i - width] * solution[i - width]);
            }
        }
    }
}

/** Sums the residual into the coarse right-hand side. Only red cells have one, because black cells were smoothed last. */
function restrictResidual(fine: Level, coarse: Level, startRow: number, endRow: number): void {
    const { width, weightX, weightZ, rightHandSide, inverseDiagonal, solution } = fine;
    const coarseRightHandSide = coarse.rightHandSide;
    for (let row = startRow; row < endRow; row++) {
        const coarseRowStart = getCoarseCoordinate(row) * coarse.width;
        for (let column = 1 + (row % 2), i = row * width + column; column < width - 1; column += 2, i += 2) {
            if (inverseDiagonal[i] === 0) continue;
            const neighborSum =
                weightX[i] * solution[i + 1] +
                weightX[i - 1] * solution[i - 1] +
                weightZ[i] * solution[i + width] +
                weightZ[i - width] * solution[i - width];
            coarseRightHandSide[coarseRowStart + getCoarseCoordinate(column)] +=
                rightHandSide[i] + neighborSum - solution[i] / inverseDiagonal[i];
        }
    }
}

/** Adds the coarse-grid correction. Only red cells need it, because black cells are smoothed next. */
function prolongateCorrection({ width, inverseDiagonal, solution }: Level, coarse: Level, startRow: number, endRow: number): void {
    const correction = coarse.solution;
    for (let row = startRow; row < endRow; row++) {
        const coarseRowStart = getCoarseCoordinate(row) * coarse.width;
        for (let column = 1 + (row % 2), i = row * width + column; column < width - 1; column += 2, i += 2) {
            if (inverseDiagonal[i] !== 0) solution[i] += correction[coarseRowStart + getCoarseCoordinate(column)];
        }
    }
}

/** Computes a level's `solution`. Post-smoothing reverses the color order, because conjugate gradient needs a symmetric preconditioner. */
function* runVCycle(levels: readonly Level[], levelIndex: number): Coroutine<void> {
    const level = levels[levelIndex];
    level.solution.fill(0);
    yield* forEachRowChunk(level, (startRow, endRow) => smoothRows(level, RED, startRow, endRow), HALF_SWEEPS);
    if (levelIndex === levels.length - 1) return;
    const coarse = levels[levelIndex + 1];
    coarse.rightHandSide.fill(0);
    yield* forEachRowChunk(level, (startRow, endRow) => restrictResidual(level, coarse, startRow, endRow));
    yield* runVCycle(levels, levelIndex + 1);
    yield* forEachRowChunk(level, (startRow, endRow) => prolongateCorrection(level, coarse, startRow, endRow));
    yield* forEachRowChunk(level, (startRow, endRow) => smoothRows(level, BLACK, startRow, endRow), HALF_SWEEPS);
}

function computeDotProduct(a: Float32Array, b: Float32Array, start: number, end: number): number {
    let sum = 0;
    for (let i = start; i < end; i++) sum += a[i] * b[i];
    return sum;
}

function updateSearchDirection(
    direction: Float32Array,
    preconditionedResidual: Float32Array,
    beta: number,
    start: number,
    end: number,
): void {
    for (let i = start; i < end; i++) direction[i] = preconditionedResidual[i] + beta * direction[i];
}

/** Writes the matrix-vector product A·vector to `product`, and returns vector·A·vector. */
function applyMatrix(level: Level, vector: Float32Array, product: Float32Array, start: number, end: number): number {
    const { width, weightX, weightZ, boundaryWeight, inverseDiagonal } = level;
    let sum = 0;
    for (let i = start; i < end; i++) {
        if (inverseDiagonal[i] === 0) continue;
        const center = vector[i];
        const sumX = weightX[i] * (center - vector[i + 1]) + weightX[i - 1] * (center - vector[i - 1]);
        const value =
            boundaryWeight[i] * center +
            sumX +
            weightZ[i] * (center - vector[i + width]) +
            weightZ[i - width] * (center - vector[i - width]);
        product[i] = value;
        sum += center * value;
    }
    return sum;
}

/** The vectors of the conjugate gradient iteration. */
interface IterationVectors {
    readonly pressure: Float64Array;
    readonly residual: Float32Array;
    readonly direction: Float32Array;
    /** A·direction. */
    readonly product: Float32Array;
}

/** Takes a step of `alpha` along the search direction, and returns the squared norm of the new residual. */
function updateSolution({ pressure, residual, direction, product }: IterationVectors, alpha: number, start: number, end: number): number {
    let sum = 0;
    for (let i = start; i < end; i++) {
        pressure[i] += alpha * direction[i];
        const newResidual = residual[i] - alpha * product[i];
        residual[i] = newResidual;
        sum += newResidual * newResidual;
    }
    return sum;
}

/**
 * Solves `system`, and overwrites its `rightHandSide` with the final residual.
 * @param onProgress - Called before each iteration with a fraction from 0 to 1, on a logarithmic scale of the residual.
 * @param tolerance - The norm of the residual at convergence, relative to that of the right-hand side.
 */
export function* solvePoissonSystem(
    system: PoissonSystem,
    onProgress?: (fraction: number) => void,
    tolerance = DEFAULT_TOLERANCE,
): Coroutine<{ pressure: Float64Array; iterationCount: number }> {
    const levels = yield* buildHierarchy(system);
    const finest = levels[0];
    // The V-cycle reads the residual from `rightHandSide`, and writes the preconditioned residual to `solution`.
    const residual = finest.rightHandSide;
    const preconditionedResidual = finest.solution;
    // The preconditioned residual is no longer needed once the direction is updated, so the product reuses its memory.
    const product = preconditionedResidual;
    const pressure = new Float64Array(residual.length);
    const direction = new Float32Array(residual.length);
    const vectors = { pressure, residual, direction, product };

    const initialNormSquared = yield* sumOverCells(finest, (start, end) => computeDotProduct(residual, residual, start, end));
    let normSquared = initialNormSquared;
    // An infinite value makes the first beta zero.
    let previousRho = Infinity;
    let iterationCount = 0;
    while (normSquared > tolerance ** 2 * initialNormSquared) {
        if (iterationCount === MAX_ITERATIONS) {
            throw new Error(
                `babylon-distortion: the pressure solve did not converge in ${MAX_ITERATIONS} iterations, because the passages are too narrow ` +
                    `for the ${system.width} x ${system.height} texels that size gives. Increase size.`,
            );
        }
        onProgress?.(Math.log(normSquared / initialNormSquared) / Math.log(tolerance ** 2));
        yield* runVCycle(levels, 0);
        const rho = yield* sumOverCells(finest, (start, end) => computeDotProduct(residual, preconditionedResidual, start, end));
        const beta = rho / previousRho;
        yield* forEachCellChunk(finest, (start, end) => updateSearchDirection(direction, preconditionedResidual, beta, start, end));
        const curvature = yield* sumOverCells(finest, (start, end) => applyMatrix(finest, direction, product, start, end));
        const alpha = rho / curvature;
        normSquared = yield* sumOverCells(finest, (start, end) => updateSolution(vectors, alpha, start, end));
        previousRho = rho;
        iterationCount++;
    }
    return { pressure, iterationCount };
}
