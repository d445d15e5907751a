// A post-process, a frame-graph task and a material have different base classes, so the members that they share are added by mixins.

/** Any class. */
export type Constructor<Instance = object> = abstract new (...args: never) => Instance;

/** The class that a mixin returns: it has the constructor and the static members of `Base`, and its instances also have `Members`. */
export type Mixin<Base extends Constructor, Members> = Omit<Base, "prototype"> &
    (Base extends abstract new (...args: infer Arguments) => infer Instance
        ? abstract new (...args: Arguments) => Instance & Members
        : never);
