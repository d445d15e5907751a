import { memoizeByOwner } from "./memoizeByOwner.js";

export interface Reference<Value> {
    readonly value: Value;
    /** Ends this use of `value`. Further calls have no effect. */
    release(): void;
}

/** A resource that is created for its first reference and destroyed with its last. It is created again if it is acquired later. */
export class ReferenceCounted<Value> {
    #value: Value | undefined;
    #referenceCount = 0;

    constructor(
        private readonly createValue: () => Value,
        private readonly destroyValue: (value: Value) => void,
    ) {}

    acquireReference(): Reference<Value> {
        this.#value ??= this.createValue();
        this.#referenceCount++;
        const value = this.#value;
        let isReleased = false;
        const release = (): void => {
            if (isReleased) return;
            isReleased = true;
            this.#referenceCount--;
            if (this.#referenceCount > 0) return;
            this.#value = undefined;
            this.destroyValue(value);
        };
        return { value, release };
    }
}

/** Returns a function that acquires the one instance for an owner, such as a scene or an engine. */
export function shareByOwner<Owner extends object, Value extends { dispose(): void }>(
    createValue: (owner: Owner) => Value,
): (owner: Owner) => Reference<Value> {
    const getResource = memoizeByOwner(
        (owner: Owner) =>
            new ReferenceCounted(
                () => createValue(owner),
                (value) => value.dispose(),
            ),
    );
    return (owner) => getResource(owner).acquireReference();
}
