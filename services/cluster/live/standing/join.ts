/** `usurp rm`, `usurp nm` and `usurp am --host`: one role in a cluster that is up somewhere else. */
import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { unixMs } from "../../../../shared/runtime/nats/clock.ts";
import {
  connectNats,
  type NatsAccess,
  type NatsConnection,
} from "../../../../shared/runtime/nats/connect.ts";
import { FeedReader } from "../../../../shared/runtime/nats/feed.ts";
import { ask, serve } from "../../../../shared/runtime/nats/service.ts";
import { Stream } from "../../../../shared/runtime/nats/streams.ts";
import { Subjects } from "../../../../shared/runtime/nats/subjects.ts";
import { watchConnection } from "../../../../shared/runtime/nats/watch-connection.ts";
import { tellIfSlow, within } from "../../../../shared/runtime/within.ts";
import { InputError } from "../../../../shared/scenario/input-error.ts";
import { openLog } from "../logs.ts";
import { openWorker } from "../open-worker.ts";
import {
  type JoinReply,
  type JoinRequest,
  joinSubject,
  lifeSubject,
  VERSION,
  type WantedRole,
} from "./join-protocol.ts";
import { type PackedOrder, unpackOrder } from "./order-codec.ts";

export interface JoinOptions {
  readonly access: NatsAccess;
  readonly cluster: string;
  readonly name: string;
  readonly wants: WantedRole;
  readonly logLevel: string;
  /** Makes it take its leave. */
  readonly signal: AbortSignal;
  /** Called about once a second while it is in a cluster. */
  onPresent?(): void;
}

type Welcome = Exclude<JoinReply, { refusal: string }>;

const KNOCK_WALL_MS = 250;
const CHECK_WALL_MS = 1000;
const LEAVE_WITHIN_WALL_MS = 3000;

/** Waits for the cluster, plays the role, and does so again for each later run of it, until the signal. */
export async function joinCluster(options: JoinOptions): Promise<void> {
  const { access, cluster, name, wants, logLevel, signal } = options;
  const subject = joinSubject(cluster);
  const log = await openLog("-", name, logLevel);
  const connecting = connectNats(access, `usurp ${name}`);
  const connection = await tellIfSlow(connecting, () => log.info({}, "waiting for NATS to answer"));
  watchConnection(connection, {
    lost: (server) => log.warn({ server }, "the NATS server is out of reach; waiting for it"),
    regained: (server) => log.info({ server }, "connected to NATS again"),
  });
  const request: JoinRequest = { name, id: randomUUID(), wants, version: VERSION };
  const knock = () => knockOnce(connection, subject, request);
  try {
    serve(connection, lifeSubject(subject, request.id), async () => ({}));
    while (!signal.aborted) {
      log.info({ cluster }, "waiting for `usurp up`");
      let welcome = await knock();
      while (!welcome && (await pause(KNOCK_WALL_MS, signal))) welcome = await knock();
      if (!welcome) return;
      log.info({ cluster }, "joined");
      await play(request.id, welcome, knock, options);
    }
  } finally {
    await connection.close();
  }
}

/** False if the signal cut it short. */
const pause = (wallMs: number, signal: AbortSignal) => sleep(wallMs, true, { signal }).catch(() => false);

/** `aheadMs` is how far the runner's clock is surely ahead of ours: the round trip hides the rest. */
async function knockOnce(connection: NatsConnection, subject: string, request: JoinRequest) {
  if (connection.isClosed()) throw new Error("the NATS server has closed our connection");
  const sentMs = unixMs();
  const reply = await ask<JoinReply>(connection, subject, request);
  if (typeof reply === "string") return undefined;
  if (reply.refusal !== undefined) throw new InputError(reply.refusal);
  return { ...reply, aheadMs: Math.max(reply.unixMs - unixMs(), 0) + Math.min(reply.unixMs - sentMs, 0) };
}

/** Resolves when the run has ended, or we have left it. */
async function play(
  id: string,
  { setup, ordersAfter, aheadMs }: Welcome & { aheadMs: number },
  knock: () => Promise<Welcome | undefined>,
  { access, logLevel, signal, onPresent }: JoinOptions,
): Promise<void> {
  const over = new AbortController();
  let failure: { error: unknown } | undefined;
  const failed = (error: unknown) => {
    failure ??= { error };
    over.abort();
  };
  const briefing = {
    id,
    setup,
    access,
    logLevel,
    logFolder: "-",
    spoolFile: undefined,
    execFolder: undefined,
  };
  const { worker, connection, close } = await openWorker(briefing, failed);
  const take = (packed: PackedOrder) => {
    if (packed.to !== id) return;
    const order = unpackOrder(packed);
    worker.obey(order.do === "clock" ? { ...order, zeroUnixMs: order.zeroUnixMs - aheadMs } : order);
    if (order.do === "stop") over.abort();
  };
  const orders = new Stream(connection, new Subjects(setup.cluster), "orders");
  new FeedReader<PackedOrder>(orders, ordersAfter).follow(take).catch(failed);
  try {
    do {
      const welcome = await knock();
      if (welcome && welcome.setup.cluster !== setup.cluster) return;
      if (welcome) onPresent?.();
    } while ((await pause(CHECK_WALL_MS, over.signal)) && !signal.aborted);
    if (failure) throw failure.error;
    await within(LEAVE_WITHIN_WALL_MS, worker.leave());
  } finally {
    await close();
  }
}
