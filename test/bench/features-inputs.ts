/** Made-up input of each kind, of any size. */
import { stringify } from "yaml";
import { fraction, mix } from "../../shared/runtime/random.ts";
import { logWriter, savedApp, synth } from "../shared/scenario/samples.ts";
import { capacityXml, records } from "../shared/scenario/support.ts";
import { range } from "./spread.ts";

const EPOCH_MS = 1_700_000_000_000;
const TASKS_IN_A_JOB = 50;

let throws = 0;
const between = (least, most) => least + Math.floor(fraction(mix(++throws, 1)) * (most - least + 1));
const queueOf = (index) => "abc"[index % 3];
const hostOf = (index) => `/r${index % 20}/h${index}`;
const jobs = (tasks, make) => range(tasks / TASKS_IN_A_JOB, (index) => records(make(index))).join("\n");
const tasksOfJob = (make) => range(TASKS_IN_A_JOB, make);

/** Three queues that together ask for about all of the cluster, in bursts, so that they preempt each other. */
export function workload(apps, nodes = 50) {
  const app = (index) => ({
    name: `app${index}`,
    queue: queueOf(between(0, 2)),
    at: `${index * 20 + between(0, 100)}s`,
    tasks: [{ count: between(1, 99), memory: `${between(1, 4)}GB`, duration: `${between(20, 200)}s` }],
  });
  const scheduler = { queues: { a: {}, b: {}, c: {} } };
  return { cluster: { nodes: `${nodes}x16GB` }, scheduler, apps: range(apps, app) };
}

export const yaml = (apps) => stringify(workload(apps));

/** Parents of at most twenty leaves each. */
const families = (leaves) =>
  range(leaves / 20, (parent) => [`p${parent}`, range(Math.min(leaves, 20), (leaf) => `q${parent}_${leaf}`)]);

export function capacityFile(leaves) {
  const keys = families(leaves).flatMap(([parent, children]) => [
    [`root.${parent}.capacity`, "1w"],
    [`root.${parent}.queues`, children.join()],
    ...children.flatMap((child) => [
      [`root.${parent}.${child}.capacity`, `${between(1, 5)}w`],
      [`root.${parent}.${child}.maximum-capacity`, between(50, 100)],
      [`root.${parent}.${child}.user-limit-factor`, between(1, 4)],
    ]),
  ]);
  const parents = families(leaves).map(([parent]) => parent);
  return capacityXml({ "root.queues": parents.join(), ...Object.fromEntries(keys) });
}

export function fairFile(leaves) {
  const leaf = (name) =>
    `<queue name="${name}"><weight>${between(1, 5)}</weight><maxRunningApps>50</maxRunningApps></queue>`;
  const parents = families(leaves).map(
    ([parent, children]) => `<queue name="${parent}">\n${children.map(leaf).join("\n")}\n</queue>`,
  );
  return `<allocations>\n${parents.join("\n")}\n</allocations>`;
}

export const swim = (count) =>
  range(count, (job) => `job${job}\t${job * 3}\t3\t${between(1, 4e9)}\t${between(0, 2e9)}\t9\n`).join("");

export const sls = (tasks) =>
  jobs(tasks, (job) => ({
    "job.id": `job_${job}`,
    "job.start.ms": job * 3000,
    "job.queue.name": queueOf(job),
    "job.tasks": tasksOfJob(() => ({
      "container.host": hostOf(between(0, 499)),
      "container.duration.ms": between(1000, 90_000),
    })),
  }));

export const rumen = (tasks) =>
  jobs(tasks, (job) => ({
    jobID: `job_${job}`,
    queue: queueOf(job),
    submitTime: EPOCH_MS + job * 3000,
    mapTasks: tasksOfJob(() => ({
      attempts: [
        { hostName: hostOf(between(0, 499)), startTime: EPOCH_MS, finishTime: EPOCH_MS + between(1, 9e4) },
      ],
    })),
  }));

export const synthetic = (tasks) =>
  synth(
    { mtasks_avg: 45, mtime_avg: 3e4, mtime_stddev: 9e3, rtasks_avg: 5, rtime_avg: 3e4 },
    tasks / TASKS_IN_A_JOB,
  );

export const dynoYarn = (tasks) =>
  jobs(tasks, (job) => ({
    queue: queueOf(job),
    submitTime: EPOCH_MS + job * 3000,
    amResourceRequest: { memoryMB: 2048 },
    resourceRequestSpecs: [{ runtimes: tasksOfJob(() => between(1, 9e4)), resource: { memoryMB: 1024 } }],
  }));

export function savedApps(count) {
  const app = range(count, (index) => {
    const startedTime = EPOCH_MS + index * 3000;
    const ran = { startedTime, launchTime: startedTime + 900, finishedTime: startedTime + between(6e4, 6e5) };
    return savedApp({ id: `application_1_${index}`, queue: queueOf(index), ...ran });
  });
  return JSON.stringify({ apps: { app } });
}

export function rmLog(containers) {
  const log = logWriter();
  for (let job = 0; job < containers / TASKS_IN_A_JOB; job++) {
    const at = job * 30;
    const { start, container } = log.app(job + 1, at, queueOf(job));
    start(at + 1, at + 100);
    tasksOfJob((task) => container(2, at + 2 + task / 10, at + between(10, 99)));
  }
  return log.text();
}

export const topology = (nodes) =>
  records(
    ...range(nodes / 20, (rack) => ({
      rack: `r${rack}`,
      nodes: range(20, (node) => ({ node: `h${rack}-${node}` })),
    })),
  );

export function savedNodes(count) {
  const totalResource = { memory: 32_768, vCores: 16 };
  const node = range(count, (index) => ({ id: `h${index}:8041`, rack: `/r${index >> 5}`, totalResource }));
  return JSON.stringify({ nodes: { node } });
}
