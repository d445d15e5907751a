// Builds and prints result rows. A row is `{ workload, baseline, target, measured, isTargetMet }`: four strings, and a boolean that is
// undefined if the row has no target or the measurement is inconclusive.

export const formatMs = (milliseconds) => `${milliseconds.toFixed(milliseconds < 1 ? 3 : 2)} ms`;
const formatRatio = (ratio) => `${ratio.toFixed(ratio < 3 ? 2 : 1)}×`;

/**
 * Creates a row for the ratio `baselineMs / measuredMs`, which should be at least `minSpeedup`. Each time is a difference of two timings,
 * so noise can make it zero or negative. No ratio is reported if `measuredMs` is.
 */
export function createSpeedupRow(workload, baseline, measuredMs, baselineMs, minSpeedup) {
    const isConclusive = measuredMs > 0;
    const speedup = isConclusive ? `${formatRatio(baselineMs / measuredMs)} cheaper` : "lost in the noise";
    return {
        workload,
        baseline,
        target: minSpeedup ? `${minSpeedup}× cheaper` : "",
        measured: `${speedup} (${formatMs(measuredMs)} against ${formatMs(baselineMs)})`,
        isTargetMet: minSpeedup && isConclusive ? baselineMs >= minSpeedup * measuredMs : undefined,
    };
}

/** Creates a row for the ratio `measuredMs / baselineMs`, which should be at most `maxRatio`. */
export function createCostRatioRow(workload, baseline, measuredMs, baselineMs, maxRatio) {
    const isConclusive = measuredMs > 0 && baselineMs > 0;
    return {
        workload,
        baseline,
        target: maxRatio ? `at most ${maxRatio}×` : "",
        measured: `${formatRatio(measuredMs / baselineMs)} (${formatMs(measuredMs)} against ${formatMs(baselineMs)})`,
        isTargetMet: maxRatio && isConclusive ? measuredMs <= maxRatio * baselineMs : undefined,
    };
}

function formatVerdict(isTargetMet) {
    if (isTargetMet === undefined) return "";
    return isTargetMet ? "yes" : "NO";
}

function formatMarkdownTable(rows) {
    const header = ["Work", "Beside", "Target", "Measured", "Met"];
    const body = rows.map((row) => [row.workload, row.baseline ?? "", row.target ?? "", row.measured, formatVerdict(row.isTargetMet)]);
    const columnWidths = header.map((title, column) => Math.max(title.length, ...body.map((cells) => cells[column].length)));
    const separator = columnWidths.map((width) => "-".repeat(width));
    const formatLine = (cells) => `| ${cells.map((cell, column) => cell.padEnd(columnWidths[column])).join(" | ")} |`;
    return [header, separator, ...body].map(formatLine).join("\n");
}

export const printSuite = (name, rows) => console.log(`\n### ${name}\n\n${formatMarkdownTable(rows)}`);
