/** Turns a case's figures, exactly as given, into the snapshot and settings of a preemption round. */
import { plus, remainder, sumOf, times } from "../../services/rm/policies/hadoop/measure.ts";
import { NOTHING } from "../../shared/protocol/resource.ts";
import { parseScenario } from "../../shared/scenario/load.ts";

export const resourceOf = (amount = 0) =>
  Array.isArray(amount) ? { memory: amount[0], vcores: amount[1] } : { memory: amount, vcores: 0 };

export const parentOf = (path) => path.slice(0, Math.max(0, path.lastIndexOf(".")));

const SETTINGS = {
  observe_only: "observeOnly",
  monitoring_interval: "intervalMs",
  max_wait_before_kill: "graceMs",
  total_preemption_per_round: "hadoop.totalPerRound",
  max_ignored_over_capacity: "hadoop.deadZone",
  natural_termination_factor: "hadoop.terminationFactor",
  "conservative-drf": "hadoop.conservativeDrf",
  select_based_on_reserved_containers: "hadoop.selectReserved",
  additional_res_balance_based_on_reserved_containers: "hadoop.balanceReserved",
  "preemption-to-balance-queue-after-satisfied.enabled": "hadoop.balance.enabled",
  "preemption-to-balance-queue-after-satisfied.max-wait-before-kill": "hadoop.balance.graceMs",
  "underutilized-preemption.enabled": "hadoop.queuePriority.enabled",
  "underutilized-preemption.reserved-container-delay-ms": "hadoop.queuePriority.reservedDelayMs",
  "underutilized-preemption.allow-move-reservation": "hadoop.queuePriority.moveReservation",
  "intra-queue-preemption.enabled": "hadoop.intraQueue.enabled",
  "intra-queue-preemption.minimum-threshold": "hadoop.intraQueue.minThreshold",
  "intra-queue-preemption.max-allowable-limit": "hadoop.intraQueue.maxAllowable",
  "intra-queue-preemption.preemption-order-policy": "hadoop.intraQueue.order",
  "intra-queue-preemption.conservative-drf": "hadoop.intraQueue.conservativeDrf",
};

export function settingsOf({ settings = {} }) {
  const { preemption } = parseScenario({ policy: "hadoop", cluster: { nodes: "1x1GB" } });
  for (const [key, value] of Object.entries(settings)) {
    if (!SETTINGS[key]) throw new Error(`Unknown setting ${key}`);
    const path = SETTINGS[key].split(".");
    const field = path.pop();
    path.reduce((section, name) => section[name], preemption)[field] = value;
  }
  return preemption;
}

function occupantsOf({ apps }) {
  return apps
    .flatMap((app) =>
      app.containers.flatMap((group) => Array.from({ length: group.count }, () => ({ app, group }))),
    )
    .map(({ app, group }, serial) => ({
      id: String(serial),
      queue: app.queue,
      appSerial: app.id,
      serial,
      size: resourceOf(group.size),
      requestPriority: 0,
      requestId: 0,
      am: group.am ?? false,
      killable: false,
      borrowed: false,
      reservedAtMs: group.reserved ? -(group.ageMs ?? 0) : undefined,
      node: group.node,
    }));
}

const isReserved = (occupant) => occupant.reservedAtMs !== undefined;
const sizeOf = (occupants) => sumOf(occupants, ({ size }) => size);

function appView(app, occupants) {
  const own = occupants.filter(({ appSerial }) => appSerial === app.id);
  return {
    serial: app.id,
    user: app.user ?? "user",
    priority: app.priority ?? 0,
    used: sizeOf(own.filter((one) => !isReserved(one))),
    reserved: sizeOf(own.filter(isReserved)),
    amUsed: sizeOf(own.filter(({ am }) => am)),
    pending: resourceOf(app.pending),
    occupants: () => own,
  };
}

function queueView(given, queue, occupants, disabledAbove) {
  const disabled = queue.disablePreemption ?? disabledAbove;
  const children = given.queues
    .filter(({ path }) => parentOf(path) === queue.path)
    .map((child) => queueView(given, child, occupants, disabled));
  const [guarantee, pending, reserved] = [queue.guaranteed, queue.pending, queue.reserved].map(resourceOf);
  const apps = given.apps
    .filter((app) => app.queue === queue.path)
    .map((app) => appView(app, occupants))
    .sort((a, b) => b.priority - a.priority || a.serial - b.serial);
  const leaf = {
    preemptable: !disabled,
    preemptableWithin: true,
    fairOrder: false,
    amAllowance: times(guarantee, queue.amShare ?? 0),
    apps: () => apps,
    userLimit: () => resourceOf(queue.userLimit ?? queue.max),
  };
  return {
    path: queue.path,
    guarantee,
    max: resourceOf(queue.max),
    used: resourceOf(queue.used),
    reserved,
    killable: NOTHING,
    pending: children.map((child) => child.pending).reduce(plus, pending),
    netPending: children.map((child) => child.netPending).reduce(plus, remainder(pending, reserved)),
    priority: queue.priority ?? 0,
    children,
    leaf: children.length === 0 ? leaf : undefined,
  };
}

function nodeView([name, size], occupants) {
  const here = occupants.filter(({ node }) => node === name);
  const running = here.filter((one) => !isReserved(one));
  return {
    name,
    free: remainder(resourceOf(size), sizeOf(running)),
    reservation: here.find(isReserved),
    containers: () => running,
    welcomes: () => true,
  };
}

export function snapshotOf(given, nowMs = 0) {
  const occupants = occupantsOf(given);
  const nodes = Object.entries(given.nodes ?? {}).map((node) => nodeView(node, occupants));
  return {
    nowMs,
    dominant: given.calculator === "dominant",
    cluster: resourceOf(given.cluster),
    minAllocation: { memory: 1, vcores: 1 },
    partitions: [
      { root: queueView(given, given.queues[0], occupants, false), lends: false, nodes: () => nodes },
    ],
  };
}
