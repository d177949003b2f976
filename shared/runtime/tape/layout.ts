/** How a value of a known shape lies on a tape. Both ends know the keys, so only what they hold is written. */
import { NONE } from "../../protocol/lists.ts";
import { type Tape, TapeReader, TapeWriter } from "./tape.ts";

export interface Layout<Value = unknown> {
  write(tape: TapeWriter, value: Value): void;
  read(tape: TapeReader): Value;
}

export function toTape<Value>(layout: Layout<Value>, value: Value): Tape {
  const tape = new TapeWriter();
  layout.write(tape, value);
  return tape.finish();
}

export const fromTape = <Value>(layout: Layout<Value>, tape: Tape): Value =>
  layout.read(new TapeReader(tape));

/** Any value, as it is. */
export const WHOLE: Layout = { write: (tape, value) => tape.put(value), read: (tape) => tape.take() };

export const constant = (value: unknown): Layout => ({ write() {}, read: () => value });

export const optional = (layout: Layout): Layout => ({
  write(tape, value) {
    tape.put(value !== undefined);
    if (value !== undefined) layout.write(tape, value);
  },
  read: (tape) => (tape.take() ? layout.read(tape) : undefined),
});

export const listOf = <Item>(layout: Layout<Item>): Layout<Item[]> => ({
  write(tape, items) {
    tape.put(items.length);
    for (const item of items) layout.write(tape, item);
  },
  read(tape) {
    const length = tape.take() as number;
    if (length === 0) return NONE;
    const items = [layout.read(tape)];
    while (items.length < length) items.push(layout.read(tape));
    return items;
  },
});

/** As many as a word has room for. */
const MOST_REPEATS = 28;

/**
 * An object with these keys. One that it lacks comes back as undefined. It begins with a bit for each field that is
 * the same as in the last such object on the tape, and those fields are left out.
 *
 * The code is generated, from our own keys alone, so that V8 meets one shape at each place in it.
 */
export function record(fields: Readonly<Record<string, Layout>>): Layout {
  const each = (code: (key: string, layout: string, bit: number) => string) =>
    Object.keys(fields)
      .map((key, index) => code(JSON.stringify(key), `layout${index}`, index < MOST_REPEATS ? 1 << index : 0))
      .join("\n");
  const source = `
    const [${each((_, layout) => `${layout},`)}] = layouts;
    let writer, written, last;
    return {
      write(tape, value) {
        const repeats = tape !== writer ? 0 : 0 ${each((key, _, bit) => `| (value[${key}] === written[${key}] ? ${bit} : 0)`)};
        tape.put(repeats);
        ${each((key, layout, bit) => `if (!(repeats & ${bit})) ${layout}.write(tape, value[${key}]);`)}
        writer = tape;
        written = value;
      },
      read(tape) {
        const repeats = tape.take();
        last = { ${each((key, layout, bit) => `${key}: repeats & ${bit} ? last[${key}] : ${layout}.read(tape),`)} };
        return last;
      },
    };`;
  return new Function("layouts", source)(Object.values(fields));
}

/** Objects whose layout depends on what one of their keys holds. Those with no layout here go whole. */
export function oneOf<Value>(key: keyof Value, layouts: Readonly<Record<string, Layout>>): Layout<Value> {
  const choices = Object.values(layouts);
  const indexes = new Map<unknown, number>(Object.keys(layouts).map((name, index) => [name, index]));
  return {
    write(tape, value) {
      const index = indexes.get(value[key]) ?? choices.length;
      tape.put(index);
      (choices[index] ?? WHOLE).write(tape, value);
    },
    read: (tape) => (choices[tape.take() as number] ?? WHOLE).read(tape) as Value,
  };
}
