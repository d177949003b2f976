import { expect, test } from "vitest";
import { CALLS } from "../../../../shared/protocol/messages.ts";
import { pack } from "../../../../shared/runtime/nats/codec.ts";
import { publishInParts } from "../../../../shared/runtime/nats/parts.ts";
import { Subjects } from "../../../../shared/runtime/nats/subjects.ts";
import { CLEAN, runLive } from "../../../support/live.ts";
import { connection, natsServer } from "../../../support/nats.ts";

const server = await natsServer();

const BAD = [
  Buffer.from("not MessagePack"),
  pack([1, 2, 3]),
  pack({ n: 1, body: "text" }),
  pack({ kind: "reply", n: 1, body: 7 }),
];

test("bad messages to every actor, under every call, are refused with a reason, and all carry on", async () => {
  const stranger = await connection(server.access);
  const subjects = new Subjects("bad");
  const calls = [...Object.keys(CALLS), "noSuchCall"];
  let targets = [];
  const { summary, of } = await runLive(
    { cluster: { nodes: "1x4GB" }, apps: [{ tasks: [{ count: 3, duration: "30s" }] }] },
    {
      nats: server.access,
      cluster: subjects.cluster,
      speed: 10,
      onEvent({ type, actor }) {
        if (type !== "synced" || !actor.startsWith("appattempt")) return;
        targets = ["rm", "rm1", "nm1", actor, "client1", "runner"];
        for (const to of targets) {
          for (const call of calls)
            for (const bytes of BAD) stranger.publish(subjects.call(to, "client9", call), bytes);
        }
        publishInParts(stranger, subjects.call("nm1", "client9", "allocate"), Buffer.alloc(65 * 2 ** 20));
      },
    },
  );
  expect(summary).toMatchObject({ ...CLEAN, apps: { succeeded: 1 }, containers: { granted: 4 } });
  expect(of("refused")).toHaveLength(targets.length * calls.length * BAD.length + 1);
  expect(new Set(of("refused").map(({ actor }) => actor)).size).toBe(5);
  expect(of("refused").filter(({ reason }) => !reason)).toEqual([]);
  const { streams } = await stranger.jetstreamManager();
  expect(await streams.names().next(), "the run's streams go with it").toEqual([]);
});
