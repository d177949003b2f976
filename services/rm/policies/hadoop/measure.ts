/** Hadoop's resource arithmetic. It keeps ratios in 32-bit floats, and that decides how some amounts round. */
import { larger, NOTHING, type Resource } from "../../../../shared/protocol/resource.ts";

export const plus = (a: Resource, b: Resource): Resource => ({
  memory: a.memory + b.memory,
  vcores: a.vcores + b.vcores,
});

export const minus = (a: Resource, b: Resource): Resource => ({
  memory: a.memory - b.memory,
  vcores: a.vcores - b.vcores,
});

export const times = (a: Resource, factor: number): Resource => ({
  memory: Math.trunc(a.memory * factor),
  vcores: Math.trunc(a.vcores * factor),
});

/** What is left of `a` after `b`, with no part below 0. */
export const remainder = (a: Resource, b: Resource): Resource => larger(minus(a, b), NOTHING);

export function sumOf<Item>(items: Iterable<Item>, amount: (item: Item) => Resource): Resource {
  const sum = { memory: 0, vcores: 0 };
  for (const item of items) {
    const { memory, vcores } = amount(item);
    sum.memory += memory;
    sum.vcores += vcores;
  }
  return sum;
}

const fraction = (part: number, whole: number) => (whole === 0 ? 0 : part / whole);

/** What "less" means: by memory alone, or by the dominant share of `total` and then the other share. */
export class Measure {
  readonly dominant: boolean;
  readonly total: Resource;

  constructor(dominant: boolean, total: Resource) {
    this.dominant = dominant;
    this.total = total;
  }

  against(total: Resource): Measure {
    return new Measure(this.dominant, total);
  }

  /** The largest share of the total that any resource in `amount` has. */
  share({ memory, vcores }: Resource): number {
    if (!this.dominant) return fraction(memory, this.total.memory);
    return Math.max(fraction(memory, this.total.memory), fraction(vcores, this.total.vcores));
  }

  compare(a: Resource, b: Resource): number {
    if (!this.dominant) return a.memory - b.memory;
    const { memory, vcores } = this.total;
    if (memory === 0 && vcores === 0) return Math.sign(a.memory - b.memory) + Math.sign(a.vcores - b.vcores);
    return (
      this.share(a) - this.share(b) ||
      Math.min(fraction(a.memory, memory), fraction(a.vcores, vcores)) -
        Math.min(fraction(b.memory, memory), fraction(b.vcores, vcores))
    );
  }

  exceeds(a: Resource, b: Resource): boolean {
    return this.compare(a, b) > 0;
  }

  positive(amount: Resource): boolean {
    return this.compare(amount, NOTHING) > 0;
  }

  min(a: Resource, b: Resource): Resource {
    return this.compare(a, b) <= 0 ? a : b;
  }

  max(a: Resource, b: Resource): Resource {
    return this.compare(a, b) >= 0 ? a : b;
  }

  fits(size: Resource, room: Resource): boolean {
    return size.memory <= room.memory && (!this.dominant || size.vcores <= room.vcores);
  }

  anyPositive({ memory, vcores }: Resource): boolean {
    return memory > 0 || (this.dominant && vcores > 0);
  }

  allPositive({ memory, vcores }: Resource): boolean {
    return memory > 0 && (!this.dominant || vcores > 0);
  }

  divide(a: Resource, b: Resource): number {
    return Math.fround(this.dominant ? this.share(a) / this.share(b) : fraction(a.memory, b.memory));
  }

  /** Multiplies, to the nearest MB under memory alone, and upwards under dominant shares. */
  scaleUp({ memory, vcores }: Resource, memoryFactor: number, vcoresFactor = memoryFactor): Resource {
    if (!this.dominant) return { memory: Math.trunc(memory * memoryFactor + 0.5), vcores: 0 };
    return {
      memory: Math.ceil(Math.fround(memory * memoryFactor)),
      vcores: Math.ceil(Math.fround(vcores * vcoresFactor)),
    };
  }
}

/** Queues under their guarantee come first; within each group, the higher priority and then the emptier. */
export function compareUtilization(a: number, b: number, priorityA: number, priorityB: number): number {
  return a < 1 === b < 1 && priorityA !== priorityB ? priorityB - priorityA : a - b;
}
