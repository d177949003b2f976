/** An attempt's asks: YARN's table of rows, keyed by priority, request id and place. */
import { Refusal } from "../../../shared/protocol/errors.ts";
import { ANY, type ResourceRequest } from "../../../shared/protocol/records.ts";
import type { Resource } from "../../../shared/protocol/resource.ts";
import type { Context } from "../../../shared/runtime/actor.ts";
import type { QueueSpec } from "../../../shared/scenario/model.ts";
import type { ActiveRm } from "../active-rm.ts";
import { AM_ASK, Ask } from "../ledger/ask.ts";
import type { Attempt } from "./attempt.ts";
import { labelProblem, maxAllocation, neverFits, noNamedNodeFits, normalise, sizeProblem } from "./sizes.ts";

export function logAsk(context: Context, { app, key, label, size, count }: Ask, restored?: string): void {
  const { memory, vcores } = size;
  context.emit({
    type: "ask",
    app: app.id,
    ask: key,
    queue: app.queue,
    label,
    memory,
    vcores,
    count,
    restored,
  });
}

export function askForAm({ ledger, context }: ActiveRm, attempt: Attempt): void {
  const ask = new Ask(AM_ASK, attempt, 0, -1);
  ask.size = attempt.app.amSize;
  ask.label = attempt.app.label;
  attempt.asks.set(ask.key, ask);
  ledger.setCount(ask, 1);
  logAsk(context, ask);
}

export function withdrawAsks({ ledger, scheduling, context }: ActiveRm, attempt: Attempt): void {
  const asks = [...attempt.asks.values()];
  attempt.asks.clear();
  for (const ask of asks) {
    if (ask.count === 0) continue;
    ledger.setCount(ask, 0);
    logAsk(context, ask);
  }
  scheduling.loseHolds(asks.flatMap(({ holds }) => holds));
}

/** Checks every row before it applies any: one bad row refuses the whole call. Returns how to apply them. */
export function prepareAsks(rm: ActiveRm, attempt: Attempt, rows: readonly ResourceRequest[]): () => void {
  const leaf = rm.ledger.queue(attempt.app.queue, attempt.app.label).spec;
  const most = maxAllocation(rm, leaf);
  for (const row of rows) check(row, leaf, most);
  return () => {
    const changed = new Set<Ask>();
    for (const row of rows) {
      const ask = askOf(attempt, row);
      changed.add(ask);
      if (row.resourceName === ANY) setTotal(rm, ask, row, normalise(rm, row.capability, most));
      else ask.setPlace(row.resourceName, row.numContainers, row.relaxLocality ?? true);
    }
    rm.ledger.version++;
    for (const ask of changed) {
      rm.scheduling.policy.askChanged?.(ask);
      if (ask.count > 0 && ask.sinceMs === rm.context.now()) failIfHopeless(rm, ask);
      if (ask.count + ask.unfetched + ask.places.size + ask.holds.length === 0) attempt.asks.delete(ask.key);
    }
  };
}

function check(row: ResourceRequest, leaf: QueueSpec, most: Resource): void {
  const badSize = sizeProblem(row.capability, most);
  if (badSize) throw new Refusal("InvalidResourceRequestException", badSize);
  const label = row.nodeLabelExpression;
  if (!label) return;
  const badLabel = row.resourceName === ANY ? labelProblem(leaf, label) : "Only the * row may have a label";
  if (badLabel) throw new Refusal("InvalidLabelResourceRequestException", badLabel);
}

function askOf(attempt: Attempt, { priority, allocationRequestId = 0 }: ResourceRequest): Ask {
  const key = `${priority}/${allocationRequestId}`;
  const ask = attempt.asks.get(key) ?? new Ask(key, attempt, priority, allocationRequestId);
  attempt.asks.set(key, ask);
  return ask;
}

function setTotal(rm: ActiveRm, ask: Ask, row: ResourceRequest, size: Resource): void {
  const { ledger, scheduling, context } = rm;
  const label = row.nodeLabelExpression ?? ask.app.label;
  const reshaped = size.memory !== ask.size.memory || size.vcores !== ask.size.vcores || label !== ask.label;
  if (reshaped) {
    ledger.setCount(ask, 0);
    scheduling.loseHolds(ask.holds);
    ask.size = size;
    ask.label = label;
  }
  ask.relax(row.relaxLocality ?? true);
  // The AM wrote this count before it knew of the grants that this same reply brings (YARN-11702).
  const served = ledger.scheduler.correctAsks && !reshaped ? ask.unfetched : 0;
  ledger.setCount(ask, Math.max(0, row.numContainers - served));
  logAsk(context, ask);
  // The logged reason for a wait ends with its ask.
  if (ask.count === 0 && ask.app.admitted) ask.app.blockedBy = undefined;
}

function failIfHopeless(rm: ActiveRm, ask: Ask): void {
  const { app, label, size } = ask;
  const beside = label === app.label ? app.amSize : { memory: 0, vcores: 0 };
  const total = { memory: size.memory + beside.memory, vcores: size.vcores + beside.vcores };
  const borrows = rm.ledger.scheduler.sharedLabels.length > 0;
  const problem = noNamedNodeFits(rm, ask) ?? (borrows ? undefined : neverFits(rm, app.queue, label, total));
  if (problem) rm.apps.fail(app, problem);
}
