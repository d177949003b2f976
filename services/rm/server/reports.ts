import { ANY, type AppState, type ResourceRequest } from "../../../shared/protocol/records.ts";
import type {
  ApplicationReport,
  ClusterReport,
  NodeReport,
  QueueReport,
} from "../../../shared/protocol/reports.ts";
import { DEFAULT_PARTITION, NOTHING } from "../../../shared/protocol/resource.ts";
import type { QueueSpec } from "../../../shared/scenario/model.ts";
import { allQueues } from "../../../shared/scenario/resolve/queues.ts";
import type { ActiveRm } from "../active-rm.ts";
import type { App, Outcome } from "../apps/app.ts";
import { maxAppsIn } from "../apps/intake.ts";
import { maxAllocation } from "../apps/sizes.ts";
import type { Account, Column } from "../ledger/account.ts";
import type { Node } from "../ledger/node.ts";
import { Tally } from "../ledger/tally.ts";

function sum(accounts: Iterable<Account>, ...columns: Column[]): Tally {
  const total = new Tally();
  for (const account of accounts) {
    for (const column of columns) {
      total.memory += account[column].memory;
      total.vcores += account[column].vcores;
      total.count += account[column].count;
    }
  }
  return total;
}

/** An ending does not show until it is stored. */
export function shownState({ state, launchedMs }: App): AppState {
  if (state === "FINAL_SAVING") return launchedMs === undefined ? "ACCEPTED" : "RUNNING";
  return state === "FINISHING" ? "FINISHED" : state;
}

/** So that a page of reports fits in one message. */
const MOST_ASKS_SHOWN = 10;

function openAsks({ attempt }: App): ResourceRequest[] {
  const open = [...(attempt?.asks.values() ?? [])].filter(({ count }) => count > 0);
  return open.slice(0, MOST_ASKS_SHOWN).map(({ priority, requestId, size, count, relaxed, label }) => ({
    priority,
    allocationRequestId: requestId,
    resourceName: ANY,
    capability: { memory: size.memory, vcores: size.vcores },
    numContainers: count,
    relaxLocality: relaxed,
    nodeLabelExpression: label,
  }));
}

export function appReport(app: App, nowMs: number): ApplicationReport {
  const { applicationType = "YARN", tags = [] } = app.record.submission;
  const { resource, spent: preemptedSpent, ams } = app.preempted;
  const used = sum(app.accounts.values(), "used");
  const spent = app.spent.copy();
  for (const { size, grantedMs } of app.containers()) spent.add(size, nowMs - grantedMs);
  return {
    applicationId: app.id,
    name: app.name,
    user: app.user,
    queue: app.queue,
    applicationType,
    tags,
    priority: app.priority,
    unmanaged: app.unmanaged,
    state: shownState(app),
    finalStatus: "UNDEFINED",
    progress: app.progress,
    diagnostics: "",
    ...app.contact,
    submittedMs: app.submittedMs,
    launchedMs: app.launchedMs,
    used: used.resource,
    pending: sum(app.accounts.values(), "pending").resource,
    asks: openAsks(app),
    containers: used.count,
    ...spent.inSeconds,
    preempted: {
      resource: resource.resource,
      tasks: resource.count - ams,
      ams,
      ...preemptedSpent.inSeconds,
    },
    attempts: [...app.endedAttempts, ...(app.attempt ? [app.attempt.report] : [])],
  };
}

export function finalReport(app: App, outcome: Outcome, endedMs: number): ApplicationReport {
  const report = appReport(app, endedMs);
  const attempts = report.attempts.map((attempt) =>
    attempt.endedMs === undefined ? { ...attempt, state: outcome.state, endedMs } : attempt,
  );
  return {
    ...report,
    ...outcome,
    progress: 1,
    used: NOTHING,
    pending: NOTHING,
    asks: [],
    containers: 0,
    attempts,
    endedMs,
  };
}

export function nodeReport(node: Node): NodeReport {
  const { id: nodeId, address: nodeAddress, rack, state, size: capability, heardMs } = node;
  const { label } = node.partition;
  return {
    nodeId,
    nodeAddress,
    rack,
    label,
    state,
    capability,
    used: node.used.resource,
    containers: node.used.count,
    heardMs,
  };
}

function countBy<Key extends string>(keys: Key[], from: Partial<Record<Key, number>> = {}) {
  const counts = { ...from };
  for (const key of keys) counts[key] = (counts[key] ?? 0) + 1;
  return counts;
}

export function clusterReport(rm: ActiveRm, paths?: readonly string[]): ClusterReport {
  const { ledger, apps, nodes } = rm;
  const { scheduler } = ledger;
  rm.scheduling.divide();
  const total = new Tally();
  for (const partition of ledger.partitions.values()) total.add(partition.total, 1);
  const liveApps = [...apps.all()].filter(({ id }) => !apps.reports.has(id));
  const wanted = paths && new Set([scheduler.root.path, ...paths]);
  return {
    rm: rm.context.address,
    epoch: rm.epoch,
    clusterTimestamp: rm.clusterTimestamp,
    nowMs: rm.context.now(),
    scheduler: scheduler.type,
    policy: rm.settings.policy,
    total: total.resource,
    minAllocation: scheduler.minAllocation,
    maxAllocation: maxAllocation(rm, undefined),
    nodes: countBy([...nodes.all()].map(({ state }) => state)),
    apps: countBy(liveApps.map(shownState), apps.ended),
    queues: allQueues(scheduler.root)
      .filter(({ path }) => wanted?.has(path) ?? true)
      .map((spec) => queueReport(rm, spec)),
  };
}

const orMinusOne = (limit: number) => (Number.isFinite(limit) ? limit : -1);

function appsWithin({ admission }: ActiveRm, spec: QueueSpec): QueueReport["apps"] {
  const apps = { active: 0, waiting: 0 };
  for (const { path } of allQueues(spec)) {
    apps.active += admission.acceptedIn(path) - admission.waitingIn(path);
    apps.waiting += admission.waitingIn(path);
  }
  return apps;
}

function queueReport(rm: ActiveRm, spec: QueueSpec): QueueReport {
  const { ledger, admission } = rm;
  const { path, leaf, stopped, preemptable, order, weight, minUserLimitPercent } = spec;
  const accounts = [...ledger.partitions.keys()].map((label) => ledger.queue(path, label));
  const { guarantee, min, max, partition } = ledger.queue(path, DEFAULT_PARTITION);
  const [used, held, pending] = [
    sum(accounts, "used"),
    sum(accounts, "held", "waiting"),
    sum(accounts, "pending"),
  ];
  const apps = appsWithin(rm, spec);
  const userNames = new Set(accounts.flatMap(({ users }) => [...users.keys()]));
  return {
    ...{ path, leaf, stopped, preemptable, order, weight, minUserLimitPercent, guarantee, min, apps },
    userLimitFactor: orMinusOne(spec.userLimitFactor),
    maxAmShare: orMinusOne(spec.maxAmShare),
    maxApps: orMinusOne(ledger.scheduler.type === "fair" ? spec.maxRunningApps : maxAppsIn(rm, spec)),
    max: {
      memory: max.memory,
      vcores: Math.min(max.vcores, (partition.total.vcores * max.memory) / (partition.total.memory || 1)),
    },
    used: used.resource,
    held: held.resource,
    pending: pending.resource,
    amUsed: sum(accounts, "amUsed").resource,
    containers: { allocated: used.count, held: held.count, pending: pending.count },
    users: [...userNames].map((name) => ({
      name,
      used: sum(
        accounts.flatMap(({ users }) => users.get(name) ?? []),
        "used",
      ).resource,
      apps: admission.acceptedIn(path, name),
    })),
  };
}
