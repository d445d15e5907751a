import { editableInPropertyPage, PropertyTypeForEdition } from "@babylonjs/core/Decorators/nodeDecorator.js";

/** Returns the metadata object that a standard decorator of `blockClass` would receive. Babylon defines `Symbol.metadata` if it is missing. */
function getDecoratorMetadata(blockClass: { [Symbol.metadata]: DecoratorMetadata | null }): DecoratorMetadata {
    if (!Object.hasOwn(blockClass, Symbol.metadata)) {
        Object.defineProperty(blockClass, Symbol.metadata, { value: Object.create(blockClass[Symbol.metadata] ?? null) as object });
    }
    return blockClass[Symbol.metadata]!;
}

/** Gives a number a slider in the Node Material Editor. It adapts Babylon's decorator, which has the standard signature. */
export function editorSlider(
    label: string,
    min: number,
    max: number,
): (prototype: object, name: string, descriptor: TypedPropertyDescriptor<number>) => void {
    const decorate = editableInPropertyPage(label, PropertyTypeForEdition.Float, "PROPERTIES", { min, max, notifiers: { update: true } });
    return (prototype, name) => {
        decorate(undefined, { name, metadata: getDecoratorMetadata(prototype.constructor) });
    };
}
