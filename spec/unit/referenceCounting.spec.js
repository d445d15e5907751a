import * as fc from "fast-check";
import { shareByOwner } from "../../lib/core/referenceCounting.js";
import { checkProperty } from "../support/unit.js";

test("an owner has one live resource exactly while it has an unreleased reference, even if references are released twice", () => {
    const owners = [{}, {}];
    const operation = fc.oneof(fc.record({ owner: fc.constantFrom(...owners) }), fc.record({ releaseIndex: fc.nat() }));
    checkProperty(fc.array(operation, { maxLength: 40, size: "max" }), (operations) => {
        const liveResources = new Set();
        const acquireResource = shareByOwner((owner) => {
            const resource = { owner, dispose: () => expect(liveResources.delete(resource)).toBe(true) };
            liveResources.add(resource);
            return resource;
        });
        const allReferences = [];
        const unreleasedReferences = new Set();
        for (const { owner, releaseIndex } of operations) {
            if (owner) {
                allReferences.push(acquireResource(owner));
                unreleasedReferences.add(allReferences.at(-1));
                expect(allReferences.at(-1).value.owner).toBe(owner);
            } else if (allReferences.length > 0) {
                const reference = allReferences[releaseIndex % allReferences.length];
                reference.release();
                unreleasedReferences.delete(reference);
            }
            const referencedResources = new Set([...unreleasedReferences].map(({ value }) => value));
            expect(liveResources.symmetricDifference(referencedResources).size).toBe(0);
            expect(new Set([...liveResources].map((resource) => resource.owner)).size).toBe(liveResources.size);
        }
    });
});
