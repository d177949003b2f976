/**
 * The spool carries every host's turns to the runner. All hosts append to the same one, and do so before they
 * act, so a cause always stands before its effect. It is a file for a run, and a stream for a cluster that
 * stays up or spans machines.
 */
import { closeSync, openSync, readSync, writeFileSync } from "node:fs";
import { pack, unpackIfPossible } from "../../../shared/runtime/nats/codec.ts";
import type { NatsConnection } from "../../../shared/runtime/nats/connect.ts";
import { FeedReader, FeedWriter } from "../../../shared/runtime/nats/feed.ts";
import { Stream } from "../../../shared/runtime/nats/streams.ts";
import type { Subjects } from "../../../shared/runtime/nats/subjects.ts";
import type { Turn } from "./control.ts";
import { type PackedTurn, packTurn, unpackTurn } from "./turn-codec.ts";

export interface SpoolPlace {
  readonly spoolFile: string | undefined;
  readonly connection: NatsConnection;
  readonly subjects: Subjects;
}

export interface SpoolWriter {
  /** How often an idle host says how far its clock has come. */
  readonly markEveryWallMs: number;
  append(turn: Turn): Promise<void> | undefined;
  close(): void;
}

export interface SpoolListener {
  hear(turn: Turn): void;
  /** All that had been written has now been heard. */
  caughtUp(): void;
  failed(error: unknown): void;
}

const POLL_WALL_MS = 4;
const PURGE_WALL_MS = 5000;
const NEWLINE = 10;

export function spoolWriter({ spoolFile, connection, subjects }: SpoolPlace): SpoolWriter {
  if (spoolFile === undefined) {
    const feed = new FeedWriter<PackedTurn>(new Stream(connection, subjects, "spool"));
    return { markEveryWallMs: 500, append: (turn) => feed.append(packTurn(turn)), close() {} };
  }
  let file: number | undefined = openSync(spoolFile, "a");
  return {
    markEveryWallMs: 100,
    // One append is never mixed with another. The first newline ends whatever a SIGKILL has cut short.
    append: (turn) => void (file !== undefined && writeFileSync(file, `\n${lineOf(turn)}\n`, "latin1")),
    close() {
      if (file !== undefined) closeSync(file);
      file = undefined;
    },
  };
}

/** Returns a function that stops the reading. */
export function readSpool(place: SpoolPlace, listener: SpoolListener): () => void {
  return place.spoolFile === undefined ? readStream(place, listener) : readFile(place.spoolFile, listener);
}

function readStream({ connection, subjects }: SpoolPlace, listener: SpoolListener): () => void {
  const stream = new Stream(connection, subjects, "spool");
  const reader = new FeedReader<PackedTurn>(stream, 0);
  let reading = true;
  reader
    .follow(
      (turn) => reading && listener.hear(unpackTurn(turn)),
      () => reading && listener.caughtUp(),
    )
    .catch(listener.failed);
  // A purge that fails is covered by the next.
  const purges = setInterval(() => stream.purge(reader.position + 1).catch(() => {}), PURGE_WALL_MS);
  return () => {
    reading = false;
    clearInterval(purges);
  };
}

function readFile(path: string, listener: SpoolListener): () => void {
  const file = openSync(path, "a+");
  let buffer = Buffer.allocUnsafe(2 ** 20);
  let held = 0;
  let position = 0;
  const poll = () => {
    if (held === buffer.length) buffer = Buffer.concat([buffer], 2 * held);
    const read = readSync(file, buffer, held, buffer.length - held, position);
    position += read;
    held += read;
    const more = held === buffer.length;
    const end = read === 0 ? 0 : buffer.lastIndexOf(NEWLINE, held - 1) + 1;
    for (let start = 0; start < end; ) {
      const line = buffer.subarray(start, buffer.indexOf(NEWLINE, start));
      const turn = line.length > 0 && parseTurn(line);
      if (turn) listener.hear(turn);
      start += line.length + 1;
    }
    buffer.copyWithin(0, end, held);
    held -= end;
    if (!more) listener.caughtUp();
  };
  const polls = setInterval(() => {
    try {
      poll();
    } catch (error) {
      listener.failed(error);
    }
  }, POLL_WALL_MS);
  return () => {
    clearInterval(polls);
    closeSync(file);
  };
}

const lineOf = (turn: Turn): string => pack(packTurn(turn)).toString("base64");

/** A turn that was cut short had no effects, and so never happened. */
function parseTurn(line: Buffer): Turn | undefined {
  const packed = unpackIfPossible(Buffer.from(line.toString("latin1"), "base64"));
  return packed === undefined ? undefined : unpackTurn(packed as PackedTurn);
}
