/* global createInput, connectInputs, waitForBuild */
// Node material graphs for rendering tests.
import { usePage } from "./page.js";

/** Like `usePage`, with the globals `createInput`, `connectInputs`, `buildNodeMaterial`, `waitForBuild` and `encodeAsColor`. */
export function useNodeMaterialPage(options) {
    const runInPage = usePage(options);
    beforeAll(() =>
        runInPage(() => {
            // Babylon registers this class in a deep import, which the library's test bundle replaces with the `BABYLON` global.
            BABYLON.RegisterClass("BABYLON.Vector2", BABYLON.Vector2);
            /** Returns an input block's output. `value` is a number, a vector as an array, an attribute name or `{ system }`. */
            window.createInput = (value) => {
                const block = new BABYLON.InputBlock(value.system ?? "value");
                if (typeof value === "string") block.setAsAttribute(value);
                else if (value.system) block.setAsSystemValue(BABYLON.NodeMaterialSystemValues[value.system]);
                else block.value = Array.isArray(value) ? new BABYLON[`Vector${value.length}`](...value) : value;
                return block.output;
            };
            /**
             * Connects `inputs` (outputs, or values for `createInput`) to a block, or to a new built-in block of that name. Returns the
             * block.
             */
            window.connectInputs = (blockOrName, inputs) => {
                const block = typeof blockOrName === "string" ? new BABYLON[`${blockOrName}Block`](blockOrName) : blockOrName;
                for (const [name, source] of Object.entries(inputs))
                    (source.connectTo ? source : createInput(source)).connectTo(block[name]);
                return block;
            };
            /** Resolves with a built material, in Babylon's default language. `color` may be a function of the world position. */
            window.buildNodeMaterial = async (scene, { color, output, mode = "Material", instanced, ...settings }) => {
                const material = Object.assign(new BABYLON.NodeMaterial("graph", scene), settings);
                material.mode = BABYLON.NodeMaterialModes[mode];
                let vector, world;
                if (mode === "Material") {
                    const matrix = createInput({ system: "World" });
                    const transform = instanced ? connectInputs("Instances", { world: matrix }).output : matrix;
                    world = connectInputs("Transform", { vector: "position", transform }).output;
                    vector = connectInputs("Transform", { vector: world, transform: { system: "ViewProjection" } }).output;
                } else if (mode === "PostProcess") vector = connectInputs("VectorMerger", { xyIn: "position2d", w: 1 }).xyzw;
                if (vector) material.addOutputNode(connectInputs("VertexOutput", { vector }));
                if (color) material.addOutputNode(connectInputs("FragmentOutput", { rgb: color.connectTo ? color : color(world) }));
                if (output) material.addOutputNode(output);
                material.build();
                return waitForBuild(material);
            };
            window.waitForBuild = async (material) => {
                while (material.buildIsInProgress) await new Promise((resolve) => setTimeout(resolve));
                return material;
            };
            /** Maps a vector with components from -1 to 1 to red and green. */
            window.encodeAsColor = (vector) =>
                connectInputs("VectorMerger", {
                    xyIn: connectInputs("Add", { left: connectInputs("Scale", { input: vector, factor: 0.5 }).output, right: [0.5, 0.5] })
                        .output,
                }).xyzOut;
        }),
    );
    return runInPage;
}
