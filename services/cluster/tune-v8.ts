import { setFlagsFromString } from "node:v8";

/**
 * This is for a process that is all ours, so not for the library. Call it once the modules are loaded: changing a
 * flag voids Node's cache of its own compiled code.
 */
export function tuneV8(): void {
  // V8 sees a run's first thousands of messages outlive a collection, and would then put every later one in the
  // old heap, where it is dear to collect.
  setFlagsFromString("--no-allocation-site-pretenuring");
  // Our calls are many and small. At the default of 920, hot code waits too long for the compiler to get to it.
  setFlagsFromString("--max-inlined-bytecode-size-cumulative=300");
}
