import * as fc from "fast-check";
import { CreateFlowField, FlowStroke } from "../../lib/index.js";
import { checkProperty, createNullScene } from "../support/unit.js";

const centerDab = { u: 0.5, v: 0.5, radius: 0.2 };
const createStripedField = (scene) => CreateFlowField(scene, (u) => [1, u < 0.5 ? -1 : 1, 0.25], { size: { width: 40, height: 24 } });

test.each([
    ["comb", [{ x: -2, y: 0.5 }], [-2, 0.5, 0.25]],
    ["smooth", [], [1, 0.4, 0.25]],
    ["still", [], [0, 0, 0.25]],
    ["foam", [0.75], [1, 1, 0.75]],
])("%s changes the texels under the brush", (tool, toolArguments, expected) => {
    const flow = createStripedField(createNullScene().scene);
    new FlowStroke(flow)[tool](centerDab, ...toolArguments);
    expected.forEach((value, channel) => expect(flow.getTexel(20, 12, channel)).toBeCloseTo(value, 0.8));
    expect([0, 1, 2].map((channel) => flow.getTexel(29, 12, channel))).toEqual([1, 1, 0.25]);
});

test("the uploaded rectangles keep the GPU copy up to date, and undo and redo restore every bit", () => {
    const { scene, engine } = createNullScene();
    const createFractionArbitrary = (min, max) => fc.integer({ min, max }).map((percent) => percent / 100);
    const dabArbitrary = fc.record({
        u: createFractionArbitrary(-30, 130),
        v: createFractionArbitrary(-30, 130),
        radius: createFractionArbitrary(0, 20),
        strength: createFractionArbitrary(0, 100),
    });
    checkProperty(fc.array(fc.tuple(fc.constantFrom("smooth", "still", "foam"), dabArbitrary), { maxLength: 5 }), (dabs) => {
        const flow = createStripedField(scene);
        const [originalData, gpuCopy] = [flow.data.slice(), flow.data.slice()];
        let maxUploadWidth = 0;
        flow.texture.update = null;
        engine.updateTextureData = (_, rectData, x, y, width, height) => {
            maxUploadWidth = Math.max(maxUploadWidth, width);
            for (let row = 0; row < height; row++)
                gpuCopy.set(rectData.subarray(4 * row * width, 4 * (row + 1) * width), 4 * ((y + row) * 40 + x));
        };
        const stroke = new FlowStroke(flow);
        for (const [tool, dab] of dabs) stroke[tool](dab);
        expect(maxUploadWidth).toBeLessThanOrEqual(17);
        const paintedData = flow.data.join();
        expect(gpuCopy.join()).toBe(paintedData);
        stroke.undo();
        stroke.undo();
        expect([flow.data.join(), gpuCopy.join()]).toEqual([originalData.join(), originalData.join()]);
        stroke.redo();
        expect([flow.data.join(), gpuCopy.join()]).toEqual([paintedData, paintedData]);
    });
});

test("an invalid dab throws an error that names it", () => {
    const stroke = new FlowStroke(createStripedField(createNullScene().scene));
    expect(() => stroke.still({ ...centerDab, u: NaN })).toThrow(/dab.u/);
    expect(() => stroke.smooth({ ...centerDab, radius: -1 })).toThrow(/dab.radius/);
    expect(() => stroke.comb(centerDab)).toThrow(/velocity/);
    stroke.undo();
    expect(() => stroke.foam(centerDab)).toThrow(/undone/);
});
