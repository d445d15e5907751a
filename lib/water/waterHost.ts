// What the water's material, post-process and frame-graph task have in common.
import type { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { Constructor, Mixin } from "../core/mixin.js";
import type { FlowField } from "../flow/flowField.js";
import type { RippleOptions } from "./rippleRings.js";
import type { WaterBody } from "./waterBody.js";
import { withWaterLook, type WaterLook } from "./waterLook.js";

/** The members that every kind of water has. */
export interface WaterHost extends WaterLook {
    /** The field that the water follows. */
    flow: FlowField;
    /** Starts rings at a world `position`, which expand and drift with the current. Ripples over the whole view do not show them. */
    addRipple(position: Vector3, options?: RippleOptions): void;
    /** The constructor of the final class sets it. @internal */
    body: WaterBody;
}

export function withWaterBody<Base extends Constructor>(baseClass: Base): Mixin<Base, WaterHost> {
    class WaterBodyMixin extends withWaterLook(baseClass as Constructor) implements WaterHost {
        body!: WaterBody;

        get flow(): FlowField {
            return this.body.flow;
        }

        set flow(flow: FlowField) {
            this.body.flow = flow;
        }

        addRipple(position: Vector3, options?: RippleOptions): void {
            this.body.addRipple(position, options);
        }
    }
    return WaterBodyMixin as unknown as Mixin<Base, WaterHost>;
}
