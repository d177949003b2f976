import type { Resource } from "../../../../shared/protocol/resource.ts";

/** A value for each size of container, made when first needed. */
export class BySize<Value> {
  /** By memory, and then by vcores. */
  readonly #values = new Map<number, Value[]>();
  readonly #make: () => Value;

  constructor(make: () => Value) {
    this.#make = make;
  }

  of({ memory, vcores }: Resource): Value {
    let byVcores = this.#values.get(memory);
    if (!byVcores) {
      byVcores = [];
      this.#values.set(memory, byVcores);
    }
    byVcores[vcores] ??= this.#make();
    return byVcores[vcores];
  }
}
