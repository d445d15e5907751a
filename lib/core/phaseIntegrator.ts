/**
 * Integrates a rate over a clock's time, in double precision. A change of rate causes no jump, and after a seek the phase is
 * `rate × time` again. Wrap the phase at the pattern's period before it goes to a shader, so that its precision does not depend on the time.
 */
export class PhaseIntegrator {
    #seekCount = -1;
    #rate = 0;
    /** The time and the phase at the last change of rate. */
    #startTime = 0;
    #startPhase = 0;

    /** Returns the phase at the clock's time. `rate` is in phase units per second. */
    advancePhase(clock: { readonly time: number; readonly seeks: number }, rate: number): number {
        if (clock.seeks !== this.#seekCount) {
            this.#seekCount = clock.seeks;
            this.#startTime = 0;
            this.#startPhase = 0;
        } else if (rate !== this.#rate) {
            this.#startPhase += this.#rate * (clock.time - this.#startTime);
            this.#startTime = clock.time;
        }
        this.#rate = rate;
        return this.#startPhase + rate * (clock.time - this.#startTime);
    }
}
