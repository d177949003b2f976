import type { Resource } from "../../../shared/protocol/resource.ts";

/** Resources times how long they were held. It is no `Tally`, since sums this large would box every tally's. */
export class Usage {
  #memoryMs = 0;
  #vcoreMs = 0;

  add(size: Resource, heldMs: number): void {
    this.#memoryMs += size.memory * heldMs;
    this.#vcoreMs += size.vcores * heldMs;
  }

  copy(): Usage {
    const copy = new Usage();
    copy.#memoryMs = this.#memoryMs;
    copy.#vcoreMs = this.#vcoreMs;
    return copy;
  }

  get inSeconds() {
    return {
      memorySeconds: Math.floor(this.#memoryMs / 1000),
      vcoreSeconds: Math.floor(this.#vcoreMs / 1000),
    };
  }
}
