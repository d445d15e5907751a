// Parameters are validated accessors on a class's prototype. Each is declared once, by a decorator that gives its type and limits.
// Options objects, saving and the Inspector all work from that declaration.
import type { BaseTexture } from "@babylonjs/core/Materials/Textures/baseTexture.js";
import type { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { Clamp } from "@babylonjs/core/Maths/math.scalar.functions.js";
import type { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { isAnimationWrite } from "../babylon/animations.js";
import { memoizeByOwner } from "./memoizeByOwner.js";
import { warnOfUnknownOptions } from "./unknownOptions.js";
import { checkBoolean, checkChoice, checkComponents, checkNumber, checkTexture, getClassName } from "./validation.js";

type ParameterType =
    | { kind: "number"; min: number; max: number; sliderMax: number }
    | { kind: "choice"; choices: readonly (string | number)[] }
    | { kind: "boolean" | "vector" | "color" | "texture" };

export type Parameter = ParameterType & {
    readonly name: string;
    /** Throws if `value` is not valid. */
    checkValue(value: unknown): void;
};

interface DecoratorOptions<Owner> {
    /** Called after each assignment. */
    onChange?: (owner: Owner) => void;
}

interface ParameterBehavior<Value, Owner> extends DecoratorOptions<Owner> {
    checkValue: (name: string, value: Value) => void;
    /** Returns the value to check and store in place of the assigned one. */
    adjustValue?: (owner: object, name: string, value: Value) => Value;
    /** Copies the assigned value into the stored object. Without it, the assigned value replaces the stored one. */
    copyValue?: (source: Value, destination: Value) => void;
}

/** The setter of a parameter identifies it on a prototype. */
const parametersBySetter = new WeakMap<object, Parameter>();

/** Returns the parameters that `prototype` declares or inherits, base classes first. An override keeps the inherited declaration. */
const getPrototypeParameters = memoizeByOwner((prototype: object): readonly Parameter[] => {
    const parent = Object.getPrototypeOf(prototype) as object | null;
    const descriptors: { set?: object }[] = Object.values(Object.getOwnPropertyDescriptors(prototype));
    const declared = descriptors.flatMap(({ set }) => (set && parametersBySetter.get(set)) ?? []);
    return [...(parent ? getPrototypeParameters(parent) : []), ...declared];
});

/** Returns the parameters of an effect, an emitter or a material, in the order of their declaration. */
export function getParameters(owner: object): readonly Parameter[] {
    return getPrototypeParameters(Object.getPrototypeOf(owner) as object);
}

/** Throws if an option is not a valid value for the parameter of its name. A constructor calls it before it changes the scene. */
export function checkOptions(ownerClass: { prototype: object }, options: object): void {
    for (const parameter of getPrototypeParameters(ownerClass.prototype)) {
        const value: unknown = Reflect.get(options, parameter.name);
        if (value !== undefined) parameter.checkValue(value);
    }
}

/** Assigns every option that is defined and is a parameter of `owner`. Other keys are left to the caller. */
export function applyOptions(owner: object, options: object): void {
    for (const { name } of getParameters(owner)) {
        const value: unknown = Reflect.get(options, name);
        if (value !== undefined) Reflect.set(owner, name, value);
    }
}

/** Like {@link applyOptions}, and warns of each option that is neither a parameter nor among `otherNames`. */
export function applyConstructorOptions(owner: object, options: object, otherNames: readonly string[] = []): void {
    warnOfUnknownOptions(getClassName(owner), options, [...getParameters(owner).map(({ name }) => name), ...otherNames]);
    applyOptions(owner, options);
}

function createDecorator<Base, Owner extends object>(type: ParameterType, behavior: ParameterBehavior<Base, Owner>) {
    const { checkValue, adjustValue, copyValue, onChange } = behavior;
    return <Value extends Base>(_prototype: Owner, name: string, descriptor: TypedPropertyDescriptor<Value>): void => {
        const storage = { ...descriptor };
        function setValue(this: Owner, assignedValue: Value): void {
            const value = adjustValue ? (adjustValue(this, name, assignedValue) as Value) : assignedValue;
            checkValue(name, value);
            if (copyValue) copyValue(value, storage.get!.call(this));
            else storage.set!.call(this, value);
            onChange?.(this);
        }
        parametersBySetter.set(setValue, { ...type, name, checkValue: (value) => checkValue(name, value as Base) });
        descriptor.set = setValue;
    };
}

interface NumberOptions<Owner> extends DecoratorOptions<Owner> {
    min: number;
    max: number;
    /** The end of a slider's range. Default `max`. */
    sliderMax?: number;
}

/** A finite number from `min` to `max`. A value from an animation is clamped: easings overshoot, and an error would end the render loop. */
export function numberParameter<Owner extends object = object>({ min, max, sliderMax = max, onChange }: NumberOptions<Owner>) {
    return createDecorator<number, Owner>(
        { kind: "number", min, max, sliderMax },
        {
            adjustValue: (owner, name, value) =>
                (value < min || value > max) && isAnimationWrite(owner, name, value) ? Clamp(value, min, max) : value,
            checkValue: (name, value) => checkNumber(name, value, min, max),
            onChange,
        },
    );
}

export function choiceParameter(choices: readonly (string | number)[]) {
    const checkValue = (name: string, value: string | number): unknown => checkChoice(name, value, choices);
    return createDecorator({ kind: "choice", choices }, { checkValue });
}

export function booleanParameter<Owner extends object = object>({ onChange }: DecoratorOptions<Owner> = {}) {
    return createDecorator<boolean, Owner>({ kind: "boolean" }, { checkValue: checkBoolean, onChange });
}

/** Assignment copies the components, so that a preset's vector is never shared. */
export function vectorParameter() {
    return createDecorator<Vector3, object>(
        { kind: "vector" },
        { checkValue: (name, value) => checkComponents(name, value, "xyz"), copyValue: ({ x, y, z }, stored) => stored.set(x, y, z) },
    );
}

/** Assignment copies the components, so that a preset's color is never shared. */
export function colorParameter() {
    return createDecorator<Color3, object>(
        { kind: "color" },
        { checkValue: (name, value) => checkComponents(name, value, "rgb"), copyValue: (color, stored) => stored.copyFrom(color) },
    );
}

export function textureParameter() {
    return createDecorator<BaseTexture | null, object>({ kind: "texture" }, { checkValue: checkTexture });
}
