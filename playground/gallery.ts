/** The title and description of each scene, keyed by its file name in `scenes/`. The first entry is the default scene. */
export const GALLERY = new Map(
    [
        ["showpiece", "Valley", "A baked river, a waterfall, a campfire and lava. Click anywhere for a shockwave."],
        ["campfire", "Campfire", "Hot air over a fire, from one hidden cylinder."],
        ["jet", "Jet engine", "Exhaust that streams along a cone and blurs what is behind it."],
        ["desert", "Desert road", "Shimmer that grows with distance, and a mirage on the asphalt."],
        ["blast", "Blast", "A shockwave in the air and a ring on the ground. Click to set one off."],
        ["cloak", "Cloak", "A walking figure that bends the light like glass."],
        ["river", "River", "Refraction, depth color and foam, with every water preset. Click the water for rings."],
        ["lava", "Lava", "Drifting plates that glow at their cracks, in an HDR pipeline."],
        ["flood", "Flood", "A water level with no mesh, drawn as a post-process."],
        ["underwater", "Underwater", "The same post-process, seen from below the surface."],
        ["water-pass", "Whirlpool", "A flow field that ripples the whole view."],
        ["versus-water-material", "Beside WaterMaterial", "Babylon's WaterMaterial on the left, and FlowWaterMaterial on the right."],
        ["baked-river", "Baked river", "The current, its foam and the leaves' courses, worked out from a path and some rocks."],
        ["river-editor", "River editor", "Drag the path and the rocks, paint the current, and export a flow map."],
        ["node-material", "Node materials", "A river and a pulse of haze made of blocks, which open in the Node Material Editor."],
    ].map(([name, title, description]) => [name, { title, description }]),
);
