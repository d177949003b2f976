/** Protobuf messages declared once, in TypeScript, so that each declaration also yields its type. */
import protobuf from "protobufjs/light.js";

/** What a field can hold. `read` and `written` exist only for the type checker. */
export interface Kind<Read, Written = Read> {
  readonly type: string;
  readonly read?: Read;
  readonly written?: Written;
}

export interface Field<Read, Written> extends Kind<Read, Written> {
  readonly id: number;
  readonly rule: "optional" | "required" | "repeated";
  readonly fallback?: unknown;
}

export interface Message<Read, Written> extends Kind<Read, Written> {
  encode(value: Written): Buffer;
  /** With its length in front. */
  encodeDelimited(value: Written): Buffer;
  /** Throws on bytes that do not fit. */
  decode(bytes: Uint8Array): Read;
}

export type Read<K extends Kind<unknown, unknown>> = Required<K>["read"];
export type Written<K extends Kind<unknown, unknown>> = Required<K>["written"];

export const bool: Kind<boolean> = { type: "bool" };
export const bytes: Kind<Buffer> = { type: "bytes" };
export const float: Kind<number> = { type: "float" };
export const int32: Kind<number> = { type: "int32" };
export const int64: Kind<number> = { type: "int64" };
export const sint32: Kind<number> = { type: "sint32" };
export const string: Kind<string> = { type: "string" };
export const uint32: Kind<number> = { type: "uint32" };

/** The message that is being declared. */
export const self: Kind<object> = { type: "self" };

const root = new protobuf.Root();
const nextName = () => `T${root.nestedArray.length}`;

/** The first name is what an absent field reads as. */
export function enumeration<Name extends string>(numbers: Record<Name, number>): Kind<Name> {
  const type = nextName();
  root.add(new protobuf.Enum(type, numbers));
  return { type };
}

/** Reads as `fallback`, or else as the zero of its kind, when absent. */
export function field<R extends string | number | boolean | Buffer>(
  id: number,
  { type }: Kind<R>,
  fallback?: NoInfer<R>,
): Field<R, R> {
  return { id, type, rule: "optional", fallback };
}

export function required<R, W>(id: number, { type }: Kind<R, W>): Field<R, W> {
  return { id, type, rule: "required" };
}

export function optional<R, W>(id: number, { type }: Message<R, W>): Field<R | null, W> {
  return { id, type, rule: "optional" };
}

export function repeated<R, W>(id: number, { type }: Kind<R, W>): Field<R[], readonly W[]> {
  return { id, type, rule: "repeated" };
}

const PLAIN = { longs: Number, enums: String, defaults: true };

/** Fields that are not declared are skipped, so a schema need hold only what we use. */
export function message<Fields extends Record<string, Field<unknown, unknown>>>(
  fields: Fields,
): Message<{ [F in keyof Fields]: Read<Fields[F]> }, { [F in keyof Fields]?: Written<Fields[F]> }> {
  const type = new protobuf.Type(nextName());
  for (const [name, { id, type: kind, rule, fallback }] of Object.entries(fields)) {
    const options = fallback === undefined ? undefined : { default: fallback };
    type.add(new protobuf.Field(name, id, kind === self.type ? type.name : kind, rule, undefined, options));
  }
  root.add(type);
  const encode = (value: object) => Buffer.from(type.encode(type.fromObject(value)).finish());
  return {
    type: type.name,
    encode,
    encodeDelimited: (value) => delimited(encode(value)),
    decode: (encoded) => type.toObject(type.decode(encoded), PLAIN) as never,
  };
}

/** Splits a run of messages that each have their length in front. */
export function splitDelimited(encoded: Uint8Array, most: number): Uint8Array[] {
  const reader = protobuf.Reader.create(encoded);
  const parts = [];
  while (reader.pos < reader.len && parts.length < most) parts.push(reader.bytes());
  return parts;
}

export function delimited(encoded: Uint8Array): Buffer {
  return Buffer.from(protobuf.Writer.create().bytes(encoded).finish());
}
