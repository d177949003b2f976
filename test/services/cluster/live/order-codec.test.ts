import { expect, test } from "vitest";
import { settingsOf } from "../../../../services/cluster/cast.ts";
import { packOrder, unpackOrder } from "../../../../services/cluster/live/standing/order-codec.ts";
import { pack, unpack } from "../../../../shared/runtime/nats/codec.ts";
import { parseScenario } from "../../../../shared/scenario/load.ts";

test.each(["toJSON", "constructor", "__proto__", "pairs"])(
  "a user or label named %s reaches an RM",
  (name) => {
    const queues = { a: { userWeights: { [name]: 2 }, byLabel: { [name]: { capacity: 100 } } } };
    const settings = settingsOf(
      parseScenario({ scheduler: { queues, maxRunningAppsByUser: { [name]: 3 } } }),
    );
    const order = { do: "start", part: { role: "rm", address: "rm1", life: 1, settings } };
    const received = unpackOrder(unpack(pack(packOrder("host", order))));
    expect(received).toEqual(order);
    expect(Object.entries(received.part.settings.scheduler.root.children[0].userWeights)).toEqual([
      [name, 2],
    ]);
  },
);
