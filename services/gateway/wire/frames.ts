/** A frame is a 32-bit length and that many bytes. */
import { malformed } from "./remote-error.ts";

/** Every call becomes one NATS message, and those end at 1 MiB. Spark's largest is a few kB. */
export const MAX_FRAME_BYTES = 512 * 1024;

const LENGTH_BYTES = 4;

export function frame(...parts: Buffer[]): Buffer {
  const framed = Buffer.concat([Buffer.alloc(LENGTH_BYTES), ...parts]);
  framed.writeUInt32BE(framed.length - LENGTH_BYTES);
  return framed;
}

/** Takes whole pieces off a stream of bytes, however the network has cut it up. */
export class FrameReader {
  readonly #chunks: AsyncIterator<Buffer>;
  #buffered: Buffer = Buffer.alloc(0);

  constructor(chunks: AsyncIterator<Buffer>) {
    this.#chunks = chunks;
  }

  /** Undefined if the stream ends first. */
  async bytes(count: number): Promise<Buffer | undefined> {
    const parts = [this.#buffered];
    let length = this.#buffered.length;
    while (length < count) {
      const { done, value } = await this.#chunks.next();
      if (done) return undefined;
      parts.push(value);
      length += value.length;
    }
    const all = parts.length > 1 ? Buffer.concat(parts) : this.#buffered;
    this.#buffered = all.subarray(count);
    return all.subarray(0, count);
  }

  async frame(): Promise<Buffer | undefined> {
    const length = (await this.bytes(LENGTH_BYTES))?.readUInt32BE();
    if (length === undefined) return undefined;
    if (length > MAX_FRAME_BYTES) {
      throw malformed(`A request of ${length} bytes is over the limit of ${MAX_FRAME_BYTES}.`);
    }
    return this.bytes(length);
  }
}
