import { expect, test } from "vitest";
import { connectNats } from "../../../../shared/runtime/nats/connect.ts";
import { createStream, deleteStreams } from "../../../../shared/runtime/nats/stream-setup.ts";
import { Stream } from "../../../../shared/runtime/nats/streams.ts";
import { Subjects } from "../../../../shared/runtime/nats/subjects.ts";
import { PATIENTLY } from "../../../support/nats.ts";
import { clusterMembers, outsideServer } from "../../../support/outside-nats.ts";

async function journalOn({ onTestFinished }, { url }) {
  const connection = await connectNats({ url }, "test");
  onTestFinished(() => connection.close());
  return new Stream(connection, new Subjects("test"), "journal");
}

/** For each member of a cluster, a way to start it that returns the journal of a client connected to it. */
async function members(context, count) {
  const starts = await clusterMembers(context, count);
  return starts.map((start) => async () => journalOn(context, await start()));
}

/** NATS 2.10 sometimes leaves one of three new servers out of JetStream. A retry starts a new cluster. */
const IF_ONE_IS_LEFT_OUT = { retry: { count: 3, condition: /expected 1 to be 3/ } };

test.concurrent(
  "a stream that is asked for before its cluster has formed gets three replicas",
  IF_ONE_IS_LEFT_OUT,
  async (context) => {
    const [first, ...others] = await members(context, 3);
    const journal = await first();
    const asked = new Promise((callback) => journal.connection.subscribe("$JS.API.>", { callback, max: 1 }));
    const created = createStream(journal);
    await asked;
    await Promise.all(others.map((start) => start()));
    expect(await created).toBe(3);
    expect(await journal.append("key", new Uint8Array(1))).toBe(1);
  },
);

test.concurrent("on a cluster of two it gets one, is kept when asked for again, and can be deleted", async (context) => {
  const [journal] = await Promise.all((await members(context, 2)).map((start) => start()));
  await createStream(journal);
  await journal.append("key", new Uint8Array(1));
  expect(await createStream(journal)).toBe(1);
  expect(await journal.lastSequence()).toBe(1);
  await deleteStreams(journal.connection, journal.name);
  await expect(journal.lastSequence()).rejects.toThrow("stream not found");
});

test.concurrent(
  "a stream has no leader once two of its three servers are dead",
  IF_ONE_IS_LEFT_OUT,
  async (context) => {
    const [survivor, ...others] = await Promise.all(
      (await clusterMembers(context, 3)).map((start) => start()),
    );
    const journal = await journalOn(context, survivor);
    expect(await createStream(journal)).toBe(3);
    await context.expect.poll(() => journal.hasLeader(), PATIENTLY).toBe(true);
    for (const server of others) server.signal("SIGKILL");
    await context.expect.poll(() => journal.hasLeader(), PATIENTLY).toBe(false);
  },
);

test.concurrent("a signal ends the wait for a cluster that never forms", async (context) => {
  const [only] = await members(context, 3);
  await expect(createStream(await only(), AbortSignal.abort())).rejects.toThrow("stopped while waiting");
});

test.concurrent("a server without JetStream is named, with the flag that it lacks", async (context) => {
  const journal = await journalOn(context, await outsideServer(context, []));
  await expect(createStream(journal)).rejects.toThrow(
    /127\.0\.0\.1:\d+: it has no JetStream. Start it with -js/,
  );
});
