import type { clientToRm } from "../../../shared/protocol/calls/client-to-rm.ts";
import { Refusal } from "../../../shared/protocol/errors.ts";
import { ExitStatus } from "../../../shared/protocol/exit-status.ts";
import type { RequestBody } from "../../../shared/protocol/messages.ts";
import type { AppState } from "../../../shared/protocol/records.ts";
import type { ApplicationReport } from "../../../shared/protocol/reports.ts";
import type { ActiveRm } from "../active-rm.ts";
import { maxAllocation } from "../apps/sizes.ts";
import type { Container } from "../ledger/container.ts";
import type { Node } from "../ledger/node.ts";
import { clusterReport, nodeReport, shownState } from "./reports.ts";
import type { Handlers } from "./server.ts";

const PAGE_SIZE = 250;

const orNever = (timeoutMs: number | undefined) =>
  timeoutMs === undefined || timeoutMs < 0 ? Infinity : timeoutMs;

export const clientCalls: Handlers<typeof clientToRm> = {
  getNewApplication(rm, _request, answer) {
    answer({ applicationId: rm.apps.newId(), maximumResourceCapability: maxAllocation(rm, undefined) });
  },

  submitApplication(rm, { body }, answer) {
    rm.apps.submit(body, () => {
      const { state, diagnostics } = reportOf(rm, body.applicationId);
      answer({ state, diagnostics });
    });
  },

  getApplicationReport(rm, { body }, answer) {
    answer(reportOf(rm, body.applicationId));
  },

  getApplications(rm, { body: { states, after = "", limit = PAGE_SIZE } }, answer) {
    const applications: ApplicationReport[] = [];
    for (const id of rm.apps.listing.after(after)) {
      if (states && !states.includes(stateOf(rm, id))) continue;
      if (applications.length === limit) return answer({ applications, more: true });
      applications.push(reportOf(rm, id));
    }
    answer({ applications, more: false });
  },

  /** A node keeps its place in the list for good. */
  getClusterNodes({ nodes }, { body: { nodeId, offset = 0, limit = PAGE_SIZE } }, answer) {
    const names = nodeId === undefined ? nodes.names : [nodeId];
    const page = names.slice(offset, offset + limit).flatMap((name) => nodes.get(name) ?? []);
    answer({ nodes: page.map(nodeReport), more: names.length > offset + limit });
  },

  getCluster(rm, { body }, answer) {
    answer(clusterReport(rm, body.queues));
  },

  forceKillApplication(rm, { body }, answer) {
    const { applicationId, diagnostics = "Killed by its user" } = body;
    reportOf(rm, applicationId);
    const app = rm.apps.get(applicationId);
    if (app) rm.apps.end(app, { state: "KILLED", finalStatus: "KILLED", diagnostics });
    answer({ isKillCompleted: rm.apps.reports.has(applicationId) });
  },

  failApplicationAttempt({ attempts }, { body }, answer) {
    const attempt = attempts.get(body.attemptId);
    if (attempt && attempt.state !== "SCHEDULED")
      attempts.fail(attempt, ExitStatus.INVALID, "Its client failed the AM");
    answer({});
  },

  updateNodeResource(rm, { body }, answer) {
    const node = nodeNamed(rm, body.nodeId);
    if (!node) return;
    const size = { memory: body.memory ?? node.size.memory, vcores: body.vcores ?? node.size.vcores };
    rm.nodeAdmin.resize(node.id, size, orNever(body.overcommitTimeoutMs), () => answer({}));
  },

  decommissionNode(rm, { body }, answer) {
    if (nodeNamed(rm, body.nodeId))
      rm.nodeAdmin.decommission(body.nodeId, orNever(body.timeoutMs), () => answer({}));
  },

  recommissionNode(rm, { body }, answer) {
    rm.nodeAdmin.recommission(body.nodeId, () => answer({}));
  },

  refreshQueues(rm, { body: { revision } }, answer) {
    const settings = rm.settings.revisions[revision];
    if (!settings) throw new Refusal("YarnException", `There is no revision ${revision}`);
    rm.queues.checkReplacement(settings.scheduler);
    rm.refresh(revision, () => answer({}));
  },

  preemptContainers(rm, { body }, answer) {
    const { graceMs = rm.preemption.graceMs, contract = "strict", cancelAfterMs } = body;
    const victims = injectedVictims(rm, body);
    const notice = { reason: "injected", contract, deadlineMs: rm.context.now() + graceMs } as const;
    for (const container of victims) rm.notices.impose(container, notice, cancelAfterMs);
    answer({ containerIds: victims.map(({ id }) => id) });
  },
};

function reportOf({ apps }: ActiveRm, id: string): ApplicationReport {
  const report = apps.report(id);
  if (!report) throw new Refusal("ApplicationNotFoundException", `There is no app ${id}`);
  return report;
}

/** Cheaper than a live app's whole report. */
function stateOf(rm: ActiveRm, id: string): AppState {
  const app = rm.apps.get(id);
  return app && !rm.apps.reports.has(id) ? shownState(app) : reportOf(rm, id).state;
}

/** Undefined, so that the caller tries again, while a new RM is still hearing from its nodes. */
function nodeNamed({ nodes, recovery }: ActiveRm, name: string): Node | undefined {
  const node = nodes.get(name);
  if (!node && !recovery.waiting) throw new Refusal("YarnException", `There is no node ${name}`);
  return node;
}

function injectedVictims(
  { containers, apps }: ActiveRm,
  body: RequestBody<"preemptContainers">,
): Container[] {
  const { containerIds, applicationId = "", am = false, count = 1 } = body;
  const available = ({ notice, status }: Container) => !notice && !status;
  if (containerIds) return containerIds.flatMap((id) => containers.get(id) ?? []).filter(available);
  const ofApp = apps.get(applicationId)?.containers() ?? [];
  const candidates = ofApp.filter((container) => container.am === am && available(container));
  return candidates.sort((a, b) => b.serial - a.serial).slice(0, count);
}
