import { connect } from "nats";
import { expect, onTestFinished, test, vi } from "vitest";
import { NatsClient } from "../../../../shared/runtime/nats/client.ts";
import { pack, unpack } from "../../../../shared/runtime/nats/codec.ts";
import { connectNats, resolveAccess } from "../../../../shared/runtime/nats/connect.ts";
import { publishInParts } from "../../../../shared/runtime/nats/parts.ts";
import { Subjects } from "../../../../shared/runtime/nats/subjects.ts";
import { MOST_SUBSCRIPTIONS, Transport } from "../../../../shared/runtime/nats/transport.ts";
import { replyTo } from "../../../../shared/runtime/rpc.ts";
import { connection, natsServer, PATIENTLY } from "../../../support/nats.ts";

const server = await natsServer();
const subjects = new Subjects("test");
const [AM, OTHER_AM] = ["appattempt_1_0001_000001", "appattempt_1_0002_000001"];

/** An NM that echoes the ids of `stopContainers`. */
async function echo() {
  const opened = await connection(server.access);
  const transport = new Transport(opened, subjects);
  const refusals = [];
  transport.listen("nm1", {
    receive(request) {
      const body = { succeededRequests: request.body.containerIds, failedRequests: [] };
      transport.send(replyTo(request, "nm1", undefined, body), 0);
    },
    refuse(_, reason, answer) {
      refusals.push(reason);
      answer();
    },
  });
  await opened.flush();
  return refusals;
}

async function stranger() {
  const { access } = await server.admit(subjects.permissions(AM));
  const options = {
    servers: access.url,
    user: access.user,
    pass: access.password,
    inboxPrefix: subjects.inbox(AM),
  };
  const opened = await connect(options);
  onTestFinished(() => opened.close());
  return opened;
}

const ask = async (opened, value) =>
  unpack((await opened.request(subjects.call("nm1", AM, "stopContainers"), pack(value), PATIENTLY)).data);

test("the client retries until someone listens, and bodies past the payload limit arrive whole", async () => {
  const client = new NatsClient(await connection(server.access), subjects);
  const early = client.call("client2", "nm1", "stopContainers", { containerIds: ["early"] });
  await echo();
  expect((await early).body.succeededRequests).toEqual(["early"]);
  const id = "c".repeat(9 * 2 ** 20);
  const { body } = await client.call(AM, "nm1", "stopContainers", { containerIds: [id] });
  expect(body.succeededRequests[0] === id).toBe(true);
});

test("in a crowd, each actor hears its own calls once, and no others", async () => {
  const opened = await connection(server.access);
  const transport = new Transport(opened, new Subjects("crowd"));
  const heard = [];
  const nms = Array.from({ length: MOST_SUBSCRIPTIONS + 2 }, (_, index) => `nm${index + 1}`);
  const listen = (nm) => transport.listen(nm, { receive: ({ to }) => heard.push([nm, to]) });
  nms.forEach(listen);
  for (const nm of [nms[0], nms[1], nms.at(-1)]) transport.stopListening(nm);
  listen(nms[0]);
  for (const to of [...nms, "nm0"]) {
    const body = { containerIds: [] };
    transport.send({ kind: "request", to, from: AM, call: "stopContainers", life: 1, n: 1, body }, 0);
  }
  await opened.flush();
  expect(heard).toEqual(
    nms
      .slice(0, -1)
      .toSpliced(1, 1)
      .map((nm) => [nm, nm]),
  );
});

test("an aborted call rejects, and says who did not answer", async () => {
  const client = new NatsClient(await connection(server.access), subjects);
  await expect(client.call("client2", "rm", "getCluster", {}, AbortSignal.timeout(1))).rejects.toThrow(
    "rm did not answer getCluster",
  );
});

test("a stranger's request() gets its reply, or the reason why not", async () => {
  await echo();
  const am = await stranger();
  expect(await ask(am, { n: 1, body: { containerIds: ["c"] } })).toMatchObject({
    n: 1,
    body: { succeededRequests: ["c"] },
  });
  expect(await ask(am, { n: 2, body: {} })).toMatchObject({
    n: 2,
    error: { name: "MalformedMessageException", message: expect.stringContaining("body.containerIds") },
  });
});

test("a reply is never sent outside the caller's prefix, and a message past 64 MiB is refused", async () => {
  const refusals = await echo();
  const am = await stranger();
  const subject = subjects.call("nm1", AM, "stopContainers");
  am.publish(subject, pack({ n: 1, body: { containerIds: [] } }), {
    reply: subjects.call(OTHER_AM, "rm1", "allocate"),
  });
  publishInParts(am, subject, Buffer.alloc(65 * 2 ** 20));
  await expect
    .poll(() => refusals, PATIENTLY)
    .toEqual([`the reply subject is not under usurp.test.${AM}.inbox`, "the message is larger than 64 MiB"]);
});

test("an AM's credentials neither read nor speak as another app, an NM or the RM, nor reach stored state", async () => {
  const am = await stranger();
  const denied = [];
  (async () => {
    for await (const { permissionContext } of am.status())
      if (permissionContext) denied.push(permissionContext.subject);
  })();
  const sends = [OTHER_AM, "nm1", "rm1", "runner"].map((from) => subjects.call("rm", from, "allocate"));
  sends.push(subjects.internal("journal", "batch"), "$JS.API.STREAM.LIST");
  const reads = [OTHER_AM, "nm1", "rm", "*"].map((to) => subjects.call(to, "*", "*")).concat(">", "_INBOX.>");
  for (const subject of sends) am.publish(subject);
  for (const subject of reads) am.subscribe(subject, { callback() {} });
  await expect.poll(() => denied, PATIENTLY).toEqual([...sends, ...reads]);
});

test("the private server takes nobody without credentials, and no error shows a password", async () => {
  const url = server.access.url.replace("//", "//usurp:wrong-secret@");
  await expect(connectNats({ url: server.access.url }, "test")).rejects.toThrow("it wants credentials");
  await expect(connectNats({ url }, "test")).rejects.toThrow(
    `cannot connect to NATS at ${server.access.url}: `,
  );
});

test("a URL can carry a password or a token, and name several servers", () => {
  expect(resolveAccess({ url: "nats://me:p%40ss@a:1, b:2" })).toEqual({
    url: "nats://a:1,nats://b:2",
    user: "me",
    password: "p@ss",
  });
  expect(resolveAccess({ url: "tls://secret@a" })).toEqual({ url: "tls://a", token: "secret" });
  expect(() => resolveAccess({ url: "http://a" })).toThrow("nats://host:4222");
});

test("an outside AM that floods a peer is told the limit", async () => {
  const refusals = await echo();
  const opened = await stranger();
  vi.spyOn(performance, "now").mockReturnValue(0);
  const call = (n) => ({ n, body: { containerIds: [] } });
  for (let n = 1; n <= 2000; n++) opened.publish(subjects.call("nm1", AM, "stopContainers"), pack(call(n)));
  const { n, error } = await ask(opened, call(2001));
  expect([n, error.message]).toEqual([2001, "over the limit of 2,000 calls a second from one AM"]);
  expect(refusals).toEqual([error.message]);
});
