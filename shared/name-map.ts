/**
 * A `Map` for thousands of lasting names that are looked up all the time, such as addresses. A `Map` reads each key
 * in the bucket to compare it, and so waits on memory several times. An object's properties are found in one probe.
 */
export class NameMap<Value> extends Map<string, Value> {
  readonly #byName: Record<string, Value> = Object.create(null);

  constructor(entries: Iterable<readonly [string, Value]> = []) {
    super();
    for (const [name, value] of entries) this.set(name, value);
  }

  override get(name: string): Value | undefined {
    return this.#byName[name];
  }

  override set(name: string, value: Value): this {
    this.#byName[name] = value;
    return super.set(name, value);
  }

  override delete(name: string): boolean {
    delete this.#byName[name];
    return super.delete(name);
  }

  override clear(): void {
    for (const name of this.keys()) this.delete(name);
  }
}
