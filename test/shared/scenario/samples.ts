/** One small, made-up sample of each kind of input. */
import { capacityXml, records } from "./support.ts";

export const SCENARIO = `name: everything
description: Uses most keys
seed: 7
until: 1m30s
cluster:
  heartbeat: 500ms
  rms: 2
  nodes:
    - { count: 2, memory: 10GB, vcores: 4, rack: r1 }
    - { name: big, memory: 1.5TB, label: gpu }
scheduler:
  minAllocation: 512MB
  root: { submitters: { users: [alice], groups: [ops] } }
  queues:
    batch: { capacity: 50, maxCapacity: 80, userLimitFactor: 2, userWeights: { alice: 2 } }
    serve:
      capacity: 50
      preemptable: false
      byLabel: { gpu: { capacity: 100 } }
      template: { capacity: 1w }
      queues: { web: { capacity: 10GB, submitters: everyone }, api: { capacity: 2w, preemptable: true } }
preemption: { grace: 5s, penalty: auto, hadoop: { balance: { enabled: true } } }
defaults: { onPreempt: checkpoint, checkpoint: { save: 2s, restore: 1s } }
apps:
  - name: shop
    queue: web
    at: 60s
    am: { unmanaged: true }
    tasks: [{ count: 25, memory: 2GB, duration: forever, prefer: [n2, r1], checkpoint: false }]
  - name: etl
    queue: batch
    user: alice
    count: 2
    every: 1s
    tasks:
      - { name: map, count: 200, duration: 10m }
      - { after: map, duration: 1s, at: 5s, withdrawAt: 1h }
faults:
  - { at: 60s, do: kill, target: rm, restartAfter: 5s }
  - { at: 2m, do: partition, target: ["nm:n1", "am:etl#2"], for: 30s }
  - { at: 3m, do: network, drop: 0.05, delay: 500ms, times: 2 }
  - { at: 4m, do: add, nodes: 2x8GB }
  - { at: 5m, do: resize, target: "nm:n5", memory: 4GB }
  - { at: 6m, do: refresh, scheduler: { queues: { batch: { capacity: 30 }, serve: { capacity: 70 } } } }
  - { at: 7m, do: refresh, set: { yarn.scheduler.capacity.root.batch.disable_preemption: true } }
  - { when: { type: container, to: ALLOCATED, nth: 3, delay: 1s, after: 1 }, do: preempt, grace: 0s }
expect:
  queues: { root.serve.web: { usedMb: { min: 50GB } } }
  events: [{ match: { type: notice }, count: 50, before: 66s }]
  byPolicy:
    hadoop: { endMs: { max: 2m } }
`;

export const CAPACITY = capacityXml({
  "root.queues": "a,b",
  "root.a.capacity": 25,
  "root.a.maximum-capacity": "[memory=8Gi,vcores=4]",
  "root.a.user-limit-factor": `$\{yarn.scheduler.capacity.root.a.capacity}`,
  "root.b.capacity": 75,
  "root.b.queues": "c",
  "root.b.c.capacity": "1w",
  "root.b.auto-queue-creation-v2.enabled": true,
  "queue-mappings": "u:alice:a,g:ops:root.b.%user",
});

export const FAIR = `<?xml version="1.0"?>
<allocations>
  <queue name="a"><weight>2</weight><minResources>1024 mb, 1 vcores</minResources></queue>
  <queue name="b" type="parent"><maxResources>50%</maxResources><queue name="c"/></queue>
  <user name="alice"><maxRunningApps>3</maxRunningApps></user>
  <defaultFairSharePreemptionTimeout>30</defaultFairSharePreemptionTimeout>
  <queuePlacementPolicy><rule name="specified" create="false"/><rule name="default" queue="a"/></queuePlacementPolicy>
</allocations>
`;

export const SLS = records(
  { "num.nodes": 4, "num.racks": 2 },
  {
    "job.id": "etl",
    "job.start.ms": "1000",
    "job.end.ms": 9000,
    "job.queue.name": "a",
    "job.user": "alice",
    "job.tasks": [
      { count: 3, "container.duration.ms": 4000, "container.memory-mb": 2048, "container.priority": 1 },
      { "container.start.ms": 500, "container.end.ms": 2500, "container.host": "/r9/far" },
      { "duration.ms": 1000, "container.type": "reduce" },
    ],
  },
);

export const TOPOLOGY = records(
  {
    rack: "r1",
    nodes: [{ node: "a" }, { node: "b", "memory-mb": 4096, vcores: 2, labels: "gpu(exclusive=false)" }],
  },
  { rack: "r2", nodes: [{ node: "a" }] },
);

const attempt = (startTime, finishTime) => ({ hostName: "/r1/h1", startTime, finishTime });
export const RUMEN = records(
  {
    jobID: "job_2",
    queue: null,
    user: "bob",
    submitTime: 1_700_000_005_000,
    finishTime: 1_700_000_020_000,
    mapTasks: [
      {
        attempts: [
          attempt(1_700_000_006_000, 1_700_000_007_000),
          attempt(1_700_000_008_000, 1_700_000_011_000),
        ],
      },
    ],
    reduceTasks: [{ attempts: [attempt(1_700_000_012_000, 1_700_000_019_000)] }],
  },
  { jobID: "job_1", submitTime: 1_700_000_000_000, finishTime: -1, mapTasks: [], reduceTasks: [] },
);

export const synth = (tasks, jobs = 3) =>
  records({
    num_nodes: 6,
    nodes_per_rack: 2,
    num_jobs: jobs,
    rand_seed: 5,
    workloads: [
      {
        queue_name: "a",
        job_classes: [{ class_name: "sort", user_name: "carol", ...tasks }],
        time_distribution: [
          { time: 10, weight: 1 },
          { time: 20, weight: 0 },
        ],
      },
    ],
  });
export const SYNTH = synth({
  type: "mapreduce",
  tasks: [
    {
      type: "map",
      count: { val: 4, std: 1 },
      time: { val: 3000, std: 500, dist: "NORM" },
      max_memory: { discrete: ["512", "2048"], weights: [1, 1] },
      max_vcores: { val: 1 },
    },
  ],
});

export const DYNOYARN = records({
  appId: "application_1_1",
  queue: "a",
  user: "dan",
  submitTime: 1_700_000_000_000,
  amResourceRequest: { memoryMB: 2048, vcores: 1 },
  resourceRequestSpecs: [
    { runtimes: [1000, 2000], numInstances: 2, resource: { memoryMB: 1024, vcores: 1 }, priority: 20 },
    { runtimes: [3000], numInstances: 2, resource: { memoryMB: 4096, vcores: 2 }, priority: 10 },
  ],
});

export const SWIM = "job0\t5\t5\t402653184\t1610612736\t7\njob1\t9\t4\t0\t0\t0\n";

export const savedApp = (fields = {}) => ({
  id: "application_1_0001",
  name: "etl",
  user: "erin",
  queue: "root.a",
  startedTime: 1_700_000_000_000,
  launchTime: 1_700_000_010_000,
  finishedTime: 1_700_000_112_000,
  memorySeconds: 1024 * 102 + 2048 * 550,
  vcoreSeconds: 102 + 550,
  ...fields,
});
export const SAVED_APPS = JSON.stringify({ apps: { app: [savedApp()] } });

export const SAVED_NODES = JSON.stringify({
  nodes: {
    node: [
      {
        id: "h1:8041",
        nodeHostName: "h1",
        rack: "/r1",
        state: "RUNNING",
        totalResource: { memory: 8192, vCores: 4 },
        nodeLabels: ["gpu"],
      },
      {
        id: "h2:8041",
        nodeHostName: "h2",
        state: "RUNNING",
        usedMemoryMB: 1024,
        availMemoryMB: 3072,
        usedVirtualCores: 1,
        availableVirtualCores: 1,
      },
      { id: "h3:8041", nodeHostName: "h3", state: "LOST" },
    ],
  },
});

/** Writes a log in the words of Hadoop 3 or, if `isOld`, of 2.7. Times are in seconds. */
export function logWriter(isOld = false) {
  const lines = [];
  const say = (seconds, text) => {
    const time = new Date(Date.UTC(2024, 0, 1) + seconds * 1000)
      .toISOString()
      .replace("T", " ")
      .replace(".", ",");
    lines.push({ seconds, text: `${time.slice(0, -1)} INFO org.apache.hadoop.yarn.Some: ${text}` });
  };
  const size = (gb) => `<memory:${gb * 1024}, vCores:1>`;
  const event = isOld ? "" : " on event = SOMETHING";

  function app(number, submitted, queue = "a") {
    const [id, attemptId] = [`application_1700_000${number}`, `appattempt_1700_000${number}_000001`];
    let containers = 0;
    say(submitted, `Accepted application ${id} from user: ann, in queue: ${queue}`);
    say(submitted, `${attemptId} State change from NEW to SUBMITTED${event}`);
    const container = (gb, from, to, ending = "COMPLETED", locality = "OFF_SWITCH") => {
      const name = `container_${isOld ? "" : "e07_"}1700_000${number}_01_${String(++containers).padStart(6, "0")}`;
      const assigned = (what) =>
        `assignedContainer application attempt=${attemptId} container=${what} queue=${queue} type=${locality}`;
      if (!isOld) say(from, assigned("null"));
      say(from, `${name} Container Transitioned from NEW to ALLOCATED`);
      say(
        from,
        `Assigned container ${name} of capacity ${size(gb)} on host h1:8041, which has 1 containers, ${size(gb)} used and ${size(16 - gb)} available after allocation`,
      );
      if (isOld) say(from, assigned(`Container: [ContainerId: ${name}, NodeId: h1:8041]`));
      say(from, `${name} Container Transitioned from ALLOCATED to ACQUIRED`);
      if (ending === "PREEMPTED")
        say(
          to,
          `Non-AM container preempted, current appAttemptId=${attemptId}, containerId=${name}, resource=${size(gb)}`,
        );
      if (to)
        say(
          to,
          `${name} Container Transitioned from RUNNING to ${ending === "PREEMPTED" ? "KILLED" : ending}`,
        );
    };
    const start = (at, end) => {
      container(1, at, end && end + 1);
      say(at, `${attemptId} State change from LAUNCHED to RUNNING${event}`);
      if (!end) return;
      say(end, `${id} State change from RUNNING to FINAL_SAVING${event}`);
      say(
        end + 1,
        `appId=${id},name=job\\, número ${number},user=ann,queue=root.${queue},state=FINISHED,trackingUrl=N/A`,
      );
    };
    return { container, start };
  }
  const text = (from = 0, to = Infinity) =>
    lines
      .filter(({ seconds }) => seconds >= from && seconds < to)
      .toSorted((a, b) => a.seconds - b.seconds)
      .map((line) => `${line.text}\n`)
      .join("");
  return { app, say, text };
}

/** One app, which waits 20 s for its AM, loses a task to preemption, and then runs a second stage. */
export function sampleLog(isOld = false) {
  const log = logWriter(isOld);
  log.say(
    0,
    "NodeManager from node h1(cmPort: 8041 httpPort: 8042) registered with capability: <memory:16384, vCores:2>, assigned nodeId h1:8041",
  );
  log.say(0, "Resolved h1 to /r1");
  const { start, container } = log.app(1, 10);
  start(30, 100);
  container(2, 31, 51.5, "COMPLETED", "NODE_LOCAL");
  container(2, 31, 40, "PREEMPTED");
  container(2, 60, 80.5, "COMPLETED", "RACK_LOCAL");
  container(4, 82, 99.5, "RELEASED");
  return log;
}

export const SAMPLES = {
  ...{ SCENARIO, CAPACITY, FAIR, TOPOLOGY, SAVED_NODES },
  ...{ SLS, RUMEN, SYNTH, DYNOYARN, SWIM, SAVED_APPS },
  LOG: sampleLog().text(),
};
