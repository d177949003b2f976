import type { ClusterReport, QueueReport } from "../../../shared/protocol/reports.ts";
import type { QueueSpec } from "../../../shared/scenario/model.ts";
import { allQueues } from "../../../shared/scenario/resolve/queues.ts";

/** What the RM says of a queue, beside how it was configured. */
export interface QueueNode extends QueueReport {
  spec: QueueSpec;
  /** Whether it was created on the fly, from its parent's template. */
  dynamic: boolean;
  parent: QueueNode | undefined;
  children: QueueNode[];
}

/** On the wire, no limit is -1. */
const orInfinity = (limit: number) => (limit < 0 ? Infinity : limit);

export function queueTree({ queues }: ClusterReport, root: QueueSpec): QueueNode {
  const nodes = new Map<string, QueueNode>();
  const declaredByPath = new Map(allQueues(root).map((spec) => [spec.path, spec]));
  for (const report of queues) {
    const parent = nodes.get(report.path.slice(0, report.path.lastIndexOf(".")));
    const declared = declaredByPath.get(report.path);
    const spec = declared ?? parent?.spec.template ?? root;
    const limits = { maxAmShare: orInfinity(report.maxAmShare), maxApps: orInfinity(report.maxApps) };
    const node = { ...report, ...limits, spec, dynamic: !declared, parent, children: [] };
    nodes.set(report.path, node);
    parent?.children.push(node);
  }
  return nodes.get(root.path) as QueueNode;
}
