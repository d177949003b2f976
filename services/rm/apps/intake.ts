/** Decides where a submitted app goes, or why it is turned away. */
import type { Submission } from "../../../shared/protocol/calls/client-to-rm.ts";
import type { QueueSpec } from "../../../shared/scenario/model.ts";
import type { ActiveRm } from "../active-rm.ts";
import { ROUNDING_ERROR } from "../ledger/tally.ts";
import type { AppRecord } from "./app.ts";
import { labelProblem, maxAllocation, neverFits, normalise, sizeProblem } from "./sizes.ts";

export function recordOf(rm: ActiveRm, submission: Submission, order: number): AppRecord {
  const common = { submission, order, submittedMs: rm.context.now() };
  const leaf = rm.queues.place(submission);
  if (typeof leaf === "string") {
    return { ...common, queue: submission.queue, label: "", priority: 0, amSize: undefined, rejection: leaf };
  }
  const label = submission.nodeLabelExpression ?? leaf.defaultLabel;
  const priority = Math.min(
    submission.priority ?? leaf.defaultAppPriority,
    rm.ledger.scheduler.maxAppPriority,
  );
  const most = maxAllocation(rm, leaf);
  const asked = submission.am?.resource;
  const amSize = asked && normalise(rm, asked, most);
  const rejection =
    accessProblem(rm.queues.lineage(leaf.path), submission) ??
    labelProblem(leaf, label) ??
    (asked && sizeProblem(asked, most)) ??
    (amSize && neverFits(rm, leaf.path, label, amSize)) ??
    countProblem(rm, leaf, submission.user);
  return { ...common, queue: leaf.path, label, priority, amSize, rejection };
}

function accessProblem(lineage: readonly QueueSpec[], { user, groups = [] }: Submission): string | undefined {
  const stopped = lineage.find((queue) => queue.stopped);
  if (stopped) return `${stopped.path} is stopped`;
  const allows = ({ submitters }: QueueSpec) =>
    !submitters ||
    submitters.users.includes(user) ||
    groups.some((group) => submitters.groups.includes(group));
  return lineage.some(allows) ? undefined : `${user} may not submit to ${lineage[0]?.path}`;
}

function countProblem(rm: ActiveRm, leaf: QueueSpec, user: string): string | undefined {
  const { apps, admission, ledger } = rm;
  if (ledger.scheduler.type !== "capacity") return undefined;
  if (apps.count >= ledger.scheduler.maxApps) return `The cluster already has its most apps, ${apps.count}`;
  const inLeaf = maxAppsIn(rm, leaf);
  if (admission.acceptedIn(leaf.path) >= inLeaf) return `${leaf.path} already has its most apps, ${inLeaf}`;
  const ofUser = Math.floor((inLeaf * leaf.minUserLimitPercent * leaf.userLimitFactor) / 100);
  if (admission.acceptedIn(leaf.path, user) >= ofUser)
    return `${user} already has the most apps in ${leaf.path}, ${ofUser}`;
  return undefined;
}

/** The leaf's own limit, or its share of the cluster's in the partition where that is largest. */
export function maxAppsIn({ ledger: { scheduler }, foresight }: ActiveRm, leaf: QueueSpec): number {
  if (leaf.maxApps !== undefined || scheduler.maxApps === Infinity) return leaf.maxApps ?? Infinity;
  const shares = foresight.labels.flatMap((label) => {
    const total = foresight.total(label).memory;
    return total > 0 ? (foresight.share(scheduler, leaf.path, label)?.guarantee.memory ?? 0) / total : [];
  });
  return Math.floor(scheduler.maxApps * (shares.length > 0 ? Math.max(...shares) : 1) + ROUNDING_ERROR);
}
