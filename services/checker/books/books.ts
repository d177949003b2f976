/** Everything that the checker knows. It is all plain data. */
import { NameMap } from "../../../shared/name-map.ts";
import { ContainerMap } from "../../../shared/protocol/container-map.ts";
import type { EndEvent, Stamp, StartEvent } from "../../../shared/protocol/events.ts";
import type { Resource } from "../../../shared/protocol/resource.ts";
import type { AppSpec, Revision, Scenario } from "../../../shared/scenario/model.ts";
import { type Histogram, newHistogram } from "../figures/histogram.ts";
import { newRemarks, type Remarks } from "../remarks.ts";
import type { Remark, Summary, Transfer } from "../summary.ts";
import type { AppAccount, ContainerAccount, MachineAccount, NodeAccount, QueueAccount } from "./accounts.ts";
import { plantQueues } from "./queue-tree.ts";

export interface Life {
  actor: string;
  life: number;
  seq: number;
  /** It ended in good order. */
  over: boolean;
  /** The highest epoch that it has obeyed. */
  epoch: number;
  earlier: Life | undefined;
}

export interface Books {
  scenario: Scenario;
  remarks: Remarks;
  nowMs: number;
  events: number;
  start: StartEvent | undefined;
  end: (EndEvent & Stamp) | undefined;
  /** The latest life of each address. */
  lives: Map<string, Life>;
  /** How often a fault has killed each address. */
  kills: Map<string, number>;
  /** How many events each of the scenario's `expect.events` has matched. */
  matches: number[];

  /** The RM with the highest epoch. The accounts follow it alone. */
  office: { life: Life; epoch: number; serving: boolean } | undefined;
  /** The journal sequences that the latest epochs stored. */
  stores: { epoch: number; first: number; last: number }[];
  /** `index` is its place among the scenario's refreshes, if it came from one. */
  revision: Revision & { index?: number | undefined };
  createdQueues: Set<string>;
  /** Those of any RM, which explanations may still name. */
  everCreatedQueues: Set<string>;
  root: QueueAccount;
  queues: Map<string, QueueAccount>;
  sharesStale: boolean;
  /** The queues that were last given a guarantee, once for each partition. */
  sharing: QueueAccount[];
  /** The usable size of each partition. */
  totals: Map<string, Resource>;
  usableNodes: number;
  nodes: Map<string, NodeAccount>;
  /** For whom each reserved node is kept. */
  reservations: Map<NodeAccount, AppAccount>;
  /** By node, the app of each claim that stands there. */
  claims: Map<string, Map<number, string>>;
  machines: Map<string, MachineAccount>;

  apps: Map<string, AppAccount>;
  unsubmitted: Map<string, AppSpec>;
  /** Only a cluster that stays up forgets apps. These are the ids of the ended ones that it still has. */
  endedApps: string[];
  forgottenApps: number;
  appCounts: Summary["apps"];
  tasks: Summary["tasks"];
  jobTimes: Histogram;

  containers: ContainerMap<ContainerAccount>;
  /** A ring of the latest containers to have ended, kept so that late news of them finds its place. */
  retired: ContainerAccount[];
  retirements: number;
  granted: number;
  liveContainers: number;
  /** Containers killed before their AM fetched them, in the RM's current step. */
  unrestored: ContainerAccount[];
  rmStepMs: number;
  /** Disagreements about an ending, by container. Later news can settle one. */
  disputes: Map<string, Omit<Remark, "rule">>;
  transfers: Map<string, Transfer>;

  /** Rises whenever demand or the cluster changes. */
  calm: number;
  /** The last fault or change of RM. */
  upsetMs: number;
  /** Set in the copy that a summary judges, whose accounts are shared and must not change. */
  closing: boolean;
}

export function openBooks(scenario: Scenario): Books {
  const queues = new Map<string, QueueAccount>();
  const { scheduler, preemption, apps } = scenario;
  return {
    scenario,
    remarks: newRemarks(),
    nowMs: 0,
    events: 0,
    start: undefined,
    end: undefined,
    lives: new NameMap(),
    kills: new Map(),
    matches: scenario.expect?.events.map(() => 0) ?? [],
    office: undefined,
    stores: [],
    revision: { scheduler, preemption },
    createdQueues: new Set(),
    everCreatedQueues: new Set(),
    root: plantQueues(queues, scheduler.root),
    queues,
    sharesStale: true,
    sharing: [],
    totals: new Map(),
    usableNodes: 0,
    nodes: new NameMap(),
    reservations: new Map(),
    claims: new Map(),
    machines: new NameMap(),
    apps: new NameMap(),
    unsubmitted: new Map(apps.map((spec) => [spec.name, spec])),
    endedApps: [],
    forgottenApps: 0,
    appCounts: { submitted: 0, succeeded: 0, failed: 0, killed: 0, unfinished: 0 },
    tasks: { total: apps.reduce((sum, spec) => sum + tasksOf(spec), 0), done: 0 },
    jobTimes: newHistogram(),
    containers: new ContainerMap(),
    retired: [],
    retirements: 0,
    granted: 0,
    liveContainers: 0,
    unrestored: [],
    rmStepMs: 0,
    disputes: new Map(),
    transfers: new Map(),
    calm: 0,
    upsetMs: 0,
    closing: false,
  };
}

export function tasksOf({ tasks }: AppSpec): number {
  return tasks.reduce((sum, group) => sum + group.count, 0);
}

export function countsVcores({ revision }: Books): boolean {
  return revision.scheduler.resources === "dominant";
}

/** Whether `used` would still be within `size` with `more` added. */
export function fits(books: Books, used: Resource, more: Resource, size: Resource): boolean {
  if (used.memory + more.memory > size.memory) return false;
  return !countsVcores(books) || used.vcores + more.vcores <= size.vcores;
}
