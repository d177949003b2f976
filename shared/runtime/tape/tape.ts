/**
 * A row of values, for batches between our own processes. A batch names the same few apps, nodes and states
 * over and over, so each such text is stored once, and each value is a word of a byte or two.
 */

/** Plain data, which MessagePack can carry. */
export interface Tape {
  /** Each word is seven bits to a byte, lowest first. Its two lowest bits say what the rest is. */
  readonly words: Uint8Array;
  /** As JSON, whose parser makes strings that are quick to compare and keep no buffer alive. */
  readonly texts: string;
  /** In order, whatever is not a text, a constant or a small count. */
  readonly others: unknown[];
}

const COUNT = 0;
const TEXT = 1;
const CONSTANT = 2;
const OTHER = 3;

const CONSTANTS: readonly unknown[] = [undefined, false, true];
const LARGEST_COUNT = 2 ** 28 - 1;
/** A longer one is mostly a container's id, which costs more to look for than to store again. */
const LONGEST_SHARED_TEXT = 37;
const MOST_BYTES_A_WORD = 5;
const MORE = 128;

export class TapeWriter {
  #words = Buffer.allocUnsafe(1024);
  #length = 0;
  readonly #texts: string[] = [];
  readonly #indexes = new Map<string, number>();
  readonly #others: unknown[] = [];

  put(value: unknown): void {
    if (typeof value === "string") this.#word(TEXT, this.#indexOf(value));
    else if (typeof value === "number" && (value & LARGEST_COUNT) === value) this.#word(COUNT, value);
    else if (value === undefined || typeof value === "boolean")
      this.#word(CONSTANT, CONSTANTS.indexOf(value));
    else {
      this.#word(OTHER, 0);
      this.#others.push(value);
    }
  }

  finish(): Tape {
    const texts = JSON.stringify(this.#texts);
    return { words: this.#words.subarray(0, this.#length), texts, others: this.#others };
  }

  #indexOf(text: string): number {
    if (text.length > LONGEST_SHARED_TEXT) return this.#texts.push(text) - 1;
    let index = this.#indexes.get(text);
    if (index === undefined) {
      index = this.#texts.push(text) - 1;
      this.#indexes.set(text, index);
    }
    return index;
  }

  #word(kind: number, rest: number): void {
    if (this.#length + MOST_BYTES_A_WORD > this.#words.length) {
      this.#words = Buffer.concat([this.#words], 4 * this.#length);
    }
    let word = (rest << 2) | kind;
    for (; word >= MORE; word >>= 7) this.#words[this.#length++] = word | MORE;
    this.#words[this.#length++] = word;
  }
}

export class TapeReader {
  readonly #words: Uint8Array;
  readonly #texts: string[];
  readonly #others: unknown[];
  #position = 0;
  #othersTaken = 0;

  constructor({ words, texts, others }: Tape) {
    this.#words = words;
    this.#texts = JSON.parse(texts);
    this.#others = others;
  }

  take(): unknown {
    const word = this.#word();
    const kind = word & 3;
    if (kind === TEXT) return this.#texts[word >> 2];
    if (kind === COUNT) return word >> 2;
    return kind === CONSTANT ? CONSTANTS[word >> 2] : this.#others[this.#othersTaken++];
  }

  #word(): number {
    for (let word = 0, shift = 0; ; shift += 7) {
      const byte = this.#words[this.#position++];
      if (byte === undefined) throw new RangeError("The tape has run out");
      word |= (byte & ~MORE) << shift;
      if (byte < MORE) return word;
    }
  }
}
