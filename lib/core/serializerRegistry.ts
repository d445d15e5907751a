import { checkChoice } from "./validation.js";

/** Serializers by class name. Each class registers its own, so the code that saves and loads a collection knows none of them. */
export class SerializerRegistry<Serializer> {
    readonly #serializers = new Map<string, Serializer>();

    registerSerializer(className: string, serializer: Serializer): void {
        this.#serializers.set(className, serializer);
    }

    /** Throws if no serializer is registered for `className`, which may come from a file's `type` field. */
    getSerializer(className: string): Serializer {
        return this.#serializers.get(checkChoice("type", className, [...this.#serializers.keys()]))!;
    }
}
