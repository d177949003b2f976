import { setFlagsFromString } from "node:v8";

/**
 * V8 sees a run's first thousands of messages outlive a collection, and would then put every later one in the
 * old heap, where it is dear to collect. This is for a process that is all ours, so not for the library. Call
 * it once the modules are loaded: changing a flag voids Node's cache of its own compiled code.
 */
export function tuneHeap(): void {
  setFlagsFromString("--no-allocation-site-pretenuring");
}
