// Draws docs/images/cost-by-area.svg from the "Covered" table in docs/performance.md.
//
//   node scripts/drawCostChart.js
import { readFileSync, writeFileSync } from "node:fs";

const SERIES_COLORS = ["#d9480f", "#1971c2", "#495057"];
/** The plot area, in SVG units. */
const PLOT = { left: 70, bottom: 280, width: 440, height: 240 };

const splitCells = (line) => line.match(/[^|]+/g).map((cell) => cell.trim());

const [table] = readFileSync("docs/performance.md", "utf8").match(/^\| Covered .*\n(\|.*\n)+/m);
const [headerRow, , ...dataRows] = table.trim().split("\n").map(splitCells);
const seriesNames = headerRow.slice(1);
const samples = dataRows.map((row) => {
    const [coveragePercent, ...timesMs] = row.map(parseFloat);
    return { coveragePercent, timesMs };
});
const axisMaxMs = Math.ceil(Math.max(...samples.flatMap(({ timesMs }) => timesMs)));

const toSvgX = (coveragePercent) => Math.round(PLOT.left + (PLOT.width * coveragePercent) / 100);
const toSvgY = (timeMs) => Math.round(PLOT.bottom - (PLOT.height * timeMs) / axisMaxMs);
const formatLabel = (x, y, anchor, text, color = "#212529") =>
    `<text x="${x}" y="${y}" text-anchor="${anchor}" fill="${color}">${text}</text>`;

const gridElements = [0, 0.25, 0.5, 0.75, 1].flatMap((fraction) => [
    `<path d="M${toSvgX(0)} ${toSvgY(fraction * axisMaxMs)}H${toSvgX(100)}" stroke="#dee2e6"/>`,
    formatLabel(toSvgX(0) - 10, toSvgY(fraction * axisMaxMs) + 4, "end", fraction * axisMaxMs),
    formatLabel(toSvgX(100 * fraction), toSvgY(0) + 20, "middle", `${100 * fraction}%`),
]);
const seriesElements = seriesNames.flatMap((name, seriesIndex) => {
    const points = samples.map(({ coveragePercent, timesMs }) => [toSvgX(coveragePercent), toSvgY(timesMs[seriesIndex])]);
    const color = SERIES_COLORS[seriesIndex];
    const [, lastY] = points.at(-1);
    return [
        `<polyline points="${points.join(" ")}" fill="none" stroke="${color}" stroke-width="2.5"/>`,
        ...points.map(([x, y]) => `<circle cx="${x}" cy="${y}" r="3.5" fill="${color}"/>`),
        formatLabel(toSvgX(100) + 12, lastY + 4, "start", name, color),
    ];
});

const svgLines = [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 660 335" width="660" font-family="sans-serif" font-size="13">`,
    `<rect width="660" height="335" fill="#fff"/>`,
    formatLabel(toSvgX(0), 24, "start", "Milliseconds added to a frame"),
    formatLabel(toSvgX(50), 324, "middle", "Share of the screen that the haze covers"),
    ...gridElements,
    ...seriesElements,
    "</svg>\n",
];
writeFileSync("docs/images/cost-by-area.svg", svgLines.join("\n"));
