/** What a live cluster stands on: a NATS server, its streams, and the custody of its processes. */
import { randomBytes } from "node:crypto";
import { join } from "node:path";
import type { Address } from "../../../shared/protocol/ids.ts";
import { Custody } from "../../../shared/runtime/launchers/custody.ts";
import { connectNats, type NatsAccess, resolveAccess } from "../../../shared/runtime/nats/connect.ts";
import { type Guest, NatsServer } from "../../../shared/runtime/nats/server.ts";
import { createStream } from "../../../shared/runtime/nats/stream-setup.ts";
import { Stream } from "../../../shared/runtime/nats/streams.ts";
import { Subjects } from "../../../shared/runtime/nats/subjects.ts";
import { tellIfSlow } from "../../../shared/runtime/within.ts";
import { Outages } from "./outages.ts";
import type { SpoolPlace } from "./spool.ts";

export interface GroundOptions {
  /** A server that is not ours. Without it, a private one is started. */
  nats?: string | NatsAccess | undefined;
  /** The cluster's token in subjects. A random one if left out. */
  cluster?: string | undefined;
  out?: string | undefined;
  /** Hears when the run is waiting for a server that is not ours. */
  onNote?: ((text: string) => void) | undefined;
  signal?: AbortSignal | undefined;
}

export interface Ground extends SpoolPlace {
  readonly server: NatsServer | undefined;
  /** Of a server that is not ours. */
  readonly outages: Outages | undefined;
  /** Resolves if the server can no longer carry the run. */
  readonly broken: Promise<Error>;
  readonly access: NatsAccess;
  /** The credentials that are ready for outside AMs, by attempt. */
  readonly guests: Map<Address, Guest>;
  readonly custody: Custody;
  /** The time in the cluster's app and container ids. */
  readonly clusterTimestamp: number;
  readonly logFolder: string | undefined;
  readonly closed: boolean;
  close(): Promise<void>;
}

/** For a step of starting that a server which is not ours can hold up. */
export function awaitNats<Value>(step: Promise<Value>, { nats, onNote }: GroundOptions): Promise<Value> {
  return tellIfSlow(step, () => nats && onNote?.("waiting for NATS to answer"));
}

export async function layGround(options: GroundOptions, spool: "file" | "stream"): Promise<Ground> {
  const undo: (() => Promise<unknown>)[] = [];
  let closed = false;
  const close = async () => {
    closed = true;
    for (const step of undo.splice(0).reverse()) await step();
  };
  let failed: (error: Error) => void = () => {};
  const broken = new Promise<Error>((resolve) => {
    failed = resolve;
  });
  try {
    const { nats, out, onNote, cluster = randomBytes(4).toString("hex") } = options;
    const given = typeof nats === "string" ? { url: nats } : nats;
    const server = given ? undefined : await NatsServer.start(failed);
    if (server) undo.push(() => server.close());
    const access = server?.access ?? resolveAccess(given as NatsAccess);
    const connection = await awaitNats(connectNats(access, "usurp runner"), options);
    undo.push(() => connection.close());

    const subjects = new Subjects(cluster);
    const kinds = [
      "journal",
      "values",
      ...(spool === "stream" ? (["spool", "orders"] as const) : []),
    ] as const;
    const streams = kinds.map((kind) => new Stream(connection, subjects, kind));
    const outages = server ? undefined : new Outages(connection, { onNote, failed });
    if (outages) {
      undo.push(() => {
        outages.close();
        return outages.waitAtMost(2000, Promise.allSettled(streams.map((stream) => stream.delete())));
      });
    }
    const created = Promise.all(streams.map((stream) => createStream(stream, options.signal)));
    const replicas = await awaitNats(created, options);
    if (connection.info?.cluster && replicas.includes(1))
      onNote?.(
        "JetStream has under three servers on this NATS cluster, so the run needs the one that keeps its streams",
      );
    outages?.keepProbing(new Stream(connection, subjects, "journal"));

    const custody = new Custody();
    undo.push(() => custody.close());
    return {
      server,
      outages,
      broken,
      access,
      guests: new Map(),
      connection,
      subjects,
      custody,
      clusterTimestamp: Date.now(),
      spoolFile: spool === "file" ? join(custody.folder, "spool") : undefined,
      logFolder: out === undefined ? undefined : join(out, "logs"),
      get closed() {
        return closed;
      },
      close,
    };
  } catch (error) {
    await close();
    throw error;
  }
}
