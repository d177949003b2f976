import { createReadStream } from "node:fs";
import { pipeline, Readable } from "node:stream";
import { createGunzip } from "node:zlib";
import { unreadable } from "../files.ts";
import { checkLimit, LIMITS } from "../limits.ts";

const CHUNK_BYTES = 1 << 18;
/** Below this a gzip file may expand as much as it likes. */
const RATIO_CHECKED_FROM_BYTES = 64 << 20;
const NEWLINE = 10;

export type Chunks = AsyncIterable<Buffer>;

export interface Opened {
  file: string;
  /** Its first text, to tell its format by. */
  head: string;
  /** All of it, unpacked. */
  chunks: Chunks;
  /** For a file that will not be read to its end. */
  close(): Promise<unknown>;
}

/** Opens a plain or gzipped file. */
export async function openBytes(file: string): Promise<Opened> {
  const source = unpacked(file);
  const { first, all } = await peek(source);
  const head = new TextDecoder().decode(first.subarray(0, 1 << 16));
  return { file, head, chunks: all, close: () => source.return() };
}

async function peek(chunks: Chunks): Promise<{ first: Buffer; all: Chunks }> {
  const rest = chunks[Symbol.asyncIterator]();
  const first: Buffer = (await rest.next()).value ?? Buffer.alloc(0);
  async function* all() {
    try {
      yield first;
      yield* { [Symbol.asyncIterator]: () => rest };
    } finally {
      await rest.return?.();
    }
  }
  return { first, all: all() };
}

async function* unpacked(file: string): AsyncGenerator<Buffer, void> {
  try {
    const { first, all } = await peek(createReadStream(file, { highWaterMark: CHUNK_BYTES }));
    const gunzip =
      first[0] === 0x1f && first[1] === 0x8b ? createGunzip({ chunkSize: CHUNK_BYTES }) : undefined;
    // A failure anywhere in the pipeline surfaces in the loop below.
    const chunks: Chunks = gunzip ? pipeline(Readable.from(all), gunzip, () => {}) : all;
    // What expands too fast is held back, so that a reader builds nothing from a file that is then refused.
    const held: Buffer[] = [];
    let bytes = 0;
    for await (const chunk of chunks) {
      held.push(chunk);
      bytes += chunk.length;
      checkLimit("traceBytes", bytes, { file });
      const ratio = gunzip ? bytes / gunzip.bytesWritten : 1;
      if (bytes > RATIO_CHECKED_FROM_BYTES) checkLimit("gzipRatio", ratio, { file });
      if (ratio <= LIMITS.gzipRatio.most) yield* held.splice(0);
    }
    yield* held;
  } catch (error) {
    throw unreadable(error, file);
  }
}

/** The same bytes, cut only after a newline. */
export async function* wholeLines(chunks: Chunks, file: string): Chunks {
  let partial: Buffer = Buffer.alloc(0);
  for await (const chunk of chunks) {
    const end = chunk.lastIndexOf(NEWLINE) + 1;
    if (end > 0) yield Buffer.concat([partial, chunk.subarray(0, end)]);
    partial = end > 0 ? chunk.subarray(end) : Buffer.concat([partial, chunk]);
    checkLimit("lineBytes", partial.length, { file });
  }
  yield partial;
}
