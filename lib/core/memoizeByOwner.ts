/** Returns a function that calls `create` once for each owner, such as a scene or an engine. The result is collected with its owner. */
export function memoizeByOwner<Owner extends object, Value>(create: (owner: Owner) => Value): (owner: Owner) => Value {
    const values = new WeakMap<Owner, Value>();
    return (owner) => {
        let value = values.get(owner);
        if (value === undefined) {
            value = create(owner);
            values.set(owner, value);
        }
        return value;
    };
}
