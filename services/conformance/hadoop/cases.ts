/** The suite's cases, fitted to an app that brings its own work and speaks Hadoop RPC. */
import { caseScenario } from "../case-scenario.ts";
import type { Case, Step, Yaml } from "../cases/case.ts";
import { CASES } from "../cases/index.ts";
import { AM, on, reply } from "../cases/vocabulary.ts";
import type { ConformOptions } from "../conform.ts";
import { selectCases } from "../selection.ts";

/** One case for each thing that most often goes wrong. */
const QUICK = [
  "basic.steady",
  "race.kill-during-fetch",
  "race.kill-after-start",
  "node.decommissioned",
  "resync.running",
  "resync.before-fetch",
  "notice.strict",
  "notice.negotiable",
];

/** These need only that the app asks for a container, and keeps it for a while. */
const FITTING = new Set([
  ...QUICK,
  ...["basic.one-task", "race.kill-before-fetch", "race.kill-before-start"],
  ...["exit.disks-failed", "exit.killed-by-rm", "exit.preempted-five-times"],
  ...["node.lost", "node.restarted", "node.restarted-before-start", "node.unhealthy", "node.draining-grant"],
  ...["resync.standby", "resync.during-fetch", "resync.unreported-start", "resync.twice"],
  ...["restart.fresh", "restart.inherits"],
  ...["notice.every-task", "notice.second", "notice.with-grant", "notice.empty", "notice.then-resync"],
]);

/** Hadoop's notices are the only kind here. */
export const HADOOP_CASES = CASES.filter(({ id }) => !id.endsWith(".full"));

/** Undefined for a case that can be run. */
export function whyUnfit({ id, needs, uses }: Case): string | undefined {
  if (FITTING.has(id.replace(/\.hadoop$/, ""))) return undefined;
  if (uses?.includes("checkpoint")) return "Hadoop's protocol has no call that saves a task";
  if (needs.some((situation) => /^(lost-|repeated)/.test(situation))) {
    return "Hadoop RPC runs over TCP, which neither loses nor repeats a message";
  }
  return "it needs work that the suite has set, and a Hadoop app brings its own";
}

type Choice = Pick<ConformOptions, "cases" | "quick">;

export function selectHadoopCases({ cases = [], quick }: Choice): Case[] {
  return selectCases(HADOOP_CASES, quick ? [...QUICK, ...cases] : cases);
}

export function runnableHadoopCases(choice: Choice): Case[] {
  return selectHadoopCases(choice).filter((each) => !whyUnfit(each));
}

/** Nodes are only numbers, so they can be large enough for any app. */
const NODES = { count: 4, memory: "256GB", vcores: 256 };

/** Over five of Spark's heartbeats, which is what the judge allows for an answer. */
const GRACE = "20s";

/** Until then, the only container is the AM's own. */
const ONCE_REGISTERED = on(reply("registerApplicationMaster"));

/** A shrunken node takes no more containers, so one that a case hits never holds the AM. */
const KEEP_AM_APART = on(
  { type: "container", am: true, to: "RUNNING" },
  { do: "resize", target: "nm", memory: 0 },
);

/** The app's name, its containers' size and their number are its own affair. */
function fitTrigger({ name: _name, memory: _memory, nth: _nth, ...trigger }: Yaml): Yaml {
  return trigger;
}

function fitFault(fault: Yaml): Yaml {
  if (fault.do === "kill" && fault.target === AM) return { do: "preempt", target: "am", am: true, grace: 0 };
  return { ...fault, ...(fault.target === AM && { target: "am" }), ...(fault.grace ? { grace: GRACE } : {}) };
}

function fitStep({ when, faults }: Step): Step {
  return { when: when && fitTrigger(when), faults: faults.map(fitFault) };
}

export function hadoopScenario(each: Case) {
  const opening = each.id.startsWith("node.") ? KEEP_AM_APART : ONCE_REGISTERED;
  const scheduler = {
    ...(each.scenario?.scheduler as Yaml | undefined),
    // Whichever queue the app names, it runs.
    placement: [{ queue: "default" }],
  };
  const fitted = {
    ...each,
    steps: [opening, ...(each.steps ?? []).map(fitStep)],
    cluster: { ...each.cluster, nodes: NODES, heartbeat: "100ms" },
    scenario: { scheduler, notices: "hadoop", apps: [] },
  };
  return caseScenario(fitted, undefined);
}
