import type { Resource } from "../../../shared/protocol/resource.ts";

/** A running sum of containers, or of room for them. */
export class Tally implements Resource {
  memory = 0;
  vcores = 0;
  count = 0;

  /** A negative count takes away. */
  add(size: Resource, count: number): void {
    this.memory += size.memory * count;
    this.vcores += size.vcores * count;
    this.count += count;
  }

  get resource(): Resource {
    return { memory: this.memory, vcores: this.vcores };
  }
}

/** Guarantees are fractions of the cluster, so a sum can miss one by a rounding error. */
export const ROUNDING_ERROR = 1e-6;

export function fits(size: Resource, room: Resource): boolean {
  return size.memory <= room.memory + ROUNDING_ERROR && size.vcores <= room.vcores + ROUNDING_ERROR;
}
