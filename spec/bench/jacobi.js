/**
 * The baseline: conjugate gradient with a Jacobi preconditioner, on the same equations and in the same number formats as the bake's
 * solver. Its three passes per iteration are fused as far as the method allows, and it also skips cells that have no equation.
 */
export function solveByJacobi({ width, weightX, weightZ, boundaryWeight, rightHandSide: residual }, tolerance) {
    const end = residual.length - width - 1;
    const pressure = new Float64Array(residual.length);
    const [inverseDiagonal, direction, product] = [0, 1, 2].map(() => new Float32Array(residual.length));
    const residualNorms = new Float64Array(2);
    for (let i = width + 1; i < end; i++) {
        const diagonal = boundaryWeight[i] + weightX[i] + weightX[i - 1] + weightZ[i] + weightZ[i - width];
        if (diagonal > 0) inverseDiagonal[i] = 1 / diagonal;
    }

    updateSolution(pressure, residual, direction, product, inverseDiagonal, 0, residualNorms);
    const targetNormSquared = tolerance ** 2 * residualNorms[0];
    let iterationCount = 0;
    for (let previousRho = Infinity; residualNorms[0] > targetNormSquared; iterationCount++) {
        const rho = residualNorms[1];
        updateSearchDirection(direction, residual, inverseDiagonal, rho / previousRho);
        const alpha = rho / applyMatrix(product, direction, weightX, weightZ, boundaryWeight, inverseDiagonal, width);
        updateSolution(pressure, residual, direction, product, inverseDiagonal, alpha, residualNorms);
        previousRho = rho;
    }
    return { pressure, iterationCount };
}

function updateSearchDirection(direction, residual, inverseDiagonal, beta) {
    for (let i = 0; i < direction.length; i++) direction[i] = inverseDiagonal[i] * residual[i] + beta * direction[i];
}

/** Writes A·vector to `product`, and returns vector·A·vector. */
function applyMatrix(product, vector, weightX, weightZ, boundaryWeight, inverseDiagonal, width) {
    let sum = 0;
    for (let i = width + 1, end = vector.length - width - 1; i < end; i++) {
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

/** Takes a step of `alpha` along `direction`. Writes the residual's squared norm, plain and preconditioned, to `residualNorms`. */
function updateSolution(pressure, residual, direction, product, inverseDiagonal, alpha, residualNorms) {
    let normSquared = 0;
    let preconditionedNormSquared = 0;
    for (let i = 0; i < pressure.length; i++) {
        pressure[i] += alpha * direction[i];
        const newResidual = residual[i] - alpha * product[i];
        residual[i] = newResidual;
        normSquared += newResidual * newResidual;
        preconditionedNormSquared += newResidual * newResidual * inverseDiagonal[i];
    }
    residualNorms[0] = normSquared;
    residualNorms[1] = preconditionedNormSquared;
}
