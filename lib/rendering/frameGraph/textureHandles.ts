import { Constants } from "@babylonjs/core/Engines/constants.js";
import type { FrameGraphTextureManager } from "@babylonjs/core/FrameGraph/frameGraphTextureManager.js";
import type { FrameGraphTextureDescription, FrameGraphTextureHandle as Handle } from "@babylonjs/core/FrameGraph/frameGraphTypes.js";
import { throwInvalidArgument } from "../../core/validation.js";

/** A texture input of a task. */
interface TextureInput extends FrameGraphTextureDescription {
    readonly property: string;
    readonly handle: Handle;
    readonly format: number;
    readonly isBackBuffer: boolean;
}

function isDepthFormat(format: number): boolean {
    return format >= Constants.TEXTUREFORMAT_DEPTH24_STENCIL8 && format <= Constants.TEXTUREFORMAT_DEPTH32FLOAT_STENCIL8;
}

function haveSameSize({ size: first }: FrameGraphTextureDescription, { size: second }: FrameGraphTextureDescription): boolean {
    return first.width === second.width && first.height === second.height;
}

function getFormatName(format: number): string {
    const entry = Object.entries(Constants).find(([name, value]) => name.startsWith("TEXTUREFORMAT_") && value === format);
    return entry?.[0] ?? `format ${format}`;
}

/** Formats the value of `input` for an error message. */
function formatInput({ handle, isBackBuffer, size, format }: TextureInput): string {
    return `handle ${handle} (${isBackBuffer ? "the back buffer" : `${size.width}×${size.height}`}, ${getFormatName(format)})`;
}

/** Throws if `handle` is not a texture of the graph by the time that the task `taskName` is recorded. */
function resolveInput(textures: FrameGraphTextureManager, taskName: string, property: string, handle: Handle): TextureInput {
    const name = `${property} of task "${taskName}"`;
    if (!Number.isInteger(handle)) throwInvalidArgument(name, "a frame graph texture handle, such as a task's outputTexture", handle);
    let description: FrameGraphTextureDescription;
    try {
        description = textures.getTextureDescription(handle);
    } catch (cause) {
        const reason = "it belongs to another graph, or it is the output of a task that has not been added before this one";
        throw new RangeError(`babylon-distortion: ${name} is handle ${handle}, which has no texture in this graph: ${reason}.`, { cause });
    }
    const format = description.options.formats?.[0] ?? Constants.TEXTUREFORMAT_RGBA;
    return { ...description, property, handle, format, isBackBuffer: textures.isBackbuffer(handle) };
}

/** Throws if the handles of the task `taskName` are not of this graph, or cannot be used together. */
export function checkTextureHandles(
    textures: FrameGraphTextureManager,
    taskName: string,
    sourceHandle: Handle,
    depthHandle: Handle,
    targetHandle?: Handle,
): void {
    const source = resolveInput(textures, taskName, "sourceTexture", sourceHandle);
    const depth = resolveInput(textures, taskName, "depthTexture", depthHandle);
    const target = targetHandle === undefined ? null : resolveInput(textures, taskName, "targetTexture", targetHandle);
    const throwInvalidInput = (input: TextureInput, expected: string): never => {
        throw new RangeError(
            `babylon-distortion: ${input.property} of task "${taskName}" must be ${expected}, but is ${formatInput(input)}.`,
        );
    };

    if (isDepthFormat(source.format)) throwInvalidInput(source, "a color texture");
    if (target && isDepthFormat(target.format)) throwInvalidInput(target, "a color texture");
    if (!isDepthFormat(depth.format)) throwInvalidInput(depth, "a depth attachment, such as an object renderer's outputDepthTexture");
    const sourceValue = `sourceTexture is ${formatInput(source)}`;
    if (source.isBackBuffer !== depth.isBackBuffer) {
        throwInvalidInput(depth, `${source.isBackBuffer ? "the back buffer's depth" : "an offscreen texture"}, because ${sourceValue}`);
    }
    if (source.isBackBuffer && target) throwInvalidInput(target, `undefined, because ${sourceValue}, which cannot be sampled`);
    if (!source.isBackBuffer && !haveSameSize(source, depth))
        throwInvalidInput(depth, `of the same size as sourceTexture, ${formatInput(source)}`);
}

/** Whether `color` and `depth` can be the attachments of one target, which requires the same size and sample count. */
export function canAttachToDepth(textures: FrameGraphTextureManager, color: Handle, depth: Handle): boolean {
    if (textures.isBackbuffer(color) || textures.isBackbuffer(depth)) return textures.isBackbuffer(color) && textures.isBackbuffer(depth);
    const colorDescription = textures.getTextureDescription(color);
    const depthDescription = textures.getTextureDescription(depth);
    const haveSameSampleCount = (colorDescription.options.samples || 1) === (depthDescription.options.samples || 1);
    return haveSameSize(colorDescription, depthDescription) && haveSameSampleCount;
}
