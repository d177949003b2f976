/** Hadoop's file of credentials: a header, a counted list of named tokens, and a counted list of secrets. */
import { javaError } from "./exceptions.ts";
import type { HadoopToken } from "./tokens.ts";

/** The last byte says that the Writable format follows, which is the one that Hadoop writes by default. */
const HEADER = Buffer.from("HDTS\0");
const EMPTY_FILE = Buffer.concat([HEADER, Buffer.from([0, 0])]);

/** Hadoop's variable-length integers take one byte up to here. Beyond, a first byte says how many follow. */
const LARGEST_IN_ONE_BYTE = 127;
const NO_BYTES_FOLLOW = -112;

function encodeCount(count: number): Buffer {
  if (count <= LARGEST_IN_ONE_BYTE) return Buffer.from([count]);
  const length = Math.ceil(count.toString(2).length / 8);
  const encoded = Buffer.alloc(1 + length);
  encoded.writeInt8(NO_BYTES_FOLLOW - length);
  encoded.writeUIntBE(count, 1, length);
  return encoded;
}

function decodeCount(encoded: Buffer): { count: number; rest: Buffer } {
  const first = encoded.readInt8();
  if (first >= 0) return { count: first, rest: encoded.subarray(1) };
  const length = NO_BYTES_FOLLOW - first;
  return { count: encoded.readUIntBE(1, length), rest: encoded.subarray(1 + length) };
}

/** No bytes at all stand for a file with no tokens. */
export function checkTokenFile(file: Buffer): void {
  if (file.length === 0) return;
  if (file.length >= EMPTY_FILE.length && file.subarray(0, HEADER.length).equals(HEADER)) return;
  const message = "The tokens must be as Credentials.writeTokenStorageToStream writes them by default.";
  throw javaError({ name: "YarnException", message });
}

/** The file with one more token in it, named after its kind. */
export function withToken({ identifier, password, kind, service }: HadoopToken, file?: Buffer): Buffer {
  const { count, rest } = decodeCount((file ?? EMPTY_FILE).subarray(HEADER.length));
  const parts = [Buffer.from(kind), identifier, password, Buffer.from(kind), Buffer.from(service)];
  const named = parts.flatMap((part) => [encodeCount(part.length), part]);
  return Buffer.concat([HEADER, encodeCount(count + 1), ...named, rest]);
}
