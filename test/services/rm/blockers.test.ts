import { describe, expect, test } from "vitest";
import { Checker } from "../../../services/checker/checker.ts";
import { simulateScenario } from "../../../services/cluster/simulate.ts";
import { parseScenario } from "../../../shared/scenario/load.ts";
import { POLICIES_AND_SCHEDULERS, simulate } from "../../support/sim.ts";

const app = (queue, at, count) => ({
  name: queue,
  queue,
  at,
  am: { unmanaged: true },
  tasks: [{ count, duration: "forever" }],
});

async function reasonOfClaimant(scenario) {
  const { summary } = await simulate({ until: "2m", defaults: { onPreempt: "ignore" }, ...scenario });
  return summary.jobs.claimant.blocked;
}

describe.each(POLICIES_AND_SCHEDULERS)("%s with the %s scheduler", (policy, type) => {
  const contended = (fairShare) => ({
    policy,
    cluster: { nodes: "10x10GB" },
    scheduler: { type, queues: { holder: {}, claimant: type === "fair" ? { timeouts: { fairShare } } : {} } },
    apps: [app("holder", "0s", 100), app("claimant", "30s", 50)],
  });

  test("blames observeOnly where nothing is taken", async () => {
    expect(await reasonOfClaimant({ ...contended("1s"), preemption: { observeOnly: true } })).toBe(
      "preemption-off",
    );
  });

  test("forgets a round's reason once a refresh turns preemption off", async () => {
    const faults = [{ at: "40s", do: "refresh", preemption: { enabled: false } }];
    expect(await reasonOfClaimant({ ...contended("1h"), faults })).toBe("preemption-off");
  });
});

test.each([
  [60, "no-victims"],
  [30, "dead-zone"],
])("with %i GB in a protected queue of 30, hadoop gives the reason %s", async (shielded, reason) => {
  const queues = {
    shielded: { capacity: 30, preemptable: false },
    open: { capacity: 30 },
    claimant: { capacity: 40 },
  };
  const apps = [app("shielded", "0s", shielded), app("open", "0s", 32), app("claimant", "30s", 40)];
  const scenario = { policy: "hadoop", cluster: { nodes: "10x10GB" }, scheduler: { queues }, apps };
  expect(await reasonOfClaimant(scenario)).toBe(reason);
});

/** The reason that took longest, in words, for the last app. */
async function longestWait(plain) {
  const scenario = parseScenario({ until: "3m", defaults: { onPreempt: "ignore" }, ...plain });
  const checker = new Checker(scenario);
  await simulateScenario(scenario, { onEvent: (event) => checker.observe(event) });
  return checker.explain(scenario.apps.at(-1).name).waits[0];
}

const task = (more) => [{ count: 8, duration: "forever", ...more }];
const PER_USER = {
  root: { template: { capacity: 50 } },
  queues: {},
  placement: { queue: "root.%user", create: true },
};
const halves = { holder: { capacity: 50 }, claimant: { capacity: 50 } };

test.each([
  ["capacity", true, /maxOffSwitchAssignments 1,/],
  ["capacity", false, /maxOffSwitchAssignments 1,/],
  ["fair", true, /assignMultiple false,/],
])("an idle cluster under hadoop's %s scheduler has room (preemption %s)", async (type, enabled, setting) => {
  const wait = await longestWait({
    policy: "hadoop",
    cluster: { nodes: "4x128GB" },
    scheduler: { type },
    preemption: { enabled },
    apps: [app("default", "0s", 400)],
  });
  expect([wait.reason, wait.because]).toEqual(["pace", expect.stringMatching(setting)]);
  expect(wait.ms).toBeGreaterThan(95_000);
});

test.each([
  [
    "a fair threshold",
    {
      scheduler: { type: "fair", queueDefaults: { threshold: 0.5 }, queues: { holder: {}, claimant: {} } },
      apps: [app("holder", "0s", 32), app("claimant", "10s", 16)],
    },
    /only up to 50% of its guarantee \(scheduler\.queueDefaults\.threshold 0\.5,/,
  ],
  [
    "a label's maximum",
    {
      cluster: { nodes: [{ memory: "8GB" }, { memory: "8GB", label: "gpu" }] },
      scheduler: { queues: { a: { max: 90, byLabel: { gpu: { capacity: 25, maxCapacity: 25 } } }, b: {} } },
      apps: [{ queue: "a", tasks: task({ label: "gpu" }) }],
    },
    /maximum of 2 GB on gpu nodes \(scheduler\.queues\.a\.byLabel\.gpu\.maxCapacity 25%,/,
  ],
  [
    "a maximum of vcores",
    {
      scheduler: { resources: "dominant", queues: { a: { capacity: 25, max: 25 }, b: {} } },
      apps: [{ queue: "a", tasks: task({ vcores: 3 }) }],
    },
    /maximum of 8 GB and 8 vcores/,
  ],
  [
    "a user's limit on apps, beside an equal one of an empty queue",
    {
      scheduler: { defaultMaxRunningAppsByUser: 1, queues: { holder: {}, claimant: { maxRunningApps: 1 } } },
      apps: [app("holder", "0s", 1), app("claimant", "10s", 1)],
    },
    /^user was running as many apps as a user may/,
  ],
  [
    "a full host that is required",
    {
      apps: ["0s", "10s"].map((at) => ({
        name: at,
        at,
        am: { unmanaged: true },
        tasks: task({ require: "n1" }),
      })),
    },
    /^no node had room/,
  ],
  [
    "protected AMs, beside an empty protected queue",
    {
      scheduler: {
        queues: { a: {}, b: { preemptable: false }, c: { amPreemptable: false, maxAmShare: "unlimited" } },
      },
      apps: [{ queue: "c", count: 4, am: { memory: "8GB" } }, app("a", "10s", 1)],
    },
    /and the AMs of root\.c are protected/,
  ],
  [
    "a setting that a refresh gave",
    {
      scheduler: { queues: { a: { max: 90 }, b: {} } },
      faults: [{ at: "1s", do: "refresh", scheduler: { queues: { a: { max: 50 } } } }],
      apps: [app("a", "10s", 32)],
    },
    /\(faults\[0\]\.scheduler\.queues\.a\.max 50%,/,
  ],
  [
    "the template of a leaf that came too late",
    {
      scheduler: PER_USER,
      apps: ["al", "bo", "cy"].map((user, turn) => ({
        ...app("default", `${turn * 10}s`, 16),
        name: user,
        user,
      })),
    },
    /older leaves hold all .* \(scheduler\.root\.template\.capacity 50%,/,
  ],
  [
    "the template's maximum, once, two levels down and after a failover",
    {
      scheduler: {
        ...PER_USER,
        root: { template: { capacity: "1w", max: 50 } },
        placement: { queue: "root.team.%user", create: true },
      },
      apps: [app("default", "0s", 32)],
      faults: [{ at: "1m", do: "kill", target: "rm", restartAfter: "1s" }],
    },
    /maximum of 16 GB \(scheduler\.root\.template\.max 50%,/,
  ],
  [
    "a reservation for which Hadoop does not preempt",
    {
      policy: "hadoop",
      until: "10m",
      cluster: { nodes: "4x16GB" },
      scheduler: { queues: { a: { capacity: 30 }, b: { capacity: 30 }, c: { capacity: 40 } } },
      apps: [
        app("c", "0s", 64),
        app("a", "30s", 15),
        { ...app("b", "30s", 1), tasks: task({ count: 1, memory: "8GB" }) },
      ],
    },
    /counts its reservation .* \(preemption\.hadoop\.selectReserved false,/,
  ],
  [
    "idle memory that hides a queue's excess of vcores",
    {
      policy: "hadoop",
      until: "10m",
      cluster: { nodes: "10x64GB/8" },
      scheduler: { resources: "dominant", queues: halves },
      apps: [app("holder", "0s", 80), app("claimant", "30s", 40)],
    },
    /counts idle memory or vcores/,
  ],
])("a wait is traced to %s", async (_, scenario, words) => {
  expect((await longestWait({ cluster: { nodes: "4x8GB" }, ...scenario })).because).toMatch(words);
});

test("after a failover an idle created leaf holds no guarantee, for the checker as for the RM", async () => {
  const { summary } = await simulate({
    until: "3m",
    cluster: { nodes: "4x8GB", rms: 2 },
    scheduler: PER_USER,
    apps: [
      { user: "al", tasks: [{ duration: "1s" }] },
      { ...app("default", "10s", 32), name: "bo", user: "bo" },
      { ...app("default", "20s", 16), name: "cy", user: "cy" },
    ],
    faults: [{ at: "1m", do: "kill", target: "rm" }],
  });
  const figures = ["al", "cy"].map((user) => summary.queues[`root.${user}`]);
  expect(figures).toMatchObject([{ guaranteeMb: 0 }, { guaranteeMb: 16_384, usedMb: 16_384 }]);
});

test.each([true, false])(
  "hadoop blames its locality delay for an ask that names only a rack (preemption: %s)",
  async (enabled) => {
    const claimant = { name: "claimant", tasks: [{ duration: "1m", require: "/far" }] };
    const cluster = { nodes: ["near", "far"].map((rack) => ({ count: 3, memory: "4GB", rack })) };
    expect(
      await reasonOfClaimant({ policy: "hadoop", cluster, preemption: { enabled }, apps: [claimant] }),
    ).toBe("locality");
  },
);

test("hadoop blames its locality delay for an ask whose host is full, while its rack has room", async () => {
  const claimant = { name: "claimant", tasks: [{ count: 9, duration: "forever", require: ["n1", "/far"] }] };
  const cluster = { nodes: ["near", "far"].map((rack) => ({ count: 3, memory: "4GB", rack })) };
  expect(await reasonOfClaimant({ policy: "hadoop", cluster, apps: [claimant] })).toBe("locality");
});

describe.each(POLICIES_AND_SCHEDULERS)("%s with the %s scheduler", (policy, type) => {
  test.each(["n2", "/far"])(
    "blames the lack of a node once %s, which an ask requires, has left",
    async (require) => {
      const scenario = {
        policy,
        scheduler: { type },
        cluster: { nodes: ["near", "far"].map((rack) => ({ count: 1, memory: "4GB", rack })) },
        apps: { name: "claimant", at: "10s", tasks: { duration: "1m", require } },
        faults: { at: "5s", do: "decommission", target: "nm:n2" },
      };
      expect(await reasonOfClaimant(scenario)).toBe("no-node");
    },
  );
});
